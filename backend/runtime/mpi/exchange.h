/* The messages between the pieces of an array and the windows that the ranks have on it. */
#pragma once

#include "backend/runtime/mpi/box.h"

/* In the runs of a transfer, a piece has its positions as coordinates. A window has the array's
 * subscripts; but along a dimension that is reached by trip, the positions of the rank's trips. */
enum { IN_WINDOW, IN_PIECE };

/* Which elements each rank's window holds. A reach's variable is the index along the axis of
 * `space` that it names. */
typedef struct {
    Layout space;
    HpfReach reaches[MOST_DIMENSIONS];
    long stores; /* the elements go from the windows to the pieces */
} Request;

typedef struct {
    int peer;
    bool sends, receives; /* both, within one rank */
    long turn;            /* the place of the window's rank along the first axis of the space */
    Runs runs[MOST_DIMENSIONS];
    size_t bytes;
    char *message;
    bool current; /* the receiver still has the message, and the array has not changed since */
} Transfer;

typedef struct Exchange Exchange;
struct Exchange {
    Request request;
    Transfer *transfers; /* by rising peer */
    int count;
    long version; /* of the array, when it was last started */
    bool busy;
    Exchange *next;
};

INTERNAL Exchange *exchange_new(const Layout *array, long element_size, const Request *request);
INTERNAL void exchange_free(Exchange *exchange);

/* The coordinates of a rank's window along one dimension. */
INTERNAL Range window_range(const Layout *array, const Request *request, long dimension, long rank);

/* The transfer within this rank; or NULL. */
INTERNAL const Transfer *exchange_own(const Exchange *exchange);

typedef struct {
    MPI_Request *items;
    int count;
} Pending;

INTERNAL void pending_send(Pending *pending, const char *bytes, size_t size, int peer, int tag,
                           Team all);
INTERNAL void pending_receive(Pending *pending, char *bytes, size_t size, int peer, int tag,
                              Team all);
INTERNAL void pending_wait(Pending *pending);

enum { EVERY_TURN = -1 };

/* One use of an exchange. */
typedef struct {
    Exchange *exchange;
    const Box *window, *piece;
    bool in_place; /* the window is the piece, seen by other coordinates */
    long turn;
} Passage;

/* Starts the messages. Once they are through, `passage_finish` has `act` take in each row. */
INTERNAL void passage_start(Passage passage, Pending *pending);
INTERNAL void passage_finish(Passage passage, RowAction *act, const void *data);
