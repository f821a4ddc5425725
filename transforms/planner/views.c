/* A view (frontend/part.h) is an array with a name of its own, which counts as distinct from every
 * other until the overlap tests say otherwise, as an argument does:
 *
 *     DO I = 1, N                            IF (STRIDE(P,1) .EQ. 1 .AND. APART(P, D)) THEN
 *        P(I) = TILES(T)%D(I)       =>          DO I = 1, N
 *                                                  P(I) = D(I)
 *
 * The tests and the helper's call follow each path before the loop would. So a path that could
 * fail, by a null pointer or a subscript, has to be one that the loop is sure
 * to follow too. */
#include "transforms/planner/views.h"

#include "analysis/access.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/guard/control.h"
#include "transforms/loops.h"

typedef struct {
    Region *region;
    Arena *arena;
    const Control *control;
    GPtrArray *followed; /* of Expr: the paths that are known to be safe */
    GPtrArray *entries;  /* of Expr: that the loops on the way to them run */
    GPtrArray *views;    /* of Symbol */
    Verdict verdict;
} Viewer;

static void refuse(Viewer *viewer, const Expr *reference, const char *cause)
{
    if (viewer->verdict.allowed)
        viewer->verdict = decline(viewer->arena, reference->span, "%s %s",
                                  fortran_expr(viewer->arena, reference), cause);
}

/* ---- Paths that could fail ---- */

/* What holds the reference's storage or descriptor: a structure, or NULL. */
static const Expr *holder_of(Arena *arena, const Expr *reference)
{
    const Symbol *symbol = reference->symbol;

    if (symbol_is_bound(symbol)) {
        symbol = symbol->part->of;
        return symbol->part ? expr_reference(arena, symbol->part->of, reference->operands) : NULL;
    }
    return symbol->part ? expr_parent(arena, reference) : NULL;
}

/* The part of the reference that is read before the loop runs, if reading it could fail. Of its
 * outer subscripts only the last `fixed` are. */
static const Expr *peril_of(Arena *arena, const Expr *reference, int fixed)
{
    const Symbol *symbol = reference->symbol;

    if (symbol_is_dynamic(symbol) && symbol_own_rank(symbol) == 0 && reference->count <= fixed)
        return reference;

    const Expr *holder = holder_of(arena, reference);

    if (!holder)
        return NULL;
    return holder->count > 0 && holder->count <= fixed ? holder : peril_of(arena, holder, fixed);
}

static bool leads_through(Arena *arena, const Expr *reference, const Expr *peril)
{
    if (peril->kind == EXPR_NAME && !peril->symbol->part)
        return symbol_root(reference->symbol) == peril->symbol;
    for (; reference; reference = holder_of(arena, reference))
        if (expr_equal(reference, peril))
            return true;
    return false;
}

static bool evaluates(Arena *arena, const Expr *expr, const Expr *peril)
{
    bool lazy = expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR);

    /* A scalar POINTER or ALLOCATABLE may be passed when it leads nowhere. */
    for (int i = 0; expr->kind == EXPR_CALL && i < expr->count; i++)
        if (expr->operands[i]->count > 0 && evaluates(arena, expr->operands[i], peril) &&
            !symbol_is_dynamic(peril->symbol))
            return true;
    if (expr->kind == EXPR_CALL)
        return false;
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_MERGE)
        return evaluates(arena, expr->operands[2], peril);
    for (int i = 0; i < (lazy ? 1 : expr->count); i++)
        if (evaluates(arena, expr->operands[i], peril))
            return true;
    return expr_is_reference(expr) && leads_through(arena, expr, peril);
}

static bool jumps(const Stmt *stmt)
{
    return !stmt_falls_through(stmt);
}

static bool statement_evaluates(Arena *arena, const Stmt *stmt, const Expr *peril)
{
    if (stmt->kind == STMT_ASSIGN)
        return evaluates(arena, stmt->assign.target, peril) ||
               evaluates(arena, stmt->assign.value, peril);
    if (stmt->kind == STMT_CALL)
        return evaluates(arena, stmt->value, peril);
    if (stmt->kind == STMT_DO)
        return evaluates(arena, stmt->loop.first, peril) ||
               evaluates(arena, stmt->loop.last, peril);
    return stmt->kind == STMT_IF && evaluates(arena, stmt->branch.condition, peril);
}

/* Whether the block is sure to follow the path, once the loops on the way are known to run. Those
 * are added to `loops`, innermost first. */
static bool follows(const Viewer *viewer, Block block, const Expr *peril, GPtrArray *loops)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (statement_evaluates(viewer->arena, stmt, peril))
            return true;
        if (stmt->kind == STMT_DO &&
            expr_is_invariant(loop_runs(viewer->arena, &stmt->loop), viewer->control->written) &&
            follows(viewer, stmt->loop.body, peril, loops)) {
            g_ptr_array_add(loops, (void *)stmt);
            return true;
        }
        if (block_find(block_slice(block, i, i + 1), jumps))
            return false;
    }
    return false;
}

