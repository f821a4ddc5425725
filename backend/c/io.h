/* I/O statements in C. */
#pragma once

#include "backend/c/state.h"

void c_io_statement(CWriter *writer, const Stmt *stmt);
