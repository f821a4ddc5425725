/* Every rank evaluates an expression alike, so the broadcasts in it meet. */
#include "backend/mpi/value.h"

#include "backend/c/writer.h"

static GPtrArray *with_subscripts(Spmd *spmd, GPtrArray *arguments, const Expr *element)
{
    for (int d = 0; d < element->count; d++)
        g_ptr_array_add(arguments,
                        (void *)by_value(spmd, with_elements_fetched(spmd, element->operands[d])));
    return arguments;
}

const Expr *fetch_element(const Expr *expr, void *data)
{
    Spmd *spmd = data;

    if (expr->kind != EXPR_ELEMENT || !expr_is_mapped(expr))
        return NULL;

    GPtrArray *arguments =
        expr_list(spmd, c_word(spmd, c_type(expr->type)), map_of(spmd, expr->symbol), NULL);

    return runtime_list(spmd, expr->type, "HPF_GET", with_subscripts(spmd, arguments, expr));
}

const Expr *with_elements_fetched(Spmd *spmd, const Expr *expr)
{
    return expr_rewrite(spmd->arena, expr, fetch_element, spmd);
}

void emit_store(Spmd *spmd, const Expr *element, const Expr *value, Block *out)
{
    GPtrArray *arguments = expr_list(spmd, c_word(spmd, c_type(element->type)),
                                     map_of(spmd, element->symbol), by_value(spmd, value), NULL);

    emit_list(spmd, out, "HPF_PUT", with_subscripts(spmd, arguments, element));
}
