/* Nests over levels, and values kept from one nest to the next. */
#include "frontend/semantics/array/level.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/constant.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/structure.h"
#include "frontend/semantics/types.h"

Level level_of_sweep(Scope *scope, const Level *outer, const Sweep *shape, Frame frame)
{
    Loop *loops = NEW_ARRAY(scope->scratch, Loop, shape->rank);
    const Expr *one = index_literal(scope, 1);

    for (int i = 0; i < shape->rank; i++)
        loops[i] = (Loop){.variable = sweep_index(scope, i)->symbol,
                          .first = one,
                          .last = shape->extents[i],
                          .step = one};
    return (Level){outer, frame, shape->rank, loops, true, NULL};
}

const Guard *guard_within(Scope *scope, const Guard *outer, const Expr *condition)
{
    return condition ? arena_copy(scope->scratch, &(Guard){outer, condition}, sizeof(Guard))
                     : outer;
}

int level_loops(Scope *scope, const Level *level, Loop loops[MOST_LOOPS])
{
    int count = 0;

    for (; level; level = level->outer)
        for (int i = 0; i < level->rank; i++) {
            if (count == MOST_LOOPS)
                fail(scope, level->loops[i].last->span,
                     "indices and dimensions may come to at most %d in one assignment", MOST_LOOPS);
            loops[count++] = level->loops[i];
        }
    return count;
}

bool level_defines(const Level *level, const Expr *expr)
{
    return level && (block_defines(level->frame.before, expr) || level_defines(level->outer, expr));
}

static Block own_loops(Scope *scope, const Level *level, unsigned backward, Block body, Span span)
{
    if (level->swept) {
        Sweep shape = sweep_of(scope, 0, NULL);

        for (; shape.rank < level->rank; shape.rank++)
            shape.extents[shape.rank] = level->loops[shape.rank].last;
        return sweep_nest_directed(scope, &shape, backward & ((1U << level->rank) - 1), body, span);
    }
    for (int i = 0; i < level->rank; i++) {
        Loop loop = backward >> i & 1 ? loop_reversed(scope, level->loops[i]) : level->loops[i];

        loop.body = body;
        body = block_of(scope->arena, stmt_do(scope->arena, NULL, loop));
    }
    return body;
}

/* Several nests may run one frame, and a statement can stand in only one. */
static Block framed(Scope *scope, const Level *level, Block body)
{
    Frame copy = {.before = block_rewritten(scope, level->frame.before, NULL, NULL),
                  .after = block_rewritten(scope, level->frame.after, NULL, NULL)};

    return frame_around(scope, copy, body);
}

Block level_nest(Scope *scope, const Level *level, unsigned backward, Block body, Span span)
{
    for (; level; backward >>= level->rank, level = level->outer) {
        for (const Guard *guard = level->guard; guard; guard = guard->outer)
            body = block_under(scope, guard->condition, body);
        body = framed(scope, level, own_loops(scope, level, backward, body, span));
    }
    block_locate(body, span);
    return body;
}

/* ---- Saved values ---- */

static bool varies(const Level *level, const Expr *expr)
{
    for (const Level *outer = level->outer; outer; outer = outer->outer)
        for (int i = 0; i < outer->rank; i++)
            if (expr_mentions(expr, outer->loops[i].variable))
                return true;
    return level_defines(level, expr);
}

/* The most trips that one of the level's loops ever makes. */
static const Expr *most_trips(Scope *scope, const Level *level, const Loop *loop, Span span)
{
    const Expr *trips = converted(scope, sweep_trips(scope, loop), scope->index);

    if (!varies(level, trips))
        return trips;
    const Expr *most = hoisted_value(scope, "EXTENT", placed(index_literal(scope, 0), span));
    Block widen = block_assigning(scope, most, expr_max(scope->arena, most, trips));

    if (block_defines(level->frame.before, trips))
        widen = framed(scope, level, widen);
    hoist_all(scope, level_nest(scope, level->outer, 0, widen, span), span);
    return most;
}

/* Strings whose length changes from trip to trip are kept end to end, in one that grows. */
static const Expr *strings_saved(Scope *scope, const Level *level, const Sweep *shape,
                                 const Expr *const *positions, const Expr *value)
{
    Arena *arena = scope->arena;
    Type type = character_type(scope, -1);
    Span span = value->span;
    const Expr *text = allocatable_temporary(scope, "TEXTS", type, 0);
    const Expr *first =
        array_at(scope, hoisted_array(scope, "FIRST", scope->integer, shape), positions);
    const Expr *last =
        array_at(scope, hoisted_array(scope, "LAST", scope->integer, shape), positions);
    const Expr *nothing = constant_expr(scope, &(Constant){.type = type, .bytes = ""}, span);
    Block append = block_assigning(scope, first, expr_plus(arena, string_length(scope, text), 1));

    hoist_all(scope, scalar_assignment(scope, text, nothing), span);
    hoist_release(scope, deallocation_of(scope, text));
    block_append(
        arena, &append,
        scalar_assignment(scope, text, operator_expr(scope, OP_CONCATENATE, span, text, value)));
    block_append(arena, &append, block_assigning(scope, last, string_length(scope, text)));
    hoist_all(scope, level_nest(scope, level, 0, append, span), span);
    return expr_new(arena, EXPR_SUBSTRING, type, 3, (const Expr *[]){text, first, last});
}

const Expr *level_saved(Scope *scope, const Level *level, const char *stem, const Expr *value)
{
    Loop loops[MOST_LOOPS];
    const Expr *positions[MOST_LOOPS];
    Sweep shape = sweep_of(scope, 0, NULL);

    if (level_loops(scope, level, loops) == 0)
        return hoisted_value(scope, stem, value);
    for (const Level *each = level; each; each = each->outer)
        for (int i = 0; i < each->rank; i++) {
            positions[shape.rank] = trip_number(scope, &each->loops[i]);
            shape.extents[shape.rank++] = most_trips(scope, each, &each->loops[i], value->span);
        }
    Type type = type_of_value(scope, value);

    if (type.length && varies(&(Level){.outer = level}, type.length))
        return strings_saved(scope, level, &shape, positions, value);
    const Expr *place = array_at(scope, hoisted_array(scope, stem, type, &shape), positions);

    hoist_all(scope, level_nest(scope, level, 0, block_assigning(scope, place, value), value->span),
              value->span);
    return place;
}
