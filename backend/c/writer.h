/* Writing the body of a C function: what the scalar and the vector back ends share. */
#pragma once

#include "transforms/plan.h"

typedef struct CWriter CWriter;

/* Lines go to `out` until a function is begun. */
CWriter *c_writer_new(Arena *arena, const PlanOptions *options, GString *out);

Arena *c_arena(const CWriter *writer); /* it may end with the vector loop that is being written */
const PlanOptions *c_plan_options(const CWriter *writer);

/* One line at the present depth, folded if it is long. One that starts with `#` is not indented. */
void c_line(CWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void c_open(CWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3); /* the text, then `{` */
void c_reopen(CWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3); /* `} else {` */
void c_close(CWriter *writer);                                               /* `}` */
void c_comment(CWriter *writer, const char *text);
void c_blank_line(CWriter *writer); /* unless one is there, or a block has just opened */

/* A name like `stem` that nothing in scope has. It is free again when its C block closes. */
const char *c_fresh_name(CWriter *writer, const char *stem);

const char *c_type(Type type);
const char *c_variable(CWriter *writer, const Symbol *scalar); /* an lvalue */
const char *c_expr(CWriter *writer, const Expr *expr);
const char *c_operand(CWriter *writer, const Expr *expr);    /* in parentheses unless primary */
const char *c_address(CWriter *writer, const Expr *element); /* `&x[i - 1]` */

/* The elements between neighbours along a dimension, counted from 0. */
const char *c_stride(CWriter *writer, const Symbol *array, int dimension);

void c_block(CWriter *writer, Block block);

/* What the file needs before its functions, each written once, in order of first request.
 * `condition` is the `#if` to stand under, or NULL. */
void c_need_include(CWriter *writer, const char *condition, const char *header);
void c_need_definition(CWriter *writer, const char *condition, const char *text);
void c_need_compile_flag(CWriter *writer, const char *flag);
void c_need_link_flag(CWriter *writer, const char *flag);

/* Appends what `code` needs before it: all that was asked for, and the headers and the parts of
 * the run-time library whose names it uses. */
void c_preamble(CWriter *writer, GString *out, const char *code);
