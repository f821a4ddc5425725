/* Array descriptors, laid out as gfortran's are: allocating, pointing, and passing sections. */
#pragma once

#include "backend/runtime/process.h"

#include <string.h>

/* An array as gfortran describes it. Its element (i, j) is base[offset + i * axis[0].stride +
 * j * axis[1].stride], and `span` is the size of one. */
typedef struct {
    ptrdiff_t stride, lower, upper;
} Axis;
#define DEFINE_ARRAY(name, T, rank) \
    struct name {                   \
        T *base;                    \
        ptrdiff_t offset;           \
        TypeDescriptor element;     \
        ptrdiff_t span;             \
        Axis axis[rank];            \
    }

/* Any of them. */
typedef struct __attribute__((may_alias)) {
    char *base;
    ptrdiff_t offset;
    TypeDescriptor element;
    ptrdiff_t span;
    Axis axis[];
} AnyArray;
#define RANK_OF(array) ((int)(sizeof(array).axis / sizeof(Axis)))

#define TYPE_CODE(base)                                                                         \
    _Generic(*(base), float : 3, double : 3, float _Complex : 4, double _Complex : 4, char : 6, \
             signed char : 1, short : 1, int : 1, long : 1, default : 5)

static inline ptrdiff_t axis_extent(Axis axis)
{
    return axis.upper < axis.lower ? 0 : axis.upper - axis.lower + 1;
}

/* 0 unless it is allocated. */
static inline ptrdiff_t array_elements(const void *descriptor, int rank)
{
    const AnyArray *array = descriptor;
    ptrdiff_t count = array->base != NULL;

    for (int i = 0; i < rank; i++)
        count *= axis_extent(array->axis[i]);
    return count;
}
#define ELEMENTS_IN(array) array_elements(&(array), RANK_OF(array))

/* The element that comes after `before` others. */
static inline void *array_element_at(const void *descriptor, int rank, ptrdiff_t before)
{
    const AnyArray *array = descriptor;
    ptrdiff_t index = 0;

    for (int i = 0; i < rank; i++) {
        index += before % axis_extent(array->axis[i]) * array->axis[i].stride;
        before /= axis_extent(array->axis[i]);
    }
    return array->base + index * (ptrdiff_t)array->element.size;
}

/* Fills in what follows from the axes. */
static inline void *array_complete(void *descriptor, int rank, int type, size_t size)
{
    AnyArray *array = descriptor;

    array->offset = 0;
    for (int i = 0; i < rank; i++)
        array->offset -= array->axis[i].lower * array->axis[i].stride;
    array->element = (TypeDescriptor){size, 0, (signed char)rank, (signed char)type, 0};
    array->span = (ptrdiff_t)size;
    return array;
}

/* The array that starts at `start`, with an AXIS_OF for each dimension. */
#define ARRAY_SECTION(name, start, size, ...)                                                      \
    ((struct name *)array_complete(&(struct name){.base = (void *)(start), .axis = {__VA_ARGS__}}, \
                                   RANK_OF(*(struct name *)NULL),                                  \
                                   TYPE_CODE(((struct name *)NULL)->base), size))
#define AXIS_OF(extent, stride) \
    {                           \
        stride, 1, extent       \
    }

/* An OPTIONAL dummy is absent if its argument is unallocated, or points to nothing. */
#define IF_IT_EXISTS(descriptor) ((descriptor)->base ? (descriptor) : NULL)

typedef struct {
    ptrdiff_t lower, upper;
} Bounds;

/* Lays the dimensions out one after another, the first with `stride`. The number of elements, or
 * -1 if there are too many to count. */
static inline ptrdiff_t array_lay_out(Axis *axis, int rank, ptrdiff_t stride, const Bounds *bounds)
{
    ptrdiff_t count = 1;
    bool overflow = false;

    for (int i = 0; i < rank; i++) {
        Bounds next = bounds[i].upper < bounds[i].lower ? (Bounds){1, 0} : bounds[i];

        axis[i] = (Axis){stride * count, next.lower, next.upper};
        overflow |= __builtin_mul_overflow(count, axis_extent(axis[i]), &count);
    }
    return overflow && count != 0 ? -1 : count;
}

