/* Cyclic reduction (Hockney, 1965) down to one vector, and recursive doubling within it.
 *
 * While there are several vectors, the maps of neighbouring trips are composed in pairs, which
 * halves their number. Across the lanes of the last one, level L composes each map with the one
 * 2**L lanes before it. Only then does the carried value come in, so the chain from step to step
 * is one operation and one shuffle. On the way back, each pair's first map gives the value between
 * its two trips. */
#include "backend/simd/scan.h"

#include "backend/simd/guard.h"

typedef struct {
    Algebra algebra;
    GuardState guard;
    Point carry, carried_on;
} Scan;

/* By vector: the scalars before and after each lane's trips. */
typedef struct {
    Point before[MOST_COPIES], after[MOST_COPIES];
} Results;

static Results scan_lanes(Scan *scan, Map map, const LaneOrder *order)
{
    const Algebra *algebra = &scan->algebra;
    VecProgram *program = algebra->lowering->program;
    Results results = {0};

    for (int distance = 1; distance < vec_lanes(program); distance *= 2) {
        Map earlier = map_shift(algebra, &map, order, distance);

        map = map_compose(algebra, &map, &earlier);
    }
    results.after[0] = map_apply(algebra, &map, &scan->carry);
    for (int i = 0; i < algebra->recurrence->order; i++) {
        Vec *after = results.after[0].scalar[i];

        results.before[0].scalar[i] = order_shift(program, order, after, 1, scan->carry.scalar[i]);
        scan->carried_on.scalar[i] = order_spread_last(program, order, after);
    }
    guard_prefixes(&scan->guard, &map, order);
    guard_results(&scan->guard, &results.after[0]);
    return results;
}

static Point zip(const Algebra *algebra, const LaneOrder *order, const LaneOrder *pairs,
                 const Point *firsts, const Point *seconds, int which)
{
    Point point = {0};

    for (int i = 0; i < algebra->recurrence->order; i++)
        point.scalar[i] =
            vec_called(order_zip(algebra->lowering->program, order, pairs, firsts->scalar[i],
                                 seconds->scalar[i], which),
                       lower_hint(algebra->lowering, algebra->recurrence->carried[i]->symbol, "v"));
    return point;
}

static Results scan_vectors(Scan *scan, const Map *maps, int count, const LaneOrder *order)
{
    const Algebra *algebra = &scan->algebra;
    const Recurrence *recurrence = algebra->recurrence;

    if (count == 1)
        return scan_lanes(scan, maps[0], order);

    LaneOrder pairs = order_of_pairs(algebra->lowering->shape, recurrence->carried[0]->type, order);
    Map firsts[MOST_COPIES / 2], both[MOST_COPIES / 2];
    Results results = {0};

    for (int i = 0; i < count; i += 2) {
        firsts[i / 2] = map_unzip(algebra, &maps[i], order, &pairs, 0);

        Map seconds = map_unzip(algebra, &maps[i], order, &pairs, 1);

        both[i / 2] = map_compose(algebra, &seconds, &firsts[i / 2]);
    }
    Results halved = scan_vectors(scan, both, count / 2, &pairs);

    for (int i = 0; i < count / 2; i++) {
        Point between = map_apply(algebra, &firsts[i], &halved.before[i]);

        /* A single trip that does not magnify is as safe as the value it starts from. */
        if (recurrence->observed && (count < algebra->lowering->copies ||
                                     recurrence_sole_operation(recurrence) == VALUE_MULTIPLY))
            guard_results(&scan->guard, &between);
        for (int which = 0; which < 2; which++) {
            results.before[2 * i + which] =
                zip(algebra, order, &pairs, &halved.before[i], &between, which);
            results.after[2 * i + which] =
                zip(algebra, order, &pairs, &between, &halved.after[i], which);
        }
    }
    return results;
}

/* Runs the source's statements from the values that the scan found, and compares. */
static void check_residuals(Lowering *lowering, Scan *scan, const Results *results)
{
    const Recurrence *recurrence = scan->algebra.recurrence;

    for (int copy = 0; copy < lowering->copies; copy++) {
        for (guint i = 0; i < recurrence->members->len; i++) {
            const Value *member = recurrence->members->pdata[i];

            if (member->kind != VALUE_CARRIED)
                lowering->values[member->id][copy] = lower_pure(lowering, member, copy);
        }
        guard_residual(&scan->guard, results->after[copy].scalar[0],
                       lowered(lowering, recurrence->carried[0]->next, copy));
    }
}

void lower_scan(Lowering *lowering, const Recurrence *recurrence)
{
    Scan scan = {.algebra = {lowering, recurrence, recurrence_size(recurrence)}};
    Map maps[MOST_COPIES];

    scan.guard = guard_start(&scan.algebra);
    for (int i = 0; i < recurrence->order; i++)
        scan.carry.scalar[i] =
            vec_read(lowering->program, lowering->state[recurrence->carried[i]->id][0]);
    for (int copy = 0; copy < lowering->copies; copy++) {
        maps[copy] = map_of_trips(&scan.algebra, copy);
        guard_trips(&scan.guard, &maps[copy]);
    }
    Results results = scan_vectors(&scan, maps, lowering->copies, &lowering->order);

    for (int i = 0; i < recurrence->order; i++) {
        const Value *carried = recurrence->carried[i];

        lowering->handed_on[carried->id] = scan.carried_on.scalar[i];
        for (int copy = 0; copy < lowering->copies; copy++) {
            lowering->values[carried->id][copy] = results.before[copy].scalar[i];
            if (carried->next->kind != VALUE_CARRIED)
                lowering->values[carried->next->id][copy] = results.after[copy].scalar[i];
        }
    }
    if (scan.guard.tests & GUARD_RESIDUAL)
        check_residuals(lowering, &scan, &results);
    vec_require(lowering->program, guard_finish(&scan.guard));
}
