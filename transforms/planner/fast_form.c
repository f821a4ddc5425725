/* A fast form in its place:
 *
 *     IF (N .GE. 8 .AND. INCX .EQ. 1 .AND. APART(Y(1), Y(N), X(1), X(N))) THEN
 *        the helper
 *     ELSE
 *        the loop as written
 *     END IF */
#include "transforms/planner/fast_form.h"

#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/contract.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/shape.h"
#include "transforms/outline.h"
#include "transforms/planner/eligible.h"
#include "transforms/planner/nest.h"
#include "transforms/vector/describe.h"

/* The scalar cycles of work that repay entering a fast form, each of its tests, each level of loops
 * in it, and a pass over an index array. */
enum { ENTRY_CYCLES = 6, TEST_CYCLES = 3, LEVEL_FACTOR = 2, PASS_CYCLES = 60 };

enum { FEWEST_TRIPS = 4, SHORT_FACTOR = 100 };

static bool note_plan(Stmt *stmt, void *data)
{
    const LoopMarks *marks = stmt->kind == STMT_DO ? stmt->loop.marks : NULL;

    if (marks)
        *(PlanKind *)data |=
            (marks->vector ? PLAN_VECTOR : 0) | (marks->threads ? PLAN_THREADS : 0);
    return true;
}

/* "The J loop of line 12, in vectors and on threads, after interchange and tile." */
static const char *describe(const Region *region)
{
    static const char *const manners[] = {"", ", in vectors", ", on threads",
                                          ", in vectors and on threads"};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    PlanKind plan = 0;
    int line = span_line(region->source->span);

    block_walk(region->body, note_plan, &plan);
    if (region->run.count > 1)
        g_string_printf(text, "The loops of lines %d to %d", line,
                        span_line(region_last_source(region)->span));
    else if (region->source->loop.variable->made)
        g_string_printf(text, "The array operation of line %d", line);
    else
        g_string_printf(text, "The %s loop of line %d", region->source->loop.variable->name, line);
    g_string_append(text, manners[plan]);
    for (guint i = 0; i < region->applied->len; i++) {
        const char *name = ((const Applied *)region->applied->pdata[i])->transform;

        if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            continue;
        g_string_append_printf(text, "%s%s", names->len == 0 ? " (" : ", ", name);
        g_ptr_array_add(names, (void *)name);
    }
    return arena_printf(region->arena, "%s%s.", text->str, names->len > 0 ? ")" : "");
}

/* The statements that take a search's branch out of the loop stay outside the helper. */
static Block outline_region(const Region *region)
{
    Arena *arena = region->arena;
    Block body = region->body;
    int held = 0;

    while (held < body.count && helper_can_hold(arena, body.items[held]).allowed)
        held++;
    if (held == 0)
        return body;

    Block head = block_slice(body, 0, held), tail = block_slice(body, held, body.count);
    Stmt *place = stmt_if(arena, NULL, expr_logical(arena, true), head, NO_STATEMENTS);
    Region whole = *region;

    whole.body = block_of(arena, place);
    block_append(arena, &whole.body, tail);

    Helper *helper = outline(&whole, place, head, NULL,
                             outline_name(region, region->source, "loop"), describe(region));
    Block result = block_of(arena, outline_call(arena, region->source, helper));

    block_append(arena, &result, tail);
    return result;
}

/* The passes are loops like any other. `tests` stands after them so that their results are live. */
static Block plan_passes(const Planner *planner, Block passes, const Expr *tests)
{
    Arena *arena = planner->region->arena;
    Region region = *planner->region;
    Planner own = {.options = planner->options, .region = &region, .remarks = arena_map(arena)};
    Stmt *place = stmt_if(arena, NULL, expr_logical(arena, true), passes, NO_STATEMENTS);

    region.body = block_of(arena, place);
    block_add(arena, &region.body, stmt_if(arena, NULL, tests, NO_STATEMENTS, NO_STATEMENTS));
    region.applied = arena_list(arena);
    for (int i = 0; i < passes.count; i++)
        if (block_elements(arena, block_slice(passes, i, i + 1))->len > 0)
            planner_block(&own, block_slice(passes, i, i + 1), planner->options->threads);

    Helper *helper = outline(&region, place, place->branch.then, NULL,
                             outline_name(&region, region.source, "reach"),
                             "Finds the range of the subscripts that only the data tell.");

    return block_of(arena, outline_call(arena, region.source, helper));
}

