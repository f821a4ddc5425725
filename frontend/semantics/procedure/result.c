/* The caller makes room for a result, so it works out the bounds and the length that the function
 * declares: it reads their syntax again, with its arguments in the places of the dummies. */
#include "frontend/semantics/procedure/result.h"

#include "frontend/part.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/procedure/host.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

typedef struct {
    Scope *scope; /* the caller's */
    const Name *function;
    Arguments arguments;
    Span span;
} Call;

static Syntax *in_callers_terms(const Call *call, const Syntax *syntax);

static const Expr *integer_of(const Call *call, const Syntax *syntax)
{
    Scope *scope = call->scope;

    return converted(scope, resolve_index(scope, in_callers_terms(call, syntax), "a bound"),
                     scope->index);
}

static Syntax *syntax_of_value(const Call *call, const Expr *value)
{
    Argument argument = {.syntax = &(Syntax){SYNTAX_LIST, .span = call->span}, .actual = {value}};

    return argument_syntax(call->scope, &argument);
}

/* The argument for the dummy; NULL if the name is none that the source declares. */
static Argument *argument_for(const Call *call, const Name *name)
{
    guint position;

    if (!g_ptr_array_find(call->function->symbol.interface->dummies, name, &position) ||
        (int)position >= call->arguments.count)
        return NULL;
    if (!call->arguments.items[position].syntax)
        fail(call->scope, call->span, "the result of %s depends on %s, which is absent",
             call->function->symbol.name, name->symbol.name);
    return &call->arguments.items[position];
}

/* ---- Inquiries about dummies, whose bounds and length need not be their arguments' ---- */

static const Syntax *bounds_at(const Name *array, int dimension)
{
    const Syntax *bounds = array->shape;

    while (dimension-- > 0)
        bounds = bounds->next;
    return bounds;
}

static const Expr *lower_of(const Call *call, const Name *array, int dimension)
{
    const Syntax *bounds = bounds_at(array, dimension);

    return bounds->kind == SYNTAX_RANGE && bounds->first
               ? integer_of(call, bounds->first)
               : expr_integer(call->scope->arena, call->scope->index, 1);
}

static const Expr *extent_of(const Call *call, const Name *array, int dimension)
{
    Scope *scope = call->scope;
    const Syntax *bounds = bounds_at(array, dimension);
    const Syntax *upper = bounds->kind == SYNTAX_RANGE ? bounds->second : bounds;
    Sweep sweep = {0};

    if (upper)
        return not_negative(
            scope, expr_binary(scope->arena, OP_SUBTRACT, integer_of(call, upper),
                               expr_plus(scope->arena, lower_of(call, array, dimension), -1)));
    resolve_swept(scope, argument_syntax(scope, argument_for(call, array)), &sweep);
    return not_negative(scope, sweep.extents[dimension]);
}

static const Expr *length_of(const Call *call, const Name *string)
{
    const Syntax *length = declared_length(string);

    return length ? not_negative(call->scope, integer_of(call, length))
                  : string->symbol.type.length;
}

static const Syntax *without_keyword(const Syntax *argument)
{
    return argument && argument->kind == SYNTAX_KEYWORD ? argument->first : argument;
}

static const Expr *shape_inquiry(const Call *call, const char *inquiry, const Name *array,
                                 const Syntax *dimension)
{
    Arena *arena = call->scope->arena;
    const Expr *size = expr_integer(arena, call->scope->index, 1);
    int64_t number = 0;

    if (!dimension && strcmp(inquiry, "SIZE") == 0) {
        for (int i = 0; i < array->symbol.rank; i++)
            size = expr_binary(arena, OP_MULTIPLY, size, extent_of(call, array, i));
        return size;
    }
    if (!dimension || !expr_integer_value(integer_of(call, dimension), &number) || number < 1 ||
        number > array->symbol.rank)
        refuse(call->scope, call->span, "results that depend on bounds without a constant DIM");
    int i = (int)number - 1;

    if (strcmp(inquiry, "LBOUND") == 0)
        return lower_of(call, array, i);
    size = extent_of(call, array, i);
    return strcmp(inquiry, "SIZE") == 0
               ? size
               : expr_binary(arena, OP_ADD, size, expr_plus(arena, lower_of(call, array, i), -1));
}

