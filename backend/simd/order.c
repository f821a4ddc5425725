#include "backend/simd/order.h"

LaneOrder order_rising(int lanes)
{
    LaneOrder order = {0};

    for (int k = 0; k < lanes; k++)
        order.of_lane[k] = k;
    return order;
}

LaneOrder order_falling(int lanes)
{
    LaneOrder order = {0};

    for (int k = 0; k < lanes; k++)
        order.of_lane[k] = lanes - 1 - k;
    return order;
}

int order_lane_of(const LaneOrder *order, int number)
{
    int lane = 0;

    while (order->of_lane[lane] != number)
        lane++;
    return lane;
}

Vec *order_change(VecProgram *program, Vec *value, const LaneOrder *from, const LaneOrder *to)
{
    int lanes[MOST_LANES] = {0};

    for (int k = 0; k < vec_lanes(program); k++)
        lanes[k] = order_lane_of(from, to->of_lane[k]);
    return vec_shuffle(program, lanes, value, NULL);
}

/* Lanes that can all stay in their places are blended, which is cheapest, and then moved once. */
Vec *order_collect(VecProgram *program, const int *lanes, Vec *const *vectors, int count)
{
    int width = vec_lanes(program), homes[MOST_LANES] = {0};
    unsigned taken = 0;
    Vec *result = vectors[0];

    for (int k = 0; k < width; k++)
        taken |= 1U << lanes[k] % width;
    for (int k = 0; k < width; k++)
        homes[k] = count > 2 && taken + 1 == 1U << width ? lanes[k] % width : k;
    for (int i = 1; i < count; i++) {
        int moves[MOST_LANES] = {0};

        for (int k = 0; k < width; k++)
            moves[homes[k]] = lanes[k] / width == i        ? width + lanes[k] % width
                              : i == 1 && lanes[k] < width ? lanes[k]
                                                           : homes[k];
        result = vec_shuffle(program, moves, result, vectors[i]);
    }
    return vec_shuffle(program, homes, result, NULL);
}

Vec *order_shift(VecProgram *program, const LaneOrder *order, Vec *value, int distance, Vec *before)
{
    int width = vec_lanes(program), lanes[MOST_LANES] = {0};

    for (int k = 0; k < width; k++) {
        int number = order->of_lane[k] - distance;

        lanes[k] = order_lane_of(order, (number + width) % width) + (number < 0 ? width : 0);
    }
    return vec_shuffle(program, lanes, value, before);
}

Vec *order_spread_last(VecProgram *program, const LaneOrder *order, Vec *value)
{
    return order_repeat_last(program, order, value, 1);
}

Vec *order_repeat_last(VecProgram *program, const LaneOrder *order, Vec *value, int count)
{
    int lanes[MOST_LANES] = {0};

    for (int k = 0; k < vec_lanes(program); k++)
        lanes[k] = order_lane_of(order, vec_lanes(program) - count + order->of_lane[k] % count);
    return vec_shuffle(program, lanes, value, NULL);
}

/* `place` counts the lanes of two vectors. */
static int number_at(const LaneOrder *order, int width, int place)
{
    return place / width * width + order->of_lane[place % width];
}

LaneOrder order_of_pairs(const VectorShape *shape, LaneType type, const LaneOrder *order)
{
    int width = shape_lanes(shape), found = 0;
    const int *cheapest = shape_pair_order(shape, type);
    LaneOrder pairs = {0};
    bool neighbours = true;

    for (int k = 0; k < width; k++) {
        pairs.of_lane[k] = number_at(order, width, 2 * cheapest[k]) / 2;
        neighbours &= number_at(order, width, 2 * cheapest[k] + 1) / 2 == pairs.of_lane[k];
    }
    for (int place = 0; !neighbours && place < 2 * width; place++)
        if (number_at(order, width, place) % 2 == 0)
            pairs.of_lane[found++] = number_at(order, width, place) / 2;
    return pairs;
}

Vec *order_unzip(VecProgram *program, const LaneOrder *order, const LaneOrder *pairs, Vec *a,
                 Vec *b, int which)
{
    int width = vec_lanes(program), lanes[MOST_LANES] = {0};

    for (int k = 0; k < width; k++) {
        int number = 2 * pairs->of_lane[k] + which;

        lanes[k] = number / width * width + order_lane_of(order, number % width);
    }
    return vec_shuffle(program, lanes, a, b);
}
