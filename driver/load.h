/* From the files on a command line to a program, and on to its C. */
#pragma once

#include "driver/options.h"

/* By its extension; "-" is. */
bool is_fortran_source(const char *path);

/* The file as it is. NULL, having said why, on failure. */
GString *load_bytes(Arena *arena, const char *path);

/* The file's text, through cpp if it needs that or `force_cpp` holds. NULL, having said why, on
 * failure. */
GString *load_text(const Options *options, const char *path, bool force_cpp);

/* The units of all these files. Prints the diagnostics; returns NULL if any is an error. */
Program *load_program(const Options *options, const GPtrArray *paths);

/* Shows its progress on a terminal. */
Plan *plan_loaded(const Options *options, const Program *program);

/* Rewrites the program for --mpi. Prints the diagnostics; returns its notes, or NULL. */
GPtrArray *distribute_loaded(const Options *options, const Program *program);

/* Plans and translates. Prints the diagnostics; returns NULL if any is an error. */
CFile *translate_program(const Options *options, const Program *program);
CFile *translate_plan(const Options *options, const Plan *plan);

/* The same for the C compiler's eyes only: with the Fortran's lines, for run-time errors. */
CFile *translate_for_compiler(const Options *options, const Program *program);
