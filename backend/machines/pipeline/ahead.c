/* Look-ahead (Kogge, 1973): a linear recurrence is substituted into itself, so that its cycle spans
 * several trips. The new coefficients lie outside the cycle.
 *
 *     Y(I) = A(I)*Y(I-1) + B(I)    =>    Y(I) = (A(I)*A(I-1))*Y(I-2) + (A(I)*B(I-1) + B(I))
 *
 * Before the first trip A counts as 1 and B as 0. */
#include "backend/machines/pipeline/graph.h"

#include "frontend/build.h"

/* scale*y + offset. An operand without a node is a scale of 1, or an offset of 0. */
typedef struct {
    bool varies; /* if not, it is the offset alone */
    Operand scale, offset;
} Form;

typedef struct {
    Computation *graph;
    const GPtrArray *cycle; /* its nodes, in order */
    Operand carried;        /* y: the one value that the cycle hands on */
    Form *forms;            /* by place in the cycle */
} Recurrence;

static const Expr *number(const Recurrence *recurrence, int value)
{
    Arena *arena = recurrence->graph->arena;
    Type type = recurrence->carried.node->expr->type;

    return type.base == TYPE_REAL
               ? expr_real(arena, type, value)
               : expr_convert(arena, type, expr_integer(arena, INTEGER_TYPE, value));
}

static Operand constant(const Recurrence *recurrence, int value)
{
    return computation_leaf(recurrence->graph, NODE_CONSTANT, number(recurrence, value));
}

static Operand product(const Recurrence *recurrence, Operand a, Operand b)
{
    return !a.node ? b : !b.node ? a : computation_binary(recurrence->graph, OP_MULTIPLY, a, b);
}

/* Of offsets, by + or -. */
static Operand sum(const Recurrence *recurrence, Operator op, Operand a, Operand b)
{
    if (!b.node || (!a.node && op == OP_ADD))
        return b.node ? b : a;
    return computation_binary(recurrence->graph, op, a.node ? a : constant(recurrence, 0), b);
}

/* ---- Taking the cycle apart ---- */

static Form form_of(const Recurrence *recurrence, Operand operand)
{
    guint place = 0;

    if (!g_ptr_array_find((GPtrArray *)recurrence->cycle, operand.node, &place))
        return (Form){.offset = operand};
    return operand.distance > 0 ? (Form){.varies = true} : recurrence->forms[place];
}

/* The scale as a term of a sum. */
static Operand scale_of(const Recurrence *recurrence, Form form)
{
    return !form.varies || form.scale.node ? form.scale : constant(recurrence, 1);
}

static Form added(const Recurrence *recurrence, Operator op, Form a, Form b)
{
    Form result = {true, b.varies ? b.scale : a.scale, sum(recurrence, op, a.offset, b.offset)};

    if (b.varies && (a.varies || op == OP_SUBTRACT))
        result.scale = sum(recurrence, op, scale_of(recurrence, a), scale_of(recurrence, b));
    return result;
}

static Form scaled(const Recurrence *recurrence, Operator op, Form form, Operand factor)
{
    Computation *graph = recurrence->graph;

    return (Form){
        true,
        op == OP_MULTIPLY ? product(recurrence, form.scale, factor)
                          : computation_binary(graph, op, scale_of(recurrence, form), factor),
        form.offset.node ? computation_binary(graph, op, form.offset, factor) : form.offset};
}

/* False if the node is not linear in y. */
static bool find_form(const Recurrence *recurrence, const Node *node, Form *form)
{
    const Expr *expr = node->expr;
    Form a = form_of(recurrence, node->inputs[0]);
    Form b = form_of(recurrence, node->inputs[node->count - 1]);

    if (expr->kind == EXPR_UNARY && expr->op == OP_NEGATE)
        *form = added(recurrence, OP_SUBTRACT, (Form){0}, a);
    else if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT))
        *form = added(recurrence, expr->op, a, b);
    else if (expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY && a.varies != b.varies)
        *form = scaled(recurrence, OP_MULTIPLY, a.varies ? a : b, a.varies ? b.offset : a.offset);
    else if (expr->kind == EXPR_BINARY && expr->op == OP_DIVIDE && !b.varies &&
             expr->type.base != TYPE_INTEGER)
        *form = scaled(recurrence, OP_DIVIDE, a, b.offset);
    else
        return false;
    return true;
}

