/* When two references touch the same storage.
 *
 * Subscripts are compared one by one if they can be, and addresses otherwise. A product such as
 * LDA*(J - J') is not linear. It becomes an unknown P of which only this is known: P is zero if a
 * factor is, and else at least as large as either, with the right sign. Where the bounds show that
 * |I - I'| < LDA, that is enough to recover the dimensions of A(I + (J-1)*LDA). */
#include "analysis/model/collision.h"

#include "analysis/integer/solver.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* Above any unknown of a model, so that equal pairs are spelled alike and share one answer. */
enum { FIRST_PRODUCT = 1 << 24 };

typedef struct {
    const Model *model;
    Arena *arena;
    Symbolic *symbolic;
    Collision collision;
    int products;
} Comparison;

static void require(Comparison *comparison, const Formula *formula)
{
    comparison->collision.possible =
        formula_and(comparison->arena, comparison->collision.possible, formula);
}

static void doubt(Comparison *comparison)
{
    comparison->collision.sure = formula_false();
}

/* ---- Products ---- */

static bool is_strided(const Comparison *comparison, Unknown unknown)
{
    if (!(unknown & UNKNOWN_VARIES))
        return false;

    Meaning meaning = symbolic_meaning(comparison->symbolic, unknown);

    for (int i = 0; i < meaning.degree; i++)
        if (!(meaning.factors[i] & UNKNOWN_VARIES))
            return true;
    return false;
}

/* Takes the factors of `divisor` out of `*meaning`. False if it lacks one. */
static bool divide(Meaning *meaning, Meaning divisor)
{
    int kept = 0, taken = 0;

    for (int i = 0; i < meaning->degree; i++) {
        if (taken < divisor.degree && meaning->factors[i] == divisor.factors[taken])
            taken++;
        else
            meaning->factors[kept++] = meaning->factors[i];
    }
    meaning->degree = kept;
    return taken == divisor.degree;
}

static int count_multiples(const Comparison *comparison, Linear value, Meaning stride)
{
    int count = 0;

    for (int i = 0; i < value.count; i++) {
        Meaning meaning = symbolic_meaning(comparison->symbolic, value.terms[i].unknown);

        count += is_strided(comparison, value.terms[i].unknown) && divide(&meaning, stride);
    }
    return count;
}

/* The invariant product that divides the most varying terms, and the longest such. Its degree is 0
 * if no term has a stride. */
static Meaning common_stride(const Comparison *comparison, Linear value)
{
    Meaning best = {0};
    int best_count = 0;

    for (int i = 0; i < value.count; i++) {
        if (!is_strided(comparison, value.terms[i].unknown))
            continue;

        Meaning whole = symbolic_meaning(comparison->symbolic, value.terms[i].unknown),
                stride = {0};

        for (int j = 0; j < whole.degree; j++)
            if (!(whole.factors[j] & UNKNOWN_VARIES))
                stride.factors[stride.degree++] = whole.factors[j];

        int count = count_multiples(comparison, value, stride);

        if (count > best_count || (count == best_count && stride.degree > best.degree)) {
            best = stride;
            best_count = count;
        }
    }
    return best;
}

static Linear multiplied_out(const Comparison *comparison, Meaning meaning)
{
    Linear product = linear_constant(1);

    for (int i = 0; i < meaning.degree; i++)
        product = symbolic_multiply_add(comparison->symbolic, linear_constant(0), product,
                                        linear_unknown(comparison->arena, meaning.factors[i]));
    return product;
}

/* For factors x and y of the given signs, and neither zero: |x*y| >= |x| + |y| - 1. */
static const Formula *quadrant(Arena *arena, Linear product, Linear x, int x_sign, Linear y,
                               int y_sign)
{
    Linear zero = linear_constant(0);

    x = linear_scaled(arena, x_sign, x);
    y = linear_scaled(arena, y_sign, y);
    return formula_and(
        arena, formula_and(arena, formula_less(arena, zero, x), formula_less(arena, zero, y)),
        formula_at_most(arena, linear_plus(linear_add(arena, x, 1, y), -1),
                        linear_scaled(arena, x_sign * y_sign, product)));
}

