/* Arrays as arguments. A distributed array is passed as a token: a view whose address is that of
 * the array's own record. So a procedure can tell it from a plain array, and take either. */
#include "backend/runtime/mpi/array.h"

#include <string.h>

static Array *array_over(const char *name, const Layout *shape, Box box)
{
    Layout layout = layout_plain(shape);
    Array *array = array_new(name, box.size, &layout);

    array->piece = resized(NULL, sizeof(Piece));
    *array->piece = (Piece){.box = box, .users = 1, .borrowed = true};
    return array;
}

/* Whole on every rank, in the bounds of `shape`, over elements that lie in order. */
static Array *array_over_sequence(const Array *shape, const void *elements)
{
    Box box = {.first = (char *)elements, .rank = shape->layout.rank, .size = shape->size};

    for (long d = 0; d < box.rank; d++)
        box.extent[d] = axis_extent(&shape->layout.axes[d]);
    box_pack(&box);
    return array_over(shape->name, &shape->layout, box);
}

long hpf_plain_from(const char *name, const void *view, const long *lower)
{
    Box box = box_of_view(view);
    Layout shape = {.rank = box.rank};

    for (long d = 0; d < box.rank; d++)
        shape.axes[d] = axis_whole(lower[d], lower[d] + box.extent[d] - 1);
    return (long)array_over(name, &shape, box);
}

void hpf_fill(long map, const void *elements)
{
    Array *plain = array_over_sequence(array_of(map), elements);

    array_copy(array_of(map), plain);
    array_free(plain);
}

void hpf_token(long map, void *view)
{
    Array *array = array_of(map);
    Box box = {.first = (char *)array, .rank = array->layout.rank, .size = array->size};

    for (long d = 0; d < box.rank; d++) {
        box.origin[d] = array->layout.axes[d].lower;
        box.extent[d] = axis_extent(&array->layout.axes[d]);
    }
    box_show(&box, view);
}

long hpf_map_of(const void *view)
{
    const char *base = ((const View *)view)->base;

    if (base && !array_at(base))
        fail("an ALLOCATABLE argument is distributed here, but not where it was allocated");
    return (long)base;
}

/* Whether each element of the dummy is that of the actual argument with the same subscripts. */
static bool conforms(const Layout *dummy, const Layout *actual)
{
    for (long d = 0; d < dummy->rank - 1 && dummy->rank == actual->rank; d++)
        if (axis_extent(&dummy->axes[d]) != axis_extent(&actual->axes[d]))
            return false;
    return dummy->rank == actual->rank;
}

/* A dummy of another shape takes the elements in order, through a whole copy on every rank. */
static Array *as_sequence(const Array *dummy, Array *actual, bool writes)
{
    Layout plain = layout_plain(&actual->layout);
    Array *whole = array_new(actual->name, actual->size, &plain);
    Array *sequence = array_over_sequence(dummy, array_piece(whole)->box.first);

    array_copy(whole, actual);
    if (box_pack(&sequence->piece->box) > box_pack(&whole->piece->box))
        fail("the dummy argument %s is larger than %s, which is passed for it", dummy->name,
             actual->name);
    whole->actual = actual;
    whole->writes = writes;
    sequence->actual = whole;
    return sequence;
}

static void inherit_mapping(Array *array, const Array *actual)
{
    Layout layout = actual->layout;

    for (long d = 0; d < layout.rank; d++) {
        const Axis *own = &array->layout.axes[d];

        layout.axes[d] = axis_composed(layout.axes[d], 1, layout.axes[d].lower - own->lower,
                                       own->lower, own->upper);
    }
    array->layout = layout;
    array->target = (Array *)actual;
    for (long d = 0; d < layout.rank; d++)
        array->subscripts[d] =
            HPF_WITH(d + 1, 1, actual->layout.axes[d].lower - layout.axes[d].lower);
}

void hpf_associate(long map, const void *view, bool reads, bool writes)
{
    Array *array = array_of(map), *actual = array_at(((const View *)view)->base);

    if (!actual)
        actual = array_over(array->name, &array->layout, box_of_view(view));
    else if (array_of((long)actual)->size != array->size)
        fail("the dummy argument %s has another type than %s", array->name, actual->name);
    else if (!conforms(&array->layout, &actual->layout))
        actual = as_sequence(array, actual, writes);
    if (!array->mapped)
        inherit_mapping(array, actual);
    array->actual = actual;
    array->writes = writes;
    if (!array->piece && layouts_agree(&array->layout, &actual->layout) &&
        box_is_packed(&array_piece(actual)->box)) {
        array->piece = actual->piece;
        array->piece->users++;
    } else if (reads) {
        array_copy(array, actual);
    }
}

/* Whether the runtime made it, as a step between an argument and the dummy. */
static bool is_go_between(const Array *array)
{
    return !array->mapped && array->piece && array->piece->borrowed && !array->target;
}

void hpf_release(long map)
{
    if (!map)
        return;

    Array *array = array_of(map), *actual = array->actual;

    if (actual && array->writes && array->piece != actual->piece)
        array_copy(actual, array);
    array_free(array);
    if (actual && is_go_between(actual)) {
        Array *whole = actual->actual;

        array_free(actual);
        hpf_release((long)whole);
    }
}

void hpf_forget(void *view)
{
    ((View *)view)->base = NULL;
}

void hpf_deallocate(void *view)
{
    hpf_release(hpf_map_of(view));
    hpf_forget(view);
}

void hpf_piece(long map, void *view)
{
    Array *array = array_of(map);
    long origin[MOST_DIMENSIONS] = {0}, extent[MOST_DIMENSIONS] = {0}, latest = 0;

    for (long d = 0; d < array->layout.rank; d++)
        extent[d] = array_count(array, d);
    if (!array_piece(array)->borrowed)
        array_reshape(array, origin, extent);

    Box box = array->piece->box;

    for (long d = 0; d < box.rank; d++)
        box.origin[d] = 1;
    box_show(&box, view);
    for (const Array *other = all_arrays(); other; other = other->next)
        latest = greater(latest, other->lent);
    array->lent = latest + 1;
    array->piece->version++;
}

int hpf_piece_extent(long map, int dimension)
{
    return (int)array_count((const Array *)map, dimension - 1);
}
