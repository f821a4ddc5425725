/* HPF_LOCAL_LIBRARY and its F77_ forms, under gfortran's ABI. An optional argument is NULL if it
 * is absent; in the F77_ forms a DIM or a PROC of -1 is. A program's own procedure of one of these
 * names takes its place. */
#include "backend/runtime/mpi/local.h"

#include <string.h>

#define PROCEDURE(type, name, ...)                \
    __attribute__((weak)) type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

static bool is_given(const int *argument)
{
    return argument && *argument != -1;
}

static int processor_meant(const int *processor)
{
    return is_given(processor) ? *processor : hpf_my_processor();
}

static void set(int *array, long index, long value)
{
    if (array)
        array[index] = (int)value;
}

static void set_word(char *array, size_t length, long index, const char *word)
{
    for (size_t i = 0; array && i < length; i++)
        array[index * length + i] = (char)(i < strlen(word) ? word[i] : ' ');
}

/* The elements of a function's ALLOCATABLE result. */
static int *vector_result(View *result, long count)
{
    Box box = {.rank = 1, .size = sizeof(int), .origin = {1}, .extent = {count}};

    box.first = resized(NULL, box_pack(&box));
    box_show(&box, result);
    return (int *)box.first;
}

/* ---- One number for each dimension ---- */

typedef long Inquiry(const void *array, int dimension, int processor);

static long global_lower(const void *array, int dimension, int processor)
{
    (void)processor;
    return hpf_global_lbound(array, dimension);
}

static long global_upper(const void *array, int dimension, int processor)
{
    (void)processor;
    return hpf_global_ubound(array, dimension);
}

static long global_extent(const void *array, int dimension, int processor)
{
    return global_upper(array, dimension, processor) - global_lower(array, dimension, processor) +
           1;
}

static long block_count(const void *array, int dimension, int processor)
{
    long count = 0;

    for (HpfBlock block = {0}; hpf_next_block(array, dimension, processor, &block);)
        count++;
    return count;
}

static void inquire(Inquiry *inquiry, int *result, const void *array, const int *dimension,
                    const int *processor)
{
    for (int d = 0; d < (is_given(dimension) ? 1 : hpf_rank(array)); d++)
        set(result, d,
            inquiry(array, is_given(dimension) ? *dimension : d + 1, processor_meant(processor)));
}

static int product_of(Inquiry *inquiry, const void *array, const int *dimension)
{
    int values[MOST_DIMENSIONS] = {1, 1, 1, 1, 1, 1, 1}, product = 1;

    inquire(inquiry, values, array, dimension, NULL);
    for (int d = 0; d < MOST_DIMENSIONS; d++)
        product *= values[d];
    return product;
}

static long local_extent(const void *array, int dimension, int processor)
{
    return hpf_local_extent(array, dimension, processor);
}

PROCEDURE(int, my_processor_, void)
{
    return hpf_my_processor();
}

PROCEDURE(int, global_size_, const void *array, const int *dimension)
{
    return product_of(global_extent, array, dimension);
}

PROCEDURE(void, global_shape_, View *result, const void *array)
{
    inquire(global_extent, vector_result(result, hpf_rank(array)), array, NULL, NULL);
}

PROCEDURE(void, global_lbounds_, View *result, const void *array)
{
    inquire(global_lower, vector_result(result, hpf_rank(array)), array, NULL, NULL);
}

PROCEDURE(void, global_ubounds_, View *result, const void *array)
{
    inquire(global_upper, vector_result(result, hpf_rank(array)), array, NULL, NULL);
}

PROCEDURE(int, global_lbound_along_, const void *array, const int *dimension)
{
    return (int)hpf_global_lbound(array, *dimension);
}

PROCEDURE(int, global_ubound_along_, const void *array, const int *dimension)
{
    return (int)hpf_global_ubound(array, *dimension);
}

PROCEDURE(void, local_blkcnts_, View *result, const void *array)
{
    inquire(block_count, vector_result(result, hpf_rank(array)), array, NULL, NULL);
}

PROCEDURE(int, local_blkcnt_along_, const void *array, const int *dimension, const int *processor)
{
    return (int)block_count(array, *dimension, processor_meant(processor));
}

PROCEDURE(void, f77_global_size_, int *size, const void *array, const int *dimension)
{
    *size = product_of(global_extent, array, dimension);
}

PROCEDURE(void, f77_size_, int *size, const void *array, const int *dimension)
{
    *size = product_of(local_extent, array, dimension);
}

