/* Pointer assignment, NULLIFY, and the intrinsics about POINTERs and ALLOCATABLEs. */
#pragma once

#include "frontend/semantics/object/actual.h"

Block resolve_pointing(Scope *scope, const Statement *statement);
Block resolve_nullify(Scope *scope, const Statement *statement);

/* `pointer => target`, with the target's own bounds. */
Stmt *pointing(Scope *scope, const Expr *pointer, const Actual *target);

bool is_null(const Expr *expr);
bool is_null_syntax(Scope *scope, const Syntax *syntax);

/* The POINTER or ALLOCATABLE that the expression is all of, as an EXPR_WHOLE; else NULL. */
const Expr *dynamic_object(Scope *scope, const Expr *expr);

/* NULL, ASSOCIATED and IS_CONTIGUOUS; and the subroutine MOVE_ALLOC. */
bool is_object_function(const char *spelling);
const Expr *call_object_function(Scope *scope, const char *spelling, const Syntax *call);
Block call_move_alloc(Scope *scope, const Syntax *arguments, Span span);

/* A call of one of the intrinsic subroutines that manage memory. */
Stmt *memory_statement(Scope *scope, Intrinsic intrinsic, int count, const Expr *const *operands);
