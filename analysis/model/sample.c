/* One point of a formula, by depth-first search. A product of unknowns is an unknown to the solver;
 * it becomes linear once all its factors but one are fixed. */
#include "analysis/model/sample.h"

#include "analysis/integer/solver.h"

enum { MOST_TRIES = 4, MOST_EFFORT = 20000, LARGEST_VALUE = 1 << 20 };

struct Sample {
    const Model *model;
    Solver *solver;
    GPtrArray *unknowns; /* in the order in which they are fixed; no products */
    GPtrArray *products;
    GArray *values; /* of int64_t: those of the first unknowns */
    int64_t limit;
};

/* A product's primed copy is made of the primed copies of the factors that vary. */
static Unknown factor_of(const Sample *sample, Unknown product, int index)
{
    Unknown factor = symbolic_meaning(sample->model->symbolic, product).factors[index];

    return factor & UNKNOWN_VARIES ? factor | (product & UNKNOWN_PRIMED) : factor;
}

static int degree_of(const Sample *sample, Unknown unknown)
{
    return symbolic_has(sample->model->symbolic, unknown)
               ? symbolic_meaning(sample->model->symbolic, unknown).degree
               : 0;
}

static void add_unknown(Sample *sample, Unknown unknown)
{
    int degree = degree_of(sample, unknown);

    if (degree > 0)
        list_include(degree > 1 ? sample->products : sample->unknowns, GINT_TO_POINTER(unknown));
    for (int i = 0; degree > 1 && i < degree; i++)
        add_unknown(sample, factor_of(sample, unknown, i));
}

static void add_unknowns(Sample *sample, const Formula *formula)
{
    if (formula && formula_is_constraint(formula)) {
        for (int i = 0; i < formula->value.count; i++)
            add_unknown(sample, formula->value.terms[i].unknown);
    } else if (formula) {
        add_unknowns(sample, formula->right);
        add_unknowns(sample, formula->left);
    }
}

static bool is_fixed(const Sample *sample, Unknown unknown, int64_t *value)
{
    guint place = 0;

    if (!g_ptr_array_find(sample->unknowns, GINT_TO_POINTER(unknown), &place) ||
        place >= sample->values->len)
        return false;
    *value = g_array_index(sample->values, int64_t, place);
    return true;
}

static const Formula *linear_products(const Sample *sample)
{
    Arena *arena = sample->model->arena;
    const Formula *all = NULL;

    for (guint i = 0; i < sample->products->len; i++) {
        Unknown product = GPOINTER_TO_INT(sample->products->pdata[i]);
        Linear open = linear_constant(1);
        int64_t scale = 1, value = 0;
        int unfixed = 0;

        for (int j = 0; j < degree_of(sample, product); j++) {
            if (is_fixed(sample, factor_of(sample, product, j), &value)) {
                scale = CLAMP(scale * value, -INT32_MAX, INT32_MAX);
            } else {
                open = linear_unknown(arena, factor_of(sample, product, j));
                unfixed++;
            }
        }
        if (unfixed <= 1)
            all = formula_and(arena, all,
                              formula_equal(arena, linear_unknown(arena, product),
                                            linear_scaled(arena, scale, open)));
    }
    return all;
}

static bool fix_rest(Sample *sample, const Formula *formula);

/* Tries the first few values of `unknown` from `start` on, upwards or downwards. */
static bool fix_from(Sample *sample, const Formula *formula, Linear unknown, int64_t start,
                     int sign)
{
    Arena *arena = sample->model->arena;
    Linear signed_unknown = linear_scaled(arena, sign, unknown);
    guint place = sample->values->len;

    for (int64_t tries = 0, least = sign * start; tries < MOST_TRIES; tries++) {
        const Formula *beyond = formula_at_most(arena, linear_constant(least), signed_unknown);
        Range range =
            solver_range(sample->solver, formula_and(arena, formula, beyond), signed_unknown);
        int64_t value = sign * MAX(range.lowest, least);

        if (range.empty || ABS(value) > LARGEST_VALUE ||
            solver_effort(sample->solver) > sample->limit)
            return false;
        g_array_append_val(sample->values, value);
        if (fix_rest(sample, formula_and(arena, formula,
                                         formula_equal(arena, unknown, linear_constant(value)))))
            return true;
        g_array_set_size(sample->values, place);
        least = sign * value + 1;
    }
    return false;
}

static bool fix_rest(Sample *sample, const Formula *formula)
{
    Arena *arena = sample->model->arena;
    guint next = sample->values->len;

    formula = formula_and(arena, formula, linear_products(sample));
    if (next == sample->unknowns->len) {
        Range range = solver_range(sample->solver, formula, linear_constant(0));

        return !range.empty && !range.guessed;
    }

    Linear unknown = linear_unknown(arena, GPOINTER_TO_INT(sample->unknowns->pdata[next]));

    return fix_from(sample, formula, unknown, 1, 1) || fix_from(sample, formula, unknown, 0, -1);
}

const Sample *sample_of(const Model *model, const Formula *formula, const GPtrArray *first)
{
    Arena *arena = model->arena;
    Solver *solver = model->region->facts->solver;
    Sample *sample = NEW(arena, Sample);

    *sample = (Sample){model,
                       solver,
                       arena_list(arena),
                       arena_list(arena),
                       arena_array(arena, sizeof(int64_t)),
                       solver_effort(solver) + MOST_EFFORT};
    for (guint i = 0; i < first->len; i++)
        add_unknown(sample, GPOINTER_TO_INT(first->pdata[i]));
    add_unknowns(sample, formula);
    return fix_rest(sample, formula) ? sample : NULL;
}

int64_t sample_value(const Sample *sample, Linear value)
{
    int64_t sum = value.constant;

    for (int i = 0; i < value.count; i++) {
        Unknown unknown = value.terms[i].unknown;
        int64_t term = value.terms[i].factor;

        for (int j = 0; j < degree_of(sample, unknown); j++) {
            int64_t factor = 1;

            is_fixed(sample, factor_of(sample, unknown, j), &factor);
            term = CLAMP(term * factor, -INT32_MAX, INT32_MAX);
        }
        sum += term;
    }
    return sum;
}