static Linear bounded_product(Comparison *comparison, Linear x, Linear y)
{
    Arena *arena = comparison->arena;
    Linear zero = linear_constant(0);
    Linear product =
        linear_unknown(arena, (FIRST_PRODUCT + comparison->products++) << UNKNOWN_SHIFT);
    const Formula *vanishes = formula_and(
        arena, formula_equal(arena, product, zero),
        formula_or(arena, formula_equal(arena, y, zero), formula_equal(arena, x, zero)));
    const Formula *cases = vanishes;

    for (int x_sign = 1; x_sign >= -1; x_sign -= 2)
        for (int y_sign = 1; y_sign >= -1; y_sign -= 2)
            cases = formula_or(arena, cases, quadrant(arena, product, x, x_sign, y, y_sign));
    require(comparison, cases);
    comparison->collision.sure = formula_and(arena, comparison->collision.sure, vanishes);
    return product;
}

/* Writes the value as low + stride*high, and so on within each part, as Horner would. */
static Linear without_products(Comparison *comparison, Linear value)
{
    Arena *arena = comparison->arena;
    Meaning stride = common_stride(comparison, value);
    Linear low = linear_constant(value.constant), high = linear_constant(0);

    if (stride.degree == 0) {
        if (symbolic_is_vague(comparison->symbolic, value))
            doubt(comparison);
        return value;
    }
    for (int i = 0; i < value.count; i++) {
        Term term = value.terms[i];
        Meaning meaning = symbolic_meaning(comparison->symbolic, term.unknown);

        if (divide(&meaning, stride)) {
            Linear rest = multiplied_out(comparison, meaning);

            high = linear_add(arena, high, term.factor,
                              term.unknown & UNKNOWN_PRIMED ? linear_primed(arena, rest) : rest);
        } else {
            low = linear_add(arena, low, term.factor, linear_unknown(arena, term.unknown));
        }
    }
    low = without_products(comparison, low);
    high = without_products(comparison, high);
    return linear_add(arena, low, 1,
                      bounded_product(comparison, multiplied_out(comparison, stride), high));
}

/* Requires a - b' to lie between `lowest` and `highest`. */
static void require_difference(Comparison *comparison, Linear a, Linear b, int64_t lowest,
                               int64_t highest)
{
    Arena *arena = comparison->arena;
    Linear difference =
        without_products(comparison, linear_add(arena, a, -1, linear_primed(arena, b)));

    require(comparison, lowest == highest
                            ? formula_equal(arena, difference, linear_constant(lowest))
                            : formula_between(arena, linear_constant(lowest), difference,
                                              linear_constant(highest)));
}

/* ---- Addresses ---- */

/* A bound keeps the value that it had on entry, which the model knows if nothing has changed it. */
static bool bound_value(const Model *model, const Expr *bound, Linear *value)
{
    const Region *region = model->region;

    if (!bound || !expr_is_invariant(bound, facts_written(region->facts, region->unit)))
        return false;
    *value = symbolic_value(model->symbolic, bound);
    return true;
}

static bool dimension_of(const Model *model, const Symbol *array, int index, Linear *lower,
                         Linear *extent)
{
    if (!array->dimensions || !bound_value(model, array->dimensions[index].lower, lower))
        return false;
    if (index == array->rank - 1)
        return true;
    if (!bound_value(model, array->dimensions[index].upper, extent))
        return false;
    *extent = linear_plus(linear_add(model->arena, *extent, -1, *lower), 1);
    return true;
}

/* In elements from the start of the variable. */
static bool element_offset(const Model *model, const Reference *reference, Linear *offset)
{
    const Symbol *array = reference->access.variable;

    *offset = linear_constant(0);
    for (int i = array->rank - 1; i >= 0; i--) {
        Linear lower, extent = linear_constant(0);

        if (!dimension_of(model, array, i, &lower, &extent))
            return false;
        *offset = symbolic_multiply_add(
            model->symbolic, linear_add(model->arena, reference->subscripts[i], -1, lower), extent,
            *offset);
    }
    return true;
}

static void compare_addresses(Comparison *comparison, const Reference *a, const Reference *b)
{
    const Symbol *x = a->access.variable, *y = b->access.variable;
    int64_t x_size = x == y ? 1 : type_size(x->type), y_size = x == y ? 1 : type_size(y->type);
    Linear x_offset, y_offset, zero = linear_constant(0);

    if (x_size <= 0 || y_size <= 0 || !element_offset(comparison->model, a, &x_offset) ||
        !element_offset(comparison->model, b, &y_offset)) {
        doubt(comparison);
        return;
    }
    x_offset = symbolic_multiply_add(comparison->symbolic, zero, x_offset, linear_constant(x_size));
    y_offset = symbolic_multiply_add(comparison->symbolic, zero, y_offset, linear_constant(y_size));
    require_difference(comparison, linear_plus(x_offset, x->offset - y->offset), y_offset,
                       1 - x_size, y_size - 1);
}

