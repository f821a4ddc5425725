/* Formulas as isl's sets of integer points. */
#include "analysis/integer/sets.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

enum {
    MOST_OPERATIONS = 40000,
    MOST_UNKNOWNS = 48, /* on more, isl's count of operations does not bound its time */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_set, isl_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_aff, isl_aff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_val, isl_val_free)

isl_ctx *sets_context(Arena *arena)
{
    isl_ctx *isl = arena_own(arena, isl_ctx_alloc(), (GDestroyNotify)isl_ctx_free);

    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(isl, MOST_OPERATIONS);
    return isl;
}

static void renew_budget(isl_ctx *isl)
{
    isl_ctx_reset_operations(isl);
    isl_ctx_reset_error(isl);
}

/* ---- Conversion. A set has a dimension for each of a list of unknowns. ---- */

static void list_terms(GPtrArray *unknowns, Linear value, bool with_primed)
{
    for (int i = 0; i < value.count; i++)
        if (with_primed || !(value.terms[i].unknown & UNKNOWN_PRIMED))
            list_include(unknowns, GINT_TO_POINTER(value.terms[i].unknown));
}

static void list_unknowns(GPtrArray *unknowns, const Formula *formula, bool with_primed)
{
    if (formula && formula_is_constraint(formula)) {
        list_terms(unknowns, formula->value, with_primed);
    } else if (formula) {
        list_unknowns(unknowns, formula->left, with_primed);
        list_unknowns(unknowns, formula->right, with_primed);
    }
}

static __isl_give isl_aff *aff_of(isl_ctx *isl, GPtrArray *unknowns, Linear value)
{
    isl_aff *result = isl_aff_zero_on_domain_space(isl_space_set_alloc(isl, 0, unknowns->len));

    for (int i = 0; i < value.count; i++) {
        guint place = 0;

        g_ptr_array_find(unknowns, GINT_TO_POINTER(value.terms[i].unknown), &place);
        result = isl_aff_set_coefficient_val(result, isl_dim_in, (int)place,
                                             isl_val_int_from_si(isl, value.terms[i].factor));
    }
    return isl_aff_set_constant_val(result, isl_val_int_from_si(isl, value.constant));
}

static __isl_give isl_set *set_of(isl_ctx *isl, GPtrArray *unknowns, const Formula *formula);

/* A conjunction is gathered as one basic set, since isl tests each intersection of sets. */
static void gather(isl_ctx *isl, GPtrArray *unknowns, const Formula *formula, isl_basic_set **plain,
                   isl_set **choices)
{
    if (formula && formula_is_constraint(formula)) {
        isl_aff *value = aff_of(isl, unknowns, formula->value);

        *plain = isl_basic_set_add_constraint(*plain, formula->kind == FORMULA_ZERO
                                                          ? isl_equality_from_aff(value)
                                                          : isl_inequality_from_aff(value));
    } else if (formula && formula->kind == FORMULA_AND) {
        gather(isl, unknowns, formula->left, plain, choices);
        gather(isl, unknowns, formula->right, plain, choices);
    } else if (formula) {
        isl_set *left = set_of(isl, unknowns, formula->left);

        *choices =
            isl_set_intersect(*choices, isl_set_union(left, set_of(isl, unknowns, formula->right)));
    }
}

static __isl_give isl_set *set_of_all(isl_ctx *isl, GPtrArray *unknowns,
                                      const Formula *const *formulas, int count)
{
    isl_basic_set *plain = isl_basic_set_universe(isl_space_set_alloc(isl, 0, unknowns->len));
    isl_set *choices = isl_set_from_basic_set(isl_basic_set_copy(plain));

    for (int i = 0; i < count; i++)
        gather(isl, unknowns, formulas[i], &plain, &choices);
    return isl_set_intersect(isl_set_from_basic_set(plain), choices);
}

static __isl_give isl_set *set_of(isl_ctx *isl, GPtrArray *unknowns, const Formula *formula)
{
    return set_of_all(isl, unknowns, &formula, 1);
}

/* ---- Questions ---- */

/* A bound that isl failed to find, or that is huge, becomes `unbounded`. */
static int64_t bound_of(__isl_take isl_val *taken, int64_t unbounded, Range *range)
{
    g_autoptr(isl_val) bound = taken;

    range->guessed |= !bound;
    if (isl_val_is_int(bound) != isl_bool_true || isl_val_cmp_si(bound, INT64_MAX / 2) > 0 ||
        isl_val_cmp_si(bound, INT64_MIN / 2) < 0)
        return unbounded;
    return isl_val_get_num_si(bound);
}

Range sets_range(isl_ctx *isl, const Formula *const *constraints, int count, Linear objective)
{
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();

    list_terms(unknowns, objective, true);
    for (int i = 0; i < count; i++)
        list_unknowns(unknowns, constraints[i], true);
    if (unknowns->len > MOST_UNKNOWNS)
        return ANY_VALUE;
    renew_budget(isl);

    g_autoptr(isl_set) set = set_of_all(isl, unknowns, constraints, count);
    g_autoptr(isl_aff) measure = aff_of(isl, unknowns, objective);
    isl_bool empty = isl_set_is_empty(set);
    Range range = {false, objective.constant, objective.constant, false};

    if (empty != isl_bool_false)
        return empty == isl_bool_true ? EMPTY_RANGE : ANY_VALUE;
    if (objective.count > 0) {
        range.lowest = bound_of(isl_set_min_val(set, measure), INT64_MIN, &range);
        range.highest = bound_of(isl_set_max_val(set, measure), INT64_MAX, &range);
    }
    return range;
}

bool sets_cover(isl_ctx *isl, const Formula *points, const Formula *const *covers, int count)
{
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();

    list_unknowns(unknowns, points, false);
    for (int i = 0; i < count; i++)
        list_unknowns(unknowns, covers[i], false);

    guint shared = unknowns->len;

    renew_budget(isl);

    g_autoptr(isl_set) uncovered = shared <= MOST_UNKNOWNS ? set_of(isl, unknowns, points) : NULL;

    for (int i = 0; i < count && uncovered; i++) {
        if (covers[i] == formula_false())
            continue;
        list_unknowns(unknowns, covers[i], true);
        uncovered = isl_set_subtract(
            uncovered, isl_set_project_out(set_of(isl, unknowns, covers[i]), isl_dim_set, shared,
                                           unknowns->len - shared));
        g_ptr_array_set_size(unknowns, (int)shared);
        if (isl_set_is_empty(uncovered) == isl_bool_true)
            return true;
    }
    return false;
}
