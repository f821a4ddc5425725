/* A loop's value graph and recurrences, as far as the options let vectors use them. */
#pragma once

#include "transforms/vector/loop.h"

/* Whether fast forms fuse multiply-adds. */
bool plan_contracts(const PlanOptions *options);

/* A temporary is called by what it stands for. */
const char *recurrence_name(Arena *arena, const Recurrence *recurrence);

Verdict vector_check_recurrences(const Region *region, const PlanOptions *plan,
                                 const VectorLoop *vector);

VectorLoop *vector_describe(const Region *region, const PlanOptions *plan, const Stmt *loop,
                            TripOptions options);

/* A new extremum turns up about log N times in N trips. Taking it for granted that none does
 * leaves a loop with no recurrence, and the scalar loop keeps Fortran's choice among ties and
 * NaNs. NULL if that is no better than the loop as it was described. */
VectorLoop *vector_describe_settled(const Region *region, const PlanOptions *plan,
                                    const VectorLoop *whole);
