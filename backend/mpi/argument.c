/* The arrays that a call passes, and what stands in for them. */
#include "backend/mpi/argument.h"

#include "backend/mpi/arrays.h"
#include "transforms/loops.h"

bool is_intrinsic(const Expr *expr, Intrinsic intrinsic)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == intrinsic;
}

const Expr *array_passed(const Expr *argument)
{
    if (is_intrinsic(argument, INTRINSIC_COPY_IN) ||
        is_intrinsic(argument, INTRINSIC_COPY_DESCRIBED))
        return argument->operands[1];
    return argument->kind == EXPR_SECTION || argument->kind == EXPR_WHOLE ||
                   (argument->kind == EXPR_NAME && argument->symbol->kind == SYMBOL_VARIABLE &&
                    argument->symbol->rank > 0)
               ? argument
               : NULL;
}

const Expr **call_in(Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        return &stmt->assign.value;
    return is_intrinsic(stmt->value, INTRINSIC_RECEIVE) ? &stmt->value->operands[1] : &stmt->value;
}

Expr *with_own_operands(Arena *arena, const Expr *expr)
{
    Expr *copy = arena_copy(arena, expr, sizeof *expr);

    copy->operands = arena_copy(arena, expr->operands, sizeof(Expr *) * expr->count);
    return copy;
}

const Expr *emit_stand_in(Spmd *spmd, const Symbol *subject, const Expr *section, Dimension *bounds,
                          Block *out)
{
    Arena *arena = spmd->arena;
    Symbol model = {.name = subject->name, .type = section->type};
    const Symbol *map = made_variable(spmd, subject->name, "_MAP", LONG_TYPE);

    for (int d = 0; d < section->count; d++) {
        const Expr *range = section->operands[d];

        if (range->kind != EXPR_RANGE)
            continue;

        Dimension *own = &bounds[model.rank++];
        Loop loop = {
            .first = range->operands[0], .last = range->operands[1], .step = range->operands[2]};

        own->lower = own->lower ? own->lower : loop.first;
        own->upper = integer_binary(arena, OP_ADD, own->lower,
                                    expr_plus(arena, loop_trips(arena, &loop), -1));
    }
    add_set(spmd, out, map, new_array(spmd, &model, bounds));
    return by_value(spmd, name_expr(spmd, map));
}
