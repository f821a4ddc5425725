/* From a program with HPF directives to the one that each rank runs. */
#pragma once

#include "support/diagnostic.h"
#include "transforms/plan.h"

typedef enum {
    MESSAGE_HALO,
    MESSAGE_SHIFT,
    MESSAGE_BROADCAST,
    MESSAGE_TRANSPOSE,
    MESSAGE_GATHER,
    MESSAGE_SCATTER,
    MESSAGE_REDUCTION,
    MESSAGE_SCAN,
    MESSAGE_RELAY,
    MESSAGE_REMAP,
    MESSAGE_ELEMENT,
} MessageKind;

typedef enum { SENT_BEFORE, SENT_DURING, SENT_AFTER } Moment;

typedef struct {
    MessageKind kind;
    Moment when;
    const char *variable;
    const char *elements; /* as Fortran */
    const char *cost;
} Message;

typedef enum {
    SHARING_PARALLEL,   /* each rank runs its own trips */
    SHARING_SCAN,       /* likewise, after a first pass */
    SHARING_IN_TURN,    /* each does, but one after another */
    SHARING_OWNER,      /* the ranks that hold the data run all of it */
    SHARING_EVERYWHERE, /* every rank does */
    SHARING_FIRST,      /* the first rank does */
} Sharing;

/* What became of one loop or statement that touches distributed data. */
typedef struct {
    const Unit *unit;
    Span span;
    Sharing sharing;
    const char *how;
    const char *obstacle; /* to doing better; or NULL */
    GArray *messages;     /* of Message */
} Note;

/* Rewrites the units in place, so that the planner sees each rank's loops as plain ones. With
 * `whole`, no other file is compiled apart from these. Returns the notes, of Note; or NULL, having
 * said why. */
GPtrArray *distribute_program(Arena *arena, Diagnostics *diagnostics, const Program *program,
                              const PlanOptions *options, bool whole);
