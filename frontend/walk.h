/* Reading, comparing, copying and rewriting AST nodes. */
#pragma once

#include "frontend/ast.h"

/* ---- Expressions ---- */

const Expr *expr_bare(const Expr *expr); /* without the parentheses around it */
bool expr_equal(const Expr *a, const Expr *b);
bool expr_mentions(const Expr *expr, const Symbol *symbol);
bool expr_has(const Expr *expr, ExprKind kind); /* at any depth */
bool expr_divides(const Expr *expr);            /* it is /, MOD or MODULO, by its second operand */

static inline bool expr_is_reference(const Expr *expr)
{
    return expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT || expr->kind == EXPR_WHOLE ||
           expr->kind == EXPR_SECTION;
}

/* Whether it has more nodes than that, with those of the statement functions that it calls. A
 * shared node counts each time, but the counting stops there. */
bool expr_is_larger(const Expr *expr, int nodes);

bool operator_compares(Operator op);

/* Arithmetic, or a comparison that gives 0 or 1. False on overflow or division by zero. */
bool integer_operation(Operator op, int64_t a, int64_t b, int64_t *value);

/* Whether it is an INTEGER constant expression, PARAMETERs included, and if so its value. */
bool expr_integer_value(const Expr *expr, int64_t *value);
bool expr_is_integer_constant(const Expr *expr);
bool expr_is_integer(const Expr *expr, int64_t value);
bool expr_is_zero(const Expr *expr); /* an INTEGER or REAL constant, but not -0.0 */

/* X, of a REAL `0 - X` or `-X + 0` in which X is an ABS or a converted INTEGER; or NULL. gfortran
 * computes -X, and so a negative zero. */
const Expr *expr_taken_from_zero(const Expr *expr);

/* Whether its subscripts are constants within constant bounds. */
bool element_is_within_bounds(const Expr *element);

/* Visits a node, and then its operands if the visitor returns true. */
typedef bool ExprVisitor(const Expr *expr, void *data);
void expr_walk(const Expr *expr, ExprVisitor *visit, void *data);

/* A rewriter returns a node's replacement, or NULL to have the node's operands rewritten instead.
 * Nodes in which nothing changed are shared with the original. */
typedef const Expr *ExprRewriter(const Expr *expr, void *data);
const Expr *expr_rewrite(Arena *arena, const Expr *expr, ExprRewriter *rewrite, void *data);
const Expr *expr_rewrite_operands(Arena *arena, const Expr *expr, ExprRewriter *rewrite,
                                  void *data);
const Expr *expr_substitute(Arena *arena, const Expr *expr, const Symbol *scalar,
                            const Expr *value);

/* The expression of a statement function, with `arguments` in the places of its dummies. */
const Expr *statement_function_value(Arena *arena, const Symbol *function, const Expr **arguments);

/* ---- Statements ---- */

/* The blocks directly within a statement: NULL after the last. */
Block *stmt_block(const Stmt *stmt, int index);

Block block_slice(Block block, int start, int end); /* shares the items from `start` up to `end` */

/* Of an I/O statement; NULL if it has none with that keyword. */
const IoSpecifier *stmt_specifier(const Stmt *stmt, const char *keyword);

/* Visits each statement in order, and then those within it if the visitor returns true. */
typedef bool StmtVisitor(Stmt *stmt, void *data);
void block_walk(Block block, StmtVisitor *visit, void *data);

/* Walks the statement's own expressions, targets too, but not those of its blocks. */
void stmt_walk_exprs(const Stmt *stmt, ExprVisitor *visit, void *data);

/* Deep copies that link to their origin and carry no marks. `rewrite` may be NULL; it is applied
 * to every expression, targets too. */
Stmt *stmt_copy(Arena *arena, const Stmt *stmt, ExprRewriter *rewrite, void *data);
Block block_copy(Arena *arena, Block block, ExprRewriter *rewrite, void *data);
Block block_substitute(Arena *arena, Block block, const Symbol *scalar, const Expr *value);

/* A copy of the statement alone, with its own expressions rewritten. It shares the blocks. */
Stmt *stmt_rewrite(Arena *arena, const Stmt *stmt, ExprRewriter *rewrite, void *data);

/* Puts `replacement` in the place of `stmt`, which lies at any depth within `block`. The block
 * that held it gets new items: a copy of that Block made earlier still shows the old ones. */
void block_replace(Arena *arena, Block *block, const Stmt *stmt, Block replacement);

/* These look at any depth. */
bool block_has(Block block, StmtKind kind);
bool block_contains(Block block, const Stmt *stmt);
int block_place(Block block, const Stmt *stmt); /* of the item that is or holds it; or -1 */
GPtrArray *block_ancestors(Arena *arena, Block block, const Stmt *stmt); /* outermost first */
const Stmt *block_find(Block block, bool (*matches)(const Stmt *stmt));  /* the first; or NULL */
GPtrArray *block_counters(Arena *arena, Block block); /* of Symbol: the DO variables, in order */
int block_depth(Block block);                         /* of its deepest nest of DO loops */
