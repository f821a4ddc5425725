/* A unit's table of names, and recovery from errors. */
#include "frontend/semantics/scope.h"

#include "frontend/part.h"
#include "frontend/semantics/module.h"
#include "frontend/taken.h"

#include <string.h>

Scope *scope_new(Arena *arena, Arena *scratch, Diagnostics *diagnostics, const Dialect *dialect)
{
    Scope *scope = NEW(scratch, Scope);
    Unit *unit = NEW(arena, Unit);
    int integer_kind = dialect->default_integer_8 ? 8 : 4;

    unit->entries = arena_list(arena);
    unit->symbols = arena_list(arena);
    unit->taken = taken_names_new(arena);
    unit->storages = arena_list(arena);
    unit->formats = arena_list(arena);
    *scope = (Scope){
        .arena = arena,
        .scratch = scratch,
        .diagnostics = diagnostics,
        .dialect = dialect,
        .unit = unit,
        .contained = arena_list(scratch),
        .interfaces = arena_list(scratch),
        .access = arena_text_map(scratch),
        .stand_ins = arena_map(scratch),
        .captures = arena_list(scratch),
        .table = arena_text_map(scratch),
        .names = arena_list(scratch),
        .hidden = arena_list(scratch),
        .integer = {TYPE_INTEGER, .kind = integer_kind},
        .index = {TYPE_INTEGER, .kind = integer_kind},
        .real = {TYPE_REAL, .kind = dialect->default_real_8 ? 8 : 4},
        .logical = {TYPE_LOGICAL, .kind = integer_kind},
        .earlier_errors = diagnostics->errors,
    };
    return scope;
}

Scope *scope_within(Scope *host, const GPtrArray *statements)
{
    Scope *scope = scope_new(host->arena, host->scratch, host->diagnostics, host->dialect);

    scope->statements = statements;
    scope->host = host;
    scope->modules = host->modules;
    scope->earlier_errors = host->earlier_errors;
    return scope;
}

bool scope_is_alone(const Scope *scope)
{
    return !scope->host && !scope->uses_modules && scope->contained->len == 0 &&
           scope->interfaces->len == 0;
}

bool scope_has_errors(const Scope *scope)
{
    return scope->diagnostics->errors > scope->earlier_errors;
}

void attempt(Scope *scope, Step *step, void *data)
{
    jmp_buf recovery, *outer = scope->recovery;
    const guint hidden = scope->hidden->len;

    scope->recovery = &recovery;
    scope->depth = 0;
    scope->sweep = NULL;
    scope->destination = NULL;
    scope->may_hoist = scope->in_list = scope->folding = false;
    if (setjmp(recovery) == 0)
        step(scope, data);
    else
        scope_reveal(scope, hidden);
    scope->recovery = outer;
}

void abandon(Scope *scope)
{
    longjmp(*scope->recovery, 1);
}

void fail(Scope *scope, Span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vprintf(scope->scratch, format, arguments);
    va_end(arguments);
    diagnose_error(scope->diagnostics, span, "%s", message);
    abandon(scope);
}

void refuse(Scope *scope, Span span, const char *features)
{
    fail(scope, span, "%s are not supported", features);
}

Name *name_new(Scope *scope, const char *spelling, Span span)
{
    Name *name = NEW(scope->arena, Name);

    name->symbol.name = arena_strndup(scope->arena, spelling, strlen(spelling));
    name->symbol.span = span;
    name->scope = scope;
    return name;
}

Name *name_of(const Symbol *symbol)
{
    return (Name *)symbol_root(symbol);
}

void layer_open(Scope *scope)
{
    Layer layer = {scope->layer, scope->table, scope->used, arena_list(scope->scratch)};

    scope->layer = arena_copy(scope->scratch, &layer, sizeof layer);
    scope->table = arena_text_map(scope->scratch);
    scope->used = NULL;
}

void layer_close(Scope *scope)
{
    scope->table = scope->layer->table;
    scope->used = scope->layer->used;
    scope->layer = scope->layer->outer;
}

bool name_is_shared(const Name *name)
{
    return !name->symbol.made && (name->declared || !name_is_procedure(name));
}

