/* What the interpreter's files share. */
#pragma once

#include "analysis/interpreter/interpreter.h"

/* Returns false, for the caller to pass on. */
bool interpreter_refuse(Interpreter *run, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Starts one execution of a statement. False if that is one too many. */
bool interpreter_step(Interpreter *run, const Stmt *stmt);

void interpreter_store(Interpreter *run, const Expr *reference, const Cell *cell, Constant value);
