/* Finds the offsets that need the fewest shifts, by branch and bound.
 *
 * Only which pins coincide matters. So each pin in turn joins an earlier class, which ties two
 * variables together, or opens a class of its own. The bound is Verfaillie's Russian dolls: the
 * flows that are still to come cost at least what they cost alone, which was found first. */
#include "backend/machines/placement/flow.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHIFT_COST = 1024, /* and one more if it interrupts the sweep */
    WORK = 40000000,   /* for the bounds, and again for the search itself */
    TIE_WORK = 1000000,
};

/* What decides between layouts of one cost, in this order. */
typedef struct {
    int64_t terms[3];
} Tidiness;

typedef struct {
    const Problem *problem;
    const Flow *flows;
    int flow_count;
    int64_t period;

    /* A forest of ties: a variable's value is its parent's plus its distance. The last node is the
     * ground, whose value is 0. */
    int *parents;
    int64_t *distances;

    int **classes;   /* by flow and pin */
    int64_t *bounds; /* by flow: the least that it and all later ones can cost */
    GArray *needs;
    int64_t work; /* that is left */
    bool ties;    /* look at layouts that cost as much as the best, too */

    int64_t best;
    Tidiness tidiness;
    int64_t *values, *trial;
} Search;

static int root_of(const Search *search, int variable, int64_t *value)
{
    for (*value = 0; search->parents[variable] != variable; variable = search->parents[variable])
        *value += search->distances[variable];
    return variable;
}

/* ---- A finished layout ---- */

/* A tree that is not grounded can slide. It goes where its offsets are smallest, arrays' first. */
static int64_t settle_tree(const Search *search, int root, const int *roots, int64_t *values)
{
    const Problem *problem = search->problem;
    int64_t least = INT64_MAX, origin = 0;

    for (int zero = 0; zero < problem->variables; zero++) {
        int64_t at = root == problem->variables ? 0 : values[zero], size = 0;

        for (int i = 0; roots[zero] == root && i < problem->variables; i++)
            size += roots[i] == root ? llabs(values[i] - at) * (i < problem->arrays ? 2 : 1) : 0;
        if (roots[zero] == root && size < least) {
            least = size;
            origin = at;
        }
    }
    for (int i = 0; i < problem->variables; i++)
        values[i] -= roots[i] == root ? origin : 0;
    return least == INT64_MAX ? 0 : least;
}

/* With blocks, the length of a shift is the number of elements that cross each border. */
static Tidiness settle(Search *search, int64_t *values)
{
    int count = search->problem->variables;
    g_autofree int *roots = g_new(int, count + 1);
    Tidiness tidiness = {0};

    for (int i = 0; i < count; i++)
        roots[i] = root_of(search, i, &values[i]);
    for (int root = 0; root <= count; root++)
        if (search->parents[root] == root)
            tidiness.terms[2] += settle_tree(search, root, roots, values);
    for (const Flow *flow = search->flows; flow < search->flows + search->flow_count; flow++) {
        g_autofree int *classes = g_new(int, flow->count);

        flow_classes(flow, values, search->period, classes);
        flow_needs(flow, classes, flow->count, true, search->needs);
        for (guint i = 0; i < search->needs->len; i++) {
            const Need *need = &g_array_index(search->needs, Need, i);
            const Pin *from = &flow->pins[need->source], *to = &flow->pins[need->sink];

            if (need->edge > 0)
                tidiness.terms[1]++;
            else if (search->problem->ring.block != 1)
                tidiness.terms[0] += llabs(values[to->variable] + to->rest.constant -
                                           values[from->variable] - from->rest.constant);
        }
    }
    search->work -= count * count;
    return tidiness;
}

static bool is_tidier(Tidiness a, Tidiness b)
{
    size_t i = 0;

    while (i < G_N_ELEMENTS(a.terms) - 1 && a.terms[i] == b.terms[i])
        i++;
    return a.terms[i] < b.terms[i];
}

static void reach_end(Search *search, int64_t cost)
{
    Tidiness tidiness = settle(search, search->trial);

    if (cost < search->best || is_tidier(tidiness, search->tidiness)) {
        search->best = cost;
        search->tidiness = tidiness;
        memcpy(search->values, search->trial, search->problem->variables * sizeof(int64_t));
    }
}

/* ---- Branching ---- */

