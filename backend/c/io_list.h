/* The items of READ and WRITE statements in C. */
#pragma once

#include "backend/c/state.h"

/* One item of the run-time library, such as `REAL(x)`. */
const char *c_io_item(CWriter *writer, const Expr *item);

/* All the statement's items, each after a comma, if one call can take them; otherwise NULL. */
const char *c_io_list(CWriter *writer, const Stmt *stmt);

/* Transfers them in as many calls and loops as it takes. Loops stop when `guard`, if any, fails. */
void c_write_transfers(CWriter *writer, const Stmt *stmt, const char *io, const char *guard);
