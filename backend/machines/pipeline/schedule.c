/* Modulo scheduling of one frame. Every operation has a processor of its own, so only cycles and
 * sectors bound the interval. Each node starts as early as its arcs allow, by Bellman and Ford, and
 * buffers make up the differences. */
#include "backend/machines/pipeline/pipeline.h"

/* `to` starts at least `latency` cycles after `from` did, `distance` trips before. */
typedef struct {
    int from, to;
    int latency, distance;
} Wait;

typedef struct {
    const Hardware *hardware;
    Frame *frame;
    int count; /* of nodes */
    GArray *waits;
    int *causes; /* by node: the wait that last raised its start */
} Scheduler;

static const Node *node_at(const Scheduler *scheduler, int number)
{
    return scheduler->frame->graph->nodes->pdata[number];
}

static bool takes_turns(const Node *node)
{
    return node->kind == NODE_READ || node->kind == NODE_WRITE;
}

/* A read takes its value at once, so a write may follow it in the next cycle. */
static void gather_waits(Scheduler *scheduler)
{
    const GArray *precedences = scheduler->frame->graph->precedences;

    for (int to = 0; to < scheduler->count; to++) {
        const Node *node = node_at(scheduler, to);

        for (const Operand *input = node->inputs; input < node->inputs + node->count; input++)
            if (node_is_timed(input->node))
                g_array_append_val(
                    scheduler->waits,
                    ((Wait){input->node->number, to, node_latency(scheduler->hardware, input->node),
                            input->distance}));
    }
    for (guint i = 0; i < precedences->len; i++) {
        Precedence at = g_array_index(precedences, Precedence, i);
        int latency = at.from->kind == NODE_WRITE && at.to->kind == NODE_READ
                          ? node_latency(scheduler->hardware, at.from)
                          : 1;

        g_array_append_val(scheduler->waits,
                           ((Wait){at.from->number, at.to->number, latency, at.distance}));
    }
}

/* Raises the starts until every wait is met. Returns -1; or if they would rise for ever, a node
 * that lies after a cycle which is too slow. */
static int relax(const Scheduler *scheduler, int interval, int64_t *starts)
{
    int raised = -1;

    for (int round = 0; round <= scheduler->count && (round == 0 || raised >= 0); round++) {
        raised = -1;
        for (guint i = 0; i < scheduler->waits->len; i++) {
            const Wait *wait = &g_array_index(scheduler->waits, Wait, i);
            int64_t start = starts[wait->from] + wait->latency - (int64_t)wait->distance * interval;

            if (start > starts[wait->to]) {
                starts[raised = wait->to] = start;
                scheduler->causes[raised] = (int)i;
            }
        }
    }
    return raised;
}

/* ---- The least interval ---- */

static const Wait *cause_of(const Scheduler *scheduler, int node)
{
    return &g_array_index(scheduler->waits, Wait, scheduler->causes[node]);
}

static Bottleneck cycle_before(const Scheduler *scheduler, int node)
{
    Bottleneck cycle = {.cycle = arena_list(scheduler->frame->graph->arena)};
    int first = INT_MAX;

    for (int step = 0; step < 2 * scheduler->count; step++) {
        node = cause_of(scheduler, node)->from;
        first = step >= scheduler->count ? MIN(first, node) : first;
    }
    node = first;
    do {
        const Wait *wait = cause_of(scheduler, node);

        cycle.latency += wait->latency;
        cycle.distance += wait->distance;
        g_ptr_array_insert(cycle.cycle, 0, (void *)node_at(scheduler, node = wait->from));
    } while (node != first);
    cycle.least = (cycle.latency + cycle.distance - 1) / MAX(cycle.distance, 1);
    return cycle;
}

static Bottleneck find_bottleneck(const Scheduler *scheduler)
{
    g_autofree int *accesses = g_new0(int, scheduler->frame->sectors + 1);
    Bottleneck bottleneck = {.least = 1}, busiest = {0};

    for (;;) {
        g_autofree int64_t *starts = g_new0(int64_t, scheduler->count);
        int late = relax(scheduler, bottleneck.least, starts);

        if (late < 0)
            break;
        bottleneck = cycle_before(scheduler, late);
    }
    for (int i = 0; i < scheduler->count; i++) {
        int sector = scheduler->frame->units[i];

        if (takes_turns(node_at(scheduler, i)) && ++accesses[sector] > busiest.accesses)
            busiest = (Bottleneck){.sector = sector, accesses[sector], accesses[sector]};
    }
    return busiest.least > bottleneck.least ? busiest : bottleneck;
}

