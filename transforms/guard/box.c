/* The box of subscripts within which some statements touch an array. */
#include "transforms/guard/box.h"

#include "analysis/reach.h"
#include "frontend/build.h"
#include "transforms/loops.h"

static bool widen(Ranges *ranges, Arena *arena, const Access *access, Dimension *box)
{
    const Symbol *array = access->variable;
    const Expr *offsets[2] = {NULL, NULL};
    bool is_section = access->expr && access->expr->kind == EXPR_SECTION;

    if (!access->expr || access->expr->kind == EXPR_SUBSTRING ||
        (!access->certain && !is_section &&
         !access_reach(arena, access, &offsets[END_LOW], &offsets[END_HIGH])) ||
        (access->certain && access->expr->kind != EXPR_ELEMENT))
        return false;
    for (int d = 0; d < array->rank; d++)
        for (End end = END_LOW; end <= END_HIGH; end++) {
            const Expr **far = end == END_LOW ? &box[d].lower : &box[d].upper;
            const Expr *own = is_section ? section_end(arena, access->expr, d, end == END_HIGH)
                              : access->expr->kind == EXPR_ELEMENT ? access->expr->operands[d]
                                                                   : array->dimensions[d].lower;

            if (d == 0 && offsets[end])
                own = expr_binary(arena, OP_ADD, own, offsets[end]);
            own = range_end(ranges, access->stmt, own, end);
            if (!own)
                return false;
            *far = *far ? range_outermost(arena, *far, own, end) : own;
        }
    return true;
}

/* An arm of MERGE, or the right side of .AND.: a pass over its subscripts might read too far. */
static bool may_be_skipped(Arena *arena, const Access *access)
{
    Stmt own = *access->stmt;

    if (!access->certain || !access->expr || own.kind == STMT_DO)
        return false;
    if (own.kind == STMT_IF)
        own.branch.then = NO_STATEMENTS;
    return !block_always_accesses(arena, block_of(arena, &own), access->expr);
}

const Dimension *array_box(Ranges *ranges, const Control *control, const Symbol *array)
{
    Dimension *box = NEW_ARRAY(control->arena, Dimension, array->rank);

    for (guint i = 0; i < control->accesses->len; i++) {
        const Access *access = &g_array_index(control->accesses, Access, i);

        if (access->variable == array && access->stmt->kind != STMT_IO &&
            !widen(may_be_skipped(control->arena, access) ? ranges_new(control, NULL) : ranges,
                   control->arena, access, box))
            return NULL;
    }
    return box;
}
