#include "backend/simd/guard.h"

#include <float.h>
#include <math.h>

enum {
    LARGEST_GAIN = 16,     /* of a recurrence in several scalars, over a window */
    LARGEST_RESIDUAL = 32, /* in units of the last place */
    SQUARINGS = 4,
};

/* Moderate numbers have an exponent in the middle half of the range, so that the quotient of any
 * two is finite. */
static int moderate_exponent(LaneType type)
{
    return (type == LANE_F64 ? DBL_MAX_EXP : FLT_MAX_EXP) / 2;
}

static VecProgram *program_of(const GuardState *guard)
{
    return guard->algebra->lowering->program;
}

GuardState guard_start(const Algebra *algebra)
{
    Vec *all = vec_integer(algebra->lowering->program, LANE_MASK, true);

    return (GuardState){.algebra = algebra,
                        .tests = recurrence_guard(algebra->recurrence),
                        .steady = all,
                        .passed = all};
}

static void require(GuardState *guard, Vec *mask)
{
    Vec **so_far = vec_is_invariant(mask) ? &guard->steady : &guard->passed;

    *so_far = vec_called(vec_binary(program_of(guard), VEC_AND, *so_far, mask), "safe");
}

static Vec *constant_like(const GuardState *guard, const Vec *model, double value)
{
    return vec_real(program_of(guard), vec_type(model), value);
}

static Vec *size_of(const GuardState *guard, Vec *value)
{
    return vec_unary(program_of(guard), VEC_ABS, value);
}

static void require_at_most(GuardState *guard, Vec *value, Vec *limit)
{
    require(guard, vec_binary(program_of(guard), VEC_LE, value, limit));
}

/* The most that the map magnifies an error by: its greatest row sum. */
static Vec *norm_of(const GuardState *guard, const Map *map)
{
    const Algebra *algebra = guard->algebra;
    Vec *norm = NULL;

    for (int row = 0; row < algebra->size; row++) {
        Vec *sum = NULL;

        for (int column = 0; column < algebra->size; column++) {
            if (!map->entry[row][column].value && !map->entry[row][column].unit)
                continue;

            Vec *size = size_of(guard, map_entry(algebra, map, row, column));

            sum = sum ? vec_binary(program_of(guard), VEC_ADD, sum, size) : size;
        }
        if (sum)
            norm = norm ? vec_binary(program_of(guard), VEC_MAX, norm, sum) : sum;
    }
    return vec_called(norm ? norm : map_entry(algebra, map, 0, 0), "gain");
}

static bool is_steady(const Algebra *algebra, const Map *map)
{
    for (int row = 0; row < algebra->size; row++)
        for (int column = 0; column < algebra->size; column++)
            if (!vec_is_invariant(map_entry(algebra, map, row, column)))
                return false;
    return true;
}

/* Jury's test: no eigenvalue of a 2 by 2 matrix lies outside the unit circle. */
static void require_stable(GuardState *guard, const Map *map)
{
    VecProgram *program = program_of(guard);
    Vec *a = map_entry(guard->algebra, map, 0, 0), *b = map_entry(guard->algebra, map, 0, 1);
    Vec *c = map_entry(guard->algebra, map, 1, 0), *d = map_entry(guard->algebra, map, 1, 1);
    Vec *diagonal = vec_binary(program, VEC_MULTIPLY, a, d);
    Vec *determinant =
        vec_binary(program, VEC_SUBTRACT, diagonal, vec_binary(program, VEC_MULTIPLY, b, c));
    Vec *one = constant_like(guard, a, 1), *trace = vec_binary(program, VEC_ADD, a, d);
    Vec *size = size_of(guard, vec_called(trace, "trace"));

    require_at_most(guard, vec_called(determinant, "determinant"), one);
    require_at_most(guard, size, vec_binary(program, VEC_ADD, one, determinant));
}

static Vec *largest_gain(const GuardState *guard)
{
    return vec_real(program_of(guard), guard->algebra->recurrence->carried[0]->type, LARGEST_GAIN);
}

