/* An argument that is absent has no storage, so nothing may read it before PRESENT is tested. */
#include "frontend/semantics/intrinsic_optional.h"

#include "frontend/semantics/array/function.h"
#include "frontend/semantics/expression.h"

#include <string.h>

/* What has the same effect as leaving the argument out; or NULL. */
static const Expr *default_for(Scope *scope, const IntrinsicCall *call, const Argument *argument)
{
    const char *keyword = argument_keyword(scope, argument);
    const Argument *first = &call->arguments[0];
    Type type = argument->value->type;

    if (type.base == TYPE_LOGICAL && strcmp(keyword, "BOUNDARY") != 0)
        return small_constant(scope, type, strcmp(keyword, "BACK") != 0);
    if (argument_has(argument, '+'))
        return converted(scope, first->value, type);
    if (strcmp(call->form->name, "ISHFTC") == 0)
        return small_constant(scope, type, 8 * first->value->type.kind);
    if (strcmp(keyword, "DIM") == 0 && g_str_has_suffix(call->form->name, "SHIFT"))
        return small_constant(scope, type, 1);
    if (strcmp(keyword, "BOUNDARY") == 0 || strcmp(keyword, "Y") == 0)
        return type.base == TYPE_DERIVED ? NULL : small_constant(scope, type, 0);
    return NULL;
}

static const Expr *or_default(Scope *scope, const Expr *present, const Expr *value,
                              const Expr *otherwise)
{
    Arena *arena = scope->arena;

    if (otherwise->kind == EXPR_LOGICAL)
        return otherwise->logical
                   ? expr_binary(arena, OP_OR, expr_unary(arena, OP_NOT, present), value)
                   : expr_binary(arena, OP_AND, present, value);
    if (varies_in_sweep(scope, value) || varies_in_sweep(scope, otherwise))
        return chosen(scope, present, value, otherwise);
    const Expr *either = hoisted_scalar(scope, "GIVEN", type_of_value(scope, value));

    hoist(scope,
          stmt_if(arena, NULL, present, block_assigning(scope, either, value),
                  block_assigning(scope, either, otherwise)),
          value->span);
    return either;
}

void supply_defaults(Scope *scope, const IntrinsicCall *call)
{
    for (int i = 1; i < call->count; i++) {
        Argument *argument = &call->arguments[i];
        const Expr *value = argument->value;
        bool optional = argument_has(argument, '?') || (argument_has(argument, '+') && i > 1);

        if (!optional || !value || argument->syntax->kind != SYNTAX_NAME ||
            !presence_of(scope, value))
            continue;
        const Expr *otherwise = default_for(scope, call, argument);

        /* The standard forbids it to be absent where that would change the rank of the result. */
        if (!otherwise && argument->shape.rank == 0 && value->type.base == TYPE_INTEGER)
            continue;
        if (!otherwise)
            fail(scope, value->span,
                 "an OPTIONAL dummy is not supported as the argument %s of %s; test PRESENT first, "
                 "and write it in parentheses",
                 argument_keyword(scope, argument), call->form->name);
        argument->value = or_default(scope, presence_of(scope, value), value, otherwise);
    }
}
