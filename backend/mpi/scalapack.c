/* The library takes a matrix as four arguments, A, IA, JA and DESCA. The call is written as the
 * library's manual has it, and gets a piece for each A, with its descriptor filled in. */
#include "backend/mpi/scalapack.h"

#include "analysis/facts.h"
#include "backend/mpi/argument.h"

#include <string.h>

enum { DESCRIPTOR_PLACE = 3, DESCRIPTOR_LENGTH = 9 };

static bool is_integer(const Expr *argument, bool array)
{
    return type_equal(argument->type, INTEGER_TYPE) && (array_passed(argument) != NULL) == array;
}

static bool starts_matrix(const Expr *call, int index)
{
    const Expr *const *from = call->operands + index;

    return index + DESCRIPTOR_PLACE < call->count && array_passed(from[0]) &&
           is_integer(from[1], false) && is_integer(from[2], false) &&
           is_integer(from[DESCRIPTOR_PLACE], true);
}

bool is_scalapack(const Spmd *spmd, const Expr *call)
{
    const char *name = call->symbol->name;

    if (name[0] != 'P' || !name[1] || !strchr("SDCZI", name[1]) || call->symbol->dummy ||
        call->symbol->label || facts_callee(spmd->facts, call->symbol))
        return false;
    for (int i = 0; i < call->count; i++)
        if (starts_matrix(call, i) && expr_is_mapped(array_passed(call->operands[i])))
            return true;
    return false;
}

void note_scalapack_call(Spmd *spmd, const Expr *call)
{
    Note *note = add_note(spmd, SHARING_PARALLEL, "ScaLAPACK gets each rank's pieces");

    for (int i = 0; i < call->count; i++)
        if (starts_matrix(call, i))
            add_message(
                note, MESSAGE_REMAP, SENT_BEFORE, array_passed(call->operands[i])->symbol,
                "there and back, unless it is cyclic in the library's square blocks already");
}

/* In these, the array after the first descriptor has an element for each row of the matrix. */
static bool takes_pivots(const char *name)
{
    return g_strv_contains((const char *[]){"GESV", "GETRF", "GETRS", "GETRI", "GETF2", NULL},
                           name + 2);
}

/* Returns the stand-in's map. With a `matrix`, it is a vector of pivots for that. */
static const Expr *pass_piece(Spmd *spmd, const Expr **argument, const Expr *model, bool pivots,
                              Block *out, Block *after)
{
    const Expr *array = array_passed(*argument);
    Dimension bounds[MOST_MAPPED_DIMENSIONS] = {0};

    if (array->symbol->rank > (pivots ? 1 : 2) ||
        !array->symbol->dimensions[array->symbol->rank - 1].upper) {
        diagnose_error(spmd->diagnostics, spmd->span,
                       "ScaLAPACK needs %s to be a vector or a matrix whose bounds are known",
                       array->symbol->name);
        return model;
    }

    const Expr *section = array->kind == EXPR_SECTION ? array : all_of(spmd, array);
    const Expr *map = emit_stand_in(spmd, array->symbol, section, bounds, out),
               *yes = expr_logical(spmd->arena, true);
    const Symbol *view = new_view(spmd, "PIECE", array->type, bounds[1].lower ? 2 : 1);

    if (pivots)
        emit(spmd, out, "hpf_for_pivots", map, model, NULL);
    else
        emit(spmd, out, "hpf_for_scalapack", map, model ? model : number(spmd, 0), section, NULL);
    emit(spmd, out, "hpf_associate", map, section, yes, yes, NULL);
    emit(spmd, out, pivots ? "hpf_pivot_piece" : "hpf_piece", map, descriptor_of(spmd, view), NULL);
    emit(spmd, after, "hpf_forget", descriptor_of(spmd, view), NULL);
    emit(spmd, after, "hpf_release", map, NULL);
    *argument = name_expr(spmd, view);
    return map;
}

/* Some results are right only on the ranks that hold the operand, and the first always does. */
static void share_scalars(Spmd *spmd, const Stmt *stmt, const Expr *call, Block *out)
{
    for (int i = 0; i < call->count; i++) {
        const Expr *scalar = call->operands[i];

        if (scalar->kind == EXPR_NAME && scalar->symbol->kind == SYMBOL_VARIABLE &&
            scalar->symbol->rank == 0)
            emit(spmd, out, "hpf_tell", scalar, size_in_bytes(spmd, scalar), NULL);
    }
    if (stmt->kind == STMT_ASSIGN)
        emit(spmd, out, "hpf_tell", stmt->assign.target, size_in_bytes(spmd, stmt->assign.target),
             NULL);
    emit(spmd, out, "hpf_told", NULL);
}

void translate_scalapack_call(Spmd *spmd, Stmt *stmt, Block *out)
{
    const Expr *call = *call_in(stmt) = with_own_operands(spmd->arena, *call_in(stmt)),
               *model = NULL;
    Block after = NO_STATEMENTS;

    for (int i = 0; i < call->count; i++) {
        if (!starts_matrix(call, i))
            continue;

        const Expr *descriptor = call->operands[i + DESCRIPTOR_PLACE];
        int64_t length = descriptor->kind == EXPR_NAME ? symbol_elements(descriptor->symbol) : -1;

        if (length >= 0 && length < DESCRIPTOR_LENGTH)
            diagnose_error(spmd->diagnostics, descriptor->span, "a descriptor needs %d elements",
                           DESCRIPTOR_LENGTH);

        const Expr *map = pass_piece(spmd, &call->operands[i], model, false, out, &after);

        if (!map)
            return;
        emit(spmd, out, "hpf_scalapack_descriptor", map, descriptor, NULL);
        i += DESCRIPTOR_PLACE;
        if (!model && takes_pivots(call->symbol->name) && i + 1 < call->count &&
            is_integer(call->operands[i + 1], true))
            pass_piece(spmd, &call->operands[++i], map, true, out, &after);
        model = model ? model : map;
    }
    add_stmt(spmd, out, stmt);
    block_append(spmd->arena, out, after);
    share_scalars(spmd, stmt, call, out);
}
