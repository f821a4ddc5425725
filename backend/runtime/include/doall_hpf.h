/* The local library for extrinsic procedures in C: what a rank may ask about a distributed
 * argument.
 *
 * `array` is the argument itself: a handle, or the address of the rank's piece. Dimensions and
 * local indices count from 1, global indices from the array's own lower bounds, and ranks from 0.
 * A piece is packed with its first dimension varying fastest. */
#ifndef DOALL_HPF_H
#define DOALL_HPF_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct HpfArray HpfArray;

/* This rank in MPI_COMM_WORLD, and how many there are. */
int hpf_my_processor(void);
int hpf_processors(void);

void *hpf_local_elements(const void *array);
int hpf_rank(const void *array);
long hpf_local_extent(const void *array, int dimension, int processor);
long hpf_global_lbound(const void *array, int dimension);
long hpf_global_ubound(const void *array, int dimension);

/* Along one dimension: the global index of a local one on a rank. */
long hpf_local_to_global(const void *array, int dimension, long local, int processor);

/* Sets the local indices of an element on the ranks that hold it. Returns whether this one does. */
bool hpf_global_to_local(const void *array, const long *global, long *local);

/* Lists those ranks, if `processors` is not NULL, and returns their number. */
int hpf_owners(const void *array, const long *global, int *processors);

/* A block is a stretch of local indices whose global ones follow each other too. */
typedef struct {
    long first, last; /* local */
    long global;      /* of the first */
} HpfBlock;

/* Walks a rank's blocks along one dimension. Start with a block of zeros; false after the last. */
bool hpf_next_block(const void *array, int dimension, int processor, HpfBlock *block);

/* How a dimension lies on its template, and that on the ranks. Global index i is at the template's
 * index `first + stride * (i - the lower bound)`. */
typedef struct {
    int template_dimension; /* 0 if it lies along none */
    long first, stride;
    enum { HPF_AXIS_COLLAPSED, HPF_AXIS_BLOCK, HPF_AXIS_CYCLIC } kind;
    long block;
    int processors; /* along its side of the grid */
    int spacing;    /* between the ranks of neighbours along that side */
} HpfAxis;

HpfAxis hpf_axis(const void *array, int dimension);

#ifdef __cplusplus
}
#endif

#endif
