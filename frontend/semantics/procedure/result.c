/* The caller makes room for a result, so it works out the bounds and the length that the function
 * declares: it reads their syntax again, with its arguments in the places of the dummies. */
#include "frontend/semantics/procedure/result.h"

#include "frontend/part.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/temporary.h"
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
    GHashTable *spellings; /* from a Name of the function to the Syntax that means it here */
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
    Argument argument = {.syntax = &(Syntax){SYNTAX_LIST, .span = call->span},
                         .actual = {.value = value}};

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

/* A local variable whose bounds or length the function works out on entry. */
static bool is_automatic(const Call *call, const Name *name)
{
    const Symbol *symbol = &name->symbol;

    return name->scope == call->function->interface && symbol->kind == SYMBOL_VARIABLE &&
           !symbol->dummy && !symbol_is_dynamic(symbol) &&
           (symbol_elements(symbol) < 0 || (symbol->type.length && type_size(symbol->type) < 0));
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

    if (!function || !function->intrinsic || !dummy ||
        !(argument_for(call, dummy) || is_automatic(call, dummy)))
        return NULL;
    if (strcmp(inquiry, "LEN") == 0 && dummy->symbol.type.length)
        return length_of(call, dummy);
    if (!symbol_is_dynamic(&dummy->symbol) &&
        g_strv_contains((const char *[]){"SIZE", "LBOUND", "UBOUND", NULL}, inquiry))
        return shape_inquiry(call, inquiry, dummy, without_keyword(apply->second->next));
    return NULL;
}

/* ---- Substitution ---- */

/* A copy of an array's argument, in the shape that the dummy declares but with bounds from 1. */
static const Expr *array_as_declared(const Call *call, const Name *dummy, const Argument *argument)
{
    Scope *scope = call->scope;
    const Symbol *symbol = &dummy->symbol;
    Array array = resolve_array(scope, argument_syntax(scope, argument));
    const Expr *extents[HIGHEST_RANK];

    if (symbol->assumed_shape ||
        (symbol->rank == 1 && array.shape.rank == 1 && !symbol->dimensions[0].upper))
        return hoisted_duplicate(scope, array).whole;
    if (array.shape.rank == 0 || !symbol->dimensions[symbol->rank - 1].upper)
        refuse(scope, call->span,
               "results that depend on the elements of an array of unknown size");
    for (int i = 0; i < symbol->rank; i++)
        extents[i] = evaluated_once(scope, extent_of(call, dummy, i));
    Sweep shape = sweep_of(scope, symbol->rank, extents);
    const Expr *offset = expr_plus(scope->arena, sweep_position(scope, &shape), -1),
               *positions[HIGHEST_RANK];

    for (int i = 0; i < array.shape.rank; i++) {
        const Expr *pair[] = {offset, converted(scope, array.shape.extents[i], offset->type)};

        positions[i] =
            expr_plus(scope->arena,
                      i + 1 < array.shape.rank
                          ? expr_intrinsic(scope->arena, INTRINSIC_MOD, offset->type, 2, pair)
                          : offset,
                      1);
        offset = expr_binary(scope->arena, OP_DIVIDE, offset, pair[1]);
    }
    return hoisted_duplicate(scope,
                             (Array){.shape = shape, .element = array_at(scope, array, positions)})
        .whole;
}

/* A string is as long as its dummy says. */
static const Expr *string_as_declared(const Call *call, const Name *dummy, const Expr *value)
{
    Type type = dummy->symbol.type;

    type.length = type_size(type) < 0 ? length_of(call, dummy) : type.length;
    const Expr *copy = hoisted_scalar(call->scope, "TEXT", type);

    hoist_all(call->scope, block_assigning(call->scope, copy, value), call->span);
    return copy;
}

/* The subscripts of an array, counted from 1. */
static void shift_subscripts(const Call *call, const Name *dummy, Syntax **subscript)
{
    for (int i = 0; *subscript && i < dummy->symbol.rank; i++, subscript = &(*subscript)->next) {
        const Expr *below = expr_plus(call->scope->arena, lower_of(call, dummy, i), -1);
        Syntax *next = (*subscript)->next;

        if (expr_is_integer(below, 0))
            continue;
        if ((*subscript)->kind == SYNTAX_RANGE)
            refuse(call->scope, call->span,
                   "results that depend on a section of an array whose lower bound is not 1");
        *subscript = syntax_of_value(
            call, difference_of(call->scope, resolve_index(call->scope, *subscript, "a subscript"),
                                below));
        (*subscript)->next = next;
    }
}

