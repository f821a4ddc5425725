/* What the parts of the Fortran printer share. */
#pragma once

#include "frontend/print.h"

typedef struct {
    Arena *arena;
    GString *out;
    int indent;       /* in columns */
    GPtrArray *loops; /* the names of the loops around the statement, NULL where they have none */
    int names;        /* how many loops have been named */
} Printer;

enum { INDENT = 2 };

/* One statement, continued over as many lines as it needs. */
void print_line(Printer *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void print_labelled(Printer *printer, int label, const char *text);
void print_comments(Printer *printer, const char *comments);

void print_block(Printer *printer, Block block);
void print_declaration(Printer *printer, const Symbol *symbol);

/* `count` expressions with commas between them. */
const char *fortran_list(Arena *arena, const Expr *const *items, int count);
const char *fortran_subscripts(Arena *arena, const Expr *const *items, int count); /* no blanks */

const char *fortran_reference(Arena *arena, const Expr *reference);
const char *fortran_structure(Arena *arena, const Expr *structure);

/* NULL for an intrinsic that is written as any other. */
const char *fortran_memory(Arena *arena, const Expr *call);

const char *fortran_names(Arena *arena, const GPtrArray *symbols); /* NULL is `*` */
const char *fortran_heading(Arena *arena, const char *keyword, const Entry *entry);