/* Why the cycle does not hand on just one value, by operations alone; or NULL. */
static const char *find_carried(Recurrence *recurrence)
{
    for (guint i = 0; i < recurrence->cycle->len; i++) {
        const Node *node = recurrence->cycle->pdata[i];

        if (node->kind != NODE_OPERATION)
            return "passes through memory";
        for (const Operand *input = node->inputs; input < node->inputs + node->count; input++) {
            if (input->distance == 0 || !list_has(recurrence->cycle, input->node))
                continue;
            if (recurrence->carried.node && !operand_equal(recurrence->carried, *input))
                return "is not of the first order";
            recurrence->carried = *input;
        }
    }
    g_assert(recurrence->carried.node);
    return NULL;
}

/* ---- Putting it together ---- */

/* The form of `steps` trips in a row, by halves. Equal halves share their nodes. */
static Form repeated(const Recurrence *recurrence, Form form, int steps)
{
    if (steps == 1)
        return form;

    Arena *arena = recurrence->graph->arena;
    Form late = repeated(recurrence, form, steps / 2);
    Form early = repeated(recurrence, form, steps - steps / 2);
    int distance = steps / 2 * recurrence->carried.distance;

    if (early.scale.node)
        early.scale = operand_delayed(arena, early.scale, distance, number(recurrence, 1));
    if (early.offset.node)
        early.offset =
            product(recurrence, late.scale,
                    operand_delayed(arena, early.offset, distance, number(recurrence, 0)));
    return (Form){true, product(recurrence, late.scale, early.scale),
                  sum(recurrence, OP_ADD, early.offset, late.offset)};
}

static void rebuild(const Recurrence *recurrence, int steps)
{
    Arena *arena = recurrence->graph->arena;
    Operand near = recurrence->carried, far = near;
    Node *head = near.node;
    Form form = repeated(recurrence, form_of(recurrence, (Operand){.node = head}), steps);

    for (int step = 1; step < steps; step++)
        far = operand_through(arena, far, near);
    far.text = steps > 1 ? NULL : near.text;

    const Node *made =
        sum(recurrence, OP_ADD, product(recurrence, form.scale, far), form.offset).node;

    *head = (Node){NODE_OPERATION, head->number, .expr = made->expr, made->count, made->inputs};
}

static const char *shorten(Computation *graph, const GPtrArray *cycle, int steps, bool strict_fp)
{
    Recurrence recurrence = {graph, cycle, .forms = NEW_ARRAY(graph->arena, Form, cycle->len)};
    const char *refusal = find_carried(&recurrence);

    for (guint i = 0; !refusal && i < cycle->len; i++)
        if (!find_form(&recurrence, cycle->pdata[i], &recurrence.forms[i]))
            refusal = "is not linear";
    if (!refusal && strict_fp && recurrence.carried.node->expr->type.base != TYPE_INTEGER)
        refusal = "would change its rounding, which --strict-fp keeps";
    if (!refusal)
        rebuild(&recurrence, steps);
    return refusal;
}

LookAhead computation_look_ahead(Computation *graph, int steps, bool strict_fp)
{
    Components components = graph_components(graph->arena, computation_edges(graph));
    guint count = graph->nodes->len;
    LookAhead result = {0};

    for (int component = 0; component < components.count; component++) {
        if (!components.cyclic[component])
            continue;

        g_autoptr(GPtrArray) cycle = g_ptr_array_new();

        for (guint i = 0; i < count; i++)
            if (components.of_node[i] == component)
                g_ptr_array_add(cycle, graph->nodes->pdata[i]);

        const char *refusal = shorten(graph, cycle, steps, strict_fp);

        result.shortened += !refusal;
        result.reassociated |=
            !refusal && ((Node *)cycle->pdata[0])->expr->type.base != TYPE_INTEGER;
        result.refusal = result.refusal ? result.refusal : refusal;
    }
    computation_prune(graph);
    return result;
}
