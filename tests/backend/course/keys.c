/* Over 200 seeds of each topic: the key marks as right, the key with one change marks as wrong,
 * and the key agrees with what running the loop shows. */
#include "tests/harness.h"

#include "analysis/interpreter/interpreter.h"
#include "backend/course/exercise/marking.h"
#include "backend/course/topics/topics.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

#include <math.h>
#include <string.h>

/* The sanitizers look for faults of memory, which a few seeds show as well as many. */
#ifdef __SANITIZE_ADDRESS__
enum { USUAL_SEEDS = 15 };
#else
enum { USUAL_SEEDS = 200 };
#endif

/* Each seed is tried at one difficulty; EXERCISE_SEEDS=600 has 200 of each. */
static int seed_count(void)
{
    const char *given = g_getenv("EXERCISE_SEEDS");

    return given ? (int)g_ascii_strtoll(given, NULL, 10) : USUAL_SEEDS;
}

static void expect_marked(const Exercise *exercise, const char *answer, bool right)
{
    Arena *arena = exercise->arena;
    Diagnostics *diagnostics = diagnostics_new(arena);
    bool all_right = false;
    const Document *marks =
        exercise_mark(exercise, source_file_new(arena, "answer", answer, strlen(answer)),
                      diagnostics, &all_right);

    if (marks && all_right != right)
        document_print(diagnostics->text, marks, DOCUMENT_TEXT);
    expect(marks && all_right == right, "%s: this should mark as %s:\n%s%s%s",
           exercise_title(exercise), right ? "right" : "wrong", answer, diagnostics->text->str,
           exercise->source);
}

/* ---- The key with one change ---- */

typedef const char *const Change[2]; /* a pattern, and what replaces its first match in a line */

static Change answer_changes[] = {
    {"^.+$", ""},
    {"(\\d)(\\)?( direction.*)?)$", "\\g<1>7\\2"},
    {"^true", "anti"},
    {"^(anti|output|input)", "true"},
    {"direction \\(<", "direction (="},
    {"direction \\(=", "direction (<"},
    {"distance \\?", "distance 1"},
    {": yes", ": no"},
    {": no,.*", ": yes"},
    {": no,.*", ": no"},
    {": none", ": I"},
};

static Change fortran_changes[] = {
    {"^ *[A-Z][^ ]* = .*", ""}, {"( = .*\\)) \\+ ", "\\1 - "},      {"( = .*\\)) - ", "\\1 + "},
    {"( = .*\\))\\*", "\\1/"},  {"^( *DO . = .*), N$", "\\1, N-1"},
};

/* Each change is made to each line that it fits; to a program, which takes longer, only two. */
static void check_changes(const Exercise *exercise, GRegex *const *patterns, Change *changes,
                          size_t count)
{
    g_auto(GStrv) lines = g_strsplit(exercise_answers(exercise, true), "\n", -1);
    GPtrArray *answers = arena_list(exercise->arena);

    for (char **line = lines; *line; line++) {
        for (size_t i = 0; i < count; i++) {
            char *original = *line;
            g_autofree char *changed =
                g_regex_replace(patterns[i], original, -1, 0, changes[i][1], 0, NULL);

            *line = changed;
            if (strcmp(changed, original) != 0)
                g_ptr_array_add(answers,
                                arena_own(exercise->arena, g_strjoinv("\n", lines), g_free));
            *line = original;
        }
    }
    exercise_shuffle(exercise, answers);
    expect(answers->len >= 2, "%s: its key could hardly be changed", exercise_title(exercise));
    for (guint i = 0; i < answers->len && (i < 2 || !exercise->open.is_fortran); i++)
        expect_marked(exercise, answers->pdata[i], false);
}

static GRegex **compiled(const Test *test, Change *changes, size_t count)
{
    GRegex **patterns = NEW_ARRAY(test->arena, GRegex *, count);

    for (size_t i = 0; i < count; i++)
        patterns[i] = arena_own(test->arena, g_regex_new(changes[i][0], 0, 0, NULL),
                                (GDestroyNotify)g_regex_unref);
    return patterns;
}

