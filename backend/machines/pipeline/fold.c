/* The folded graph of a loop. A value that one trip hands to a later one takes an arc with a
 * distance, and not the way through memory, wherever that distance is a known constant:
 *
 *     Y = Y*U(I)               through a scalar
 *     Y(I) = Y(I-1)*U(I)       through an array
 *     Y(I) = U(I) + U(I+3)     from one read to another, which spares the sector an access
 *
 * IFs become masks on writes, and MERGEs of scalars. */
#include "backend/machines/pipeline/graph.h"

#include "analysis/liveness.h"
#include "backend/machines/loops.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

enum { LONGEST_ARC = 64, FAR_ENOUGH = 1000 };

/* An element in a statement. */
typedef struct {
    const Stmt *stmt;
    const Expr *expr;
    bool write;
    bool sure;          /* no IF stands around it */
    bool held;          /* it is one cell that the loop names in no other way, so like a scalar */
    int order;          /* of execution in a trip */
    GPtrArray *writers; /* of Use: those on which a read depends */
    Node *node;         /* that accesses memory for it; or NULL */
    Node *stored;       /* of a write: a stand-in for its value; or NULL */
} Use;

/* The value that a scalar has so far in the trip. */
typedef struct {
    const Expr *scalar;
    Operand value;
} Binding;

typedef struct {
    Arena *arena;
    const Stmt *loop;
    Computation *graph;
    const GPtrArray *written;
    GPtrArray *uses;
    GHashTable *of_statement; /* from a Stmt to the list of its Uses */
    GArray *bindings;
    GArray *incoming;     /* of Binding: stand-ins for what the trip before left */
    GPtrArray *stand_ins; /* copies that are to be bypassed once their inputs are known */
    const Stmt *stmt;
} Folder;

/* ---- The uses of elements ---- */

static Use *use_of(const Folder *folder, const Stmt *stmt, const Expr *expr, bool write)
{
    const GPtrArray *uses = g_hash_table_lookup(folder->of_statement, stmt);

    for (guint i = 0; uses && i < uses->len; i++) {
        Use *use = uses->pdata[i];

        if (use->write == write && expr_equal(use->expr, expr))
            return use;
    }
    return NULL;
}

static Use *use_for(const Folder *folder, const Access *access)
{
    return use_of(folder, access->stmt, access->expr, access->write);
}

static bool has_steady_subscripts(const Folder *folder, const Expr *element)
{
    for (int i = 0; i < element->count; i++)
        if (!is_steady(folder->arena, folder->loop, element->operands[i]))
            return false;
    return true;
}

static void gather_uses(Folder *folder, const GPtrArray *dependences)
{
    Arena *arena = folder->arena;
    Block body = folder->loop->loop.body;
    const GArray *accesses = accesses_of(arena, body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable->rank == 0 || use_for(folder, access))
            continue;

        Use *use = NEW(arena, Use);

        *use = (Use){access->stmt,
                     access->expr,
                     access->write,
                     body.items[block_place(body, access->stmt)] == access->stmt,
                     has_steady_subscripts(folder, access->expr),
                     (int)i,
                     .writers = arena_list(arena)};
        g_ptr_array_add(folder->uses, use);
        lists_add(arena, folder->of_statement, access->stmt, use);
    }
    for (guint i = 0; i < dependences->len; i++) {
        const Dependence *dep = dependences->pdata[i];
        Use *source = use_for(folder, dep->source), *sink = use_for(folder, dep->sink);

        if (dep->kind == DEP_TRUE)
            list_include(sink->writers, source);
        if ((!source->held && !sink->held) || same_element(arena, source->expr, sink->expr))
            continue;
        for (guint j = 0; j < folder->uses->len; j++) {
            Use *use = folder->uses->pdata[j];

            use->held &= !same_element(arena, use->expr, source->expr) &&
                         !same_element(arena, use->expr, sink->expr);
        }
    }
}

/* ---- Scalars ---- */

static Node *stand_in(const Folder *folder, const Expr *expr)
{
    Node *node = computation_add(folder->graph, NODE_OPERATION, expr_parens(folder->arena, expr), 1,
                                 &(Operand){0});

    g_ptr_array_add(folder->stand_ins, node);
    return node;
}

