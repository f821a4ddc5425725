/* The IF, SELECT CASE and DO constructs, built on a stack. */
#pragma once

#include "frontend/semantics/body.h"

/* Reads a statement that opens, divides or closes a construct. Even a broken one does that much. */
void read_construct_statement(Body *body);

/* Reads EXIT or CYCLE. */
void read_loop_jump(Body *body, const Statement *statement);

/* Closes the loops that end on the label of the statement just read. */
void close_labelled_loops(Body *body);

/* At the end of the unit: reports those that are still open. */
void close_all_constructs(Body *body);

/* The variable of a DO or an implied DO, and its first value, last value and step. */
Name *resolve_loop_control(Scope *scope, const Syntax *variable, const Syntax *const bounds[3],
                           const Expr *control[3]);

/* The LOGICAL in the parentheses of the statement being read. */
const Expr *resolve_condition(Body *body);
