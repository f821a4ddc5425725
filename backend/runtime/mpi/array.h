/* A distributed array: its mapping, and this rank's piece of it. */
#pragma once

#include "backend/runtime/mpi/exchange.h"

/* The coordinates of its box are positions in the piece, so those of a halo lie outside 0 to the
 * count. A dummy argument that is mapped like the actual one has the same piece. */
typedef struct {
    Box box;
    int users, windows; /* the arrays that have it, and the open windows that show it */
    long version;       /* rises on every rank whenever an element may change on any */
    bool borrowed;      /* its memory is a plain array's */
} Piece;

typedef struct HpfArray Array;
struct HpfArray {
    const char *name, *key;
    long size; /* of an element; 0 for a template */
    Layout layout;
    long team_size;
    bool mapped, dynamic;
    Piece *piece; /* NULL until it is first needed */
    Exchange *exchanges;

    Array *target; /* with which it is aligned, by these subscripts; or NULL */
    HpfSubscript subscripts[MOST_DIMENSIONS];

    Array *actual; /* for which it stands, and which gets its values back if `writes`; or NULL */
    bool writes;
    long lent; /* when an extrinsic procedure was given the piece, counting such times; or 0 */
    Array *next;
};

/* Fails for 0, and for an array that the present team cannot reach. */
INTERNAL Array *array_of(long map);

/* The first of all that exist, which are linked from the newest; and the one at an address. */
INTERNAL Array *all_arrays(void);
INTERNAL Array *array_at(const void *address);

INTERNAL Array *array_new(const char *name, long size, const Layout *layout);
INTERNAL void array_free(Array *array);

/* Whole on every rank. */
INTERNAL Layout layout_plain(const Layout *shape);

INTERNAL long array_count(const Array *array, long dimension); /* of this rank's piece */

/* These make the piece if there is none yet. */
INTERNAL Piece *array_piece(Array *array);
INTERNAL Piece *array_piece_with_halo(Array *array, long halo);

/* Moves the piece into memory that has room for just these positions. */
INTERNAL void array_reshape(Array *array, const long *origin, const long *extent);

/* Gives it another layout, and moves the elements. */
INTERNAL void array_remap(Array *array, const Layout *layout);

/* The exchange for a request, which the array remembers. It is busy until its user says not. */
INTERNAL Exchange *array_exchange(Array *array, const Request *request);

/* Copies the elements that both have, counted from their lower bounds. */
INTERNAL void array_copy(Array *to, Array *from);
