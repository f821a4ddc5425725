/* Making AST nodes. */
#pragma once

#include "frontend/ast.h"

/* ---- Types ---- */

bool type_equal(Type a, Type b);
int64_t type_size(Type type);     /* in bytes; -1 for a CHARACTER whose length is not constant */
Type type_common(Type a, Type b); /* to which an operator converts its operands */
Type type_part(Type type);        /* of a COMPLEX; any other type is its own */

Type record_type(const Record *record); /* its kind is 1 */
bool type_owns_memory(Type type);       /* it has ALLOCATABLE components */

int64_t type_largest(Type type);           /* of an INTEGER: HUGE */
bool type_holds(Type type, int64_t value); /* it lies from -HUGE to HUGE */

Operator operator_opposite(Operator comparison); /* >= for <, though a NaN fails both */

/* ---- Expressions. A node takes its span from its operands. ---- */

/* Copies `operands`. The caller fills in the symbol, operator or value. */
Expr *expr_new(Arena *arena, ExprKind kind, Type type, int count, const Expr *const *operands);

const Expr *expr_integer(Arena *arena, Type type, int64_t value);
const Expr *expr_real(Arena *arena, Type type, double value);
const Expr *expr_logical(Arena *arena, bool value);
const Expr *expr_name(Arena *arena, const Symbol *symbol);
const Expr *expr_element(Arena *arena, const Symbol *array, const Expr *const *subscripts);
const Expr *expr_parens(Arena *arena, const Expr *inner);
const Expr *expr_convert(Arena *arena, Type type, const Expr *value); /* `value`, if of that type */
const Expr *expr_intrinsic(Arena *arena, Intrinsic intrinsic, Type type, int count,
                           const Expr *const *arguments);

/* These convert operands as Fortran does. They fold INTEGER and LOGICAL constants and identities
 * (N + 0, 1*N, (N - 1) + 2, .TRUE. .AND. L), and never touch REAL arithmetic. */
const Expr *expr_unary(Arena *arena, Operator op, const Expr *operand);
const Expr *expr_binary(Arena *arena, Operator op, const Expr *left, const Expr *right);
const Expr *expr_plus(Arena *arena, const Expr *value, int64_t offset);
const Expr *expr_min(Arena *arena, const Expr *a, const Expr *b);
const Expr *expr_max(Arena *arena, const Expr *a, const Expr *b);

/* Whether `selector` lies in one of the ranges of a CASE that is not the default. */
const Expr *case_test(Arena *arena, const Expr *selector, const Case *arm);

/* The number of trips of an INTEGER loop; zero or negative if it makes none. */
const Expr *loop_trips(Arena *arena, const Loop *loop);

/* ---- Statements ---- */

/* `from`, which may be NULL, gives the span and the origin. */
Stmt *stmt_new(Arena *arena, StmtKind kind, const Stmt *from);
Stmt *stmt_assign(Arena *arena, const Stmt *from, const Expr *target, const Expr *value);
Stmt *stmt_set(Arena *arena, const Stmt *from, const Symbol *scalar, const Expr *value);
Stmt *stmt_if(Arena *arena, const Stmt *from, const Expr *condition, Block then, Block otherwise);
Stmt *stmt_do(Arena *arena, const Stmt *from, Loop loop);
Stmt *stmt_openmp(Arena *arena, OpenMpKind kind, Block body); /* with no clauses */

/* The source's statement behind this one: its origin, or itself. */
const Stmt *stmt_source(const Stmt *stmt);

#define NO_STATEMENTS ((Block){NULL, 0, 0})
Block block_of(Arena *arena, Stmt *stmt);
void block_add(Arena *arena, Block *block, Stmt *stmt);
void block_append(Arena *arena, Block *block, Block more);

/* ---- Symbols ---- */

/* A text made from the name of a part, such as `P%X` or `UBOUND(A,1)`, as an identifier. */
const char *plain_name(Arena *arena, const char *text);

/* A new local of `unit`, named `stem` or, if that is taken, `stem` and a number. */
Symbol *unit_temporary(Arena *arena, Unit *unit, const char *stem, Type type);

/* How many elements it has: 1 for a scalar, -1 if its bounds are not all constant. */
int64_t symbol_elements(const Symbol *symbol);

bool symbol_in_common(const Symbol *symbol);
