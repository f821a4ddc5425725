/* The variables that cut a loop into pieces, and shorthand for the statements that use them. */
#pragma once

#include "transforms/vector/loop.h"

enum { MOST_PIECES = 256 };

typedef struct {
    Arena *arena;
    const Region *region;
    const Stmt *loop;
    GArray *states; /* of State */
    const Symbol *trips, *size, *pieces, *piece, *first, *last;
    Helper *helper;
    Stmt *totals;             /* the loop of the first pass, or NULL */
    const Overhang *overhang; /* or NULL */
    const VectorLoop *vector;
    const Symbol *spoilt; /* in a contest: whether a NaN has been the extremum */
} Cutter;

const Expr *cut_name(const Cutter *cutter, const Symbol *symbol);
const Expr *cut_number(const Cutter *cutter, int64_t value);
const Expr *cut_of_piece(const Cutter *cutter, const Symbol *array);
void cut_assign(const Cutter *cutter, Block *block, const Expr *target, const Expr *value);
void cut_set(const Cutter *cutter, Block *block, const Symbol *scalar, const Expr *value);
const Symbol *cut_temporary(const Cutter *cutter, const char *stem, Type type);
void cut_set_bounds(const Cutter *cutter, Block *block);
Stmt *cut_count_up(const Cutter *cutter, const Symbol *variable, const Expr *from,
                   const Expr *below, Block body);
Stmt *cut_each_piece(const Cutter *cutter, Block body);

/* An array of the model's type, named after it; from 0, unless bounds are given. */
const Symbol *cut_array(const Cutter *cutter, const Symbol *model, const char *suffix,
                        int64_t size);
const Symbol *cut_array_between(const Cutter *cutter, const Symbol *model, const char *suffix,
                                const Expr *lower, const Expr *upper);
