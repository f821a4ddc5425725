/* A window lies in the array's own piece if that has its elements, or has room for the others in
 * a halo; otherwise it is a copy. A piece starts with the usual halo, and is moved if it needs
 * more. */
#include "backend/runtime/mpi/window.h"

#include "backend/runtime/mpi/reduce.h"

#include <string.h>

enum { USUAL_HALO = 2, WIDEST_HALO = 8 };

static Exchange *exchange_for(const Window *window, const Layout *space, bool stores)
{
    Request request = {.space = *space, .stores = stores};

    memcpy(request.reaches, stores ? window->writes : window->reads, sizeof request.reaches);
    return array_exchange(window->array, &request);
}

/* Finds what to add to the window's coordinates for positions in the piece, if one shift serves. */
static bool find_shifts(const Window *window, long *shifts)
{
    const Transfer *own = exchange_own(window->fetch);
    bool is_private = window->storing == STORE_CHANGES || window->storing == STORE_SUMS;

    if (!own || window->kind == WINDOW_COPY || (is_private && team().size > 1))
        return false;
    for (long d = 0; d < window->box.rank; d++) {
        const Run *run = own->runs[d].items;
        bool has_halo = !axis_wraps(&window->array->layout.axes[d]) && !window->reads[d].by_trip;
        long before = run->start[IN_WINDOW] - window->box.origin[d];
        long after = window->box.extent[d] - before - run->count;

        if (own->runs[d].count > 1 ||
            (run->count > 1 && (run->step[IN_WINDOW] != 1 || run->step[IN_PIECE] != 1)) ||
            greater(before, after) > (has_halo && window->kind == WINDOW_SHARED ? WIDEST_HALO : 0))
            return false;
        shifts[d] = run->start[IN_PIECE] - run->start[IN_WINDOW];
    }
    return true;
}

/* Whether the piece now has room for the window. */
static bool make_room(const Window *window)
{
    const Piece *piece = window->array->piece;
    long shifts[MOST_DIMENSIONS], origin[MOST_DIMENSIONS], extent[MOST_DIMENSIONS];
    bool fits = true;

    if (!box_is_packed(&piece->box) || !find_shifts(window, shifts))
        return false;
    for (long d = 0; d < window->box.rank; d++) {
        long first = window->box.origin[d] + shifts[d];

        origin[d] = lesser(piece->box.origin[d], first);
        extent[d] =
            greater(piece->box.origin[d] + piece->box.extent[d], first + window->box.extent[d]) -
            origin[d];
        fits &= extent[d] == piece->box.extent[d];
        if (window->kind == WINDOW_PACKED && extent[d] != window->box.extent[d])
            return false;
    }
    if (!fits && (piece->windows > 0 || piece->borrowed))
        return false;
    array_reshape(window->array, origin, extent);
    return true;
}

static void place_window(Window *window)
{
    long shifts[MOST_DIMENSIONS] = {0};

    if (window->in_place && find_shifts(window, shifts)) {
        window->box = window->array->piece->box;
        window->array->piece->windows++;
        for (long d = 0; d < window->box.rank; d++)
            window->box.origin[d] -= shifts[d];
    } else {
        window->box.first = zeroed(box_pack(&window->box));
    }

    Box shown = window->box;

    for (long d = 0; d < shown.rank; d++)
        shown.origin[d] += window->reads[d].by_trip;
    box_show(&shown, window->view);
}

void windows_open(Window *windows, int count, const Layout *space)
{
    for (Window *window = windows; window < windows + count; window++) {
        const Array *array = window->array;

        array_piece_with_halo(window->array, USUAL_HALO);
        window->fetch = exchange_for(window, space, false);
        window->store = window->storing ? exchange_for(window, space, true) : NULL;
        window->box = (Box){.rank = array->layout.rank, .size = array->size};
        for (long d = 0; d < window->box.rank; d++) {
            Range range = window_range(&array->layout, &window->fetch->request, d, team().rank);

            window->box.origin[d] = range.first;
            window->box.extent[d] = range.last - range.first + 1;
        }
        window->in_place = make_room(window);
    }
    for (int i = 0; i < count; i++)
        place_window(&windows[i]);
}

static Passage passage_of(const Window *window, Exchange *exchange, long turn)
{
    return (Passage){exchange, &window->box, &window->array->piece->box, window->in_place, turn};
}

void windows_fetch(Window *windows, int count, long turn)
{
    Pending pending = {0};

    for (Window *window = windows; window < windows + count; window++) {
        for (int i = 0; window->storing && i < window->fetch->count; i++)
            window->fetch->transfers[i].current = false;
        if (window->storing != STORE_SUMS)
            passage_start(passage_of(window, window->fetch, turn), &pending);
    }
    pending_wait(&pending);
    for (Window *window = windows; window < windows + count; window++)
        if (window->storing != STORE_SUMS)
            passage_finish(passage_of(window, window->fetch, turn), row_copy, NULL);
}

typedef struct {
    const char *piece, *before;
} Changes;

static void take_changes(const Row *row, const void *data)
{
    const Changes *changes = data;
    const char *before = changes->before + (row->to - changes->piece);

    for (long i = 0; i < row->count; i++)
        if (memcmp(row->from + i * row->from_step, before + i * row->to_step, (size_t)row->size) !=
            0)
            memcpy(row->to + i * row->to_step, row->from + i * row->from_step, (size_t)row->size);
}

/* The piece may be a plain array with any strides, so its old values are kept with the same. */
static void merge(const Window *window, Passage passage)
{
    const Box *piece = &window->array->piece->box;
    long below = 0, above = piece->size;

    for (long d = 0; d < piece->rank; d++) {
        below += lesser(0, greater(0, piece->extent[d] - 1) * piece->stride[d]);
        above += greater(0, greater(0, piece->extent[d] - 1) * piece->stride[d]);
    }

    char *memory = zeroed((size_t)(above - below));
    Box before = *piece;

    before.first = memory - below;
    box_copy(&before, piece);
    passage_finish(passage, take_changes, &(Changes){piece->first, before.first});
    free_zeroed(memory);
}

void windows_store(Window *windows, int count, long turn)
{
    Pending pending = {0};

    for (Window *window = windows; window < windows + count; window++)
        if (window->storing)
            passage_start(passage_of(window, window->store, turn), &pending);
    pending_wait(&pending);
    for (Window *window = windows; window < windows + count; window++) {
        Passage passage = passage_of(window, window->store, turn);

        if (window->storing == STORE_CHANGES && !window->in_place)
            merge(window, passage);
        else if (window->storing)
            passage_finish(passage, window->storing == STORE_SUMS ? row_add : row_copy,
                           &window->type);
    }
}

void windows_close(Window *windows, int count)
{
    for (Window *window = windows; window < windows + count; window++) {
        Piece *piece = window->array->piece;

        window->fetch->busy = false;
        if (window->storing) {
            window->store->busy = false;
            piece->version++;
        }
        if (window->in_place)
            piece->windows--;
        else
            free_zeroed(window->box.first);
        window->view->base = NULL;
    }
}
