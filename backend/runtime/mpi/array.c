/* The life of an array and of its piece. */
#include "backend/runtime/mpi/array.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_EXCHANGES = 24, NARROWEST_WITH_HALO = 32 };

static Array *newest_array;

Array *all_arrays(void)
{
    return newest_array;
}

Array *array_at(const void *address)
{
    Array *array = newest_array;

    while (array && array != address)
        array = array->next;
    return array;
}

Array *array_of(long map)
{
    Array *array = (Array *)map;

    if (!array)
        fail("a distributed array is used while it is not allocated");
    if (array->team_size != team().size)
        fail("%s is distributed, so it cannot be used in a procedure that a distributed loop or an "
             "extrinsic procedure calls; pass what is needed as an argument",
             array->name);
    return array;
}

Layout layout_plain(const Layout *shape)
{
    Layout layout = {.rank = shape->rank, .count = shape->rank, .ranks = team().size};

    for (long d = 0; d < shape->rank; d++)
        layout.axes[d] = axis_whole(shape->axes[d].lower, shape->axes[d].upper);
    return layout;
}

Array *array_new(const char *name, long size, const Layout *layout)
{
    Array *array = resized(NULL, sizeof(Array));

    *array = (Array){.name = name,
                     .size = size,
                     .layout = *layout,
                     .team_size = team().size,
                     .next = newest_array};
    return newest_array = array;
}

long hpf_array_of(const char *name, size_t element_size, HpfList bounds)
{
    Layout shape = {.rank = bounds.count / 2};

    for (long d = 0; d < shape.rank; d++)
        shape.axes[d] = axis_whole(bounds.items[2 * d], bounds.items[2 * d + 1]);
    shape = layout_plain(&shape);
    return (long)array_new(name, (long)element_size, &shape);
}

long hpf_kept(const char *key)
{
    Array *array = newest_array;

    while (array && !(array->key && strcmp(array->key, key) == 0))
        array = array->next;
    return (long)array;
}

void hpf_keep(long map, const char *key)
{
    array_of(map)->key = key;
}

static void drop_piece(Array *array)
{
    Piece *piece = array->piece;

    while (array->exchanges) {
        Exchange *exchange = array->exchanges;

        array->exchanges = exchange->next;
        exchange_free(exchange);
    }
    array->piece = NULL;
    if (!piece || --piece->users > 0)
        return;
    if (!piece->borrowed)
        free_zeroed(piece->box.first);
    free(piece);
}

void array_free(Array *array)
{
    for (Array **link = &newest_array; *link;) {
        if ((*link)->target == array)
            (*link)->target = NULL;
        if (*link == array)
            *link = array->next;
        else
            link = &(*link)->next;
    }
    drop_piece(array);
    free(array);
}

long array_count(const Array *array, long dimension)
{
    const Axis *axis = &array->layout.axes[dimension];
    long rank = array->team_size > 1 ? whole_team().rank : 0;

    return layout_primary(&array->layout, rank) < 0 ? 0 : axis_count(axis, axis_place(axis, rank));
}

Piece *array_piece_with_halo(Array *array, long halo)
{
    if (array->piece)
        return array->piece;

    Box box = {.rank = array->layout.rank, .size = array->size};

    for (long d = 0; d < box.rank; d++) {
        const Axis *axis = &array->layout.axes[d];
        long count = array_count(array, d);

        box.origin[d] =
            axis->places > 1 && !axis_wraps(axis) && count >= NARROWEST_WITH_HALO ? -halo : 0;
        box.extent[d] = count - 2 * box.origin[d];
    }
    box.first = zeroed(box_pack(&box));
    array->piece = resized(NULL, sizeof(Piece));
    *array->piece = (Piece){.box = box, .users = 1};
    return array->piece;
}

Piece *array_piece(Array *array)
{
    return array_piece_with_halo(array, 0);
}

void array_reshape(Array *array, const long *origin, const long *extent)
{
    Piece *piece = array_piece(array);
    Box box = piece->box;

    memcpy(box.origin, origin, sizeof(long) * box.rank);
    memcpy(box.extent, extent, sizeof(long) * box.rank);
    if (memcmp(&box, &piece->box, sizeof box) == 0 && box_is_packed(&box))
        return;
    box.first = zeroed(box_pack(&box));
    box_copy(&box, &piece->box);
    free_zeroed(piece->box.first);
    piece->box = box;
}

/* The one used last comes first. Every rank asks alike, so all forget alike. */
Exchange *array_exchange(Array *array, const Request *request)
{
    Exchange **link = &array->exchanges, *found = NULL;
    long version = array_piece(array)->version;

    for (int place = 0; *link && !found; place++) {
        Exchange *exchange = *link;

        if (!exchange->busy && memcmp(&exchange->request, request, sizeof *request) == 0) {
            found = exchange;
            *link = exchange->next;
        } else if (!exchange->busy && place >= MOST_EXCHANGES) {
            *link = exchange->next;
            exchange_free(exchange);
        } else {
            link = &exchange->next;
        }
    }
    if (!found)
        found = exchange_new(&array->layout, array->size, request);
    for (int i = 0; i < found->count && found->version != version; i++)
        found->transfers[i].current = false;
    found->version = version;
    found->busy = true;
    found->next = array->exchanges;
    return array->exchanges = found;
}

/* A plain argument that nothing has changed may be a caller's constant. */
static void row_update(const Row *row, const void *unused)
{
    if (row->to_step != row->size || row->from_step != row->size ||
        memcmp(row->to, row->from, (size_t)(row->count * row->size)) != 0)
        row_copy(row, unused);
}

void array_copy(Array *to, Array *from)
{
    Request request = {.space = to->layout};
    Pending pending = {0};

    for (long d = 0; d < to->layout.rank; d++)
        request.reaches[d] =
            HPF_DEALT(d + 1, 1, from->layout.axes[d].lower - to->layout.axes[d].lower);

    Passage passage = {exchange_new(&from->layout, from->size, &request), &array_piece(to)->box,
                       &array_piece(from)->box, false, EVERY_TURN};

    passage_start(passage, &pending);
    pending_wait(&pending);
    passage_finish(passage, to->piece->borrowed ? row_update : row_copy, NULL);
    exchange_free(passage.exchange);
    to->piece->version++;
}

void array_remap(Array *array, const Layout *layout)
{
    Array old = *array;

    array->layout = *layout;
    array->mapped = true;
    if (!old.piece || layouts_agree(&old.layout, layout))
        return;
    array->piece = NULL;
    array->exchanges = NULL;
    array_copy(array, &old);
    drop_piece(&old);
}
