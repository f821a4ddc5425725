/* From a program to its plan and its C. */
#pragma once

#include "driver/options.h"

/* Shows its progress on a terminal. */
Plan *plan_loaded(const Options *options, const Program *program);

/* Rewrites the program for --mpi. Prints the diagnostics; returns its notes, or NULL. */
GPtrArray *distribute_loaded(const Options *options, const Program *program);

/* Plans and translates. Prints the diagnostics; returns NULL if any is an error. */
CFile *translate_program(const Options *options, const Program *program);
CFile *translate_plan(const Options *options, const Plan *plan);

/* The same for the C compiler's eyes only: with the Fortran's lines, for run-time errors. */
CFile *translate_for_compiler(const Options *options, const Program *program);
