/* Building and tidying computation graphs. */
#include "backend/machines/pipeline/graph.h"

#include "frontend/build.h"
#include "frontend/walk.h"

Computation *computation_new(Arena *arena)
{
    Computation graph = {arena, arena_list(arena), arena_array(arena, sizeof(Precedence))};

    return arena_copy(arena, &graph, sizeof graph);
}

Node *computation_copy(Computation *graph, const Node *node)
{
    Node *copy = arena_copy(graph->arena, node, sizeof *node);

    copy->number = (int)graph->nodes->len;
    copy->inputs = arena_copy(graph->arena, node->inputs, node->count * sizeof(Operand));
    g_ptr_array_add(graph->nodes, copy);
    return copy;
}

Node *computation_add(Computation *graph, NodeKind kind, const Expr *expr, int count,
                      const Operand *inputs)
{
    return computation_copy(graph, &(Node){kind, .expr = expr, count, (Operand *)inputs});
}

Operand computation_leaf(Computation *graph, NodeKind kind, const Expr *expr)
{
    for (guint i = 0; i < graph->nodes->len; i++) {
        Node *node = graph->nodes->pdata[i];

        if (node->kind == kind && node->count == 0 && type_equal(node->expr->type, expr->type) &&
            expr_equal(node->expr, expr))
            return (Operand){.node = node};
    }
    return (Operand){.node = computation_add(graph, kind, expr, 0, NULL)};
}

bool operand_equal(Operand a, Operand b)
{
    if (a.node != b.node || a.distance != b.distance)
        return false;
    for (int i = 0; i < a.distance; i++)
        if (a.seeds[i].trip != b.seeds[i].trip || !expr_equal(a.seeds[i].expr, b.seeds[i].expr))
            return false;
    return true;
}

static bool same_operation(const Node *node, const Expr *expr, const Operand *inputs)
{
    const Expr *own = node->expr;
    bool same = node->kind == NODE_OPERATION && own->kind == expr->kind &&
                node->count == expr->count && type_equal(own->type, expr->type);

    for (int i = 0; same && i < node->count; i++)
        same = operand_equal(node->inputs[i], inputs[i]);
    if (same && (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY))
        return own->op == expr->op;
    return same && (expr->kind != EXPR_INTRINSIC || own->intrinsic == expr->intrinsic);
}

Operand computation_operate(Computation *graph, const Expr *expr, const Operand *inputs)
{
    for (guint i = 0; i < graph->nodes->len; i++)
        if (same_operation(graph->nodes->pdata[i], expr, inputs))
            return (Operand){.node = graph->nodes->pdata[i]};
    return (Operand){.node = computation_add(graph, NODE_OPERATION, expr, expr->count, inputs)};
}

Operand computation_binary(Computation *graph, Operator op, Operand left, Operand right)
{
    /* Only the top of a node's expression counts, so any operands of the right type will do. */
    static const Symbol unknown = {.name = "X"};
    Expr *name = expr_new(graph->arena, EXPR_NAME, left.node->expr->type, 0, NULL);
    Expr *expr = expr_new(graph->arena, EXPR_BINARY, name->type, 2, (const Expr *[]){name, name});

    name->symbol = &unknown;
    expr->op = op;
    return computation_operate(graph, expr, (Operand[]){left, right});
}

Operand operand_through(Arena *arena, Operand later, Operand earlier)
{
    Seed *seeds = NEW_ARRAY(arena, Seed, later.distance + earlier.distance);

    for (int i = 0; i < later.distance + earlier.distance; i++)
        seeds[i] = i < later.distance ? later.seeds[i] : earlier.seeds[i - later.distance];
    return (Operand){earlier.node, later.distance + earlier.distance, seeds,
                     later.distance > 0 ? later.text : earlier.text};
}

Operand operand_delayed(Arena *arena, Operand operand, int distance, const Expr *seed)
{
    Seed *seeds = NEW_ARRAY(arena, Seed, distance);
    bool named = seed->kind == EXPR_NAME || seed->kind == EXPR_ELEMENT;

    for (int trip = 0; trip < distance; trip++)
        seeds[trip] = (Seed){seed, trip};
    return operand_through(arena, (Operand){NULL, distance, seeds, named ? seed : NULL}, operand);
}

bool node_is_timed(const Node *node)
{
    return node->kind != NODE_CONSTANT && node->kind != NODE_INDEX;
}

bool node_stores(const Node *node)
{
    return node->kind == NODE_WRITE || node->kind == NODE_RESULT;
}

/* ---- Pruning ---- */

enum { UNSEEN = -1, SEEN = -2 };

/* Adds the node to `kept` after those that it needs in its own trip, and the others to `roots`. */
static void keep(Node *node, GPtrArray *kept, GPtrArray *roots)
{
    if (node->number != UNSEEN)
        return;
    node->number = SEEN;
    for (int i = 0; i < node->count; i++) {
        if (node->inputs[i].distance == 0)
            keep(node->inputs[i].node, kept, roots);
        else
            g_ptr_array_add(roots, node->inputs[i].node);
    }
    node->number = (int)kept->len;
    g_ptr_array_add(kept, node);
}

void computation_prune(Computation *graph)
{
    GPtrArray *kept = arena_list(graph->arena);
    g_autoptr(GPtrArray) roots = g_ptr_array_new();

    for (guint i = 0; i < graph->nodes->len; i++) {
        Node *node = graph->nodes->pdata[i];

        node->number = UNSEEN;
        if (node_stores(node))
            g_ptr_array_add(roots, node);
    }
    for (guint i = 0; i < roots->len; i++)
        keep(roots->pdata[i], kept, roots);
    graph->nodes = kept;

    GArray *precedences = arena_array(graph->arena, sizeof(Precedence));

    for (guint i = 0; i < graph->precedences->len; i++) {
        Precedence precedence = g_array_index(graph->precedences, Precedence, i);

        if (precedence.from->number != UNSEEN && precedence.to->number != UNSEEN)
            g_array_append_val(precedences, precedence);
    }
    graph->precedences = precedences;
}

Graph *computation_edges(const Computation *graph)
{
    Graph *edges = graph_new(graph->arena, (int)graph->nodes->len);

    for (guint i = 0; i < graph->nodes->len; i++) {
        const Node *node = graph->nodes->pdata[i];

        for (int j = 0; j < node->count; j++)
            graph_connect(edges, node->inputs[j].node->number, node->number);
    }
    for (guint i = 0; i < graph->precedences->len; i++) {
        const Precedence *precedence = &g_array_index(graph->precedences, Precedence, i);

        graph_connect(edges, precedence->from->number, precedence->to->number);
    }
    return edges;
}
