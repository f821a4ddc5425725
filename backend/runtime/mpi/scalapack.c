/* ScaLAPACK's view of an array: cyclic in square blocks over a grid of all the ranks. */
#include "backend/runtime/mpi/array.h"

/* They come with the library, if the program calls it. */
__attribute__((weak)) void Cblacs_get(int context, int what, int *value);   /* NOLINT: its name */
__attribute__((weak)) void Cblacs_gridinit(int *context, const char *order, /* NOLINT: its name */
                                           int rows, int columns);

enum { USUAL_BLOCK = 64 };

typedef struct Grid Grid;
struct Grid {
    long rows;
    int context;
    Grid *next;
};

static int context_for(long rows)
{
    static Grid *grids;
    Grid *grid = grids;

    while (grid && grid->rows != rows)
        grid = grid->next;
    if (grid)
        return grid->context;
    if (!Cblacs_gridinit || team().size != hpf_rank_count())
        fail("ScaLAPACK is not linked, or is called by one rank alone");
    grid = resized(NULL, sizeof(Grid));
    *grid = (Grid){rows, 0, grids};
    grids = grid;
    Cblacs_get(-1, 0, &grid->context);
    Cblacs_gridinit(&grid->context, "C", (int)rows, (int)(team().size / rows));
    return grid->context;
}

static bool suits_scalapack(const Layout *layout)
{
    const Axis *rows = &layout->axes[0], *columns = &layout->axes[1];

    return layout->rank == 2 && rows->format == HPF_FORMAT_CYCLIC &&
           columns->format == HPF_FORMAT_CYCLIC && rows->block == columns->block &&
           rows->places * columns->places == team().size;
}

/* A vector is a matrix of one column. */
void hpf_for_scalapack(long map, long model, const void *view)
{
    Array *array = array_of(map);
    const Array *like = model ? array_of(model) : array_at(((const View *)view)->base);
    Layout layout = array->layout;
    long block = USUAL_BLOCK, rows = 1;

    for (long divisor = 2; divisor * divisor <= team().size; divisor++)
        rows = team().size % divisor == 0 ? divisor : rows;
    if (like && (model || suits_scalapack(&like->layout))) {
        block = like->layout.axes[0].block;
        rows = like->layout.axes[0].places;
    }
    layout.count = 2;
    if (layout.rank == 1)
        layout.axes[1] = axis_whole(0, 0);
    for (int d = 0; d < 2; d++) {
        Axis own = layout.axes[d];

        layout.axes[d] = (Axis){own.lower,
                                own.upper,
                                1,
                                -own.lower,
                                block,
                                d == 0 ? rows : team().size / rows,
                                d == 0 ? 1 : rows,
                                HPF_FORMAT_CYCLIC,
                                d + 1};
    }
    array_remap(array, &layout);
}

/* They lie with the matrix's rows, and every column of the grid has them. */
void hpf_for_pivots(long map, long matrix)
{
    Array *array = array_of(map);
    const Axis *rows = &array_of(matrix)->layout.axes[0];
    Layout layout = array->layout;
    Axis *own = &layout.axes[0];

    if (axis_extent(own) <
        lesser(axis_extent(rows), axis_extent(&array_of(matrix)->layout.axes[1])))
        fail("%s needs an element for each row of the matrix", array->name);
    *own = axis_composed(*rows, 1, rows->lower - own->lower, own->lower, own->upper);
    array_remap(array, &layout);

    /* The library works in a block's worth of elements beyond them. */
    array_reshape(
        array, (long[]){0},
        (long[]){greater(array_count(array, 0), array_count(array_of(matrix), 0)) + rows->block});
}

void hpf_pivot_piece(long map, void *view)
{
    Array *array = array_of(map);

    box_show(&array->piece->box, view);
}

void hpf_scalapack_descriptor(long map, int *descriptor)
{
    const Array *array = array_of(map);
    const Axis *rows = &array->layout.axes[0], *columns = &array->layout.axes[1];
    const long values[] = {1,
                           context_for(rows->places),
                           axis_extent(rows),
                           axis_extent(columns),
                           rows->block,
                           columns->block,
                           0,
                           0,
                           greater(1, axis_count(rows, axis_place(rows, team().rank)))};

    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        descriptor[i] = (int)values[i];
}
