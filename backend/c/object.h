/* POINTERs, ALLOCATABLEs and sections in C: as arguments, and in the statements that manage them.
 */
#pragma once

#include "backend/c/expr.h"

/* Whether it is a whole, a section, or the copy that makes a section's elements adjacent. */
bool c_is_object_argument(const Expr *expr);

typedef struct {
    const char *text, *type;
    const char *length; /* of a CHARACTER; else NULL */
} ObjectArgument;

ObjectArgument c_object_argument(CWriter *writer, const Expr *expr);

/* Whether it is one of the intrinsics that manage memory or ask about it. */
bool c_is_about_memory(const Expr *expr);
void c_memory_statement(CWriter *writer, const Expr *call);
Code c_memory_inquiry(CWriter *writer, const Expr *call);

/* False if it is an assignment like any other. */
bool c_object_assignment(CWriter *writer, const Expr *target, const Expr *value);
