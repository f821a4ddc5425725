/* Decides from its declarations and its use what a name is, and so what `F(I)` means. */
#include "frontend/semantics/reference.h"

#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/fragment.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/object/structure.h"
#include "frontend/semantics/procedure/call.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

Name *name_referenced(Scope *scope, const Syntax *syntax)
{
    Name *name = scope_name(scope, syntax->text, syntax->span);

    if (name->scope == scope && syntax->span.file == name->symbol.span.file &&
        syntax->span.start < name->symbol.span.start)
        name->symbol.span = syntax->span;
    name->referenced = true;
    name_complete(scope, name);
    return name;
}

/* ---- Data ---- */

static const Expr *data_name(Scope *scope, Name *name, Span span)
{
    if (name->definition)
        fail(scope, span, "%s is a type, not a variable", name->symbol.name);
    if (name_is_procedure(name) || name->symbol.kind == SYMBOL_NAMELIST)
        fail(scope, span, "%s is %s, not a variable", name->symbol.name,
             name_is_procedure(name) ? "a procedure" : "a NAMELIST group");
    name_type(scope, name, span);
    return placed(expr_name(scope->arena, &name->symbol), span);
}

const Expr *resolve_name(Scope *scope, const Syntax *syntax)
{
    Name *name = name_referenced(scope, syntax);
    const Expr *expr = data_name(scope, name, syntax->span);

    name->holds_data = true;
    return expr;
}

static const Expr *element(Scope *scope, const Expr *whole, const Syntax *syntax)
{
    const Expr *subscripts[HIGHEST_RANK], **next = subscripts;
    Name *array = name_of(whole->symbol);
    int count = syntax_count(syntax->second), rank = array_rank(whole);

    if (count != rank)
        fail(scope, syntax->span, "%s has %d dimension%s, but %d subscript%s here",
             whole->symbol->name, rank, rank == 1 ? "" : "s", count, count == 1 ? "" : "s");
    if (!array->inferred || fragment_takes_section(scope, array, syntax->second))
        return sweep_array(scope, whole, syntax->second, syntax->span);
    for (const Syntax *subscript = syntax->second; subscript; subscript = subscript->next)
        *next++ = fragment_subscript(scope, array, subscript);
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

const Expr *label_expr(Scope *scope, const Syntax *syntax)
{
    Expr *expr = expr_new(scope->arena, EXPR_LABEL, (Type){0}, 0, NULL);

    expr->label = label_number(scope, syntax);
    return placed(expr, syntax->span);
}

static const Expr *part_of_component(Scope *scope, const Syntax *syntax)
{
    const Expr *component = resolve_component(scope, syntax->first, true);

    if (!is_whole_array(component))
        return substring(scope, component, syntax);
    for (const Syntax *subscript = syntax->second; subscript; subscript = subscript->next)
        if (subscript->kind == SYNTAX_RANGE && varies_in_sweep(scope, component))
            fail(scope, subscript->span, "only one part of a reference can be an array");
    return element(scope, component, syntax);
}

const Expr *resolve_apply(Scope *scope, const Syntax *syntax)
{
    if (syntax->first->kind == SYNTAX_COMPONENT)
        return part_of_component(scope, syntax);
    if (syntax->first->kind != SYNTAX_NAME)
        return substring(scope, resolve(scope, syntax->first), syntax);
    Name *name = name_referenced(scope, syntax->first);

    if (scope->unit->fragment)
        fragment_infer_array(scope, name, syntax);
    if (name->symbol.rank > 0)
        return element(scope, expr_name(scope->arena, &name->symbol), syntax);
    if (syntax->second && syntax->second->kind == SYNTAX_RANGE)
        return substring(scope, resolve_name(scope, syntax->first), syntax);
    return resolve_function_call(scope, name, syntax);
}

const Expr *resolve_target(Scope *scope, const Syntax *syntax)
{
    const Syntax *base = syntax->kind == SYNTAX_APPLY ? syntax->first : NULL;

    if (base && base->kind == SYNTAX_NAME && name_referenced(scope, base)->interface)
        refuse(scope, syntax->span, "assignments to a function's POINTER result");
    if (base && base->kind == SYNTAX_NAME && !scope->unit->fragment &&
        name_referenced(scope, base)->symbol.rank == 0 &&
        !(syntax->second && syntax->second->kind == SYNTAX_RANGE))
        fail(scope, syntax->span, "%s is not an array: it has no declared bounds", base->text);
    const Expr *target = resolve(scope, syntax);

    require_writable(scope, target);
    return target;
}
