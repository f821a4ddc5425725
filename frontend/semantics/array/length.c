/* All the elements of an array have one length, so the first can speak for them. */
#include "frontend/semantics/array/length.h"

#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/expression.h"

static const Expr *first_element(Scope *scope, const Expr *element)
{
    const Expr *ones[HIGHEST_RANK];
    int rank = 0;

    for (; rank < HIGHEST_RANK && scope->indices[rank]; rank++)
        ones[rank] = index_literal(scope, 1);
    return substituted(scope, element, rank, scope->indices, ones);
}

static bool keeps_length(const Expr *string)
{
    return string->kind == EXPR_PARENS ||
           (string->kind == EXPR_INTRINSIC &&
            (string->intrinsic == INTRINSIC_ADJUSTL || string->intrinsic == INTRINSIC_ADJUSTR ||
             string->intrinsic == INTRINSIC_MERGE));
}

const Expr *string_length(Scope *scope, const Expr *string)
{
    const Expr *const *operands = string->operands;

    if (type_size(string->type) >= 0)
        return expr_integer(scope->arena, scope->integer, type_size(string->type));
    /* In a declaration, a local string has no length yet but the one that it is declared with. */
    if (scope->folding && string->kind == EXPR_NAME && !string->symbol->dummy &&
        name_of(string->symbol)->scope == scope && string->type.length)
        return not_negative(scope, string->type.length);
    if (keeps_length(string))
        return string_length(scope, operands[0]);
    if (string->kind == EXPR_BINARY)
        return sum_of(scope, string_length(scope, operands[0]), string_length(scope, operands[1]));
    if (string->kind == EXPR_ELEMENT && !string->symbol->part)
        string = expr_name(scope->arena, string->symbol);
    string = first_element(scope, string);
    return expr_intrinsic(scope->arena, INTRINSIC_LEN, scope->integer, 1, &string);
}

Type type_of_value(Scope *scope, const Expr *value)
{
    Type type = value->type;

    if (type.base == TYPE_CHARACTER && type_size(type) < 0)
        type.length = string_length(scope, value);
    return type;
}

const Expr *bytes_of(Scope *scope, Type type)
{
    int64_t size = type_size(type);

    return size >= 0 ? expr_integer(scope->arena, LONG_TYPE, size)
                     : not_negative(scope, converted(scope, type.length, LONG_TYPE));
}
