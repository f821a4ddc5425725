/* The shapes of arrays and the lengths of strings, as they were on entry. */
#pragma once

#include "backend/c/state.h"

/* Each expression is constant, or names a variable that is set on entry. */
typedef struct {
    const Expr **lower;
    const Expr **stride; /* in elements */
    const Expr *size;    /* in elements; NULL if assumed */
    const Expr *length;  /* of a CHARACTER */
} Shape;

Shape *c_shape(CWriter *writer, const Symbol *symbol);

/* A scalar that the C needs and the source does not have. */
Symbol *c_made_symbol(CWriter *writer, const char *name, Type type);

/* The argument that gives the length of a CHARACTER dummy or result. */
const Symbol *c_hidden_length(CWriter *writer, const Symbol *symbol);

/* If `symbol` keeps a bound, a stride, a size or a length: of which variable. Otherwise NULL. */
const Symbol *c_bound_owner(const CWriter *writer, const Symbol *symbol);