static Binding *binding_in(const Folder *folder, const GArray *bindings, const Expr *scalar)
{
    for (guint i = 0; i < bindings->len; i++) {
        Binding *binding = &g_array_index(bindings, Binding, i);

        if (binding->scalar->symbol == scalar->symbol &&
            (scalar->count == 0 || same_element(folder->arena, binding->scalar, scalar)))
            return binding;
    }
    return NULL;
}

static Operand value_in(const Folder *folder, const GArray *bindings, const Expr *scalar)
{
    const Binding *binding = binding_in(folder, bindings, scalar);

    if (binding || (binding = binding_in(folder, folder->incoming, scalar)))
        return binding->value;

    Binding incoming = {scalar, {.node = stand_in(folder, scalar)}};

    g_array_append_val(folder->incoming, incoming);
    return incoming.value;
}

static void bind(const Folder *folder, const Expr *scalar, Operand value)
{
    Binding *binding = binding_in(folder, folder->bindings, scalar);

    if (binding)
        binding->value = value;
    else
        g_array_append_val(folder->bindings, ((Binding){scalar, value}));
}

/* ---- Reads ---- */

static Operand value_of(Folder *folder, const Expr *expr);

static bool find_swept_element(const Expr *expr, void *data)
{
    const Symbol **variable = data;

    if (*variable && expr->kind == EXPR_ELEMENT && expr_mentions(expr, *variable))
        *variable = NULL;
    return true;
}

/* Whether a sector can count it out by itself. */
static bool is_counted(const Folder *folder, const Expr *subscript)
{
    const Symbol *variable = folder->loop->loop.variable;

    expr_walk(subscript, find_swept_element, &variable);
    return variable && expr_is_invariant(subscript, folder->written);
}

/* `inputs` has `count` so far, and room for the subscripts. */
static Node *access_memory(Folder *folder, Use *use, Operand *inputs, int count)
{
    unsigned computed = 0;

    for (int i = 0; i < use->expr->count; i++) {
        if (!is_counted(folder, use->expr->operands[i])) {
            inputs[count++] = value_of(folder, use->expr->operands[i]);
            computed |= 1U << i;
        }
    }
    use->node = computation_add(folder->graph, use->write ? NODE_WRITE : NODE_READ, use->expr,
                                count, inputs);
    use->node->computed = computed;
    return use->node;
}

/* The write whose value the read is sure to get, `*distance` trips later; or NULL. */
static Use *sole_writer(const Folder *folder, const Use *read, int64_t *distance)
{
    Use *nearest = NULL;

    for (guint i = 0; i < read->writers->len; i++) {
        Use *writer = read->writers->pdata[i];
        int64_t trips = 0;

        if (!trips_apart(folder->arena, folder->loop, writer->expr, read->expr, &trips) ||
            trips < (writer->order < read->order ? 0 : 1))
            return NULL;
        if (!nearest || trips < *distance ||
            (trips == *distance && writer->order > nearest->order)) {
            nearest = writer;
            *distance = trips;
        }
    }
    return nearest && nearest->sure && *distance <= LONGEST_ARC ? nearest : NULL;
}

/* Of the reads of old values that meet the same elements, the one that meets them first. */
static Use *leading_read(const Folder *folder, Use *read, int64_t *distance)
{
    bool changes = list_has(folder->written, read->expr->symbol);
    Use *leader = read;

    *distance = 0;
    for (guint i = 0; i < folder->uses->len; i++) {
        Use *other = folder->uses->pdata[i];
        int64_t trips = 0;

        if (other->write || other->expr->symbol != read->expr->symbol || other->writers->len > 0 ||
            !trips_apart(folder->arena, folder->loop, other->expr, read->expr, &trips))
            continue;
        if (trips > *distance ? trips <= LONGEST_ARC && (other->sure || !changes)
                              : trips == 0 && *distance == 0 && other->node) {
            leader = other;
            *distance = trips;
        }
    }
    return leader;
}