/* NULL if there is not enough memory. All but small arrays are aligned for any vector. */
static inline void *try_allocate(ptrdiff_t count, size_t size)
{
    size_t bytes = 0;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes >= (size_t)1 << 62)
        return NULL;
    return bytes < 512 ? malloc(bytes > 0 ? bytes : 1) : aligned_alloc(64, (bytes + 63) / 64 * 64);
}

/* What STAT= gets when an allocation fails. */
#define ALLOCATION_FAILED 5014

static inline int array_allocate(void *descriptor, int rank, int type, size_t size,
                                 const Bounds *bounds)
{
    AnyArray *array = descriptor;

    if (array->base)
        return ALLOCATION_FAILED;

    ptrdiff_t count = array_lay_out(array->axis, rank, 1, bounds);

    array_complete(array, rank, type, size);
    array->base = count < 0 ? NULL : try_allocate(count, size);
    return array->base ? 0 : ALLOCATION_FAILED;
}
#define TRY_ALLOCATE(array, size, ...)                                      \
    array_allocate(&(array), RANK_OF(array), TYPE_CODE((array).base), size, \
                   (const Bounds[]){__VA_ARGS__})

/* It does not return on a failure. */
static inline void check_allocation(int status, const void *address, const char *name)
{
    if (status == 0)
        return;
    fprintf(stderr,
            address ? "Fortran runtime error: %s is already allocated\n"
                    : "Fortran runtime error: there is not enough memory to allocate %s\n",
            name);
    exit(2);
}

