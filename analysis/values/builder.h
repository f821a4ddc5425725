/* What the parts of if-conversion share: statements, expressions and memory. */
#pragma once

#include "analysis/values/trip.h"

typedef struct {
    const Value *value;  /* NULL until the trip assigns the scalar */
    const Expr *formula; /* for an INTEGER, as in Subscript */
} Binding;

/* A way through the body, up to the present statement. */
typedef struct {
    const Value *condition; /* under which a trip takes it; NULL if none does */
    Binding *bindings;      /* by position in Trip.written */
    GPtrArray *known;       /* of Value: the loads and stores that show what memory holds */
} Path;

typedef struct {
    const Region *region;
    Arena *arena;
    TripOptions options;
    Trip *trip;
    ValueGraph *graph;
    Path path;
    GArray *cycled;     /* of Path: those that ended in a CYCLE */
    Value **carried;    /* by position in Trip.written; NULL until needed */
    GPtrArray *varying; /* of Symbol: Trip.written, less the variables of open inner loops */
    GPtrArray *unread;  /* of Value: stores that no load can have seen yet */
    int depth;          /* of open VALUE_BEGINs */
} Builder;

/* Records the first obstacle. Returns a placeholder, so that callers need not test. */
const Value *builder_refuse(Builder *builder, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The present value of the scalar at that position in Trip.written. */
const Value *builder_scalar(Builder *builder, const Path *path, int position);

/* Its value when the trip starts, in its stored form. */
const Value *builder_carried(Builder *builder, int position);

/* -1 if the loop does not write the variable. */
int builder_position(const Builder *builder, const Symbol *variable);

/* A LOGICAL as the INTEGER that memory and carried scalars hold, and back. */
const Value *stored_form(ValueGraph *graph, const Value *value);
const Value *computed_form(ValueGraph *graph, Type type, const Value *stored);

/* ---- Expressions. They and memory call each other, since a subscript is an expression. ---- */

const Value *value_of(Builder *builder, const Expr *expr);

/* `expr` in terms of what the trip starts with; NULL if it reads what the trip computes. */
const Expr *formula_of(Builder *builder, const Expr *expr);

/* Its formula, if that is the same in every lane; else NULL. */
const Expr *uniform_of(Builder *builder, const Expr *expr);

/* ---- Memory ---- */

const Value *memory_load(Builder *builder, const Expr *element, int part);
void memory_store(Builder *builder, const Expr *element, const Value *value,
                  const Value *imaginary);

/* Joins the arms of an IF into the builder's path, which is the one from before the IF. */
void memory_merge(Builder *builder, const Value *condition, const Path *then,
                  const Path *otherwise);

/* At the edges of an inner loop. */
void memory_forget(Builder *builder);
