/* A version for the usual case of a stride or step that is known only at run time.
 *
 *     DO I = 1, N            IF (INC == 1) THEN
 *       A(I*INC) = 0   =>      DO I = 1, N: A(I) = 0
 *                            ELSE
 *                              DO I = 1, N: A(I*INC) = 0 */
#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/survey.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

static void add_stride(GPtrArray *strides, const Expr *stride, const GPtrArray *changes)
{
    if (stride && stride->kind == EXPR_NAME && stride->symbol->kind == SYMBOL_VARIABLE &&
        expr_is_invariant(stride, changes))
        list_include(strides, stride->symbol);
}

/* Whether a loop around this one steps through the subscript by one, so that this one goes from
 * column to column of a linearized matrix. */
static bool crosses_columns(const Region *region, const Stmt *loop, const Expr *subscript)
{
    const GPtrArray *around = region_loops_around(region, loop);

    for (guint i = 0; i < around->len; i++) {
        const Symbol *outer = ((const Stmt *)around->pdata[i])->loop.variable;

        if (expr_is_integer(affine_slope(region->arena, subscript, outer), 1))
            return true;
    }
    return false;
}

/* Of Symbol. */
static GPtrArray *strides_of(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const GArray *accesses = accesses_of(arena, loop->loop.body);
    const GPtrArray *changes = loop_changes(arena, loop);
    GPtrArray *strides = arena_list(arena);

    add_stride(strides, loop->loop.step, changes);
    for (guint i = 0; i < accesses->len; i++) {
        const Expr *element = g_array_index(accesses, Access, i).expr;

        if (element && element->kind == EXPR_ELEMENT &&
            !crosses_columns(region, loop, element->operands[0]))
            add_stride(strides, affine_slope(arena, element->operands[0], loop->loop.variable),
                       changes);
    }
    return strides;
}

typedef struct {
    const GPtrArray *strides;
    bool found;
} Search;

static bool find_comparison_with_one(const Expr *expr, void *data)
{
    Search *search = data;

    search->found |= expr->kind == EXPR_BINARY && expr->op == OP_EQ &&
                     expr->operands[0]->kind == EXPR_NAME &&
                     expr_is_integer(expr->operands[1], 1) &&
                     list_has(search->strides, expr->operands[0]->symbol);
    return true;
}

const Expr *unit_stride_test(const Region *region, const Stmt *loop)
{
    Search search = {strides_of(region, loop), false};
    const Stmt *source = stmt_source(loop);

    if (search.strides->len == 0)
        return NULL;

    const GPtrArray *around = survey_ancestors(region->arena, region->facts, region->unit, source);

    for (guint i = 0; i < around->len; i++) {
        const Stmt *stmt = around->pdata[i];

        if (stmt->kind == STMT_IF &&
            survey_place(region->facts, region->unit, stmt->branch.otherwise, source) >= 0)
            expr_walk(stmt->branch.condition, find_comparison_with_one, &search);
        if (search.found)
            return stmt->branch.condition;
    }
    return NULL;
}

Verdict unit_stride_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain_or_exits(region, loop);

    if (!verdict.allowed)
        return verdict;
    if (strides_of(region, loop)->len == 0)
        return decline(region->arena, loop->span, "no step or stride is a variable");
    if (unit_stride_test(region, loop))
        return decline(region->arena, loop->span, "the source has a version for unit stride");
    return verdict;
}

void unit_stride_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const GPtrArray *strides = strides_of(region, loop);
    const Expr *test = expr_logical(arena, true);
    Block general = block_of(arena, loop_with_body(arena, loop, loop->loop.body)), unit = general;

    for (guint i = 0; i < strides->len; i++) {
        const Symbol *stride = strides->pdata[i];
        const Expr *one = expr_integer(arena, stride->type, 1);

        test = expr_binary(arena, OP_AND, test,
                           expr_binary(arena, OP_EQ, expr_name(arena, stride), one));
        unit = block_substitute(arena, unit, stride, one);
    }
    region_replace(region, loop, block_if(arena, loop, test, block_folded(arena, unit), general),
                   "unit-stride");
}
