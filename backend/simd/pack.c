/* The counter stays a scalar, and grows by the number of lanes chosen. Where storing just some
 * lanes is dear, whole vectors go to a buffer, each over the unwanted end of the one before, and
 * the buffer is copied out when it fills. So they do for a counter that runs down. */
#include "backend/simd/pack.h"

enum { BUFFER_ELEMENTS = 512 };

/* A store may wait if nothing else stores to its array. No load depends on it, or it would not be
 * in a vector loop. */
static bool can_stage(const Lowering *lowering, const Recurrence *counter, const Value *store)
{
    const GPtrArray *order = lowering->loop->schedule.order;
    const Symbol *array = store->kind == VALUE_STORE ? store->reference->array : NULL;

    if (!array || store->reference->layout != LAYOUT_PACKED ||
        store->operands[0] != counter->counted ||
        !values_from(lowering->loop->trip->graph, counter->carried[0])[store->operands[2]->id] ||
        (c_plan_options(lowering->writer)->target->cheap_masks && !counter->counts_down))
        return false;
    for (guint i = 0; i < order->len; i++) {
        const Value *other = order->pdata[i];

        if (other != store && other->reference &&
            variables_overlap(other->reference->array, array) &&
            (other->kind == VALUE_STORE || other->id > store->id ||
             other->reference->layout != LAYOUT_ASCENDING))
            return false;
    }
    return true;
}

/* Of Value. */
static GPtrArray *staged_stores(const Lowering *lowering, const Recurrence *counter)
{
    const GPtrArray *order = lowering->loop->schedule.order;
    GPtrArray *stores = arena_list(lowering->arena);

    for (guint i = 0; i < order->len; i++)
        if (can_stage(lowering, counter, order->pdata[i]))
            g_ptr_array_add(stores, order->pdata[i]);
    return stores;
}

void pack_start(Lowering *lowering, const Recurrence *counter)
{
    const GPtrArray *stores = staged_stores(lowering, counter);
    CWriter *writer = lowering->writer;

    if (stores->len == 0)
        return;

    const char *count = c_fresh_name(writer, "waiting");

    lowering->staged[counter->carried[0]->id].count = count;
    c_line(writer, "long %s = 0;", count);
    for (guint i = 0; i < stores->len; i++) {
        const Value *store = stores->pdata[i];
        const char *buffer =
            c_fresh_name(writer, lower_hint(lowering, store->reference->array, "packed"));

        c_line(writer, "%s %s[%d];", c_type(store->reference->array->type), buffer,
               BUFFER_ELEMENTS);
        lowering->staged[store->id] = (Staging){buffer, count};
    }
}

static void add_line(const Lowering *lowering, const char *text)
{
    vec_statement(lowering->program, text, NULL, NULL);
}

void pack_finish(const Lowering *lowering, const Recurrence *counter)
{
    const GPtrArray *stores = staged_stores(lowering, counter);
    const char *count = lowering->staged[counter->carried[0]->id].count;
    const char *back = counter->counts_down ? c_fresh_name(lowering->writer, "back") : NULL;

    for (guint i = 0; i < stores->len; i++) {
        const Value *store = stores->pdata[i];
        const char *buffer = lowering->staged[store->id].buffer;
        const char *next =
            c_address(lowering->writer, reference_element(lowering->arena, store->reference, 0));

        if (counter->counts_down)
            add_line(lowering,
                     arena_printf(lowering->arena,
                                  "for (long %s = 1; %s <= %s; %s++)\n(%s)[%s] = %s[%s - %s];",
                                  back, back, count, back, next, back, buffer, count, back));
        else
            add_line(lowering,
                     arena_printf(lowering->arena, "memcpy(%s - %s, %s, %s * sizeof *%s);", next,
                                  count, buffer, count, buffer));
    }
}

void pack_step(const Lowering *lowering, const Recurrence *counter)
{
    VecProgram *program = lowering->program;
    const char *count = lowering->staged[counter->carried[0]->id].count;
    Vec *chosen = vec_unary(program, VEC_BITS, lowered(lowering, counter->counted, 0));
    const char *pattern = "$1 += __builtin_popcount($2);";

    vec_statement(
        program, counter->counts_down ? "$1 -= __builtin_popcount($2);" : pattern,
        vec_text(program, c_variable(lowering->writer, counter->carried[0]->symbol), false),
        chosen);
    if (!count)
        return;
    vec_statement(program, pattern, vec_text(program, count, false), chosen);
    vec_open(
        program,
        arena_printf(lowering->arena, "if (%s > %d)", count, BUFFER_ELEMENTS - lowering->lanes),
        NULL, NULL);
    pack_finish(lowering, counter);
    add_line(lowering, arena_printf(lowering->arena, "%s = 0;", count));
    vec_close(program);
}
