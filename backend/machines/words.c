/* Counts, lists and the names of loops, in words. */
#include "backend/machines/words.h"

#include "backend/machines/loops.h"
#include "backend/page/json.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <inttypes.h>

const char *counted(Arena *arena, int64_t count, const char *noun)
{
    return arena_printf(arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *listed(Arena *arena, const GPtrArray *items)
{
    GString *text = arena_string(arena);

    for (guint i = 0; i < items->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < items->len ? ", "
                                                    : " and ",
                               (const char *)items->pdata[i]);
    return text->str;
}

const char *region_title(const Region *region)
{
    const Stmt *loop = region->source;
    const Unit *unit = region->unit;

    return arena_printf(region->arena, "The %s loop at line %d of %s%s%s",
                        loop->loop.variable->name, span_line(loop->span), span_path(loop->span),
                        unit->fragment ? "" : ", in ", unit->fragment ? "" : unit->name);
}

json_t *region_json(const Region *region)
{
    const Stmt *loop = region->source;

    return json_pack("{s:o, s:o, s:i, s:o, s:o}", "file", json_text(span_path(loop->span)), "unit",
                     json_text(region->unit->name), "line", span_line(loop->span), "variable",
                     json_text(loop->loop.variable->name), "transforms",
                     json_texts(region_transforms(region)));
}

static bool drop_comments(Stmt *stmt, G_GNUC_UNUSED void *data)
{
    stmt->comments = NULL;
    return true;
}

const char *block_text(Arena *arena, Block block)
{
    GString *text = arena_string(arena);

    block = block_copy(arena, block, NULL, NULL);
    block_walk(block, drop_comments, NULL);
    fortran_print_block(text, block, 0);
    return text->str;
}

void describe_assumptions(const Region *region, Document *document)
{
    for (guint i = 0; i < region->tests->len; i++)
        document_item(document, "This takes for granted that `%s`.",
                      fortran_expr(region->arena, region->tests->pdata[i]));
}

int verdict_line(Verdict verdict, const Stmt *loop)
{
    return span_line(verdict.span.file ? verdict.span : loop->span);
}
