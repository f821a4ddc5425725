/* A planned program as C. */
#pragma once

#include "backend/c/writer.h"
#include "support/diagnostic.h"

typedef struct {
    bool line_directives; /* debuggers and profilers show the Fortran lines */
    int fpe_traps;        /* libgfortran's bits for -ffpe-trap, set by a main program */
    int byte_order;       /* likewise for -fconvert: 0 native, 1 swapped, 2 big, 3 little */
    int record_marker;    /* likewise for -frecord-marker: its bytes, or 0 */
    /* Writes a loop that is marked as a vector loop. With NULL it is written as a plain one. */
    void (*write_vector_loop)(CWriter *writer, const Stmt *loop);
} COptions;

typedef struct {
    GString *text;
    GPtrArray *compile_flags; /* of strings: what the C compiler needs for this text */
    GPtrArray *link_flags;
    size_t *tails; /* for each unit, and one more: the bytes of `text` from its functions on */
} CFile;

/* NULL, having said why, if the program holds something that has no translation. */
CFile *c_translate(Arena *arena, Diagnostics *diagnostics, const Plan *plan,
                   const COptions *options);

/* Prototypes and COMMON blocks for callers in C and C++. `name` is that of the header's file. */
GString *c_header(Arena *arena, const Program *program, const char *name);
