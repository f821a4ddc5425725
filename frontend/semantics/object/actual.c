/* Actual arguments as data. An array goes in place wherever its dummy can take it so. */
#include "frontend/semantics/object/actual.h"

#include "frontend/mapping.h"
#include "frontend/part.h"
#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/object/section.h"

/* +X, REAL(X) and TRANSPOSE(A) may come out as references too. */
static bool is_designator(const Scope *scope, const Syntax *syntax)
{
    while (syntax->kind == SYNTAX_APPLY)
        syntax = syntax->first;
    const Name *name = syntax->kind == SYNTAX_NAME ? scope_find(scope, syntax->text) : NULL;

    return syntax->kind == SYNTAX_COMPONENT ||
           (name && name->symbol.kind == SYMBOL_VARIABLE && !name_is_procedure(name));
}

Actual resolve_actual(Scope *scope, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_RESOLVED)
        return *syntax->actual;
    Actual actual = {0};
    Sweep *outer = scope->sweep;

    scope->sweep = &actual.sweep;
    actual.value = resolve_data(scope, syntax);
    scope->sweep = outer;
    actual.rank = is_whole_array(actual.value) ? array_rank(actual.value) : actual.sweep.rank;
    Name *variable = variable_of(actual.value);

    if (variable &&
        (is_designator(scope, syntax) || (variable->symbol.made && variable->symbol.pointer)))
        actual.variable = variable->assigned = true;
    else if (variable && !variable->symbol.made && !is_whole_array(actual.value))
        actual.value = expr_parens(scope->arena, actual.value);
    return actual;
}

const Expr *actual_element(Scope *scope, const Actual *actual)
{
    if (is_whole_array(actual->value))
        return sweep_array(scope, actual->value, NULL, actual->value->span);
    if (actual->rank > 0)
        sweep_join(scope, &actual->sweep, actual->value->span);
    return actual->value;
}

/* ---- Copies ---- */

static Array swept(Scope *scope, const Actual *actual)
{
    Array array = {0};
    Sweep *outer = scope->sweep;

    scope->sweep = &array.shape;
    array.element = actual_element(scope, actual);
    scope->sweep = outer;
    return array;
}

static const Expr *fix_operand(const Expr *operand, void *scope)
{
    return hoist_variables(scope, operand);
}

/* `after` gets the statements that copy it back, to where it was before the call. */
static Array copy_of(Scope *scope, const Actual *actual, const Symbol *dummy, Block *after)
{
    Array source = swept(scope, actual);
    bool returns = actual->variable && !source.shape.indexed &&
                   !(dummy && dummy->intent == INTENT_IN) &&
                   !variable_of(source.element)->parameter &&
                   variable_of(source.element)->symbol.intent != INTENT_IN;

    if (returns) {
        source.element = hoist_variables(scope, source.element);
        source.shape = sweep_of(scope, source.shape.rank, source.shape.extents);
        for (int i = 0; i < source.shape.rank; i++)
            source.shape.extents[i] = hoist_variables(scope, source.shape.extents[i]);
    }
    Array copy = hoisted_duplicate(scope, source);

    if (returns)
        block_append(scope->arena, after,
                     sweep_nest(scope, &copy.shape,
                                block_assigning(scope, source.element, copy.element),
                                actual->value->span));
    return copy;
}

/* Its elements may or may not be adjacent: the program finds out, and copies them if it must. */
static const Expr *packed(Scope *scope, const Expr *array, int rank, Block *after)
{
    const Expr *copy = allocatable_temporary(scope, "PACKED", array->type, rank);
    const Expr *operands[] = {expr_whole(scope->arena, copy),
                              expr_rewrite_operands(scope->arena, array, fix_operand, scope)};

    block_add(scope->arena, after, memory_statement(scope, INTRINSIC_COPY_OUT, 2, operands));
    return expr_intrinsic(scope->arena, INTRINSIC_COPY_IN, array->type, 2, operands);
}

/* ---- The forms of an argument ---- */

