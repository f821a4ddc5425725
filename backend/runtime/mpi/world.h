/* The ranks that run the program together. */
#pragma once

#include "backend/runtime/mpi/calls.h"

#include <mpi.h>

/* The files of the runtime are compiled as one, in which this is `static`. */
#ifndef INTERNAL
#define INTERNAL
#endif

enum { TAG_ELEMENTS, TAG_CARRIED };

typedef struct {
    MPI_Comm ranks;
    int rank, size;
} Team;

/* All the ranks; but this one alone within a distributed loop or an extrinsic procedure. */
INTERNAL Team team(void);
INTERNAL Team whole_team(void);

/* Ends the program on every rank. */
INTERNAL _Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Neither returns without the memory, which `zeroed` aligns for any vector. */
INTERNAL void *zeroed(size_t bytes) __attribute__((returns_nonnull));
INTERNAL void *resized(void *memory, size_t bytes) __attribute__((returns_nonnull));
INTERNAL void free_zeroed(void *memory);

INTERNAL void broadcast(void *bytes, size_t size, int root);

static inline long lesser(long a, long b)
{
    return a < b ? a : b;
}

static inline long greater(long a, long b)
{
    return a > b ? a : b;
}
