/* The shifts that a flow needs. A shift moves all that lies at one displacement, so it serves
 * several writes that lie together and several reads that want the same. */
#include "backend/machines/placement/flow.h"

#include "frontend/walk.h"

bool same_varying(Displacement a, Displacement b)
{
    return a.varying && b.varying ? expr_equal(a.varying, b.varying) : a.varying == b.varying;
}

void flow_classes(const Flow *flow, const int64_t *values, int64_t period, int *classes)
{
    for (int i = 0; i < flow->count; i++) {
        const Pin *pin = &flow->pins[i], *first = flow->pins;

        while (!same_varying(pin->rest, first->rest) ||
               !shift_is_free(values[pin->variable] + pin->rest.constant - values[first->variable] -
                                  first->rest.constant,
                              period))
            first++;
        classes[i] = (int)(first - flow->pins);
    }
}

/* Whether a shift that is listed already can bring the values of pin `source` to pin `sink`. It
 * then waits for that source too. */
static bool share_shift(GArray *needs, const int *classes, int source, int sink)
{
    for (guint i = 0; i < needs->len; i++) {
        Need *need = &g_array_index(needs, Need, i);

        if (need->edge == 0 && need->sink > source && classes[need->source] == classes[source] &&
            classes[need->sink] == classes[sink]) {
            need->source = MAX(need->source, source);
            return true;
        }
    }
    return false;
}

void flow_needs(const Flow *flow, const int *classes, int known, bool with_edges, GArray *needs)
{
    g_array_set_size(needs, 0);
    for (int sink = 0; sink < known; sink++) {
        const Pin *pin = &flow->pins[sink];

        for (int edges = 0; edges <= with_edges; edges++) {
            for (int i = pin->source_count; i-- > 0;) {
                Need need = {pin->sources[i], sink, pin->edges[i]};

                if ((need.edge > 0) == edges && classes[need.source] != classes[sink] &&
                    !share_shift(needs, classes, need.source, sink))
                    g_array_append_val(needs, need);
            }
        }
    }
}
