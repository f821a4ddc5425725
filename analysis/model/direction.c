/* The hierarchy of direction vectors, after Burke and Cytron, with an exact test at each node. */
#include "analysis/model/direction.h"

typedef struct {
    Arena *scratch;
    Solver *solver;
    const Question *question;
    int64_t limit;
    DepLevel *levels; /* the vector being refined */
    GArray *found;    /* of Vector */
    bool guessed;
} Refiner;

static Range range_of(const Refiner *refiner, const Formula *formula, Linear objective)
{
    return solver_range_until(refiner->solver, formula, objective, refiner->limit);
}

static void measure(DepLevel *level, Range range, int64_t step)
{
    level->constant = range.lowest == range.highest && range.lowest % step == 0;
    level->distance = level->constant ? range.lowest / step : 0;
}

static void add_vector(Refiner *refiner, bool exact, DepLevel *levels)
{
    g_array_append_val(refiner->found, ((Vector){exact, levels}));
}

static void finish_vector(Refiner *refiner, const Formula *formula, bool feasible)
{
    const Question *question = refiner->question;
    DepLevel *levels =
        arena_copy(refiner->scratch, refiner->levels, sizeof(DepLevel) * question->depth);
    bool exact = true, guessed = false;

    for (int i = 0; i < question->depth; i++) {
        exact = exact && levels[i].direction != DIR_ANY;
        if (levels[i].direction == DIR_ANY ||
            (levels[i].constant && (feasible || i < question->depth - 1)))
            continue;

        Range range = range_of(refiner, formula, question->levels[i].distance);

        if (range.empty)
            return;
        measure(&levels[i], range, question->levels[i].step);
        guessed |= range.guessed;
        feasible = true;
    }
    if (exact && question->sure) {
        Range range = range_of(refiner, formula_and(refiner->scratch, formula, question->sure),
                               linear_constant(0));

        exact = !range.empty && !range.guessed;
    }
    refiner->guessed |= guessed;
    add_vector(refiner, exact && !guessed, levels);
}

const Formula *direction_formula(Arena *arena, Linear distance, Direction direction)
{
    Linear zero = linear_constant(0);

    return direction == DIR_LESS    ? formula_less(arena, zero, distance)
           : direction == DIR_EQUAL ? formula_equal(arena, distance, zero)
                                    : formula_less(arena, distance, zero);
}

/* `equal` says that every level outside this one is; `feasible`, that the formula can hold. */
static void refine(Refiner *refiner, const Formula *formula, int index, bool equal, bool feasible)
{
    const Question *question = refiner->question;

    if ((equal && index >= question->exclusive) || solver_effort(refiner->solver) > refiner->limit)
        return;
    if (index == question->depth) {
        finish_vector(refiner, formula, feasible);
        return;
    }

    const LevelQuestion *level = &question->levels[index];
    Range range = range_of(refiner, formula, level->distance);

    if (range.empty)
        return;
    if (level->any_within && !equal) {
        refiner->levels[index] = (DepLevel){.direction = DIR_ANY};
        refine(refiner, formula, index + 1, false, !range.guessed);
        return;
    }
    for (Direction direction = DIR_LESS; direction <= DIR_GREATER; direction *= 2) {
        bool same = direction == DIR_EQUAL;

        if (same ? range.lowest > 0 || range.highest < 0
                 : (direction == DIR_LESS ? range.highest <= 0 : range.lowest >= 0))
            continue;

        const Formula *ties = same && equal ? level->ties : NULL;
        const Formula *narrowed =
            formula_and(refiner->scratch, ties,
                        direction_formula(refiner->scratch, level->distance, direction));

        refiner->levels[index].direction = direction;
        measure(&refiner->levels[index], same ? (Range){0} : range, level->step);
        refine(refiner, formula_and(refiner->scratch, formula, narrowed), index + 1, equal && same,
               range.lowest == range.highest && !ties && !range.guessed);
    }
}

static bool differ_only_at(Vector a, Vector b, int depth, int place)
{
    for (int i = 0; i < depth; i++)
        if (i != place && (a.levels[i].direction != b.levels[i].direction ||
                           a.levels[i].constant != b.levels[i].constant ||
                           a.levels[i].distance != b.levels[i].distance))
            return false;
    return a.exact == b.exact;
}

static bool is_carried_outside(Vector vector, int place)
{
    for (int i = 0; i < place; i++)
        if (vector.levels[i].direction != DIR_EQUAL)
            return true;
    return false;
}

/* Puts `*` for three vectors that differ at one level only. The first level that is not `=` tells
 * the source from the sink, so it is never merged. */
static void abbreviate(GArray *vectors, int depth, int place)
{
    for (guint i = 0; i < vectors->len; i++) {
        Vector vector = g_array_index(vectors, Vector, i);
        guint others[2], count = 0;

        if (vector.levels[place].direction != DIR_LESS || !is_carried_outside(vector, place))
            continue;
        for (guint j = i + 1; j < vectors->len && count < 2; j++)
            if (differ_only_at(vector, g_array_index(vectors, Vector, j), depth, place))
                others[count++] = j;
        if (count == 2) {
            vector.levels[place] = (DepLevel){.direction = DIR_ANY};
            g_array_remove_index(vectors, others[1]);
            g_array_remove_index(vectors, others[0]);
        }
    }
}

Vectors *directions_assumed(Arena *arena, int depth)
{
    Vectors *result = NEW(arena, Vectors);
    Vector *vectors = NEW_ARRAY(arena, Vector, 2 * depth + 1);

    for (int i = 0; i <= 2 * depth; i++) {
        int carrier = i / 2;

        vectors[i].levels = NEW_ARRAY(arena, DepLevel, depth);
        for (int j = 0; j < depth; j++) {
            vectors[i].levels[j].constant = j < carrier;
            vectors[i].levels[j].direction = j < carrier   ? DIR_EQUAL
                                             : j > carrier ? DIR_ANY
                                             : i % 2 == 0  ? DIR_LESS
                                                           : DIR_GREATER;
        }
    }
    *result = (Vectors){2 * depth + 1, vectors, true};
    return result;
}

Vectors *directions_of(Arena *arena, Solver *solver, const Question *question, int64_t limit)
{
    g_autoptr(Arena) scratch = arena_new();
    Refiner refiner = {scratch,
                       solver,
                       question,
                       limit,
                       NEW_ARRAY(scratch, DepLevel, question->depth),
                       arena_array(scratch, sizeof(Vector)),
                       false};

    refine(&refiner, question->possible, 0, true, false);
    if (solver_effort(solver) > limit)
        return directions_assumed(arena, question->depth);
    for (int place = question->depth - 1; place > 0; place--)
        abbreviate(refiner.found, question->depth, place);

    Vectors *result = NEW(arena, Vectors);
    Vector *vectors = arena_copy(arena, refiner.found->data, sizeof(Vector) * refiner.found->len);

    for (guint i = 0; i < refiner.found->len; i++)
        vectors[i].levels =
            arena_copy(arena, vectors[i].levels, sizeof(DepLevel) * question->depth);
    *result = (Vectors){(int)refiner.found->len, vectors, refiner.guessed};
    return result;
}