PROCEDURE(void, f77_global_shape_, int *shape, const void *array)
{
    inquire(global_extent, shape, array, NULL, NULL);
}

PROCEDURE(void, f77_shape_, int *shape, const void *array)
{
    inquire(local_extent, shape, array, NULL, NULL);
}

PROCEDURE(void, f77_global_lbound_, int *bounds, const void *array, const int *dimension)
{
    inquire(global_lower, bounds, array, dimension, NULL);
}

PROCEDURE(void, f77_global_ubound_, int *bounds, const void *array, const int *dimension)
{
    inquire(global_upper, bounds, array, dimension, NULL);
}

PROCEDURE(void, f77_local_blkcnt_, int *counts, const void *array, const int *dimension,
          const int *processor)
{
    inquire(block_count, counts, array, dimension, processor);
}

PROCEDURE(void, f77_my_processor_, int *processor)
{
    *processor = hpf_my_processor();
}

/* ---- Blocks ---- */

static void block_ends(int *firsts, int *lasts, const void *array, int dimension,
                       const int *processor)
{
    HpfBlock block = {0};

    for (long i = 0; hpf_next_block(array, dimension, processor_meant(processor), &block); i++) {
        set(firsts, i, block.first);
        set(lasts, i, block.last);
    }
}

PROCEDURE(void, local_lindex_, View *result, const void *array, const int *dimension,
          const int *processor)
{
    block_ends(vector_result(result, local_blkcnt_along_(array, dimension, processor)), NULL, array,
               *dimension, processor);
}

PROCEDURE(void, local_uindex_, View *result, const void *array, const int *dimension,
          const int *processor)
{
    block_ends(NULL, vector_result(result, local_blkcnt_along_(array, dimension, processor)), array,
               *dimension, processor);
}

PROCEDURE(void, f77_local_lindex_, int *firsts, const void *array, const int *dimension,
          const int *processor)
{
    block_ends(firsts, NULL, array, *dimension, processor);
}

PROCEDURE(void, f77_local_uindex_, int *lasts, const void *array, const int *dimension,
          const int *processor)
{
    block_ends(NULL, lasts, array, *dimension, processor);
}

/* A piece has no halo here, so it is embedded in just itself. The first error is a dimension whose
 * global indices on this rank are not evenly spaced. */
PROCEDURE(void, f77_subgrid_info_, const void *array, int *error, int *other_error,
          const int *dimension, int *lower, int *upper, int *stride, int *embedded_lower,
          int *embedded_upper, int *sides)
{
    int me = hpf_my_processor();

    *error = *other_error = 0;
    for (int i = 0; i < (is_given(dimension) ? 1 : hpf_rank(array)); i++) {
        int d = is_given(dimension) ? *dimension : i + 1;
        long count = hpf_local_extent(array, d, me);
        long first = count > 0 ? hpf_local_to_global(array, d, 1, me) : 1;
        long step = count > 1 ? hpf_local_to_global(array, d, 2, me) - first : 1;

        for (HpfBlock block = {0}; hpf_next_block(array, d, me, &block);)
            if (block.global != first + (block.first - 1) * step ||
                (block.last > block.first && step != 1))
                *error = 1;
        lower[i] = embedded_lower[i] = (int)first;
        upper[i] = embedded_upper[i] = (int)(first + (count - 1) * step);
        stride[i] = (int)step;
        sides[i] = hpf_axis(array, d).template_dimension;
    }
}

/* ---- Indices ---- */

PROCEDURE(void, local_to_global_, const void *array, const int *local, int *global)
{
    for (int d = 0; d < hpf_rank(array); d++)
        set(global, d, hpf_local_to_global(array, d + 1, local[d], hpf_my_processor()));
}

PROCEDURE(void, global_to_local_, const void *array, const int *global, int *local, int *is_local,
          int *copies, int *processors)
{
    long from[MOST_DIMENSIONS] = {0}, to[MOST_DIMENSIONS] = {0};

    for (int d = 0; d < hpf_rank(array); d++)
        from[d] = global[d];
    set(is_local, 0, hpf_global_to_local(array, from, to));
    for (int d = 0; d < hpf_rank(array); d++)
        set(local, d, to[d]);
    if (copies || processors)
        set(copies, 0, hpf_owners(array, from, processors));
}