/* Of a variable, or of a temporary that holds the value in order; else NULL. */
static const Expr *section_in_place(Scope *scope, const Actual *actual)
{
    const Expr *value = actual->value;
    int64_t step = 0;
    bool in_place =
        value->kind == EXPR_ELEMENT && value->symbol->made && value->count == actual->rank;

    for (int i = 0; i < value->count && in_place; i++)
        in_place = linear_in(value->operands[i], sweep_index(scope, i)->symbol, &step) && step == 1;
    return in_place || actual->variable ? section_of(scope, value, &actual->sweep) : NULL;
}

static const Expr *first_element(Scope *scope, const Expr *section)
{
    const Expr **subscripts = NEW_ARRAY(scope->scratch, const Expr *, section->count);

    for (int i = 0; i < section->count; i++)
        subscripts[i] = section->operands[i]->kind == EXPR_RANGE ? section->operands[i]->operands[0]
                                                                 : section->operands[i];
    return placed(expr_element(scope->arena, section->symbol, subscripts), section->span);
}

/* Then the argument must say just which elements go, for they have to be sent for. */
static bool is_distributed(const Actual *actual)
{
    return actual->variable && symbol_is_mapped(actual->value->symbol);
}

static const Expr *as_sequence(Scope *scope, const Actual *actual, const Symbol *dummy,
                               Block *after)
{
    const Expr *value = actual->value;

    if (is_whole_array(value) && !array_is_contiguous(value) && !is_distributed(actual))
        return packed(scope, expr_whole(scope->arena, value), actual->rank, after);
    if (is_whole_array(value))
        return value->kind == EXPR_NAME ? value : first_element(scope, whole_section(scope, value));
    const Expr *section = section_in_place(scope, actual);
    const Expr *leading = section ? section->operands[0] : value;

    if (section && is_distributed(actual))
        return packed(scope, section, actual->rank, after);
    if (section && !actual->sweep.scattered && actual->variable)
        return first_element(scope, section);
    if (section && leading->kind == EXPR_RANGE && expr_is_integer(leading->operands[2], 1) &&
        symbol_own_rank(section->symbol) > 0 && (actual->variable || actual->rank == 1))
        return actual->variable ? packed(scope, section, actual->rank, after)
                                : first_element(scope, section);
    return copy_of(scope, actual, dummy, after).whole;
}

static const Expr *as_descriptor(Scope *scope, const Actual *actual, const Symbol *dummy,
                                 Block *after)
{
    const Expr *value = actual->value;
    bool is_whole = is_whole_array(value);
    const Expr *described = !is_whole ? section_in_place(scope, actual)
                            : symbol_has_descriptor(value->symbol) && !is_distributed(actual)
                                ? expr_whole(scope->arena, value)
                                : whole_section(scope, value);

    if (described &&
        (!dummy->contiguous || (is_whole ? array_is_contiguous(value) : !actual->sweep.scattered)))
        return described;
    if (described && actual->variable)
        return expr_intrinsic(scope->arena, INTRINSIC_COPY_DESCRIBED, value->type, 2,
                              packed(scope, described, actual->rank, after)->operands);
    Array copy = copy_of(scope, actual, dummy, after);

    return section_of(scope, copy.element, &copy.shape);
}

/* A POINTER that is INTENT(IN) may also be given a target. */
static const Expr *as_itself(Scope *scope, const Actual *actual, const Symbol *dummy)
{
    const Expr *object = dynamic_object(scope, actual->value);

    if (object && object->symbol->pointer == dummy->pointer) {
        if (object->symbol->deferred_length != dummy->deferred_length)
            fail(scope, object->span,
                 "the length of %s is%s deferred, and its argument's must agree", dummy->name,
                 dummy->deferred_length ? "" : " not");
        return object;
    }
    if (!is_null(actual->value) && !(dummy->pointer && dummy->intent == INTENT_IN))
        fail(scope, actual->value->span, "the argument for %s must be %s too", dummy->name,
             dummy->pointer ? "a POINTER" : "ALLOCATABLE");
    const Expr *pointer = expr_whole(scope->arena, temporary_like(scope, "POINTER", dummy));

    if (dummy->pointer)
        hoist(scope, pointing(scope, pointer, actual), actual->value->span);
    return pointer;
}

