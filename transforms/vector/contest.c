#include "transforms/vector/contest.h"

#include "frontend/build.h"
#include "frontend/walk.h"

typedef struct {
    const Symbol *best;
    const Stmt *record; /* the assignment to it */
    Block arm;          /* that holds the assignment */
} Search;

static bool find_arm(Stmt *stmt, void *data)
{
    Search *search = data;

    for (int arm = 0; stmt->kind == STMT_IF && arm < 2; arm++) {
        const Block *block = stmt_block(stmt, arm);

        for (int i = 0; i < block->count; i++) {
            const Stmt *inner = block->items[i];

            if (inner->kind == STMT_ASSIGN && inner->assign.target->symbol == search->best)
                *search = (Search){search->best, inner, *block};
        }
    }
    return true;
}

const Contest *contest_of(const GPtrArray *recurrences, const Trip *settled, const Stmt *record)
{
    Arena *arena = settled->graph->arena;
    Block body = settled->loop->loop.body;
    Search search = {.best = record->assign.target->symbol};
    Contest *contest = NEW(arena, Contest);
    ValueKind operation = VALUE_CARRIED;

    block_walk(body, find_arm, &search);
    *contest = (Contest){search.best, OP_GT, variables_written(arena, search.arm)};
    for (guint i = 0; i < recurrences->len; i++) {
        const Recurrence *recurrence = recurrences->pdata[i];

        if (recurrence->order == 1 && recurrence->carried[0]->symbol == search.best)
            operation = recurrence_sole_operation(recurrence);
    }
    if ((operation != VALUE_MAX && operation != VALUE_MIN) || !search.record || settled->exits ||
        settled->carried->len > 0 || settled->bail->after)
        return NULL;
    for (int i = 0; i < search.arm.count; i++) {
        const Stmt *stmt = search.arm.items[i];

        if (stmt->kind != STMT_ASSIGN || stmt->assign.target->kind != EXPR_NAME ||
            !expr_is_invariant(stmt->assign.value, contest->scalars) ||
            list_has(settled->written, stmt->assign.target->symbol))
            return NULL;
    }
    for (guint i = 0; i < settled->written->len; i++)
        if (((const Symbol *)settled->written->pdata[i])->rank > 0)
            return NULL;

    /* Nothing but the one comparison may look at the running values. */
    GArray *accesses = accesses_of(arena, body);
    int reads = 0;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        reads += !access->write && list_has(contest->scalars, access->variable);
    }
    contest->beats = operation == VALUE_MAX ? OP_GT : OP_LT;
    return reads == 1 ? contest : NULL;
}

void contest_watch(Arena *arena, const Contest *contest, Stmt *loop, const Symbol *spoilt)
{
    Search search = {.best = contest->best};
    const Expr *best = expr_name(arena, contest->best);

    block_walk(loop->loop.body, find_arm, &search);

    Block watched = block_of(arena, stmt_copy(arena, search.record, NULL, NULL));
    Block mark = block_of(arena, stmt_set(arena, search.record, spoilt, expr_logical(arena, true)));
    const Expr *is_nan = expr_intrinsic(arena, INTRINSIC_ISNAN, LOGICAL_TYPE, 1, &best);

    block_add(arena, &watched, stmt_if(arena, search.record, is_nan, mark, NO_STATEMENTS));
    if (best->type.base == TYPE_REAL)
        block_replace(arena, &loop->loop.body, search.record, watched);
}
