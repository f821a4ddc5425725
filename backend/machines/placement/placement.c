/* Lays a nest out: poses the problem of its offsets, has that solved, and lists the transfers that
 * are left. */
#include "backend/machines/placement/placement.h"

#include "analysis/affine.h"
#include "backend/machines/placement/flow.h"
#include "backend/machines/placement/positions.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

#include <string.h>

bool transfer_counts(const Transfer *transfer)
{
    return transfer->kind == TRANSFER_SHIFT || transfer->kind == TRANSFER_ROUTED;
}

const Expr *transfer_shift(Arena *arena, const Transfer *transfer)
{
    const Expr *shift =
        expr_integer(arena, LONG_TYPE, transfer->to.constant - transfer->from.constant);

    if (transfer->to.varying)
        shift = integer_binary(arena, OP_ADD, shift, transfer->to.varying);
    if (transfer->from.varying)
        shift = integer_binary(arena, OP_SUBTRACT, shift, transfer->from.varying);
    return affine_expr(arena, affine_of(arena, shift), INTEGER_TYPE);
}

/* Transfers of a kind, or with NULL those that count. */
static int count_transfers(const Placement *placement, const TransferKind *kind)
{
    int count = 0;

    for (guint i = 0; i < placement->sweeps.sweeps->len; i++) {
        const GArray *transfers = placement->placed[i].transfers;

        for (guint j = 0; j < transfers->len; j++) {
            const Transfer *transfer = &g_array_index(transfers, Transfer, j);

            count += kind ? transfer->kind == *kind : transfer_counts(transfer);
        }
    }
    return count;
}

int placement_count(const Placement *placement)
{
    return count_transfers(placement, NULL);
}

/* ---- Flows ---- */

static void add_source(const Flow *flow, Pin *pin, const Reference *write, int64_t edge)
{
    int source = 0;

    while (flow->pins[source].reference != write)
        source++;
    pin->sources[pin->source_count] = source;
    pin->edges[pin->source_count++] = edge;
}

static Pin *add_pin(Arena *arena, Flow *flow, Pin pin, guint sources)
{
    pin.sources = NEW_ARRAY(arena, int, sources);
    pin.edges = NEW_ARRAY(arena, int64_t, sources);
    flow->pins[flow->count] = pin;
    return &flow->pins[flow->count++];
}

/* A scatter takes its values home, so it is a pin there. A gather fetches them from anywhere. */
static Flow flow_of(const Placement *placement, int sweep, int home, int first_site)
{
    Arena *arena = placement->region->arena;
    const PlacedSweep *placed = &placement->placed[sweep];
    const GPtrArray *references = placed->sweep->references;
    Flow flow = {sweep, home, 0, NEW_ARRAY(arena, Pin, references->len + 2)};

    add_pin(arena, &flow, (Pin){.variable = home}, 0);
    for (guint i = 0; i < references->len; i++) {
        const Reference *reference = references->pdata[i];
        Pin pin = {first_site + reference->site, .reference = reference};

        if (reference->expr->symbol != placement->homes[home].array)
            continue;
        if (!is_aligned(placement, placed, reference, &pin.rest)) {
            if (reference->write)
                add_pin(arena, &flow, (Pin){home, .reference = reference}, 0);
            continue;
        }

        guint count = reference->write ? 0 : reference->sources->len;
        Pin *added = add_pin(arena, &flow, pin, count);

        for (guint j = 0; j < count; j++)
            add_source(&flow, added, g_array_index(reference->sources, Source, j).write,
                       g_array_index(reference->sources, Source, j).edge);
    }

    Pin *last = add_pin(arena, &flow, (Pin){.variable = home}, flow.count);

    for (Pin *pin = flow.pins + 1; pin < last && !placement->homes[home].displaced; pin++)
        if (pin->reference->write && pin->reference->covered >= 0)
            add_source(&flow, last, pin->reference, pin->reference->covered);
    return flow;
}

/* ---- Transfers ---- */

static Displacement displacement_of(const Pin *pin, const int64_t *values)
{
    return (Displacement){pin->rest.varying, pin->rest.constant + values[pin->variable]};
}

static void add_transfer(const Placement *placement, const PlacedSweep *placed, Transfer transfer)
{
    Arena *arena = placement->region->arena;

    transfer.when = placed->sweep->level ? WHEN_DURING
                    : !transfer.source   ? WHEN_BEFORE
                    : transfer.sink      ? WHEN_DURING
                                         : WHEN_AFTER;
    transfer.once =
        transfer.kind == TRANSFER_SHIFT && placed->sweep->repeated && !transfer.to.varying &&
        !list_has(variables_written(arena, placement->region->body), transfer.home->array);
    g_array_append_val(placed->transfers, transfer);
}