#define ALLOCATE(array, size, ...)                            \
    do {                                                      \
        int status_ = TRY_ALLOCATE(array, size, __VA_ARGS__); \
        check_allocation(status_, (array).base, #array);      \
    } while (0)

#define TRY_ALLOCATE_ONE(pointer, size) \
    ((pointer) || !((pointer) = try_allocate(1, size)) ? ALLOCATION_FAILED : 0)

#define ALLOCATE_ONE(pointer, size)                    \
    do {                                               \
        int status_ = TRY_ALLOCATE_ONE(pointer, size); \
        check_allocation(status_, pointer, #pointer);  \
    } while (0)

#define DEALLOCATE(pointer) (free(pointer), (pointer) = NULL)

static inline void *allocate_bytes(size_t bytes)
{
    void *memory = try_allocate(1, bytes);

    check_allocation(memory ? 0 : ALLOCATION_FAILED, NULL, "a copy");
    return memory;
}

/* A copy of its own of what `memory` holds; NULL for NULL. */
static inline void *duplicate_memory(const void *memory, size_t bytes)
{
    return memory ? memcpy(allocate_bytes(bytes), memory, bytes) : NULL;
}

/* POINTER(LOWER:, ...) => TARGET */
static inline void array_point(void *descriptor, const void *target, int rank,
                               const ptrdiff_t *lower)
{
    AnyArray *pointer = memmove(descriptor, target, sizeof(AnyArray) + rank * sizeof(Axis));

    for (int i = 0; i < rank; i++) {
        pointer->axis[i].upper += lower[i] - pointer->axis[i].lower;
        pointer->axis[i].lower = lower[i];
    }
    array_complete(pointer, rank, pointer->element.type, pointer->element.size);
}
#define POINT_FROM(pointer, target, ...) \
    array_point(&(pointer), target, RANK_OF(pointer), (const ptrdiff_t[]){__VA_ARGS__})

/* POINTER(LOWER:UPPER, ...) => TARGET, which is a vector or has adjacent elements. */
static inline void array_remap(void *descriptor, const void *target, int rank, const Bounds *bounds)
{
    AnyArray *pointer = descriptor;
    const AnyArray *source = target;

    pointer->base = source->base;
    array_lay_out(pointer->axis, rank, source->axis[0].stride, bounds);
    array_complete(pointer, rank, source->element.type, source->element.size);
}
#define REMAP_POINTER(pointer, target, ...) \
    array_remap(&(pointer), target, RANK_OF(pointer), (const Bounds[]){__VA_ARGS__})

/* C_F_POINTER */
static inline void array_point_at(void *descriptor, int64_t address, int rank, int type,
                                  size_t size, const Bounds *bounds)
{
    AnyArray *pointer = descriptor;

    pointer->base = (void *)address;
    array_lay_out(pointer->axis, rank, 1, bounds);
    array_complete(pointer, rank, type, size);
}
#define POINT_AT(pointer, address, size, ...)                                              \
    array_point_at(&(pointer), address, RANK_OF(pointer), TYPE_CODE((pointer).base), size, \
                   (const Bounds[]){__VA_ARGS__})

/* ASSOCIATED(POINTER, TARGET) */
static inline bool array_associated(const void *descriptor, const void *other, int rank)
{
    const AnyArray *pointer = descriptor, *target = other;
    bool same = pointer->base && pointer->base == target->base && pointer->span > 0;

    for (int i = 0; i < rank && same; i++) {
        ptrdiff_t extent = axis_extent(pointer->axis[i]);

        same = extent > 0 && extent == axis_extent(target->axis[i]) &&
               (extent == 1 || pointer->axis[i].stride == target->axis[i].stride);
    }
    return same;
}

static inline bool array_is_contiguous(const void *descriptor, int rank)
{
    const AnyArray *array = descriptor;
    ptrdiff_t count = 1;
    bool adjacent = true;

    for (int i = 0; i < rank; i++) {
        adjacent &= array->axis[i].stride == count || axis_extent(array->axis[i]) == 1;
        count *= axis_extent(array->axis[i]);
    }
    return adjacent || count == 0;
}

/* Copies the elements along the first `rank` axes to `packed`, or back those that have changed: the
 * others may be constants. Returns the end of what it used. */
static inline char *array_exchange(char *packed, char *start, const Axis *axis, int rank,
                                   size_t size, bool back)
{
    for (ptrdiff_t i = 0; i < axis_extent(axis[rank - 1]); i++) {
        char *element = start + i * axis[rank - 1].stride * (ptrdiff_t)size;

        if (rank > 1) {
            packed = array_exchange(packed, element, axis, rank - 1, size, back);
            continue;
        }
        if (!back)
            memcpy(packed, element, size);
        else if (memcmp(element, packed, size) != 0)
            memcpy(element, packed, size);
        packed += size;
    }
    return packed;
}

/* The elements of an array, side by side: in place, or else in `copy`. */
static inline void *array_pack(void *copy, const void *descriptor, int rank, size_t size)
{
    const AnyArray *array = descriptor;
    AnyArray *packed = copy;

    if (!array || !array->base || array_is_contiguous(array, rank))
        return array ? array->base : NULL;
    free(packed->base);
    packed->base = allocate_array(array_elements(array, rank), size, 0);
    array_exchange(packed->base, array->base, array->axis, rank, size, false);
    return packed->base;
}

/* The same, as a descriptor. */
static inline void *array_pack_described(void *copy, void *descriptor, int rank, size_t size)
{
    const AnyArray *array = descriptor;
    AnyArray *packed = copy;
    ptrdiff_t stride = 1;

    if (array_pack(copy, array, rank, size) == array->base)
        return descriptor;
    for (int i = 0; i < rank; i++) {
        packed->axis[i] = (Axis){stride, 1, axis_extent(array->axis[i])};
        stride *= packed->axis[i].upper;
    }
    return array_complete(packed, rank, array->element.type, size);
}

static inline void array_unpack(void *copy, const void *descriptor, int rank, size_t size)
{
    const AnyArray *array = descriptor;
    AnyArray *packed = copy;

    if (packed->base)
        array_exchange(packed->base, array->base, array->axis, rank, size, true);
    DEALLOCATE(packed->base);
}
