/* Random sentences of a weighted grammar. data/routines.grammar describes the notation. */
#pragma once

#include "support/arena.h"

typedef struct Grammar Grammar;

typedef struct {
    const char *text;
    GPtrArray *marks; /* the names of the `<!mark>`s that it passed */
} Sentence;

Grammar *grammar_read(Arena *arena, const char *text);

/* Expands the rule `start`. A `plain` sentence uses no alternative that is marked with `~`. */
Sentence grammar_generate(const Grammar *grammar, const char *start, unsigned seed, bool plain);
