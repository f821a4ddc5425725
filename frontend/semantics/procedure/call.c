/* Finds what a call calls: a statement function, an intrinsic, one of a generic's specifics or
 * another procedure. In the AST a call has an operand for each dummy, in order, hidden ones too. */
#include "frontend/semantics/procedure/call.h"

#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/overlap.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/intrinsic_call.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/object/structure.h"
#include "frontend/semantics/procedure/generic.h"
#include "frontend/semantics/procedure/host.h"
#include "frontend/semantics/procedure/interface.h"
#include "frontend/semantics/procedure/interoperate.h"
#include "frontend/semantics/procedure/result.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

static Expr *call_node(Scope *scope, const Name *callee, int count, Span span)
{
    Expr *call = expr_new(scope->arena, EXPR_CALL, callee->symbol.type, 0, NULL);

    call->symbol = &callee->symbol;
    call->span = span;
    call->count = count;
    call->operands = NEW_ARRAY(scope->arena, const Expr *, count);
    return call;
}

/* ---- Specific procedures ---- */

static Arguments in_order(Scope *scope, Name *callee, Arguments given, Span span)
{
    Arguments ordered = given;
    const char *fault =
        callee->interface ? associate(scope, callee, given, false, &ordered, &span) : NULL;

    if (fault)
        fail(scope, span, "%s", fault);
    for (int i = 0; i < given.count; i++) {
        if (given.items[i].keyword && !callee->interface)
            fail(scope, given.items[i].syntax->span,
                 "keyword arguments need an explicit interface, and %s has none here",
                 callee->symbol.name);
        if (given.items[i].actual.value->kind == EXPR_LABEL && callee->symbol.type.base)
            fail(scope, given.items[i].syntax->span, "only a subroutine has alternate returns");
    }
    return ordered;
}

static void take_element(Scope *scope, Actual *actual, bool optional)
{
    const Name *variable = actual->rank > 0 ? variable_of(actual->value) : NULL;

    if (actual->rank > 0 && optional == (variable && variable->symbol.optional))
        *actual = (Actual){actual_element(scope, actual), .variable = actual->variable};
}

/* Makes each array among the arguments its element in the open sweep. The first gives the shape,
 * so those that may be absent come last. */
static void take_elements(Scope *scope, Arguments arguments)
{
    for (int i = 0; i < 2 * arguments.count; i++)
        take_element(scope, &arguments.items[i % arguments.count].actual, i >= arguments.count);
}

/* The same in a sweep of their own. Functions among the scalars are called once. */
static Sweep elements_swept(Scope *scope, Arguments arguments)
{
    Sweep sweep = {0}, *outer = scope->sweep;

    scope->sweep = &sweep;
    take_elements(scope, arguments);
    scope->sweep = outer;
    for (int i = 0; i < arguments.count && sweep.rank > 0; i++) {
        Actual *actual = &arguments.items[i].actual;

        if (actual->value && !is_null(actual->value))
            actual->value = hoist_scalars(scope, actual->value, NULL);
    }
    return sweep;
}

static bool is_changed(const Entry *entry, Arguments arguments, int position)
{
    const Symbol *dummy = entry->dummies->pdata[position];

    return arguments.items[position].actual.variable && (dummy->intent & INTENT_OUT);
}

/* An elemental subroutine gets the values that its inputs had before any element was changed. */
static void save_inputs(Scope *scope, const Entry *entry, Arguments arguments, const Sweep *sweep)
{
    Level level = level_of_sweep(scope, NULL, sweep, (Frame){0});

    for (int i = 0; i < arguments.count; i++) {
        Actual *input = &arguments.items[i].actual;
        Order order = {0};

        if (!input->value || is_changed(entry, arguments, i) || presence_of(scope, input->value))
            continue;
        for (int k = 0; k < arguments.count; k++)
            if (is_changed(entry, arguments, k))
                order_add(scope, &order, &level, arguments.items[k].actual.value, input->value);
        if (order.needs_copy || order.backward || order.backward_if)
            input->value = level_saved(scope, &level, "COPY", input->value);
    }
}

/* TRIM and MERGE leave their results in their operands' storage. In parentheses they are copies,
 * which they must be if the procedure could change that storage. */
