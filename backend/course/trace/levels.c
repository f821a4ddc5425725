/* Level L shifts by K = 2**(L-1), so that each element comes to stand for 2**L trips (Kogge and
 * Stone, 1973). The total alone needs only every 2**L-th element, counted from the last. */
#include "backend/course/trace/levels.h"

#include "frontend/print.h"

#include <string.h>

static const struct {
    const char *method, *terms, *step, *fill;
    const char *level; /* with X for the vector */
} words[] = {
    [VALUE_ADD] = {"cascade sums", "terms", "addition", "zeros", "X = X + SHIFTR(X, K)"},
    [VALUE_MULTIPLY] = {"cascade products", "factors", "multiplication", "ones",
                        "X = X*EOSHIFT(X, -K, 1.0)"},
    [VALUE_MAX] = {"cascade maxima", "candidates", "comparison", "the first element",
                   "X = MAX(X, EOSHIFT(X, -K, X(1)))"},
    [VALUE_MIN] = {"cascade minima", "candidates", "comparison", "the first element",
                   "X = MIN(X, EOSHIFT(X, -K, X(1)))"},
};

const char *levels_method(const Levels *levels)
{
    return levels->parts.scale ? "a cyclic reduction" : words[levels->parts.operation].method;
}

bool scan_parts_in(Arena *arena, const Program *program, Unit *unit, const Stmt *loop,
                   ScanParts *parts)
{
    return scan_parts_of(region_new(arena, facts_new(arena, program), unit, loop, false), parts);
}

int levels_for(int length)
{
    return length < 2 ? 0 : (int)g_bit_storage(length - 1);
}

static bool is_combined(int length, int shift, int index, bool total_alone)
{
    return index >= shift && (!total_alone || (length - 1 - index) % (2 * shift) == 0);
}

int level_width(int length, int level, bool total_alone)
{
    int width = 0;

    for (int i = 0; i < length; i++)
        width += is_combined(length, 1 << (level - 1), i, total_alone);
    return width;
}

ScanCost levels_cost(const Levels *levels, bool total_alone)
{
    int operations = levels->parts.scale ? 3 : 1, shifts = levels->parts.scale ? 2 : 1;
    ScanCost cost = {operations * levels->count, shifts * levels->count, 0};

    for (int level = 1; level <= levels->count; level++)
        cost.operations += operations * level_width(levels->length, level, total_alone);
    return cost;
}

/* ---- Computing ---- */

static Constant operate(const Levels *levels, ValueKind operation, Constant a, Constant b)
{
    if (operation == VALUE_MAX || operation == VALUE_MIN)
        return (value_number(a) < value_number(b)) == (operation == VALUE_MAX) ? b : a;
    /* Only an INTEGER*8 that overflows fails; run->refusal then says so. */
    interpret_arithmetic(levels->run, levels->parts.loop->span,
                         operation == VALUE_ADD ? OP_ADD : OP_MULTIPLY, a, b, &a);
    a.number += 0.0; /* a -0 would only distract */
    return a;
}

/* Element `index` of `level`, with what came `earlier` folded in. */
static Constant folded(const Levels *levels, const Level *level, int index, Constant earlier)
{
    if (level->scales)
        earlier = operate(levels, VALUE_MULTIPLY, level->scales[index], earlier);
    return operate(levels, levels->parts.operation, level->terms[index], earlier);
}

/* What a shift fills with. */
static Constant fill(const Levels *levels)
{
    ValueKind operation = levels->parts.operation;

    return operation == VALUE_MAX || operation == VALUE_MIN
               ? levels->levels[0].terms[0]
               : value_of_number(levels->start.type, operation == VALUE_MULTIPLY);
}

static Level copy_of(const Levels *levels, const Level *level, int shift)
{
    Arena *arena = levels->run->arena;
    size_t size = levels->length * sizeof(Constant);

    return (Level){shift, arena_copy(arena, level->terms, size),
                   level->scales ? arena_copy(arena, level->scales, size) : NULL};
}

