/* Most of these are calls of libgfortran, which takes one kind of each argument. Any other goes
 * through a scratch variable. */
#include "frontend/semantics/intrinsic_library.h"

#include "frontend/part.h"
#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/intrinsic_call.h"
#include "frontend/semantics/intrinsic_formula.h"

/* The clock ticks as finely as its narrowest argument allows. */
static int library_kind(Scope *scope, const IntrinsicCall *call)
{
    int kind = call->form->code == INTRINSIC_SYSTEM_CLOCK ? 8 : 4;

    for (int i = 0; i < call->count && call->form->code == INTRINSIC_SYSTEM_CLOCK; i++) {
        const Expr *value = call->arguments[i].value;

        if (value && value->type.kind < 4)
            refuse(scope, value->span, "clocks of fewer than 4 bytes");
        kind = value ? MIN(kind, value->type.kind) : kind;
    }
    return kind;
}

static bool is_plain_array(const Expr *array)
{
    return array && array->kind == EXPR_NAME && !symbol_has_descriptor(array->symbol) &&
           array_is_contiguous(array);
}

/* A scratch variable for an OPTIONAL dummy is absent whenever that is. Returns the test, or NULL.
 */
static const Expr *share_presence(Scope *scope, const Expr *scratch, const Expr *given)
{
    const Expr *present = presence_of(scope, given);

    variable_of(scratch)->symbol.presence = present ? present->symbol : NULL;
    return present;
}

static const Expr *array_operand(Scope *scope, const Argument *argument, Type type, Block *after)
{
    Span span = argument->syntax->span;
    const Expr *whole = whole_swept(scope, argument->syntax, argument->value);

    if (is_plain_array(whole) && type_equal(argument->value->type, type))
        return whole;
    Sweep shape =
        sweep_of(scope, 1, (const Expr *[]){index_literal(scope, argument_elements(argument))});
    Array given = {.shape = shape, .element = argument->value};
    Array scratch = fixed_array(scope, "VALUES", type, &shape);
    const Expr *present = share_presence(scope, scratch.whole, given.element);

    if (argument_has(argument, '!'))
        block_append(
            scope->arena, after,
            block_under(scope, present, array_filling(scope, given, scratch.element, span)));
    else
        hoist_all(scope,
                  block_under(scope, present, array_filling(scope, scratch, given.element, span)),
                  span);
    return scratch.whole;
}

static const Expr *adapted(Scope *scope, const Argument *argument, int kind, Block *after)
{
    const Expr *given = argument->value;
    Type type = type_of_letter(scope, argument->types[0], (Span){0});

    if (type.base != TYPE_CHARACTER)
        type.kind = kind;
    if (!given)
        return expr_intrinsic(scope->arena, INTRINSIC_ABSENT, type, 0, NULL);
    if (argument_elements(argument) > 0)
        return array_operand(scope, argument, type, after);
    if ((!argument_has(argument, '!') && !presence_of(scope, given)) ||
        type.base == TYPE_CHARACTER || type_equal(given->type, type))
        return converted(scope, given, type);
    const Expr *scratch = hoisted_scalar(scope, "RESULT", type);
    const Expr *present = share_presence(scope, scratch, given);

    hoist_all(
        scope,
        block_under(scope, present, block_assigning(scope, scratch, converted(scope, given, type))),
        given->span);
    if (argument_has(argument, '!'))
        block_append(scope->arena, after,
                     block_under(scope, present, block_assigning(scope, given, scratch)));
    return scratch;
}

/* Gives the library the operands that it expects, and returns what must be copied back. */
static Block adapt_operands(Scope *scope, const IntrinsicCall *call)
{
    Block after = NO_STATEMENTS;
    int kind = library_kind(scope, call);

    for (int i = 0; i < call->count; i++)
        call->arguments[i].value = adapted(scope, &call->arguments[i], kind, &after);
    return after;
}

const Expr *library_function(Scope *scope, const IntrinsicCall *call)
{
    Type type = intrinsic_result_type(scope, call);
    Block after = adapt_operands(scope, call);
    const Expr *value = intrinsic_node(scope, call, (Type){.base = type.base, .kind = 4});

    if (after.count > 0)
        value = hoisted_value(scope, "RESULT", value);
    hoist_all(scope, after, call->span);
    return converted(scope, value, type);
}

static Block calling(Scope *scope, const IntrinsicCall *call, Type type)
{
    Stmt *stmt = stmt_new(scope->arena, STMT_CALL, NULL);

    stmt->value = intrinsic_node(scope, call, type);
    return block_of(scope->arena, stmt);
}

static Block random_numbers(Scope *scope, const IntrinsicCall *call)
{
    Argument *harvest = &call->arguments[0];
    const Expr *array = harvest->value;

    /* An array whose elements are adjacent takes one call. */
    if (is_whole_array(array) && !is_plain_array(array) &&
        !(array->kind == EXPR_NAME && array->symbol->allocatable)) {
        scope->sweep = &harvest->shape;
        harvest->value = sweep_array(scope, harvest->value, NULL, call->span);
        scope->sweep = NULL;
    }
    return sweep_nest(scope, &harvest->shape, calling(scope, call, (Type){0}), call->span);
}

Block call_intrinsic_subroutine(Scope *scope, const IntrinsicForm *form, const Syntax *arguments,
                                Span span)
{
    Sweep sweep = {0};

    scope->sweep = form->rule == RULE_MVBITS ? &sweep : NULL;
    IntrinsicCall call = match_arguments(scope, form, arguments, span);

    scope->sweep = NULL;
    if (form->rule == RULE_MVBITS)
        return assignment_statements(scope, call.arguments[3].value, moved_bits(scope, &call),
                                     &sweep, span);
    if (form->code == INTRINSIC_RANDOM_NUMBER)
        return random_numbers(scope, &call);
    const Argument *status = form->rule == RULE_STATUS ? &call.arguments[--call.count] : NULL;
    Block after = form->rule == RULE_PLAIN ? NO_STATEMENTS : adapt_operands(scope, &call);
    Type type = {0};

    if (status)
        type = (Type){.base = argument_has(status, 'i') ? TYPE_INTEGER : TYPE_REAL, .kind = 4};
    Block block = status && status->value
                      ? block_assigning(scope, status->value, intrinsic_node(scope, &call, type))
                      : calling(scope, &call, type);

    block_append(scope->arena, &block, after);
    return block;
}