static void copy_borrowed_strings(Scope *scope, Expr *call)
{
    for (int i = 0; i < call->count; i++) {
        const Expr *value = call->operands[i];

        if (value->kind != EXPR_INTRINSIC ||
            (value->intrinsic != INTRINSIC_TRIM && value->intrinsic != INTRINSIC_MERGE) ||
            value->type.base != TYPE_CHARACTER)
            continue;
        if (may_change_operands(call, value))
            call->operands[i] = expr_parens(scope->arena, value);
    }
}

static Expr *call_of(Scope *scope, const Name *callee, Arguments arguments, Span span, Block *after)
{
    const Entry *entry = callee->symbol.interface;
    Expr *call = call_node(scope, callee, entry ? (int)entry->dummies->len : arguments.count, span);

    for (int i = 0; i < call->count; i++) {
        Argument argument = i < arguments.count
                                ? arguments.items[i]
                                : hidden_argument(scope, callee, i - arguments.count, span);

        call->operands[i] =
            pass_argument(scope, &argument, entry ? entry->dummies->pdata[i] : NULL, after);
    }
    copy_borrowed_strings(scope, call);
    return call;
}

/* A result whose length is not constant is received by statements, which need a nest of their own.
 */
static const Expr *elemental_strings(Scope *scope, const Name *callee, Arguments arguments,
                                     ResultShape shape, Span span)
{
    Sweep sweep = elements_swept(scope, arguments);
    Block after = NO_STATEMENTS;
    Expr *call = call_of(scope, callee, arguments, span, &after);

    if (sweep.rank == 0)
        return result_value(scope, call, shape);
    Type type = {.base = TYPE_CHARACTER, .kind = 1, .length = shape.length};
    Array strings = hoisted_array(scope, "RESULT", type, &sweep);
    Frame outer = frame_open(scope);
    Block store = block_assigning(scope, strings.element, result_value(scope, call, shape));

    store = frame_around(scope, frame_close(scope, outer), store);
    hoist_all(scope, sweep_nest(scope, &sweep, store, span), span);
    return array_joined(scope, strings, span);
}

const Expr *call_function(Scope *scope, Name *procedure, Arguments arguments, Span span)
{
    Name *callee = own_procedure(scope, procedure, span);
    const Entry *entry = callee->symbol.interface ? callee->symbol.interface : callee->own;
    Block after = NO_STATEMENTS;

    if (callee->called || (entry && !entry->result))
        fail(scope, span, "%s is a subroutine, not a function", callee->symbol.name);
    if (callee->own && !callee->interface)
        callee->symbol.type = name_type(scope, name_of(entry->result), span);
    name_type(scope, callee, span);
    arguments = in_order(scope, callee, arguments, span);
    ResultShape shape = result_shape(scope, callee, arguments, span);

    if (is_elemental(callee) && shape.length)
        return elemental_strings(scope, callee, arguments, shape, span);
    if (is_elemental(callee))
        take_elements(scope, arguments);
    Expr *call = call_of(scope, callee, arguments, span, &after);
    Destination *destination = scope->destination;

    /* What is copied back into an argument could overwrite a result that was made in place. */
    scope->destination = after.count > 0 ? NULL : destination;
    const Expr *value = result_value(scope, call, shape);

    scope->destination = destination;
    if (after.count > 0 && value->kind == EXPR_CALL)
        value = hoisted_value(scope, "RESULT", value);
    for (int i = 0; i < after.count; i++)
        hoist(scope, after.items[i], span);
    return value;
}

Block call_subroutine(Scope *scope, Name *procedure, Arguments arguments, Span span)
{
    Name *callee = own_procedure(scope, procedure, span);
    Block block = block_of(scope->arena, stmt_new(scope->arena, STMT_CALL, NULL));
    Stmt *stmt = block.items[0];

    if (callee->symbol.interface && callee->symbol.interface->result)
        fail(scope, span, "%s is a function, not a subroutine", callee->symbol.name);
    callee->called = true;
    callee->symbol.type = (Type){0};
    arguments = in_order(scope, callee, arguments, span);
    Sweep sweep = is_elemental(callee) ? elements_swept(scope, arguments) : (Sweep){0};

    if (sweep.rank > 0)
        save_inputs(scope, callee->symbol.interface, arguments, &sweep);
    stmt->span = span;
    stmt->value = call_of(scope, callee, arguments, span, &block);
    if (block.count > 1 && expr_has(stmt->value, EXPR_LABEL))
        refuse(scope, span, "alternate returns beside array expressions");
    return sweep_nest(scope, &sweep, block, span);
}

