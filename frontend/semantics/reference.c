/* Decides from its declarations and its use what a name is, and so what `F(I)` means. */
#include "frontend/semantics/reference.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/fragment.h"
#include "frontend/semantics/intrinsic_call.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

static Name *referenced(Scope *scope, const Syntax *syntax)
{
    Name *name = scope_name(scope, syntax->text, syntax->span);

    if (syntax->span.file == name->symbol.span.file && syntax->span.start < name->symbol.span.start)
        name->symbol.span = syntax->span;
    name->referenced = true;
    name_complete(scope, name);
    return name;
}

static bool is_procedure(const Name *name)
{
    return name->external || name->intrinsic || name->symbol.kind == SYMBOL_PROCEDURE ||
           name->symbol.kind == SYMBOL_STATEMENT_FUNCTION;
}

/* ---- Data ---- */

static const Expr *data_name(Scope *scope, Name *name, Span span)
{
    if (is_procedure(name) || name->symbol.kind == SYMBOL_NAMELIST)
        fail(scope, span, "%s is %s, not a variable", name->symbol.name,
             is_procedure(name) ? "a procedure" : "a NAMELIST group");
    name_type(scope, name, span);
    return placed(expr_name(scope->arena, &name->symbol), span);
}

const Expr *resolve_name(Scope *scope, const Syntax *syntax)
{
    Name *name = referenced(scope, syntax);
    const Expr *expr = data_name(scope, name, syntax->span);

    name->holds_data = true;
    return expr;
}

static const Expr *element(Scope *scope, Name *array, const Syntax *syntax)
{
    const Expr *subscripts[HIGHEST_RANK], **next = subscripts;
    const Expr *whole = expr_name(scope->arena, &array->symbol);
    int count = syntax_count(syntax->second), rank = array_rank(whole);

    if (count != rank)
        fail(scope, syntax->span, "%s has %d dimension%s, but %d subscript%s here",
             array->symbol.name, rank, rank == 1 ? "" : "s", count, count == 1 ? "" : "s");
    for (const Syntax *subscript = syntax->second; subscript; subscript = subscript->next)
        if (subscript->kind == SYNTAX_RANGE && !array->inferred)
            return sweep_array(scope, whole, syntax->second, syntax->span);
    for (const Syntax *subscript = syntax->second; subscript; subscript = subscript->next)
        *next++ = array->inferred ? fragment_subscript(scope, array, subscript)
                                  : resolve_index(scope, subscript, "a subscript");
    return array_element(scope, whole, subscripts, syntax->span);
}

static const Expr *substring(Scope *scope, const Expr *string, const Syntax *syntax)
{
    Arena *arena = scope->arena;
    const Syntax *range = syntax->second;

    if (string->type.base != TYPE_CHARACTER || string->kind == EXPR_SUBSTRING ||
        string->kind == EXPR_CALL || string->kind == EXPR_INTRINSIC)
        fail(scope, string->span, "this is neither an array nor a CHARACTER variable");
    if (!range || range->kind != SYNTAX_RANGE || range->next || range->third)
        fail(scope, syntax->span, "a substring is written (first:last)");
    int64_t length = type_size(string->type), from, to;
    const Expr *first = range->first ? resolve_index(scope, range->first, "a position")
                                     : expr_integer(arena, scope->integer, 1);
    const Expr *last = range->second ? resolve_index(scope, range->second, "a position")
                       : length >= 0
                           ? expr_integer(arena, scope->integer, length)
                           : expr_intrinsic(arena, INTRINSIC_LEN, scope->integer, 1, &string);

    if (expr_integer_value(first, &from) && expr_integer_value(last, &to)) {
        if (from <= to && (from < 1 || to > (length >= 0 ? length : INT32_MAX)))
            fail(scope, range->span, "this substring lies outside its string");
        length = from <= to ? to - from + 1 : 0;
    } else {
        length = expr_equal(first, last) && !expr_has(first, EXPR_CALL) ? 1 : -1;
    }
    return placed(expr_new(arena, EXPR_SUBSTRING, character_type(scope, length), 3,
                           (const Expr *[]){string, first, last}),
                  syntax->span);
}

/* ---- Calls ---- */

