/* The panes of the page that hold code: the source, its C, and the loop after each transform. */
#include "backend/report/panes.h"

#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/nest/shape.h"
#include "transforms/steps.h"

#include <stdlib.h>
#include <string.h>

static json_t *line_json(int number, const char *start, size_t length)
{
    g_autofree char *bytes = g_strndup(start, length);

    return json_pack("[i, o]", number, json_text(bytes));
}

json_t *source_pane(Span range, const char *path)
{
    json_t *lines = json_array();
    uint32_t length = 0;
    const char *text = source_file_text(range.file, &length);

    for (Span at = span_whole_line(range); at.start < MIN(range.end, length);) {
        Span line = span_whole_line(at);
        const char *newline = memchr(text + line.start, '\n', length - line.start);

        if (g_str_equal(span_path(line), path))
            json_array_append_new(
                lines, line_json(span_line(line), text + line.start, line.end - line.start));
        at.start = newline ? (uint32_t)(newline + 1 - text) : length;
    }
    return lines;
}

/* A directive stands before each statement, and holds for the lines that it is folded into. */
json_t *c_pane(const CFile *c, guint index)
{
    static const char directive[] = "#line ";
    const char *end = c->text->str + c->text->len - c->tails[index + 1];
    json_t *lines = json_array();
    int origin = 0;

    for (const char *at = c->text->str + c->text->len - c->tails[index]; at < end;) {
        size_t length = strcspn(at, "\n");

        if (g_str_has_prefix(at, directive)) {
            origin = (int)strtol(at + strlen(directive), NULL, 10);
        } else {
            json_array_append_new(lines, line_json(length > 0 ? origin : 0, at, length));
            if (length == 0 || strchr(";{}", at[length - 1]))
                origin = 0;
        }
        at += length + 1;
    }
    return lines;
}

/* ---- History ---- */

/* Comments move about as statements do, and X = X stands for an assignment that is yet to come. */
static bool drop_scaffolding(Stmt *stmt, G_GNUC_UNUSED void *data)
{
    stmt->comments = NULL;
    if (stmt_is_unknown(stmt))
        stmt->kind = STMT_CONTINUE;
    return true;
}

static const char *fortran_of(Arena *arena, Block block)
{
    GString *text = arena_string(arena);
    Block copy = block_folded(arena, block);

    block_walk(copy, drop_scaffolding, NULL);
    fortran_print_block(text, copy, 0);
    return text->str;
}

/* The vectorizer does some transforms in registers. This is what the named one amounts to in
 * Fortran, where `doall apply` can make it of the source's loop; else NULL. */
static const char *textbook_form(Arena *arena, const Region *fast, const Applied *applied)
{
    const Transform *transform = catalog_find(applied->transform);
    guint symbols = fast->unit->symbols->len;
    const char *text = NULL;

    if (!transform || applied->loop->kind != STMT_DO)
        return NULL;

    Region *region = region_new(arena, facts_for_trial(arena, fast->facts), fast->unit,
                                applied->loop, fast->strict_fp);

    if (step_check(region, step_of(transform)).allowed) {
        step_apply(region, step_of(transform));
        text = fortran_of(arena, region->body);
    }
    g_ptr_array_set_size(fast->unit->symbols, (int)symbols);
    return text;
}

static json_t *step_json(const char *name, int line, const char *text, bool implicit)
{
    const Transform *transform = catalog_find(name);

    return json_pack("{s:s, s:s?, s:i, s:o, s:b}", "name", name, "summary",
                     transform ? transform->summary : NULL, "line", line, "text", json_text(text),
                     "implicit", implicit);
}

json_t *history_pane(const Remark *remark)
{
    g_autoptr(Arena) arena = arena_new();
    const Region *fast = remark->fast;
    Stmt *source = stmt_copy(arena, remark->loop, NULL, NULL);
    json_t *steps = json_array();
    const char *last_name = "";

    source->label = 0;

    const char *last = fortran_of(arena, block_of(arena, source));

    json_array_append_new(steps, step_json(source->loop.variable->made ? "as loops" : "as written",
                                           span_line(source->span), last, false));
    for (guint i = 0; i < fast->applied->len; i++) {
        const Applied *applied = fast->applied->pdata[i];
        const char *text = fortran_of(arena, applied->result);
        bool unchanged = g_str_equal(text, last);

        if (!unchanged || !g_str_equal(applied->transform, last_name))
            json_array_append_new(steps,
                                  step_json(applied->transform, span_line(applied->loop->span),
                                            unchanged ? textbook_form(arena, fast, applied) : text,
                                            unchanged));
        last = text;
        last_name = applied->transform;
    }
    return steps;
}
