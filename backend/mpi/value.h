/* Single elements of distributed arrays, outside any nest. */
#pragma once

#include "backend/mpi/state.h"

/* `expr`, with each such element in it sent by its owner to every rank. */
const Expr *with_elements_fetched(Spmd *spmd, const Expr *expr);

/* The same as an ExprRewriter. */
const Expr *fetch_element(const Expr *expr, void *data);

/* Has the owner store a value, all of whose elements are fetched already. */
void emit_store(Spmd *spmd, const Expr *element, const Expr *value, Block *out);