/* ---- Turns at the sectors ---- */

/* The later of two accesses that want one sector in one cycle; or -1. */
static int find_clash(const Scheduler *scheduler, int interval, const int64_t *starts)
{
    const int *units = scheduler->frame->units;

    for (int b = 0; b < scheduler->count; b++)
        for (int a = 0; a < b && takes_turns(node_at(scheduler, b)); a++)
            if (units[a] == units[b] && takes_turns(node_at(scheduler, a)) &&
                (starts[a] - starts[b]) % interval == 0)
                return starts[a] > starts[b] ? a : b;
    return -1;
}

static bool try_interval(const Scheduler *scheduler, int interval)
{
    g_autofree int64_t *starts = g_new0(int64_t, scheduler->count);

    for (int64_t tries = (int64_t)scheduler->count * MIN(interval, scheduler->count); tries >= 0;
         tries--) {
        relax(scheduler, interval, starts);

        int clash = find_clash(scheduler, interval, starts);

        if (clash < 0) {
            for (int i = 0; i < scheduler->count; i++)
                scheduler->frame->starts[i] = (int)starts[i];
            return true;
        }
        starts[clash]++;
    }
    return false;
}

/* Whether the sector is taken in this cycle of the last trip, by that trip or an earlier one. */
static bool is_busy(const Scheduler *scheduler, const Node *result, int sector, int cycle)
{
    const Frame *frame = scheduler->frame;

    for (int i = 0; i < scheduler->count; i++) {
        const Node *node = node_at(scheduler, i);
        int ahead = frame->starts[i] - cycle;

        if (frame->units[i] == sector &&
            (takes_turns(node) ? ahead >= 0 && ahead % frame->interval == 0
                               : node->kind == NODE_RESULT && i < result->number && ahead == 0))
            return true;
    }
    return false;
}

/* A scalar has no sector yet, and takes the first that is free. */
static void place_result(const Scheduler *scheduler, const Node *result)
{
    int *unit = &scheduler->frame->units[result->number];
    int first = *unit > 0 ? *unit : 1, last = *unit > 0 ? *unit : scheduler->frame->sectors;

    for (int *start = &scheduler->frame->starts[result->number];; ++*start)
        for (int sector = first; sector <= last; sector++)
            if (!is_busy(scheduler, result, *unit = sector, *start))
                return;
}

Frame *frame_schedule(const Hardware *hardware, const Computation *graph, GHashTable *sectors)
{
    Arena *arena = graph->arena;
    int count = (int)graph->nodes->len;
    Frame *frame = NEW(arena, Frame);
    Scheduler scheduler = {hardware, frame, count, arena_array(arena, sizeof(Wait)),
                           NEW_ARRAY(arena, int, count)};

    *frame =
        (Frame){graph, NEW_ARRAY(arena, int, count), NEW_ARRAY(arena, int, count), .sectors = 1};
    for (int i = 0; i < count; i++) {
        const Node *node = graph->nodes->pdata[i];

        if (node->kind == NODE_OPERATION) {
            frame->units[i] = ++frame->processors;
        } else if (node_is_timed(node)) {
            frame->units[i] = GPOINTER_TO_INT(g_hash_table_lookup(sectors, node->expr->symbol));
            frame->sectors = MAX(frame->sectors, frame->units[i]);
        }
    }
    gather_waits(&scheduler);
    frame->bottleneck = find_bottleneck(&scheduler);
    for (frame->interval = frame->bottleneck.least; !try_interval(&scheduler, frame->interval);)
        frame->interval++;
    for (int i = 0; i < count; i++) {
        const Node *node = graph->nodes->pdata[i];

        if (node->kind == NODE_RESULT)
            place_result(&scheduler, node);
        if (node_stores(node))
            frame->length = MAX(frame->length, frame->starts[i] + node_latency(hardware, node));
    }
    return frame;
}

int frame_delay(const Hardware *hardware, const Frame *frame, const Node *node, int input)
{
    Operand operand = node->inputs[input];

    if (!node_is_timed(operand.node))
        return 0;
    return frame->starts[node->number] + operand.distance * frame->interval -
           frame->starts[operand.node->number] - node_latency(hardware, operand.node);
}