/* NULL if the argument can answer for its dummy. */
static const Expr *inquiry_about_dummy(const Call *call, const Syntax *apply)
{
    const Scope *callee = call->function->interface;
    const Syntax *object = without_keyword(apply->second);

    if (apply->first->kind != SYNTAX_NAME || !object || object->kind != SYNTAX_NAME)
        return NULL;
    const char *inquiry = apply->first->text;
    const Name *function = scope_find(callee, inquiry), *dummy = scope_find(callee, object->text);

    if (!function || !function->intrinsic || !dummy || !argument_for(call, dummy) ||
        symbol_is_dynamic(&dummy->symbol))
        return NULL;
    if (strcmp(inquiry, "LEN") == 0 && dummy->symbol.type.length)
        return length_of(call, dummy);
    if (g_strv_contains((const char *[]){"SIZE", "LBOUND", "UBOUND", NULL}, inquiry))
        return shape_inquiry(call, inquiry, dummy, without_keyword(apply->second->next));
    return NULL;
}

/* ---- Substitution ---- */

static Syntax *name_in_callers_terms(const Call *call, const Syntax *syntax)
{
    Scope *scope = call->scope;
    Name *name = scope_name(call->function->interface, syntax->text, syntax->span);
    Argument *argument = argument_for(call, name);

    if (!argument)
        return syntax_of_name(scope, name_for_caller(scope, call->function, name, call->span),
                              call->span);
    if (argument->actual.rank == 0 && !argument->actual.variable && !argument->procedure)
        argument->actual.value = evaluated_once(scope, argument->actual.value);
    return argument_syntax(scope, argument);
}

static Syntax *list_in_callers_terms(const Call *call, const Syntax *list)
{
    Syntax *copy = list ? in_callers_terms(call, list) : NULL;

    if (copy)
        copy->next = list_in_callers_terms(call, list->next);
    return copy;
}

static Syntax *in_callers_terms(const Call *call, const Syntax *syntax)
{
    Scope *scope = call->scope;

    if (syntax->kind == SYNTAX_NAME)
        return name_in_callers_terms(call, syntax);
    if ((syntax->kind == SYNTAX_RESOLVED || syntax->kind == SYNTAX_STAR) && syntax->second)
        return in_callers_terms(call, syntax->second);
    if (syntax->kind == SYNTAX_INTEGER)
        return syntax_of_value(call, resolve(call->function->interface, syntax));
    const Expr *answer = syntax->kind == SYNTAX_APPLY ? inquiry_about_dummy(call, syntax) : NULL;

    if (answer)
        return syntax_of_value(call, converted(scope, answer, scope->integer));
    Syntax *copy = arena_copy(scope->scratch, syntax, sizeof *syntax);

    copy->span = call->span;
    copy->first = list_in_callers_terms(call, syntax->first);
    copy->second = list_in_callers_terms(call, syntax->second);
    copy->third = list_in_callers_terms(call, syntax->third);
    copy->next = NULL;
    return copy;
}

/* ---- Results ---- */

ResultShape result_shape(Scope *scope, const Name *function, Arguments arguments, Span span)
{
    const Entry *entry = function->symbol.interface;
    const Name *result = entry ? name_of(entry->result) : NULL;
    Call call = {scope, function, arguments, span};
    ResultShape shape = {0};

    if (!result)
        return shape;
    const Symbol *symbol = &result->symbol;

    if (symbol->type.length ? !expr_is_integer_constant(symbol->type.length)
                            : result->length && result->length->kind == SYNTAX_STAR && result->length->second)
        shape.length = hoisted_value(scope, "LENGTH", length_of(&call, result));
    else if (symbol->type.base == TYPE_CHARACTER && !symbol->type.length &&
             !symbol->deferred_length && !function->symbol.dummy)
        fail(scope, span, "the length of %s is '*', so it cannot be called through an interface",
             function->symbol.name);
    if (symbol->rank > 0 && !symbol_is_dynamic(symbol))
        shape.extents = NEW_ARRAY(scope->scratch, const Expr *, symbol->rank);
    for (int i = 0; shape.extents && i < symbol->rank; i++)
        shape.extents[i] = evaluated_once(scope, extent_of(&call, result, i));
    return shape;
}

const Expr *result_value(Scope *scope, Expr *call, ResultShape shape)
{
    const Entry *entry = call->symbol->interface;
    const Symbol *result = entry ? entry->result : NULL;

    if (shape.length)
        call->type.length = shape.length;
    if (result && (shape.length || result->rank > 0 || symbol_is_dynamic(result) ||
                   (result->type.record && result->type.record->owns_memory)))
        return receive_result(scope, call, result, shape.extents);
    return call;
}
