/* A dummy that has a mapping gets a token for the whole array, and the procedure remaps it if it
 * must. Any other gets a window that every rank has, which is slow but right for any procedure. */
#include "backend/mpi/call.h"

#include "backend/mpi/argument.h"
#include "backend/mpi/extrinsic.h"
#include "backend/mpi/layout.h"
#include "backend/mpi/note.h"
#include "backend/mpi/scalapack.h"
#include "backend/mpi/value.h"
#include "backend/mpi/window.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

bool copies_back(const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && is_intrinsic(stmt->value, INTRINSIC_COPY_OUT) &&
           expr_is_mapped(stmt->value->operands[1]);
}

/* Whether the procedure only reads the one element. */
static bool takes_value(const Spmd *spmd, const Expr *call, int index)
{
    const Symbol *dummy = dummy_for(spmd, call, index);
    const Effects *effects = call->symbol->effects;

    return call->operands[index]->kind == EXPR_ELEMENT &&
           (call->symbol->kind != SYMBOL_PROCEDURE ||
            (dummy && dummy->rank == 0 &&
             (dummy->intent == INTENT_IN ||
              (effects && index < effects->count && !effects->arguments[index].written))));
}

bool call_needs_statement(const Spmd *spmd, const Expr *expr)
{
    if (is_intrinsic(expr, INTRINSIC_RECEIVE))
        expr = expr->operands[1];
    if (expr->kind != EXPR_CALL || expr->symbol->in_runtime)
        return false;
    for (int i = 0; i < expr->count; i++) {
        const Expr *array = array_passed(expr->operands[i]);
        const Symbol *dummy = dummy_for(spmd, expr, i);

        if ((expr_is_mapped(array ? array : expr->operands[i]) && !takes_value(spmd, expr, i)) ||
            (dummy && dummy->allocatable && symbol_is_mapped(dummy)))
            return true;
    }
    return is_extrinsic(expr);
}

/* ---- Tokens ---- */

static bool is_all_of_array(Spmd *spmd, const Expr *array)
{
    for (int d = 0; array->kind == EXPR_SECTION && d < array->count; d++) {
        const Expr *range = array->operands[d];
        Dimension bounds = array->symbol->dimensions[d];

        if (range->kind != EXPR_RANGE || !expr_is_integer(range->operands[2], 1) ||
            !expr_is_integer(
                integer_binary(spmd->arena, OP_SUBTRACT, range->operands[0], bounds.lower), 0) ||
            !expr_is_integer(
                integer_binary(spmd->arena, OP_SUBTRACT, range->operands[1], bounds.upper), 0))
            return false;
    }
    return true;
}

static void note_remapping(Spmd *spmd, const Symbol *actual, const Symbol *dummy)
{
    bool same = actual->rank == dummy->rank;

    if (!dummy->mapping || (!dummy->mapping->deals && !dummy->mapping->target))
        return;
    for (int d = 0; same && d < actual->rank; d++) {
        Placement own = placement_of(spmd, actual, d), wanted = placement_of(spmd, dummy, d);

        same = own.deal.kind == wanted.deal.kind && !own.deal.block == !wanted.deal.block;
    }
    if (!same)
        add_message(
            add_note(spmd, SHARING_PARALLEL, "the procedure wants another mapping"), MESSAGE_REMAP,
            SENT_BEFORE, actual,
            "up to a whole piece, in a message from each rank; and back, if it may have changed");
}

static void check_allocatable(Spmd *spmd, const Expr *actual, const Symbol *dummy, Block *before)
{
    if (symbol_is_mapped(dummy) != expr_is_mapped(actual))
        diagnose_error(
            spmd->diagnostics, actual->span,
            "an ALLOCATABLE dummy and its argument must both be distributed, or neither; %s is%s",
            actual->symbol->name, expr_is_mapped(actual) ? "" : " not");
    else if (dummy->intent == INTENT_OUT && expr_is_mapped(actual))
        emit(spmd, before, "hpf_deallocate", actual, NULL);
}

typedef struct {
    Spmd *spmd;
    Block *before, *after;
    GPtrArray *whole; /* of Expr: the sections that have become tokens */
} Passer;

