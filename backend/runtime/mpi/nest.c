/* Describing, beginning and ending a nest. Nothing here relies on the mappings being those that the
 * compiler expected: others only cost more messages. */
#include "backend/runtime/mpi/nest.h"

#include "backend/runtime/mpi/tell.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The nests that are open, from this one inwards; those beyond are kept for their memory. */
static struct {
    Nest outermost, *open;
} nests = {.open = &nests.outermost};

Nest *open_nest(void)
{
    return nests.open;
}

const Nest *ended_nest(void)
{
    return nests.open->inner;
}

void *nest_memory(Nest *nest, size_t bytes)
{
    nest->memory = resized(nest->memory, sizeof(void *) * (nest->pieces + 1));
    return nest->memory[nest->pieces++] = resized(NULL, bytes);
}

void hpf_nest(long home)
{
    Nest *outer = nests.open;

    if (!outer->inner)
        outer->inner = zeroed(sizeof(Nest));

    Nest *nest = nests.open = outer->inner;

    nest->outer = outer;
    nest->all = team();
    nest->home = home ? array_of(home) : NULL;
    nest->space = (Layout){.ranks = home ? nest->home->layout.ranks : nest->all.size};
    nest->in_turn = false;
    nest->count = 0;
    for (long i = home ? nest->home->layout.rank : 0; home && i < nest->home->layout.count; i++)
        nest->space.axes[nest->space.count++] = nest->home->layout.axes[i];
}

void hpf_nest_on_first(void)
{
    hpf_nest(0);
    nests.open->space.ranks = 1;
}

/* An array that is not allocated may still be named, under a condition that keeps it untouched. */
static Axis home_axis(const Nest *nest, int dimension)
{
    return nest->home ? nest->home->layout.axes[dimension - 1] : axis_whole(0, 0);
}

void hpf_pin(int dimension, long index)
{
    Nest *nest = nests.open;
    Axis axis = home_axis(nest, dimension);

    if (axis.places > 1)
        nest->space.axes[nest->space.count++] = axis_composed(axis, 0, index, 0, 0);
}

static Axis *add_loop(int dimension, long slope, long offset, long first, long last, long step)
{
    Nest *nest = nests.open;
    Layout *space = &nest->space;
    Axis *axis = &space->axes[space->rank];

    if (step == 0)
        fail("the step of a DO loop is zero");
    memmove(axis + 1, axis, sizeof *axis * (space->count++ - space->rank));
    nest->first[space->rank] = first;
    nest->step[space->rank++] = step;
    *axis = axis_composed(home_axis(nest, dimension), slope * step, slope * first + offset, 0,
                          (last - first + step) / step - 1);
    return axis;
}

void hpf_deal(int dimension, long slope, long offset, long first, long last, long step)
{
    add_loop(dimension, slope, offset, first, last, step);
}

void hpf_split(int dimension, long slope, long offset, long first, long last, long step)
{
    Axis *axis = add_loop(dimension, slope, offset, first, last, step);

    if (!axis_wraps(axis))
        return;
    axis->format = HPF_FORMAT_BLOCK;
    axis->stride = 1;
    axis->offset = 0;
    axis->block = axis->upper / axis->places + 1;
}

void hpf_in_turn(void)
{
    nests.open->in_turn = true;
}

long hpf_trips(int loop)
{
    const Nest *nest = nests.open;
    const Axis *axis = &nest->space.axes[loop - 1];

    return axis_count(axis, axis_place(axis, nest->all.rank));
}

/* An empty range starts where the next one does. */
long hpf_first(int loop)
{
    const Nest *nest = nests.open;
    const Axis *axis = &nest->space.axes[loop - 1];
    long trip = axis_run(axis, axis_place(axis, nest->all.rank), 0).first;

    return nest->first[loop - 1] + lesser(trip, axis->upper + 1) * nest->step[loop - 1];
}

long hpf_last(int loop)
{
    return hpf_first(loop) + (hpf_trips(loop) - 1) * nests.open->step[loop - 1];
}