const Expr *label_expr(Scope *scope, const Syntax *syntax)
{
    Expr *expr = expr_new(scope->arena, EXPR_LABEL, (Type){0}, 0, NULL);

    expr->label = label_number(scope, syntax);
    return placed(expr, syntax->span);
}

/* A name that is only passed on may yet turn out to be a procedure. */
static const Expr *name_argument(Scope *scope, const Syntax *syntax)
{
    Name *name = referenced(scope, syntax);

    if (name->symbol.kind == SYMBOL_STATEMENT_FUNCTION)
        fail(scope, syntax->span, "the statement function %s cannot be an argument", syntax->text);
    if (!is_procedure(name))
        return data_name(scope, name, syntax->span);
    if (name->intrinsic)
        define_passed_intrinsic(scope, name, syntax->span);
    else
        name->symbol.kind = SYMBOL_PROCEDURE;
    return placed(expr_name(scope->arena, &name->symbol), syntax->span);
}

/* A section whose elements are adjacent goes as its first element. Any other array goes as a copy,
 * and `after` gets the statements that copy it back and release it. */
static const Expr *array_argument(Scope *scope, const Expr *value, const Sweep *sweep,
                                  bool is_section, Block *after)
{
    Arena *arena = scope->arena;
    const Expr *copied;

    if (is_section && !sweep->scattered && value->kind == EXPR_ELEMENT) {
        for (int i = 0; i < sweep->rank; i++)
            value = expr_substitute(arena, value, sweep_index(scope, i)->symbol,
                                    expr_integer(arena, scope->index, 1));
        return value;
    }
    if (is_section)
        value = hoist_variables(scope, value);
    const Expr *copy = hoisted_copy(scope, sweep, value, &copied);
    Sweep shape = array_shape(scope, copy);

    if (is_section) {
        const Expr *target = value;
        Block back = block_of(arena, stmt_assign(arena, NULL, target, copied));

        block_add(arena, after, sweep_loops(scope, &shape, back, target->span));
    }
    block_add(arena, after, deallocation_of(scope, copy));
    return copy;
}

static const Expr *argument(Scope *scope, const Syntax *syntax, bool in_subroutine_call,
                            Block *after)
{
    if (syntax->kind == SYNTAX_STAR && syntax->first && in_subroutine_call)
        return label_expr(scope, syntax->first);
    if (syntax->kind == SYNTAX_KEYWORD)
        refuse(scope, syntax->span, "keyword arguments of external procedures");
    Sweep sweep = {0};
    const Expr *value = syntax->kind == SYNTAX_NAME ? name_argument(scope, syntax)
                                                    : resolve_swept(scope, syntax, &sweep);
    Name *variable = variable_of(value);

    /* +X and REAL(X) may come out as X itself, which the callee must not be able to change. */
    if (variable && value->span.start != syntax->span.start)
        value = expr_parens(scope->arena, value);
    else if (variable)
        variable->assigned = true;
    return sweep.rank > 0 ? array_argument(scope, value, &sweep, variable_of(value), after) : value;
}

static Expr *call_node(Scope *scope, const Name *callee, int count, Span span)
{
    Expr *call = expr_new(scope->arena, EXPR_CALL, callee->symbol.type, 0, NULL);

    call->symbol = &callee->symbol;
    call->span = span;
    call->count = count;
    call->operands = NEW_ARRAY(scope->arena, const Expr *, count);
    return call;
}

static const Expr *external_call(Scope *scope, Name *callee, const Syntax *arguments, Span span,
                                 Block *after)
{
    Expr *call = call_node(scope, callee, syntax_count(arguments), span);

    callee->symbol.kind = SYMBOL_PROCEDURE;
    for (int i = 0; arguments; arguments = arguments->next)
        call->operands[i++] = argument(scope, arguments, call->type.base == TYPE_NONE, after);
    return call;
}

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

/* The intrinsic that a call of this name means, if any. */
static const IntrinsicForm *intrinsic_meant(Scope *scope, Name *name, bool subroutine, Span span)
{
    if (name->external || name->symbol.dummy || name->symbol.kind == SYMBOL_PROCEDURE)
        return NULL;
    const IntrinsicForm *form = find_intrinsic(scope, name->symbol.name, subroutine, span);

    if (!form && name->intrinsic)
        fail(scope, span, "%s is not an intrinsic %s", name->symbol.name,
             subroutine ? "subroutine" : "function");
    name->intrinsic = form != NULL;
    return form;
}

