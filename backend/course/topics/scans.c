/* The topics `cascade` and `cyclic-reduction`: work a scan level by level, and count its cost.
 *
 *     easy    the textbook's loop, on 8 or 4 elements
 *     medium  other lengths, a starting value, and terms that must be read off the loop first
 *     hard    the total alone too, a loop that must be rearranged, and counts for a long vector */
#include "backend/course/topics/sketch.h"
#include "backend/course/topics/topics.h"
#include "backend/course/trace/levels.h"

#include <math.h>

/* `ranges` gives the values of U, V and W; an array that the statement lacks has none. */
typedef struct {
    Difficulty difficulty;
    const char *statement;
    struct {
        int low, high;
    } ranges[3];
} Form;

static const Form cascades[] = {
    {DIFFICULTY_EASY, "Y(J) = Y(J-1) + V(J)", {{0}, {1, 9}}},
    {DIFFICULTY_EASY, "Y(J) = V(J) + Y(J-1)", {{0}, {-4, 9}}},
    {DIFFICULTY_MEDIUM, "Y(J) = Y(J-1) - V(J)", {{0}, {-5, 9}}},
    {DIFFICULTY_MEDIUM, "Y(J) = Y(J-1)*V(J)", {{0}, {-2, 3}}},
    {DIFFICULTY_MEDIUM, "Y(J) = Y(J-1) + U(J)*V(J)", {{-2, 3}, {1, 5}}},
    {DIFFICULTY_HARD, "Y = Y + U(J)*V(J)", {{-3, 3}, {1, 6}}},
    {DIFFICULTY_HARD, "Y(J) = U(J) + Y(J-1) - 2*V(J)", {{1, 9}, {-2, 4}}},
    {DIFFICULTY_HARD, "Y(J) = U(J)*Y(J-1)*V(J)", {{-1, 2}, {-1, 2}}},
    {DIFFICULTY_HARD, "Y(J) = V(J) - (W(J) - Y(J-1))", {{0}, {1, 9}, {1, 9}}},
};

static const Form reductions[] = {
    {DIFFICULTY_EASY, "Y(J) = U(J)*Y(J-1) + V(J)", {{1, 3}, {1, 6}}},
    {DIFFICULTY_EASY, "Y(J) = V(J) + U(J)*Y(J-1)", {{-2, 3}, {1, 5}}},
    {DIFFICULTY_MEDIUM, "Y(J) = U(J)*Y(J-1) + V(J)", {{-2, 2}, {-3, 5}}},
    {DIFFICULTY_MEDIUM, "Y(J) = V(J) - U(J)*Y(J-1)", {{-1, 2}, {1, 6}}},
    {DIFFICULTY_MEDIUM, "Y = 2*Y + V(J)", {{0}, {-3, 4}}},
    {DIFFICULTY_HARD, "Y = (Y*U(J) + V(J)) + W(J)", {{-2, 2}, {1, 5}, {-3, 3}}},
    {DIFFICULTY_HARD, "Y(J) = U(J)*(Y(J-1) + V(J))", {{-2, 2}, {-3, 4}}},
    {DIFFICULTY_HARD, "Y(J) = Y(J-1) + U(J)*(V(J) - Y(J-1))", {{-1, 3}, {1, 4}}},
};

enum { LARGEST_VALUE = 999 };

/* ---- Drawing ---- */

static int draw_nonzero(const Exercise *exercise, int low, int high)
{
    int value = 0;

    while (value == 0)
        value = exercise_draw(exercise, low, high);
    return value;
}

