/* Marks a list of dependences. A `*` stands for three directions in the student's lines and in the
 * key alike, so each dependence keeps the set of plain direction vectors that is still unclaimed.
 */
#include "backend/course/topics/list.h"

#include "backend/course/topics/claim.h"

#include <string.h>

/* A bit for each vector of <, = and >: at most 27. */
typedef guint32 Vectors;

typedef struct {
    Marking *marking;
    const Subject *subject;
    int depth;
    Vectors *unclaimed; /* by dependence */
} Ledger;

static Vectors vectors_of(const DepLevel *levels, int depth)
{
    Vectors vectors = 1;

    for (int level = 0, width = 1; level < depth; level++, width *= 3) {
        Vectors earlier = vectors;

        vectors = 0;
        for (int sign = 0; sign < 3; sign++)
            vectors |= levels[level].direction >> sign & 1 ? earlier << sign * width : 0;
    }
    return vectors;
}

/* ---- Comparing a claim with a dependence ---- */

static bool end_fits(const Ledger *ledger, const Claim *claim, ClaimedEnd end, const Access *access)
{
    Arena *arena = ledger->marking->arena;

    return (!end.statement || end.statement == subject_statement(ledger->subject, access)) &&
           (!claim->variable || claim->variable == *access->variable->name) &&
           (!end.reference ||
            strcmp(end.reference,
                   plain_reference(arena, phrase_of_text(arena, access_text(arena, access)))) == 0);
}

static bool ends_fit(const Ledger *ledger, const Claim *claim, const Access *source,
                     const Access *sink)
{
    return end_fits(ledger, claim, claim->source, source) &&
           end_fits(ledger, claim, claim->sink, sink);
}

/* Of a `*`, the part that is `=` has the distance 0. */
static bool distance_fits(const Claim *claim, const Dependence *dep)
{
    for (int i = 0; i < dep->depth; i++) {
        const DepLevel *given = &claim->levels[i], *level = &dep->levels[i];
        bool zero =
            claim->has_direction && given->direction == DIR_EQUAL && level->direction == DIR_ANY;
        bool merged =
            claim->has_direction && (given->direction & (given->direction - 1)) && !given->constant;

        if (!merged && (given->constant != (level->constant || zero) ||
                        (given->constant && given->distance != (zero ? 0 : level->distance))))
            return false;
    }
    return claim->has_distance;
}

/* The dependence's vectors that the claim speaks of. */
static Vectors claimed_part(const Claim *claim, const Dependence *dep)
{
    Vectors own = vectors_of(dep->levels, dep->depth);

    return claim->has_direction ? own & vectors_of(claim->levels, dep->depth) : own;
}

static bool is_right_about(const Ledger *ledger, const Claim *claim, const Dependence *dep)
{
    return claim->kind == dep->kind && ends_fit(ledger, claim, dep->source, dep->sink) &&
           distance_fits(claim, dep) && claimed_part(claim, dep) &&
           (claim->has_direction || ledger->depth == 1);
}

/* A claim that leaves its references out may fit several pairs; it is taken for one that is open.
 */
static bool mark_if_right(Ledger *ledger, const Claim *claim)
{
    const GPtrArray *all = ledger->subject->dependences;
    bool repeats = false;

    for (guint i = 0; i < all->len; i++) {
        const Dependence *dep = all->pdata[i];
        Vectors covered = 0, fresh = 0;
        g_autofree Vectors *parts = g_new0(Vectors, all->len);

        for (guint j = 0; j < all->len; j++) {
            const Dependence *other = all->pdata[j];

            if (same_reference(other->source, dep->source) &&
                same_reference(other->sink, dep->sink) && is_right_about(ledger, claim, other))
                parts[j] = claimed_part(claim, other);
            covered |= parts[j];
            fresh |= parts[j] & ledger->unclaimed[j];
        }
        if (!covered ||
            (claim->has_direction && covered != vectors_of(claim->levels, ledger->depth)))
            continue;
        repeats = true;
        if (!fresh)
            continue;
        for (guint j = 0; j < all->len; j++)
            ledger->unclaimed[j] &= ~parts[j];
        mark(ledger->marking, MARK_RIGHT, claim->span, "%s, `%s` to `%s`", dep_kind_name(dep->kind),
             subject_site(ledger->subject, dep->source), subject_site(ledger->subject, dep->sink));
        return true;
    }
    return repeats;
}

/* ---- Saying what is wrong, without giving the answer ---- */

typedef enum { SLIP_DIRECTION, SLIP_DISTANCE, SLIP_KIND, SLIP_ORDER, SLIPS } Slip;