const Expr *pass_actual(Scope *scope, const Actual *actual, const Symbol *dummy, Block *after)
{
    if (dummy && symbol_is_dynamic(dummy))
        return as_itself(scope, actual, dummy);
    if (is_null(actual->value) && !(dummy && dummy->optional))
        fail(scope, actual->value->span,
             "NULL() can be passed only to a POINTER or an OPTIONAL dummy");
    if (is_null(actual->value))
        return expr_intrinsic(scope->arena, INTRINSIC_ABSENT, (Type){0}, 0, NULL);
    if (actual->rank == 0)
        return actual->value;
    return (dummy && dummy->assumed_shape ? as_descriptor : as_sequence)(scope, actual, dummy,
                                                                         after);
}

/* ---- Results ---- */

static void hoist_receipt(Scope *scope, const Expr *place, const Expr *call)
{
    hoist(scope, memory_statement(scope, INTRINSIC_RECEIVE, 2, (const Expr *[]){place, call}),
          call->span);
}

/* Whether the function may be handed the target of the assignment. As with gfortran, a dummy may be
 * something that the function reaches by itself, unless it has no value to lose. */
static bool may_receive_in_target(Scope *scope)
{
    const Array *target = scope->destination ? &scope->destination->target : NULL;

    if (!target || scope->dialect->hpf || !section_of(scope, target->element, &target->shape))
        return false;
    const Symbol *variable = symbol_root(target->element->symbol);

    return !variable->dummy || variable->intent == INTENT_OUT;
}

static Array room_for(Scope *scope, const Expr *call, Sweep shape)
{
    GPtrArray *operands = arena_list(scope->scratch);

    array_list(operands, (Array){.shape = shape, .element = call});
    return may_receive_in_target(scope)
               ? result_array(scope, call->span, "RESULT", call->type, &shape, operands)
               : hoisted_array(scope, "RESULT", call->type, &shape);
}

/* The function takes its room to be new, so components that it allocates must end with each use. */
static const Expr *array_result(Scope *scope, const Expr *call, Sweep shape)
{
    if (type_owns_memory(call->type)) {
        const Expr *room = allocatable_temporary(scope, "RESULT", call->type, shape.rank);

        hoist_all(scope, allocation_of(scope, room, NULL, shape.extents), call->span);
        hoist_release(scope, deallocation_of(scope, room));
        hoist_receipt(scope, expr_whole(scope->arena, room), call);
        return sweep_array(scope, room, NULL, call->span);
    }
    Array room = room_for(scope, call, shape);

    hoist_receipt(scope,
                  room.whole && room.whole->symbol->allocatable
                      ? expr_whole(scope->arena, room.whole)
                      : section_of(scope, room.element, &shape),
                  call);
    return array_joined(scope, room, call->span);
}

const Expr *receive_result(Scope *scope, const Expr *call, const Symbol *result,
                           const Expr *const *extents)
{
    bool is_dynamic = symbol_is_dynamic(result);

    if (!is_dynamic && result->rank > 0)
        return array_result(scope, call, sweep_of(scope, result->rank, extents));
    if (!is_dynamic && result->type.record)
        return varies_in_sweep(scope, call) ? call : hoisted_value(scope, "RESULT", call);
    const Expr *value = is_dynamic ? temporary_like(scope, "RESULT", result)
                                   : hoisted_scalar(scope, "RESULT", call->type);

    if (result->allocatable)
        hoist_release(scope, deallocation_of(scope, value));
    hoist_receipt(scope, expr_whole(scope->arena, value), call);

    /* Only a pointer keeps its bounds. */
    return result->allocatable && result->rank > 0 ? sweep_array(scope, value, NULL, call->span)
                                                   : placed(value, call->span);
}
