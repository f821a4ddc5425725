/* Module files: NAME.mod holds the declarations of a module as Fortran text, which USE reads again.
 * Those of the modules that it uses come first, so one file is enough, and it changes when they do.
 */
#pragma once

#include "frontend/syntax.h"

typedef struct {
    const char *path, *text;
    Dialect dialect;
} ModuleText;

/* A statement, and the directives before it, in the form that a module file has them. */
const char *module_file_line(Arena *arena, const SourceStatement *source);

/* The part of a file that describes one module, and the file made of such parts. */
const char *module_file_section(Arena *arena, const Dialect *dialect, const GPtrArray *statements);
const char *module_file_text(Arena *arena, const GPtrArray *sections);

const char *module_file_name(Arena *arena, const char *module);

/* Looks in the current folder, in that of `user`, a source file, and in the dialect's. `copies`
 * keeps, from name to ModuleText, what files have said of other modules, which serves if these have
 * no file. Returns NULL, or why nothing was found and what to do. */
const char *module_file_find(Arena *arena, const char *module, const char *user,
                             const Dialect *dialect, GHashTable *copies, ModuleText *found);

/* What to say of a file that cannot be used as it is. */
const char *module_file_stale(Arena *arena, const char *path, const char *module);
