#include "backend/simd/memory.h"

#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/vector/interleave.h"
#include "transforms/vector/transposed.h"

#include <string.h>

/* One copy of a load or a store. */
typedef struct {
    const Lowering *lowering;
    VecProgram *program;
    const Reference *reference;
    LaneType type;
    int copy, first_trip;
    Vec *mask;
    bool masked, paired; /* paired: the array is COMPLEX, and is addressed as REALs */
    LaneOrder rising;
} Transfer;

static Transfer transfer_of(const Lowering *lowering, const Value *access, int copy)
{
    Vec *mask = lowered_condition(lowering, access, copy);

    return (Transfer){.lowering = lowering,
                      .program = lowering->program,
                      .reference = access->reference,
                      .type = access->type,
                      .copy = copy,
                      .first_trip = copy * lowering->lanes,
                      .mask = mask,
                      .masked = !vec_is_true(mask),
                      .paired = access->reference->array->type.base == TYPE_COMPLEX,
                      .rising = order_rising(lowering->lanes)};
}

/* ---- Addresses ---- */

/* `beyond` lanes past the element of the copy's trip of that number. */
static Vec *address(const Transfer *transfer, int trip, int beyond)
{
    const Lowering *lowering = transfer->lowering;
    Arena *arena = lowering->arena;
    const char *text = c_address(lowering->writer, reference_element(arena, transfer->reference,
                                                                     transfer->first_trip + trip));

    if (transfer->paired)
        text = arena_printf(arena, "(%s *)%s", c_type(type_part(transfer->reference->array->type)),
                            text);
    if (beyond != 0)
        text = arena_printf(arena, "%s + %d", text, beyond);
    return vec_text(transfer->program, text, false);
}

/* `factor` steps along a dimension, in lanes. */
static const char *distance(const Transfer *transfer, const Expr *factor, int dimension)
{
    const Lowering *lowering = transfer->lowering;
    Arena *arena = lowering->arena;

    if (transfer->paired)
        factor = expr_binary(arena, OP_MULTIPLY, expr_integer(arena, INTEGER_TYPE, 2), factor);
    if (dimension == 0 && !symbol_stride(transfer->reference->array, 0))
        return c_expr(lowering->writer, factor);

    const char *stride = c_stride(lowering->writer, transfer->reference->array, dimension);

    return expr_is_integer(factor, 1)
               ? stride
               : arena_printf(arena, "%s * %s", c_operand(lowering->writer, factor), stride);
}

/* From one trip's element to the next, by the subscripts that have a slope; NULL for none. */
static const char *stride_text(const Transfer *transfer)
{
    const char *sum = NULL;

    for (int i = 0; i < transfer->reference->array->rank; i++) {
        const Expr *slope = transfer->reference->subscripts[i].slope;

        if (slope && !expr_is_integer(slope, 0))
            sum = sum ? arena_printf(transfer->lowering->arena, "%s + %s", sum,
                                     distance(transfer, slope, i))
                      : distance(transfer, slope, i);
    }
    return sum;
}

static Vec *stride(const Transfer *transfer)
{
    const char *text = stride_text(transfer);

    return text ? vec_text(transfer->program, text, true) : NULL;
}

static Vec *times(VecProgram *program, Vec *indices, Vec *scalar)
{
    return vec_binary(program, VEC_MULTIPLY, indices,
                      vec_op(program, VEC_SPLAT, LANE_I32, scalar, NULL));
}

