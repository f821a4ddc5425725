/* A command line's operands as one executable or shared library. */
#pragma once

#include "driver/options.h"

/* The Fortran sources are planned together, so that a loop can see into the routines it calls.
 * False, having said why, on failure. */
bool executable_build(const Options *options, const char *output);

bool has_main_program(const Program *program);
