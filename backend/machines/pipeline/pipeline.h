/* A loop on a reconfigurable pipeline: processors with a delay buffer on each input, memory sectors
 * that each serve one access a cycle, and a full switch. A frame is one setting of the switch, and
 * all the trips pass through it before the next is set. */
#pragma once

#include "backend/machines/pipeline/hardware.h"
#include "backend/machines/simulation.h"
#include "transforms/verdict.h"

/* Why a frame's interval is no shorter. */
typedef struct {
    GPtrArray *cycle;      /* of Node, in order; NULL unless a cycle is the reason */
    int latency, distance; /* round that cycle */
    int sector, accesses;  /* otherwise: the busiest sector */
    int least;             /* the interval that this allows */
} Bottleneck;

typedef struct {
    const Computation *graph;
    int *units;  /* by node: its processor or its sector, from 1 */
    int *starts; /* by node: the cycle in which it takes its inputs, in the first trip */
    int interval;
    int length;              /* of one trip, until its last write has landed */
    int processors, sectors; /* the highest of each */
    Bottleneck bottleneck;
} Frame;

/* `sectors` maps the Symbol of each array to its number. */
Frame *frame_schedule(const Hardware *hardware, const Computation *graph, GHashTable *sectors);

/* How many cycles the buffer on that input of `node` holds each value. */
int frame_delay(const Hardware *hardware, const Frame *frame, const Node *node, int input);

typedef struct {
    GPtrArray *graphs;     /* of Computation: one for each frame; NULL if the loop does not fit */
    GPtrArray *recurrence; /* of Node: in that case, the largest cycle */
    GHashTable *sectors;
    int passed;  /* values that go from frame to frame through memory */
    bool fewest; /* no cut has fewer frames */
    bool shared; /* some arrays of one frame share a sector, since no cut avoids that */
} Cut;

/* Adds the temporary arrays to the region's unit. */
Cut graph_cut(const Region *region, const Stmt *loop, const Hardware *hardware,
              const Computation *graph);

typedef struct {
    const Region *region;
    Hardware hardware;
    const Stmt *loop;          /* in the region */
    Verdict verdict;           /* whether it runs */
    const Computation *folded; /* NULL if its statements are not for this machine */
    LookAhead look_ahead;
    Cut cut;
    GPtrArray *frames;
    const Simulation *simulation; /* or NULL */
} Pipeline;

/* The region is of an innermost loop, and is transformed. */
Pipeline *pipeline_plan(Region *region, Hardware hardware);

/* The most that a frame uses. */
int pipeline_processors(const Pipeline *pipeline);
int pipeline_sectors(const Pipeline *pipeline);

/* N trips take per_trip*N + constant cycles, unless N is 0. */
typedef struct {
    int64_t per_trip, constant;
} Cycles;

Cycles frame_cycles(const Frame *frame);
Cycles pipeline_cycles(const Pipeline *pipeline);

/* Runs it cycle by cycle, and checks the values and the number of cycles. */
const Simulation *pipeline_simulate(const Pipeline *pipeline, Sample sample);
