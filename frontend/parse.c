/* The order in which units get their meaning. Each is resolved as soon as it is read, until one is
 * a module or uses one. From there on they wait until all files are in, and then each module is
 * resolved before the first unit that uses it. */
#include "frontend/parse.h"

#include "frontend/calls.h"
#include "frontend/module/file.h"
#include "frontend/module/intrinsic.h"
#include "frontend/semantics/unit.h"
#include "frontend/split.h"
#include "frontend/structure.h"

#include <string.h>

enum { DEEPEST_USE = 500 }; /* modules in a chain, of which each uses the next */

typedef enum { FROM_SOURCE, FROM_MODULE_FILE, BUILT_IN } Provenance;

typedef struct {
    Scope *scope;
    Provenance provenance;
    int syntax_errors;
    int depth;           /* of the longest chain of modules under it */
    GHashTable *defined; /* by its file: from each global name to its Entry */
    enum { WAITING, RESOLVING, RESOLVED } state;
    GPtrArray *units;    /* what it has become */
    GPtrArray *sections; /* of a module: the text of it and of all that it uses, for its file */
} Parsed;

struct Sources {
    Arena *arena;
    Diagnostics *diagnostics;
    Program *program;
    int earlier_errors;
    GPtrArray *waiting;  /* of Parsed */
    GHashTable *modules; /* from name to Parsed; to NULL for one that cannot be had */
    GHashTable *scopes;  /* from the name of each module that can be used to its Scope */
    GHashTable *copies;  /* see module_file_find */

    /* Of the text being read. */
    Provenance provenance;
    GHashTable *defined;
};

Program *program_new(Arena *arena)
{
    Program *program = NEW(arena, Program);

    program->units = arena_list(arena);
    return program;
}

Sources *sources_new(Arena *arena, Diagnostics *diagnostics, Program *program)
{
    Sources *sources = NEW(arena, Sources);

    *sources = (Sources){arena,
                         diagnostics,
                         program,
                         diagnostics->errors,
                         arena_list(arena),
                         arena_text_map(arena),
                         arena_text_map(arena),
                         .copies = arena_text_map(arena)};
    return sources;
}

/* ---- Modules ---- */

static const char *module_name(const Scope *scope)
{
    const Statement *first = scope->statements->pdata[0];

    return first->kind == STATEMENT_MODULE && first->name ? first->name->text : NULL;
}

static void find_uses(const GPtrArray *statements, GPtrArray *uses)
{
    for (guint i = 0; i < statements->len; i++) {
        Statement *statement = statements->pdata[i];

        if (statement->kind == STATEMENT_USE && !statement->broken)
            g_ptr_array_add(uses, statement);
        else if (statement->body && statement->body != statements)
            find_uses(statement->body, uses);
    }
}

static void take_unit(Scope *scope, void *data);

static void load_module(Sources *sources, const Scope *user, const Statement *use)
{
    const char *name = use->name->text, *fault = NULL;
    ModuleText found = {0};

    g_hash_table_insert(sources->modules, (void *)name, NULL);
    if (!use->head || strcmp(use->head->text, "INTRINSIC") != 0)
        fault = module_file_find(sources->arena, name, user->path, user->dialect, sources->copies,
                                 &found);
    sources->provenance = found.text ? FROM_MODULE_FILE : BUILT_IN;
    if (!found.text)
        found = intrinsic_module(name);
    if (found.text)
        split_source(sources->arena, sources->diagnostics, &found.dialect, found.path, found.text,
                     strlen(found.text), take_unit, sources);
    if (!g_hash_table_lookup(sources->modules, name))
        diagnose_error(
            sources->diagnostics, use->name->span, "%s",
            found.text ? module_file_stale(sources->arena, found.path, name)
            : fault && !g_str_has_prefix(name, "IEEE_")
                ? fault
                : arena_printf(sources->arena, "the intrinsic module %s is not supported", name));
}

/* `above` counts the units that wait for it. */
static void resolve_parsed(Sources *sources, Parsed *parsed, int above);

static void resolve_used_modules(Sources *sources, Parsed *user, int above)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();

    find_uses(user->scope->statements, uses);
    for (guint i = 0; i < uses->len; i++) {
        const Statement *use = uses->pdata[i];

        if (!g_hash_table_contains(sources->modules, use->name->text))
            load_module(sources, user->scope, use);

        Parsed *module = g_hash_table_lookup(sources->modules, use->name->text);

        if (!module)
            continue;
        if (above + module->depth >= DEEPEST_USE) {
            diagnose_error(sources->diagnostics, use->name->span,
                           "modules use one another more than %d deep", DEEPEST_USE);
            user->scope->stage = STAGE_FAILED;
            return;
        }
        if (module->state == RESOLVING)
            diagnose_error(sources->diagnostics, use->name->span,
                           "the module %s cannot use itself, even through other modules",
                           use->name->text);
        else if (module->state == WAITING)
            resolve_parsed(sources, module, above + 1);
        user->depth = MAX(user->depth, module->depth + 1);
        if (user->sections)
            list_include_all(user->sections, module->sections);
    }
}

