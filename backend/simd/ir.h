/* The vector IR: typed operations in single-assignment form, and the statements that use them.
 *
 * A program is built whole and then written. What no statement needs is left out, and what is the
 * same in every step is written once, ahead of the loops. */
#pragma once

#include "backend/simd/spelling.h"

typedef struct Vec Vec;
typedef struct VecProgram VecProgram;

VecProgram *vec_program_new(CWriter *writer, const VectorShape *shape);
int vec_lanes(const VecProgram *program);

/* ---- Values ---- */

LaneType vec_type(const Vec *value);
bool vec_is_invariant(const Vec *value);

/* Suggests a name, should the value need one. Returns the value. */
Vec *vec_called(Vec *value, const char *hint);

/* C text, as an operand: a scalar or an address. */
Vec *vec_text(VecProgram *program, const char *text, bool invariant);

/* `pattern` is C in which `$1` and `$2` stand for the operands; `b` may be NULL. */
Vec *vec_scalar(VecProgram *program, const char *pattern, Vec *a, Vec *b);

Vec *vec_real(VecProgram *program, LaneType type, double value);
Vec *vec_integer(VecProgram *program, LaneType type, int64_t value); /* or a mask: 0 or 1 */
bool vec_is_true(const Vec *mask);

/* `on` is the type that the operation belongs to. The operands end with NULL. */
Vec *vec_op(VecProgram *program, VectorOp op, LaneType on, ...) G_GNUC_NULL_TERMINATED;
Vec *vec_unary(VecProgram *program, VectorOp op, Vec *a);

/* Bit operations take REALs too, and give the type of `a`. */
Vec *vec_binary(VecProgram *program, VectorOp op, Vec *a, Vec *b);
Vec *vec_fma(VecProgram *program, Vec *a, Vec *b, Vec *c);
Vec *vec_select(VecProgram *program, Vec *mask, Vec *a, Vec *b);
Vec *vec_math(VecProgram *program, const char *function, Vec *a, Vec *b);

/* The elements from `address` up, which is `place` elements into `stream`: any identity. */
Vec *vec_load(VecProgram *program, LaneType type, Vec *address, const void *stream, int place);

/* Lane k is lane `lanes[k]` of a followed by b. Masks too. */
Vec *vec_shuffle(VecProgram *program, const int *lanes, Vec *a, Vec *b);

/* ---- Statements ---- */

/* A variable, and its present value. */
Vec *vec_variable(VecProgram *program, const char *hint, Vec *first);
Vec *vec_read(VecProgram *program, Vec *variable);

/* The assignments up to the next other statement take place at once. */
void vec_assign(VecProgram *program, Vec *variable, Vec *value);

/* Patterns as for vec_scalar: a whole statement, and the heading of a block. */
void vec_statement(VecProgram *program, const char *pattern, Vec *a, Vec *b);
void vec_open(VecProgram *program, const char *pattern, Vec *a, Vec *b);
void vec_reopen(VecProgram *program, const char *heading);
void vec_close(VecProgram *program);

/* Makes a store a statement. */
void vec_perform(VecProgram *program, Vec *store);

/* Leaves the innermost loop unless the mask is set in every lane. */
void vec_require(VecProgram *program, Vec *mask);
void vec_require_either(VecProgram *program, Vec *mask, Vec *other);
void vec_forbid(VecProgram *program, Vec *mask, Vec *other); /* any lane; `other` may be NULL */

/* Where the invariant values go. */
void vec_hoist_here(VecProgram *program);

void vec_program_write(VecProgram *program);
