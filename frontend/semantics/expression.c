/* Types expressions, making every conversion a node. */
#include "frontend/semantics/expression.h"

#include "frontend/part.h"
#include "frontend/semantics/array/constructor.h"
#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/module.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/object/structure.h"
#include "frontend/semantics/procedure/generic.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

const Expr *placed(const Expr *expr, Span span)
{
    ((Expr *)expr)->span = span;
    return expr;
}

bool is_whole_array(const Expr *expr)
{
    return (expr->kind == EXPR_NAME || expr->kind == EXPR_WHOLE) &&
           expr->symbol->rank > expr->count;
}

Name *variable_of(const Expr *expr)
{
    if (expr->kind == EXPR_SUBSTRING)
        expr = expr->operands[0];
    if (expr_is_reference(expr) && expr->symbol->kind == SYMBOL_VARIABLE &&
        !symbol_is_bound(expr->symbol))
        return name_of(expr->symbol);
    return NULL;
}

void require_writable(Scope *scope, const Expr *expr)
{
    Name *name = variable_of(expr);

    if (name ? name->parameter : expr->kind == EXPR_NAME)
        fail(scope, expr->span, "%s is a PARAMETER, and cannot be changed",
             name ? name->symbol.name : expr->symbol->name);
    if (!name)
        fail(scope, expr->span, "expected a variable here");
    if (name->counting)
        fail(scope, expr->span, "%s cannot be changed inside the DO loop that it counts",
             name->symbol.name);
    check_protection(scope, name, expr->span);
    name->assigned = true;
}

/* ---- Conversions ---- */

const Expr *converted(Scope *scope, const Expr *value, Type type)
{
    /* 2 becomes 2.0, where that is exact. */
    if (value->kind == EXPR_INTEGER && type.base == TYPE_REAL && value->integer > -(1 << 24) &&
        value->integer < 1 << 24)
        return placed(expr_real(scope->arena, type, (double)value->integer), value->span);
    return expr_convert(scope->arena, type, value);
}

const Expr *resolve_as(Scope *scope, const Syntax *syntax, Type type)
{
    if (type.base != TYPE_CHARACTER ? is_typeless(syntax) : syntax->kind == SYNTAX_BOZ)
        return literal_bits_as(scope, syntax, type);
    const Expr *value = resolve(scope, syntax);
    BaseType from = value->type.base, to = type.base;

    if ((from != to || (type.record && !type_equal(type, value->type))) &&
        !(type_is_numeric(value->type) && type_is_numeric(type)) &&
        !(from == TYPE_INTEGER && to == TYPE_LOGICAL) &&
        !(from == TYPE_LOGICAL && to == TYPE_INTEGER))
        fail(scope, syntax->span, "cannot convert %s to %s", type_name(scope, value->type),
             type_name(scope, type));
    return converted(scope, value, type);
}

const Expr *resolve_typed(Scope *scope, const Syntax *syntax, BaseType base, const char *what)
{
    const Expr *value = resolve(scope, syntax);

    if (value->type.base != base)
        fail(scope, syntax->span, "%s must be %s, not %s", what,
             type_name(scope, (Type){.base = base, .kind = 4}), type_name(scope, value->type));
    return value;
}

const Expr *resolve_index(Scope *scope, const Syntax *syntax, const char *what)
{
    return as_index(scope, resolve_swept(scope, syntax, NULL), syntax->span, what);
}

const Expr *as_index(Scope *scope, const Expr *value, Span span, const char *what)
{
    if (value->type.base == TYPE_REAL)
        return converted(scope, value, scope->integer);
    if (value->type.base != TYPE_INTEGER)
        fail(scope, span, "%s must be INTEGER, not %s", what, type_name(scope, value->type));
    return value;
}

/* ---- Operators ---- */

static bool operator_takes(Operator op, Type a, Type b)
{
    bool numeric = type_is_numeric(a) && type_is_numeric(b);
    bool strings = a.base == TYPE_CHARACTER && b.base == TYPE_CHARACTER;

    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_POWER:
    case OP_NEGATE:
        return numeric;
    case OP_CONCATENATE:
        return strings;
    case OP_EQ:
    case OP_NE:
        return numeric || strings;
    case OP_LT:
    case OP_LE:
    case OP_GE:
    case OP_GT:
        return strings || (numeric && a.base != TYPE_COMPLEX && b.base != TYPE_COMPLEX);
    case OP_AND:
    case OP_OR:
    case OP_EQV:
    case OP_NEQV:
    case OP_NOT:
        break;
    }
    return a.base == TYPE_LOGICAL && b.base == TYPE_LOGICAL;
}