static void publish_module(Sources *sources, Parsed *module)
{
    Scope *scope = module->scope;

    g_hash_table_insert(sources->scopes, (void *)module_name(scope), scope);
    if (module->provenance == BUILT_IN)
        return;
    g_ptr_array_add(module->sections,
                    (void *)module_file_section(scope->scratch, scope->dialect, scope->statements));
    if (module->provenance == FROM_SOURCE)
        scope->unit->module_file = module_file_text(sources->arena, module->sections);
}

/* ---- Units ---- */

static void resolve_parsed(Sources *sources, Parsed *parsed, int above)
{
    Scope *scope = parsed->scope;

    parsed->state = RESOLVING;
    if (scope->stage != STAGE_FAILED)
        resolve_used_modules(sources, parsed, above);
    scope->modules = sources->scopes;
    scope->earlier_errors = sources->diagnostics->errors - parsed->syntax_errors;
    scope->unit->file_scope = parsed->provenance == BUILT_IN;
    scope->imported = parsed->provenance != FROM_SOURCE;
    if (resolve_unit(scope, parsed->units) && module_name(scope))
        publish_module(sources, parsed);
    parsed->state = RESOLVED;
}

static void check_unique(Sources *sources, GHashTable *defined, const Unit *unit)
{
    for (guint i = 0; i < unit->entries->len && !unit->host && unit->kind != UNIT_MODULE; i++) {
        const Entry *entry = unit->entries->pdata[i];
        const char *key = unit->kind == UNIT_PROGRAM ? "the main program"
                          : entry->name[0]           ? entry->name
                                                     : "BLOCK DATA without a name";
        const Entry *earlier = g_hash_table_lookup(defined, key);

        if (earlier)
            diagnose_error(sources->diagnostics, entry->span, "%s is already defined on line %d",
                           key, span_line(earlier->span));
        else
            g_hash_table_insert(defined, (void *)key, (void *)entry);
    }
}

static void add_to_program(Sources *sources, const Parsed *parsed)
{
    for (guint i = 0; i < parsed->units->len; i++) {
        check_unique(sources, parsed->defined, parsed->units->pdata[i]);
        unit_structure(sources->arena, parsed->units->pdata[i]);
        g_ptr_array_add(sources->program->units, parsed->units->pdata[i]);
    }
}

static void note_module(Sources *sources, Parsed *module)
{
    const Syntax *name = ((const Statement *)module->scope->statements->pdata[0])->name;
    const Parsed *earlier = g_hash_table_lookup(sources->modules, name->text);

    module->sections = arena_list(module->scope->scratch);
    if (!earlier) {
        g_hash_table_insert(sources->modules, (void *)name->text, module);
        return;
    }
    Span first = ((const Statement *)earlier->scope->statements->pdata[0])->span;

    diagnose_error(sources->diagnostics, name->span, "the module %s is already defined at %s:%d",
                   name->text, span_path(first), span_line(first));
    module->scope->stage = STAGE_FAILED;
}

static void take_unit(Scope *scope, void *data)
{
    Sources *sources = data;
    Parsed *parsed = NEW(scope->scratch, Parsed);
    g_autoptr(GPtrArray) uses = g_ptr_array_new();

    *parsed =
        (Parsed){scope, sources->provenance, sources->diagnostics->errors - scope->earlier_errors,
                 .defined = sources->defined, .units = arena_list(scope->scratch)};
    find_uses(scope->statements, uses);
    if (module_name(scope))
        note_module(sources, parsed);
    if (sources->waiting->len > 0 || uses->len > 0 || module_name(scope)) {
        arena_own(sources->arena, scope->scratch, (GDestroyNotify)arena_free);
        g_ptr_array_add(sources->waiting, parsed);
        return;
    }
    resolve_parsed(sources, parsed, 0);
    add_to_program(sources, parsed);
    arena_free(scope->scratch);
}

void sources_add(Sources *sources, const Dialect *dialect, const char *path, const char *text,
                 size_t length)
{
    sources->defined = arena_text_map(sources->arena);
    split_source(sources->arena, sources->diagnostics, dialect, path, text, length, take_unit,
                 sources);
}

bool sources_finish(Sources *sources)
{
    for (guint i = 0; i < sources->waiting->len; i++) {
        Parsed *parsed = sources->waiting->pdata[i];

        if (parsed->state == WAITING)
            resolve_parsed(sources, parsed, 0);
    }
    for (guint i = 0; i < sources->waiting->len; i++) {
        Parsed *parsed = sources->waiting->pdata[i];

        if (parsed->provenance == BUILT_IN)
            resolve_called_procedures(parsed->scope, parsed->units);
        add_to_program(sources, parsed);
    }
    if (sources->diagnostics->errors == sources->earlier_errors)
        check_calls(sources->diagnostics, sources->program);
    return sources->diagnostics->errors == sources->earlier_errors;
}

bool parse_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                  const char *text, size_t length, Program *program)
{
    Sources *sources = sources_new(arena, diagnostics, program);

    sources_add(sources, dialect, path, text, length);
    return sources_finish(sources);
}
