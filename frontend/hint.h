/* Guesses at what was meant by a statement that does not parse. */
#pragma once

#include "frontend/source/reader.h"

/* "; " and the likely cause, to follow the message; or "". */
const char *statement_hint(Arena *arena, const SourceStatement *source);

/* The message for a character that is not Fortran's, which starts at `at` in the text. */
const char *character_complaint(Arena *arena, const SourceStatement *source, int at);
