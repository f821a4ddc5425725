/* Turning jumps to the end of a block into IF and ELSE. */
#pragma once

#include "frontend/ast.h"

/* `jump` is STMT_CYCLE for the body of a loop, STMT_RETURN for that of a unit. False if one stands
 * within an inner loop, or if they are so many that the copies would swell the block. */
bool block_can_lose_jumps(Block block, StmtKind jump);

/* SELECT CASE becomes IF and ELSE too, where it can. */
Block block_without_jumps(Arena *arena, Block block, StmtKind jump);
