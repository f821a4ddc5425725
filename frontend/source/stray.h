/* Characters that may stand only in comments and strings. */
#pragma once

#include "support/arena.h"

/* The message for the one that `text` starts with. */
const char *character_complaint(Arena *arena, const char *text);
