/* An antidependence between ranks does no harm: each has fetched its old values before any stores.
 * What lies outside a cut loop runs on every rank alike, so it may only set private variables. */
#include "backend/mpi/independence.h"

#include "analysis/liveness.h"
#include "analysis/private.h"
#include "frontend/branch.h"
#include "transforms/nest/shape.h"

const Assertion *assertion_on(const Spmd *spmd, const Stmt *loop)
{
    const GPtrArray *assertions = spmd->unit->assertions;

    for (guint i = 0; assertions && i < assertions->len; i++) {
        const Assertion *assertion = assertions->pdata[i];

        if (assertion->span.file == loop->span.file && assertion->span.start == loop->span.start)
            return assertion;
    }
    return NULL;
}

bool manages_own_temporary(const Stmt *stmt)
{
    const Expr *call = stmt->kind == STMT_CALL ? stmt->value : NULL;

    return call && call->kind == EXPR_INTRINSIC &&
           (call->intrinsic == INTRINSIC_ALLOCATE || call->intrinsic == INTRINSIC_DEALLOCATE ||
            call->intrinsic == INTRINSIC_COPY_OUT) &&
           call->operands[0]->symbol->made && !expr_is_mapped(call->operands[0]);
}

static GPtrArray *written_by(Spmd *spmd, const Stmt *stmt)
{
    return variables_written(spmd->arena, block_of(spmd->arena, (Stmt *)stmt));
}

/* Whether a statement of the nest that lies outside the loop's body writes the variable. */
static bool is_written_outside(Spmd *spmd, const Stmt *root, const Stmt *loop,
                               const Symbol *variable)
{
    const GArray *accesses = accesses_of(spmd->arena, block_of(spmd->arena, (Stmt *)root));

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->write && access->variable == variable &&
            !block_contains(loop->loop.body, access->stmt))
            return true;
    }
    return false;
}

/* ---- Arrays ---- */

static bool is_own_temporary(Spmd *spmd, const Stmt *loop, const Symbol *variable)
{
    const GArray *accesses = accesses_of(spmd->arena, loop->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable == symbol_root(variable) && access->write &&
            manages_own_temporary(access->stmt))
            return true;
    }
    return false;
}

static bool is_new(const Spmd *spmd, const Stmt *loop, const Symbol *variable)
{
    const Assertion *assertion = assertion_on(spmd, loop);

    return assertion && list_has(assertion->fresh, variable);
}

static bool is_work_array(Spmd *spmd, const Stmt *loop, const Symbol *array)
{
    return !symbol_is_mapped(array) &&
           (is_new(spmd, loop, array) || is_own_temporary(spmd, loop, array) ||
            (array_is_private(spmd->region, loop, array) &&
             !live_after(spmd->region, loop, array)));
}

/* Whether the runtime can be told where all of a plain array lies. */
static bool has_known_bounds(const Symbol *array)
{
    const Expr *last = array->dimensions[array->rank - 1].upper;

    return !array->part && !array->pointer && last &&
           !(array->dummy && last->kind == EXPR_INTEGER) && array->rank <= MOST_MAPPED_DIMENSIONS;
}

static bool has_plain_bytes(const Symbol *variable)
{
    return variable->type.base != TYPE_DERIVED && !variable->is_volatile &&
           !(variable->rank > 0 && variable->type.base == TYPE_CHARACTER);
}

bool is_reduced(Spmd *spmd, const Stmt *root, const Symbol *variable, Reduction *reduction)
{
    if (!has_plain_bytes(variable) || variable->type.base == TYPE_CHARACTER ||
        !reduction_find(spmd->region, block_of(spmd->arena, (Stmt *)root), variable, reduction))
        return false;
    if (symbol_is_mapped(variable))
        return reduction->kind == FOLD_SUM;
    return variable->rank == 0 || (has_known_bounds(variable) && !variable->assumed_shape);
}

/* The directions that it may have in the loop, once INDEPENDENT is taken at its word: unless the
 * dependence is sure to be there. With no entry for the loop, DIR_ANY. */
static Direction direction_in(const Spmd *spmd, const Dependence *dep, const Stmt *loop)
{
    bool same_trip = true;
    Direction found = DIR_ANY;

    for (const DepLevel *level = dep->levels; level < dep->levels + dep->depth; level++) {
        const Assertion *assertion = same_trip ? assertion_on(spmd, level->loop) : NULL;
        Direction direction = level->direction;

        if (assertion && !list_has(assertion->reduced, dep->sink->variable) &&
            !(dep->exact && level->constant))
            direction &= DIR_EQUAL;
        if (direction == 0)
            return DIR_EQUAL;
        if (level->loop == loop)
            found = direction;
        same_trip &= direction == DIR_EQUAL;
    }
    return found;
}

/* Whether it joins references that would run on different ranks. */
static bool crosses(const Dependence *dep, const Stmt *loop, Direction direction)
{
    if (dep->kind == DEP_ANTI)
        return false;
    return dep_level(dep, loop) ? direction != DIR_EQUAL
                                : block_contains(loop->loop.body, dep->source->stmt);
}