static Operand read_element(Folder *folder, Use *read)
{
    int64_t distance = 0;
    Use *writer = sole_writer(folder, read, &distance);

    if (writer) {
        writer->stored = writer->stored ? writer->stored : stand_in(folder, writer->expr);
        return operand_delayed(folder->arena, (Operand){.node = writer->stored}, (int)distance,
                               read->expr);
    }

    Use *leader = read->writers->len == 0 ? leading_read(folder, read, &distance) : read;

    if (leader != read && distance > 0)
        return operand_delayed(folder->arena, read_element(folder, leader), (int)distance,
                               read->expr);
    read->node =
        leader->node
            ? leader->node
            : access_memory(folder, read, NEW_ARRAY(folder->arena, Operand, read->expr->count), 0);
    return (Operand){.node = read->node};
}

static Operand value_of(Folder *folder, const Expr *expr)
{
    expr = expr_bare(expr);
    if (is_steady(folder->arena, folder->loop, expr))
        return computation_leaf(folder->graph, NODE_CONSTANT, expr);
    if (expr->kind == EXPR_NAME && expr->symbol == folder->loop->loop.variable)
        return computation_leaf(folder->graph, NODE_INDEX, expr);
    if (expr->kind == EXPR_NAME)
        return value_in(folder, folder->bindings, expr);
    if (expr->kind == EXPR_ELEMENT) {
        Use *read = use_of(folder, folder->stmt, expr, false);

        if (read->writers->len == 0 && !binding_in(folder, folder->bindings, expr) &&
            has_steady_subscripts(folder, expr))
            return computation_leaf(folder->graph, NODE_CONSTANT, expr);
        return read->held ? value_in(folder, folder->bindings, expr) : read_element(folder, read);
    }

    Operand *inputs = NEW_ARRAY(folder->arena, Operand, expr->count);

    for (int i = 0; i < expr->count; i++)
        inputs[i] = value_of(folder, expr->operands[i]);
    return computation_operate(folder->graph, expr, inputs);
}

/* ---- Statements ---- */

/* `mask` has no node outside all IFs. */
static void fold_block(Folder *folder, Block block, Operand mask);

static void fold_assignment(Folder *folder, const Stmt *stmt, Operand mask)
{
    const Expr *target = stmt->assign.target;
    Operand value = value_of(folder, stmt->assign.value);
    Use *write = use_of(folder, stmt, target, true);

    if (!write || write->held) {
        bind(folder, target, value);
        return;
    }

    Operand *inputs = NEW_ARRAY(folder->arena, Operand, target->count + 2);

    inputs[0] = value;
    inputs[1] = mask;
    access_memory(folder, write, inputs, mask.node ? 2 : 1)->masked = mask.node;
}

static Operand narrowed(const Folder *folder, Operand mask, Operand condition)
{
    return mask.node ? computation_binary(folder->graph, OP_AND, mask, condition) : condition;
}

/* Binds the scalar to what it has in either branch, as the condition chooses. */
static void merge(const Folder *folder, const Expr *scalar, const GArray *const branches[2],
                  const Stmt *stmt, Operand condition)
{
    Operand inputs[] = {value_in(folder, branches[0], scalar),
                        value_in(folder, branches[1], scalar), condition};
    const Expr *operands[] = {scalar, scalar, stmt->branch.condition};

    if (operand_equal(inputs[0], inputs[1]))
        bind(folder, scalar, inputs[0]);
    else
        bind(folder, scalar,
             computation_operate(
                 folder->graph,
                 expr_intrinsic(folder->arena, INTRINSIC_MERGE, scalar->type, 3, operands),
                 inputs));
}

static void fold_if(Folder *folder, const Stmt *stmt, Operand mask)
{
    const Expr *test = stmt->branch.condition;
    Operand condition = value_of(folder, test);
    Expr *negation = expr_new(folder->arena, EXPR_UNARY, test->type, 1, &test);
    const GArray *before = folder->bindings, *branches[2];

    negation->op = OP_NOT;
    for (int side = 0; side < 2; side++) {
        Operand taken =
            side == 0 ? condition : computation_operate(folder->graph, negation, &condition);

        folder->bindings = arena_array(folder->arena, sizeof(Binding));
        g_array_append_vals(folder->bindings, before->data, before->len);
        fold_block(folder, *stmt_block(stmt, side), narrowed(folder, mask, taken));
        branches[side] = folder->bindings;
    }
    folder->bindings = arena_array(folder->arena, sizeof(Binding));
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < branches[side]->len; i++)
            merge(folder, g_array_index(branches[side], Binding, i).scalar, branches, stmt,
                  condition);
}