/* The name, if it is a dummy array whose bounds are not its argument's; else NULL. */
static const Name *reshaped_dummy(const Call *call, const Syntax *syntax)
{
    const Name *name =
        syntax->kind == SYNTAX_NAME ? scope_find(call->function->interface, syntax->text) : NULL;

    return name && name->symbol.rank > 0 && !symbol_is_dynamic(&name->symbol) &&
                   argument_for(call, name)
               ? name
               : NULL;
}

static const Syntax *spelled(const Call *call, Name *name)
{
    if (!g_hash_table_contains(call->spellings, name))
        g_hash_table_insert(
            call->spellings, name,
            syntax_of_name(call->scope,
                           name_for_caller(call->scope, call->function, name, call->span),
                           call->span));
    return g_hash_table_lookup(call->spellings, name);
}

static Syntax *name_in_callers_terms(const Call *call, const Syntax *syntax, bool subscripted)
{
    Scope *scope = call->scope;
    Name *name = scope_name(call->function->interface, syntax->text, syntax->span);
    Argument *argument = argument_for(call, name);

    if (!argument && is_automatic(call, name))
        refuse(scope, call->span, "results that depend on this inquiry about a local variable");
    if (!argument)
        return syntax_copy(scope, *spelled(call, name));
    if (argument->actual.rank == 0 && !argument->actual.variable && !argument->procedure)
        argument->actual.value = evaluated_once(scope, argument->actual.value);
    if (reshaped_dummy(call, syntax) && (subscripted || !name->symbol.assumed_shape))
        return syntax_of_name(scope, variable_of(array_as_declared(call, name, argument)),
                              call->span);
    if (name->symbol.rank == 0 && name->symbol.type.length && !argument->procedure)
        return syntax_of_name(
            scope, variable_of(string_as_declared(call, name, argument->actual.value)), call->span);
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
        return name_in_callers_terms(call, syntax, false);
    if ((syntax->kind == SYNTAX_RESOLVED || syntax->kind == SYNTAX_STAR) && syntax->second)
        return in_callers_terms(call, syntax->second);
    if (syntax->kind <= SYNTAX_STRING)
        return syntax_of_value(call, resolve(call->function->interface, syntax));
    const Expr *answer = syntax->kind == SYNTAX_APPLY ? inquiry_about_dummy(call, syntax) : NULL;

    if (answer)
        return syntax_of_value(call, converted(scope, answer, scope->integer));
    const Name *array = syntax->kind == SYNTAX_APPLY ? reshaped_dummy(call, syntax->first) : NULL;
    Syntax *copy = syntax_copy(scope, *syntax);

    copy->span = call->span;
    copy->first = array ? name_in_callers_terms(call, syntax->first, true)
                        : list_in_callers_terms(call, syntax->first);
    copy->second = list_in_callers_terms(call, syntax->second);
    if (array)
        shift_subscripts(call, array, &copy->second);
    copy->third = list_in_callers_terms(call, syntax->third);
    copy->next = NULL;

    /* The variable of an implied DO. */
    for (Syntax *item = copy->first; item && syntax->kind == SYNTAX_LIST; item = item->next)
        if (item->kind == SYNTAX_KEYWORD)
            item->text =
                spelled(call, scope_name(call->function->interface, item->text, item->span))->text;
    return copy;
}

/* ---- Results ---- */

ResultShape result_shape(Scope *scope, const Name *function, Arguments arguments, Span span)
{
    const Entry *entry = function->symbol.interface;
    const Name *result = entry ? name_of(entry->result) : NULL;
    ResultShape shape = {0};

    if (!result)
        return shape;
    const Symbol *symbol = &result->symbol;
    Call call = {scope, function, arguments, span, arena_map(scope->scratch)};
    Destination *destination = scope->destination;

    /* The parts of a bound take the place of the call, but none is the value to be assigned. */
    scope->destination = NULL;
    if (symbol->type.length
            ? !expr_is_integer_constant(symbol->type.length)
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
    scope->destination = destination;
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
