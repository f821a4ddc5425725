/* CHARACTER expressions in C: a pointer and a length. */
#pragma once

#include "backend/c/expr.h"

/* Its parts have no effects, and may be written more than once. */
typedef struct {
    const char *start;
    const char *length;
    const char *first; /* its first character, as an lvalue if the string is one */
    int64_t constant;  /* the length; -1 if it is not constant */
    bool may_be_negative;
} Text;

/* What needs room of its own is made by prepared lines. */
Text c_text(CWriter *writer, const Expr *expr);
Text c_text_copy(CWriter *writer, const Expr *expr);

const char *c_text_length(CWriter *writer, Text text);      /* primary, and never negative */
const char *c_text_pair(CWriter *writer, const Expr *expr); /* `start, length` */

/* A name for the value of a call of a CHARACTER function. */
const Expr *c_hoist_text(CWriter *writer, const Expr *call);

/* A name for room that prepared lines declare, for a string of that type. */
const Expr *c_text_buffer(CWriter *writer, const char *stem, Type type);

const char *c_text_assignment(CWriter *writer, const Expr *target, const Expr *value);
const char *c_text_reassignment(CWriter *writer, const Expr *target, const Expr *value); /* LEN=: */
Code c_compare_texts(CWriter *writer, const Expr *comparison);
