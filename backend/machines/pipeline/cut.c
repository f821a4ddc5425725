/* Cuts a graph into frames that fit the machine. This is loop distribution, by operations: a cycle
 * is an atom that stays whole, no arc leads to an earlier frame, and a value that crosses goes
 * through an array. A depth-first search tries one frame, then two, and so on; among the cuts with
 * the fewest, it takes one with the fewest temporary arrays. */
#include "backend/machines/pipeline/pipeline.h"
#include "backend/machines/pipeline/sectors.h"

#include "frontend/build.h"

#include <string.h>

enum { NOWHERE = -1, WORK_PER_COUNT = 10000000, WORK = 40000000 };

typedef struct {
    Arena *arena;
    const Computation *graph;
    int count;               /* of nodes */
    int processors, sectors; /* of the machine; never 0 */

    GPtrArray *arrays; /* of Symbol. After them come the temporaries, one for each node. */
    int *array_of;     /* by node that accesses one; else NOWHERE */
    int *keepers;      /* by node: a write that leaves its value in memory anyway; or NOWHERE */
    bool *loose;       /* by node: each frame that needs it can have one of its own */

    Components atoms;
    int *operations;    /* by atom */
    GPtrArray **before; /* by atom: the nodes that it must not precede */

    int *frame_of, *loads; /* by atom, and by frame */
    Usage usage;
    int *sector_of;
    int64_t work;

    int *best, best_passed;
} Cutter;

static const Node *node_at(const Cutter *cutter, int number)
{
    return cutter->graph->nodes->pdata[number];
}

static int frame_of(const Cutter *cutter, int node)
{
    return cutter->loose[node] ? NOWHERE : cutter->frame_of[cutter->atoms.of_node[node]];
}

/* ---- Atoms ---- */

static void describe_nodes(Cutter *cutter)
{
    const GArray *precedences = cutter->graph->precedences;

    for (int i = 0; i < cutter->count; i++)
        cutter->keepers[i] = cutter->array_of[i] = NOWHERE;
    for (int i = 0; i < cutter->count; i++) {
        const Node *node = node_at(cutter, i);
        guint place = 0;

        cutter->loose[i] = node->count == 0;
        if (node_is_timed(node) && node->kind != NODE_OPERATION && node->expr->count > 0) {
            list_include(cutter->arrays, node->expr->symbol);
            g_ptr_array_find(cutter->arrays, node->expr->symbol, &place);
            cutter->array_of[i] = (int)place;
        }
        if (node->kind == NODE_WRITE && node->count == 1 && node->inputs->distance == 0 &&
            !node->overwritten)
            cutter->keepers[node->inputs->node->number] = i;
    }
    for (guint i = 0; i < precedences->len; i++) {
        cutter->loose[g_array_index(precedences, Precedence, i).from->number] = false;
        cutter->loose[g_array_index(precedences, Precedence, i).to->number] = false;
    }
}

static void find_atoms(Cutter *cutter)
{
    Graph *edges = computation_edges(cutter->graph);

    /* The last value of a scalar is stored by the frame that makes it. */
    for (int i = 0; i < cutter->count; i++) {
        const Node *node = node_at(cutter, i);

        if (node->kind == NODE_RESULT && !cutter->loose[node->inputs->node->number])
            graph_connect(edges, i, node->inputs->node->number);
    }
    cutter->atoms = graph_components(cutter->arena, edges);
    for (int to = 0; to < cutter->count; to++) {
        int atom = cutter->atoms.of_node[to];

        cutter->operations[atom] += node_at(cutter, to)->kind == NODE_OPERATION;
        if (!cutter->before[atom] && !cutter->loose[to])
            cutter->before[atom] = arena_list(cutter->arena);
        for (int from = 0; from < cutter->count; from++)
            if (cutter->atoms.of_node[from] != atom && graph_has_edge(edges, from, to))
                g_ptr_array_add(cutter->before[atom], (void *)node_at(cutter, from));
    }
}

/* ---- What a cut costs ---- */

/* The write that hands the node's value to later frames; NOWHERE if a temporary has to. */
static int keeper_of(const Cutter *cutter, int node)
{
    int keeper = cutter->keepers[node];

    if (keeper == NOWHERE || frame_of(cutter, keeper) == NOWHERE)
        return keeper;
    return frame_of(cutter, keeper) == frame_of(cutter, node) ? keeper : NOWHERE;
}

