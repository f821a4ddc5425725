/* The front end's way in: Fortran text to typed program units. */
#pragma once

#include "frontend/ast.h"
#include "frontend/source/dialect.h"
#include "support/diagnostic.h"

/* Adds the file's units to `program`; returns false, having said why, if the text has errors.
 * `path` names the text in messages, gives its form and is where INCLUDE starts to look.
 * Branches that spell an IF, a CYCLE, an EXIT or a loop have become those. */
bool parse_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                  const char *text, size_t length, Program *program);

/* The same for several files, whose units may use each other's modules in any order. The program is
 * whole only when they are finished, which returns false if any has errors. */
typedef struct Sources Sources;

Sources *sources_new(Arena *arena, Diagnostics *diagnostics, Program *program);
void sources_add(Sources *sources, const Dialect *dialect, const char *path, const char *text,
                 size_t length);
bool sources_finish(Sources *sources);

Program *program_new(Arena *arena);