/* ---- Names that are called ---- */

static const Expr *statement_function_call(Scope *scope, Name *function, const Syntax *syntax)
{
    const GPtrArray *dummies = function->symbol.members;
    Expr *call = call_node(scope, function, syntax_count(syntax->second), syntax->span);
    int i = 0;

    if (!function->symbol.value && scope_has_errors(scope))
        abandon(scope);
    if (!function->symbol.value)
        fail(scope, syntax->span, "%s is not an array, and a statement function cannot call itself",
             function->symbol.name);
    if (call->count != (int)dummies->len)
        fail(scope, syntax->span, "the statement function %s takes %u argument%s, not %d",
             function->symbol.name, dummies->len, dummies->len == 1 ? "" : "s", call->count);
    if (function->scope != scope && function->scope->unit->kind != UNIT_PROGRAM)
        refuse(scope, syntax->span, "a procedure's statement functions in its internal procedures");
    Sweep *outer = scope->sweep;

    scope->sweep = NULL;
    for (const Syntax *actual = syntax->second; actual; actual = actual->next, i++)
        call->operands[i] = resolve_as(scope, actual, ((Symbol *)dummies->pdata[i])->type);
    scope->sweep = outer;
    return call;
}

static bool is_data(const Name *name)
{
    const Symbol *symbol = &name->symbol;

    return name->holds_data || name->initializer || symbol->rank > 0 || symbol->result ||
           symbol->storage || symbol->kind == SYMBOL_NAMELIST;
}

static bool may_be_intrinsic(const Name *name)
{
    return !name->external && !name->symbol.dummy && name->symbol.kind != SYMBOL_PROCEDURE;
}

/* The intrinsic that a call of this name means, if any. */
static const IntrinsicForm *intrinsic_meant(Scope *scope, Name *name, bool subroutine, Span span)
{
    if (!may_be_intrinsic(name))
        return NULL;
    const IntrinsicForm *form = find_intrinsic(scope, name->symbol.name, subroutine, span);

    if (g_str_has_prefix(name->symbol.name, "IEEE_") && scope_find(scope, "IEEE_CLASS_TYPE") &&
        !name->specifics)
        fail(scope, span, "%s is not supported", name->symbol.name);
    if (!form && name->intrinsic)
        fail(scope, span, "%s is not an intrinsic %s", name->symbol.name,
             subroutine ? "subroutine" : "function");
    name->intrinsic = form && !name->specifics;
    return form;
}

static const Expr *presence(Scope *scope, Name *present, const Syntax *syntax)
{
    const Syntax *argument = syntax->second;

    if (argument && argument->kind == SYNTAX_KEYWORD && !argument->next)
        argument = argument->first;
    const Name *dummy = argument && argument->kind == SYNTAX_NAME && !argument->next
                            ? name_referenced(scope, argument)
                            : NULL;

    present->intrinsic = true;
    if (!dummy || !dummy->symbol.optional)
        fail(scope, syntax->span, "PRESENT takes the name of an OPTIONAL dummy argument");
    return placed(expr_name(scope->arena, dummy->symbol.presence), syntax->span);
}

/* The specific that a generic's `*list` chooses, with `*arguments` resolved. Otherwise NULL, and
 * the list has become one that evaluates nothing again, for whatever else the name means. */
static Name *specific_called(Scope *scope, const Name *generic, Syntax **list, Arguments *arguments,
                             Span span)
{
    *arguments = resolve_arguments(scope, *list);
    Name *specific = choose_specific(scope, generic, *arguments, span);

    for (int i = 0; i < arguments->count && !specific; i++, list = &(*list)->next) {
        const Argument *argument = &arguments->items[i];

        *list = argument_syntax(scope, argument);
        if (argument->keyword)
            *list = arena_copy(scope->scratch,
                               &(Syntax){SYNTAX_KEYWORD, .span = (*list)->span,
                                         .text = argument->keyword, .first = *list},
                               sizeof(Syntax));
    }
    return specific;
}

