/* Turns a checked call of an intrinsic into AST, by the rule that the table gives for it. */
#include "frontend/semantics/intrinsic_call.h"

#include "frontend/semantics/array/function.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/inquiry.h"
#include "frontend/semantics/intrinsic_formula.h"
#include "frontend/semantics/intrinsic_library.h"
#include "frontend/semantics/intrinsic_optional.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/types.h"

#include <string.h>

const IntrinsicForm *find_intrinsic(Scope *scope, const char *name, bool subroutine, Span span)
{
    const IntrinsicForm *form = intrinsic_form(name, subroutine);

    if (!form && intrinsic_is_missing(name, subroutine))
        fail(scope, span,
             "the intrinsic %s is not supported; if it is your own procedure, declare it EXTERNAL",
             name);
    return form && (strcmp(name, "LOG2") != 0 || scope->unit->fragment) ? form : NULL;
}

bool intrinsic_takes_integers(Scope *scope, const IntrinsicForm *form, int count)
{
    IntrinsicCall call = intrinsic_call_new(scope, form, count, (Span){0});

    for (int i = 0; i < call.count; i++)
        if (!argument_has(&call.arguments[i], i < count ? 'i' : '?'))
            return false;
    return count <= call.count;
}

/* ---- Functions ---- */

static const Expr *operand(const IntrinsicCall *call, int index)
{
    return call->arguments[index].value;
}

static bool argument_is_typeless(const Argument *argument)
{
    return argument->syntax && is_typeless(argument->syntax);
}

static void convert_argument(Scope *scope, Argument *argument, Type type)
{
    argument->value = argument_is_typeless(argument) && type.base != TYPE_CHARACTER
                          ? literal_bits_as(scope, argument->syntax, type)
                          : converted(scope, argument->value, type);
}

/* Converts the first `count` arguments to the widest of their kinds. */
static Type unify(Scope *scope, const IntrinsicCall *call, int count)
{
    Type type = {0};

    for (int i = 0; i < count; i++) {
        Type next = operand(call, i)->type;

        if (argument_is_typeless(&call->arguments[i]) && (type.base || i < count - 1))
            continue;
        if (type.base && type.base != next.base)
            fail(scope, operand(call, i)->span,
                 "the arguments of %s must have one type, not %s and %s", call->form->name,
                 type_name(scope, type), type_name(scope, next));
        if (next.kind > type.kind)
            type = next;
    }
    for (int i = 0; i < count; i++)
        convert_argument(scope, &call->arguments[i], type);
    return type;
}

static const Expr *uniform(Scope *scope, const IntrinsicCall *call)
{
    Type type = unify(scope, call, call->count);

    if (type.base == TYPE_CHARACTER)
        return extreme_string(scope, call);
    const Expr *value =
        intrinsic_node(scope, call, call->form->result == 'p' ? type_part(type) : type);

    return converted(scope, value, intrinsic_result_type(scope, call));
}

static const Expr *plain(Scope *scope, const IntrinsicCall *call)
{
    Intrinsic intrinsic = call->form->code;

    if (intrinsic == INTRINSIC_MERGE)
        unify(scope, call, 2);
    if (intrinsic == INTRINSIC_ISHFTC && !operand(call, 2))
        call->arguments[2].value =
            expr_integer(scope->arena, scope->integer, 8 * operand(call, 0)->type.kind);
    if (intrinsic == INTRINSIC_ICHAR && type_size(operand(call, 0)->type) > 1)
        fail(scope, call->span, "%s takes one character", call->form->name);
    return intrinsic_node(scope, call, intrinsic_result_type(scope, call));
}

static const Expr *conversion(Scope *scope, const IntrinsicCall *call)
{
    Type type = intrinsic_result_type(scope, call), from = operand(call, 0)->type;
    const Expr *before = operand(call, 0);

    if (from.base == TYPE_COMPLEX && call->form->result == 'r' && !call->kind)
        type = type_part(from);
    convert_argument(scope, &call->arguments[0], type);
    return operand(call, 0) == before ? before : placed(operand(call, 0), call->span);
}

static const Expr *make_complex(Scope *scope, const IntrinsicCall *call)
{
    if (!operand(call, 1))
        return conversion(scope, call);
    Type part = type_common(operand(call, 0)->type, operand(call, 1)->type);

    if (part.base == TYPE_COMPLEX)
        fail(scope, call->span, "%s takes no second part when the first is COMPLEX",
             call->form->name);
    if (call->form->result != '=')
        part = type_part(intrinsic_result_type(scope, call));
    else if (part.base == TYPE_INTEGER)
        part = scope->real;
    convert_argument(scope, &call->arguments[0], part);
    convert_argument(scope, &call->arguments[1], part);
    return placed(expr_new(scope->arena, EXPR_COMPLEX,
                           (Type){.base = TYPE_COMPLEX, .kind = part.kind}, 2,
                           (const Expr *[]){operand(call, 0), operand(call, 1)}),
                  call->span);
}

