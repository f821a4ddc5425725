/* Answers kept by their question, which is spelled as an array of int64_t. */
#pragma once

#include "support/arena.h"

GHashTable *memo_new(Arena *arena);
void *memo_find(GHashTable *memo, const GArray *question);               /* NULL if it is new */
void *memo_keep(GHashTable *memo, const GArray *question, void *answer); /* returns `answer` */
