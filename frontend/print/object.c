/* Components, sections and the statements that manage memory, as Fortran. */
#include "frontend/part.h"
#include "frontend/print/text.h"
#include "frontend/walk.h"

/* ---- References ---- */

static const char *bound_text(Arena *arena, const Expr *bound)
{
    const Part *part = bound->symbol->part;
    const char *array = fortran_reference(arena, expr_of_whole(arena, part->of, bound->operands));
    const char *kind = bound->type.kind == 4 ? "" : ",KIND=8";

    if (part->kind == PART_LENGTH)
        return arena_printf(arena, "LEN(%s%s)", array, kind);
    if (part->kind == PART_STRIDE)
        return arena_printf(arena, "STRIDE(%s,%d)", array, part->dimension + 1);
    return arena_printf(arena, "%s(%s,%d%s)", part->kind == PART_LOWER ? "LBOUND" : "UBOUND", array,
                        part->dimension + 1, kind);
}

const char *fortran_reference(Arena *arena, const Expr *reference)
{
    reference = expr_without_view(arena, reference);

    const Symbol *symbol = reference->symbol;
    int own = symbol_own_rank(symbol);
    const char *text = symbol->name;

    if (symbol_is_bound(symbol))
        return bound_text(arena, reference);
    if (symbol->part && reference->count == 0 && own < symbol->rank)
        return text;
    if (symbol->part)
        text =
            arena_printf(arena, "%s%%%s", fortran_reference(arena, expr_parent(arena, reference)),
                         symbol->part->component->name);
    if (own == 0 || reference->count < symbol->rank)
        return text;
    return arena_printf(arena, "%s(%s)", text, fortran_subscripts(arena, reference->operands, own));
}

static const char *component_value(Arena *arena, const Symbol *component, const GArray *runs)
{
    const char *list = "";

    if (runs->len == 1)
        return fortran_expr(arena, g_array_index(runs, Initializer, 0).value);
    for (guint i = 0; i < runs->len; i++) {
        Initializer run = g_array_index(runs, Initializer, i);
        const char *value = fortran_expr(arena, run.value);

        if (run.count > 1)
            value = arena_printf(arena, "SPREAD(%s, 1, %d)", value, (int)run.count);
        list = arena_printf(arena, "%s%s%s", list, i > 0 ? ", " : "", value);
    }
    if (component->rank == 1)
        return arena_printf(arena, "[%s]", list);

    const char *shape = "";

    for (int i = 0; i < component->rank; i++)
        shape = arena_printf(arena, "%s%s%d", shape, i > 0 ? ", " : "",
                             (int)(component->dimensions[i].upper->integer -
                                   component->dimensions[i].lower->integer + 1));
    return arena_printf(arena, "RESHAPE([%s], [%s])", list, shape);
}

const char *fortran_structure(Arena *arena, const Expr *structure)
{
    const Record *record = structure->type.record;
    const char *list = "";

    for (guint i = 0; i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];

        if (structure->values[i] || component->pointer)
            list = arena_printf(arena, "%s%s%s=%s", list, list[0] ? ", " : "", component->name,
                                component->pointer
                                    ? "NULL()"
                                    : component_value(arena, component, structure->values[i]));
    }
    return arena_printf(arena, "%s(%s)", record->name, list);
}

/* ---- Statements ---- */

/* The object, with `count` bounds after it: pairs, or else lower ones. */
static const char *with_bounds(Arena *arena, const Expr *object, const Expr *const *bounds,
                               int count)
{
    const char *text = fortran_reference(arena, object);
    int rank = symbol_own_rank(object->symbol);

    for (int i = 0; i < rank && count >= rank; i++) {
        bool pairs = count >= 2 * rank;

        text = arena_printf(arena, "%s%s%s:%s%s", text, i > 0 ? "," : "(",
                            fortran_subscripts(arena, &bounds[pairs ? 2 * i : i], 1),
                            pairs ? fortran_subscripts(arena, &bounds[2 * i + 1], 1) : "",
                            i + 1 < rank ? "" : ")");
    }
    return text;
}

static const char *allocation_text(Arena *arena, const Expr *status, const Expr *const *operands,
                                   int count)
{
    return arena_printf(
        arena, "ALLOCATE(%s%s%s%s)",
        operands[0]->symbol->deferred_length
            ? arena_printf(arena, "CHARACTER(%s) :: ", fortran_expr(arena, operands[count - 1]))
            : "",
        with_bounds(arena, operands[0], operands + 1, count - 1), status ? ", STAT=" : "",
        status ? fortran_expr(arena, status) : "");
}

const char *fortran_memory(Arena *arena, const Expr *call)
{
    const Expr *const *operands = call->operands;

    switch (call->intrinsic) {
    case INTRINSIC_ALLOCATE:
        return allocation_text(arena, NULL, operands, call->count);
    case INTRINSIC_TRY_ALLOCATE:
        return allocation_text(arena, operands[0], operands + 1, call->count - 1);
    case INTRINSIC_DEALLOCATE:
        return arena_printf(arena,
                            operands[0]->symbol->part && symbol_root(operands[0]->symbol)->made
                                ? "IF (ALLOCATED(%1$s)) DEALLOCATE(%1$s)"
                                : "DEALLOCATE(%1$s)",
                            fortran_reference(arena, operands[0]));
    case INTRINSIC_MOVE_ALLOC:
        return arena_printf(arena, "CALL MOVE_ALLOC(%s)", fortran_list(arena, operands, 2));
    case INTRINSIC_POINT:
    case INTRINSIC_REMAP:
    case INTRINSIC_RECEIVE:
        return arena_printf(
            arena, "%s %s %s", with_bounds(arena, operands[0], operands + 2, call->count - 2),
            operands[0]->symbol->pointer ? "=>" : "=", fortran_expr(arena, operands[1]));
    case INTRINSIC_COPY_OUT: /* a Fortran compiler makes these copies itself */
        return "CONTINUE";
    case INTRINSIC_COPY_IN:
    case INTRINSIC_COPY_DESCRIBED:
        return fortran_reference(arena, operands[1]);
    default:
        return NULL;
    }
}
