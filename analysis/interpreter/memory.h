/* The cells of one run. Arrays have no bounds here: any element is there when it is asked for. */
#pragma once

#include "analysis/interpreter/data.h"

typedef struct Memory Memory;

/* A cell that has not been written has its value from `data`, which many runs may share. */
Memory *memory_new(Arena *arena, const Data *data);

Constant memory_read(const Memory *memory, const Cell *cell);
void memory_write(Memory *memory, const Cell *cell, Constant value);

/* The last value of a DO variable, or an array's bound: it can be read, but is not listed or
 * compared. */
void memory_preset(Memory *memory, const Symbol *variable, Constant value);

/* Of Cell, in the order of their first writes. */
const GPtrArray *memory_written(const Memory *memory);

/* The first cell that either run wrote and that ends with two values, or NULL. Only variables that
 * have the name of one of `symbols` count; if that is NULL, all but the transforms' temporaries. */
const Cell *memory_difference(const Memory *a, const Memory *b, const GPtrArray *symbols,
                              Leeway leeway);
