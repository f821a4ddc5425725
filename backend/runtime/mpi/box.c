/* Moving sections between boxes and messages, a row at a time. */
#include "backend/runtime/mpi/box.h"

#include <string.h>

size_t box_pack(Box *box)
{
    long bytes = box->size;

    for (long d = 0; d < box->rank; d++) {
        box->stride[d] = bytes;
        if (__builtin_mul_overflow(bytes, box->extent[d], &bytes))
            fail("an array is too large for any memory");
    }
    return (size_t)bytes;
}

bool box_is_packed(const Box *box)
{
    Box packed = *box;

    box_pack(&packed);
    return memcmp(packed.stride, box->stride, sizeof(long) * box->rank) == 0;
}

char *box_element(const Box *box, const long *coordinates)
{
    char *element = box->first;

    for (long d = 0; d < box->rank; d++)
        element += (coordinates[d] - box->origin[d]) * box->stride[d];
    return element;
}

Box box_of_view(const View *view)
{
    Box box = {.first = view->base, .rank = view->rank, .size = (long)view->size};

    if (box.rank > MOST_DIMENSIONS)
        fail("an array of more than %d dimensions cannot go between ranks", MOST_DIMENSIONS);
    for (long d = 0; d < box.rank; d++) {
        box.extent[d] = greater(0, view->dimensions[d].upper - view->dimensions[d].lower + 1);
        box.stride[d] = view->dimensions[d].stride * view->span;
    }
    return box;
}

void box_show(const Box *box, View *view)
{
    ptrdiff_t stride = 1;

    view->base = box->first;
    view->offset = 0;
    view->size = (size_t)box->size;
    view->span = box->size;
    view->rank = (signed char)box->rank;
    for (long d = 0; d < box->rank; stride *= box->extent[d++]) {
        view->dimensions[d].stride = stride;
        view->dimensions[d].lower = box->origin[d];
        view->dimensions[d].upper = box->origin[d] + box->extent[d] - 1;
        view->offset -= stride * box->origin[d];
    }
}

static bool run_absorbs(Run *last, Run run)
{
    Run joined = *last;

    for (int side = 0; side < 2; side++) {
        if (last->count == 1)
            joined.step[side] = run.start[side] - last->start[side];
        if (run.start[side] != last->start[side] + last->count * joined.step[side] ||
            (run.count > 1 && run.step[side] != joined.step[side]))
            return false;
    }
    joined.count += run.count;
    *last = joined;
    return true;
}

void runs_add(Runs *runs, Run run)
{
    if (runs->count > 0 && run_absorbs(&runs->items[runs->count - 1], run))
        return;
    if ((runs->count & (runs->count - 1)) == 0)
        runs->items = resized(runs->items, sizeof(Run) * greater(1, 2 * runs->count));
    runs->items[runs->count++] = run;
}

/* With a constant size, each memcpy is one move. */
static inline void copy_spaced(Row row, size_t size)
{
    for (long i = 0; i < row.count; i++)
        memcpy(row.to + i * row.to_step, row.from + i * row.from_step, size);
}

void row_copy(const Row *row, const void *unused)
{
    (void)unused;
    if (row->to_step == row->size && row->from_step == row->size)
        memcpy(row->to, row->from, (size_t)(row->count * row->size));
    else if (row->size == sizeof(double))
        copy_spaced(*row, sizeof(double));
    else if (row->size == sizeof(float))
        copy_spaced(*row, sizeof(float));
    else
        copy_spaced(*row, (size_t)row->size);
}

typedef struct {
    const Runs *runs;
    End ends[2];
    long size;
    RowAction *act;
    const void *data;
} Move;

static void move_along(Move *move, long d, const long *offsets)
{
    for (long r = 0; r < move->runs[d].count; r++) {
        const Run *run = &move->runs[d].items[r];
        long at[2] = {0, 0}, step[2] = {move->size, move->size};
        char *start[2];

        for (int e = 0; e < 2; e++) {
            End *end = &move->ends[e];

            if (end->box) {
                at[e] = offsets[e] +
                        (run->start[end->side] - end->box->origin[d]) * end->box->stride[d];
                step[e] = run->step[end->side] * end->box->stride[d];
            }
            start[e] = end->box ? end->box->first + at[e] : end->message;
            if (d == 0 && !end->box)
                end->message += run->count * move->size;
        }
        if (d == 0)
            move->act(&(Row){start[0], start[1], step[0], step[1], run->count, move->size},
                      move->data);
        for (long i = 0; d > 0 && i < run->count; i++)
            move_along(move, d - 1, (long[]){at[0] + i * step[0], at[1] + i * step[1]});
    }
}

void move_elements(const Runs *runs, End to, End from, RowAction *act, const void *data)
{
    const Box *box = to.box ? to.box : from.box;

    move_along(&(Move){runs, {to, from}, box->size, act, data}, box->rank - 1, (long[]){0, 0});
}

void box_copy(const Box *to, const Box *from)
{
    Run common[MOST_DIMENSIONS];
    Runs runs[MOST_DIMENSIONS] = {0};

    for (long d = 0; d < to->rank; d++) {
        long first = greater(to->origin[d], from->origin[d]);
        long end = lesser(to->origin[d] + to->extent[d], from->origin[d] + from->extent[d]);

        common[d] = (Run){{first, first}, {1, 1}, end - first};
        runs[d] = (Runs){&common[d], end > first};
    }
    move_elements(runs, (End){.box = to}, (End){.box = from}, row_copy, NULL);
}
