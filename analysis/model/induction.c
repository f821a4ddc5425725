/* The INTEGER scalars whose values the model can follow through a loop. */
#include "analysis/model/induction.h"

#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

bool sets_integer(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_NAME &&
           stmt->assign.target->type.base == TYPE_INTEGER &&
           stmt->assign.target->symbol->rank == 0 && expr_is_pure(stmt->assign.value);
}

static bool is_increment(Arena *arena, const Stmt *stmt, const GPtrArray *written)
{
    if (!sets_integer(stmt))
        return false;

    Affine form = affine_of(arena, stmt->assign.value);
    bool found = false;

    for (int i = 0; i < form.count; i++) {
        if (form.terms[i].factor == 1 && expr_equal(form.terms[i].term, stmt->assign.target))
            found = true;
        else if (!expr_is_invariant(form.terms[i].term, written))
            return false;
    }
    return found;
}

GArray *inductions_of(Arena *arena, Symbolic *symbolic, Block body, const GPtrArray *written)
{
    Block others = NO_STATEMENTS;
    GArray *inductions = arena_array(arena, sizeof(Induction));

    if (block_has(body, STMT_CYCLE))
        return inductions;
    for (int i = 0; i < body.count; i++) {
        const Stmt *stmt = body.items[i];
        guint place = 0;

        if (!is_increment(arena, stmt, written)) {
            block_add(arena, &others, body.items[i]);
            continue;
        }

        Induction fresh = {
            stmt->assign.target->symbol, symbolic_value(symbolic, stmt->assign.target), {0}};

        while (place < inductions->len &&
               g_array_index(inductions, Induction, place).variable != fresh.variable)
            place++;
        if (place == inductions->len)
            g_array_append_val(inductions, fresh);

        Linear *increment = &g_array_index(inductions, Induction, place).increment;

        *increment = linear_add(arena, *increment, -1, fresh.start);
        *increment = linear_add(arena, *increment, 1, symbolic_value(symbolic, stmt->assign.value));
    }

    const GPtrArray *disturbed = inductions->len ? variables_written(arena, others) : NULL;

    for (guint i = inductions->len; i-- > 0;) {
        const Symbol *variable = g_array_index(inductions, Induction, i).variable;

        if (list_has(disturbed, variable) || (variable->storage && variable->storage->overlaid) ||
            symbol_may_be_target(variable) || variable->part)
            g_array_remove_index(inductions, i);
    }
    return inductions;
}
