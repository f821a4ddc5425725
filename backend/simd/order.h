/* Moving values between lanes, whatever order the lanes are in. */
#pragma once

#include "backend/simd/ir.h"

/* Lane k holds number `of_lane[k]` of a run of trips, or of groups of trips. */
typedef struct {
    int of_lane[MOST_LANES];
} LaneOrder;

LaneOrder order_rising(int lanes);
LaneOrder order_falling(int lanes);
int order_lane_of(const LaneOrder *order, int number);

Vec *order_change(VecProgram *program, Vec *value, const LaneOrder *from, const LaneOrder *to);

/* Lane k is lane `lanes[k]` of `count` vectors laid end to end. */
Vec *order_collect(VecProgram *program, const int *lanes, Vec *const *vectors, int count);

/* Each number gets the value of the one `distance` before it; the first ones get the last of
 * `before`. */
Vec *order_shift(VecProgram *program, const LaneOrder *order, Vec *value, int distance,
                 Vec *before);

/* The value of the last number, in every lane. */
Vec *order_spread_last(VecProgram *program, const LaneOrder *order, Vec *value);

/* The values of the last `count` numbers, over and over. */
Vec *order_repeat_last(VecProgram *program, const LaneOrder *order, Vec *value, int count);

/* Two vectors, each in `order`, hold consecutive pairs of numbers. The order in which the pairs
 * are most cheaply had. */
LaneOrder order_of_pairs(const VectorShape *shape, LaneType type, const LaneOrder *order);

/* The first (0) or second (1) number of each pair in a followed by b. */
Vec *order_unzip(VecProgram *program, const LaneOrder *order, const LaneOrder *pairs, Vec *a,
                 Vec *b, int which);