/* Fills in the usage of the atoms that have a frame. Returns how many temporaries they need. */
static int count_accesses(Cutter *cutter)
{
    Usage *usage = &cutter->usage;
    int passed = 0;

    memset(usage->accesses, 0, sizeof(int) * usage->frames * usage->arrays);
    for (int i = 0; i < cutter->count; i++) {
        const Node *node = node_at(cutter, i);

        if (frame_of(cutter, i) == NOWHERE)
            continue;

        int *row = usage->accesses + frame_of(cutter, i) * usage->arrays;

        if (cutter->array_of[i] != NOWHERE)
            row[cutter->array_of[i]]++;
        for (int j = 0; j < node->count; j++) {
            int from = node->inputs[j].node->number, keeper = keeper_of(cutter, from);

            if (frame_of(cutter, from) == frame_of(cutter, i) ||
                !node_is_timed(node_at(cutter, from)))
                continue;

            int array = cutter->loose[from] ? cutter->array_of[from]
                        : keeper != NOWHERE ? cutter->array_of[keeper]
                                            : (int)cutter->arrays->len + from;

            row[array] = MAX(row[array], 1);
            if (array >= (int)cutter->arrays->len)
                passed += usage->accesses[frame_of(cutter, from) * usage->arrays + array]++ == 0;
        }
    }
    cutter->work -= cutter->count + usage->frames * usage->arrays / 2;
    return passed;
}

static bool frames_have_sectors(const Cutter *cutter)
{
    const Usage *usage = &cutter->usage;

    for (int frame = 0; frame < usage->frames; frame++) {
        int arrays = 0;

        for (int i = 0; i < usage->arrays; i++)
            arrays += usage->accesses[frame * usage->arrays + i] > 0;
        if (arrays > cutter->sectors)
            return false;
    }
    return true;
}

/* ---- The search ---- */

static int earliest_frame(const Cutter *cutter, int atom)
{
    int frame = 0;

    for (guint i = 0; i < cutter->before[atom]->len; i++)
        frame =
            MAX(frame, frame_of(cutter, ((const Node *)cutter->before[atom]->pdata[i])->number));
    return frame;
}

static void place_atom(Cutter *cutter, int atom)
{
    int passed = count_accesses(cutter);

    if (passed >= cutter->best_passed || !frames_have_sectors(cutter))
        return;
    while (atom < cutter->atoms.count && !cutter->before[atom])
        atom++;
    if (atom == cutter->atoms.count) {
        if (sectors_apart(&cutter->usage, cutter->sectors, cutter->sector_of)) {
            cutter->best_passed = passed;
            memcpy(cutter->best, cutter->frame_of, sizeof(int) * atom);
        }
        cutter->work -= cutter->usage.arrays * cutter->usage.arrays;
        return;
    }
    for (int frame = earliest_frame(cutter, atom); frame < cutter->usage.frames && cutter->work > 0;
         frame++) {
        if (cutter->loads[frame] + cutter->operations[atom] > cutter->processors)
            continue;
        cutter->frame_of[atom] = frame;
        cutter->loads[frame] += cutter->operations[atom];
        place_atom(cutter, atom + 1);
        cutter->loads[frame] -= cutter->operations[atom];
        cutter->frame_of[atom] = NOWHERE;
    }
}

static void set_frames(Cutter *cutter, int frames)
{
    cutter->usage.frames = frames;
    cutter->usage.accesses = NEW_ARRAY(cutter->arena, int, frames * cutter->usage.arrays);
}

/* Whether each atom has sectors for the arrays that it needs under any cut. */
static bool atoms_have_sectors(const Cutter *cutter)
{
    for (int atom = 0; atom < cutter->atoms.count; atom++) {
        g_autoptr(GPtrArray) arrays = g_ptr_array_new();

        for (int i = 0; cutter->before[atom] && i < cutter->count; i++) {
            const Node *node = node_at(cutter, i);
            bool needed = cutter->loose[i] ? list_has(cutter->before[atom], node)
                                           : cutter->atoms.of_node[i] == atom;

            if (needed && cutter->array_of[i] != NOWHERE)
                list_include(arrays, node->expr->symbol);
        }
        if ((int)arrays->len > cutter->sectors)
            return false;
    }
    return true;
}

/* As many as the processors alone call for. */
static int least_frames(const Cutter *cutter)
{
    int operations = 0;

    for (int atom = 0; atom < cutter->atoms.count; atom++)
        operations += cutter->operations[atom];
    return MAX(operations - 1, 0) / cutter->processors + 1;
}

