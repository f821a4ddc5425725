/* DISTRIBUTE and ALIGN, and their dynamic forms. */
#include "backend/runtime/mpi/array.h"

#include <string.h>

/* The grid as declared, if there are ranks enough for it. Otherwise one that is nearly square,
 * longest in its last side, across which neighbours lie in one stretch of memory. */
static void choose_grid(HpfList declared, int sides, long *grid)
{
    int extents[MOST_DIMENSIONS] = {0}, size = team().size;
    long ranks = declared.count == sides;

    for (int i = 0; i < declared.count && ranks > 0; i++) {
        grid[i] = declared.items[i];
        ranks = grid[i] > 0 && grid[i] <= size / ranks ? ranks * grid[i] : 0;
    }
    if (ranks > 0 || sides == 0)
        return;
    MPI_Dims_create(size, sides, extents);
    for (int i = 0; i < sides; i++)
        grid[i] = extents[sides - 1 - i];
}

static Layout aligned_layout(const Array *array)
{
    const Layout *target = &array->target->layout;
    Layout layout = layout_plain(&array->layout);

    layout.ranks = target->ranks;
    for (long t = 0; t < target->count; t++) {
        HpfSubscript subscript = t < target->rank ? array->subscripts[t] : HPF_ONLY(0);
        Axis *own = subscript.dimension > 0 ? &layout.axes[subscript.dimension - 1] : NULL;

        if (own)
            *own = axis_composed(target->axes[t], subscript.slope, subscript.offset, own->lower,
                                 own->upper);
        else if (subscript.dimension == 0 && target->axes[t].side > 0)
            layout.axes[layout.count++] = axis_composed(target->axes[t], 0, subscript.offset, 0, 0);
    }
    return layout;
}

static void remap_with_alignees(Array *array, const Layout *layout)
{
    array_remap(array, layout);
    for (Array *other = all_arrays(); other; other = other->next) {
        if (other->target == array) {
            Layout aligned = aligned_layout(other);

            remap_with_alignees(other, &aligned);
        }
    }
}

void hpf_distribute_as(long map, HpfList grid, const HpfFormat *formats)
{
    Array *array = array_of(map);
    Layout layout = layout_plain(&array->layout);
    long places[MOST_DIMENSIONS] = {0};
    int sides = 0;

    for (long d = 0; d < layout.rank; d++)
        sides += formats[d].kind != HPF_FORMAT_WHOLE;
    choose_grid(grid, sides, places);
    layout.ranks = sides > 0 ? 1 : layout.ranks;
    for (long d = 0, side = 0; d < layout.rank; d++) {
        Axis *axis = &layout.axes[d];

        if (formats[d].block < 0)
            fail("the block size of %s is %ld; it must be positive", array->name, formats[d].block);
        axis->stride = 1;
        axis->offset = -axis->lower;
        axis->side = d + 1;
        axis->format = formats[d].kind;
        if (formats[d].kind == HPF_FORMAT_WHOLE)
            continue;
        axis->places = places[side++];
        axis->spacing = layout.ranks;
        axis->block = greater(formats[d].block, 1);
        if (formats[d].kind == HPF_FORMAT_BLOCK)
            axis->block =
                greater(axis->block, (axis_extent(axis) + axis->places - 1) / axis->places);
        layout.ranks *= axis->places;
    }
    array->target = NULL;
    remap_with_alignees(array, &layout);
}

/* As in HPF, what was aligned with the array stays where it is. */
void hpf_align_as(long map, long target, const HpfSubscript *subscripts)
{
    Array *array = array_of(map);

    for (Array *other = all_arrays(); other; other = other->next)
        if (other->target == array)
            other->target = NULL;
    array->target = array_of(target);
    memcpy(array->subscripts, subscripts, sizeof *subscripts * array->target->layout.rank);

    Layout layout = aligned_layout(array);

    array_remap(array, &layout);
}

void hpf_dynamic(long map)
{
    array_of(map)->dynamic = true;
}
