/* A local search on the largest time of a rank, after Morris's breakout method.
 *
 * It sets a target just under the best time so far, and calls the ranks above it late. A step takes
 * a late rank and brings it together with one of its partners, in exchange for another rank, if
 * that lowers the weighted lateness. If not, the rank's weight grows, until it can push its
 * lateness on to a rank that may have a way out. Once no rank is late, the target falls again. */
#include "backend/machines/mapping/refine.h"

#include <math.h>

enum {
    NOBODY = -1,
    RIVALS = 16, /* how many ranks of a group are tried for the exchange */
};

/* What the sum of all times counts for, beside lateness. */
static const double sum_weight = 0.15;

/* ---- Groups and their prices ---- */

/* Most partners of a late rank will end up on the nearest cores, and the others one level down. */
static Price inner_price(const Cluster *cluster, int level)
{
    int next = MIN(level + 1, cluster->depth - 1), last = cluster->depth - 1;

    while (next < last && cluster->levels[next].count == 1)
        next++;
    while (last > next && cluster->levels[last].count == 1)
        last--;

    Price far = level_price(&cluster->levels[next]), near = level_price(&cluster->levels[last]);

    return (Price){near.per_byte + 0.3 * (far.per_byte - near.per_byte),
                   near.per_message + 0.3 * (far.per_message - near.per_message)};
}

Grouping *grouping_new(Arena *arena, const Cluster *cluster, const Traffic *traffic, int level,
                       double bound)
{
    int capacity = cluster->levels[level].cores, groups = cluster->cores / capacity;
    Grouping *grouping = NEW(arena, Grouping);

    *grouping = (Grouping){traffic,
                           groups,
                           cluster->levels[level].count,
                           capacity,
                           bound,
                           NEW_ARRAY(arena, uint64_t, groups),
                           {inner_price(cluster, level)}};
    for (int i = level, bits = 0; i >= 0; i--) {
        const Level *at = &cluster->levels[i];

        for (int group = 0; group < groups; group++)
            grouping->addresses[group] |= (uint64_t)(group / (at->cores / capacity) % at->count)
                                          << bits;
        for (guint width = g_bit_storage(at->count - 1); width > 0; width--)
            grouping->prices[++bits] = level_price(at);
    }
    return grouping;
}

static inline Price price_between(const Grouping *grouping, uint64_t a, uint64_t b)
{
    return grouping->prices[63 - __builtin_clzll((a ^ b) << 1 | 1)];
}

double grouping_times(const Grouping *grouping, const int *group_of, double *times)
{
    const Traffic *traffic = grouping->traffic;
    double largest = 0;

    for (int rank = 0; rank < traffic->ranks; rank++) {
        uint64_t address = grouping->addresses[group_of[rank]];

        times[rank] = 0;
        for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++) {
            const Link *link = &traffic->links[i];

            times[rank] += link_time(
                link, price_between(grouping, address, grouping->addresses[group_of[link->rank]]));
        }
        largest = MAX(largest, times[rank]);
    }
    return largest;
}

/* ---- The state of a search ---- */

typedef struct {
    uint64_t address;
    double time, weight;
    double alone; /* its time with all its partners in its own group */
    int seat;     /* group * capacity + a place in the group */
    int late_at;  /* in the list of the late; or NOBODY */
} Rank;

typedef struct {
    const Grouping *grouping;
    const Traffic *traffic;
    GRand *random;
    Rank *ranks;
    int *seated; /* by seat: a rank, or NOBODY */
    int *late, late_count;
    double *times; /* scratch */
    double target;
    double heat;  /* the share of the target by which a move may, on average, make things worse */
    int64_t work; /* that is left */
} Search;

static Search search_new(Arena *arena, const Grouping *grouping, int64_t work, GRand *random)
{
    const Traffic *traffic = grouping->traffic;
    Rank *ranks = NEW_ARRAY(arena, Rank, traffic->ranks);

    for (int rank = 0; rank < traffic->ranks; rank++)
        for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++)
            ranks[rank].alone += link_time(&traffic->links[i], grouping->prices[0]);
    return (Search){grouping,
                    traffic,
                    random,
                    ranks,
                    NEW_ARRAY(arena, int, grouping->groups * grouping->capacity),
                    NEW_ARRAY(arena, int, traffic->ranks),
                    .times = NEW_ARRAY(arena, double, traffic->ranks),
                    .work = work};
}

