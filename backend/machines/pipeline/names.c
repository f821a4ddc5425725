/* Names for nodes and operands, in the source's words where it has any. */
#include "backend/machines/pipeline/names.h"

#include "frontend/build.h"
#include "frontend/print.h"

#include <string.h>

Named graph_named(const Computation *graph, const char *prefix)
{
    Named named = {graph, NEW_ARRAY(graph->arena, const char *, graph->nodes->len)};
    int operations = 0;

    for (guint i = 0; i < graph->nodes->len; i++) {
        const Node *node = graph->nodes->pdata[i];

        named.names[i] = node->kind == NODE_OPERATION
                             ? arena_printf(graph->arena, "%s%d", prefix, ++operations)
                             : fortran_expr(graph->arena, node->expr);
    }
    return named;
}

const char *operand_name(Named named, Operand operand)
{
    Arena *arena = named.graph->arena;
    const char *name = named.names[operand.node->number];

    if (operand.distance > 0 && operand.text)
        return fortran_expr(arena, operand.text);
    if (operand.node->kind == NODE_CONSTANT && operand.node->expr->kind == EXPR_BINARY)
        name = arena_printf(arena, "(%s)", name);
    return operand.distance > 0 ? arena_printf(arena, "%s[-%d]", name, operand.distance) : name;
}

/* The operation on these names, or on none. */
static const char *spelled(Named named, const Node *node, bool with_names)
{
    Arena *arena = named.graph->arena;
    Expr *expr = arena_copy(arena, node->expr, sizeof *expr);

    expr->operands = NEW_ARRAY(arena, const Expr *, node->count);
    for (int i = 0; i < node->count; i++) {
        Symbol *name = NEW(arena, Symbol);

        name->name = with_names ? operand_name(named, node->inputs[i]) : "";
        name->type = node->expr->operands[i]->type;
        expr->operands[i] = expr_name(arena, name);
    }
    if (expr->kind == EXPR_PARENS || expr->kind == EXPR_CONVERT)
        return arena_printf(arena, "%s %s", expr->kind == EXPR_PARENS ? "copy" : "convert",
                            expr->operands[0]->symbol->name);
    return fortran_expr(arena, expr);
}

const char *node_action(Named named, const Node *node)
{
    Arena *arena = named.graph->arena;
    const char *name = named.names[node->number];

    if (node->kind == NODE_OPERATION)
        return spelled(named, node, true);
    if (!node_stores(node))
        return arena_printf(arena, "read %s", name);
    return arena_printf(arena, "write %s = %s%s%s%s", name, operand_name(named, node->inputs[0]),
                        node->masked ? " if " : "",
                        node->masked ? operand_name(named, node->inputs[1]) : "",
                        node->kind == NODE_RESULT ? ", in the last trip" : "");
}

const char *node_symbol(Named named, const Node *node)
{
    if (node->kind != NODE_OPERATION)
        return named.names[node->number];

    const char *text = spelled(named, node, false);

    text = *text == '(' ? "CMPLX" : text;
    return g_strstrip(arena_strndup(named.graph->arena, text, strcspn(text, "(")));
}

const char *node_kind_name(const Node *node)
{
    return (const char *[]){
        "constant", "index", "read", "operation", "write", "result"}[node->kind];
}