/* A loop's bounds are read where the source would read them, after the tests of those around it. */
static void secure(Viewer *viewer, const Expr *reference, int fixed)
{
    const Expr *peril = peril_of(viewer->arena, reference, fixed);
    GPtrArray *loops = arena_list(viewer->arena);

    if (!peril)
        return;
    for (guint i = 0; i < viewer->followed->len; i++)
        if (expr_equal(viewer->followed->pdata[i], peril))
            return;
    if (!follows(viewer, viewer->control->block, peril, loops)) {
        refuse(viewer, reference, "may not exist where the loop does not use it");
        return;
    }
    g_ptr_array_add(viewer->followed, (void *)peril);
    for (guint i = loops->len; i-- > 0;)
        tests_include(viewer->entries,
                      loop_runs(viewer->arena, &((const Stmt *)loops->pdata[i])->loop));
}

/* ---- Views ---- */

static bool is_descriptor_stride(const Expr *stride)
{
    return stride && stride->kind == EXPR_NAME && symbol_is_bound(stride->symbol);
}

/* Addresses must rise with every subscript, for a box's corners to bound it. */
static void assume_rising(const Viewer *viewer, const Symbol *array, bool adjacent)
{
    Arena *arena = viewer->arena;
    const Symbol *presence = symbol_root(array)->presence;
    const Expr *test = expr_logical(arena, true);

    for (int d = 0; d < array->rank; d++) {
        const Expr *stride = symbol_stride(array, d);

        if (stride)
            test = expr_binary(arena, OP_AND, test,
                               expr_binary(arena, d == 0 && adjacent ? OP_EQ : OP_GE, stride,
                                           expr_integer(arena, stride->type, 1)));
    }
    if (presence)
        test =
            expr_binary(arena, OP_OR, expr_unary(arena, OP_NOT, expr_name(arena, presence)), test);
    region_assume(viewer->region, test);
}

static const Symbol *known_view(const Viewer *viewer, const Expr *reference, int count)
{
    for (guint i = 0; i < viewer->views->len; i++) {
        const Symbol *view = viewer->views->pdata[i];
        bool same =
            view->part->of == reference->symbol && view->rank == reference->symbol->rank - count;

        for (int k = 0; same && k < count; k++)
            same = expr_equal(view->part->fixed[k], reference->operands[view->rank + k]);
        if (same)
            return view;
    }
    return NULL;
}

static bool has_loose_strides(const Symbol *symbol)
{
    for (; symbol; symbol = symbol->part ? symbol->part->of : NULL)
        if (symbol_has_descriptor(symbol) || symbol_is_dynamic(symbol))
            return !symbol->allocatable && !symbol->contiguous;
    return false;
}

/* With the last `count` subscripts fixed; NULL if that leaves it jagged. */
static const Symbol *view_of(const Viewer *viewer, const Expr *reference, int count)
{
    const Symbol *symbol = reference->symbol, *view = known_view(viewer, reference, count);
    const Expr *const *fixed = count > 0 ? reference->operands + reference->count - count : NULL;

    if (view || !(view = symbol_view(viewer->arena, symbol, count, fixed, false)))
        return view;

    bool adjacent = view->rank > 0 && is_descriptor_stride(symbol_stride(view, 0));

    if (has_loose_strides(symbol))
        assume_rising(viewer, view, adjacent);
    if (adjacent)
        view = symbol_view(viewer->arena, symbol, count, fixed, true);
    g_ptr_array_add(viewer->views, (void *)view);
    return view;
}

/* How many of the outer subscripts, from the last, stand still. Where the loop stores into a
 * component that lies at even strides, they stay subscripts, which the analysis can compare. */
static int count_fixed(const Viewer *viewer, const Expr *reference)
{
    const Symbol *symbol = reference->symbol;
    int outer = symbol->rank - symbol_own_rank(symbol), count = 0;

    if (!symbol_is_jagged(symbol) && list_has(viewer->control->written, symbol))
        return 0;
    while (count < outer && reference->operands[reference->count - 1 - count]->kind != EXPR_RANGE &&
           expr_is_invariant(reference->operands[reference->count - 1 - count],
                             viewer->control->written))
        count++;
    return count;
}

static bool needs_view(const Symbol *symbol, int count)
{
    return count > 0 || symbol_is_jagged(symbol) || symbol_is_through_pointer(symbol) ||
           (symbol->rank > 0 && has_loose_strides(symbol));
}

static const Expr *respell(const Expr *expr, void *data);

