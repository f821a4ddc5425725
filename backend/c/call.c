/* Calls in C. Fortran's calls need not agree with each other or with the procedure: a prototype
 * takes `void *` where types differ, and a call that differs in more goes through a cast. */
#include "backend/c/call.h"

#include "analysis/access.h"
#include "backend/c/closure.h"
#include "backend/c/object.h"
#include "backend/c/outline.h"
#include "backend/c/procedure.h"
#include "backend/c/reference.h"
#include "backend/c/runtime_call.h"
#include "backend/c/shape.h"
#include "backend/c/text.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

typedef struct {
    GPtrArray *texts;
    GPtrArray *types;
} Arguments;

static void add_argument(Arguments *arguments, const char *text, const char *type)
{
    g_ptr_array_add(arguments->texts, (void *)text);
    g_ptr_array_add(arguments->types, (void *)type);
}

static bool is_procedure(const Expr *expr)
{
    return expr->kind == EXPR_NAME &&
           (expr->symbol->kind == SYMBOL_PROCEDURE || expr->symbol->kind == SYMBOL_INTRINSIC);
}

static const char *procedure_pointer(CWriter *writer, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_INTRINSIC)
        return c_intrinsic_wrapper(writer, symbol);
    if (symbol->dummy)
        return c_base(writer, symbol);

    Procedure *procedure = c_procedure(writer, symbol);

    procedure->mentioned = true;
    procedure->called |= procedure->unit != writer->routine->unit;
    return procedure->name;
}

const char *c_reference(CWriter *writer, const Expr *expr)
{
    if (is_procedure(expr))
        return procedure_pointer(writer, expr->symbol);
    if (expr->type.base == TYPE_CHARACTER)
        return c_text(writer, expr).start;
    if (c_is_designator(expr))
        return c_address(writer, expr);
    if (expr->type.record)
        return c_concat(writer, "(", c_type(expr->type), "[]){", c_expr(writer, expr), "}");
    return c_concat(writer, "&(", c_type(expr->type), "){", c_expr(writer, expr), "}");
}

static void add_string(CWriter *writer, Arguments *arguments, GPtrArray *lengths,
                       const Expr *string)
{
    bool copy = string->kind == EXPR_PARENS &&
                (c_is_designator(expr_bare(string)) || expr_bare(string)->kind == EXPR_INTRINSIC);
    Text text = copy ? c_text_copy(writer, string) : c_text(writer, string);
    bool hollerith = string->kind == EXPR_STRING && string->string.hollerith;
    bool plain =
        c_is_designator(string) || string->kind == EXPR_STRING || string->kind == EXPR_BINARY;

    /* What is not plain may be part of a constant, or of a dummy that is never written. */
    add_argument(arguments, plain ? text.start : c_concat(writer, "(char *)", text.start),
                 "char *");
    if (!hollerith)
        g_ptr_array_add(lengths, (void *)c_text_length(writer, text));
}

/* With no list of lengths, a length follows at once. One that the dummy defers goes by address. */
static void add_object(CWriter *writer, Arguments *arguments, GPtrArray *lengths,
                       const Expr *object, const Symbol *dummy)
{
    ObjectArgument argument = c_object_argument(writer, object);

    if (dummy && dummy->deferred_length)
        argument.length = c_concat(writer, "(size_t)&", argument.length);
    add_argument(arguments, argument.text, argument.type);
    if (argument.length && lengths)
        g_ptr_array_add(lengths, (void *)argument.length);
    else if (argument.length)
        add_argument(arguments, argument.length, "size_t");
}

static void add_for_dummy(CWriter *writer, Arguments *arguments, GPtrArray *lengths,
                          const Expr *actual, const Symbol *dummy);

static const char *closure_text(CWriter *writer, const Expr *closure)
{
    const Symbol *procedure = closure->operands[0]->symbol;
    const GPtrArray *dummies = procedure->interface->dummies;
    Arguments hidden = {arena_list(writer->arena), arena_list(writer->arena)};
    GPtrArray *lengths = arena_list(writer->arena);

    procedure_pointer(writer, procedure);
    for (int i = 1; i < closure->count; i++)
        add_for_dummy(writer, &hidden, lengths, closure->operands[i],
                      dummies->pdata[dummies->len - closure->count + i]);
    return c_closure(writer, c_procedure(writer, procedure), hidden.texts, lengths);
}

/* Where the function works its length out, so does whoever calls it. */
static const char *result_length(CWriter *writer, const Symbol *function)
{
    return function->interface && !function->dummy && type_size(function->type) < 0
               ? "0"
               : c_expr(writer, c_shape(writer, function)->length);
}