typedef void Check(const Test *test, const Exercise *exercise);

static void check_topic(const Test *test, const Topic *topic, Check *check)
{
    GRegex **for_answers = compiled(test, answer_changes, G_N_ELEMENTS(answer_changes));
    GRegex **for_fortran = compiled(test, fortran_changes, G_N_ELEMENTS(fortran_changes));
    GHashTable *sheets = arena_text_map(test->arena);

    for (int seed = 1; seed <= seed_count(); seed++) {
        g_autoptr(Arena) arena = arena_new();
        const Exercise *exercise = exercise_new(arena, topic, seed % DIFFICULTIES, seed);
        GString *sheet = arena_string(test->arena);

        document_print(sheet, exercise->question, DOCUMENT_MARKDOWN);
        g_hash_table_add(sheets, sheet->str);
        expect_marked(exercise, exercise_answers(exercise, true), true);
        expect_marked(exercise, exercise_answers(exercise, false), false);
        if (exercise->open.is_fortran)
            check_changes(exercise, for_fortran, fortran_changes, G_N_ELEMENTS(fortran_changes));
        else
            check_changes(exercise, for_answers, answer_changes, G_N_ELEMENTS(answer_changes));
        if (check)
            check(&(Test){arena, test->project, NULL}, exercise);
    }
    expect((int)g_hash_table_size(sheets) >= seed_count() * 9 / 10,
           "%s has only %u different exercises", topic->name, g_hash_table_size(sheets));
}

static Interpreter *started(Arena *arena, const Data *data)
{
    return interpreter_new(arena, memory_new(arena, data));
}

static Interpreter *ran(Arena *arena, const Data *data, Block block)
{
    Interpreter *run = started(arena, data);

    run->events = arena_array(arena, sizeof(Event));
    expect(interpret_block(run, block), "%s", run->refusal);
    return run;
}

/* ---- Dependences, from every pair of accesses to a cell ---- */

enum { DEEPEST = 3 };

typedef struct {
    const Event *source, *sink; /* the first such pair */
    int distances[DEEPEST];
    bool varies[DEEPEST];
} Found;

static int sign(int number)
{
    return (number > 0) - (number < 0);
}

static int distances_of(const Iteration *source, const Iteration *sink, int *distances)
{
    int level = source->outer ? distances_of(source->outer, sink->outer, distances) : 0;

    distances[level] = (int)(sink->trip - source->trip);
    return level + 1;
}

static void note_pair(GArray *found, const Event *source, const Event *sink)
{
    Found pair = {source, sink, {0}, {0}};

    distances_of(source->iteration, sink->iteration, pair.distances);
    for (guint i = 0; i < found->len; i++) {
        Found *known = &g_array_index(found, Found, i);
        bool same = known->source->reference == source->reference &&
                    known->sink->reference == sink->reference;

        for (int k = 0; same && k < DEEPEST; k++)
            same = sign(known->distances[k]) == sign(pair.distances[k]);
        for (int k = 0; same && k < DEEPEST; k++)
            known->varies[k] |= known->distances[k] != pair.distances[k];
        if (same)
            return;
    }
    g_array_append_val(found, pair);
}

static GArray *dependences_by_running(const Exercise *exercise, bool with_input)
{
    Arena *arena = exercise->arena;
    const GArray *events =
        ran(arena, data_new(arena, NO_STATEMENTS, 0, 0), exercise->unit->body)->events;
    GHashTable *earlier = cell_map(arena);
    GArray *found = arena_array(arena, sizeof(Found));

    for (guint i = 0; i < events->len; i++) {
        Event *sink = &g_array_index(events, Event, i);
        GPtrArray *sources = g_hash_table_lookup(earlier, &sink->cell);

        if (!sources)
            g_hash_table_insert(earlier, &sink->cell, sources = arena_list(arena));
        for (guint j = 0; j < sources->len; j++) {
            const Event *source = sources->pdata[j];

            if (source->write || sink->write || (with_input && source->step != sink->step))
                note_pair(found, source, sink);
        }
        g_ptr_array_add(sources, sink);
    }
    return found;
}

