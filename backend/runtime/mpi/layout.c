/* The arithmetic of block and block-cyclic distributions. A cell outside the template, which a
 * loop's bounds may name though its body does not, belongs to the nearest place. */
#include "backend/runtime/mpi/layout.h"

#define FAR (1L << 61)

__extension__ typedef __int128 Wide;

static long floor_divided(long a, long b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static long modulo(long a, long b)
{
    return a - b * floor_divided(a, b);
}

Range range_solved(Range range, long slope, long offset)
{
    if (slope == 0)
        return range.first <= offset && offset <= range.last ? (Range){-FAR, FAR} : (Range){1, 0};
    if (slope < 0)
        return range_solved((Range){-range.last, -range.first}, -slope, -offset);
    return (Range){-floor_divided(offset - range.first, slope),
                   floor_divided(range.last - offset, slope)};
}

Axis axis_whole(long lower, long upper)
{
    return (Axis){lower, greater(upper, lower - 1), .block = 1, .places = 1, .spacing = 1};
}

Axis axis_composed(Axis axis, long slope, long offset, long lower, long upper)
{
    axis.offset += axis.stride * offset;
    axis.stride *= slope;
    axis.lower = lower;
    axis.upper = greater(upper, lower - 1);
    return axis;
}

long axis_extent(const Axis *axis)
{
    return axis->upper - axis->lower + 1;
}

bool axis_wraps(const Axis *axis)
{
    return axis->format == HPF_FORMAT_CYCLIC && axis->places > 1;
}

long axis_place(const Axis *axis, long rank)
{
    return rank / axis->spacing % axis->places;
}

static long block_of_index(const Axis *axis, long index)
{
    return floor_divided(axis->stride * index + axis->offset, axis->block);
}

long axis_owner(const Axis *axis, long index)
{
    long block = block_of_index(axis, index);

    return axis_wraps(axis) ? modulo(block, axis->places)
                            : greater(0, lesser(block, axis->places - 1));
}

bool axes_agree(const Axis *a, const Axis *b)
{
    return a->places == b->places &&
           (a->places == 1 || (a->stride == b->stride && a->offset == b->offset &&
                               a->block == b->block && a->format == b->format));
}

static Range indices_of_block(const Axis *axis, long block, long from)
{
    Range cells = {block * axis->block, (block + 1) * axis->block - 1};

    if (!axis_wraps(axis))
        cells =
            (Range){block == 0 ? -FAR : cells.first, block == axis->places - 1 ? FAR : cells.last};

    Range indices = range_solved(cells, axis->stride, axis->offset);

    return (Range){greater(indices.first, from), lesser(indices.last, axis->upper)};
}

Range axis_run(const Axis *axis, long place, long from)
{
    long direction = axis->stride < 0 ? -1 : 1;

    from = greater(from, axis->lower);
    if (!axis_wraps(axis))
        return indices_of_block(axis, place, from);
    while (from <= axis->upper) {
        long block = block_of_index(axis, from);
        long ahead = modulo(direction * (place - block), axis->places);
        Range run = indices_of_block(axis, block + direction * ahead, from);

        /* A stride may step over a whole block. */
        if (run.first <= run.last || axis->stride == 0)
            return run;
        from = run.first;
    }
    return (Range){1, 0};
}

/* The sum of floor((a*i + b) / m) for i from 0 to n - 1, by Euclid's algorithm. */
static Wide floor_sum(long n, long m, long a, long b)
{
    Wide sum = (Wide)n * (n - 1) / 2 * floor_divided(a, m) + (Wide)n * floor_divided(b, m);
    Wide top = (Wide)modulo(a, m) * n + modulo(b, m);

    return top < m ? sum : sum + floor_sum((long)(top / m), modulo(a, m), m, (long)(top % m));
}

long axis_position(const Axis *axis, long place, long index)
{
    if (!axis_wraps(axis)) {
        Range own = axis_run(axis, place, axis->lower);

        return greater(0, lesser(index, own.last + 1) - own.first);
    }

    long count = index - axis->lower, round = axis->block * axis->places;
    long start = axis->stride * axis->lower + axis->offset - place * axis->block;

    return (long)(floor_sum(count, round, axis->stride, start) -
                  floor_sum(count, round, axis->stride, start - axis->block));
}

long axis_count(const Axis *axis, long place)
{
    return axis_position(axis, place, axis->upper + 1);
}

long axis_index(const Axis *axis, long place, long position)
{
    long low = axis->lower, high = axis->upper;

    if (!axis_wraps(axis))
        return axis_run(axis, place, low).first + position;
    while (low < high) {
        long middle = low + (high - low) / 2;

        if (axis_position(axis, place, middle + 1) > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

long layout_primary(const Layout *layout, long rank)
{
    long primary = 0;

    if (rank >= layout->ranks)
        return -1;
    for (long i = 0; i < layout->count; i++) {
        const Axis *axis = &layout->axes[i];
        long place = axis_place(axis, rank);

        if (i >= layout->rank && place != axis_owner(axis, axis->lower))
            return -1;
        primary += place * axis->spacing;
    }
    return primary;
}

long layout_owner(const Layout *layout, const long *subscripts)
{
    long rank = 0;

    for (long i = 0; i < layout->count; i++) {
        const Axis *axis = &layout->axes[i];

        rank += axis->spacing * axis_owner(axis, i < layout->rank ? subscripts[i] : axis->lower);
    }
    return rank;
}

bool layouts_agree(const Layout *a, const Layout *b)
{
    if (a->rank != b->rank || a->count != b->count || a->ranks != b->ranks)
        return false;
    for (long i = 0; i < a->count; i++) {
        const Axis *own = &a->axes[i], *other = &b->axes[i];
        Axis shifted = axis_composed(*other, 1, other->lower - own->lower, own->lower, own->upper);

        if (axis_extent(own) != axis_extent(other) || !axes_agree(own, &shifted) ||
            (own->places > 1 && own->spacing != other->spacing))
            return false;
    }
    return true;
}
