/* The transformational intrinsics: those whose value depends on more than one element. */
#pragma once

#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/intrinsic_arguments.h"

/* Each argument has been resolved under a sweep of its own. */
const Expr *array_function(Scope *scope, const IntrinsicCall *call);

/* ---- What the files of these functions share ---- */

enum { NO_DIMENSION = -1 };

/* `dimension` counts from 0. */
Array reduction_of(Scope *scope, const IntrinsicCall *call, int dimension);
Array shift_of(Scope *scope, const IntrinsicCall *call, int dimension);
Array spread_of(Scope *scope, const IntrinsicCall *call, int dimension);
Array transpose_of(Scope *scope, const IntrinsicCall *call);
Array reshape_of(Scope *scope, const IntrinsicCall *call);
Array pack_of(Scope *scope, const IntrinsicCall *call);
Array unpack_of(Scope *scope, const IntrinsicCall *call);
Array matmul_of(Scope *scope, const IntrinsicCall *call);
Array transfer_of(Scope *scope, const IntrinsicCall *call);

/* The argument with this keyword, with the scalars in it evaluated; no element if it is absent. */
Array array_argument(const IntrinsicCall *call, const char *keyword);

/* These fail unless the argument, if it is present, is as they say. */
void require_rank(Scope *scope, const IntrinsicCall *call, const char *keyword, int least,
                  int most);
void require_conforming(Scope *scope, const IntrinsicCall *call, const char *keyword,
                        const Sweep *shape); /* or a scalar */
void require_type(Scope *scope, const IntrinsicCall *call, const char *keyword, Type type);

/* A place for the result: see result_array. */
Array call_result(Scope *scope, const IntrinsicCall *call, const char *stem, Type type,
                  const Sweep *shape);

/* The same value, worked out into a temporary unless its elements cost little to take twice. */
Array cheap_to_repeat(Scope *scope, Array array);

/* The shape without one dimension; and an element of that shape, in the indices of the whole. */
Sweep shape_without(Scope *scope, const Sweep *shape, int dimension);
const Expr *element_across(Scope *scope, Array array, int dimension);

const Expr *small_constant(Scope *scope, Type type, int value);

/* The elements in order, with rank 1. */
Array flattened(Scope *scope, Array array);
