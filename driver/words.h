/* A command line is a list of strings. */
#pragma once

#include "support/arena.h"

void words_add(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;
void words_extend(GPtrArray *words, const GPtrArray *more);
void words_add_all(GPtrArray *words, char **more); /* which ends with NULL, or is NULL */

/* Appends the words of `text`, split as sh would. False if it has none, or an open quotation. */
bool words_split(Arena *arena, GPtrArray *words, const char *text);