static bool is_slip(const Ledger *ledger, const Claim *claim, const Dependence *dep, Slip slip)
{
    bool ends = ends_fit(ledger, claim, dep->source, dep->sink);

    switch (slip) {
    case SLIP_DIRECTION:
        return ends && claim->kind == dep->kind && distance_fits(claim, dep);
    case SLIP_DISTANCE:
        return ends && claim->kind == dep->kind;
    case SLIP_KIND:
        return ends && distance_fits(claim, dep);
    default:
        return ends_fit(ledger, claim, dep->sink, dep->source) &&
               (claim->kind == dep->kind || (claim->kind <= DEP_ANTI && dep->kind <= DEP_ANTI));
    }
}

static const char *slip_text(const Claim *claim, Slip slip)
{
    switch (slip) {
    case SLIP_DIRECTION:
        return claim->has_direction ? "the distance is right, but not the direction"
                                    : "the direction vector is missing";
    case SLIP_DISTANCE:
        return claim->has_distance ? "there is such a dependence, but not at that distance; count "
                                     "from the source's iteration to the sink's"
                                   : "the distance is missing";
    case SLIP_KIND:
        return "these two depend, but not in that way; see which of them writes";
    default:
        return "the other reference touches the element first, so that is the source";
    }
}

static void mark_wrong(Ledger *ledger, const Claim *claim)
{
    const GPtrArray *all = ledger->subject->dependences;

    if (claim->kind == DEP_INPUT && !ledger->subject->with_input) {
        mark(ledger->marking, MARK_WRONG, claim->span,
             "this exercise leaves input dependences out");
        return;
    }
    for (Slip slip = 0; slip < SLIPS; slip++) {
        for (guint i = 0; i < all->len; i++) {
            if (ledger->unclaimed[i] && is_slip(ledger, claim, all->pdata[i], slip)) {
                ledger->unclaimed[i] = 0; /* one slip costs one mark */
                mark(ledger->marking, MARK_WRONG, claim->span, "%s", slip_text(claim, slip));
                return;
            }
        }
    }
    mark(ledger->marking, MARK_WRONG, claim->span, "there is no such dependence");
}

static void mark_list(Marking *marking, const void *data)
{
    const Subject *subject = data;
    const GPtrArray *all = subject->dependences;
    Ledger ledger = {marking, subject, subject->sketch->depth,
                     NEW_ARRAY(marking->arena, Vectors, all->len)};
    GArray *wrong = arena_array(marking->arena, sizeof(Claim));

    for (guint i = 0; i < all->len; i++)
        ledger.unclaimed[i] = vectors_of(((const Dependence *)all->pdata[i])->levels, ledger.depth);
    for (guint i = 0; i < marking->lines->len; i++) {
        Phrase line = g_array_index(marking->lines, Phrase, i);
        Claim claim;

        if (!phrase_has(line, 0, "none no") && claim_read(marking, subject, line, &claim) &&
            !mark_if_right(&ledger, &claim))
            g_array_append_val(wrong, claim);
    }
    for (guint i = 0; i < wrong->len; i++)
        mark_wrong(&ledger, &g_array_index(wrong, Claim, i));
    for (guint i = 0; i < all->len; i++) {
        const Dependence *dep = all->pdata[i];
        bool begun = ledger.unclaimed[i] != vectors_of(dep->levels, ledger.depth);

        if (ledger.unclaimed[i])
            mark(marking, MARK_MISSING, (Span){0}, "%s dependence on `%s` whose source is in S%d",
                 begun ? "more directions of the" : "a", dep->source->variable->name,
                 subject_statement(subject, dep->source));
    }
}

void ask_for_dependences(Exercise *exercise, const Subject *subject)
{
    static const char *const examples[] = {
        "# true S1 G(I) -> S2 G(I-3) distance 3\n",
        "# true S1 G(I,J) -> S1 G(I-3,J) distance (3, 0) direction (<, =)\n",
        "# true S1 G(I,J,K) -> S1 G(I-3,J,K) distance (3, 0, 0) direction (<, =, =)\n",
    };
    Arena *arena = exercise->arena;
    GString *solution = arena_string(arena);

    for (guint i = 0; i < subject->dependences->len; i++) {
        const Dependence *dep = subject->dependences->pdata[i];

        g_string_append_printf(solution, "%s %s -> %s distance %s", dep_kind_name(dep->kind),
                               subject_site(subject, dep->source), subject_site(subject, dep->sink),
                               distance_text(arena, dep->levels, dep->depth));
        if (dep->depth > 1)
            g_string_append_printf(solution, " direction %s", directions_text(arena, dep));
        g_string_append_c(solution, '\n');
    }
    exercise->open =
        (OpenAnswer){arena_printf(arena, "# A line for each dependence, like this:\n%s\n",
                                  examples[subject->sketch->depth - 1]),
                     solution->str, mark_list, subject, false};
}