static const Expr *token_for(const Passer *passer, const Expr *argument)
{
    Spmd *spmd = passer->spmd;
    const Expr *array = array_passed(argument);
    const Symbol *symbol = array->symbol;
    const Symbol *token = new_view(spmd, arena_printf(spmd->arena, "%s_TOKEN", symbol->name),
                                   symbol->type, symbol->rank);

    emit(spmd, passer->before, "hpf_token", map_of(spmd, symbol), descriptor_of(spmd, token), NULL);
    emit(spmd, passer->after, "hpf_forget", descriptor_of(spmd, token), NULL);
    g_ptr_array_add(passer->whole, (void *)array);
    return argument->kind == EXPR_SECTION || is_intrinsic(argument, INTRINSIC_COPY_DESCRIBED)
               ? all_of(spmd, name_expr(spmd, token))
               : name_expr(spmd, token);
}

static const Expr *with_tokens(const Passer *passer, const Expr *call, bool takes_any)
{
    Spmd *spmd = passer->spmd;
    Expr *made = with_own_operands(spmd->arena, call);

    for (int i = 0; i < call->count; i++) {
        const Expr *array = array_passed(call->operands[i]);
        const Symbol *dummy = dummy_for(spmd, call, i);

        if (array && dummy && dummy->allocatable) {
            check_allocatable(spmd, array, dummy, passer->before);
        } else if (array && expr_is_mapped(array) && is_all_of_array(spmd, array) &&
                   (takes_any || (dummy && symbol_is_mapped(dummy)))) {
            made->operands[i] = token_for(passer, call->operands[i]);
            if (dummy)
                note_remapping(spmd, array->symbol, dummy);
        } else if (expr_is_reference(call->operands[i]) && !takes_value(spmd, call, i)) {
            made->operands[i] =
                expr_rewrite_operands(spmd->arena, call->operands[i], fetch_element, spmd);
        } else if (!array) {
            made->operands[i] = with_elements_fetched(spmd, call->operands[i]);
        }
    }
    return made;
}

/* ---- The statement ---- */

static bool find_elements(const Expr *expr, void *found)
{
    if (expr->kind == EXPR_CALL && expr->symbol->in_runtime)
        return false;
    *(bool *)found |= expr_is_mapped(expr) && expr->kind != EXPR_WHOLE;
    return true;
}

static bool needs_windows(const Stmt *stmt)
{
    bool found = false;

    stmt_walk_exprs(stmt, find_elements, &found);
    return found;
}

static bool is_token_now(const Passer *passer, const Stmt *copying)
{
    for (guint i = 0; i < passer->whole->len; i++)
        if (expr_equal(passer->whole->pdata[i], copying->value->operands[1]))
            return true;
    return false;
}

void translate_call(Spmd *spmd, Block statements, Block *out)
{
    Arena *arena = spmd->arena;
    Stmt *stmt = stmt_rewrite(arena, statements.items[0], NULL, NULL);
    Block after = NO_STATEMENTS, own = block_of(arena, stmt);
    Passer passer = {spmd, out, &after, arena_list(arena)};
    const Expr *call = *call_in(stmt);
    bool extrinsic = is_extrinsic(call), scalapack = is_scalapack(spmd, call);
    Nest *nest = NULL;

    if (expr_has(call, EXPR_LABEL))
        diagnose_error(
            spmd->diagnostics, spmd->span,
            "alternate returns are not supported in a call that passes a distributed array");
    if (scalapack)
        note_scalapack_call(spmd, call);
    *call_in(stmt) = with_tokens(&passer, call, extrinsic || scalapack);
    for (int i = 1; i < statements.count; i++)
        if (!is_token_now(&passer, statements.items[i]))
            block_add(arena, &own, statements.items[i]);
    if (needs_windows(stmt)) {
        nest = nest_new(spmd, SHARING_EVERYWHERE, stmt);
        find_windows(spmd, nest, own, NULL);
        emit_description(spmd, nest, out)->obstacle = arena_printf(
            arena,
            "%s gets a part of a distributed array, or is not known here to take a distributed one",
            call->symbol->name);
        emit(spmd, out, "hpf_begin_together", NULL);
        for (int i = 0; i < own.count; i++)
            own.items[i] = stmt_in_windows(spmd, nest, own.items[i], NULL);
    }
    if (extrinsic)
        translate_extrinsic_call(spmd, own.items[0], out);
    else if (scalapack)
        translate_scalapack_call(spmd, own.items[0], out);
    else
        add_stmt(spmd, out, own.items[0]);
    block_append(arena, out, block_slice(own, 1, own.count));
    if (nest)
        emit_end(spmd, nest, out);
    block_append(arena, out, after);
}