static const Expr *function_call(Scope *scope, Name *name, const Syntax *syntax)
{
    if (name->symbol.kind == SYMBOL_STATEMENT_FUNCTION)
        return statement_function_call(scope, name, syntax);
    if (is_data(name))
        fail(scope, syntax->span, "%s is not an array or a function%s", name->symbol.name,
             name->symbol.result ? "; to call itself, a function needs a RESULT name" : "");
    const IntrinsicForm *form = intrinsic_meant(scope, name, false, syntax->first->span);

    if (form)
        return call_intrinsic_function(scope, form, syntax);
    if (name->called || (name->own && !name->own->result))
        fail(scope, syntax->span, "%s is a subroutine, not a function", name->symbol.name);
    if (name->own)
        name->symbol.type = name_type(scope, name_of(name->own->result), syntax->span);
    name_type(scope, name, syntax->first->span);
    Block after = NO_STATEMENTS;
    const Expr *call = external_call(scope, name, syntax->second, syntax->span, &after);

    if (after.count > 0)
        call = hoisted_value(scope, "RESULT", call);
    for (int i = 0; i < after.count; i++)
        hoist(scope, after.items[i], syntax->span);
    return call;
}

const Expr *resolve_apply(Scope *scope, const Syntax *syntax)
{
    if (syntax->first->kind != SYNTAX_NAME)
        return substring(scope, resolve(scope, syntax->first), syntax);
    Name *name = referenced(scope, syntax->first);

    if (scope->unit->fragment)
        fragment_infer_array(scope, name, syntax);
    if (name->symbol.rank > 0)
        return element(scope, name, syntax);
    if (syntax->second && syntax->second->kind == SYNTAX_RANGE)
        return substring(scope, resolve_name(scope, syntax->first), syntax);
    return function_call(scope, name, syntax);
}

const Expr *resolve_target(Scope *scope, const Syntax *syntax)
{
    const Syntax *base = syntax->kind == SYNTAX_APPLY ? syntax->first : NULL;

    if (base && base->kind == SYNTAX_NAME && !scope->unit->fragment &&
        referenced(scope, base)->symbol.rank == 0 &&
        !(syntax->second && syntax->second->kind == SYNTAX_RANGE))
        fail(scope, syntax->span, "%s is not an array: it has no declared bounds", base->text);
    const Expr *target = resolve(scope, syntax);

    require_writable(scope, target);
    return target;
}

Block resolve_call(Scope *scope, const Syntax *syntax)
{
    const Syntax *callee = syntax->kind == SYNTAX_APPLY ? syntax->first : syntax;
    const Syntax *arguments = syntax->kind == SYNTAX_APPLY ? syntax->second : NULL;

    if (callee->kind == SYNTAX_COMPONENT)
        refuse(scope, callee->span, "derived types");
    if (callee->kind != SYNTAX_NAME)
        fail(scope, callee->span, "expected the name of a subroutine");
    Name *name = referenced(scope, callee);

    if (is_data(name) || name->symbol.kind == SYMBOL_STATEMENT_FUNCTION)
        fail(scope, callee->span, "%s is not a subroutine", callee->text);
    const IntrinsicForm *form = intrinsic_meant(scope, name, true, callee->span);

    if (form)
        return call_intrinsic_subroutine(scope, form, arguments, syntax->span);
    if (name->type || (name->symbol.kind == SYMBOL_PROCEDURE && name->symbol.type.base))
        fail(scope, callee->span, "%s has a type, so it is not a subroutine", callee->text);
    Block block = block_of(scope->arena, stmt_new(scope->arena, STMT_CALL, NULL));
    Stmt *stmt = block.items[0];

    name->called = true;
    name->symbol.type = (Type){0};
    stmt->value = external_call(scope, name, arguments, syntax->span, &block);
    if (block.count > 1 && expr_has(stmt->value, EXPR_LABEL))
        refuse(scope, syntax->span, "alternate returns beside array expressions");
    return block;
}
