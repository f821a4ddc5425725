/* USE association. A unit shares the very names of the modules that it uses, under whatever
 * spelling it gives them. */
#include "frontend/semantics/module.h"

#include "frontend/semantics/procedure/generic.h"

#include <string.h>

/* ---- PUBLIC and PRIVATE ---- */

void give_access(Scope *scope, const char *spelling, const char *keyword, Span span)
{
    if (scope->unit->kind != UNIT_MODULE)
        fail(scope, span, "%s belongs in the specifications of a module", keyword);
    const char *earlier = g_hash_table_lookup(scope->access, spelling);

    if (earlier && strcmp(earlier, keyword) != 0)
        fail(scope, span, "%s is %s already", spelling[0] ? spelling : "the module", earlier);
    g_hash_table_insert(scope->access, (void *)spelling, (void *)keyword);
}

void declare_access(Scope *scope, const Statement *statement)
{
    if (!statement->items)
        give_access(scope, "", statement->keyword, statement->span);
    for (const Syntax *item = statement->items; item; item = item->next)
        give_access(scope, generic_spelling(item->text), statement->keyword, item->span);
}

static bool is_private(const Scope *module, const char *spelling)
{
    const char *access = g_hash_table_lookup(module->access, spelling);

    return g_strcmp0(access ? access : g_hash_table_lookup(module->access, ""), "PRIVATE") == 0;
}

void check_protection(Scope *scope, const Name *name, Span span)
{
    const Scope *around = scope;

    while (around && around != name->scope)
        around = around->host;
    if (name->is_protected && !around)
        fail(scope, span, "%s is PROTECTED: only the module %s can change it", name->symbol.name,
             name->scope->unit->name);
}

/* ---- USE ---- */

/* A USE without ONLY. Its names are taken as they are asked for, since a unit wants few of them. */
typedef struct {
    const Scope *module;
    GPtrArray *renamed;
} Whole;

struct Used {
    Scope *scope;
    GHashTable *names; /* from spelling to Name */
    GArray *wholes;    /* of Whole */
    GHashTable *asked; /* from spelling to how many of those have been asked for it */
};

/* That two modules offer different things under one spelling is an error only if it is used. */
static void take_name(Used *used, const char *spelling, Name *name)
{
    Scope *scope = used->scope;
    Name *other = g_hash_table_lookup(used->names, spelling);

    if (other && other != name && other->specifics && name->specifics) {
        name = generics_merged(scope, other, name);
    } else if (other && other != name) {
        const char *rivals = arena_printf(scope->scratch, "%s and %s", other->scope->unit->name,
                                          name->scope->unit->name);

        name = name_new(scope, spelling, name->symbol.span);
        name->rivals = rivals;
    }
    g_hash_table_insert(used->names, (void *)spelling, name);
}

static const char *module_spelling(const Syntax *item)
{
    return generic_spelling(item->kind == SYNTAX_KEYWORD ? item->first->text : item->text);
}

/* What any USE of the module renames is not there under its own spelling. */
static GPtrArray *renamed_spellings(const Scope *scope, const Statement *use)
{
    GPtrArray *spellings = arena_list(scope->scratch);

    for (guint i = 0; i < scope->statements->len; i++) {
        const Statement *other = scope->layer ? use : scope->statements->pdata[i];

        if (other->kind != STATEMENT_USE || other->broken ||
            strcmp(other->name->text, use->name->text) != 0)
            continue;
        for (const Syntax *item = other->items; item; item = item->next)
            if (item->kind == SYNTAX_KEYWORD)
                list_include(spellings, module_spelling(item));
    }
    return spellings;
}

static Name *offered_by(const Whole *whole, const char *spelling)
{
    Name *name = scope_find(whole->module, spelling);

    return name && name_is_shared(name) && !is_private(whole->module, spelling) &&
                   !g_ptr_array_find_with_equal_func(whole->renamed, spelling, g_str_equal, NULL)
               ? name
               : NULL;
}

Name *used_find(Used *used, const char *spelling)
{
    if (!used)
        return NULL;
    guint asked = GPOINTER_TO_UINT(g_hash_table_lookup(used->asked, spelling));

    if (asked < used->wholes->len) {
        char *key = arena_strndup(used->scope->scratch, spelling, strlen(spelling));

        g_hash_table_insert(used->asked, key, GUINT_TO_POINTER(used->wholes->len));
        for (; asked < used->wholes->len; asked++) {
            Name *name = offered_by(&g_array_index(used->wholes, Whole, asked), key);

            if (name)
                take_name(used, key, name);
        }
    }
    return g_hash_table_lookup(used->names, spelling);
}

static Used *used_new(Scope *scope)
{
    Arena *arena = scope->scratch;
    Used used = {scope, arena_text_map(arena), arena_array(arena, sizeof(Whole)),
                 arena_text_map(arena)};

    return arena_copy(arena, &used, sizeof used);
}

void declare_use(Scope *scope, const Statement *statement)
{
    const Scope *module = g_hash_table_lookup(scope->modules, statement->name->text);

    if (!module) {
        scope->stage = STAGE_FAILED;
        return;
    }
    scope->uses_modules = true;
    if (!scope->used)
        scope->used = used_new(scope);
    for (const Syntax *item = statement->items; item; item = item->next) {
        const char *spelling = module_spelling(item);
        Name *name = scope_find(module, spelling);

        if (item->kind != SYNTAX_KEYWORD && !statement->only)
            fail(scope, item->span, "expected ONLY: before this, or a new name and '=>'");
        if (name && !name_is_shared(name))
            name = NULL;
        if (!name || is_private(module, spelling))
            fail(scope, item->span,
                 name                       ? "%s is PRIVATE in the module %s"
                 : module->unit->file_scope ? "%s of the module %s is not supported"
                                            : "there is no %s in the module %s",
                 spelling, module->unit->name);
        used_find(scope->used, generic_spelling(item->text)); /* earlier USEs come first */
        take_name(scope->used, generic_spelling(item->text), name);
    }
    if (!statement->only)
        g_array_append_vals(scope->used->wholes,
                            &(Whole){module, renamed_spellings(scope, statement)}, 1);
}
