/* Small data to run statements on: a first value for every cell, given or made up. */
#pragma once

#include "analysis/interpreter/cell.h"

typedef struct Data Data;

/* Suits each INTEGER to its use in `block`, which may be one loop of a routine: what ends a loop is
 * `size`, what starts or steps one is small, a leading dimension exceeds `size`, an index array
 * holds 1 to `size`, and an array of loop bounds rises. Other values are whole numbers of one
 * digit, so that sums are exact. Seed 0 gives the plainest data: positive, with unit steps. */
Data *data_new(Arena *arena, Block block, int size, int seed);

typedef enum { DUTY_NONE, DUTY_SIZE, DUTY_STEP, DUTY_OTHER } Duty;

Duty data_duty(const Data *data, const Symbol *integer); /* what it was found to be used for */

void data_give(Data *data, const Cell *cell, Constant value);
void data_fill(Data *data, const Symbol *array, Constant value); /* the cells not given */

void data_keep_small(Data *data, const Expr *expr); /* what it reads is at most 3: for factors */
void data_use_fractions(Data *data);                /* REALs go in quarters */

/* What was given; else the source's own initial value; else one that is made up. It depends on the
 * cell alone, not on the order of asking. */
Constant data_value(const Data *data, const Cell *cell);
