/* What the C that we write can use: C's own library, and the pieces of backend/runtime. */
#pragma once

#include "support/arena.h"

typedef struct Library Library;

Library *library_new(Arena *arena);

/* Whether a Fortran name cannot keep this spelling. With an underscore after it, any can. */
bool library_reserves(const Library *library, const char *name);
bool library_reserved_in_cpp(const char *name);

typedef struct {
    GPtrArray *headers; /* their names */
    GString *pieces;    /* each after those that it uses */
    GHashTable *done;
    bool libgfortran;
} Selection;

Selection *selection_new(Arena *arena, GString *pieces);

/* Adds what the names in `code` call for. */
void library_select(const Library *library, Selection *selection, const char *code);

bool c_mentions(const char *code, const char *name);
