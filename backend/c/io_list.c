/* The items of READ and WRITE statements in C. A call takes the addresses of all its items before
 * it transfers any, so a list is cut where one item could change the next. */
#include "backend/c/io_list.h"

#include "analysis/access.h"
#include "backend/c/loop.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/text.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

static const char *const item_macros[][2] = {
    [TYPE_INTEGER] = {"INTEGER", "INTEGERS"},       [TYPE_REAL] = {"REAL", "REALS"},
    [TYPE_COMPLEX] = {"COMPLEX", "COMPLEXES"},      [TYPE_LOGICAL] = {"LOGICAL", "LOGICALS"},
    [TYPE_CHARACTER] = {"CHARACTER", "CHARACTERS"},
};

/* Whether it is `(A(I,J), I = M, N)`, whose elements lie side by side, and I is dead afterwards. */
static bool is_run(const CWriter *writer, const Expr *item)
{
    if (item->kind != EXPR_IMPLIED_DO || item->count != 4 || !expr_is_pure(item))
        return false;

    const Expr *element = item->operands[3];

    if (element->kind != EXPR_ELEMENT || element->operands[0]->kind != EXPR_NAME ||
        element->operands[0]->symbol != item->symbol || !expr_is_integer(item->operands[2], 1) ||
        symbol_stride(element->symbol, 0))
        return false;
    for (int i = 1; i < element->count; i++)
        if (expr_mentions(element->operands[i], item->symbol) ||
            expr_has(element->operands[i], EXPR_ELEMENT) ||
            (element->symbol->storage && element->symbol->storage->overlaid))
            return false;
    return c_is_loop_local(writer, item->symbol);
}

/* `count` is NULL for a scalar. */
static const char *item_at(CWriter *writer, const Expr *first, const Expr *count)
{
    const char *macro =
        item_macros[first->kind == EXPR_STRING ? TYPE_CHARACTER : first->type.base][count != NULL];
    const char *place = NULL;

    if (first->kind == EXPR_STRING || first->type.base == TYPE_CHARACTER) {
        Text text = c_text(writer, first);

        if (first->kind == EXPR_STRING)
            return c_concat(writer, "TEXT(", text.start, ")");
        place = c_concat(writer, text.start, ", ", c_text_length(writer, text));
    } else if (count) {
        place = c_address(writer, first);
    } else if (c_is_designator(first)) {
        place = c_place(writer, first);
    } else {
        place = c_concat(writer, "(", c_type(first->type), "){", c_expr(writer, first), "}");
    }
    return c_concat(writer, macro, "(", place, count ? ", " : "",
                    count ? c_expr(writer, count) : "", ")");
}

const char *c_io_item(CWriter *writer, const Expr *item)
{
    if (item->kind == EXPR_IMPLIED_DO) {
        Loop loop = c_implied_loop(item);

        return item_at(writer,
                       expr_substitute(writer->arena, item->operands[3], loop.variable, loop.first),
                       loop_trips(writer->arena, &loop));
    }

    bool whole = item->kind == EXPR_NAME && item->symbol->rank > 0;

    return item_at(writer, item, whole ? c_shape(writer, item->symbol)->size : NULL);
}

static bool has_variable_operand(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++)
        if (!expr_is_integer_constant(expr->operands[i]))
            return true;
    return false;
}

/* How many items from the first one call can take. None, if the first needs a loop. */
static int group_size(const CWriter *writer, const Expr *const *items, int count, bool input)
{
    for (int i = 0; i < count; i++) {
        if (items[i]->kind == EXPR_IMPLIED_DO && !is_run(writer, items[i]))
            return i;
        if (!expr_is_pure(items[i]) || (input && i > 0 && has_variable_operand(items[i])))
            return MAX(i, 1);
    }
    return count;
}

static const char *group_text(CWriter *writer, const Expr *const *items, int count)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    g_ptr_array_add(texts, "");
    for (int i = 0; i < count; i++)
        g_ptr_array_add(texts, (void *)c_io_item(writer, items[i]));
    return c_join(writer, texts, ", ");
}

const char *c_io_list(CWriter *writer, const Stmt *stmt)
{
    int count = stmt->io.item_count;

    if (group_size(writer, stmt->io.items, count, stmt->io.kind == IO_READ) < count ||
        (count > 0 && !expr_is_pure(stmt->io.items[0])))
        return NULL;
    return group_text(writer, stmt->io.items, count);
}

static void write_items(CWriter *writer, const Expr *const *items, int count, bool input,
                        const char *io, const char *guard)
{
    for (int i = 0; i < count;) {
        int size = group_size(writer, items + i, count - i, input), depth = writer->function->depth;

        if (size > 0) {
            c_line(writer, "TRANSFER(&%s%s);", io, group_text(writer, items + i, size));
        } else {
            Loop loop = c_implied_loop(items[i]);

            c_open_for(writer, &loop, items[i], guard);
            write_items(writer, items[i]->operands + 3, items[i]->count - 3, input, io, guard);
            c_close(writer);
        }
        c_close_prepared(writer, depth);
        i += MAX(size, 1);
    }
}

void c_write_transfers(CWriter *writer, const Stmt *stmt, const char *io, const char *guard)
{
    write_items(writer, stmt->io.items, stmt->io.item_count, stmt->io.kind == IO_READ, io, guard);
}