static bool is_accumulated_across(Spmd *spmd, const Stmt *root, const Stmt *loop,
                                  const Symbol *array, Reduction *reduction)
{
    const GPtrArray *edges = dependences_of(spmd->region, root, DEPS_ARRAYS)->edges;

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (dep->sink->variable == array && dep_may_be(dep, loop, DIR_LESS | DIR_GREATER))
            return is_reduced(spmd, root, array, reduction);
    }
    return false;
}

Verdict arrays_stay_within_trips(Spmd *spmd, const Stmt *root, const Stmt *loop)
{
    const GPtrArray *edges = dependences_of(spmd->region, root, DEPS_ARRAYS)->edges;
    GPtrArray *cured = arena_list(spmd->arena);
    Reduction reduction;

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];
        const Symbol *array = dep->sink->variable;

        if (!crosses(dep, loop, direction_in(spmd, dep, loop)) || list_has(cured, array))
            continue;
        if (!is_accumulated_across(spmd, root, loop, array, &reduction) &&
            !is_work_array(spmd, loop, array))
            return decline(spmd->arena, dep->sink->stmt->span, "the %s loop carries %s",
                           loop->loop.variable->name, dep_describe(spmd->arena, dep));
        g_ptr_array_add(cured, (void *)array);
    }
    return allow();
}

/* ---- Scalars ---- */

/* Whether the block gives the scalar a value in every trip of the loop around it, or in none. */
static bool sets_alike(Spmd *spmd, Block block, const Symbol *scalar, const GPtrArray *changing)
{
    const Stmt *setter = NULL;

    if (always_written(block, scalar))
        return true;
    for (int i = 0; i < block.count; i++) {
        if (!list_has(written_by(spmd, block.items[i]), scalar))
            continue;
        if (setter)
            return false;
        setter = block.items[i];
    }
    return setter && setter->kind == STMT_DO && !block_has(block, STMT_CYCLE) &&
           !block_has(block, STMT_EXIT) &&
           expr_is_invariant(loop_trips(spmd->arena, &setter->loop), changing) &&
           sets_alike(spmd, setter->loop.body, scalar, changing);
}

static bool is_read_outside(Spmd *spmd, const Stmt *root, const Stmt *loop, const Symbol *scalar)
{
    const GArray *accesses = accesses_of(spmd->arena, root->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!access->write && access->variable == scalar &&
            !block_contains(loop->loop.body, access->stmt))
            return true;
    }
    return false;
}

static Verdict check_scalar(Spmd *spmd, const Stmt *root, const Cut *cut, const Symbol *scalar)
{
    const Stmt *loop = cut->loop;
    Reduction reduction;

    if (is_own_temporary(spmd, loop, scalar))
        return allow();
    if (is_reduced(spmd, root, scalar, &reduction) && !is_written_outside(spmd, root, loop, scalar))
        return allow();
    if (is_new(spmd, loop, scalar))
        return allow();
    if (read_before_written(loop->loop.body, scalar))
        return decline(spmd->arena, loop->span, "the %s loop carries %s from trip to trip",
                       loop->loop.variable->name, scalar->name);
    if (live_after(spmd->region, loop, scalar) &&
        (cut->varies || is_read_outside(spmd, root, loop, scalar) ||
         (loop != root && is_written_outside(spmd, root, loop, scalar) &&
          !always_written(loop->loop.body, scalar)) ||
         !sets_alike(spmd, loop->loop.body, scalar, written_by(spmd, root))))
        return decline(spmd->arena, loop->span,
                       "the value that the %s loop leaves in %s is needed, from a trip "
                       "that cannot be told beforehand",
                       loop->loop.variable->name, scalar->name);
    return allow();
}

/* ---- Loops ---- */

/* With `depth` loops between, whether a branch in the block ends the loop around it or one beyond.
 */
static bool ends_loop(Block block, int depth)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if ((stmt->kind == STMT_EXIT && stmt->depth >= depth) ||
            (stmt->kind == STMT_CYCLE && stmt->depth > depth))
            return true;
        for (int k = 0; stmt_block(stmt, k); k++)
            if (ends_loop(*stmt_block(stmt, k), depth + stmt_is_loop(stmt)))
                return true;
    }
    return false;
}

/* An inner loop evaluates its bounds again for the value that it leaves in its variable. */
static Verdict check_cut(Spmd *spmd, const Stmt *root, const Cut *cut)
{
    const Stmt *loop = cut->loop;
    const GPtrArray *written = variables_written(spmd->arena, loop->loop.body);
    Verdict verdict = allow();

    if (ends_loop(loop->loop.body, 0))
        return decline(spmd->arena, loop->span, "the %s loop may end early",
                       loop->loop.variable->name);
    if (loop != root &&
        !expr_is_invariant(loop_trips(spmd->arena, &loop->loop), loop_changes(spmd->arena, loop)))
        return decline(spmd->arena, loop->span, "the %s loop changes its own bounds",
                       loop->loop.variable->name);
    for (guint i = 0; verdict.allowed && i < written->len; i++)
        if (((const Symbol *)written->pdata[i])->rank == 0)
            verdict = check_scalar(spmd, root, cut, written->pdata[i]);
    return verdict;
}

