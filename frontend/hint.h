/* Guesses at what was meant by a statement that does not parse. */
#pragma once

#include "frontend/source/reader.h"

/* "; " and the likely cause, to follow the message; or "". */
const char *statement_hint(Arena *arena, const SourceStatement *source);

/* In the plural, the feature of a later standard that the statement uses; or NULL. */
const char *later_feature(const SourceStatement *source);