static const Expr *as_operator(Scope *scope, const IntrinsicCall *call, Operator op)
{
    if (op == OP_MULTIPLY)
        for (int i = 0; i < 2; i++)
            convert_argument(scope, &call->arguments[i], intrinsic_result_type(scope, call));
    return expr_parens(scope->arena,
                       operator_expr(scope, op, call->span, operand(call, 0), operand(call, 1)));
}

static const Expr *build_function(Scope *scope, const IntrinsicCall *call)
{
    int code = call->form->code;

    if (call->form->rule == RULE_PLAIN && code == INTRINSIC_PROCESSORS && !scope->dialect->hpf)
        return placed(expr_integer(scope->arena, scope->integer, 1), call->span);
    switch (call->form->rule) {
    case RULE_BITWISE:
        if (operand(call, 0)->type.base == TYPE_LOGICAL)
            return as_operator(scope, call,
                               code == INTRINSIC_IAND  ? OP_AND
                               : code == INTRINSIC_IOR ? OP_OR
                                                       : OP_NEQV);
        return uniform(scope, call);
    case RULE_UNIFORM:
        return uniform(scope, call);
    case RULE_LIBRARY:
        return library_function(scope, call);
    case RULE_CONVERT:
        return conversion(scope, call);
    case RULE_CMPLX:
        return make_complex(scope, call);
    case RULE_OPERATOR:
        return as_operator(scope, call, code);
    case RULE_INQUIRY:
        return answer_inquiry(scope, call, intrinsic_result_type(scope, call));
    case RULE_FORMULA:
        if (argument_named(call, "J"))
            unify(scope, call, code == FORMULA_MERGE_BITS ? 3 : 2);
        return placed(expr_parens(scope->arena, intrinsic_formula(scope, call)), call->span);
    case RULE_PLAIN:
    case RULE_STATUS:
    case RULE_ARRAY:
    case RULE_MVBITS:
        break;
    }
    return plain(scope, call);
}

static bool is_elemental(const IntrinsicForm *form)
{
    if (form->rule == RULE_PLAIN)
        return form->result != 'c' && !strchr(form->parameters, '*');
    return form->rule != RULE_LIBRARY && form->rule != RULE_INQUIRY;
}

static bool names_array(const Scope *scope, const Syntax *syntax)
{
    const Name *name =
        syntax && syntax->kind == SYNTAX_NAME ? scope_find(scope, syntax->text) : NULL;

    return name && name->symbol.rank > 0;
}

const Expr *call_intrinsic_function(Scope *scope, const IntrinsicForm *form, const Syntax *syntax)
{
    static const IntrinsicForm shift_up = {"SHIFTR", "ARRAY:irzl SHIFT:i", '=', RULE_ARRAY,
                                           ARRAY_SHIFT_UP};
    Sweep *outer = scope->sweep;

    if (scope->unit->fragment && strcmp(form->name, shift_up.name) == 0 &&
        names_array(scope, syntax->second))
        form = &shift_up;
    if (strcmp(form->name, "ATAN") == 0 && syntax_count(syntax->second) == 2)
        form = find_intrinsic(scope, "ATAN2", false, syntax->span);
    scope->sweep = is_elemental(form) ? outer : NULL;
    IntrinsicCall call = match_arguments(scope, form, syntax->second, syntax->span);

    scope->sweep = outer;
    if (form->rule != RULE_LIBRARY)
        supply_defaults(scope, &call);
    return form->rule == RULE_ARRAY ? array_function(scope, &call) : build_function(scope, &call);
}

void define_passed_intrinsic(Scope *scope, Name *name, Span span)
{
    Symbol *symbol = &name->symbol;
    const IntrinsicForm *form = find_intrinsic(scope, symbol->name, false, span);

    if (symbol->kind == SYMBOL_INTRINSIC)
        return;
    if (!form || strpbrk(form->parameters, "+!") ||
        (form->rule != RULE_UNIFORM && form->rule != RULE_PLAIN && form->rule != RULE_OPERATOR &&
         strcmp(form->name, "LEN") != 0))
        fail(scope, span, "%s is not an intrinsic that can be an argument", symbol->name);
    IntrinsicCall call = intrinsic_call_new(scope, form, 0, span);

    while (argument_has(&call.arguments[call.count - 1], '?'))
        call.count--;
    symbol->members = arena_list(scope->arena);
    for (int i = 0; i < call.count; i++) {
        Symbol *dummy = &name_new(scope, (const char[]){(char)('X' + i), '\0'}, span)->symbol;

        dummy->type = type_of_letter(scope, call.arguments[i].types[0], span);
        dummy->dummy = true;
        g_ptr_array_add(symbol->members, dummy);
        call.arguments[i].value = expr_name(scope->arena, dummy);
    }
    symbol->value = build_function(scope, &call);
    symbol->type = symbol->value->type;
    symbol->kind = SYMBOL_INTRINSIC;
}