/* The grid's sides are the dimensions of the root that are not whole. */
PROCEDURE(void, abstract_to_physical_, const void *array, const int *index, int *processor)
{
    const Layout *root = &root_of(lent_array(array))->layout;

    *processor = 0;
    for (const Axis *axis = root->axes; axis < root->axes + root->rank; axis++)
        if (axis->format != HPF_FORMAT_WHOLE)
            *processor += (int)((*index++ - 1) * axis->spacing);
}

PROCEDURE(void, physical_to_abstract_, const void *array, const int *processor, int *index)
{
    const Layout *root = &root_of(lent_array(array))->layout;

    for (const Axis *axis = root->axes; axis < root->axes + root->rank; axis++)
        if (axis->format != HPF_FORMAT_WHOLE)
            *index++ = (int)axis_place(axis, *processor) + 1;
}

/* ---- Mappings ---- */

/* The axis of the array, or its pin, that lies along a dimension of the root; or NULL. */
static const Axis *axis_along(const Layout *layout, long side)
{
    for (const Axis *axis = layout->axes; axis < layout->axes + layout->count; axis++)
        if (axis->side == side)
            return axis;
    return NULL;
}

PROCEDURE(void, global_alignment_, const void *array, int *lower, int *upper, int *stride,
          int *sides, int *is_identity, int *dynamic, int *copies)
{
    const Array *own = lent_array(array), *root = root_of(own);
    bool identity = own->layout.rank == root->layout.rank;
    long first[MOST_DIMENSIONS] = {0};

    for (int d = 0; d < own->layout.rank; d++) {
        HpfAxis axis = hpf_axis(array, d + 1);
        long extent = global_extent(array, d + 1, 0);

        first[d] = hpf_global_lbound(array, d + 1);
        set(lower, d, axis.first);
        set(upper, d, axis.first + axis.stride * (extent - 1));
        set(stride, d, axis.stride);
        set(sides, d, axis.template_dimension);
        identity = identity && axis.template_dimension == d + 1 && axis.stride == 1 &&
                   extent == axis_extent(&root->layout.axes[d]);
    }
    set(is_identity, 0, identity);
    set(dynamic, 0, own->actual && own->actual->dynamic);
    set(copies, 0, hpf_owners(array, first, NULL));
}

PROCEDURE(void, global_distribution_, const void *array, char *types, int *sizes, int *grid_rank,
          int *grid_shape, size_t length)
{
    static const char *const words[] = {"COLLAPSED", "BLOCK", "CYCLIC"};
    const Layout *root = &root_of(lent_array(array))->layout;
    int sides = 0;

    for (long d = 0; d < root->rank; d++) {
        const Axis *axis = &root->axes[d];

        set_word(types, length, d, words[axis->format]);
        set(sizes, d, axis->format == HPF_FORMAT_WHOLE ? axis_extent(axis) : axis->block);
        if (axis->format != HPF_FORMAT_WHOLE)
            set(grid_shape, sides++, axis->places);
    }
    set(grid_rank, 0, sides);
}

PROCEDURE(void, global_template_, const void *array, int *rank, int *lower, int *upper, char *types,
          int *details, int *aligned, int *dynamic, size_t length)
{
    const Array *own = lent_array(array), *root = root_of(own);
    int count = 0;

    set(rank, 0, root->layout.rank);
    for (long d = 0; d < root->layout.rank; d++) {
        const Axis *side = &root->layout.axes[d], *axis = axis_along(&own->layout, d + 1);
        long dimension = axis ? axis - own->layout.axes + 1 : 0;

        set(lower, d, side->lower);
        set(upper, d, side->upper);
        set_word(types, length, d,
                 !axis                           ? "REPLICATED"
                 : dimension <= own->layout.rank ? "NORMAL"
                                                 : "SINGLE");
        set(details, d,
            !axis                           ? side->places
            : dimension <= own->layout.rank ? dimension
                                            : axis->offset + side->lower);
    }
    for (const Array *other = all_arrays(); other; other = other->next)
        count += other->size > 0 && root_of(other) == root &&
                 (!other->actual || other->actual != other->target);
    set(aligned, 0, count);
    set(dynamic, 0, root->dynamic);
}

/* These F77_ forms take the same arguments, all of them. */
#define SAME_IN_F77(name) __attribute__((weak, alias(#name))) extern __typeof__(name) f77_##name
SAME_IN_F77(local_to_global_);
SAME_IN_F77(global_to_local_);
SAME_IN_F77(abstract_to_physical_);
SAME_IN_F77(physical_to_abstract_);
SAME_IN_F77(global_alignment_);
SAME_IN_F77(global_distribution_);
SAME_IN_F77(global_template_);
