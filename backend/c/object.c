/* POINTERs, ALLOCATABLEs and sections in C. backend/runtime/descriptors.h has what this names. */
#include "backend/c/object.h"

#include "backend/c/call.h"
#include "backend/c/lifetime.h"
#include "backend/c/names.h"
#include "backend/c/path.h"
#include "backend/c/procedure.h"
#include "backend/c/record.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/text.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

static bool is_call_of(const Expr *expr, Intrinsic intrinsic)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == intrinsic;
}

static Object object_of(CWriter *writer, const Expr *whole)
{
    return (Object){.symbol = whole->symbol,
                    .holder = c_holder(writer, c_without_effects(writer, whole))};
}

static const char *element_size(CWriter *writer, const Expr *reference)
{
    if (reference->type.base == TYPE_CHARACTER)
        return c_expr(writer, c_length(writer, reference));
    return c_concat(writer, "sizeof(", c_type(reference->type), ")");
}

/* ---- Descriptors ---- */

static int rank_of(const Expr *array)
{
    int ranges = 0;

    for (int i = 0; i < array->count; i++)
        ranges += array->operands[i]->kind == EXPR_RANGE;
    return array->kind == EXPR_SECTION ? ranges : symbol_own_rank(array->symbol);
}

static const char *axis_of(CWriter *writer, const Expr *first, int dimension, const Expr *range)
{
    const Expr *step = range->operands[2];
    Loop loop = {.first = range->operands[0], .last = range->operands[1], .step = step};
    const char *stride = c_path_stride(writer, first, dimension);

    if (strcmp(stride, "1") == 0)
        stride = c_expr(writer, step);
    else if (!expr_is_integer(step, 1))
        stride = c_concat(writer, c_operand(writer, step), " * ", stride);
    return c_concat(writer, "AXIS_OF(", c_expr(writer, loop_trips(writer->arena, &loop)), ", ",
                    stride, ")");
}

static const char *section_text(CWriter *writer, const Expr *section)
{
    const Expr **subscripts = NEW_ARRAY(writer->arena, const Expr *, section->count);
    const char *axes = "";

    section = c_without_effects(writer, section);
    for (int i = 0; i < section->count; i++) {
        const Expr *subscript = section->operands[i];

        subscripts[i] = subscript->kind == EXPR_RANGE ? subscript->operands[0] : subscript;
    }

    const Expr *first = expr_element(writer->arena, section->symbol, subscripts);

    for (int i = 0; i < section->count; i++)
        if (section->operands[i]->kind == EXPR_RANGE)
            axes = c_concat(writer, axes, ", ", axis_of(writer, first, i, section->operands[i]));
    return c_concat(writer, "ARRAY_SECTION(", c_array_tag(writer, section->type, rank_of(section)),
                    ", ", c_start(writer, first), ", ", element_size(writer, first), axes, ")");
}

/* A helper has only the elements and the bounds of an assumed-shape array. */
static const Expr *all_of(CWriter *writer, const Symbol *array)
{
    Arena *arena = writer->arena;
    const Expr **ranges = NEW_ARRAY(arena, const Expr *, array->rank);

    for (int i = 0; i < array->rank; i++)
        ranges[i] = expr_range(arena, c_shape(writer, array)->lower[i], array->dimensions[i].upper,
                               expr_integer(arena, INTEGER_TYPE, 1));
    return expr_section(arena, array, ranges);
}

/* The address of the descriptor or the pointer. */
static const char *object_address(CWriter *writer, const Expr *object)
{
    if (object->kind == EXPR_SECTION)
        return section_text(writer, object);
    if (!object->symbol->assumed_shape)
        return c_address_of(writer, object_of(writer, object).holder);
    if (writer->function->caller)
        return section_text(writer, all_of(writer, object->symbol));
    c_binding_of(writer, object->symbol)->described = true;
    return c_name(writer, object->symbol);
}

static const char *packing(CWriter *writer, const char *function, const Expr *call)
{
    const Expr *array = call->operands[1];

    return c_format(writer, "%s(%s, %s, %d, %s)", function,
                    object_address(writer, call->operands[0]), object_address(writer, array),
                    rank_of(array), element_size(writer, array));
}

bool c_is_object_argument(const Expr *expr)
{
    return expr->kind == EXPR_WHOLE || expr->kind == EXPR_SECTION ||
           is_call_of(expr, INTRINSIC_COPY_IN) || is_call_of(expr, INTRINSIC_COPY_DESCRIBED);
}

ObjectArgument c_object_argument(CWriter *writer, const Expr *expr)
{
    bool is_copy = expr->kind == EXPR_INTRINSIC;
    const Expr *array = is_copy ? expr->operands[1] : expr;
    const char *length = expr->type.base == TYPE_CHARACTER ? element_size(writer, array) : NULL;

    if (is_call_of(expr, INTRINSIC_COPY_IN))
        return (ObjectArgument){packing(writer, "array_pack", expr),
                                c_pointer_to(writer, c_type(expr->type)), length};

    const char *type =
        array->kind == EXPR_WHOLE
            ? c_object_type(writer, array->symbol)
            : c_concat(writer, "struct ", c_array_tag(writer, array->type, rank_of(array)));

    return (ObjectArgument){is_copy ? packing(writer, "array_pack_described", expr)
                                    : object_address(writer, expr),
                            c_pointer_to(writer, type), length};
}

