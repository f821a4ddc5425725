/* A piece that overwrites what it reads can be run again only from a copy. */
#pragma once

#include "transforms/vector/cutter.h"

/* Statements for a piece whose bounds are set. */
typedef struct {
    Block save, restore;
} Undo;

/* `stores` is of Value. The copies are as long as the loop. */
Undo undo_of(const Cutter *cutter, const GPtrArray *stores);
