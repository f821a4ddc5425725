/* The results of functions, as their callers see them. */
#pragma once

#include "frontend/semantics/procedure/argument.h"

/* What the caller must know to make room. Either may be NULL. */
typedef struct {
    const Expr *length; /* unless it is constant or deferred */
    const Expr **extents;
} ResultShape;

/* `arguments` are in the order of the dummies. Those that the shape needs are evaluated now. */
ResultShape result_shape(Scope *scope, const Name *function, Arguments arguments, Span span);

/* The call itself; or a temporary, whole, that it has filled. */
const Expr *result_value(Scope *scope, Expr *call, ResultShape shape);