static Level next_level(const Levels *levels, const Level *before, int shift)
{
    Level level = copy_of(levels, before, shift);

    for (int i = 0; i < levels->length; i++) {
        if (i >= shift)
            level.terms[i] = folded(levels, before, i, before->terms[i - shift]);
        if (level.scales)
            level.scales[i] = i < shift ? fill(levels)
                                        : operate(levels, VALUE_MULTIPLY, before->scales[i],
                                                  before->scales[i - shift]);
    }
    return level;
}

static Constant *vector_of(const Levels *levels, const Expr *expr)
{
    Interpreter *run = levels->run;
    const Iteration *outer = run->iteration;
    Constant *values = NEW_ARRAY(run->arena, Constant, levels->length);

    for (int i = 0; i < levels->length; i++) {
        run->iteration = levels->trips->pdata[i];
        interpret_expr(run, expr, &values[i]);
    }
    run->iteration = outer;
    return values;
}

Levels *levels_of(Interpreter *run, const ScanParts *parts)
{
    Levels *levels = NEW(run->arena, Levels);
    const GPtrArray *trips = interpret_trips(run, parts->loop);

    if (!trips || trips->len < 2)
        return NULL;
    *levels = (Levels){run,
                       *parts,
                       trips,
                       (int)trips->len,
                       levels_for((int)trips->len),
                       .term_name = parts->x->symbol->name};
    levels->scale_name = parts->scale && parts->scale->kind == EXPR_ELEMENT &&
                                 parts->scale->symbol != parts->x->symbol
                             ? parts->scale->symbol->name
                         : strcmp(levels->term_name, "C") == 0 ? "F"
                                                               : "C";
    levels->given = (Level){0, vector_of(levels, parts->term),
                            parts->scale ? vector_of(levels, parts->scale) : NULL};
    if (!interpret_expr(run, parts->start, &levels->start) || run->refusal)
        return NULL;
    levels->levels = NEW_ARRAY(run->arena, Level, levels->count + 1);
    levels->levels[0] = copy_of(levels, &levels->given, 0);
    levels->levels[0].terms[0] = folded(levels, &levels->given, 0, levels->start);
    for (int i = 1; i <= levels->count; i++)
        levels->levels[i] = next_level(levels, &levels->levels[i - 1], 1 << (i - 1));
    return run->refusal ? NULL : levels;
}

/* ---- Showing ---- */

typedef struct {
    Document *document;
    Arena *arena;
    const Levels *levels;
    int shown; /* elements */
    Table *table;
} Page;

static void start_table(Page *page)
{
    page->table = document_table(page->document);
    table_row(page->table, page->levels->parts.loop->loop.variable->name, NULL);
    for (int i = 0; i < page->shown; i++)
        table_cell(
            page->table, "%s",
            value_text(page->arena, ((const Iteration *)page->levels->trips->pdata[i])->value));
}

static void add_vector(const Page *page, const char *label, const Constant *values, int shift)
{
    table_row(page->table, label, NULL);
    for (int i = 0; i < page->shown; i++)
        table_cell(page->table, "%s",
                   value_text(page->arena, i < shift ? fill(page->levels) : values[i - shift]));
}

static const char *code(const Page *page, const Expr *expr)
{
    return arena_printf(page->arena, "`%s`", fortran_expr(page->arena, expr));
}

static void explain(const Page *page)
{
    const Levels *levels = page->levels;
    const char *x = levels->term_name, *c = levels->scale_name,
               *start = code(page, levels->parts.start);
    ValueKind operation = levels->parts.operation;
    g_autoptr(GRegex) vector = g_regex_new("\\bX\\b", 0, 0, NULL);
    g_autofree char *level =
        g_regex_replace_literal(vector, words[operation].level, -1, 0, x, 0, NULL);

    document_paragraph(page->document,
                       "Start with the vector `%s` of the %s %s, and fold %s = %s into the "
                       "first.%s Level L shifts by K = 2^(L-1), fills with %s, and computes:",
                       x, words[operation].terms, code(page, levels->parts.term), start,
                       value_text(page->arena, levels->start),
                       levels->parts.scale
                           ? arena_printf(page->arena, " `%s` is a copy of the coefficients %s.", c,
                                          code(page, levels->parts.scale))
                           : "",
                       words[operation].fill);
    if (levels->parts.scale)
        document_code(page->document,
                      arena_printf(page->arena, "%s = %s + %s*SHIFTR(%s, K)\n%s = %s*SHIFTR(%s, K)",
                                   x, x, c, x, c, c, c));
    else
        document_code(page->document, level);
}