/* Starts from this assignment. Returns its largest time. */
static double load(Search *search, const int *group_of, double weight)
{
    const Grouping *grouping = search->grouping;
    g_autofree int *sizes = g_new0(int, grouping->groups);
    double largest = grouping_times(grouping, group_of, search->times);

    for (int seat = 0; seat < grouping->groups * grouping->capacity; seat++)
        search->seated[seat] = NOBODY;
    for (int i = 0; i < search->traffic->ranks; i++) {
        int group = group_of[i], seat = group * grouping->capacity + sizes[group]++;

        search->ranks[i] = (Rank){grouping->addresses[group],
                                  search->times[i],
                                  weight,
                                  search->ranks[i].alone,
                                  seat,
                                  NOBODY};
        search->seated[seat] = i;
    }
    search->late_count = 0;
    return largest;
}

/* Returns the largest time. */
static double store(Search *search, int *group_of)
{
    double largest = 0;

    for (int i = 0; i < search->traffic->ranks; i++) {
        group_of[i] = search->ranks[i].seat / search->grouping->capacity;
        largest = MAX(largest, search->ranks[i].time);
    }
    search->work -= search->traffic->ranks;
    return largest;
}

static void note_lateness(Search *search, int index)
{
    Rank *rank = &search->ranks[index];

    if (rank->time > search->target && rank->late_at == NOBODY) {
        rank->late_at = search->late_count;
        search->late[search->late_count++] = index;
    } else if (rank->time <= search->target && rank->late_at != NOBODY) {
        int last = search->late[--search->late_count];

        search->late[rank->late_at] = last;
        search->ranks[last].late_at = rank->late_at;
        rank->late_at = NOBODY;
    }
}

static void aim_at(Search *search, double target)
{
    search->target = target;
    for (int rank = 0; rank < search->traffic->ranks; rank++)
        note_lateness(search, rank);
}

static int draw(Search *search, int count)
{
    return (int)((uint64_t)g_rand_int(search->random) * count >> 32);
}

/* ---- Moves ---- */

static inline double added_lateness(const Search *search, const Rank *rank, double change)
{
    double before = rank->time - search->target, after = before + change;

    return rank->weight * (MAX(after, 0) - MAX(before, 0));
}

/* What it would cost to move the rank to `address`; and moves it, if `really`. */
static inline double move(Search *search, int index, uint64_t address, bool really)
{
    const Traffic *traffic = search->traffic;
    Rank *rank = &search->ranks[index];
    double cost = 0, own = 0;

    for (int i = traffic->first[index]; i < traffic->first[index + 1]; i++) {
        const Link *link = &traffic->links[i];
        Rank *partner = &search->ranks[link->rank];
        double change =
            link_time(link, price_between(search->grouping, address, partner->address)) -
            link_time(link, price_between(search->grouping, rank->address, partner->address));

        own += change;
        cost += added_lateness(search, partner, change);
        if (really)
            partner->time += change;
    }
    cost += added_lateness(search, rank, own) + sum_weight * own;
    if (really) {
        rank->time += own;
        rank->address = address;
    }
    search->work -= 2 + traffic->first[index + 1] - traffic->first[index];
    return cost;
}

static void take_seat(Search *search, int rank, int seat)
{
    const Traffic *traffic = search->traffic;

    search->seated[seat] = rank;
    if (rank == NOBODY)
        return;
    search->ranks[rank].seat = seat;
    note_lateness(search, rank);
    for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++)
        note_lateness(search, traffic->links[i].rank);
}

/* The seat in `group` that is cheapest to free by sending its rank to `address`, if that costs
 * less than `limit`; else NOBODY. A large group is sampled, along its border. */
static int cheapest_seat(Search *search, int group, uint64_t address, double limit)
{
    int capacity = search->grouping->capacity, best = NOBODY;
    int looks = MIN(capacity, 8 * RIVALS), start = draw(search, capacity);

    for (int look = 0, tried = 0; look < looks && tried < RIVALS; look++) {
        int place = capacity > looks ? draw(search, capacity) : (start + look) % capacity;
        int seat = group * capacity + place, rival = search->seated[seat];

        search->work--;
        if (rival != NOBODY && capacity > RIVALS &&
            fabs(search->ranks[rival].time / search->ranks[rival].alone - 1) < 1e-9)
            continue;

        double cost = rival == NOBODY ? 0 : move(search, rival, address, false);

        tried++;
        if (cost < limit) {
            limit = cost;
            best = seat;
        }
    }
    return best;
}

