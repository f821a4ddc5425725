/* Rectangular arrays in one rank's memory, and gfortran's descriptors of them. */
#pragma once

#include "backend/runtime/mpi/layout.h"

typedef struct {
    char *base;
    ptrdiff_t offset;
    size_t size;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, lower, upper;
    } dimensions[];
} View;

/* `first` is the element whose coordinates are `origin`. */
typedef struct {
    char *first;
    long rank, size;
    long origin[MOST_DIMENSIONS], extent[MOST_DIMENSIONS];
    long stride[MOST_DIMENSIONS]; /* in bytes */
} Box;

/* Sets the strides of a box whose elements are to be adjacent. Returns their bytes. */
INTERNAL size_t box_pack(Box *box);
INTERNAL bool box_is_packed(const Box *box);
INTERNAL char *box_element(const Box *box, const long *coordinates);

/* The box of a view, with its coordinates from 0. */
INTERNAL Box box_of_view(const View *view);

/* Has a view show a packed box, with the coordinates as its subscripts. */
INTERNAL void box_show(const Box *box, View *view);

/* `count` coordinates of one box along one dimension, and as many of another. */
typedef struct {
    long start[2], step[2], count;
} Run;

typedef struct {
    Run *items;
    long count;
} Runs;

/* Adds a run, or lengthens the last. */
INTERNAL void runs_add(Runs *runs, Run run);

/* What is done with `count` elements of `size` bytes, which lie `step` bytes apart. */
typedef struct {
    char *to, *from;
    long to_step, from_step, count, size;
} Row;
typedef void RowAction(const Row *row, const void *data);
INTERNAL void row_copy(const Row *row, const void *unused);

/* One end of a move: a box, with the side of the runs that has its coordinates; or, with no box, a
 * message that holds the elements in order. */
typedef struct {
    const Box *box;
    int side;
    char *message;
} End;

/* Acts on the elements that the runs of all dimensions pick. */
INTERNAL void move_elements(const Runs *runs, End to, End from, RowAction *act, const void *data);

/* Copies the elements that have the same coordinates in both. */
INTERNAL void box_copy(const Box *to, const Box *from);