/* Leaves the cut in frame_of, if it finds one. `*fewest` ends false if it had to stop early. */
static bool search(Cutter *cutter, bool *fewest)
{
    int atoms = 0;
    int64_t left = WORK;

    for (int atom = 0; atom < cutter->atoms.count; atom++) {
        atoms += cutter->before[atom] != NULL;
        cutter->frame_of[atom] = NOWHERE;
    }
    *fewest = true;
    for (int frames = least_frames(cutter); frames <= atoms && left > 0; frames++) {
        set_frames(cutter, frames);
        cutter->work = WORK_PER_COUNT;
        cutter->best_passed = INT_MAX;
        place_atom(cutter, 0);
        if (cutter->best_passed < INT_MAX) {
            memcpy(cutter->frame_of, cutter->best, sizeof(int) * cutter->atoms.count);
            return true;
        }
        *fewest = *fewest && cutter->work > 0;
        left -= WORK_PER_COUNT - cutter->work;
    }
    return false;
}

/* Each atom goes into the first frame that has processors for it. */
static void fill_frames(Cutter *cutter)
{
    int frames = 1;

    for (int atom = 0; atom < cutter->atoms.count; atom++) {
        int frame = cutter->before[atom] ? earliest_frame(cutter, atom) : 0;

        while (cutter->loads[frame] + cutter->operations[atom] > cutter->processors)
            frame++;
        cutter->loads[cutter->frame_of[atom] = frame] += cutter->operations[atom];
        frames = MAX(frames, frame + 1);
    }
    set_frames(cutter, frames);
}

/* Returns whether the frames are sure to be the fewest. */
static bool choose_frames(Cutter *cutter, bool *shared)
{
    int sectors = cutter->sectors;
    bool fewest = false;

    if (!atoms_have_sectors(cutter) || !search(cutter, &fewest)) {
        cutter->sectors = INT_MAX;
        if (sectors == INT_MAX || !search(cutter, &fewest)) {
            fill_frames(cutter);
            fewest = false;
        }
    }
    count_accesses(cutter);
    *shared = !sectors_apart(&cutter->usage, sectors, cutter->sector_of);
    if (*shared)
        sectors_shared(&cutter->usage, sectors, cutter->sector_of);
    return fewest;
}

/* ---- The graphs of the frames ---- */

typedef struct {
    const Cutter *cutter;
    const Region *region;
    const Expr *index;
    Cut *cut;
    Node **copies;         /* by node: in its own frame */
    const Expr **carriers; /* by node: the element that passes its value on; or NULL */
} Splitter;

static const Expr *carrier_of(const Splitter *splitter, int number)
{
    const Cutter *cutter = splitter->cutter;
    int keeper = keeper_of(cutter, number);

    if (splitter->carriers[number])
        return splitter->carriers[number];
    splitter->cut->passed++;
    if (keeper != NOWHERE)
        return splitter->carriers[number] = node_at(cutter, keeper)->expr;

    Symbol *array = unit_temporary(cutter->arena, splitter->region->unit, "PASS",
                                   node_at(cutter, number)->expr->type);
    int sector = cutter->sector_of[cutter->arrays->len + number];

    array->rank = 1;
    array->dimensions = NEW(cutter->arena, Dimension);
    splitter->carriers[number] = expr_element(cutter->arena, array, &splitter->index);
    g_hash_table_insert(splitter->cut->sectors, array, GINT_TO_POINTER(sector));
    computation_add(splitter->cut->graphs->pdata[frame_of(cutter, number)], NODE_WRITE,
                    splitter->carriers[number], 1, &(Operand){.node = splitter->copies[number]});
    return splitter->carriers[number];
}

/* The node of this frame that gives the value of `node`. `leaves` has those made so far. */
static Node *supplier_of(const Splitter *splitter, const Node *node, int frame, GHashTable *leaves)
{
    const Cutter *cutter = splitter->cutter;
    Computation *graph = splitter->cut->graphs->pdata[frame];

    if (frame_of(cutter, node->number) == frame)
        return splitter->copies[node->number];
    if (!g_hash_table_contains(leaves, node))
        g_hash_table_insert(
            leaves, (void *)node,
            cutter->loose[node->number]
                ? computation_copy(graph, node)
                : computation_add(graph, NODE_READ, carrier_of(splitter, node->number), 0, NULL));
    return g_hash_table_lookup(leaves, node);
}