bool name_is_procedure(const Name *name)
{
    return name->external || name->intrinsic || name->specifics ||
           name->symbol.kind == SYMBOL_PROCEDURE || name->symbol.kind == SYMBOL_STATEMENT_FUNCTION;
}

Name *scope_find(const Scope *scope, const char *spelling)
{
    Name *name = g_hash_table_lookup(scope->table, spelling);

    if (!name)
        name = used_find(scope->used, spelling);
    for (const Layer *layer = scope->layer; layer && !name; layer = layer->outer) {
        name = g_hash_table_lookup(layer->table, spelling);
        name = name ? name : used_find(layer->used, spelling);
    }
    if (name || !scope->host)
        return name;
    name = scope_find(scope->host, spelling);
    return name && name_is_shared(name) ? name : NULL;
}

Name *scope_shadow(Scope *scope, const char *spelling, Name *name)
{
    Name *hidden = scope_find(scope, spelling);

    g_hash_table_insert(scope->table, (void *)spelling, name);
    return hidden;
}

void scope_hide(Scope *scope, const char *spelling, Name *name)
{
    g_ptr_array_add(scope->hidden, (void *)spelling);
    g_ptr_array_add(scope->hidden, g_hash_table_lookup(scope->table, spelling));
    scope_shadow(scope, spelling, name);
}

void scope_reveal(Scope *scope, guint length)
{
    while (scope->hidden->len > length) {
        Name *meant = g_ptr_array_steal_index(scope->hidden, scope->hidden->len - 1);

        scope_shadow(scope, g_ptr_array_steal_index(scope->hidden, scope->hidden->len - 1), meant);
    }
}

static Name *enter(Scope *scope, GHashTable *table, Name *name, const char *key)
{
    g_hash_table_insert(table, (void *)key, name);
    g_ptr_array_add(scope->names, name);
    return name;
}

Name *scope_name(Scope *scope, const char *spelling, Span span)
{
    Name *name = scope_find(scope, spelling);

    if (name && name->rivals)
        fail(scope, span, "%s is ambiguous: the modules %s both have one", spelling, name->rivals);
    if (name)
        return name;
    GHashTable *outermost = scope->table;

    for (const Layer *layer = scope->layer; layer; layer = layer->outer)
        outermost = layer->table;
    return enter(scope, outermost, name_new(scope, spelling, span), spelling);
}

Name *scope_declare(Scope *scope, const char *spelling, Span span)
{
    Name *name = g_hash_table_lookup(scope->table, spelling);
    const Name *used = name ? NULL : used_find(scope->used, spelling);

    if (used && !used->specifics)
        fail(scope, span, "%s comes from the module %s, and cannot be declared again", spelling,
             used->rivals ? used->rivals : used->scope->unit->name);
    if (!name)
        name = enter(scope, scope->table, name_new(scope, spelling, span), spelling);
    if (used && !name->specifics) {
        name->specifics = arena_list(scope->scratch);
        list_include_all(name->specifics, used->specifics);
    }
    name->declared = true;
    return name;
}

/* No name of the source has small letters. */
Syntax *syntax_of_name(Scope *scope, Name *name, Span span)
{
    Syntax syntax = {SYNTAX_NAME, .span = span, .text = name->symbol.name};

    if (scope->layer || scope_find(scope, syntax.text) != name) {
        syntax.text = arena_printf(scope->scratch, "%s_as%d", syntax.text, scope->bindings++);
        scope_shadow(scope, syntax.text, name);
    }
    return syntax_copy(scope, syntax);
}

/* Its spelling is settled when the unit's symbols are listed, and all of the source's are known. */
Symbol *scope_temporary(Scope *scope, const char *stem, Type type)
{
    Name *name = name_new(scope, stem, (Span){0});

    name->symbol.type = type;
    name->symbol.made = true;
    name->state = NAME_COMPLETE;
    g_ptr_array_add(scope->names, name);
    return &name->symbol;
}

Syntax *syntax_copy(Scope *scope, Syntax syntax)
{
    return arena_copy(scope->scratch, &syntax, sizeof syntax);
}

int syntax_count(const Syntax *list)
{
    int count = 0;

    for (; list; list = list->next)
        count++;
    return count;
}