/* `right` is NULL for a unary operator. */
static void check_operands(Scope *scope, Operator op, Span span, const Expr *left,
                           const Expr *right)
{
    static const char *const spellings[] = {
        [OP_ADD] = "'+'",    [OP_SUBTRACT] = "'-'",     [OP_MULTIPLY] = "'*'", [OP_DIVIDE] = "'/'",
        [OP_POWER] = "'**'", [OP_CONCATENATE] = "'//'", [OP_LT] = ".LT.",      [OP_LE] = ".LE.",
        [OP_EQ] = ".EQ.",    [OP_NE] = ".NE.",          [OP_GE] = ".GE.",      [OP_GT] = ".GT.",
        [OP_AND] = ".AND.",  [OP_OR] = ".OR.",          [OP_EQV] = ".EQV.",    [OP_NEQV] = ".NEQV.",
        [OP_NEGATE] = "'-'", [OP_NOT] = ".NOT.",
    };

    if (operator_takes(op, left->type, (right ? right : left)->type))
        return;
    if (!right)
        fail(scope, span, "%s cannot take %s", spellings[op], type_name(scope, left->type));
    fail(scope, span, "%s cannot take %s and %s%s", spellings[op], type_name(scope, left->type),
         type_name(scope, right->type),
         left->type.base == TYPE_LOGICAL && (op == OP_EQ || op == OP_NE) ? "; use .EQV. or .NEQV."
                                                                         : "");
}

/* Whether C could get other bits from constant operands than gfortran, which folds exactly. */
static bool rounds_differently(const Expr *expr)
{
    if (expr->type.base == TYPE_COMPLEX)
        return expr->op == OP_MULTIPLY || expr->op == OP_DIVIDE || expr->op == OP_POWER;
    return expr->type.base == TYPE_REAL && expr->op == OP_POWER &&
           !expr_is_integer(expr->operands[1], 2);
}

const Expr *operator_expr(Scope *scope, Operator op, Span span, const Expr *left, const Expr *right)
{
    Type type = type_common(left->type, right->type);

    check_operands(scope, op, span, left, right);
    if (op == OP_CONCATENATE) {
        int64_t head = type_size(left->type), tail = type_size(right->type);

        type = character_type(scope, head < 0 || tail < 0 ? -1 : head + tail);
    } else {
        left = converted(scope, left, type);
        if (op != OP_POWER || right->type.base != TYPE_INTEGER)
            right = converted(scope, right, type);
    }
    Expr *expr = expr_new(scope->arena, EXPR_BINARY, operator_compares(op) ? scope->logical : type,
                          2, (const Expr *[]){left, right});

    expr->op = op;
    expr->span = span;
    const Expr *folded = rounds_differently(expr) ? fold(scope, expr) : NULL;

    return folded ? folded : expr;
}

/* A BOZ or Hollerith constant takes the type of the number beside it. */
static const Expr *operand_beside(Scope *scope, const Syntax *syntax, const Expr *other)
{
    return is_typeless(syntax) && type_is_numeric(other->type)
               ? literal_bits_as(scope, syntax, other->type)
               : resolve(scope, syntax);
}

static const Expr *resolve_binary(Scope *scope, const Syntax *syntax)
{
    const Expr *left = resolve(scope, syntax->first);
    const Expr *right = operand_beside(scope, syntax->second, left);

    if (is_typeless(syntax->first))
        left = operand_beside(scope, syntax->first, right);
    return operator_expr(scope, syntax->op, syntax->span, left, right);
}

static const Expr *resolve_unary(Scope *scope, const Syntax *syntax)
{
    const Expr *operand = resolve(scope, syntax->first);

    check_operands(scope, syntax->op, syntax->span, operand, NULL);
    if (syntax->op == OP_ADD)
        return operand;
    Expr *expr = expr_new(scope->arena, EXPR_UNARY, operand->type, 1, &operand);

    expr->op = syntax->op;
    expr->span = syntax->span;
    return operand->kind == EXPR_INTEGER || operand->kind == EXPR_REAL ? fold(scope, expr) : expr;
}

static const Expr *resolve_operation(Scope *scope, const Syntax *syntax)
{
    const Expr *defined = defined_operation(scope, &syntax);

    if (defined)
        return defined;
    return syntax->kind == SYNTAX_UNARY ? resolve_unary(scope, syntax)
                                        : resolve_binary(scope, syntax);
}