static double least_cycles(const Region *region, Work work, Overlap overlap)
{
    double cycles = ENTRY_CYCLES + TEST_CYCLES * (double)(overlap.comparisons + region->tests->len);

    for (guint level = 1; level < MIN(work.factors->len, 3); level++)
        cycles *= LEVEL_FACTOR;
    return overlap.passes.count > 0 ? cycles + PASS_CYCLES : cycles;
}

/* A nest whose innermost loop makes only a few trips never reaches its vectors, so only threads
 * could repay its fast form. */
static const Expr *is_worth_entering(Arena *arena, Work work, double cycles)
{
    const Expr *large = work_reaches(arena, work, cycles);

    if (work.factors->len < 2)
        return large;

    const Expr *long_enough = expr_binary(arena, OP_GE, work.factors->pdata[work.factors->len - 1],
                                          expr_integer(arena, INTEGER_TYPE, FEWEST_TRIPS));

    return expr_binary(
        arena, OP_AND, large,
        expr_binary(arena, OP_OR, long_enough, work_reaches(arena, work, SHORT_FACTOR * cycles)));
}

/* An empty range is often written as HUGE to -HUGE, whose count of trips overflows. */
static const Expr *with_bounds_in_order(Arena *arena, const Stmt *loop, const Expr *test)
{
    int64_t bound = 0;

    if (loop->kind != STMT_DO || loop_step(loop) == 0 ||
        expr_integer_value(loop->loop.first, &bound) || expr_integer_value(loop->loop.last, &bound))
        return test;

    const Expr *ordered =
        expr_binary(arena, loop_step(loop) > 0 ? OP_LE : OP_GE, loop->loop.first, loop->loop.last);

    return expr_is_pure(ordered) ? expr_binary(arena, OP_AND, ordered, test) : test;
}

static bool mark_few_trips(Stmt *stmt, G_GNUC_UNUSED void *data)
{
    stmt->few_trips = stmt->kind == STMT_DO && loop_is_innermost(stmt);
    return true;
}

/* What runs when `tests` fail: the loop as written, unless they fail only if it makes no trip. */
static Block plain_form(const Region *region, const Expr *tests)
{
    Arena *arena = region->arena;
    const Loop *loop = &region->source->loop;
    int64_t difference = 0;

    if (region->run.count == 1 && tests->kind == EXPR_BINARY && tests->op == OP_GE &&
        expr_is_integer(tests->operands[1], 1) &&
        affine_difference(arena, tests->operands[0], loop_trips(arena, loop), &difference) &&
        difference == 0 && !live_after(region, NULL, loop->variable))
        return NO_STATEMENTS;

    Stmt *plain = stmt_rewrite(arena, region->source, NULL, NULL);

    plain->label = 0;
    plain->comments = NULL;

    Block form = block_of(arena, plain);

    block_append(arena, &form, block_slice(region->run, 1, region->run.count));
    return form;
}

Verdict fast_form(const Planner *planner, Work work, double setup, Overlap overlap, Block *result)
{
    const Region *region = planner->region;
    const Stmt *source = region->source;
    Arena *arena = region->arena;
    const Expr *large = is_worth_entering(arena, work, setup + least_cycles(region, work, overlap));

    large = with_bounds_in_order(arena, source, large);
    if (region->entered)
        large = expr_binary(arena, OP_AND, region->entered, large);

    const Expr *admitted =
        tests_joined(arena, tests_joined(arena, large, region->tests), overlap.first);
    const Expr *tests = tests_joined(arena, admitted, overlap.tests);
    Block form = NO_STATEMENTS;

    if (tests->kind == EXPR_LOGICAL && !tests->logical)
        return decline(arena, source->span, "it has too few trips to repay a fast form");
    /* The C compiler fuses in the plain loop, but in a helper only what is written so. */
    if (plan_contracts(planner->options))
        block_contract(arena, region->body);
    if (overlap.passes.count > 0) {
        Block passes = plan_passes(planner, overlap.passes, tests);

        block_add(arena, &form, stmt_if(arena, source, admitted, passes, NO_STATEMENTS));
    }
    /* A nest that reuses its operands makes little sense on arrays that overlap. */
    if (setup > 0)
        block_walk(region->run, mark_few_trips, NULL);
    if (tests->kind == EXPR_LOGICAL)
        form = outline_region(region);
    else
        block_add(arena, &form,
                  stmt_if(arena, source, tests, outline_region(region), plain_form(region, tests)));
    form.items[0]->label = source->label;
    form.items[0]->comments = source->comments;
    *result = form;
    return allow();
}