static void add_actual(CWriter *writer, Arguments *arguments, GPtrArray *lengths,
                       const Expr *actual)
{
    bool is_closure = actual->kind == EXPR_INTRINSIC && actual->intrinsic == INTRINSIC_CLOSURE;

    if (is_procedure(actual) || is_closure) {
        add_argument(arguments,
                     is_closure ? closure_text(writer, actual) : c_reference(writer, actual),
                     "Procedure *");
        actual = is_closure ? actual->operands[0] : actual;
        if (actual->symbol->type.base == TYPE_CHARACTER)
            g_ptr_array_add(lengths, (void *)result_length(writer, actual->symbol));
    } else if (c_is_object_argument(actual)) {
        add_object(writer, arguments, lengths, actual, NULL);
    } else if (actual->type.base == TYPE_CHARACTER || actual->kind == EXPR_STRING) {
        add_string(writer, arguments, lengths, actual);
    } else if (actual->kind != EXPR_LABEL) {
        add_argument(arguments, c_reference(writer, actual),
                     c_concat(writer, c_type(actual->type), " *"));
    }
}

/* An OPTIONAL dummy that is passed on, be it as a copy, may be absent in its turn. */
static const Symbol *presence_of(const Expr *actual)
{
    if (actual->kind == EXPR_INTRINSIC &&
        (actual->intrinsic == INTRINSIC_COPY_IN || actual->intrinsic == INTRINSIC_COPY_DESCRIBED))
        actual = actual->operands[1];
    return expr_is_reference(actual) ? symbol_root(actual->symbol)->presence : NULL;
}

static void add_for_dummy(CWriter *writer, Arguments *arguments, GPtrArray *lengths,
                          const Expr *actual, const Symbol *dummy)
{
    const Symbol *presence = dummy->optional ? presence_of(actual) : NULL;

    if (actual->kind == EXPR_INTRINSIC && actual->intrinsic == INTRINSIC_ABSENT) {
        add_argument(arguments, "NULL",
                     actual->type.base ? c_concat(writer, c_type(actual->type), " *") : "void *");
        if (dummy->type.base == TYPE_CHARACTER)
            g_ptr_array_add(lengths, "0");
    } else if (dummy->by_value && dummy->type.base != TYPE_CHARACTER) {
        add_argument(arguments, c_expr(writer, expr_bare(actual)), c_type(dummy->type));
    } else if (c_is_object_argument(actual)) {
        add_object(writer, arguments, lengths, actual, dummy);
    } else {
        add_actual(writer, arguments, lengths, actual);
    }

    guint last = arguments->texts->len - 1;
    const char *text = arguments->texts->pdata[last];

    if (dummy->by_value && dummy->type.base == TYPE_CHARACTER) {
        arguments->texts->pdata[last] = (void *)c_concat(writer, "*(", text, ")");
        arguments->types->pdata[last] = "char";
    } else if (dummy->optional && dummy->assumed_shape && actual->kind == EXPR_WHOLE &&
               symbol_is_dynamic(actual->symbol)) {
        arguments->texts->pdata[last] = (void *)c_concat(writer, "IF_IT_EXISTS(", text, ")");
    } else if (presence) {
        arguments->texts->pdata[last] =
            (void *)c_concat(writer, "(", c_variable(writer, presence), " ? ", text, " : NULL)");
    }
}

static Arguments arguments_of(CWriter *writer, const Expr *call, const Expr *result)
{
    Arguments arguments = {arena_list(writer->arena), arena_list(writer->arena)};
    g_autoptr(GPtrArray) lengths = g_ptr_array_new();
    const Entry *interface = call->kind == EXPR_CALL ? call->symbol->interface : NULL;

    if (result && c_is_object_argument(result)) {
        add_object(writer, &arguments, NULL, result, interface ? interface->result : NULL);
    } else if (result) {
        Text text = c_text(writer, result);

        add_argument(&arguments, text.start, "char *");
        add_argument(&arguments, text.length, "size_t");
    }
    call = c_in_order(writer, call);
    for (int i = 0; i < call->count; i++) {
        const Symbol *dummy = interface ? interface->dummies->pdata[i] : NULL;
        const Symbol of_library = {.type = call->operands[i]->type, .optional = true};

        if (call->kind == EXPR_INTRINSIC)
            dummy = &of_library;
        if (dummy)
            add_for_dummy(writer, &arguments, lengths, call->operands[i], dummy);
        else
            add_actual(writer, &arguments, lengths, call->operands[i]);
    }
    for (guint i = 0; i < lengths->len && !(interface && interface->interoperable); i++)
        add_argument(&arguments, lengths->pdata[i], "size_t");
    return arguments;
}

const char *c_arguments(CWriter *writer, const Expr *call)
{
    return c_join(writer, arguments_of(writer, call, NULL).texts, ", ");
}

