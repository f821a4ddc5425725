/* Improves a layout that is too large to search, by a walk that never climbs. A step moves one
 * variable so that one of its pins meets another. Level steps count, since they lead on. */
#include "backend/machines/placement/flow.h"

enum { STEPS_PER_VARIABLE = 1000, WORK = 60000000 };

typedef struct {
    int64_t period;
    int64_t *values;
    GArray *needs;
    int64_t work; /* that is left */
} Walk;

/* `flows` is of Flow. */
static int count_shifts(Walk *walk, const GPtrArray *flows)
{
    int shifts = 0;

    for (guint i = 0; i < flows->len; i++) {
        const Flow *flow = flows->pdata[i];
        g_autofree int *classes = g_new(int, flow->count);

        flow_classes(flow, walk->values, walk->period, classes);
        flow_needs(flow, classes, flow->count, false, walk->needs);
        shifts += (int)walk->needs->len;
        walk->work -= 8 + flow->count * (1 + walk->needs->len);
    }
    return shifts;
}

void problem_improve(const Problem *problem, int64_t *values)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Flow *flows = (const Flow *)problem->flows->data;
    int count = (int)problem->flows->len;
    GPtrArray **flows_of = NEW_ARRAY(arena, GPtrArray *, problem->variables);
    Walk walk = {ring_period(problem->ring), values, arena_array(arena, sizeof(Need)), WORK};

    for (int i = 0; i < problem->variables; i++)
        flows_of[i] = arena_list(arena);
    for (const Flow *flow = flows; flow < flows + count; flow++)
        for (int i = 0; i < flow->count; i++)
            list_include(flows_of[flow->pins[i].variable], flow);
    for (int step = 0; step < STEPS_PER_VARIABLE * problem->variables && walk.work > 0; step++) {
        const Flow *flow = &flows[g_rand_int_range(random, 0, count)];
        const Pin *pin = &flow->pins[g_rand_int_range(random, 0, flow->count)];
        const Pin *other = &flow->pins[g_rand_int_range(random, 0, flow->count)];
        int64_t old = values[pin->variable];
        int64_t meeting = values[other->variable] + other->rest.constant - pin->rest.constant;

        if (problem->fixed[pin->variable] || pin->variable == other->variable || meeting == old ||
            !same_varying(pin->rest, other->rest))
            continue;

        int before = count_shifts(&walk, flows_of[pin->variable]);

        values[pin->variable] = meeting;
        if (count_shifts(&walk, flows_of[pin->variable]) > before)
            values[pin->variable] = old;
    }
}
