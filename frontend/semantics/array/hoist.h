/* What an expression needs done around its statement: the loop of a SUM before it, the release of a
 * temporary after it. */
#pragma once

#include "frontend/semantics/scope.h"

/* Has a statement run before the one being read. Fails where none can. */
void hoist(Scope *scope, Stmt *stmt, Span span);
void hoist_all(Scope *scope, Block block, Span span);

/* Has a statement run after the one being read, before those that were asked for earlier. */
void hoist_release(Scope *scope, Stmt *stmt);

/* A new variable, with room for a string whose length is known only at run time. */
const Expr *hoisted_scalar(Scope *scope, const char *stem, Type type);

/* A variable that gets the value in a hoisted statement. */
const Expr *hoisted_value(Scope *scope, const char *stem, const Expr *value);

/* The scalar, with what it has hoisted released before its statement, which may be a branch. */
const Expr *settled(Scope *scope, const Expr *value);

/* Whether evaluating it twice could differ from evaluating it once. */
bool has_effects(const Expr *expr);

/* The value, hoisted if it has effects. */
const Expr *evaluated_once(Scope *scope, const Expr *value);

/* Hoists the scalar parts of an element that must be evaluated just once: calls, and reads of
 * storage that `written`, which may be NULL, shares. */
const Expr *hoist_scalars(Scope *scope, const Expr *expr, const Symbol *written);

/* Hoists every scalar variable in a section's subscripts, for a call that might change them. */
const Expr *hoist_variables(Scope *scope, const Expr *section);

/* Catches what is hoisted from `frame_open` to `frame_close`, which takes what the first returned
 * and returns what it caught. */
typedef struct {
    Block before, after;
    bool may_hoist;
} Frame;

Frame frame_open(Scope *scope);
Frame frame_close(Scope *scope, Frame outer);
Block frame_around(Scope *scope, Frame frame, Block own);
Block frame_statements(Scope *scope, Frame frame); /* a CONTINUE, if it has none */
bool frame_is_empty(Frame frame);

/* Hoists what a frame has caught after all. */
void frame_spill(Scope *scope, Frame frame, Span span);