static void split_frame(const Splitter *splitter, int frame)
{
    const Cutter *cutter = splitter->cutter;
    const GArray *precedences = cutter->graph->precedences;
    Computation *graph = computation_new(cutter->arena);
    GHashTable *leaves = arena_map(cutter->arena);

    g_ptr_array_add(splitter->cut->graphs, graph);
    for (int i = 0; i < cutter->count; i++)
        if (frame_of(cutter, i) == frame)
            splitter->copies[i] = computation_copy(graph, node_at(cutter, i));
    for (int i = 0; i < cutter->count; i++)
        for (int j = 0; frame_of(cutter, i) == frame && j < node_at(cutter, i)->count; j++)
            splitter->copies[i]->inputs[j].node =
                supplier_of(splitter, node_at(cutter, i)->inputs[j].node, frame, leaves);
    for (guint i = 0; i < precedences->len; i++) {
        Precedence old = g_array_index(precedences, Precedence, i);

        if (frame_of(cutter, old.from->number) == frame &&
            frame_of(cutter, old.to->number) == frame)
            g_array_append_val(graph->precedences,
                               ((Precedence){splitter->copies[old.from->number],
                                             splitter->copies[old.to->number], old.distance}));
    }
}

/* The nodes of the largest atom, if it does not fit; else NULL. */
static GPtrArray *oversized_atom(const Cutter *cutter)
{
    GPtrArray *nodes = arena_list(cutter->arena);
    int largest = 0;

    for (int atom = 0; atom < cutter->atoms.count; atom++)
        largest = cutter->operations[atom] > cutter->operations[largest] ? atom : largest;
    for (int i = 0; i < cutter->count; i++)
        if (cutter->atoms.of_node[i] == largest)
            g_ptr_array_add(nodes, (void *)node_at(cutter, i));
    return cutter->operations[largest] > cutter->processors ? nodes : NULL;
}

static Cutter cutter_new(const Hardware *hardware, const Computation *graph)
{
    Arena *arena = graph->arena;
    int count = (int)graph->nodes->len;
    Cutter cutter = {arena,
                     graph,
                     count,
                     hardware->processors > 0 ? hardware->processors : INT_MAX,
                     hardware->sectors > 0 ? hardware->sectors : INT_MAX,
                     arena_list(arena),
                     NEW_ARRAY(arena, int, count),
                     NEW_ARRAY(arena, int, count),
                     NEW_ARRAY(arena, bool, count),
                     .operations = NEW_ARRAY(arena, int, count),
                     NEW_ARRAY(arena, GPtrArray *, count),
                     NEW_ARRAY(arena, int, count),
                     NEW_ARRAY(arena, int, count),
                     .best = NEW_ARRAY(arena, int, count)};

    describe_nodes(&cutter);
    find_atoms(&cutter);
    cutter.usage.arrays = (int)cutter.arrays->len + count;
    cutter.sector_of = NEW_ARRAY(arena, int, cutter.usage.arrays);
    return cutter;
}

Cut graph_cut(const Region *region, const Stmt *loop, const Hardware *hardware,
              const Computation *graph)
{
    Arena *arena = graph->arena;
    Cut cut = {arena_list(arena), .sectors = arena_map(arena), .fewest = true};

    if (graph->nodes->len == 0)
        return cut;

    Cutter cutter = cutter_new(hardware, graph);
    Splitter splitter = {&cutter,
                         region,
                         expr_name(arena, loop->loop.variable),
                         &cut,
                         NEW_ARRAY(arena, Node *, cutter.count),
                         NEW_ARRAY(arena, const Expr *, cutter.count)};

    if ((cut.recurrence = oversized_atom(&cutter)))
        return (Cut){.recurrence = cut.recurrence};
    cut.fewest = choose_frames(&cutter, &cut.shared);
    for (guint i = 0; i < cutter.arrays->len; i++)
        g_hash_table_insert(cut.sectors, cutter.arrays->pdata[i],
                            GINT_TO_POINTER(cutter.sector_of[i]));
    for (int frame = 0; frame < cutter.usage.frames; frame++)
        split_frame(&splitter, frame);
    for (guint i = cut.graphs->len; i-- > 0;) {
        computation_prune(cut.graphs->pdata[i]);
        if (((Computation *)cut.graphs->pdata[i])->nodes->len == 0)
            g_ptr_array_remove_index(cut.graphs, i);
    }
    cut.fewest = cut.fewest || (int)cut.graphs->len == least_frames(&cutter);
    return cut;
}