/* Whether the other ranks need what the nest stores in it. */
static bool is_put_out(Spmd *spmd, const Stmt *root, const Symbol *array)
{
    return symbol_is_mapped(array) ||
           (!is_new(spmd, root, array) && !is_own_temporary(spmd, root, array) &&
            live_after(spmd->region, root, array));
}

static Verdict check_outside(Spmd *spmd, const Stmt *root, const Stmt *loop)
{
    const GPtrArray *written = written_by(spmd, root);

    for (guint i = 0; i < written->len && loop != root; i++) {
        const Symbol *array = written->pdata[i];

        if (array->rank > 0 && is_put_out(spmd, root, array) &&
            is_written_outside(spmd, root, loop, array))
            return decline(spmd->arena, loop->span, "%s is written outside the %s loop",
                           array->name, loop->loop.variable->name);
    }
    return allow();
}

Verdict trips_may_run_apart(Spmd *spmd, const Stmt *root, const Cut *cut)
{
    Verdict verdict = check_outside(spmd, root, cut->loop);

    if (verdict.allowed)
        verdict = check_cut(spmd, root, cut);
    return verdict.allowed ? arrays_stay_within_trips(spmd, root, cut->loop) : verdict;
}

/* For an inner loop, that is as if its ranges were taken by a loop around the root. */
bool trips_may_run_in_turn(Spmd *spmd, const Stmt *root, const Stmt *loop)
{
    const GPtrArray *edges = dependences_of(spmd->region, root, DEPS_ARRAYS)->edges;

    if (loop == root)
        return true;
    for (guint i = 0; i < edges->len; i++)
        if (!dep_level(edges->pdata[i], loop) || dep_may_be(edges->pdata[i], loop, DIR_GREATER))
            return false;
    return check_outside(spmd, root, loop).allowed &&
           check_cut(spmd, root, &(Cut){.loop = loop}).allowed;
}

/* ---- The nest as a whole ---- */

static bool is_reduced_in_cuts(Spmd *spmd, const Nest *nest, const Symbol *variable,
                               Reduction *reduction)
{
    bool across =
        variable->rank == 0 && nest->count > 0 && is_reduced(spmd, nest->root, variable, reduction);

    for (int i = 0; i < nest->count; i++) {
        const Stmt *loop = nest->cuts[i].loop;

        if (is_written_outside(spmd, nest->root, loop, variable))
            return false;
        if (variable->rank > 0 && !across)
            across = is_accumulated_across(spmd, nest->root, loop, variable, reduction);
    }
    return across;
}

/* Only the array's own name goes through its window. */
static bool is_reached_otherwise(Spmd *spmd, const Stmt *root, const Symbol *variable)
{
    const GArray *accesses = accesses_of(spmd->arena, block_of(spmd->arena, (Stmt *)root));

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable == variable
                ? variable->rank > 0 && (!access->expr || access->expr->kind == EXPR_WHOLE)
                : !symbol_is_bound(access->variable) &&
                      variables_overlap(access->variable, variable))
            return true;
    }
    return false;
}

static bool settle_array(Spmd *spmd, Nest *nest, const Symbol *array)
{
    bool handed_on =
        nest->sharing == SHARING_IN_TURN && !is_work_array(spmd, nest->cuts[0].loop, array);

    if (symbol_is_mapped(array) || (!handed_on && !is_put_out(spmd, nest->root, array)))
        return true;
    g_ptr_array_add(nest->outputs, (void *)array);
    return has_known_bounds(array) && has_plain_bytes(array);
}

static bool settle_scalar(Spmd *spmd, Nest *nest, const Symbol *scalar)
{
    const Stmt *root = nest->root;
    bool live = live_after(spmd->region, root, scalar);
    bool carried =
        nest->sharing == SHARING_IN_TURN && nest->cuts[0].loop == root &&
        (live || scalar == root->loop.variable || read_before_written(root->loop.body, scalar));

    if (carried)
        g_ptr_array_add(nest->carried, (void *)scalar);
    if (live)
        g_ptr_array_add(nest->shared, (void *)scalar);
    return (!carried && !live) || has_plain_bytes(scalar);
}

Verdict settle_variables(Spmd *spmd, Nest *nest)
{
    const Stmt *root = nest->root;
    const GPtrArray *written = written_by(spmd, root);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *variable = written->pdata[i];
        Reduction reduction;

        if (is_own_temporary(spmd, root, variable))
            continue;
        if (is_reached_otherwise(spmd, root, variable))
            return decline(spmd->arena, root->span,
                           "%s, which it writes, may be reached by another name", variable->name);
        if (is_reduced_in_cuts(spmd, nest, variable, &reduction))
            g_array_append_val(nest->reductions, reduction);
        else if (!(variable->rank > 0 ? settle_array : settle_scalar)(spmd, nest, variable))
            return decline(spmd->arena, root->span,
                           "what it stores in %s cannot be sent to the other ranks",
                           variable->name);
    }
    return allow();
}