/* The loop with its data, so that `doall trace` can run it as it stands. */
static const char *source_of(const Exercise *exercise, const Form *form, int length, int start)
{
    Arena *arena = exercise->arena;
    GString *declared = arena_string(arena), *data = arena_string(arena);
    bool scalar = g_str_has_prefix(form->statement, "Y =");

    for (int i = 0; i < (int)G_N_ELEMENTS(form->ranges); i++) {
        if (form->ranges[i].high == 0)
            continue;
        g_string_append_printf(declared, "%c(%d), ", 'U' + i, length);
        g_string_append_printf(data, "DATA %c /", 'U' + i);
        for (int j = 0; j < length; j++)
            g_string_append_printf(
                data, "%d%s", draw_nonzero(exercise, form->ranges[i].low, form->ranges[i].high),
                j < length - 1 ? ", " : "/\n");
    }
    return arena_printf(arena, "REAL %sY%s\n%sY%s = %d\n%s", declared->str,
                        scalar ? "" : arena_printf(arena, "(0:%d)", length), data->str,
                        scalar ? "" : "(0)", start,
                        loop_around(arena, arena_printf(arena, "J = 1, %d", length),
                                    arena_printf(arena, "%s\n", form->statement)));
}

static const Levels *levels_of_source(const Exercise *exercise)
{
    Arena *arena = exercise->arena;
    Block body = exercise->unit->body;
    Interpreter *run = interpreter_new(arena, memory_new(arena, data_new(arena, body, 0, 0)));
    ScanParts parts;

    if (!scan_parts_in(arena, exercise->program, exercise->unit, body.items[1], &parts) ||
        !interpret_stmt(run, body.items[0]))
        g_error("this is no scan:\n%s", exercise->source);
    return levels_of(run, &parts);
}

/* The sums can be done in the head, and no coefficient cuts the recurrence in two. */
static bool suits(const Levels *levels)
{
    for (int i = 0; i <= levels->count; i++) {
        const Level *level = &levels->levels[i];

        for (int j = 0; j < levels->length; j++)
            if (fabs(value_number(level->terms[j])) > LARGEST_VALUE ||
                (i == 0 && level->scales && value_number(level->scales[j]) == 0))
                return false;
    }
    return true;
}

static const Levels *draw(Exercise *exercise, const Form *forms, int count, int length)
{
    const Form *form;
    const Levels *levels;

    do
        form = &forms[exercise_draw(exercise, 0, count - 1)];
    while (form->difficulty != exercise->difficulty);
    do {
        int start = forms == cascades && exercise->difficulty == DIFFICULTY_EASY
                        ? 0
                        : draw_nonzero(exercise, -2, 4);

        exercise_set_source(exercise, source_of(exercise, form, length, start));
        levels = levels_of_source(exercise);
    } while (!suits(levels));
    return levels;
}

/* ---- Asking ---- */

static void ask_vector(Exercise *exercise, const Levels *levels, const char *label,
                       const Constant *values, const char *prompt)
{
    GString *text = arena_string(exercise->arena);

    /* Adding zero drops the sign of a -0. */
    for (int i = 0; i < levels->length; i++)
        g_string_append_printf(text, "%s%.0f", i > 0 ? " " : "", value_number(values[i]) + 0.0);
    exercise_ask(exercise, BLANK_NUMBERS, label, text->str, "%s", prompt);
}

static void ask_levels(Exercise *exercise, const Levels *levels)
{
    Arena *arena = exercise->arena;
    const char *y = levels->term_name, *c = levels->scale_name;

    for (int i = exercise->difficulty == DIFFICULTY_EASY; i <= levels->count; i++) {
        const Level *level = &levels->levels[i];
        const char *label = i == 0 ? "start" : arena_printf(arena, "level %d", i);
        const char *when = i == 0 ? "before level 1" : arena_printf(arena, "after level %d", i);

        ask_vector(exercise, levels, level->scales ? arena_printf(arena, "%s %s", label, y) : label,
                   level->terms, arena_printf(arena, "The vector `%s` %s.", y, when));
        if (level->scales && i < levels->count)
            ask_vector(exercise, levels, arena_printf(arena, "%s %s", label, c), level->scales,
                       arena_printf(arena, "The vector `%s` %s.", c, when));
    }
}

static void ask_widths(Exercise *exercise, const Levels *levels, const char *label,
                       bool total_alone)
{
    GString *text = arena_string(exercise->arena);

    for (int i = 1; i <= levels->count; i++)
        g_string_append_printf(text, "%s%d", i > 1 ? " " : "",
                               level_width(levels->length, i, total_alone));
    exercise_ask(exercise, BLANK_NUMBERS, label, text->str, "%s",
                 total_alone ? "For the last value alone: how many pairs each level must combine, "
                               "if each pairs off as many as it can."
                             : "The degree of parallelism of each level: how many elements it "
                               "combines with something other than the fill.");
}