static void add_shifts(const Placement *placement, const Flow *flow, const int64_t *values)
{
    g_autofree int *classes = g_new(int, flow->count);
    g_autoptr(GArray) needs = g_array_new(false, false, sizeof(Need));

    flow_classes(flow, values, ring_period(placement->wish.ring), classes);
    flow_needs(flow, classes, flow->count, true, needs);
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = &g_array_index(needs, Need, i);
        const Pin *source = &flow->pins[need->source], *sink = &flow->pins[need->sink];

        add_transfer(placement, &placement->placed[flow->sweep],
                     (Transfer){need->edge > 0 ? TRANSFER_EDGE : TRANSFER_SHIFT,
                                .home = &placement->homes[flow->home], source->reference,
                                sink->reference, displacement_of(source, values),
                                displacement_of(sink, values), need->edge});
    }
}

static bool is_listed(const PlacedSweep *placed, const Transfer *transfer)
{
    for (guint i = 0; transfer->sink && i < placed->transfers->len; i++) {
        const Transfer *other = &g_array_index(placed->transfers, Transfer, i);

        if (other->kind == transfer->kind && other->source == transfer->source && other->sink &&
            expr_equal(other->sink->expr, transfer->sink->expr))
            return true;
    }
    return false;
}

/* A gather waits for the last write that it reads, and for its subscripts. */
static const Reference *awaited_by(const Sweep *sweep, const Reference *read)
{
    for (guint i = sweep->references->len; i-- > 0;) {
        const Reference *write = sweep->references->pdata[i];
        const Source *last = &g_array_index(read->sources, Source, read->sources->len - 1);

        if (write == last->write || (write->write && write->order < read->order &&
                                     write->expr->symbol != read->expr->symbol &&
                                     expr_mentions(read->expr, write->expr->symbol)))
            return write;
    }
    return NULL;
}

static void add_unaligned(const Placement *placement, const PlacedSweep *placed)
{
    const Sweep *sweep = placed->sweep;

    for (guint i = 0; i < sweep->references->len && placement->wish.ring.modules != 1; i++) {
        const Reference *reference = sweep->references->pdata[i];
        bool swept = swept_dimension(placement->region->arena, sweep, reference->expr) >= 0;
        Transfer transfer = {swept ? TRANSFER_ROUTED : TRANSFER_BROADCAST,
                             .home = placement_home(placement, reference->expr->symbol),
                             reference->write ? reference : awaited_by(sweep, reference),
                             reference->write ? NULL : reference};

        if (!is_aligned(placement, placed, reference, &(Displacement){0}) &&
            !is_listed(placed, &transfer))
            add_transfer(placement, placed, transfer);
    }
}

static int by_time(const void *left, const void *right)
{
    const Transfer *a = left, *b = right;

    if (a->when != b->when || !a->sink || !b->sink)
        return (int)a->when - (int)b->when;
    return a->sink->order - b->sink->order;
}

/* ---- Layouts ---- */

/* The choices that are not offsets. Those that `best` tries are all the combinations. */
typedef struct {
    bool free; /* the offsets */
    Skew skew;
    bool follow;
} Variant;

static bool is_used_outside(const Placement *placement, const Sweep *sweep, const Symbol *array)
{
    const GArray *accesses = accesses_of(placement->region->arena, placement->region->body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable == array && !block_contains(sweep->loop->loop.body, access->stmt))
            return true;
    }
    return false;
}

/* Only what the nest never comes back to can stay away from home. */
static bool may_stay_displaced(const Placement *placement, const Symbol *array)
{
    GPtrArray *names = placement->wish.displaced;

    if (!names || !g_ptr_array_find_with_equal_func(names, array->name, g_str_equal, NULL))
        return false;
    for (guint i = 0; i < placement->sweeps.sweeps->len; i++) {
        const Sweep *sweep = placement->sweeps.sweeps->pdata[i];

        if (!sweep->repeated && !is_used_outside(placement, sweep, array))
            return true;
    }
    return false;
}

/* Returns whether the offset is fixed, and sets it if it is given. */
static bool fix_offset(const Placement *placement, const Symbol *array, bool free, int64_t *offset)
{
    const GArray *given = placement->wish.offsets;

    for (guint i = 0; given && i < given->len; i++) {
        if (strcmp(g_array_index(given, GivenOffset, i).array, array->name) == 0) {
            *offset = g_array_index(given, GivenOffset, i).offset;
            return true;
        }
    }
    return !free && !array->temporary;
}

