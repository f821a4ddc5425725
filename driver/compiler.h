/* The C compiler: $CC, or else cc. On failure each function says why, and returns false or NULL. */
#pragma once

#include "driver/options.h"

/* The text of the macros that it predefines under the machine flags. */
const char *compiler_macros(const Options *options);
bool macros_define(const char *macros, const char *name);

/* Makes an object, or assembly if that is the goal. */
bool compiler_compile(const Options *options, const CFile *file, const char *output);

/* The same for an operand that is not Fortran. */
bool compiler_compile_other(const Options *options, const char *path, const char *output);

/* `inputs` are objects, libraries, C sources and the linker's flags. */
bool compiler_link(const Options *options, const GPtrArray *inputs, const char *output);

/* Prints the libraries that doall's objects need. */
bool compiler_print_libraries(const Options *options);

/* Lets the compiler answer a flag such as -dumpmachine. */
bool compiler_ask(const Options *options);