static void ask_long_vector(Exercise *exercise, const Levels *levels)
{
    int length =
        exercise_draw(exercise, 2, 99) * (exercise->difficulty == DIFFICULTY_HARD ? 1000 : 10);
    int count = levels_for(length), each = levels_cost(levels, false).steps / levels->count;

    exercise_ask_number(exercise, "long", each * count,
                        "How many vector operations would %d elements take?", length);
    document_paragraph(
        exercise->key,
        "%d lies above 2^%d and no higher than 2^%d, so it takes %d levels of %d operation%s.",
        length, count - 1, count, count, each, each == 1 ? "" : "s");
}

static void pose_scan(Exercise *exercise, const Levels *levels, const char *method)
{
    ScanCost cost = levels_cost(levels, false);

    document_paragraph(exercise->question, "Compute all the values that this loop gives `Y` by %s.",
                       levels->parts.scale ? "cyclic reduction" : "the cascade method");
    document_code(exercise->question, exercise->source);
    document_paragraph(exercise->question, "%s Write a vector as its %d numbers, from `J = 1` up.",
                       method, levels->length);
    document_levels(exercise->key, levels, levels->length);
    ask_levels(exercise, levels);
    if (levels->parts.scale) {
        exercise_ask_number(exercise, "operations", cost.steps,
                            "How many vector additions and multiplications the levels take, if the "
                            "last is done in full.");
        exercise_ask_number(exercise, "shifts", cost.shifts, "How many shifts they take.");
    } else {
        ask_widths(exercise, levels, "parallelism", false);
        exercise_ask_number(exercise, "operations", cost.operations,
                            "How many operations on elements that makes in all.");
    }
    if (exercise->difficulty == DIFFICULTY_HARD)
        ask_widths(exercise, levels, "total", true);
    if (exercise->difficulty != DIFFICULTY_EASY)
        ask_long_vector(exercise, levels);
}

void pose_cascade(Exercise *exercise)
{
    static const int lengths[DIFFICULTIES][2] = {{8, 8}, {5, 8}, {9, 12}};
    const int *range = lengths[exercise->difficulty];
    const Levels *levels = draw(exercise, cascades, G_N_ELEMENTS(cascades),
                                exercise_draw(exercise, range[0], range[1]));
    bool product = levels->parts.operation == VALUE_MULTIPLY;

    pose_scan(exercise, levels,
              arena_printf(exercise->arena,
                           "Start with the vector `Y` of what each iteration %s, and fold the "
                           "first value of `Y` into its first element. Level L "
                           "shifts the vector up by 2^(L-1) places, fills with %s, and %s that.",
                           product ? "multiplies by" : "adds", product ? "ones" : "zeros",
                           product ? "multiplies by" : "adds"));
}

void pose_cyclic_reduction(Exercise *exercise)
{
    static const int lengths[DIFFICULTIES][2] = {{4, 4}, {5, 7}, {7, 8}};
    const int *range = lengths[exercise->difficulty];
    const Levels *levels = draw(exercise, reductions, G_N_ELEMENTS(reductions),
                                exercise_draw(exercise, range[0], range[1]));
    const char *c = levels->scale_name;

    pose_scan(exercise, levels,
              arena_printf(exercise->arena,
                           "See each iteration as a coefficient times the previous `Y`, plus a "
                           "term. Start with the vector `%s` of the coefficients and "
                           "the vector `Y` of the terms, with the first coefficient times the "
                           "first value of `Y` added to the first term. At level L, with "
                           "`K = 2**(L-1)`, compute `Y = Y + %s*SHIFTR(Y, K)` and then `%s = "
                           "%s*SHIFTR(%s, K)`. `SHIFTR` moves a vector up and fills with zeros.",
                           c, c, c, c, c));
}
