/* Parses a file's statements as they are read, and hands them on a program unit at a time. */
#include "frontend/parse.h"

#include "frontend/semantics/unit.h"
#include "frontend/structure.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    Dialect dialect;
    const char *path;
    Program *program;
    StatementParser *parser;
    GHashTable *defined; /* from the name of each of the file's procedures to its Entry */

    /* The unit being gathered. */
    Scope *scope;
    GPtrArray *statements;
    GPtrArray *refusals; /* those reported in it */
    int open;            /* how many units and interface bodies await their END */
    bool may_be_heading;
} Splitter;

Program *program_new(Arena *arena)
{
    Program *program = NEW(arena, Program);

    program->units = arena_list(arena);
    return program;
}

static SourceForm form_of(const char *path)
{
    static const char *const free_forms[] = {".f90", ".f95", ".f03", ".f08"};
    const char *extension = strrchr(path, '.');

    if (!extension || strchr(extension, '/') || g_ascii_strcasecmp(extension, ".loop") == 0)
        return FORM_FRAGMENT;
    for (size_t i = 0; i < G_N_ELEMENTS(free_forms); i++)
        if (g_ascii_strcasecmp(extension, free_forms[i]) == 0)
            return FORM_FREE;
    return FORM_FIXED;
}

/* ---- Units ---- */

static void begin_unit(Splitter *splitter)
{
    Arena *scratch = arena_new();

    splitter->scope =
        scope_new(splitter->arena, scratch, splitter->diagnostics, &splitter->dialect);
    splitter->statements = arena_list(scratch);
    splitter->refusals = arena_list(scratch);
    splitter->open = 1;
    splitter->may_be_heading = true;
}

static void check_unique(Splitter *splitter, const Unit *unit)
{
    for (guint i = 0; i < unit->entries->len; i++) {
        const Entry *entry = unit->entries->pdata[i];
        const char *key = unit->kind == UNIT_PROGRAM ? "the main program"
                          : entry->name[0]           ? entry->name
                                                     : "BLOCK DATA without a name";
        const Entry *earlier = g_hash_table_lookup(splitter->defined, key);

        if (earlier)
            diagnose_error(splitter->diagnostics, entry->span, "%s is already defined on line %d",
                           key, span_line(earlier->span));
        else
            g_hash_table_insert(splitter->defined, (void *)key, (void *)entry);
    }
}

static void end_unit(Splitter *splitter)
{
    Unit *unit = splitter->refusals->len == 0
                     ? resolve_unit(splitter->scope, splitter->statements, splitter->path)
                     : NULL;

    if (unit) {
        check_unique(splitter, unit);
        unit_structure(splitter->arena, unit);
        g_ptr_array_add(splitter->program->units, unit);
    }
    arena_free(splitter->scope->scratch);
    begin_unit(splitter);
}

static bool is_heading(const Statement *statement)
{
    return statement->kind >= STATEMENT_PROGRAM && statement->kind <= STATEMENT_FUNCTION;
}

static void report_missing_end(Splitter *splitter, Span where, const char *what)
{
    const Statement *first = splitter->statements->pdata[0];

    diagnose_error(splitter->diagnostics, where,
                   "the unit that starts on line %d has no END before %s", span_line(first->span),
                   what);
}

/* Each feature is refused once in a unit, and the unit is then only skimmed. */
static void note_refusal(Splitter *splitter, const Statement *statement)
{
    GPtrArray *refusals = splitter->refusals;

    if (g_ptr_array_find_with_equal_func(refusals, statement->refusal, g_str_equal, NULL) ||
        (refusals->len > 0 && statement->kind == STATEMENT_CONTAINS))
        return;
    g_ptr_array_add(refusals, (void *)statement->refusal);
    diagnose_error(splitter->diagnostics, statement->span, "%s are not supported",
                   statement->refusal);
}

static void take_statement(const SourceStatement *source, void *data)
{
    Splitter *splitter = data;
    Statement *statement = parse_statement(splitter->parser, splitter->scope->scratch, source,
                                           splitter->may_be_heading);
    StatementKind kind = statement->kind;

    if (is_heading(statement) && !splitter->may_be_heading) {
        bool broken = statement->broken;

        report_missing_end(splitter, statement->span, "this heading");
        end_unit(splitter);
        /* The statement went with that unit's memory, so it is parsed again. */
        if (!broken)
            take_statement(source, splitter);
        return;
    }
    if (statement->refusal && !(statement->broken && kind == STATEMENT_UNSUPPORTED))
        note_refusal(splitter, statement);
    splitter->open += is_heading(statement) && splitter->statements->len > 0;
    splitter->open -= kind == STATEMENT_END;
    splitter->may_be_heading = kind == STATEMENT_CONTAINS || kind == STATEMENT_INTERFACE ||
                               kind == STATEMENT_END ||
                               (kind == STATEMENT_UNSUPPORTED && splitter->may_be_heading &&
                                splitter->statements->len > 0);
    g_ptr_array_add(splitter->statements, statement);
    if (splitter->open == 0)
        end_unit(splitter);
}

static void end_file(Splitter *splitter)
{
    const GPtrArray *statements = splitter->statements;

    if (statements->len == 0)
        return;
    if (splitter->dialect.form != FORM_FRAGMENT || is_heading(statements->pdata[0]))
        report_missing_end(splitter,
                           ((const Statement *)statements->pdata[statements->len - 1])->span,
                           "the file ends here");
    end_unit(splitter);
}

bool parse_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                  const char *text, size_t length, Program *program)
{
    g_autoptr(Arena) working = arena_new();
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    Splitter splitter = {arena,
                         diagnostics,
                         *dialect,
                         path,
                         program,
                         statement_parser_new(working, diagnostics),
                         .defined = defined};
    int errors = diagnostics->errors;

    if (dialect->form == FORM_BY_EXTENSION)
        splitter.dialect.form = form_of(path);
    begin_unit(&splitter);
    if (read_source(arena, diagnostics, &splitter.dialect, path, text, length, take_statement,
                    &splitter))
        end_file(&splitter);
    arena_free(splitter.scope->scratch);
    return diagnostics->errors == errors;
}