/* Moves `mover` to the group of `host`, if an exchange makes that pay. Now and then it tries one
 * beside that, which may be in the same rack and easier to enter. */
static bool try_joining(Search *search, int mover, int host)
{
    const Grouping *grouping = search->grouping;
    Rank *rank = &search->ranks[mover];
    int old_seat = rank->seat, group = search->ranks[host].seat / grouping->capacity;

    if (draw(search, 8) == 0)
        group += draw(search, grouping->siblings) - group % grouping->siblings;

    uint64_t home = rank->address, away = grouping->addresses[group];
    double chance = (1.0 + draw(search, 1 << 20)) / (1 << 20);
    double allowed = (1e-9 - search->heat * log(chance)) * search->target;

    if (away == home ||
        move(search, mover, away, false) > allowed + 4 * search->heat * search->target)
        return false;

    int seat = cheapest_seat(search, group, home, allowed - move(search, mover, away, true));

    if (seat == NOBODY) {
        move(search, mover, home, true);
        return false;
    }

    int rival = search->seated[seat];

    if (rival != NOBODY)
        move(search, rival, home, true);
    take_seat(search, mover, seat);
    take_seat(search, rival, old_seat);
    return true;
}

/* A partner in another group, the likelier the dearer its link; or NOBODY. */
static int far_partner(Search *search, int index)
{
    const Traffic *traffic = search->traffic;
    const Rank *rank = &search->ranks[index];
    double share = (rank->time - rank->alone) * draw(search, 1 << 20) / (1 << 20);
    int partner = NOBODY;

    for (int i = traffic->first[index]; i < traffic->first[index + 1]; i++) {
        const Link *link = &traffic->links[i];
        uint64_t address = search->ranks[link->rank].address;

        search->work--;
        if (address == rank->address)
            continue;
        partner = link->rank;
        share -= link_time(link, price_between(search->grouping, rank->address, address)) -
                 link_time(link, search->grouping->prices[0]);
        if (share < 0)
            break;
    }
    return partner;
}

static bool step(Search *search, int rank)
{
    int partner = far_partner(search, rank);

    search->work -= 4;
    return partner != NOBODY && (draw(search, 2) ? try_joining(search, rank, partner)
                                                 : try_joining(search, partner, rank));
}

/* ---- Searches ---- */

/* Whether it could make every rank meet the target before the work fell to `reserve`. */
static bool meet_target(Search *search, int64_t reserve)
{
    while (search->late_count > 0 && search->work > reserve) {
        int rank = search->late[draw(search, search->late_count)];

        if (!step(search, rank))
            search->ranks[rank].weight += 0.1;
    }
    return search->late_count == 0;
}

void refine_largest(const Grouping *grouping, int *group_of, int64_t work, GRand *random)
{
    g_autoptr(Arena) arena = arena_new();
    Search search = search_new(arena, grouping, work, random);
    double best = load(&search, group_of, 1), floor = grouping->bound * (1 + 1e-9);

    search.heat = 0.003;
    for (int rank = 0; rank < grouping->traffic->ranks; rank++)
        floor = MAX(floor, search.ranks[rank].alone * (1 + 1e-9));

    /* A failure may have come of too long a stride, or of bad luck. */
    for (double stride = 0.04; best > floor && search.work > 0;) {
        aim_at(&search, MAX(best * (1 - stride), floor * (1 - 1e-10)));
        if (meet_target(&search, MAX(0, search.work - work / 3 - 1))) {
            best = store(&search, group_of);
        } else {
            load(&search, group_of, 1);
            stride /= 4;
        }
    }
}

void refine_sum(const Grouping *grouping, int *group_of, int64_t work, GRand *random)
{
    g_autoptr(Arena) arena = arena_new();
    Search search = search_new(arena, grouping, work, random);

    aim_at(&search, load(&search, group_of, 1e12) * (1 + 1e-11));
    while (search.work > 0)
        step(&search, draw(&search, grouping->traffic->ranks));
    store(&search, group_of);
}
