/* The size and the speed of a reconfigurable pipeline. */
#pragma once

#include "backend/machines/pipeline/graph.h"

typedef enum {
    LATENCY_READ,
    LATENCY_WRITE,
    LATENCY_ADD,
    LATENCY_MULTIPLY,
    LATENCY_DIVIDE,
    LATENCY_LOGIC,
    LATENCY_FUNCTION,
    LATENCY_SWITCH,
    LATENCIES,
} Latency;

typedef struct {
    int processors, sectors; /* 0 for as many as it needs */
    int latencies[LATENCIES];
    int look_ahead; /* in trips; 0 for none */
} Hardware;

#define USUAL_HARDWARE ((Hardware){.latencies = {1, 1, 2, 3, 8, 1, 12, 100}})

const char *latency_name(Latency latency);
int node_latency(const Hardware *hardware, const Node *node);