/* What running shows must mark as right, so it has all of the key and no more. */
static void check_dependences(G_GNUC_UNUSED const Test *test, const Exercise *exercise)
{
    static const char *const kinds[2][2] = {{"RAR", "WAR"}, {"RAW", "WAW"}};
    Arena *arena = exercise->arena;
    int depth = block_depth(exercise->unit->body), carriers = 0;
    const GArray *found =
        dependences_by_running(exercise, depth == 1 && exercise->difficulty == DIFFICULTY_MEDIUM);
    GString *answer = arena_string(arena);

    for (guint i = 0; i < found->len; i++) {
        const Found *dep = &g_array_index(found, Found, i);
        int level = 0;

        g_string_append_printf(
            answer, "%s from %s in line %d to %s in line %d, distance",
            kinds[dep->source->write][dep->sink->write],
            fortran_expr(arena, dep->source->reference), span_line(dep->source->stmt->span),
            fortran_expr(arena, dep->sink->reference), span_line(dep->sink->stmt->span));
        for (int k = 0; k < depth; k++)
            g_string_append_printf(
                answer, " %s", dep->varies[k] ? "?" : arena_printf(arena, "%d", dep->distances[k]));
        g_string_append(answer, ", direction");
        for (int k = 0; k < depth; k++)
            g_string_append_printf(answer, " %c", ">=<"[1 + sign(dep->distances[k])]);
        g_string_append_c(answer, '\n');
        while (level < depth && dep->distances[level] == 0)
            level++;
        carriers |= 1 << level;
    }
    for (int k = 0; depth > 1 && k < depth; k++)
        g_string_append_printf(answer, "%s %s", k == 0 ? "parallel:" : "",
                               carriers >> k & 1 ? "none" : arena_printf(arena, "%c", 'I' + k));
    expect_marked(exercise, answer->str, true);
}

/* ---- Legality, by running each transformed loop of the key ---- */

static void check_legality(const Test *test, const Exercise *exercise)
{
    Arena *arena = exercise->arena;
    GString *key = arena_string(arena);
    Data *data = data_new(arena, NO_STATEMENTS, 0, 1);

    document_print(key, exercise->key, DOCUMENT_MARKDOWN);
    data_use_fractions(data);

    const Memory *original = ran(arena, data, exercise->unit->body)->memory;
    g_auto(GStrv) parts = g_strsplit(key->str, "```\n", -1);

    for (guint i = 0; i < exercise->blanks->len; i++) {
        const Blank *blank = exercise->blanks->pdata[i];
        const Unit *unit = parse_text(test, "moved.loop", parts[2 * i + 1])->units->pdata[0];
        bool same = !memory_difference(original, ran(arena, data, unit->body)->memory,
                                       exercise->unit->symbols, NO_LEEWAY);

        expect(same == (strcmp(blank->solutions->pdata[0], "yes") == 0),
               "%s: running does not agree on %s", exercise_title(exercise), blank->label);
    }
}

/* ---- A rewritten loop, by running it in vector order ---- */

static bool vector_order_agrees(Arena *arena, const Unit *original, const Unit *unit)
{
    Data *data = data_new(arena, original->body, 9, 5);
    Interpreter *run = started(arena, data);
    GPtrArray *innermost = arena_list(arena);
    const GPtrArray *loops = block_loops(arena, unit->body);

    for (guint i = 0; i < loops->len; i++)
        if (loop_is_innermost(loops->pdata[i]))
            g_ptr_array_add(innermost, loops->pdata[i]);
    run->vector_loops = innermost;
    run->run_vector_loop = interpret_as_vector;
    data_use_fractions(data);
    return interpret_block(run, unit->body) &&
           !memory_difference(ran(arena, data, original->body)->memory, run->memory,
                              original->symbols, NO_LEEWAY);
}

