/* The graphs that have no carried arc: of one statement, and of a few trips of a loop. */
#include "backend/machines/pipeline/graph.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

static bool is_variable(const Expr *expr)
{
    return (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT) &&
           expr->symbol->kind == SYMBOL_VARIABLE;
}

static Operand tree_of(Computation *graph, const Expr *expr)
{
    expr = expr_bare(expr);
    if (is_variable(expr) || expr->count == 0 || expr->kind == EXPR_ELEMENT)
        return computation_leaf(graph, is_variable(expr) ? NODE_READ : NODE_CONSTANT, expr);

    Operand *inputs = NEW_ARRAY(graph->arena, Operand, expr->count);

    for (int i = 0; i < expr->count; i++)
        inputs[i] = tree_of(graph, expr->operands[i]);
    if (expr->kind == EXPR_CALL)
        return (Operand){.node = computation_add(graph, NODE_OPERATION, expr, expr->count, inputs)};
    return computation_operate(graph, expr, inputs);
}

Computation *computation_of_statement(Arena *arena, const Stmt *assignment)
{
    Computation *graph = computation_new(arena);
    Operand value = tree_of(graph, assignment->assign.value);

    computation_add(graph, NODE_WRITE, assignment->assign.target, 1, &value);
    return graph;
}

/* ---- Unrolling ---- */

static const Expr *simplify_subscripts(const Expr *expr, void *arena)
{
    if (expr->kind != EXPR_ELEMENT)
        return NULL;

    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, expr->count);

    for (int i = 0; i < expr->count; i++)
        subscripts[i] = affine_simplify(
            arena, expr_rewrite(arena, expr->operands[i], simplify_subscripts, arena));
    return expr_element(arena, expr->symbol, subscripts);
}

static const Expr *in_trip(Arena *arena, const Loop *loop, const Expr *expr, int trip)
{
    const Expr *value = loop_value_after(arena, loop, expr_integer(arena, INTEGER_TYPE, trip));

    return expr_rewrite(arena, expr_substitute(arena, expr, loop->variable, value),
                        simplify_subscripts, arena);
}

/* `copies` has a row of nodes for each trip. */
static Operand unrolled_operand(Computation *graph, const Loop *loop, Node **const *copies,
                                Operand operand, int trip)
{
    if (operand.distance <= trip)
        return (Operand){.node = copies[trip - operand.distance][operand.node->number]};

    Seed seed = operand.seeds[trip];

    return computation_leaf(graph, is_variable(seed.expr) ? NODE_READ : NODE_CONSTANT,
                            in_trip(graph->arena, loop, seed.expr, seed.trip));
}

Computation *computation_unrolled(const Computation *folded, const Stmt *loop, int trips)
{
    Arena *arena = folded->arena;
    Computation *graph = computation_new(arena);
    Node ***copies = NEW_ARRAY(arena, Node **, trips);

    for (int trip = 0; trip < trips; trip++) {
        copies[trip] = NEW_ARRAY(arena, Node *, folded->nodes->len);
        for (guint i = 0; i < folded->nodes->len; i++) {
            const Node *node = folded->nodes->pdata[i];
            const Expr *expr = node->kind == NODE_OPERATION
                                   ? node->expr
                                   : in_trip(arena, &loop->loop, node->expr, trip);

            if (!node_is_timed(node)) {
                copies[trip][i] = computation_leaf(graph, NODE_CONSTANT, expr).node;
            } else if (node->kind != NODE_RESULT || trip == trips - 1) {
                Node *copy = copies[trip][i] = computation_copy(graph, node);

                copy->expr = expr;
                for (int j = 0; j < node->count; j++)
                    copy->inputs[j] =
                        unrolled_operand(graph, &loop->loop, copies, node->inputs[j], trip);
            }
        }
        for (guint i = 0; i < folded->precedences->len; i++) {
            Precedence old = g_array_index(folded->precedences, Precedence, i);

            if (old.distance <= trip)
                g_array_append_val(graph->precedences,
                                   ((Precedence){copies[trip - old.distance][old.from->number],
                                                 copies[trip][old.to->number], 0}));
        }
    }
    computation_prune(graph);
    return graph;
}