/* ---- Statements ---- */

/* `, {lower, upper}` for each dimension. */
static const char *bounds_text(CWriter *writer, const Expr *const *bounds, int rank)
{
    const char *text = "";

    for (int i = 0; i < rank; i++)
        text = c_concat(writer, text, ", {", c_expr(writer, bounds[2 * i]), ", ",
                        c_expr(writer, bounds[2 * i + 1]), "}");
    return text;
}

/* `status` is NULL without STAT=. */
static void write_allocation(CWriter *writer, const Expr *status, const Expr *const *given,
                             int count)
{
    const Expr *whole = given[0], **operands = NEW_ARRAY(writer->arena, const Expr *, count);
    const Symbol *symbol = whole->symbol;
    Object object = object_of(writer, whole);
    int rank = symbol_own_rank(symbol);

    /* A pointer forgets its target first, and its new bounds may depend on that. */
    for (int i = 1; i < count; i++)
        operands[i] = symbol->pointer && expr_has(given[i], EXPR_ELEMENT) &&
                              expr_mentions_part(given[i], symbol_root(symbol))
                          ? c_hoist(writer, given[i], "bound")
                          : given[i];

    const char *size =
        symbol->deferred_length ? c_expr(writer, operands[count - 1]) : element_size(writer, whole);
    const char *memory = c_memory_of(writer, object);

    if (symbol->deferred_length && rank == 0)
        size = c_concat(writer, c_field(writer, object.holder, "length"), " = ", size);

    const char *call = rank > 0 ? c_concat(writer, "ALLOCATE(", object.holder, ", ", size,
                                           bounds_text(writer, operands + 1, rank), ")")
                                : c_concat(writer, "ALLOCATE_ONE(", memory, ", ", size, ")");

    if (symbol->pointer)
        c_line(writer, "%s = NULL;", memory);
    else if (symbol->made) /* a branch out of its statement may have left it allocated */
        c_deallocate(writer, object, true);
    if (status)
        c_line(writer, "%s = TRY_%s;", c_target(writer, status), call);
    else
        c_line(writer, "%s;", call);
    if (!symbol->type.record || !symbol->type.record->has_defaults)
        return;
    if (status)
        c_open(writer, "if (%s == 0)", c_expr(writer, status));
    c_initialize_elements(writer, object);
    if (status)
        c_close(writer);
}

static void write_move(CWriter *writer, const Expr *from, const Expr *to)
{
    Object source = object_of(writer, from), target = object_of(writer, to);

    /* The source may lie in what the target owns. */
    if (from->symbol->part && type_owns_memory(from->type)) {
        const char *moved = c_prepared_name(writer, "moved");

        c_prepare(writer, "%s = %s;",
                  c_declarator(writer, c_object_type(writer, from->symbol), moved), source.holder);
        c_line(writer, "%s = NULL;", c_memory_of(writer, source));
        c_deallocate(writer, target, false);
        c_line(writer, "%s = %s;", target.holder, moved);
        return;
    }
    c_deallocate(writer, target, false);
    c_line(writer, "%s = %s;", target.holder, source.holder);
    c_line(writer, "%s = NULL;", c_memory_of(writer, source));
}

/* Where a scalar target is; NULL if it is a pointer to nothing. */
static const char *scalar_target(CWriter *writer, const Expr *target)
{
    if (target->kind == EXPR_WHOLE)
        return c_memory_of(writer, object_of(writer, target));
    return target->type.base == TYPE_CHARACTER ? c_text(writer, target).start
                                               : c_address(writer, target);
}

