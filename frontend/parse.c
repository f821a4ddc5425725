/* Parses a file's statements as they are read, and hands them on a program unit at a time. */
#include "frontend/parse.h"

#include "frontend/nesting.h"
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
    Nesting nesting;
    Span last; /* of its last statement */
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
    splitter->nesting = nesting_new(scratch, splitter->diagnostics);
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
    const Nesting *nesting = &splitter->nesting;
    Unit *unit = nesting->refusals->len == 0 && !nesting->malformed
                     ? resolve_unit(splitter->scope, nesting->statements, splitter->path)
                     : NULL;

    if (unit) {
        check_unique(splitter, unit);
        unit_structure(splitter->arena, unit);
        g_ptr_array_add(splitter->program->units, unit);
    }
    arena_free(splitter->scope->scratch);
    begin_unit(splitter);
}

static void take_statement(const SourceStatement *source, void *data)
{
    Splitter *splitter = data;
    Position position = nesting_position(&splitter->nesting);
    Statement *statement =
        parse_statement(splitter->parser, splitter->scope->scratch, source, position);

    if (statement_is_heading(statement) && position == WITHIN_UNIT) {
        bool broken = statement->broken;

        nesting_report_open(&splitter->nesting, statement->span, "this heading");
        end_unit(splitter);
        /* The statement went with that unit's memory, so it is parsed again. */
        if (!broken)
            take_statement(source, splitter);
        return;
    }
    splitter->last = statement->span;
    nesting_add(&splitter->nesting, statement);
    if (splitter->nesting.ended)
        end_unit(splitter);
}

static void end_file(Splitter *splitter)
{
    Nesting *nesting = &splitter->nesting;

    if (nesting->statements->len == 0)
        return;
    if (splitter->dialect.form != FORM_FRAGMENT || nesting->open->len > 0 ||
        statement_is_heading(nesting->statements->pdata[0]))
        nesting_report_open(nesting, splitter->last, "the file ends here");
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
