/* Types and constants in C. */
#pragma once

#include "backend/c/state.h"

/* Literals, which start with `-` if they are negative. */
const char *c_integer(CWriter *writer, int64_t value, int kind);
const char *c_real(CWriter *writer, double value, int kind);
const char *c_character(CWriter *writer, char value);

/* `length` of the bytes, and blanks after them up to `padded`. A long one is written in parts. */
const char *c_string(CWriter *writer, const char *bytes, int64_t length, int64_t padded);
const char *c_quoted(CWriter *writer, const char *text); /* in one part */