static void write_pointing(CWriter *writer, const Expr *call)
{
    const Expr *target = call->operands[1];
    Object pointer = object_of(writer, call->operands[0]);
    int rank = symbol_own_rank(pointer.symbol);
    const char *lower = "";

    for (int i = 2; i < call->count && call->intrinsic == INTRINSIC_POINT; i++)
        lower = c_concat(writer, lower, ", ", c_expr(writer, call->operands[i]));
    if (is_call_of(target, INTRINSIC_NULL))
        c_line(writer, "%s = NULL;", c_memory_of(writer, pointer));
    else if (call->intrinsic == INTRINSIC_POINT_AT && rank == 0)
        c_line(writer, "%s = (void *)%s;", pointer.holder, c_operand(writer, target));
    else if (call->intrinsic == INTRINSIC_POINT_AT)
        c_line(writer, "POINT_AT(%s, %s, %s%s);", pointer.holder, c_expr(writer, target),
               element_size(writer, call->operands[0]),
               bounds_text(writer, call->operands + 2, rank));
    else if (call->intrinsic == INTRINSIC_REMAP)
        c_line(writer, "REMAP_POINTER(%s, %s%s);", pointer.holder, object_address(writer, target),
               bounds_text(writer, call->operands + 2, rank));
    else if (lower[0])
        c_line(writer, "POINT_FROM(%s, %s%s);", pointer.holder, object_address(writer, target),
               lower);
    else if (rank > 0 && target->kind == EXPR_WHOLE)
        c_line(writer, "%s = %s;", pointer.holder, object_of(writer, target).holder);
    else if (rank > 0)
        c_line(writer, "%s = *%s;", pointer.holder, object_address(writer, target));
    else if (pointer.symbol->deferred_length)
        c_line(writer, "%s = (DeferredString){%s, %s};", pointer.holder,
               scalar_target(writer, target),
               target->kind == EXPR_WHOLE ? element_size(writer, target)
                                          : c_text_length(writer, c_text(writer, target)));
    else
        c_line(writer, "%s = %s;", pointer.holder, scalar_target(writer, target));
}

/* What the last result left in a temporary goes first. */
static void write_receipt(CWriter *writer, const Expr *place, const Expr *call)
{
    const Symbol *result = call->symbol->interface->result;

    if (result->allocatable)
        c_deallocate(writer, object_of(writer, place), true);
    if (!c_result_is_argument(result))
        c_line(writer, "%s = %s;", object_of(writer, place).holder, c_call(writer, call, NULL));
    else if (result->rank > 0 || symbol_is_dynamic(result))
        c_line(writer, "%s;", c_call(writer, call, place));
    else
        c_line(writer, "%s;", c_call(writer, call, expr_name(writer->arena, place->symbol)));
}

bool c_is_about_memory(const Expr *expr)
{
    return expr->kind == EXPR_INTRINSIC &&
           (expr->intrinsic == INTRINSIC_ALLOCATED ||
            (expr->intrinsic == INTRINSIC_LEN && expr_is_reference(expr->operands[0]) &&
             expr->operands[0]->symbol->deferred_length) ||
            (expr->intrinsic >= INTRINSIC_ALLOCATE && expr->intrinsic <= INTRINSIC_IS_CONTIGUOUS));
}

void c_memory_statement(CWriter *writer, const Expr *call)
{
    const Expr *const *operands = call->operands;

    if (call->intrinsic == INTRINSIC_ALLOCATE)
        write_allocation(writer, NULL, operands, call->count);
    else if (call->intrinsic == INTRINSIC_TRY_ALLOCATE)
        write_allocation(writer, operands[0], operands + 1, call->count - 1);
    else if (call->intrinsic == INTRINSIC_DEALLOCATE)
        c_deallocate(writer, object_of(writer, operands[0]), true);
    else if (call->intrinsic == INTRINSIC_MOVE_ALLOC)
        write_move(writer, operands[0], operands[1]);
    else if (call->intrinsic == INTRINSIC_RECEIVE)
        write_receipt(writer, operands[0], operands[1]);
    else if (call->intrinsic == INTRINSIC_COPY_OUT)
        c_line(writer, "%s;", packing(writer, "array_unpack", call));
    else
        write_pointing(writer, call);
}

Code c_memory_inquiry(CWriter *writer, const Expr *call)
{
    const Expr *object = call->operands[0], *target = call->operands[call->count - 1];

    if (call->intrinsic == INTRINSIC_LEN)
        return c_cast(writer, call->type, c_code(writer, c_length(writer, object)));
    if (call->intrinsic == INTRINSIC_IS_CONTIGUOUS)
        return c_primary(c_format(writer, "array_is_contiguous(%s, %d)",
                                  object_address(writer, object), rank_of(object)));
    if (call->count > 1 && rank_of(object) > 0)
        return c_primary(c_format(writer, "array_associated(%s, %s, %d)",
                                  object_address(writer, object), object_address(writer, target),
                                  rank_of(object)));

    const char *memory = c_memory_of(writer, object_of(writer, object));

    if (call->count == 1)
        return (Code){c_concat(writer, memory, " != NULL"), BINDS_COMPARISON};

    const char *same =
        c_concat(writer, memory, " && ", memory, " == ", scalar_target(writer, target));

    if (object->type.base == TYPE_CHARACTER && type_size(object->type) <= 0)
        same = c_concat(writer, same, " && ", c_operand(writer, c_length(writer, object)), " > 0");
    return (Code){same, BINDS_AND};
}

bool c_object_assignment(CWriter *writer, const Expr *target, const Expr *value)
{
    if (type_owns_memory(target->type)) {
        c_assign_structure(writer, target, value);
        return true;
    }
    if (!expr_is_reference(target) || !target->symbol->deferred_length ||
        !target->symbol->allocatable || symbol_own_rank(target->symbol) > 0)
        return false;
    c_line(writer, "%s", c_text_reassignment(writer, target, value));
    return true;
}
