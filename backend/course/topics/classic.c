/* The two classic dependence tests (Banerjee, Dependence Analysis for Supercomputing, 1988).
 *
 * Two references meet where, for each subscript, a*i - b*i' = c. That has no whole solution unless
 * gcd(a, b) divides c; and none at all unless c lies between the least and the greatest value of
 * the left side, which it takes at corners of the region that the bounds and a direction leave.
 *
 * The analysis does not use these tests. They are here to be read. */
#include "backend/course/topics/classic.h"

#include "analysis/affine.h"

#include <string.h>

typedef struct {
    int factors[2 * SKETCH_DEPTH]; /* of i, i', j, j', k and k' */
    int constant;                  /* on the right */
} Equation;

typedef struct {
    const Subject *subject;
    Arena *arena;
    int depth;
    const Access *first, *second;
    int count;
    Equation equations[SKETCH_DEPTH];
} Pair;

typedef struct {
    int low, high;
} Range;

static const Direction directions[] = {DIR_LESS, DIR_EQUAL, DIR_GREATER};

/* ---- The equations. The unknown of a loop that steps by 1 is its variable; that of any other
 * counts its trips from 0. ---- */

static Range unknown_range(const SketchLoop *loop)
{
    return loop->step == 1 ? (Range){loop->first, loop->last}
                           : (Range){0, (loop->last - loop->first) / loop->step};
}

static void add_side(const Subject *subject, Equation *equation, const Expr *subscript, int side)
{
    Affine form = affine_of(subject->arena, subscript);
    int sign = side == 0 ? 1 : -1;

    equation->constant -= sign * (int)form.constant;
    for (int i = 0; i < form.count; i++) {
        int level = *form.terms[i].term->symbol->name - sketch_variable(0);
        int factor = sign * (int)form.terms[i].factor;
        const SketchLoop *loop = &subject->sketch->loops[level];

        equation->factors[2 * level + side] = factor * loop->step;
        equation->constant -= loop->step == 1 ? 0 : factor * loop->first;
    }
}

static Pair pair_of(const Subject *subject, const Access *first, const Access *second)
{
    Pair pair = {subject, subject->arena, subject->sketch->depth,
                 first,   second,         .count = first->expr->count};

    for (int i = 0; i < pair.count; i++) {
        add_side(subject, &pair.equations[i], first->expr->operands[i], 0);
        add_side(subject, &pair.equations[i], second->expr->operands[i], 1);
    }
    return pair;
}

static const char *equations_text(const Pair *pair)
{
    static const char *const unknowns[] = {"i", "i'", "j", "j'", "k", "k'"};
    GString *text = arena_string(pair->arena);

    for (int i = 0; i < pair->count; i++)
        g_string_append_printf(text, "%s`%s = %d`", i > 0 ? ", " : "",
                               linear_text(pair->arena, 2 * pair->depth, pair->equations[i].factors,
                                           unknowns, 0, true),
                               pair->equations[i].constant);
    return pair->count > 0 ? text->str : "none";
}

/* ---- The GCD test ---- */

static int gcd(int a, int b)
{
    return b == 0 ? abs(a) : gcd(b, a % b);
}

static const char *gcd_test(const Pair *pair, bool *passes)
{
    GString *text = arena_string(pair->arena);

    for (int i = 0; i < pair->count; i++) {
        int divisor = 0, constant = pair->equations[i].constant;

        for (int k = 0; k < 2 * pair->depth; k++)
            divisor = gcd(divisor, pair->equations[i].factors[k]);
        if (divisor == 0 ? constant != 0 : constant % divisor != 0) {
            *passes = false;
            return arena_printf(pair->arena, "%d does not divide %d", divisor, constant);
        }
        if (pair->count == 1 || divisor != 1)
            g_string_append_printf(text, "%s%d divides %d", text->len > 0 ? ", " : "", divisor,
                                   constant);
    }
    *passes = true;
    return text->len > 0 ? text->str : pair->count > 0 ? "1 divides each" : "";
}

/* ---- Banerjee's test ---- */

