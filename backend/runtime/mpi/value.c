/* Single values between ranks: elements, and what a loop carries. */
#include "backend/runtime/mpi/nest.h"

#include <string.h>

/* ---- Elements ---- */

static bool is_within_bounds(const Layout *layout, const long *subscripts)
{
    for (long d = 0; d < layout->rank; d++)
        if (subscripts[d] < layout->axes[d].lower || subscripts[d] > layout->axes[d].upper)
            return false;
    return true;
}

/* NULL if this rank does not hold it. */
static char *own_element(Array *array, const long *subscripts)
{
    const Layout *layout = &array->layout;
    long rank = team().rank, positions[MOST_DIMENSIONS] = {0};

    if (layout_primary(layout, rank) != layout_owner(layout, subscripts))
        return NULL;
    for (long d = 0; d < layout->rank; d++)
        positions[d] =
            axis_position(&layout->axes[d], axis_place(&layout->axes[d], rank), subscripts[d]);
    return box_element(&array_piece(array)->box, positions);
}

/* Legacy code reads past the end in a condition that it knows to be false. */
void *hpf_get_into(void *value, long map, const long *subscripts)
{
    Array *array = array_of(map);

    if (!is_within_bounds(&array->layout, subscripts))
        return value;

    const char *element = own_element(array, subscripts);

    if (element)
        memcpy(value, element, (size_t)array->size);
    broadcast(value, (size_t)array->size, (int)layout_owner(&array->layout, subscripts));
    return value;
}

void hpf_put_from(const void *value, long map, const long *subscripts)
{
    Array *array = array_of(map);

    if (!is_within_bounds(&array->layout, subscripts))
        fail("a subscript of the distributed array %s is out of bounds", array->name);

    char *element = own_element(array, subscripts);

    if (element)
        memcpy(element, value, (size_t)array->size);
    array_piece(array)->version++;
}

/* ---- From trip to trip ---- */

static int neighbour_rank(const Nest *nest, int direction)
{
    const Axis *axis = &nest->space.axes[0];
    long place = axis_place(axis, nest->all.rank), other = nest_neighbour(nest, place, direction);

    return other < 0 ? -1 : (int)(nest->all.rank + (other - place) * axis->spacing);
}

bool hpf_has_successor(void)
{
    return neighbour_rank(open_nest(), 1) >= 0;
}

void hpf_take_over(void *value, size_t size)
{
    const Nest *nest = open_nest();
    Pending pending = {0};

    if (neighbour_rank(nest, -1) >= 0)
        pending_receive(&pending, value, size, neighbour_rank(nest, -1), TAG_CARRIED, nest->all);
    pending_wait(&pending);
}

void hpf_hand_on(const void *value, size_t size)
{
    Nest *nest = open_nest();

    if (hpf_has_successor())
        pending_send(&nest->handed_on, memcpy(nest_memory(nest, size), value, size), size,
                     neighbour_rank(nest, 1), TAG_CARRIED, nest->all);
}

void hpf_share_last(void *value, size_t size)
{
    const Layout *space = &ended_nest()->space;
    long last[MOST_DIMENSIONS] = {0};

    for (long d = 0; d < space->rank; d++)
        last[d] = greater(0, space->axes[d].upper);
    broadcast(value, size, (int)layout_owner(space, last));
}