static _Noreturn void fail_to_choose(Scope *scope, const Syntax *generic, Arguments arguments)
{
    const char *types = "";

    for (int i = 0; i < arguments.count; i++) {
        const Actual *actual = &arguments.items[i].actual;

        types = arena_printf(
            scope->scratch, "%s%s%s%s", types, i > 0 ? ", " : "",
            arguments.items[i].procedure ? "a procedure" : type_name(scope, actual->value->type),
            actual->rank > 0 ? arena_printf(scope->scratch, " of rank %d", actual->rank) : "");
    }
    fail(scope, generic->span, "no specific procedure of %s takes (%s)", generic->text, types);
}

const Expr *resolve_function_call(Scope *scope, Name *name, const Syntax *syntax)
{
    Syntax call = *syntax;
    Arguments arguments = {0};
    Name *specific =
        name->specifics ? specific_called(scope, name, &call.second, &arguments, call.span) : NULL;

    if (specific)
        return call_function(scope, specific, arguments, call.span);
    if (name->definition)
        return resolve_structure(scope, name->symbol.type.record, call.second, call.span);
    if (name->symbol.kind == SYMBOL_STATEMENT_FUNCTION)
        return statement_function_call(scope, name, syntax);
    if (is_data(name))
        fail(scope, call.span, "%s is not an array or a function%s", name->symbol.name,
             name->symbol.result ? "; to call itself, a function needs a RESULT name" : "");
    if (is_interoperation(name))
        return interoperation_value(scope, name, &call);
    if (may_be_intrinsic(name) && strcmp(name->symbol.name, "PRESENT") == 0)
        return presence(scope, name, &call);
    if (may_be_intrinsic(name) && is_object_function(name->symbol.name)) {
        name->intrinsic = !name->specifics;
        return call_object_function(scope, name->symbol.name, &call);
    }
    const IntrinsicForm *form = intrinsic_meant(scope, name, false, call.first->span);

    if (form)
        return call_intrinsic_function(scope, form, &call);
    if (name->specifics)
        fail_to_choose(scope, call.first, arguments);
    if (!name->called && !name->own && !name->interface)
        name_type(scope, own_procedure(scope, name, call.span), call.first->span);
    return call_function(scope, name, resolve_arguments(scope, call.second), call.span);
}

Block resolve_call(Scope *scope, const Syntax *syntax)
{
    const Syntax *callee = syntax->kind == SYNTAX_APPLY ? syntax->first : syntax;
    Syntax *list = syntax->kind == SYNTAX_APPLY ? syntax->second : NULL;
    Arguments arguments = {0};

    if (callee->kind == SYNTAX_COMPONENT)
        refuse(scope, callee->span, "type-bound procedures");
    if (callee->kind != SYNTAX_NAME)
        fail(scope, callee->span, "expected the name of a subroutine");
    Name *name = name_referenced(scope, callee);
    Name *specific =
        name->specifics ? specific_called(scope, name, &list, &arguments, syntax->span) : NULL;

    if (specific)
        return call_subroutine(scope, specific, arguments, syntax->span);
    if (is_data(name) || name->symbol.kind == SYMBOL_STATEMENT_FUNCTION)
        fail(scope, callee->span, "%s is not a subroutine", callee->text);
    if (is_interoperation(name))
        return interoperation_call(scope, name, list, syntax->span);
    if (may_be_intrinsic(name) && strcmp(name->symbol.name, "MOVE_ALLOC") == 0) {
        name->intrinsic = !name->specifics;
        return call_move_alloc(scope, list, syntax->span);
    }
    const IntrinsicForm *form = intrinsic_meant(scope, name, true, callee->span);

    if (form)
        return call_intrinsic_subroutine(scope, form, list, syntax->span);
    if (name->specifics)
        fail_to_choose(scope, callee, arguments);
    if (name->type || (name->symbol.kind == SYMBOL_PROCEDURE && name->symbol.type.base))
        fail(scope, callee->span, "%s has a type, so it is not a subroutine", callee->text);
    return call_subroutine(scope, name, resolve_arguments(scope, list), syntax->span);
}