void guard_trips(GuardState *guard, const Map *map)
{
    VecProgram *program = program_of(guard);
    Vec *scale = map->entry[0][0].value, *offset = map->entry[0][OFFSET].value;

    if ((guard->tests & GUARD_ORDERED) && offset)
        require(guard, vec_binary(program, VEC_EQ, offset, offset));
    if ((guard->tests & GUARD_POSITIVE) && scale)
        require_at_most(guard, constant_like(guard, scale, 0), scale);
    else if ((guard->tests & GUARD_BOUNDED) && (guard->tests & GUARD_ORDERED) && scale)
        guard_results(guard, &(Point){{scale}});
    else if ((guard->tests & GUARD_ORDERED) && scale)
        require(guard, vec_binary(program, VEC_EQ, scale, scale));
    if (!(guard->tests & GUARD_CONTRACTING))
        return;
    if (guard->algebra->size == 1 && scale) {
        Vec *size = size_of(guard, scale), *largest = guard->largest_scale;

        guard->largest_scale = vec_called(
            largest && largest != size ? vec_binary(program, VEC_MAX, largest, size) : size,
            "largest");
        if (offset && vec_is_invariant(scale))
            guard->signs = vec_called(
                vec_binary(program, VEC_OR, guard->signs ? guard->signs : scale, offset), "signs");
    } else if (guard->algebra->size == 2 && is_steady(guard->algebra, map)) {
        require_stable(guard, map);
    } else if (guard->algebra->size > 1) {
        require_at_most(guard, norm_of(guard, map), largest_gain(guard));
    }
}

static void guard_underflow(GuardState *guard, const Map *map)
{
    Vec *norm = norm_of(guard, map);

    require_at_most(
        guard, constant_like(guard, norm, vec_type(norm) == LANE_F64 ? DBL_MIN : FLT_MIN), norm);
}

void guard_window(GuardState *guard, const Map *map)
{
    const Algebra *algebra = guard->algebra;

    /* Scales that are known in advance not to underflow leave no reason to fear a tiny result. */
    if ((guard->tests & GUARD_CONTRACTING) && algebra->recurrence->op->combine == VALUE_ADD &&
        is_steady(algebra, map)) {
        guard_underflow(guard, map);
        guard->tests = (guard->tests & ~GUARD_MODERATE) | GUARD_BOUNDED;
    }
    if (!(guard->tests & GUARD_CONTRACTING) || algebra->size == 1)
        return;

    bool steady = is_steady(algebra, map);
    Map power = *map;

    require_at_most(guard, norm_of(guard, map), largest_gain(guard));
    if (steady && algebra->size == 2)
        return;
    /* Errors must die out from step to step, or at least over several steps that are all alike. */
    for (int i = 0; steady && i < SQUARINGS; i++)
        power = map_compose(algebra, &power, &power);

    Vec *norm = norm_of(guard, &power);

    guard->growth =
        guard->growth ? vec_binary(program_of(guard), VEC_MULTIPLY, guard->growth, norm) : norm;
}

/* Adding 1 to the second bit of the exponent sets the first just if the two differed. */
static int64_t second_exponent_bit(LaneType type)
{
    return INT64_C(1) << (8 * lane_bytes(type) - 3);
}

void guard_results(GuardState *guard, const Point *point)
{
    VecProgram *program = program_of(guard);

    for (int i = 0; i < map_scalars(guard->algebra); i++) {
        Vec *result = point->scalar[i];
        LaneType type = vec_type(result);

        if (guard->tests & GUARD_MODERATE) {
            Vec *bit = vec_called(vec_integer(program, lane_bits(type), second_exponent_bit(type)),
                                  "second_bit");
            Vec *exponent =
                vec_binary(program, VEC_ADD, vec_unary(program, VEC_AS_BITS, result), bit);

            guard->exponents = vec_called(
                guard->exponents ? vec_binary(program, VEC_AND, guard->exponents, exponent)
                                 : exponent,
                "exponents");
        } else if (guard->tests & GUARD_BOUNDED) {
            guard->total = vec_called(
                guard->total ? vec_binary(program, VEC_ADD, guard->total, result) : result,
                "total");
        }
    }
}

void guard_residual(GuardState *guard, Vec *result, Vec *stepped)
{
    VecProgram *program = program_of(guard);
    double unit = vec_type(result) == LANE_F64 ? DBL_EPSILON : FLT_EPSILON;
    Vec *residual = size_of(guard, vec_binary(program, VEC_SUBTRACT, stepped, result));
    Vec *tolerance = constant_like(guard, result, LARGEST_RESIDUAL * unit);
    Vec *allowed = vec_binary(program, VEC_MULTIPLY, tolerance, size_of(guard, result));

    require(guard, vec_binary(program, VEC_LT, vec_called(residual, "residual"),
                              vec_called(allowed, "allowed")));
}

