/* Variables and elements in C. */
#pragma once

#include "backend/c/state.h"

/* The lvalue of a numeric or LOGICAL variable or element: to be read, or only stored to. */
const char *c_lvalue(CWriter *writer, const Expr *designator);
const char *c_target(CWriter *writer, const Expr *designator);

/* Its lvalue for taking an address, which is never volatile. */
const char *c_place(CWriter *writer, const Expr *designator);

/* The same for any designator; for an element of a CHARACTER array, its start. */
const char *c_any_place(CWriter *writer, const Expr *designator, bool read);

/* The lvalue of what the function in hand has under the symbol's name. */
const char *c_own_place(CWriter *writer, const Symbol *scalar, bool read);

/* A pointer to an element or to a whole array, of any type. */
const char *c_start(CWriter *writer, const Expr *reference);

const char *c_subscript(CWriter *writer, const Expr *subscript);
const Expr *c_index_from_zero(Arena *arena, const Expr *subscript, const Expr *lower);

/* A pointer to the start of an array or a string, or to a dummy procedure. */
const char *c_base(CWriter *writer, const Symbol *symbol);

/* A name for the value of `expr`, which a prepared line evaluates once. Not for strings. */
const Expr *c_hoist(CWriter *writer, const Expr *expr, const char *stem);

/* A variable that the caller declares in a prepared line. */
const Symbol *c_prepared_symbol(CWriter *writer, const char *stem, Type type);

/* The same value, and if it is a designator the same place, with any effects hoisted. */
const Expr *c_without_effects(CWriter *writer, const Expr *expr);