/* Adds the flows, and returns the number of variables. */
static int pose(Placement *placement, Variant variant, GArray *flows)
{
    Arena *arena = placement->region->arena;
    const GPtrArray *sweeps = placement->sweeps.sweeps;

    choose_homes(placement, variant.skew);
    for (int i = 0; i < placement->home_count; i++)
        placement->homes[i].displaced = may_stay_displaced(placement, placement->homes[i].array);

    int variables = placement->home_count;

    placement->placed = NEW_ARRAY(arena, PlacedSweep, sweeps->len);
    for (guint i = 0; i < sweeps->len; i++) {
        const Sweep *sweep = sweeps->pdata[i];

        placement->placed[i] = (PlacedSweep){sweep, choose_sites(placement, sweep, variant.follow),
                                             arena_array(arena, sizeof(Transfer))};
        for (int home = 0; home < placement->home_count; home++) {
            Flow flow = flow_of(placement, (int)i, home, variables);

            if (flow.count > 2)
                g_array_append_val(flows, flow);
        }
        variables += sweep->loop->loop.body.count;
    }
    return variables;
}

static Placement *lay_out(Placement empty, Variant variant)
{
    Arena *arena = empty.region->arena;
    Placement *placement = arena_copy(arena, &empty, sizeof empty);
    GArray *flows = arena_array(arena, sizeof(Flow));
    int variables = pose(placement, variant, flows), arrays = placement->home_count;
    int64_t *values = NEW_ARRAY(arena, int64_t, variables);
    bool *fixed = NEW_ARRAY(arena, bool, variables);

    for (int i = 0; i < variables; i++)
        fixed[i] = i < arrays
                       ? fix_offset(placement, placement->homes[i].array, variant.free, &values[i])
                       : !variant.free;

    Problem problem = {empty.wish.ring, flows, variables, arrays, fixed};

    placement->exhaustive = problem_solve(&problem, values);
    if (!placement->exhaustive)
        problem_improve(&problem, values);
    for (guint i = 0; i < flows->len; i++)
        add_shifts(placement, &g_array_index(flows, Flow, i), values);
    for (int i = 0; i < arrays; i++)
        placement->homes[i].offset = *values++;
    for (guint i = 0; i < empty.sweeps.sweeps->len; i++) {
        const PlacedSweep *placed = &placement->placed[i];

        for (int site = 0; site < placed->sweep->loop->loop.body.count; site++)
            placed->sites[site].offset = *values++;
        add_unaligned(placement, placed);
        g_array_sort(placed->transfers, by_time);
    }
    return placement;
}

/* Of two with as many transfers, the one that routes fewer. Negative if `a` is better. */
static int compare_layouts(const Placement *a, const Placement *b)
{
    static const TransferKind routed = TRANSFER_ROUTED;
    int difference = placement_count(a) - placement_count(b);

    return difference != 0 ? difference : count_transfers(a, &routed) - count_transfers(b, &routed);
}

/* Skews and other bases can only remove routed transfers and shifts of unknown length. */
static bool has_irregular_transfer(const Placement *placement)
{
    for (guint i = 0; i < placement->sweeps.sweeps->len; i++) {
        const GArray *transfers = placement->placed[i].transfers;

        for (guint j = 0; j < transfers->len; j++) {
            const Transfer *transfer = &g_array_index(transfers, Transfer, j);

            if (transfer->kind == TRANSFER_ROUTED || transfer->from.varying || transfer->to.varying)
                return true;
        }
    }
    return false;
}

Placement *place_region(Region *region, PlaceWish wish)
{
    Placement empty = {region, wish, .sweeps = sweeps_of(region)};
    Placement *plain = lay_out(empty, (Variant){0});
    Placement *best = wish.best ? lay_out(empty, (Variant){.free = true}) : plain;
    bool exhaustive = best->exhaustive, irregular = wish.best && has_irregular_transfer(best);

    for (int i = 1; irregular && i < 2 * (SKEW_ALL + 1); i++) {
        Placement *other = lay_out(empty, (Variant){true, i / 2, i % 2});

        exhaustive = exhaustive && other->exhaustive;
        best = compare_layouts(other, best) < 0 ? other : best;
    }
    best = compare_layouts(plain, best) < 0 ? plain : best;
    best->exhaustive = exhaustive;
    best->plain_count = placement_count(plain);
    return best;
}