void hpf_values(int loop, void *view, size_t size)
{
    const Nest *nest = nests.open;
    const Axis *axis = &nest->space.axes[loop - 1];
    long place = axis_place(axis, nest->all.rank), count = 0;
    Box box = {.rank = 1, .size = (long)size, .origin = {1}, .extent = {hpf_trips(loop)}};

    box.first = resized(((View *)view)->base, box_pack(&box));
    for (Range run = axis_run(axis, place, 0); run.first <= run.last;
         run = axis_run(axis, place, run.last + 1)) {
        for (long trip = run.first; trip <= run.last; trip++) {
            long value = nest->first[loop - 1] + trip * nest->step[loop - 1];

            if (size == sizeof(int32_t))
                ((int32_t *)box.first)[count++] = (int32_t)value;
            else
                ((int64_t *)box.first)[count++] = value;
        }
    }
    box_show(&box, view);
}

/* ---- Windows ---- */

/* From a loop's variable to the numbers of its trips. */
static void count_in_trips(HpfReach *to, const HpfReach *from, long rank)
{
    const Nest *nest = nests.open;

    for (long d = 0; d < rank; d++) {
        to[d] = from[d];
        if (from[d].loop == 0)
            continue;
        to[d].low += from[d].slope * nest->first[from[d].loop - 1];
        to[d].high += from[d].slope * nest->first[from[d].loop - 1];
        to[d].slope *= nest->step[from[d].loop - 1];
    }
}

void hpf_window_as(long map, void *view, int how, const HpfReach *reaches)
{
    Nest *nest = nests.open;

    nest->last = NULL;
    if (!map)
        return;
    nest->windows = resized(nest->windows, sizeof(Window) * (nest->count + 1));

    Window *window = nest->last = &nest->windows[nest->count++];

    *window = (Window){.array = array_of(map), .view = view, .kind = (WindowKind)how};
    count_in_trips(window->reads, reaches, window->array->layout.rank);
}

static Window *last_window_storing(Storing storing)
{
    Window *window = nests.open->last;

    if (!window)
        return NULL;
    window->storing = storing;
    memcpy(window->writes, window->reads, sizeof window->writes);
    return window;
}

void hpf_writes_as(const HpfReach *reaches)
{
    Window *window = last_window_storing(STORE_ALL);

    if (window)
        count_in_trips(window->writes, reaches, window->array->layout.rank);
}

/* The elements of a plain array that have no value yet may differ from rank to rank, and would
 * pass for changes. */
void hpf_merges(void)
{
    const Window *window = last_window_storing(STORE_CHANGES);

    if (window && window->array->piece && window->array->piece->borrowed) {
        tell_box(window->array->piece->box);
        hpf_told();
    }
}

void hpf_accumulates(int type)
{
    Window *window = last_window_storing(STORE_SUMS);

    if (window)
        window->type = type;
}

/* ---- Running ---- */

long nest_neighbour(const Nest *nest, long place, int direction)
{
    const Axis *axis = &nest->space.axes[0];

    place += axis->stride < 0 ? -direction : direction;
    return place < axis->places ? place : -1;
}

static void serve_turn(Nest *nest, long turn)
{
    windows_fetch(nest->windows, nest->count, turn);
    windows_store(nest->windows, nest->count, turn);
}

static long own_turn(const Nest *nest)
{
    return nest->in_turn ? axis_place(&nest->space.axes[0], nest->all.rank) : EVERY_TURN;
}

bool hpf_begin_together(void)
{
    Nest *nest = nests.open;
    const Axis *axis = &nest->space.axes[0];

    nest->alone = false;
    windows_open(nest->windows, nest->count, &nest->space);
    if (nest->in_turn)
        for (long turn = axis->stride < 0 ? axis->places - 1 : 0; turn != own_turn(nest);
             turn = nest_neighbour(nest, turn, 1))
            serve_turn(nest, turn);
    windows_fetch(nest->windows, nest->count, own_turn(nest));
    return layout_primary(&nest->space, nest->all.rank) >= 0;
}

bool hpf_begin(void)
{
    bool runs = hpf_begin_together();

    nests.open->alone = true;
    hpf_enter_local();
    return runs;
}

void hpf_end_nest(void)
{
    Nest *nest = nests.open;

    if (nest->alone)
        hpf_leave_local();
    windows_store(nest->windows, nest->count, own_turn(nest));
    if (nest->in_turn)
        for (long turn = own_turn(nest); (turn = nest_neighbour(nest, turn, 1)) >= 0;)
            serve_turn(nest, turn);
    windows_close(nest->windows, nest->count);
    pending_wait(&nest->handed_on);
    while (nest->pieces > 0)
        free(nest->memory[--nest->pieces]);
    nests.open = nest->outer;
}
