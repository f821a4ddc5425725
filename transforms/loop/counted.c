/* Loops that count without saying so, by DO WHILE or by GO TO, become DO loops.
 *
 *     I = 1                       DO I = 1, N
 *     DO WHILE (I <= N)     =>      A(I) = 0
 *       A(I) = 0
 *       I = I + 1 */
#include "analysis/access.h"
#include "frontend/branch.h"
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
    if (expr_integer_value(count->step, &step)) {
        count->step = expr_integer(arena, count->counter->type, step);
        return step != 0 && (step > 0) == count->up ? place : -1;
    }
    return count->up && expr_is_invariant(count->step, written) && expr_is_harmless(count->step)
               ? place
               : -1;
}

static Stmt *exit_unless(Arena *arena, const Stmt *from, const Expr *goes_on)
{
    return stmt_if(arena, from, expr_unary(arena, OP_NOT, goes_on),
                   block_of(arena, stmt_new(arena, STMT_EXIT, from)), NO_STATEMENTS);
}

/* Adds a test of its own for each operand of a conjunction, the comparisons of scalars first. */
static void add_tests(Arena *arena, const Stmt *from, const Expr *condition, bool negated,
                      Block *body)
{
    const Expr *bare = expr_bare(condition);

    if (bare->kind != EXPR_BINARY || bare->op != (negated ? OP_OR : OP_AND) ||
        !expr_is_pure(bare)) {
        block_add(arena, body,
                  exit_unless(arena, from, negated ? expr_unary(arena, OP_NOT, bare) : bare));
        return;
    }

    bool swapped = !expr_is_harmless(bare->operands[0]) && expr_is_harmless(bare->operands[1]);

    add_tests(arena, from, bare->operands[swapped], negated, body);
    add_tests(arena, from, bare->operands[!swapped], negated, body);
}

/* The body of an endless loop that does the same, with simple tests. */
static Block with_simple_tests(Arena *arena, const Stmt *loop)
{
    Block body = NO_STATEMENTS;

    if (loop->repeat.condition)
        add_tests(arena, loop, loop->repeat.condition, false, &body);
    for (int i = 0; i < loop->repeat.body.count; i++) {
        Stmt *stmt = loop->repeat.body.items[i];

        if (is_exit_test(stmt))
            add_tests(arena, stmt, stmt->branch.condition, true, &body);
        else if (stmt->kind != STMT_CONTINUE)
            block_add(arena, &body, stmt);
    }
    return body;
}

/* Whether the statement at `test` is the one that counts. */
static bool match_count(Arena *arena, Block all, int test, Count *count)
{
    Block body = block_slice(all, 0, test);

    block_append(arena, &body, block_slice(all, test + 1, all.count));

    const Expr *goes_on = expr_unary(arena, OP_NOT, all.items[test]->branch.condition);
    const GPtrArray *written = variables_written(arena, body);
    int step =
        match_test(arena, goes_on, written, count) ? match_step(arena, body, written, count) : -1;

    if (step < 0)
        return false;
    count->stepped_first = test == 1 && step == 0;
    count->tested_last = test > 0 && !count->stepped_first;

    Block rest = block_slice(body, step + 1, body.count);
    bool constant = count->step->kind == EXPR_INTEGER;

    /* A way out after the step would leave the counter one step further on than a DO loop does. */
    if ((count->tested_last &&
         (test < body.count || !expr_is_harmless(count->limit) || !constant)) ||
        (!count->stepped_first && !block_check_plain(arena, rest).allowed) ||
        (!constant && !block_check_plain(arena, body).allowed))
        return false;
    count->body = block_slice(body, 0, step);
    block_append(arena, &count->body,
                 count->stepped_first
                     ? rest
                     : block_substitute(arena, rest, count->counter->symbol,
                                        expr_binary(arena, OP_ADD, count->counter, count->step)));
    return true;
}

static bool match_loop(Arena *arena, const Stmt *loop, Count *count)
{
    Block body = block_of(arena, (Stmt *)loop);

    if (block_has_label(body) || block_calls(body) || block_has(body, STMT_IO) ||
        block_has(body, STMT_CYCLE))
        return false;
    body = with_simple_tests(arena, loop);
    for (int test = 0; test < body.count; test++)
        if (is_exit_test(body.items[test]) && match_count(arena, body, test, count))
            return true;
    return false;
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
        block->items[--block->count] = NULL; /* so that block_add need not copy the block */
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
        if (stmt->kind == STMT_WHILE && match_loop(arena, stmt, &count))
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
