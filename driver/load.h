/* From the files on a command line to a program. */
#pragma once

#include "driver/options.h"

/* By its extension; "-" is both. */
bool is_fragment_path(const char *path);
bool is_fortran_source(const char *path);

/* Whether this word of the link line is one. */
bool is_source_operand(const Options *options, const char *word);

/* The file as it is. NULL, having said why, on failure. */
GString *load_bytes(Arena *arena, const char *path);

/* The file's text, through cpp if it needs that or `force_cpp` holds. NULL, having said why, on
 * failure. */
GString *load_text(const Options *options, const char *path, bool force_cpp);

/* The units of all these files. Prints the diagnostics; returns NULL if any is an error. */
Program *load_program(const Options *options, const GPtrArray *paths);