static void fold_block(Folder *folder, Block block, Operand mask)
{
    for (int i = 0; i < block.count; i++) {
        folder->stmt = block.items[i];
        if (folder->stmt->kind == STMT_ASSIGN)
            fold_assignment(folder, folder->stmt, mask);
        else if (folder->stmt->kind == STMT_IF)
            fold_if(folder, folder->stmt, mask);
    }
}

/* ---- Closing the loop ---- */

static void connect_stand_ins(const Folder *folder)
{
    for (guint i = 0; i < folder->incoming->len; i++) {
        const Binding *incoming = &g_array_index(folder->incoming, Binding, i);

        incoming->value.node->inputs[0] =
            operand_delayed(folder->arena, value_in(folder, folder->bindings, incoming->scalar), 1,
                            incoming->scalar);
    }
    for (guint i = 0; i < folder->uses->len; i++) {
        const Use *use = folder->uses->pdata[i];

        if (use->stored)
            use->stored->inputs[0] = use->node->inputs[0];
    }
}

/* A value that goes round and round, as when two scalars swap, keeps one copy to go through. */
static void bypass_stand_ins(const Folder *folder)
{
    GPtrArray *stand_ins = folder->stand_ins;

    for (guint i = stand_ins->len; i-- > 0;) {
        const Node *start = stand_ins->pdata[i], *node = start->inputs[0].node;

        for (guint step = 0; node != start && step < stand_ins->len && list_has(stand_ins, node);
             step++)
            node = node->inputs[0].node;
        if (node == start)
            g_ptr_array_remove_index(stand_ins, i);
    }
    for (guint i = 0; i < folder->graph->nodes->len; i++) {
        const Node *node = folder->graph->nodes->pdata[i];

        for (Operand *input = node->inputs; input < node->inputs + node->count; input++)
            while (list_has(stand_ins, input->node))
                *input = operand_through(folder->arena, *input, input->node->inputs[0]);
    }
}

static void add_precedences(const Folder *folder, const GPtrArray *dependences)
{
    for (guint i = 0; i < dependences->len; i++) {
        const Dependence *dep = dependences->pdata[i];
        const Use *source = use_for(folder, dep->source), *sink = use_for(folder, dep->sink);
        const DepLevel *level = &dep->levels[0];
        bool within = (level->direction & DIR_EQUAL) && source->order < sink->order;
        int distance = within            ? 0
                       : level->constant ? (int)CLAMP(level->distance, 1, FAR_ENOUGH)
                                         : 1;

        if (source->node && dep->kind == DEP_OUTPUT)
            source->node->overwritten = true;
        if (source->node && sink->node && source->node != sink->node)
            g_array_append_val(folder->graph->precedences,
                               ((Precedence){source->node, sink->node, distance}));
    }
}

Computation *computation_folded(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const GPtrArray *dependences = dependences_of(region, loop, DEPS_ARRAYS)->edges;
    Folder folder = {arena,
                     loop,
                     computation_new(arena),
                     variables_written(arena, loop->loop.body),
                     arena_list(arena),
                     arena_map(arena),
                     arena_array(arena, sizeof(Binding)),
                     arena_array(arena, sizeof(Binding)),
                     .stand_ins = arena_list(arena)};

    gather_uses(&folder, dependences);
    fold_block(&folder, loop->loop.body, (Operand){0});
    for (guint i = 0; i < folder.bindings->len; i++) {
        const Binding *last = &g_array_index(folder.bindings, Binding, i);

        if (last->scalar->count > 0 || live_after(region, loop, last->scalar->symbol))
            computation_add(folder.graph, NODE_RESULT, last->scalar, 1, &last->value);
    }
    connect_stand_ins(&folder);
    bypass_stand_ins(&folder);
    add_precedences(&folder, dependences);
    computation_prune(folder.graph);
    return folder.graph;
}