static Range term_range(const int factors[2], Range unknown, Direction direction)
{
    int low = unknown.low, high = unknown.high;
    const struct {
        Direction direction;
        int first, second;
    } corners[] = {
        {DIR_EQUAL, low, low},         {DIR_EQUAL, high, high},  {DIR_LESS, low, low + 1},
        {DIR_LESS, high - 1, high},    {DIR_LESS, low, high},    {DIR_GREATER, low + 1, low},
        {DIR_GREATER, high, high - 1}, {DIR_GREATER, high, low},
    };
    Range range = {INT_MAX, INT_MIN};

    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        int value = factors[0] * corners[i].first + factors[1] * corners[i].second;

        if (corners[i].direction & direction)
            range = (Range){MIN(range.low, value), MAX(range.high, value)};
    }
    return range;
}

static Range left_side(const Pair *pair, int equation, const Direction *vector)
{
    Range sum = {0, 0};

    for (int level = 0; level < pair->depth; level++) {
        Range term = term_range(&pair->equations[equation].factors[2 * level],
                                unknown_range(&pair->subject->sketch->loops[level]), vector[level]);

        sum = (Range){sum.low + term.low, sum.high + term.high};
    }
    return sum;
}

static bool banerjee_allows(const Pair *pair, const Direction *vector)
{
    for (int i = 0; i < pair->count; i++) {
        Range range = left_side(pair, i, vector);

        if (pair->equations[i].constant < range.low || pair->equations[i].constant > range.high)
            return false;
    }
    return true;
}

/* The ends, from `level` on, of the vectors that it allows: each is like "<, =)" and ends a line.
 */
static const char *allowed_ends(const Pair *pair, Direction *vector, int level)
{
    const char *ends[G_N_ELEMENTS(directions)];
    GString *text = arena_string(pair->arena);

    if (level == pair->depth)
        return banerjee_allows(pair, vector) ? ")\n" : "";
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
        vector[level] = directions[i];
        ends[i] = allowed_ends(pair, vector, level + 1);
    }

    bool alike = strcmp(ends[0], ends[1]) == 0 && strcmp(ends[0], ends[2]) == 0;

    for (size_t i = 0; i < (alike ? 1 : G_N_ELEMENTS(directions)); i++)
        for (const char *end = ends[i]; *end; end += strcspn(end, "\n") + 1)
            g_string_append_printf(text, "%s%s%.*s\n", level == 0 ? "(" : ", ",
                                   direction_sign(alike ? DIR_ANY : directions[i]),
                                   (int)strcspn(end, "\n"), end);
    return text->str;
}

/* NULL if it allows none. */
static const char *allowed_vectors(const Pair *pair)
{
    Direction vector[SKETCH_DEPTH] = {0};
    char *vectors = arena_printf(pair->arena, "%s", allowed_ends(pair, vector, 0));

    return *vectors
               ? arena_printf(pair->arena, "`%s`", g_strchomp(g_strdelimit(vectors, "\n", ' ')))
               : NULL;
}

/* In a single loop, for each direction; in a nest, for each equation. */
static const char *bounds_text(const Pair *pair)
{
    GString *text = arena_string(pair->arena);
    bool single = pair->depth == 1 && pair->count == 1;

    for (int i = 0; i < (single ? 3 : pair->count); i++) {
        Direction vector[] = {single ? directions[i] : DIR_ANY, DIR_ANY, DIR_ANY};
        Range range = left_side(pair, single ? 0 : i, vector);

        g_string_append_printf(text, "%s`[%d, %d]`", i > 0 ? " " : "", range.low, range.high);
    }
    return text->str;
}

/* ---- The exact answer, with its directions from the first reference to the second ---- */

static const char *exact_text(const Pair *pair, bool passes_gcd)
{
    const GPtrArray *all = pair->subject->dependences;
    GString *text = arena_string(pair->arena);

    for (guint i = 0; i < all->len; i++) {
        const Dependence *dep = all->pdata[i];
        bool forward =
            same_reference(dep->source, pair->first) && same_reference(dep->sink, pair->second);
        DepLevel levels[SKETCH_DEPTH] = {0};
        Direction vector[SKETCH_DEPTH] = {0};

        if (!forward &&
            !(same_reference(dep->source, pair->second) && same_reference(dep->sink, pair->first)))
            continue;
        for (int level = 0; level < pair->depth; level++) {
            Direction direction = dep->levels[level].direction;
            bool turns = !forward && (direction == DIR_LESS || direction == DIR_GREATER);

            vector[level] = levels[level].direction =
                turns ? direction ^ (DIR_LESS | DIR_GREATER) : direction;
        }
        /* Neither test may ever clear a dependence that is there. */
        g_assert(passes_gcd && banerjee_allows(pair, vector));
        g_string_append_printf(
            text, "%s`%s` %s", text->len > 0 ? ", " : "",
            directions_text(pair->arena, &(Dependence){.depth = pair->depth, .levels = levels}),
            dep_kind_name(dep->kind));
    }
    return text->len > 0 ? text->str : NULL;
}