static bool is_exact(const Reference *reference)
{
    const Access *access = &reference->access;

    return access->certain && (!access->expr || access->expr->kind != EXPR_SUBSTRING);
}

Collision collision_of(const Model *model, const Reference *a, const Reference *b, bool overrun)
{
    Comparison comparison = {model, model->arena, model->symbolic, {NULL, NULL}, 0};
    const Symbol *variable = a->access.variable;

    if (!is_exact(a) || !is_exact(b))
        doubt(&comparison);
    if (!a->subscripts || !b->subscripts)
        return comparison.collision;
    if (variable != b->access.variable &&
        (variable_is_entangled(variable) || variable_is_entangled(b->access.variable)))
        doubt(&comparison);
    else if (variable != b->access.variable || (overrun && variable_is_dense(variable)))
        compare_addresses(&comparison, a, b);
    else
        for (int i = 0; i < variable->rank; i++)
            require_difference(&comparison, a->subscripts[i], b->subscripts[i], 0, 0);
    return comparison.collision;
}

/* ---- Overruns ---- */

/* Whether the bound holds a larger multiple of the extent, as N*M and 2*N do of N. */
static bool is_multiple(const Model *model, Linear bound, Linear extent)
{
    for (int i = 0; i < bound.count; i++) {
        Term term = bound.terms[i];
        Meaning meaning = symbolic_meaning(model->symbolic, term.unknown);

        if (extent.count == 0 && term.factor >= extent.constant &&
            term.factor % extent.constant == 0)
            return true;
        if (extent.count == 1 &&
            divide(&meaning, symbolic_meaning(model->symbolic, extent.terms[0].unknown)) &&
            (meaning.degree > 0 || term.factor > extent.terms[0].factor))
            return true;
    }
    return false;
}

/* A section is taken to run on into the next column unless it is proven not to. */
static bool spills(const Model *model, const Reference *section)
{
    Arena *arena = model->arena;
    Linear subscript = section->subscripts[0], lower, extent;

    if (!dimension_of(model, section->access.variable, 0, &lower, &extent))
        return true;

    const Formula *outside =
        formula_or(arena, formula_less(arena, subscript, lower),
                   formula_at_most(arena, linear_add(arena, lower, 1, extent), subscript));

    return !solver_refutes(model->region->facts->solver,
                           formula_and(arena, domain_of(model, section), outside));
}

bool reference_overruns(const Model *model, const Reference *reference, int dimension)
{
    Linear subscript = reference->subscripts[dimension], lower, extent;

    if (!variable_is_dense(reference->access.variable) ||
        !dimension_of(model, reference->access.variable, dimension, &lower, &extent) ||
        (extent.count == 0 && extent.constant <= 0))
        return false;
    for (const Scope *scope = reference->scope; scope; scope = scope->outer) {
        for (int i = 0; scope->stmt->kind == STMT_DO && i < subscript.count; i++)
            if (subscript.terms[i].unknown == scope->position.terms[0].unknown &&
                (is_multiple(model, scope->first, extent) ||
                 is_multiple(model, scope->last, extent)))
                return true;
    }
    if (extent.count > 0 || lower.count > 0)
        return false;

    Range range = solver_range(model->region->facts->solver, domain_of(model, reference),
                               linear_plus(subscript, -lower.constant));

    return !range.empty && ((range.lowest < 0 && range.lowest != INT64_MIN) ||
                            (range.highest >= extent.constant &&
                             (range.highest != INT64_MAX || extent.constant == 1)));
}

bool references_overrun(const Model *model, const GPtrArray *references)
{
    for (guint i = 0; i < references->len; i++) {
        const Reference *reference = references->pdata[i];

        if (model->region->overrun && list_has(model->region->overrun, reference->access.variable))
            return true;
        for (int j = 0; reference->subscripts && j < reference->access.variable->rank - 1; j++)
            if (reference_overruns(model, reference, j) ||
                (j == 0 && reference->section && spills(model, reference)))
                return true;
    }
    return false;
}
