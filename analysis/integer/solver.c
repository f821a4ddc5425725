/* Branch and bound over the ORs of a formula. What is left at each node is a conjunction, which
 * isl solves unless the short cut does. */
#include "analysis/integer/solver.h"

#include "analysis/integer/shadow.h"

#include <isl/aff.h>
#include <isl/ctx.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

enum {
    MOST_NODES = 400,       /* for one question */
    MOST_ISL_UNKNOWNS = 48, /* isl's count of operations does not bound its time on more */
    MOST_ISL_OPERATIONS = 100000,
    ISL_EFFORT = 50, /* against 1 for the short cut */
};

#define ANY_VALUE ((Range){false, INT64_MIN, INT64_MAX, true})

G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_set, isl_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_aff, isl_aff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_val, isl_val_free)

struct Solver {
    Arena *arena;
    isl_ctx *isl; /* made when first needed */
    int64_t effort;

    /* The search under way. */
    GPtrArray *constraints; /* of Formula: what holds at this node */
    Linear objective;
    Range found;
    int nodes;
};

Solver *solver_new(Arena *arena)
{
    Solver *solver = NEW(arena, Solver);

    solver->arena = arena;
    solver->constraints = arena_list(arena);
    return solver;
}

int64_t solver_effort(const Solver *solver)
{
    return solver->effort;
}

/* ---- A conjunction, by isl ---- */

static void list_unknowns(GPtrArray *unknowns, Linear value)
{
    for (int i = 0; i < value.count; i++)
        list_include(unknowns, GINT_TO_POINTER(value.terms[i].unknown));
}

static __isl_give isl_aff *to_isl(isl_ctx *isl, GPtrArray *unknowns, Linear value)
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

/* A bound that isl failed to find, or that is huge, becomes `unbounded`. */
static int64_t from_isl(__isl_take isl_val *taken, int64_t unbounded, Range *range)
{
    g_autoptr(isl_val) bound = taken;

    range->guessed |= !bound;
    if (isl_val_is_int(bound) != isl_bool_true || isl_val_cmp_si(bound, INT64_MAX / 2) > 0 ||
        isl_val_cmp_si(bound, INT64_MIN / 2) < 0)
        return unbounded;
    return isl_val_get_num_si(bound);
}

static isl_ctx *fresh_context(Solver *solver)
{
    if (!solver->isl) {
        solver->isl = arena_own(solver->arena, isl_ctx_alloc(), (GDestroyNotify)isl_ctx_free);
        isl_options_set_on_error(solver->isl, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(solver->isl, MOST_ISL_OPERATIONS);
    }
    isl_ctx_reset_operations(solver->isl);
    isl_ctx_reset_error(solver->isl);
    return solver->isl;
}

static Range range_by_isl(Solver *solver)
{
    const Formula *const *constraints = (const Formula *const *)solver->constraints->pdata;
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();

    solver->effort += ISL_EFFORT;
    list_unknowns(unknowns, solver->objective);
    for (guint i = 0; i < solver->constraints->len; i++)
        list_unknowns(unknowns, constraints[i]->value);
    if (unknowns->len > MOST_ISL_UNKNOWNS)
        return ANY_VALUE;

    isl_ctx *isl = fresh_context(solver);
    isl_basic_set *points = isl_basic_set_universe(isl_space_set_alloc(isl, 0, unknowns->len));

    for (guint i = 0; i < solver->constraints->len; i++) {
        isl_aff *value = to_isl(isl, unknowns, constraints[i]->value);

        points = isl_basic_set_intersect(
            points, constraints[i]->kind == FORMULA_ZERO
                        ? isl_aff_zero_basic_set(value)
                        : isl_aff_ge_basic_set(value, to_isl(isl, unknowns, linear_constant(0))));
    }

    g_autoptr(isl_set) set = isl_set_from_basic_set(points);
    g_autoptr(isl_aff) objective = to_isl(isl, unknowns, solver->objective);
    isl_bool empty = isl_set_is_empty(set);
    Range range = {false, solver->objective.constant, solver->objective.constant, false};

    if (empty != isl_bool_false)
        return empty == isl_bool_true ? EMPTY_RANGE : ANY_VALUE;
    if (solver->objective.count > 0) {
        range.lowest = from_isl(isl_set_min_val(set, objective), INT64_MIN, &range);
        range.highest = from_isl(isl_set_max_val(set, objective), INT64_MAX, &range);
    }
    return range;
}

/* ---- The search ---- */

/* The ORs that are still to be decided, the most telling first. */
typedef struct Choices {
    const Formula *first;
    const struct Choices *rest;
} Choices;

/* What is still to be taken into the node: a stack of formulas. */
typedef Choices Conjuncts;

static void search(Solver *solver, const Conjuncts *conjuncts, const Choices *choices);

static bool is_covered(Range range, Range found)
{
    return range.empty || (found.lowest <= range.lowest && range.highest <= found.highest);
}

static void try_alternatives(Solver *solver, const Formula *formula, const Choices *rest,
                             Range bound)
{
    if (is_covered(bound, solver->found))
        return;
    if (formula->kind == FORMULA_OR) {
        try_alternatives(solver, formula->left, rest, bound);
        try_alternatives(solver, formula->right, rest, bound);
    } else {
        search(solver, &(Conjuncts){formula, NULL}, rest);
    }
}

static void solve_node(Solver *solver, const Choices *choices)
{
    Range range, *found = &solver->found;

    solver->effort++;
    if (!shadow_range((const Formula *const *)solver->constraints->pdata,
                      (int)solver->constraints->len, solver->objective, &range))
        range = range_by_isl(solver);
    if (range.empty)
        return;
    if (choices && !range.guessed && ++solver->nodes < MOST_NODES) {
        try_alternatives(solver, choices->first, choices->rest, range);
        return;
    }
    *found = (Range){false, MIN(found->lowest, range.lowest), MAX(found->highest, range.highest),
                     found->guessed || range.guessed || choices};
}

static void search(Solver *solver, const Conjuncts *conjuncts, const Choices *choices)
{
    const Formula *formula = conjuncts ? conjuncts->first : NULL;

    if (!formula) {
        solve_node(solver, choices);
    } else if (formula->kind == FORMULA_AND) {
        search(solver, &(Conjuncts){formula->left, &(Conjuncts){formula->right, conjuncts->rest}},
               choices);
    } else if (formula->kind == FORMULA_OR) {
        search(solver, conjuncts->rest, &(Choices){formula, choices});
    } else {
        g_ptr_array_add(solver->constraints, (void *)formula);
        search(solver, conjuncts->rest, choices);
        g_ptr_array_remove_index(solver->constraints, solver->constraints->len - 1);
    }
}

Range solver_range(Solver *solver, const Formula *formula, Linear objective)
{
    solver->objective = objective;
    solver->found = EMPTY_RANGE;
    solver->nodes = 0;
    if (formula != formula_false())
        search(solver, &(Conjuncts){formula, NULL}, NULL);
    return solver->found;
}

bool solver_refutes(Solver *solver, const Formula *formula)
{
    return solver_range(solver, formula, linear_constant(0)).empty;
}