static void show_all_results(Page *page)
{
    const Levels *levels = page->levels;
    const char *x = levels->term_name, *c = levels->scale_name;
    Arena *arena = page->arena;

    start_table(page);
    add_vector(page, code(page, levels->parts.term), levels->given.terms, 0);
    for (int i = 0; i <= levels->count; i++) {
        const Level *level = &levels->levels[i];
        const char *when = i == 0 ? "start" : arena_printf(arena, "level %d", i);

        if (i > 0)
            add_vector(page, arena_printf(arena, "  `%s` shifted by %d", x, level->shift),
                       level[-1].terms, level->shift);
        add_vector(page, arena_printf(arena, "%s: `%s`", when, x), level->terms, 0);
        if (level->scales)
            add_vector(page, arena_printf(arena, "%s: `%s`", when, c), level->scales, 0);
    }
    document_paragraph(page->document, "The last `%s` holds the value of %s after each trip.", x,
                       code(page, levels->parts.x));
}

static void add_tree_row(const Page *page, int level, const char *name, const Constant *values)
{
    table_row(page->table, arena_printf(page->arena, "level %d: `%s`", level, name), NULL);
    for (int i = 0; i < page->shown; i++)
        table_cell(page->table, "%s",
                   is_combined(page->levels->length, 1 << (level - 1), i, true)
                       ? value_text(page->arena, values[i])
                       : "");
}

static void show_total(Page *page)
{
    const Levels *levels = page->levels;

    document_paragraph(
        page->document, "The total alone, %s, needs only these of the elements:",
        value_text(page->arena, levels->levels[levels->count].terms[levels->length - 1]));
    start_table(page);
    for (int i = 1; i <= levels->count; i++) {
        add_tree_row(page, i, levels->term_name, levels->levels[i].terms);
        if (levels->parts.scale)
            add_tree_row(page, i, levels->scale_name, levels->levels[i].scales);
    }
}

static void add_cost(const Page *page, const char *label, bool total_alone)
{
    ScanCost cost = levels_cost(page->levels, total_alone);
    GString *widths = arena_string(page->arena);

    for (int i = 1; i <= page->levels->count; i++)
        g_string_append_printf(widths, "%s%d", i > 1 ? ", " : "",
                               level_width(page->levels->length, i, total_alone));
    table_row(page->table, label, NULL);
    table_cell(page->table, "%d", cost.steps);
    table_cell(page->table, "%d", cost.shifts);
    table_cell(page->table, "%d", cost.operations);
    table_cell(page->table, "%s (mean %.2g)", widths->str, (double)cost.operations / cost.steps);
}

static void show_costs(Page *page)
{
    const Levels *levels = page->levels;
    const char *sequential = arena_printf(
        page->arena, "%d", levels->parts.scale ? 2 * levels->length : levels->length - 1);

    page->table = document_table(page->document);
    table_row(page->table, "", "Steps", "Shifts", "Operations", "Degree of parallelism", NULL);
    table_row(page->table, "sequential", sequential, "0", sequential, "1", NULL);
    add_cost(page, "all partial results", false);
    add_cost(page, "total alone", true);
    document_paragraph(page->document,
                       "A step is one %s on a scalar or a whole vector. Operations are counted by "
                       "the element, without those on the fill, and "
                       "the degree of parallelism is the number of them in a step of each level. "
                       "Folding in %s takes %s.",
                       levels->parts.scale ? "addition or multiplication"
                                           : words[levels->parts.operation].step,
                       code(page, levels->parts.start),
                       levels->parts.scale ? "two more before the levels" : "one more in each row");
}

void document_levels(Document *document, const Levels *levels, int most)
{
    Page page = {document, levels->run->arena, levels, MIN(levels->length, most), NULL};

    explain(&page);
    show_all_results(&page);
    show_total(&page);
    show_costs(&page);
}