/* All of an array that has a descriptor, as a section. */
static const Expr *all_of(Arena *arena, const Expr *whole)
{
    const Symbol *array = whole->symbol;
    int own = symbol_own_rank(array);
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, array->rank);

    for (int d = 0; d < own; d++) {
        Dimension bounds = array->dimensions[d];

        if (symbol_is_jagged(array))
            bounds = (Dimension){expr_bound(arena, whole, PART_LOWER, d, INTEGER_TYPE),
                                 expr_bound(arena, whole, PART_UPPER, d, INTEGER_TYPE)};
        subscripts[d] =
            expr_range(arena, bounds.lower, bounds.upper, expr_integer(arena, INTEGER_TYPE, 1));
    }
    for (int d = own; d < array->rank; d++)
        subscripts[d] = whole->operands[d - own];

    Expr *section = (Expr *)expr_section(arena, array, subscripts);

    section->span = whole->span;
    return section;
}

/* An OPTIONAL dummy would take an unallocated array for an absent one. */
static const Expr *respell_call(Viewer *viewer, const Expr *call)
{
    Expr *made = arena_copy(viewer->arena, call, sizeof *call);

    made->operands = NEW_ARRAY(viewer->arena, const Expr *, call->count);
    for (int i = 0; i < call->count; i++) {
        const Expr *actual = call->operands[i];
        bool takes_data = argument_keeps_place(call, i);

        if (expr_is_reference(actual) && takes_data &&
            ((const Symbol *)call->symbol->interface->dummies->pdata[i])->optional &&
            (symbol_is_dynamic(actual->symbol) || actual->symbol->optional))
            refuse(viewer, actual, "may be passed on as absent");
        if (actual->kind == EXPR_WHOLE && takes_data && symbol_own_rank(actual->symbol) > 0)
            actual = all_of(viewer->arena, actual);
        made->operands[i] = expr_rewrite(viewer->arena, actual, respell, viewer);
    }
    return made;
}

static const Expr *respell(const Expr *expr, void *data)
{
    Viewer *viewer = data;

    if (expr->kind == EXPR_CALL)
        return respell_call(viewer, expr);
    if (!expr_is_reference(expr) || expr->symbol->kind != SYMBOL_VARIABLE)
        return NULL;
    if (expr->kind == EXPR_WHOLE || expr->type.base == TYPE_DERIVED ||
        (expr->count < expr->symbol->rank && needs_view(expr->symbol, 0))) {
        refuse(viewer, expr, "is used as a whole");
        return expr;
    }
    int count = count_fixed(viewer, expr);

    secure(viewer, expr, count);
    if (!viewer->verdict.allowed || !needs_view(expr->symbol, count))
        return NULL;

    const Symbol *view = view_of(viewer, expr, count);

    if (!view) {
        refuse(viewer, expr, "lies in another allocation from trip to trip");
        return expr;
    }
    const Expr *own = expr_rewrite_operands(viewer->arena, expr, respell, viewer);
    Expr *made = (Expr *)(expr->kind == EXPR_SECTION ? expr_section : expr_reference)(
        viewer->arena, view, own->operands);

    made->span = expr->span;
    return made;
}

/* No test can tell a view from what a procedure reaches by itself. */
static void check_calls(Viewer *viewer)
{
    const Control *control = viewer->control;

    for (guint i = 0; i < control->accesses->len; i++) {
        const Access *access = &g_array_index(control->accesses, Access, i);

        for (guint k = 0; !access->expr && stmt_calls(access->stmt) && k < viewer->views->len;
             k++) {
            const Symbol *viewed = ((const Symbol *)viewer->views->pdata[k])->part->of;

            if (viewer->verdict.allowed && variables_overlap(access->variable, viewed) &&
                (access->write || list_has(control->written, viewed)))
                viewer->verdict =
                    decline(viewer->arena, access->stmt->span,
                            "a procedure that it calls may reach %s by itself", viewed->name);
        }
    }
}

static bool allocates_temporary(const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && stmt->value->kind == EXPR_INTRINSIC &&
           stmt->value->intrinsic == INTRINSIC_ALLOCATE && stmt->value->operands[0]->symbol->made;
}

static bool is_plain(const Access *access)
{
    const Symbol *symbol = access->variable;

    return (access->certain || !(symbol->allocatable || symbol->optional)) && !symbol->part &&
           !symbol->pointer && !symbol->assumed_shape &&
           (!symbol->allocatable || symbol->rank > 0) && symbol->type.base != TYPE_DERIVED;
}

Verdict region_take_views(Region *region)
{
    Arena *arena = region->arena;
    const Control *control = control_of(arena, region->body);
    Viewer viewer = {
        region, arena, control, arena_list(arena), arena_list(arena), arena_list(arena), allow()};
    const Stmt *allocation = block_find(region->body, allocates_temporary);
    bool plain = true;

    if (allocation)
        return decline(arena, allocation->span,
                       "each trip allocates a temporary for an intermediate value");
    for (guint i = 0; i < control->accesses->len; i++)
        plain &= is_plain(&g_array_index(control->accesses, Access, i));
    if (!plain)
        region->body = block_copy(arena, region->body, respell, &viewer);
    check_calls(&viewer);
    if (viewer.entries->len > 0)
        region->entered = tests_joined(arena, expr_logical(arena, true), viewer.entries);
    return viewer.verdict;
}
