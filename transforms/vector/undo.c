#include "transforms/vector/undo.h"

#include "frontend/build.h"
#include "frontend/walk.h"

static Block each_trip(const Cutter *cutter, Block body)
{
    Loop control = {.variable = cutter->loop->loop.variable,
                    .first = cut_name(cutter, cutter->first),
                    .last = cut_name(cutter, cutter->last),
                    .step = cutter->loop->loop.step,
                    .body = body};

    return block_of(cutter->arena, stmt_do(cutter->arena, cutter->loop, control));
}

Undo undo_of(const Cutter *cutter, const GPtrArray *stores)
{
    Arena *arena = cutter->arena;
    const Loop *loop = &cutter->loop->loop;
    const Expr *index = cut_name(cutter, loop->variable);
    const Expr *span = expr_binary(
        arena, OP_MULTIPLY, expr_plus(arena, cut_name(cutter, cutter->trips), -1), loop->step);
    const Expr *end = expr_binary(arena, OP_ADD, loop->first, span);
    int64_t step = 0;
    Undo undo = {NO_STATEMENTS, NO_STATEMENTS};

    expr_integer_value(loop->step, &step);
    for (guint i = 0; i < stores->len; i++) {
        const Reference *store = ((const Value *)stores->pdata[i])->reference;
        const Symbol *copy =
            cut_array_between(cutter, store->array, "OLD", step > 0 ? loop->first : end,
                              step > 0 ? end : loop->first);
        const Expr *element = reference_element(arena, store, 0),
                   *old = expr_element(arena, copy, &index);
        Block save = NO_STATEMENTS, restore = NO_STATEMENTS;

        cut_assign(cutter, &save, old, element);
        cut_assign(cutter, &restore, element, old);
        block_append(arena, &undo.save, each_trip(cutter, save));
        block_append(arena, &undo.restore, each_trip(cutter, restore));
    }
    return undo;
}