static Vec *offsets(const Transfer *transfer)
{
    VecProgram *program = transfer->program;
    const Symbol *array = transfer->reference->array;
    const Expr *one = expr_integer(transfer->lowering->arena, INTEGER_TYPE, 1);
    Vec *step = stride(transfer);
    Vec *sum = step ? times(program, lower_iota(transfer->lowering, LANE_I32), step) : NULL;

    for (int i = 0; i < array->rank; i++) {
        const Value *index = transfer->reference->subscripts[i].index;

        if (!index)
            continue;

        Vec *term = lowered(transfer->lowering, index, transfer->copy);

        if (index_origin(array, i) != 0)
            term = vec_binary(program, VEC_SUBTRACT, term,
                              vec_integer(program, LANE_I32, index_origin(array, i)));
        if (i > 0 || transfer->paired || symbol_stride(array, 0))
            term = times(program, term, vec_text(program, distance(transfer, one, i), true));
        sum = sum ? vec_binary(program, VEC_ADD, sum, term) : term;
    }
    return vec_called(sum ? sum : vec_integer(program, LANE_I32, 0), "offsets");
}

/* ---- The order of the lanes ---- */

static bool is_contiguous(const Transfer *transfer)
{
    return transfer->reference->layout == LAYOUT_ASCENDING ||
           transfer->reference->layout == LAYOUT_DESCENDING;
}

/* Of the trips, as memory has their elements or as a store has to take them. */
static LaneOrder memory_order(const Transfer *transfer)
{
    bool falls =
        transfer->reference->layout == LAYOUT_DESCENDING && !(transfer->paired && transfer->masked);

    return falls ? order_falling(transfer->lowering->lanes) : transfer->rising;
}

static Vec *to_memory(const Transfer *transfer, Vec *value)
{
    LaneOrder order = memory_order(transfer);

    return order_change(transfer->program, value, &transfer->lowering->order, &order);
}

/* The loop's order, in terms of places in memory. */
static LaneOrder places(const Transfer *transfer)
{
    LaneOrder order = memory_order(transfer), result = {0};

    for (int k = 0; k < transfer->lowering->lanes; k++)
        result.of_lane[k] = order_lane_of(&order, transfer->lowering->order.of_lane[k]);
    return result;
}

static Vec *lowest_address(const Transfer *transfer, int beyond)
{
    return address(transfer, memory_order(transfer).of_lane[0], beyond);
}

/* ---- Loads ---- */

/* The whole vectors that hold every `period`th number, `width` of them to each trip. The last
 * vector ends with the last number that is wanted. */
typedef struct {
    int period, width;
    Vec *vectors[LONGEST_PERIOD];
} Stretch;

static int stretch_start(const Stretch *stretch, int lanes, int vector)
{
    return vector * lanes - (vector + 1 == stretch->period ? stretch->period - stretch->width : 0);
}

static Stretch load_stretch(const Transfer *transfer, int period, int width)
{
    Stretch stretch = {period, width, {0}};

    for (int i = 0; i < period; i++) {
        Vec *start =
            lowest_address(transfer, stretch_start(&stretch, transfer->lowering->lanes, i));

        stretch.vectors[i] =
            vec_called(vec_op(transfer->program, VEC_LOAD, transfer->type, start, NULL), "whole");
    }
    return stretch;
}

/* The number that lies `offset` beyond the first of each trip. */
static Vec *picked(const Transfer *transfer, const Stretch *stretch, int offset)
{
    int lanes = transfer->lowering->lanes, sources[MOST_LANES] = {0};
    LaneOrder wanted = places(transfer);

    for (int k = 0; k < lanes; k++) {
        int place = stretch->period * wanted.of_lane[k] + offset, vector = place / lanes;

        sources[k] = vector * lanes + place - stretch_start(stretch, lanes, vector);
    }
    return order_collect(transfer->program, sources, stretch->vectors, stretch->period);
}

static Vec *load_in_memory_order(const Transfer *transfer)
{
    VecProgram *program = transfer->program;
    Vec *start = lowest_address(transfer, transfer->reference->part);

    if (transfer->reference->layout == LAYOUT_STRIDED)
        return vec_op(program, VEC_LOAD_STRIDED, transfer->type, start, stride(transfer), NULL);
    if (!transfer->masked)
        return vec_load(program, transfer->type, start, transfer->reference,
                        transfer->reference->layout == LAYOUT_DESCENDING ? -transfer->first_trip
                                                                         : transfer->first_trip);
    return vec_op(program,
                  transfer->reference->layout == LAYOUT_PACKED ? VEC_EXPAND_LOAD : VEC_LOAD_MASKED,
                  transfer->type, start, to_memory(transfer, transfer->mask), NULL);
}

