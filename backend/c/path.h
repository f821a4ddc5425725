/* The way to a component, or through a pointer or a descriptor, from the variable that holds it. */
#pragma once

#include "backend/c/state.h"

/* Whether the function in hand has the symbol as an ordinary variable, and needs no path to it. */
bool c_is_unpacked(const CWriter *writer, const Symbol *symbol);

/* What a name or an element stands for: an lvalue, or for a CHARACTER its start. */
const char *c_path(CWriter *writer, const Expr *reference, bool read);

/* The lvalue of the descriptor, pointer, array or scalar that holds what is referred to. */
const char *c_holder(CWriter *writer, const Expr *reference);

/* A pointer to the first element of a whole array. */
const char *c_path_start(CWriter *writer, const Expr *whole);

/* In elements, for one of the dimensions of a reference's symbol. */
const char *c_path_stride(CWriter *writer, const Expr *reference, int dimension);

/* The length of a CHARACTER reference. */
const Expr *c_length(CWriter *writer, const Expr *reference);

/* What the name of a part's own variable is made from. */
const char *c_part_stem(CWriter *writer, const Symbol *symbol);