static int64_t flow_cost(Search *search, int index, int known)
{
    const Flow *flow = &search->flows[index];
    int64_t cost = 0;

    flow_needs(flow, search->classes[index], known, false, search->needs);
    for (guint i = 0; i < search->needs->len; i++) {
        const Need *need = &g_array_index(search->needs, Need, i);

        cost += SHIFT_COST + (need->source > 0 && need->sink < flow->count - 1);
    }
    search->work -= 4 + known * (1 + search->needs->len);
    return cost;
}

/* Whether the two pins are tied, and by how much `a` lies beyond `b` while their roots agree. */
static bool are_tied(const Search *search, const Pin *a, const Pin *b, int roots[2], int64_t *gap)
{
    int64_t value_a, value_b;

    roots[0] = root_of(search, a->variable, &value_a);
    roots[1] = root_of(search, b->variable, &value_b);
    *gap = value_a + a->rest.constant - value_b - b->rest.constant;
    return roots[0] == roots[1];
}

static void place_pin(Search *search, int index, int pin, int64_t spent);

/* Puts the pin in a class, and goes on if that can still win. `spent` is on the earlier flows. */
static void enter_class(Search *search, int index, int pin, int class, int64_t spent)
{
    if (search->work <= 0 && search->best < INT64_MAX)
        return;
    search->classes[index][pin] = class;

    int64_t cost = spent + flow_cost(search, index, pin + 1);
    int64_t least = cost + search->bounds[index + 1];

    if (search->ties ? least > search->best : least >= search->best)
        return;
    if (pin + 1 < search->flows[index].count)
        place_pin(search, index, pin + 1, spent);
    else if (index + 1 < search->flow_count)
        place_pin(search, index + 1, 0, cost);
    else
        reach_end(search, cost);
}

static void place_pin(Search *search, int index, int pin, int64_t spent)
{
    const Pin *pins = search->flows[index].pins;
    const int *classes = search->classes[index];
    int roots[2];
    int64_t gap;

    for (int first = 0; first < pin; first++) {
        if (classes[first] == first && same_varying(pins[pin].rest, pins[first].rest) &&
            are_tied(search, &pins[pin], &pins[first], roots, &gap) &&
            shift_is_free(gap, search->period)) {
            enter_class(search, index, pin, first, spent);
            return;
        }
    }
    for (int first = 0; first < pin; first++) {
        if (classes[first] != first || !same_varying(pins[pin].rest, pins[first].rest) ||
            are_tied(search, &pins[pin], &pins[first], roots, &gap))
            continue;

        int child = MIN(roots[0], roots[1]);

        search->parents[child] = MAX(roots[0], roots[1]);
        search->distances[child] = child == roots[0] ? -gap : gap;
        enter_class(search, index, pin, first, spent);
        search->parents[child] = child;
    }
    enter_class(search, index, pin, pin, spent);
}

/* Searches the flows from `first` on. Returns whether it saw all that it had to. */
static bool explore(Search *search, int first)
{
    search->best = search->ties ? search->best : INT64_MAX;
    place_pin(search, first, 0, 0);
    return search->work > 0;
}

bool problem_solve(const Problem *problem, int64_t *values)
{
    g_autoptr(Arena) arena = arena_new();
    int count = problem->variables, flow_count = (int)problem->flows->len;
    Search search = {problem,
                     (const Flow *)problem->flows->data,
                     flow_count,
                     ring_period(problem->ring),
                     NEW_ARRAY(arena, int, count + 1),
                     NEW_ARRAY(arena, int64_t, count + 1),
                     NEW_ARRAY(arena, int *, flow_count),
                     NEW_ARRAY(arena, int64_t, flow_count + 1),
                     arena_array(arena, sizeof(Need)),
                     WORK,
                     .trial = NEW_ARRAY(arena, int64_t, count)};

    search.values = values;
    if (flow_count == 0)
        return true;
    for (int i = 0; i <= count; i++) {
        search.parents[i] = i < count && problem->fixed[i] ? count : i;
        search.distances[i] = i < count ? values[i] : 0;
    }
    for (int i = 0; i < flow_count; i++)
        search.classes[i] = NEW_ARRAY(arena, int, search.flows[i].count);
    for (int first = flow_count - 1; first > 0; first--)
        search.bounds[first] =
            search.work > 0 && explore(&search, first) ? search.best : search.bounds[first + 1];
    search.work = WORK;

    bool exhaustive = explore(&search, 0);

    search.work = TIE_WORK;
    search.ties = true;
    explore(&search, 0);
    return exhaustive;
}
