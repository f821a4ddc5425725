/* Each rank reduces its own trips, and MPI joins the parts. One rank starts from the variable's old
 * value; a rank that only repeats another's trips adds nothing. */
#include "backend/runtime/mpi/reduce.h"

#include "backend/runtime/mpi/nest.h"
#include "backend/runtime/mpi/traffic.h"

#include <string.h>

static long size_of_type(int type)
{
    return type % HPF_REAL(0);
}

static MPI_Datatype mpi_type(int type)
{
    switch (type) {
    case HPF_INTEGER(1):
        return MPI_INT8_T;
    case HPF_INTEGER(2):
        return MPI_INT16_T;
    case HPF_INTEGER(4):
        return MPI_INT32_T;
    case HPF_INTEGER(8):
        return MPI_INT64_T;
    case HPF_REAL(4):
        return MPI_FLOAT;
    case HPF_REAL(8):
        return MPI_DOUBLE;
    case HPF_COMPLEX(8):
        return MPI_C_FLOAT_COMPLEX;
    default:
        return MPI_C_DOUBLE_COMPLEX;
    }
}

void row_add(const Row *row, const void *type)
{
    bool adjacent = row->to_step == row->size && row->from_step == row->size;

    for (long i = 0; i < (adjacent ? 1 : row->count); i++)
        MPI_Reduce_local(row->from + i * row->from_step, row->to + i * row->to_step,
                         adjacent ? (int)row->count : 1, mpi_type(*(const int *)type), MPI_SUM);
}

/* The other operations may see the old value any number of times. Only INTEGERs are multiplied. */
static void set_neutral(int operation, int type, void *values, long count)
{
    long size = size_of_type(type);

    if (operation != HPF_SUM && operation != HPF_PRODUCT)
        return;
    memset(values, 0, (size_t)(count * size));
    for (long i = 0; i < count && operation == HPF_PRODUCT; i++)
        ((char *)values)[i * size + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 : 0)] = 1;
}

void hpf_start_part(int operation, int type, void *values, long count)
{
    const Nest *nest = open_nest();

    if (nest->all.rank != layout_owner(&nest->space, (long[MOST_DIMENSIONS]){0}))
        set_neutral(operation, type, values, count);
}

void hpf_reduce(int operation, int type, void *values, long count)
{
    const MPI_Op operations[] = {MPI_SUM, MPI_PROD, MPI_MAX, MPI_MIN, MPI_BAND, MPI_BOR};
    const Nest *nest = ended_nest();
    Team all = nest->all;

    if (all.size == 1)
        return;
    if (layout_primary(&nest->space, all.rank) != all.rank)
        set_neutral(operation, type, values, count);
    traffic_count_collective((size_t)(count * size_of_type(type)));

    /* The extremum of a NaN depends on the order of its operands, but all ranks must agree. */
    if (type > HPF_REAL(0) && operation != HPF_SUM) {
        MPI_Reduce(all.rank == 0 ? MPI_IN_PLACE : values, values, (int)count, mpi_type(type),
                   operations[operation], 0, all.ranks);
        broadcast(values, (size_t)(count * size_of_type(type)), 0);
    } else {
        MPI_Allreduce(MPI_IN_PLACE, values, (int)count, mpi_type(type), operations[operation],
                      all.ranks);
    }
}