static bool goes_lane_by_lane(const Transfer *transfer)
{
    Layout layout = transfer->reference->layout;

    return layout == LAYOUT_INDEXED ||
           (transfer->masked &&
            (layout == LAYOUT_STRIDED || layout == LAYOUT_FIXED || transfer->paired));
}

/* For A(IP(I)): the reference to IP, whose elements are then read one by one. Else NULL. */
static const Reference *listed_indices(const Transfer *transfer)
{
    const Reference *reference = transfer->reference;
    const Value *index = reference->subscripts[0].index;

    if (!reference_keeps_column(reference) || transfer->masked || transfer->paired || !index ||
        index->kind != VALUE_LOAD || index->reference->layout != LAYOUT_ASCENDING)
        return NULL;
    return expr_is_invariant(expr_name(transfer->lowering->arena, index->reference->array),
                             transfer->lowering->loop->trip->written)
               ? index->reference
               : NULL;
}

static Vec *look_up(const Transfer *transfer, const Reference *indices)
{
    VecProgram *program = transfer->program;
    Arena *arena = transfer->lowering->arena;
    const char *list = c_address(transfer->lowering->writer,
                                 reference_element(arena, indices, transfer->first_trip));
    const char *first =
        arena_printf(arena, "%" G_GINT64_FORMAT, index_origin(transfer->reference->array, 0));

    return vec_op(program, VEC_LOOK_UP, transfer->type, address(transfer, 0, 0),
                  vec_text(program, list, false), vec_text(program, first, true), NULL);
}

static Vec *load(const Transfer *transfer)
{
    const Lowering *lowering = transfer->lowering;
    VecProgram *program = transfer->program;
    const Reference *reference = transfer->reference;
    LaneOrder order = memory_order(transfer);
    int period = transfer->paired && is_contiguous(transfer)
                     ? 2
                     : vector_load_period(lowering->loop, reference);

    if (reference->layout == LAYOUT_FIXED) {
        const Expr *element = reference_element(lowering->arena, reference, 0);

        if (reference->part == 1)
            element = expr_intrinsic(lowering->arena, INTRINSIC_AIMAG, type_part(element->type), 1,
                                     &element);
        else if (transfer->paired)
            element = expr_convert(lowering->arena, type_part(element->type), element);
        return lower_spread(lowering, transfer->type, c_expr(lowering->writer, element),
                            transfer->mask);
    }
    if (listed_indices(transfer))
        return order_change(program, look_up(transfer, listed_indices(transfer)), &order,
                            &lowering->order);
    if (goes_lane_by_lane(transfer))
        return vec_op(program, transfer->masked ? VEC_GATHER_MASKED : VEC_GATHER, transfer->type,
                      address(transfer, 0, reference->part), offsets(transfer),
                      transfer->masked ? transfer->mask : NULL, NULL);
    if (period > 0) {
        Stretch stretch = load_stretch(transfer, period, transfer->paired ? 2 : 1);

        return picked(transfer, &stretch, reference->part);
    }
    return order_change(program, load_in_memory_order(transfer), &order, &lowering->order);
}

/* Zips the lower or the upper halves of the blocks, of `size` lanes, of two vectors. */
static Vec *zip_blocks(VecProgram *program, int size, int half, Vec *a, Vec *b)
{
    int width = vec_lanes(program), lanes[MOST_LANES] = {0};

    for (int k = 0; k < width; k++)
        lanes[k] = k % 2 * width + k / size * size + half * size / 2 + k % size / 2;
    return vec_shuffle(program, lanes, a, b);
}

