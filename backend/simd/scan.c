/* Three ways to compose the maps of a step's trips.
 *
 * For running values, cyclic reduction (Hockney, 1965; Kogge and Stone, 1973): level L composes
 * each trip's map with the one 2**L trips before it, until each lane has the map of a whole vector
 * of trips, and takes its value from the same lane of the vector before.
 *
 * For the last value alone, a tree: neighbours are composed in pairs, which halves the vectors.
 *
 * If the scales are moreover the same in every trip, as in Horner's rule, each lane runs a chain of
 * its own with the scale of a whole step, and the tree is needed only once, at the end. */
#include "backend/simd/scan.h"

#include "backend/simd/guard.h"

/* Whether the copy's lanes take their values from the same lanes of the vector before. */
static bool looks_back(const Algebra *algebra, int copy)
{
    return copy > 0 && algebra->lowering->lanes % algebra->recurrence->lag == 0;
}

/* Each lane gets the map of the trips that end with its own: a vector of them, or all since the
 * start of the vector. `before` keeps each level's maps, by distance, for the next copy. */
static void compose_window(const Algebra *algebra, Map *map, const LaneOrder *order, int copy,
                           Map *before)
{
    for (int distance = algebra->recurrence->lag; distance < algebra->lowering->lanes;
         distance *= 2) {
        Map earlier = map_shift(algebra, map, order, distance,
                                looks_back(algebra, copy) ? &before[distance] : NULL);

        before[distance] = *map;
        *map = map_compose(algebra, map, &earlier);
    }
}

/* Leaves the map of all the trips in the last lane of the first. Returns the order of its lanes. */
static LaneOrder compose_tree(const Algebra *algebra, Map *maps, int count)
{
    const Lowering *lowering = algebra->lowering;
    LaneOrder order = lowering->order;

    for (; count > 1; count /= 2) {
        LaneOrder pairs =
            order_of_pairs(lowering->shape, algebra->recurrence->carried[0]->type, &order);

        for (int i = 0; i < count; i += 2) {
            Map firsts = map_unzip(algebra, &maps[i], &order, &pairs, 0);
            Map seconds = map_unzip(algebra, &maps[i], &order, &pairs, 1);

            maps[i / 2] = map_compose(algebra, &seconds, &firsts);
        }
        order = pairs;
    }
    compose_window(algebra, maps, &order, 0, (Map[MOST_LANES]){0});
    return order;
}

static Algebra algebra_of(const Lowering *lowering, const Recurrence *recurrence)
{
    return (Algebra){lowering, recurrence, recurrence_size(recurrence)};
}

static Point read_state(const Lowering *lowering, const Recurrence *recurrence, int copy)
{
    Point point = {0};

    for (int i = 0; i < recurrence->order / recurrence->lag; i++)
        point.scalar[i] =
            vec_read(lowering->program, lowering->state[recurrence->carried[i]->id][copy]);
    return point;
}

/* ---- Scans ---- */

static bool is_integer_sum(const Recurrence *recurrence)
{
    return recurrence_sole_operation(recurrence) == VALUE_ADD && recurrence->exact &&
           recurrence->lag == 1 && recurrence->offset[0];
}

/* Gives the values that a copy's trips start and end with. */
static void record(Lowering *lowering, GuardState *guard, int copy, const Point *previous,
                   const Point *after)
{
    const Recurrence *recurrence = guard->algebra->recurrence;

    for (int i = 0; i < recurrence->order; i++) {
        const Value *carried = recurrence->carried[i];
        int scalar = i / recurrence->lag;

        lowering->values[carried->id][copy] =
            order_shift(lowering->program, &lowering->order, after->scalar[scalar],
                        1 + i % recurrence->lag, previous->scalar[scalar]);
        if (is_integer_sum(recurrence))
            lowering->values[carried->id][copy] =
                vec_binary(lowering->program, VEC_SUBTRACT, after->scalar[0],
                           lowered(lowering, recurrence->offset[0], copy));
        if (carried->next->kind != VALUE_CARRIED)
            lowering->values[carried->next->id][copy] = after->scalar[scalar];
    }
    if (!(guard->tests & GUARD_RESIDUAL))
        return;
    for (guint i = 0; i < recurrence->members->len; i++) {
        const Value *member = recurrence->members->pdata[i];

        if (member->kind != VALUE_CARRIED)
            lowering->values[member->id][copy] = lower_pure(lowering, member, copy);
    }
    guard_residual(guard, after->scalar[0], lowered(lowering, recurrence->carried[0]->next, copy));
}

static bool shows_later(const GuardState *guard)
{
    const Recurrence *recurrence = guard->algebra->recurrence;

    return !(guard->tests & GUARD_MODERATE) && looks_back(guard->algebra, 1) &&
           recurrence->op->combine == VALUE_ADD &&
           (!recurrence->op->gated || recurrence_sole_operation(recurrence) == VALUE_ADD);
}

