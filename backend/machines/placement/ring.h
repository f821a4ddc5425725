/* A ring of memory modules. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int modules; /* 0 for any number */
    int block;   /* positions in a row on one module: 1 is cyclic, and 0 one block to a module */
} Ring;

/* The shift that brings every position back to its own module; 0 if none is known to. */
int64_t ring_period(Ring ring);
bool shift_is_free(int64_t shift, int64_t period);

int ring_module(Ring ring, int64_t position); /* of a ring with both numbers */
