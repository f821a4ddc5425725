/* Parses a file's statements as they are read, and hands them on a program unit at a time. */
#include "frontend/split.h"

#include "frontend/module/file.h"
#include "frontend/nesting.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Dialect *dialect;
    const char *path;
    StatementParser *parser;
    UnitHandler *handle;
    void *data;

    /* The unit being gathered. */
    Scope *scope;
    Nesting nesting;
    Span last; /* of its last statement */
} Splitter;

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

static void begin_unit(Splitter *splitter)
{
    Arena *scratch = arena_new();

    splitter->scope = scope_new(splitter->arena, scratch, splitter->diagnostics, splitter->dialect);
    splitter->scope->path = splitter->path;
    splitter->nesting = nesting_new(scratch, splitter->diagnostics);
}

static void end_unit(Splitter *splitter)
{
    const Nesting *nesting = &splitter->nesting;

    splitter->scope->statements = nesting->statements;
    if (nesting->refusals->len > 0 || nesting->malformed)
        splitter->scope->stage = STAGE_FAILED;
    splitter->handle(splitter->scope, splitter->data);
    begin_unit(splitter);
}

static void take_statement(const SourceStatement *source, void *data)
{
    Splitter *splitter = data;
    const GPtrArray *earlier = splitter->nesting.statements;
    Position position = nesting_position(&splitter->nesting);
    Statement *statement =
        parse_statement(splitter->parser, splitter->scope->scratch, source, position);
    const Statement *first = earlier->len > 0 ? earlier->pdata[0] : statement;

    if (statement_is_heading(statement) && position == WITHIN_UNIT) {
        bool broken = statement->broken;

        nesting_report_open(&splitter->nesting, statement->span, "this heading");
        end_unit(splitter);
        /* The statement went with that unit's memory, so it is parsed again. */
        if (!broken)
            take_statement(source, splitter);
        return;
    }
    if (first->kind == STATEMENT_MODULE)
        statement->text = module_file_line(splitter->scope->scratch, source);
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
    if (splitter->dialect->form != FORM_FRAGMENT || nesting->open->len > 0 ||
        statement_is_heading(nesting->statements->pdata[0]))
        nesting_report_open(nesting, splitter->last, "the file ends here");
    end_unit(splitter);
}

void split_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                  const char *text, size_t length, UnitHandler *handle, void *data)
{
    g_autoptr(Arena) working = arena_new();
    Dialect *settled = arena_copy(arena, dialect, sizeof *dialect);
    Splitter splitter = {
        arena,  diagnostics, settled, path, statement_parser_new(working, diagnostics),
        handle, .data = data};

    if (dialect->form == FORM_BY_EXTENSION)
        settled->form = form_of(path);
    begin_unit(&splitter);
    if (read_source(arena, diagnostics, settled, path, text, length, take_statement, &splitter))
        end_file(&splitter);
    arena_free(splitter.scope->scratch);
}
