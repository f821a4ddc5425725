/* Loops that count without saying so, by DO WHILE or by GO TO, become DO loops.
 *
 *     I = 1                       DO I = 1, N
 *     DO WHILE (I <= N)     =>      A(I) = 0
 *       A(I) = 0
 *       I = I + 1 */
#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

typedef struct {
    const Expr *counter;
    const Expr *limit; /* the last value with which the loop goes on */
    bool up;
    const Expr *step;
    Block body;         /* in terms of the counter's value when the trip is admitted */
    bool stepped_first; /* that of the first trip is one step on from the counter's on entry */
    bool tested_last;   /* the first trip is made in any case */
} Count;

static bool is_exit_test(const Stmt *stmt)
{
    return stmt->kind == STMT_IF && stmt->branch.otherwise.count == 0 &&
           stmt->branch.then.count == 1 && stmt->branch.then.items[0]->kind == STMT_EXIT &&
           stmt->branch.then.items[0]->depth == 0;
}

/* Takes apart `goes_on`, an ordering of the counter and a limit. */
static bool match_test(Arena *arena, const Expr *goes_on, const GPtrArray *written, Count *count)
{
    goes_on = expr_bare(goes_on);
    if (goes_on->kind != EXPR_BINARY || !operator_compares(goes_on->op) || goes_on->op == OP_EQ ||
        goes_on->op == OP_NE || goes_on->operands[0]->type.base != TYPE_INTEGER)
        return false;

    bool swapped = expr_is_invariant(goes_on->operands[0], written);
    bool strict = goes_on->op == OP_LT || goes_on->op == OP_GT;

    count->counter = goes_on->operands[swapped];
    count->up = (goes_on->op == OP_LT || goes_on->op == OP_LE) != swapped;
    count->limit = expr_plus(arena, goes_on->operands[!swapped], !strict ? 0 : count->up ? -1 : 1);
    return count->counter->kind == EXPR_NAME && is_lone_scalar(count->counter->symbol) &&
           expr_is_invariant(count->limit, written);
}

/* Finds the one statement that steps the counter, and returns its place; or -1. */
static int match_step(Arena *arena, Block body, const GPtrArray *written, Count *count)
{
    int place = -1;
    int64_t step = 0;

    for (int i = 0; i < body.count; i++) {
        if (!list_has(variables_written(arena, block_slice(body, i, i + 1)),
                      count->counter->symbol))
            continue;
        if (place >= 0 || body.items[i]->kind != STMT_ASSIGN)
            return -1;
        place = i;
    }
    if (place < 0)
        return -1;
    count->step =
        integer_binary(arena, OP_SUBTRACT, body.items[place]->assign.value, count->counter);
    if (expr_integer_value(count->step, &step))
        return step != 0 && (step > 0) == count->up ? place : -1;
    return count->up && expr_is_invariant(count->step, written) && expr_is_harmless(count->step)
               ? place
               : -1;
}

static bool match_loop(Arena *arena, const Stmt *loop, Count *count)
{
    const Expr *goes_on = loop->repeat.condition;
    Block all = loop->repeat.body, body = NO_STATEMENTS;
    int test = goes_on ? 0 : -1; /* how many statements come before it */

    for (int i = 0; i < all.count; i++) {
        if (!goes_on && is_exit_test(all.items[i]) && !all.items[i]->label) {
            goes_on = expr_unary(arena, OP_NOT, all.items[i]->branch.condition);
            test = body.count;
        } else if (all.items[i]->kind != STMT_CONTINUE || all.items[i]->label) {
            block_add(arena, &body, all.items[i]);
        }
    }
    if (!goes_on || !block_check_plain(arena, body).allowed)
        return false;

    const GPtrArray *written = variables_written(arena, body);
    int step =
        match_test(arena, goes_on, written, count) ? match_step(arena, body, written, count) : -1;

    count->stepped_first = test == 1 && step == 0;
    count->tested_last = test > 0 && !count->stepped_first;
    if (step < 0 || (count->tested_last && (test < body.count || !expr_is_harmless(count->limit) ||
                                            count->step->kind != EXPR_INTEGER)))
        return false;

    Block rest = block_slice(body, step + 1, body.count);

    count->body = block_slice(body, 0, step);
    block_append(arena, &count->body,
                 count->stepped_first
                     ? rest
                     : block_substitute(arena, rest, count->counter->symbol,
                                        expr_binary(arena, OP_ADD, count->counter, count->step)));
    return true;
}

static const Expr *held(Arena *arena, Unit *unit, const Stmt *loop, const char *name,
                        const Expr *value, Block *block)
{
    Symbol *scalar = unit_temporary(arena, unit, name, value->type);

    /* It belongs to the unit from now on, not to any fast form. */
    scalar->temporary = false;
    block_add(arena, block, stmt_set(arena, loop, scalar, value));
    return expr_name(arena, scalar);
}

/* The counter's value on entry. An assignment to it that ends `block` is taken from it. */
static const Expr *start_of(Arena *arena, Unit *unit, const Stmt *loop, const Count *count,
                            Block *block)
{
    const Stmt *last = block->count > 0 ? block->items[block->count - 1] : NULL;
    const Symbol *counter = count->counter->symbol;

    if (last && last->kind == STMT_ASSIGN && !last->label && !last->comments &&
        expr_equal(last->assign.target, count->counter) && expr_is_pure(last->assign.value) &&
        !expr_mentions(last->assign.value, counter)) {
        *block = block_slice(*block, 0, block->count - 1);
        return last->assign.value;
    }
    return held(arena, unit, loop, arena_printf(arena, "%s_FIRST", counter->name), count->counter,
                block);
}

static void add_do_loop(Arena *arena, Unit *unit, const Stmt *loop, const Count *count,
                        Block *block)
{
    const Symbol *counter = count->counter->symbol;
    const Expr *first = start_of(arena, unit, loop, count, block);
    const Expr *last = count->limit, *step = count->step;

    if (count->stepped_first)
        first = expr_binary(arena, OP_ADD, first, step);
    if (count->tested_last)
        last = count->up ? expr_max(arena, last, first) : expr_min(arena, last, first);

    /* A step that leads away from the limit matters only if the loop never ends. */
    if (step->kind != EXPR_INTEGER)
        step = held(arena, unit, loop, arena_printf(arena, "%s_STEP", counter->name),
                    expr_max(arena, step, expr_integer(arena, step->type, 1)), block);

    Stmt *made = stmt_do(arena, loop, (Loop){counter, first, last, step, count->body, false, NULL});

    made->origin = NULL;
    made->comments = loop->comments;
    block_add(arena, block, made);
}

static Block with_do_loops(Arena *arena, Unit *unit, Block block)
{
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];
        Count count = {0};

        for (int j = 0; stmt_block(stmt, j); j++)
            *stmt_block(stmt, j) = with_do_loops(arena, unit, *stmt_block(stmt, j));
        if (stmt->kind == STMT_WHILE && !stmt->label && match_loop(arena, stmt, &count))
            add_do_loop(arena, unit, stmt, &count, &result);
        else
            block_add(arena, &result, stmt);
    }
    return result;
}

void unit_count_loops(Arena *arena, Unit *unit)
{
    if (block_has(unit->body, STMT_WHILE))
        unit->body = with_do_loops(arena, unit, unit->body);
}