/* ---- The table ---- */

static void add_pair(Table *table, const Pair *pair, Cleared *cleared)
{
    bool passes_gcd;
    const char *gcd_text = gcd_test(pair, &passes_gcd), *allowed = allowed_vectors(pair);
    const char *exact = exact_text(pair, passes_gcd);

    if (pair->first == pair->second && !exact)
        return;
    table_row(table, arena_printf(pair->arena, "`%s`", subject_site(pair->subject, pair->first)),
              arena_printf(pair->arena, "`%s`", subject_site(pair->subject, pair->second)),
              equations_text(pair), gcd_text, bounds_text(pair), allowed ? allowed : "none",
              exact ? exact : "none", NULL);
    cleared->by_gcd += !passes_gcd;
    cleared->by_banerjee += passes_gcd && !allowed;
    cleared->by_exact += passes_gcd && allowed && !exact;
}

static void explain(Document *document, const Subject *subject)
{
    const Sketch *sketch = subject->sketch;
    GString *unknowns = arena_string(subject->arena);

    for (int level = 0; level < sketch->depth; level++) {
        const SketchLoop *loop = &sketch->loops[level];
        char variable = sketch_variable(level);
        const char *unknown = arena_printf(subject->arena, "%c", g_ascii_tolower(variable));

        g_string_append(unknowns, level > 0 ? "; " : "");
        if (loop->step == 1)
            g_string_append_printf(unknowns, "`%s` be `%c`, from ", unknown, variable);
        else
            g_string_append_printf(
                unknowns, "`%s` count the trips, with `%c = %s`, from ", unknown, variable,
                linear_text(subject->arena, 1, &loop->step, &unknown, loop->first, true));
        g_string_append_printf(unknowns, "%d to %d", unknown_range(loop).low,
                               unknown_range(loop).high);
    }
    document_paragraph(
        document,
        "Take each pair of references to one variable%s. Let %s. The first reference runs in the "
        "iteration without primes, and the second in the one with them. They touch the same "
        "element where their subscripts are equal, which gives an equation for each subscript.",
        subject->with_input ? "" : ", of which at least one writes", unknowns->str);
    document_item(document,
                  "The GCD test: the greatest common divisor of the factors on the left must "
                  "divide the constant on the right. It knows nothing of the bounds.");
    document_item(
        document,
        "Banerjee's test: the constant must lie within the bounds of the left side%s. It knows "
        "nothing of whole numbers, and takes one equation at a time.",
        sketch->depth == 1 ? ", which are shown for `i < i'`, `i = i'` and `i > i'`"
                           : ". They are shown for any direction; worked out again for each "
                             "direction vector, they allow only some");
    document_item(document,
                  "Directions here go from the first reference to the second. Where the first "
                  "sign other than `=` is `>`, the second runs earlier: it is the source, and the "
                  "signs turn round.");
}

Cleared document_classic_tests(Document *document, const Subject *subject)
{
    const GArray *accesses =
        accesses_of(subject->arena, subject->loops[subject->sketch->depth - 1]->loop.body);
    GPtrArray *counters = arena_list(subject->arena);
    Cleared cleared = {0};

    for (int level = 0; level < subject->sketch->depth; level++)
        list_include(counters, subject->loops[level]->loop.variable);
    explain(document, subject);

    Table *table = document_table(document);

    table_row(table, "First", "Second", "Equation", "GCD test", "Banerjee bounds",
              "Banerjee allows", "Exact", NULL);
    for (guint i = 0; i < accesses->len; i++) {
        for (guint j = i; j < accesses->len; j++) {
            const Access *first = &g_array_index(accesses, Access, i),
                         *second = &g_array_index(accesses, Access, j);

            if (first->variable == second->variable && !list_has(counters, first->variable) &&
                (first->write || second->write || subject->with_input)) {
                Pair pair = pair_of(subject, first, second);

                add_pair(table, &pair, &cleared);
            }
        }
    }
    return cleared;
}