/* Lowers all the loads of a block. Zipping log2(size) times transposes. */
static void load_transposed(const Lowering *lowering, const Value *const *block, int size, int copy)
{
    VecProgram *program = lowering->program;
    Transfer first = transfer_of(lowering, block[0], copy);
    const char *name = lower_hint(lowering, first.reference->array, "v");
    const char *step = stride_text(&first);
    Vec *apart = vec_text(
        program,
        arena_printf(lowering->arena, strchr(step, ' ') ? "%d * (%s)" : "%d * %s", size, step),
        true);
    Vec *rows[MOST_IN_A_BLOCK] = {0}, *zipped[MOST_IN_A_BLOCK] = {0};

    for (int i = 0; i < size; i++)
        rows[i] = vec_called(
            vec_op(program, VEC_LOAD_BLOCKS, first.type, address(&first, i, 0), apart, NULL),
            "blocks");
    for (int done = 1; done < size; done *= 2) {
        for (int i = 0; i < size; i++)
            zipped[i] = zip_blocks(program, size, i % 2, rows[i / 2], rows[(i + size) / 2]);
        memcpy(rows, zipped, sizeof rows);
    }
    for (int i = 0; i < size; i++)
        lowering->values[block[i]->id][copy] =
            vec_called(order_change(program, rows[i], &first.rising, &lowering->order), name);
}

/* Lowers all the loads of a block that lies within one period. */
static void load_together(const Lowering *lowering, const Value *const *block, int size, int copy)
{
    Transfer first = transfer_of(lowering, block[0], copy);
    Stretch stretch =
        load_stretch(&first, reference_period(first.reference, lowering->lanes), size);

    for (int i = 0; i < size; i++)
        lowering->values[block[i]->id][copy] = vec_called(
            picked(&first, &stretch, i), lower_hint(lowering, first.reference->array, "v"));
}

Vec *lower_load(const Lowering *lowering, const Value *value, int copy)
{
    Transfer transfer = transfer_of(lowering, value, copy);
    const Value *block[MOST_IN_A_BLOCK] = {0};
    int size = transfer.masked ? 0 : transposed_loads(lowering->loop, value, block);

    if (size > 0) {
        (reference_period(value->reference, lowering->lanes) > 0 ? load_together : load_transposed)(
            lowering, block, size, copy);
        return lowering->values[value->id][copy];
    }
    return vec_called(load(&transfer), lower_hint(lowering, value->reference->array, "v"));
}

/* ---- Stores ---- */

static Vec *store(const Transfer *transfer, Vec *value, int part)
{
    VecProgram *program = transfer->program;
    Layout layout = transfer->reference->layout;
    Vec *start = lowest_address(transfer, part), *data = to_memory(transfer, value);
    Vec *mask = transfer->masked ? to_memory(transfer, transfer->mask) : NULL;
    Vec *step = stride(transfer);

    if (goes_lane_by_lane(transfer))
        return vec_op(program, mask ? VEC_SCATTER_MASKED : VEC_SCATTER, transfer->type, start, data,
                      to_memory(transfer, offsets(transfer)), mask, NULL);
    if (layout == LAYOUT_STRIDED || layout == LAYOUT_FIXED)
        return vec_op(program, VEC_STORE_STRIDED, transfer->type, start, data,
                      step ? step : vec_text(program, "0", true), NULL);
    return vec_op(program,
                  !mask                     ? VEC_STORE
                  : layout == LAYOUT_PACKED ? VEC_COMPRESS_STORE
                                            : VEC_STORE_MASKED,
                  transfer->type, start, data, mask, NULL);
}

/* The lanes of whole vector `index`, as lanes of the `period` vectors whose numbers alternate in
 * it. */
static void find_sources(const Transfer *transfer, const Stretch *stretch, int index, int *sources)
{
    int lanes = transfer->lowering->lanes;
    LaneOrder trips = places(transfer);

    for (int k = 0; k < lanes; k++) {
        int place = stretch_start(stretch, lanes, index) + k;

        sources[k] =
            place % stretch->period * lanes + order_lane_of(&trips, place / stretch->period);
    }
}

