/* Branch and bound over the ORs of a formula. What is left at each node is a conjunction, which
 * isl solves unless the short cut does. */
#include "analysis/integer/solver.h"

#include "analysis/integer/sets.h"
#include "analysis/integer/shadow.h"
#include "analysis/memo.h"

enum {
    MOST_EFFORT = 1000, /* for one question */
    SMALL_SYSTEM = 16,  /* constraints, on which the short cut counts as an effort of 1 */
    ISL_EFFORT = 100,
};

struct Solver {
    Arena *arena;
    isl_ctx *isl; /* made when first needed */
    int64_t effort;
    GHashTable *covers; /* the answers of solver_covers */

    /* The search under way. */
    GPtrArray *constraints; /* of Formula: what holds at this node */
    Linear objective;
    Range found;
    int64_t limit; /* on the effort */
};

Solver *solver_new(Arena *arena)
{
    Solver *solver = NEW(arena, Solver);

    solver->arena = arena;
    solver->constraints = arena_list(arena);
    solver->covers = memo_new(arena);
    return solver;
}

int64_t solver_effort(const Solver *solver)
{
    return solver->effort;
}

static int effort_on(int constraints)
{
    return 1 + constraints * constraints / (SMALL_SYSTEM * SMALL_SYSTEM);
}

static isl_ctx *isl_context(Solver *solver)
{
    if (!solver->isl)
        solver->isl = sets_context(solver->arena);
    return solver->isl;
}

bool solver_covers(Solver *solver, const Formula *points, const Formula *const *covers, int count)
{
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(int64_t));

    formula_encode(code, points);
    for (int i = 0; i < count; i++)
        formula_encode(code, covers[i]);

    bool *covered = memo_find(solver->covers, code);

    if (!covered) {
        covered = memo_keep(solver->covers, code, NEW(solver->arena, bool));
        *covered = sets_cover(isl_context(solver), points, covers, count);
    }
    return *covered;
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
    const Formula *const *constraints = (const Formula *const *)solver->constraints->pdata;
    int count = (int)solver->constraints->len;
    Range range = shadow_range(constraints, count, solver->objective), *found = &solver->found;

    solver->effort += effort_on(count);
    if (is_covered(range, *found))
        return;
    if (choices && solver->effort < solver->limit) {
        try_alternatives(solver, choices->first, choices->rest, range);
        return;
    }
    if (range.guessed && !choices && solver->effort < solver->limit) {
        solver->effort += ISL_EFFORT * effort_on(count);
        range = sets_range(isl_context(solver), constraints, count, solver->objective);
    }
    if (range.empty)
        return;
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

Range solver_range_until(Solver *solver, const Formula *formula, Linear objective, int64_t limit)
{
    solver->objective = objective;
    solver->found = EMPTY_RANGE;
    solver->limit = limit;
    if (formula != formula_false())
        search(solver, &(Conjuncts){formula, NULL}, NULL);
    return solver->found;
}

Range solver_range(Solver *solver, const Formula *formula, Linear objective)
{
    return solver_range_until(solver, formula, objective, solver->effort + MOST_EFFORT);
}

bool solver_refutes(Solver *solver, const Formula *formula)
{
    return solver_range(solver, formula, linear_constant(0)).empty;
}