/* Returns the values after the last copy's trips. */
static Point running_values(Lowering *lowering, GuardState *guard, Map *maps, Point carry)
{
    const Algebra *algebra = guard->algebra;
    ValueKind sole = recurrence_sole_operation(algebra->recurrence);
    Point previous = carry, start = carry;
    Map before[MOST_LANES];

    for (int copy = 0; copy < lowering->copies; copy++) {
        /* One more addition takes the vectors of a REAL sum off the carried chain. */
        bool from_start = sole == VALUE_ADD && guard->tests && looks_back(algebra, copy);
        Map own = maps[copy];

        compose_window(algebra, &maps[copy], &lowering->order, copy, before);
        guard_trips(guard, &own);
        guard_window(guard, &maps[copy]);
        if (from_start)
            maps[copy] = map_compose(algebra, &maps[copy], &maps[copy - 1]);
        else if (looks_back(algebra, copy))
            start = previous;
        else if (algebra->recurrence->lag > 1)
            start.scalar[0] = order_repeat_last(lowering->program, &lowering->order,
                                                previous.scalar[0], algebra->recurrence->lag);

        Point after = map_apply(algebra, &maps[copy], &start);

        /* An overflow in a sum of products shows in the same lane of every later vector. */
        if (copy == lowering->copies - 1 || !shows_later(guard))
            guard_results(guard, &after);
        record(lowering, guard, copy, &previous, &after);
        previous = after;
    }
    return previous;
}

void lower_scan(Lowering *lowering, const Recurrence *recurrence)
{
    Algebra algebra = algebra_of(lowering, recurrence);
    GuardState guard = guard_start(&algebra);
    Point carry = read_state(lowering, recurrence, 0), last;
    LaneOrder order = lowering->order;
    Map maps[MOST_COPIES];

    for (int copy = 0; copy < lowering->copies; copy++)
        maps[copy] = map_of_trips(&algebra, copy);
    if (recurrence->observed || (guard.tests & GUARD_RESIDUAL) || guard.tests == GUARD_MODERATE) {
        last = running_values(lowering, &guard, maps, carry);
    } else {
        for (int copy = 0; copy < lowering->copies; copy++)
            guard_trips(&guard, &maps[copy]);
        order = compose_tree(&algebra, maps, lowering->copies);
        last = map_apply(&algebra, &maps[0], &carry);
        guard_window(&guard, &maps[0]);
        guard_results(&guard, &last);
        for (int copy = 0; copy < lowering->copies; copy++)
            record(lowering, &guard, copy, &last, &last); /* which nothing reads */
    }
    for (int i = 0; i < map_scalars(&algebra); i++)
        lowering->handed_on[recurrence->carried[i]->id] =
            recurrence->lag > 1 ? last.scalar[0]
                                : order_spread_last(lowering->program, &order, last.scalar[i]);
    guard_enforce(&guard, &order, &carry);
}

/* ---- Chains ---- */

/* The scalar comes in as the term of the trip before the first. */
Vec *chain_start(const Lowering *lowering, const Value *carried, int copy, Vec *scalar)
{
    Vec *nothing =
        lowered(lowering, scan_identity(lowering->loop->trip->graph, VALUE_ADD, carried->type), 0);

    if (copy < lowering->loop->unroll - 1)
        return nothing;
    return order_shift(lowering->program, &lowering->order, scalar, lowering->lanes - 1, nothing);
}

static Map with_offsets(const Algebra *algebra, Map map, const Point *offsets)
{
    for (int row = 0; row < algebra->size; row++)
        map.entry[row][OFFSET] = (Term){offsets->scalar[row], false};
    return map;
}

static Map scales_of_step(const Algebra *algebra)
{
    Map map = with_offsets(algebra, map_of_trips(algebra, 0), &(Point){0});

    for (int trips = 1; trips < algebra->lowering->copies * algebra->lowering->lanes; trips *= 2)
        map = map_compose(algebra, &map, &map);
    return map;
}

void chain_step(const Lowering *lowering, const Recurrence *recurrence)
{
    Algebra algebra = algebra_of(lowering, recurrence);
    Map whole = scales_of_step(&algebra);

    for (int copy = 0; copy < lowering->copies; copy++) {
        Map own = map_of_trips(&algebra, copy);
        Point before = read_state(lowering, recurrence, copy);

        for (int row = 0; row < algebra.size; row++)
            whole.entry[row][OFFSET] = own.entry[row][OFFSET];

        Point after = map_apply(&algebra, &whole, &before);

        for (int row = 0; row < algebra.size; row++)
            vec_assign(lowering->program, lowering->state[recurrence->carried[row]->id][copy],
                       after.scalar[row]);
    }
}

Vec *chain_finish(const Lowering *lowering, const Recurrence *recurrence, Vec **results)
{
    Algebra algebra = algebra_of(lowering, recurrence);
    GuardState guard = guard_start(&algebra);
    Map maps[MOST_COPIES] = {0}, whole = scales_of_step(&algebra);
    Point last = {0};

    for (int copy = 0; copy < lowering->copies; copy++) {
        Point chains = read_state(lowering, recurrence, copy);

        maps[copy] = with_offsets(&algebra, map_of_trips(&algebra, 0), &chains);
    }
    guard_trips(&guard, &maps[0]);
    guard_window(&guard, &whole);

    LaneOrder order = compose_tree(&algebra, maps, lowering->copies);

    for (int row = 0; row < algebra.size; row++)
        results[row] = last.scalar[row] =
            order_spread_last(lowering->program, &order, maps[0].entry[row][OFFSET].value);
    guard_results(&guard, &last);
    return guard_finish(&guard, &order);
}