static bool is_pointer(const char *type)
{
    return g_str_has_suffix(type, "*");
}

/* Whether casts of pointers are enough. A result may be dropped. */
static bool can_agree(Signature declared, Signature called)
{
    if (declared.parameters->len != called.parameters->len ||
        (strcmp(called.result, "void") != 0 && strcmp(declared.result, called.result) != 0))
        return false;
    for (guint i = 0; i < called.parameters->len; i++)
        if (is_pointer(declared.parameters->pdata[i]) != is_pointer(called.parameters->pdata[i]))
            return false;
    return true;
}

static void fit_arguments(CWriter *writer, Procedure *procedure, Signature declared,
                          Arguments arguments)
{
    for (guint i = 0; i < arguments.types->len; i++) {
        const char *wanted = declared.parameters->pdata[i], *given = arguments.types->pdata[i];
        const char *bare = g_str_has_prefix(wanted, "const ") ? wanted + strlen("const ") : wanted;
        bool passes_procedure = strcmp(given, "Procedure *") == 0;

        if (strcmp(bare, "void *") == 0 || strcmp(given, "void *") == 0 ||
            (strcmp(bare, given) == 0 && !passes_procedure))
            continue;
        if (!procedure->unit && strcmp(bare, given) != 0) {
            declared.parameters->pdata[i] = "void *";
            continue;
        }
        writer->puns |= !passes_procedure;
        arguments.texts->pdata[i] =
            (void *)c_concat(writer, "(", wanted, ")", arguments.texts->pdata[i]);
    }
}

static const char *call_of(CWriter *writer, Procedure *procedure, const char *callee,
                           const Expr *call, const Expr *result)
{
    Arguments arguments = arguments_of(writer, call, result);
    const Entry *interface = call->kind == EXPR_CALL ? call->symbol->interface : NULL;
    Signature called = {result ? "void" : c_type(call->type), arguments.types};

    if (interface && interface->result)
        called.result = c_result_type(interface);
    for (int i = 0; i < call->count; i++)
        if (call->operands[i]->kind == EXPR_LABEL)
            called.result = "int";
    procedure->mentioned = true;
    c_complete_signature(writer, procedure);
    if (!procedure->signature.result)
        c_set_signature(writer, procedure, called);
    if (can_agree(procedure->signature, called)) {
        fit_arguments(writer, procedure, procedure->signature, arguments);
    } else {
        for (guint i = 0; i < called.parameters->len; i++)
            if (is_pointer(called.parameters->pdata[i]))
                called.parameters->pdata[i] = "const void *";
        callee = c_concat(writer, "CALL_AS(", c_signature_text(writer, called, "(*)"), ", ", callee,
                          ")");
    }
    return c_concat(writer, callee, "(", c_join(writer, arguments.texts, ", "), ")");
}

const char *c_call(CWriter *writer, const Expr *call, const Expr *result)
{
    if (call->symbol->in_runtime)
        return c_runtime_call(writer, call);
    return call_of(writer, c_procedure(writer, call->symbol),
                   procedure_pointer(writer, call->symbol), call, result);
}

const char *c_call_external(CWriter *writer, const char *name, const Expr *call)
{
    return call_of(writer, c_procedure_named(writer, name), name, call, NULL);
}

const Expr *c_expand(CWriter *writer, const Expr *call)
{
    const Symbol *function = call->symbol;
    const Expr **actuals = NEW_ARRAY(writer->arena, const Expr *, call->count);

    for (int i = 0; i < call->count; i++) {
        const Symbol *dummy = function->members->pdata[i];
        const char *stem = c_lower(writer, dummy->name);

        if (!expr_mentions(function->value, dummy))
            continue;
        if (dummy->type.base == TYPE_CHARACTER) {
            actuals[i] = c_text_buffer(writer, stem, dummy->type);
            c_prepare(writer, "%s", c_text_assignment(writer, actuals[i], call->operands[i]));
        } else {
            actuals[i] = c_hoist(writer, call->operands[i], stem);
        }
    }
    return statement_function_value(writer->arena, function, actuals);
}

/* One that calls procedures stays in its unit, whose variables they may change. */
static bool can_stand_alone(const Symbol *function)
{
    for (guint i = 0; i < function->members->len; i++)
        if (((const Symbol *)function->members->pdata[i])->type.base == TYPE_CHARACTER)
            return false;
    return expr_is_pure(function->value);
}

Code c_function_value(CWriter *writer, const Expr *call)
{
    if (call->symbol->kind != SYMBOL_STATEMENT_FUNCTION)
        return c_primary(c_call(writer, call, NULL));
    if (can_stand_alone(call->symbol))
        return c_primary(c_statement_function_call(writer, c_in_order(writer, call)));
    return c_code(writer, c_expand(writer, call));
}