Vec *guard_finish(GuardState *guard, const LaneOrder *order)
{
    VecProgram *program = program_of(guard);

    if (guard->largest_scale)
        require_at_most(guard, guard->largest_scale, constant_like(guard, guard->largest_scale, 1));
    if (guard->total) {
        Vec *huge =
            constant_like(guard, guard->total, ldexp(1, moderate_exponent(vec_type(guard->total))));

        require_at_most(guard, size_of(guard, guard->total), vec_called(huge, "huge"));
    }
    if (guard->growth)
        require_at_most(guard, order_spread_last(program, order, guard->growth),
                        constant_like(guard, guard->growth, 1));
    if (guard->exponents) {
        LaneType type = vec_type(guard->exponents);
        Vec *first_bit =
            vec_called(vec_integer(program, type, 2 * second_exponent_bit(type)), "first_bit");
        Vec *firsts = vec_binary(program, VEC_AND, guard->exponents, first_bit);

        require(guard, vec_binary(program, VEC_EQ, firsts, first_bit));
    }
    return vec_called(vec_binary(program, VEC_AND, guard->steady, guard->passed), "safe");
}

/* ---- INTEGER sums with a floor or a ceiling ---- */

typedef struct {
    Vec *least, *greatest;
} Extremes;

static void take_in(const GuardState *guard, Extremes *extremes, Vec *value)
{
    VecProgram *program = program_of(guard);

    if (!extremes->least)
        *extremes = (Extremes){value, value};
    else if (value != extremes->least)
        *extremes = (Extremes){
            vec_called(vec_binary(program, VEC_MIN, extremes->least, value), "least"),
            vec_called(vec_binary(program, VEC_MAX, extremes->greatest, value), "greatest")};
}

static void require_within(GuardState *guard, Extremes extremes, int64_t limit)
{
    VecProgram *program = program_of(guard);
    LaneType type = extremes.least ? vec_type(extremes.least) : LANE_TYPES;

    if (!extremes.least)
        return;
    require(guard, vec_binary(program, VEC_LT, vec_integer(program, type, -limit), extremes.least));
    require(guard,
            vec_binary(program, VEC_LT, extremes.greatest, vec_integer(program, type, limit)));
}

/* Infinity is half of HUGE. If the levels that are compared lie within half of that again, and all
 * the terms of a step add up to less than a quarter of it, it never wins and nothing overflows. */
static void guard_small(GuardState *guard, const Point *carry)
{
    const Lowering *lowering = guard->algebra->lowering;
    const GPtrArray *members = guard->algebra->recurrence->members;
    LaneType type = vec_type(carry->scalar[0]);
    int64_t level = INT64_C(1) << (8 * lane_bytes(type) - 3), terms = 0;
    Extremes of_levels = {0}, of_terms = {0};

    for (guint i = 0; i < members->len; i++) {
        const Value *member = members->pdata[i];
        bool adds = member->kind == VALUE_ADD || member->kind == VALUE_SUBTRACT;

        terms += adds ? (int64_t)lowering->copies * lowering->lanes : 0;
        for (int k = 0; k < member->count; k++)
            for (int copy = 0; copy < lowering->copies; copy++)
                if (member->operands[k]->type == type && !list_has(members, member->operands[k]))
                    take_in(guard, adds ? &of_terms : &of_levels,
                            lowered(lowering, member->operands[k], copy));
    }
    take_in(guard, &of_levels, carry->scalar[0]);
    require_within(guard, of_levels, level);
    require_within(guard, of_terms, level / 2 / MAX(terms, 1));
}

void guard_enforce(GuardState *guard, const LaneOrder *order, const Point *carry)
{
    VecProgram *program = program_of(guard);
    Vec *largest = guard->largest_scale;

    if (guard->tests & GUARD_SMALL)
        guard_small(guard, carry);
    if (!guard->signs) {
        vec_require(program, guard_finish(guard, order));
        return;
    }
    guard->largest_scale = NULL;

    Vec *sound = guard_finish(guard, order);
    Vec *shrinks = vec_binary(program, VEC_LE, largest, constant_like(guard, largest, 1));
    Vec *signs = vec_unary(program, VEC_AS_BITS,
                           vec_binary(program, VEC_OR, guard->signs, carry->scalar[0]));
    Vec *positive = vec_binary(program, VEC_LT, vec_integer(program, vec_type(signs), -1), signs);
    Vec *grows = vec_binary(program, VEC_AND, positive,
                            vec_binary(program, VEC_LE, largest, constant_like(guard, largest, 2)));

    vec_require_either(program, vec_called(vec_binary(program, VEC_AND, sound, shrinks), "shrinks"),
                       vec_called(vec_binary(program, VEC_AND, sound, grows), "only_grows"));
}

const char *guard_scalar(const Lowering *lowering, Guard tests, LaneType type, const char *scalar)
{
    if (tests & (GUARD_BOUNDED | GUARD_MODERATE))
        return arena_printf(lowering->arena, "fabs(%s) < 0x1p%d", scalar, moderate_exponent(type));
    return tests & GUARD_ORDERED ? arena_printf(lowering->arena, "!isnan(%s)", scalar) : NULL;
}
