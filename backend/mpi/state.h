/* What the files of the MPI back end share while they rewrite a unit. */
#pragma once

#include "analysis/access.h"
#include "backend/mpi/distribute.h"
#include "frontend/build.h"
#include "frontend/mapping.h"
#include "frontend/part.h"
#include "frontend/walk.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const PlanOptions *options;
    Facts *facts;
    GPtrArray *notes;

    Unit *unit;
    GHashTable *maps;     /* an array or a template to the variable that holds its map */
    GHashTable *views;    /* an array to the list of its views */
    GHashTable *mappings; /* to the last that the text has given it, where that is a new one */
    Block releases;       /* to run before a RETURN */
    int last_label;

    Region *region; /* of the outermost loop around the statement in hand; or NULL */
    Span span;      /* of that statement */
    bool clarified; /* its subscripts are as plain as they can be made */
} Spmd;

/* ---- Calls of backend/runtime/mpi/calls.h. A variable goes by address; lists end with NULL. ----
 */

const Expr *runtime_list(Spmd *spmd, Type type, const char *name, const GPtrArray *arguments);
const Expr *runtime(Spmd *spmd, Type type, const char *name, ...) G_GNUC_NULL_TERMINATED;
void emit_list(Spmd *spmd, Block *out, const char *name, const GPtrArray *arguments);
void emit(Spmd *spmd, Block *out, const char *name, ...) G_GNUC_NULL_TERMINATED;
GPtrArray *expr_list(Spmd *spmd, ...) G_GNUC_NULL_TERMINATED;

/* Adds a call for each scalar, with its address and its size. */
void emit_for_each(Spmd *spmd, const char *function, const GPtrArray *scalars, Block *out);

/* Puts the call before the others: what was made last is released first. */
void emit_first(Spmd *spmd, Block *block, const char *name, const Expr *argument);

/* Their arguments. */
const Expr *by_value(Spmd *spmd, const Expr *value);
const Expr *number(Spmd *spmd, int64_t value);
const Expr *quoted_text(Spmd *spmd, const char *text);
const Expr *c_word(Spmd *spmd, const char *text);    /* a macro or a type, as it is */
const Expr *map_of(Spmd *spmd, const Symbol *array); /* as the runtime knows it */
const Expr *descriptor_of(Spmd *spmd, const Symbol *dynamic);
const Expr *all_of(Spmd *spmd, const Expr *array);
const Expr *size_in_bytes(Spmd *spmd, const Expr *scalar);
const Expr *type_code(Spmd *spmd, Type type);

/* ---- Statements, which take the span of the one in hand ---- */

void add_stmt(Spmd *spmd, Block *out, Stmt *stmt);
void add_set(Spmd *spmd, Block *out, const Symbol *scalar, const Expr *value);
void add_if(Spmd *spmd, Block *out, const Expr *condition, Block then, Block otherwise);
const Expr *name_expr(Spmd *spmd, const Symbol *symbol);
Symbol *made_variable(Spmd *spmd, const char *stem, const char *suffix, Type type);

/* An allocatable array of the unit, into which the runtime points. */
Symbol *new_view(Spmd *spmd, const char *stem, Type type, int rank);

/* The one for the array's window of this number within a statement. */
const Symbol *view_of(Spmd *spmd, const Symbol *array, guint number);

/* ---- Questions ---- */

bool expr_is_mapped(const Expr *expr); /* a reference to a distributed array */
bool expr_has_mapped(const Expr *expr);
bool stmt_has_mapped(const Stmt *stmt); /* in its own expressions */
bool block_has_mapped(Block block);

/* The dummy of a call's argument; NULL if the procedure's interface is not known. */
const Symbol *dummy_for(const Spmd *spmd, const Expr *call, int index);

/* ---- Notes ---- */

Note *add_note(Spmd *spmd, Sharing sharing, const char *how);

/* Of all the variable, unless the caller says which elements. */
Message *add_message(Note *note, MessageKind kind, Moment when, const Symbol *variable,
                     const char *cost);