static void check_rewrite(const Test *test, const Exercise *exercise)
{
    const Unit *key = parse_text(test, "key.loop", exercise->open.solution)->units->pdata[0];

    expect(vector_order_agrees(test->arena, exercise->unit, key),
           "%s: the key fails in vector order", exercise_title(exercise));
}

/* ---- Scans: after level L, element J is what the loop makes of its last 2**L trips ---- */

/* A `start` that is a NaN stands for the source's own. */
static double after_trips(const Exercise *exercise, int first, int last, double start)
{
    Arena *arena = exercise->arena;
    const Stmt *loop = exercise->unit->body.items[1];
    Interpreter *run = started(arena, data_new(arena, NO_STATEMENTS, 0, 0));
    const GPtrArray *trips = interpret_trips(run, loop);
    Cell cell = {symbol_named(exercise->unit, "Y"), {0}};

    cell.subscripts[0] = cell.symbol->rank * (first - 1);
    memory_write(run->memory, &cell, value_of_number(cell.symbol->type, start));
    if (isnan(start))
        interpret_stmt(run, exercise->unit->body.items[0]);
    for (int j = first; j <= last; j++) {
        run->iteration = trips->pdata[j - 1];
        interpret_block(run, loop->loop.body);
    }
    cell.subscripts[0] = cell.symbol->rank * last;
    return value_number(memory_read(run->memory, &cell));
}

static void check_levels(G_GNUC_UNUSED const Test *test, const Exercise *exercise)
{
    int64_t length = 0;
    const Stmt *loop = exercise->unit->body.items[1];
    const char *body = fortran_expr(exercise->arena, loop->loop.body.items[0]->assign.value);
    bool product = strcmp(exercise->topic->name, "cascade") == 0 && !strchr(body, ' ');

    expr_integer_value(loop->loop.last, &length);
    for (guint i = 0; i < exercise->blanks->len; i++) {
        const Blank *blank = exercise->blanks->pdata[i];
        bool scales = g_str_has_suffix(blank->label, " U") || g_str_has_suffix(blank->label, " C");
        GString *values = arena_string(exercise->arena);

        if (!g_str_has_prefix(blank->label, "level "))
            continue;
        for (int j = 1, width = 1 << (blank->label[6] - '0'); j <= length; j++) {
            int first = MAX(1, j - width + 1);
            double value = after_trips(exercise, first, j, first == 1 ? NAN : (double)product);

            /* A coefficient is how much of the start comes through. */
            if (scales)
                value = j < width ? 0
                                  : after_trips(exercise, first, j, 1) -
                                        after_trips(exercise, first, j, 0);
            g_string_append_printf(values, "%s%.0f", j > 1 ? " " : "", value + 0.0);
        }
        expect_text(exercise_title(exercise), blank->solutions->pdata[0], values->str);
    }
}

/* ---- The topics ---- */

static const struct {
    const char *name;
    Check *check;
} checks[] = {
    {"dependences", check_dependences}, {"vectors", check_dependences},
    {"legality", check_legality},       {"vectorize", check_rewrite},
    {"cascade", check_levels},          {"cyclic-reduction", check_levels},
};

static void check_topic_at(const Test *test, int index)
{
    expect_text("the topic", topic_at(index)->name, checks[index].name);
    check_topic(test, topic_at(index), checks[index].check);
}

TEST(dependences)
{
    check_topic_at(test, 0);
}

TEST(vectors)
{
    check_topic_at(test, 1);
}

TEST(legality)
{
    check_topic_at(test, 2);
}

TEST(vectorize)
{
    check_topic_at(test, 3);
}

TEST(cascade)
{
    check_topic_at(test, 4);
}

TEST(cyclic_reduction)
{
    check_topic_at(test, 5);
}

/* Their own tests hold the keys against their simulators. */
TEST(other_topics)
{
    CU_ASSERT_PTR_NOT_NULL(topic_at(G_N_ELEMENTS(checks) - 1));
    for (int i = G_N_ELEMENTS(checks); topic_at(i); i++)
        check_topic(test, topic_at(i), NULL);
}
