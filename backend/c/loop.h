/* Loops in C, and the ways out of them. */
#pragma once

#include "backend/c/state.h"

void c_do_statement(CWriter *writer, const Stmt *stmt);
void c_while_statement(CWriter *writer, const Stmt *stmt);
void c_exit_statement(CWriter *writer, const Stmt *stmt); /* EXIT or CYCLE */

/* Opens the `for` of a DO statement or an implied DO, `node`. It also ends when `guard`, which may
 * be NULL, is false. */
void c_open_for(CWriter *writer, const Loop *loop, const void *node, const char *guard);

/* Within a C switch, `break` does not leave the loop. */
void c_enter_switch(CWriter *writer);
void c_leave_switch(CWriter *writer);