/* Whole vectors, whose lanes come from each of `data` in turn. */
static void store_zipped(const Transfer *transfer, Vec *const *data, int period)
{
    VecProgram *program = transfer->program;

    for (int i = 0; i < period; i++) {
        int sources[MOST_LANES] = {0};

        find_sources(transfer, &(Stretch){period, period, {0}}, i, sources);
        vec_perform(program, vec_op(program, VEC_STORE, transfer->type,
                                    lowest_address(transfer, i * transfer->lowering->lanes),
                                    order_collect(program, sources, data, period), NULL));
    }
}

/* Whole vectors, with the lanes between the trips' numbers switched off. Cheap masks are numbers.
 */
static void store_spaced(const Transfer *transfer, Vec *data, int period)
{
    VecProgram *program = transfer->program;
    Stretch stretch = {period, 1, {0}};
    int lanes = transfer->lowering->lanes;

    for (int i = 0; i < period; i++) {
        int sources[MOST_LANES] = {0}, start = stretch_start(&stretch, lanes, i);
        unsigned chosen = 0;

        find_sources(transfer, &stretch, i, sources);
        for (int k = 0; k < lanes; k++) {
            chosen |= (unsigned)(sources[k] < lanes && start + k >= i * lanes) << k;
            sources[k] %= lanes;
        }
        vec_perform(
            program,
            vec_op(program, VEC_STORE_MASKED, transfer->type, lowest_address(transfer, start),
                   vec_shuffle(program, sources, data, NULL),
                   vec_text(program, arena_printf(transfer->lowering->arena, "0x%x", chosen), true),
                   NULL));
    }
}

/* The lanes of a last, partial vector still go one by one. */
static void store_group(const Lowering *lowering, const GPtrArray *stores, int copy)
{
    Transfer first = transfer_of(lowering, stores->pdata[0], copy);
    Vec *data[LONGEST_PERIOD] = {0};

    for (guint i = 0; i < stores->len; i++) {
        const Value *value = stores->pdata[i];
        Transfer transfer = transfer_of(lowering, value, copy);

        data[i] = vec_called(lowered(lowering, value->operands[1], copy),
                             lower_hint(lowering, value->reference->array, "new"));
        if (first.masked)
            vec_perform(lowering->program, store(&transfer, data[i], 0));
    }
    if (!first.masked)
        store_zipped(&first, data, (int)stores->len);
}

void lower_store(const Lowering *lowering, const Value *value, int copy)
{
    Transfer transfer = transfer_of(lowering, value, copy);
    VecProgram *program = lowering->program;
    const GPtrArray *group = g_hash_table_lookup(lowering->loop->schedule.companions, value);
    int period = reference_period(value->reference, lowering->lanes);
    Staging staging = lowering->staged[value->id];
    Vec *parts[2] = {lowered(lowering, value->operands[1], copy),
                     transfer.paired ? lowered(lowering, value->operands[2], copy) : NULL};

    if (group) {
        store_group(lowering, group, copy);
        return;
    }
    vec_called(parts[0], lower_hint(lowering, value->reference->array, "new"));
    if (staging.buffer) {
        const char *place = arena_printf(lowering->arena, "&%s[%s]", staging.buffer, staging.count);
        Vec *packed = vec_op(program, VEC_COMPRESS, value->type, to_memory(&transfer, parts[0]),
                             to_memory(&transfer, transfer.mask), NULL);

        vec_perform(program, vec_op(program, VEC_STORE, value->type,
                                    vec_text(program, place, false), packed, NULL));
        return;
    }
    if (transfer.paired && is_contiguous(&transfer) && !transfer.masked)
        store_zipped(&transfer, parts, 2);
    else if (period > 0 && !transfer.masked && lowering->loop->cheap_masks)
        store_spaced(&transfer, parts[0], period);
    else
        for (int i = 0; i < (transfer.paired ? 2 : 1); i++)
            vec_perform(program, store(&transfer, parts[i], i));
}
