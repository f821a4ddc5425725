/* The local library for C. */
#include "backend/runtime/mpi/local.h"

const Array *lent_array(const void *argument)
{
    const Array *found = array_at(argument);

    for (const Array *array = all_arrays(); array && !array_at(argument); array = array->next)
        if (array->lent > (found ? found->lent : 0) && array->piece->box.first == argument)
            found = array;
    if (!found)
        fail("the local library was asked about an array that is not, as a whole, an argument of "
             "an extrinsic procedure");
    return found;
}

/* With the bounds of the caller's own array. */
static Layout lent_layout(const void *argument)
{
    const Array *array = lent_array(argument);
    Layout layout = array->layout;

    for (long d = 0; d < layout.rank && array->actual; d++) {
        long shift = array->actual->layout.axes[d].lower - layout.axes[d].lower;

        layout.axes[d] = axis_composed(layout.axes[d], 1, -shift, layout.axes[d].lower + shift,
                                       layout.axes[d].upper + shift);
    }
    return layout;
}

const Array *root_of(const Array *array)
{
    return array->target ? root_of(array->target) : array;
}

static Axis lent_axis(const void *array, int dimension)
{
    Layout layout = lent_layout(array);

    if (dimension < 1 || dimension > layout.rank)
        fail("%s has no dimension %d", lent_array(array)->name, dimension);
    return layout.axes[dimension - 1];
}

int hpf_my_processor(void)
{
    return whole_team().rank;
}

void *hpf_local_elements(const void *array)
{
    return lent_array(array)->piece->box.first;
}

int hpf_rank(const void *array)
{
    return (int)lent_array(array)->layout.rank;
}

static bool holds_some(const void *array, int processor)
{
    if (processor < 0 || processor >= hpf_processors())
        fail("there is no processor %d; they count from 0", processor);
    return layout_primary(&lent_array(array)->layout, processor) >= 0;
}

long hpf_local_extent(const void *array, int dimension, int processor)
{
    Axis axis = lent_axis(array, dimension);

    return holds_some(array, processor) ? axis_count(&axis, axis_place(&axis, processor)) : 0;
}

long hpf_global_lbound(const void *array, int dimension)
{
    return lent_axis(array, dimension).lower;
}

long hpf_global_ubound(const void *array, int dimension)
{
    return lent_axis(array, dimension).upper;
}

long hpf_local_to_global(const void *array, int dimension, long local, int processor)
{
    Axis axis = lent_axis(array, dimension);

    if (local < 1 || local > hpf_local_extent(array, dimension, processor))
        fail("the local index %ld is outside the piece of %s", local, lent_array(array)->name);
    return axis_index(&axis, axis_place(&axis, processor), local - 1);
}

bool hpf_global_to_local(const void *array, const long *global, long *local)
{
    Layout layout = lent_layout(array);

    for (long d = 0; d < layout.rank; d++) {
        const Axis *axis = &layout.axes[d];

        if (global[d] < axis->lower || global[d] > axis->upper)
            fail("the global index %ld is outside the bounds of %s", global[d],
                 lent_array(array)->name);
        local[d] = axis_position(axis, axis_owner(axis, global[d]), global[d]) + 1;
    }
    return layout_primary(&layout, hpf_my_processor()) == layout_owner(&layout, global);
}

int hpf_owners(const void *array, const long *global, int *processors)
{
    Layout layout = lent_layout(array);
    int count = 0;

    for (int rank = 0; rank < hpf_processors(); rank++) {
        if (layout_primary(&layout, rank) != layout_owner(&layout, global))
            continue;
        if (processors)
            processors[count] = rank;
        count++;
    }
    return count;
}

bool hpf_next_block(const void *array, int dimension, int processor, HpfBlock *block)
{
    Axis axis = lent_axis(array, dimension);
    Range run =
        axis_run(&axis, axis_place(&axis, processor),
                 block->last == 0 ? axis.lower : block->global + block->last - block->first + 1);

    if (!holds_some(array, processor) || run.first > run.last)
        return false;
    *block = (HpfBlock){block->last + 1, block->last + 1 + run.last - run.first, run.first};
    return true;
}

HpfAxis hpf_axis(const void *array, int dimension)
{
    Axis axis = lent_axis(array, dimension);
    const Layout *root = &root_of(lent_array(array))->layout;
    long origin = axis.side > 0 && axis.side <= root->rank ? root->axes[axis.side - 1].lower : 0;

    return (HpfAxis){(int)axis.side,   axis.stride * axis.lower + axis.offset + origin,
                     axis.stride,      (int)axis.format,
                     axis.block,       (int)axis.places,
                     (int)axis.spacing};
}

int hpf_processors(void)
{
    return hpf_rank_count();
}