/* ---- Parentheses ---- */

static const Expr *complex_constant(Scope *scope, const Syntax *syntax)
{
    const Expr *parts[] = {resolve(scope, syntax->first), resolve(scope, syntax->first->next)};
    Type type = type_common(parts[0]->type, parts[1]->type);

    if (type.base == TYPE_INTEGER)
        type = scope->real;
    for (int i = 0; i < 2; i++) {
        if (type.base != TYPE_REAL || !fold(scope, parts[i]))
            fail(scope, syntax->span,
                 "the parts of a COMPLEX constant must be INTEGER or REAL constants; "
                 "for variables, use CMPLX");
        parts[i] = fold(scope, converted(scope, parts[i], type));
    }
    type.base = TYPE_COMPLEX;
    return placed(expr_new(scope->arena, EXPR_COMPLEX, type, 2, parts), syntax->span);
}

static const Expr *resolve_list(Scope *scope, const Syntax *syntax)
{
    int count = syntax_count(syntax->first);

    if (count > 2)
        fail(scope, syntax->span, "expected an expression, but found a list");
    if (count == 2)
        return complex_constant(scope, syntax);
    return placed(expr_parens(scope->arena, resolve(scope, syntax->first)), syntax->span);
}

ImpliedDo implied_do_of(Scope *scope, const Syntax *syntax)
{
    const Syntax *control = syntax->kind == SYNTAX_LIST ? syntax->first : NULL;

    while (control && control->kind != SYNTAX_KEYWORD)
        control = control->next;
    if (!control)
        return (ImpliedDo){0};
    if (control == syntax->first || !control->next || syntax_count(control) > 3)
        fail(scope, syntax->span, "an implied DO is written (items, I = first, last [, step])");
    return (ImpliedDo){syntax->first, control, control->first, control->next, control->next->next};
}

/* ---- Any expression ---- */

const Expr *resolve_data(Scope *scope, const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_INTEGER:
    case SYNTAX_REAL:
    case SYNTAX_LOGICAL:
    case SYNTAX_STRING:
    case SYNTAX_HOLLERITH:
    case SYNTAX_BOZ:
        return resolve_literal(scope, syntax);
    case SYNTAX_NAME:
        return resolve_name(scope, syntax);
    case SYNTAX_APPLY:
        return resolve_apply(scope, syntax);
    case SYNTAX_UNARY:
    case SYNTAX_BINARY:
    case SYNTAX_DEFINED:
        return resolve_operation(scope, syntax);
    case SYNTAX_RESOLVED:
        return is_whole_array(syntax->actual->value) ? syntax->actual->value
                                                     : actual_element(scope, syntax->actual);
    case SYNTAX_LIST:
        return resolve_list(scope, syntax);
    case SYNTAX_COMPONENT:
        return resolve_component(scope, syntax, false);
    case SYNTAX_CONSTRUCTOR:
        return sweep_constructor(scope, syntax);
    case SYNTAX_PERCENT:
        refuse(scope, syntax->span, "%VAL, %REF and %LOC");
    case SYNTAX_KEYWORD:
        fail(scope, syntax->span, "'%s =' cannot stand here; to compare, use == or .EQ.",
             syntax->text);
    case SYNTAX_RANGE:
    case SYNTAX_ARROW:
    case SYNTAX_STAR:
    case SYNTAX_TYPE:
    case SYNTAX_ENTITY:
    case SYNTAX_GROUP:
    case SYNTAX_DATA:
    case SYNTAX_REPEAT:
        break;
    }
    fail(scope, syntax->span, "expected an expression here");
}

const Expr *resolve(Scope *scope, const Syntax *syntax)
{
    const Expr *expr = resolve_data(scope, syntax);

    if (is_null(expr))
        fail(scope, syntax->span, "NULL() has no value: it can only be a pointer's target");
    if (!is_whole_array(expr))
        return expr;
    if (!scope->sweep)
        fail(scope, syntax->span, "the array %s needs subscripts here", expr->symbol->name);
    return sweep_array(scope, expr, NULL, syntax->span);
}

const Expr *presence_of(Scope *scope, const Expr *value)
{
    const Symbol *presence = expr_is_reference(value) ? symbol_root(value->symbol)->presence : NULL;

    return presence ? expr_name(scope->arena, presence) : NULL;
}
