/* The topic `legality`: which of four transforms keep the order of every dependence.
 *
 *     easy    one loop, or two to be fused
 *     medium  a nest of two: interchange, reversal, tiling, distribution
 *     hard    skewing and unroll-and-jam; or the orders of three loops
 *
 * All distances are constant, so a transform can be judged by what it makes of each. */
#include "backend/course/topics/classic.h"
#include "backend/course/topics/topics.h"

enum { QUESTIONS = 4, TILE = 4, REACH = 2 };

typedef enum { ONE_LOOP = 1, TWO_LOOPS = 2, NEST = 4, HARD_NEST = 8, DEEP_NEST = 16 } Family;

typedef enum {
    MOVE_ORDER,
    MOVE_SWAP,
    MOVE_SKEW,
    MOVE_VECTORIZE,
    MOVE_DISTRIBUTE,
    MOVE_TILE,
    MOVE_JAM
} MoveKind;

typedef struct {
    unsigned families;
    MoveKind kind;
    const char *label, *prompt;
    const char *order; /* the loops afterwards, in lower case where one runs backward; or NULL */
} Move;

static const Move moves[] = {
    {ONE_LOOP, MOVE_VECTORIZE, "vectorize", "Run S1 as a whole vector, and then S2.", NULL},
    {ONE_LOOP, MOVE_ORDER, "reverse", "Run the loop backward.", "i"},
    {ONE_LOOP, MOVE_SWAP, "swap", "Put S2 before S1.", "I"},
    {ONE_LOOP, MOVE_DISTRIBUTE, "distribute", "Give S1 a loop of its own, and then S2.", NULL},
    {TWO_LOOPS, MOVE_ORDER, "fuse", "Fuse the loops.", "I"},
    {TWO_LOOPS, MOVE_SWAP, "swap", "Fuse them, with S2 before S1.", "I"},
    {TWO_LOOPS, MOVE_ORDER, "reverse", "Fuse them into a loop that runs backward.", "i"},
    {TWO_LOOPS, MOVE_VECTORIZE, "vectorize", "Run each loop as a whole vector.", NULL},
    {NEST | HARD_NEST, MOVE_ORDER, "interchange", "Interchange the loops.", "JI"},
    {NEST, MOVE_ORDER, "reverse I", "Run the outer loop backward.", "iJ"},
    {NEST, MOVE_ORDER, "reverse J", "Run the inner loop backward.", "Ij"},
    {NEST | DEEP_NEST, MOVE_VECTORIZE, "vectorize",
     "Run the innermost loop in vector order, statement by statement.", NULL},
    {NEST, MOVE_DISTRIBUTE, "distribute",
     "Give each statement an inner loop of its own, in their order.", NULL},
    {NEST | HARD_NEST, MOVE_TILE, "tile", "Cut both loops into tiles of 4 by 4.", NULL},
    {HARD_NEST, MOVE_SKEW, "skew",
     "Skew the inner loop to run over `I+J`, and then make it the outer one.", "JI"},
    {HARD_NEST, MOVE_JAM, "jam",
     "Unroll the outer loop by 2, and jam the two inner loops into one.", NULL},
    {HARD_NEST, MOVE_ORDER, "reverse J", "Run the `J` loop backward, and make it the outer one.",
     "jI"},
    {DEEP_NEST, MOVE_ORDER, "order JIK", "Nest the loops as `J`, `I`, `K`.", "JIK"},
    {DEEP_NEST, MOVE_ORDER, "order IKJ", "Nest the loops as `I`, `K`, `J`.", "IKJ"},
    {DEEP_NEST, MOVE_ORDER, "order JKI", "Nest the loops as `J`, `K`, `I`.", "JKI"},
    {DEEP_NEST, MOVE_ORDER, "order KIJ", "Nest the loops as `K`, `I`, `J`.", "KIJ"},
    {DEEP_NEST, MOVE_ORDER, "order KJI", "Nest the loops as `K`, `J`, `I`.", "KJI"},
    {DEEP_NEST, MOVE_ORDER, "reverse J", "Run the `J` loop backward.", "IjK"},
};

static int level_of(char variable)
{
    return g_ascii_toupper(variable) - sketch_variable(0);
}

/* ---- What a transform does to a dependence ---- */

/* The distance vector in the new order of the loops. */
static void moved_levels(const Move *move, const Dependence *dep, DepLevel *levels)
{
    for (int i = 0; i < dep->depth; i++) {
        int level = level_of(move->order[i]);

        levels[i] = dep->levels[level];
        levels[i].distance += move->kind == MOVE_SKEW && level == 1 ? dep->levels[0].distance : 0;
        levels[i].distance *= g_ascii_islower(move->order[i]) ? -1 : 1;
    }
}

/* The first distance that is not zero; or zero. */
static int64_t leading(const DepLevel *levels, int depth)
{
    return depth == 0                ? 0
           : levels[0].distance != 0 ? levels[0].distance
                                     : leading(levels + 1, depth - 1);
}

static bool reverses(const Subject *subject, const Move *move, const Dependence *dep)
{
    int from = subject_statement(subject, dep->source), to = subject_statement(subject, dep->sink);
    bool inner = leading(dep->levels, dep->depth - 1) == 0;
    DepLevel moved[SKETCH_DEPTH] = {0};

    switch (move->kind) {
    case MOVE_ORDER:
    case MOVE_SWAP:
    case MOVE_SKEW:
        moved_levels(move, dep, moved);
        return leading(moved, dep->depth) < 0 ||
               (leading(moved, dep->depth) == 0 && move->kind == MOVE_SWAP && from != to);
    case MOVE_VECTORIZE:
        return inner && (from > to || (from == to && dep->kind == DEP_TRUE));
    case MOVE_DISTRIBUTE:
        return inner && from > to;
    case MOVE_TILE:
        return dep->levels[0].distance < TILE && dep->levels[1].distance < 0;
    case MOVE_JAM:
        return dep->levels[0].distance == 1 && dep->levels[1].distance < 0;
    }
    return false;
}

static const char *rule_of(const Move *move)
{
    switch (move->kind) {
    case MOVE_ORDER:
    case MOVE_SKEW:
        return "The first entry other than 0 of each new distance must be positive.";
    case MOVE_SWAP:
        return "No distance may be negative, and none between the two statements may be 0.";
    case MOVE_VECTORIZE:
        return "Each dependence that no outer loop carries must run forward: to a later statement, "
               "or from a read to the write of the same one.";
    case MOVE_DISTRIBUTE:
        return "No dependence may run from a later statement to an earlier one, unless an outer "
               "loop carries it.";
    case MOVE_TILE:
        return "A row of tiles advances through `J` together, so no distance of less than 4 in `I` "
               "may be negative in `J`.";
    case MOVE_JAM:
        return "Two neighbouring values of `I` advance through `J` together, so no distance of 1 "
               "in `I` may be negative in `J`.";
    }
    return NULL;
}

/* Where the statements have a loop each, all of S1 comes before all of S2. */
static void unfuse(Subject *subject)
{
    for (guint i = 0; i < subject->dependences->len; i++) {
        const Dependence *dep = subject->dependences->pdata[i];
        DepLevel level = {dep->levels[0].loop, DIR_GREATER, true, -dep->levels[0].distance};
        Dependence turned = {
            dep->kind == DEP_TRUE ? DEP_ANTI : DEP_TRUE,     dep->sink, dep->source, true, 1,
            arena_copy(subject->arena, &level, sizeof level)};

        if (subject_statement(subject, dep->source) > subject_statement(subject, dep->sink))
            subject->dependences->pdata[i] = arena_copy(subject->arena, &turned, sizeof turned);
    }
}

/* ---- The transformed loops ---- */

static void skew_reference(SketchReference *reference, G_GNUC_UNUSED const void *data)
{
    reference->subscripts[1].factors[0] = -1;
}

static void advance_reference(SketchReference *reference, G_GNUC_UNUSED const void *data)
{
    reference->subscripts[0].offset++;
}

static const char *reordered_text(Arena *arena, Sketch sketch, const char *order, const char *body)
{
    for (int i = sketch.depth - 1; i >= 0; i--) {
        int level = level_of(order[i]);
        SketchLoop *loop = &sketch.loops[level];

        if (g_ascii_islower(order[i]))
            *loop = (SketchLoop){loop->last, loop->first, -1};
        body = sketch_loops(arena, &sketch, level, level + 1, body);
    }
    return body;
}

static const char *distributed_text(Arena *arena, const Sketch *sketch)
{
    GString *loops = arena_string(arena);

    for (int i = 0; i < sketch->count; i++)
        g_string_append(loops, sketch_loops(arena, sketch, sketch->depth - 1, sketch->depth,
                                            sketch_body(arena, sketch, i, i + 1, false)));
    return sketch_loops(arena, sketch, 0, sketch->depth - 1, loops->str);
}

static const char *moved_text(Arena *arena, Sketch sketch, const Move *move)
{
    const char *body = sketch_body(arena, &sketch, 0, sketch.count, move->kind == MOVE_VECTORIZE);
    int first = sketch.loops[0].first, last = sketch.loops[0].last;

    switch (move->kind) {
    case MOVE_SWAP:
        body = arena_printf(arena, "%s%s", sketch_body(arena, &sketch, 1, 2, false),
                            sketch_body(arena, &sketch, 0, 1, false));
        return reordered_text(arena, sketch, move->order, body);
    case MOVE_ORDER:
        return reordered_text(arena, sketch, move->order, body);
    case MOVE_SKEW:
        sketch_edit(&sketch, skew_reference, NULL);
        body = loop_around(
            arena,
            arena_printf(arena, "I = MAX(%d, J-%d), MIN(%d, J-%d)", first, last, last, first),
            sketch_body(arena, &sketch, 0, sketch.count, false));
        return loop_around(arena, arena_printf(arena, "J = %d, %d", 2 * first, 2 * last), body);
    case MOVE_VECTORIZE:
        return sketch_loops(arena, &sketch, 0, sketch.depth - 1, body);
    case MOVE_DISTRIBUTE:
        return distributed_text(arena, &sketch);
    case MOVE_TILE:
        body = loop_around(arena, arena_printf(arena, "J = JJ, JJ+%d", TILE - 1), body);
        body = loop_around(arena, arena_printf(arena, "I = II, II+%d", TILE - 1), body);
        body = loop_around(arena, arena_printf(arena, "JJ = %d, %d, %d", first, last, TILE), body);
        return loop_around(arena, arena_printf(arena, "II = %d, %d, %d", first, last, TILE), body);
    case MOVE_JAM:
        sketch_edit(&sketch, advance_reference, NULL);
        sketch.loops[0].step = 2;
        return sketch_loops(
            arena, &sketch, 0, 2,
            arena_printf(arena, "%s%s", body, sketch_body(arena, &sketch, 0, sketch.count, false)));
    }
    return NULL;
}

/* Sections need declared bounds. */
static const char *with_declarations(const Exercise *exercise, const Sketch *sketch,
                                     const char *statements)
{
    GString *text = arena_string(exercise->arena);

    for (guint i = 0; i < exercise->unit->symbols->len; i++) {
        const Symbol *symbol = exercise->unit->symbols->pdata[i];

        for (int k = 0; k < symbol->rank; k++)
            g_string_append_printf(text, "%s%s%s%d%s",
                                   k > 0           ? ""
                                   : text->len > 0 ? ", "
                                                   : "REAL ",
                                   k > 0 ? "" : symbol->name, k > 0 ? "," : "(",
                                   sketch->loops[0].last + REACH, k == symbol->rank - 1 ? ")" : "");
    }
    return arena_printf(exercise->arena, "%s\n%s", text->str, statements);
}

/* ---- The exercise ---- */

static GPtrArray *reversed_by(const Subject *subject, const Move *move)
{
    GPtrArray *reversed = arena_list(subject->arena);

    for (guint i = 0; i < subject->dependences->len; i++)
        if (reverses(subject, move, subject->dependences->pdata[i]))
            g_ptr_array_add(reversed, subject->dependences->pdata[i]);
    return reversed;
}

static void answer(Exercise *exercise, const Subject *subject, const Move *move)
{
    Arena *arena = exercise->arena;
    const GPtrArray *reversed = reversed_by(subject, move);
    Blank *blank = exercise_ask(exercise, BLANK_YES_NO, move->label, "yes", "%s", move->prompt);
    const char *text = moved_text(arena, *subject->sketch, move);

    document_paragraph(exercise->key, "`%s` is %s. %s It gives:", move->label,
                       reversed->len > 0 ? "not legal" : "legal", rule_of(move));
    document_code(exercise->key, move->kind == MOVE_VECTORIZE
                                     ? with_declarations(exercise, subject->sketch, text)
                                     : text);
    if (reversed->len > 0)
        g_ptr_array_set_size(blank->solutions, 0);
    for (guint i = 0; i < subject->dependences->len; i++) {
        const Dependence *dep = subject->dependences->pdata[i];
        const char *distance = distance_text(arena, dep->levels, dep->depth), *becomes = "";
        DepLevel moved[SKETCH_DEPTH] = {0};

        if (move->order) {
            moved_levels(move, dep, moved);
            becomes =
                arena_printf(arena, " becomes `%s` and", distance_text(arena, moved, dep->depth));
        }
        document_item(exercise->key, "`%s` from S%d to S%d%s is %s.", distance,
                      subject_statement(subject, dep->source),
                      subject_statement(subject, dep->sink), becomes,
                      list_has(reversed, dep) ? "reversed" : "kept");
        if (list_has(reversed, dep))
            g_ptr_array_add(blank->solutions, arena_printf(arena, "no, distance %s", distance));
    }
}

static void document_dependences(Document *key, const Subject *subject)
{
    Table *table = document_table(key);

    table_row(table, "Kind", "Source", "Sink", "Distance", NULL);
    for (guint i = 0; i < subject->dependences->len; i++) {
        const Dependence *dep = subject->dependences->pdata[i];

        table_row(table, dep_kind_name(dep->kind), NULL);
        table_cell(table, "`%s`", subject_site(subject, dep->source));
        table_cell(table, "`%s`", subject_site(subject, dep->sink));
        table_cell(table, "`%s`", distance_text(subject->arena, dep->levels, dep->depth));
    }
}

static GPtrArray *draw_moves(const Exercise *exercise, Family family)
{
    GPtrArray *chosen = arena_list(exercise->arena);

    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        if (moves[i].families & family)
            g_ptr_array_add(chosen, (void *)&moves[i]);
    while (chosen->len > QUESTIONS)
        g_ptr_array_remove_index(chosen, exercise_draw(exercise, 0, (int)chosen->len - 1));
    return chosen;
}

/* Some of the transforms must be legal, and some not. */
static bool suits(const Subject *subject, const GPtrArray *chosen)
{
    guint legal = 0, count = subject->dependences->len;

    for (guint i = 0; i < chosen->len; i++)
        legal += reversed_by(subject, chosen->pdata[i])->len == 0;
    return legal > 0 && legal < chosen->len && count >= 2 &&
           count <= 2 + (guint)subject->sketch->depth;
}

void pose_legality(Exercise *exercise)
{
    static const Family families[DIFFICULTIES][3] = {
        {ONE_LOOP, ONE_LOOP, TWO_LOOPS}, {NEST, NEST, NEST}, {HARD_NEST, HARD_NEST, DEEP_NEST}};
    Family family = families[exercise->difficulty][exercise_draw(exercise, 0, 2)];
    int depth = family <= TWO_LOOPS ? 1 : family == DEEP_NEST ? 3 : 2;
    SketchLoop range = {1 + REACH, REACH + (depth == 3 ? 5 : 2 * TILE), 1};
    const GPtrArray *chosen = draw_moves(exercise, family);
    Subject *subject;

    do {
        Sketch sketch = sketch_draw(exercise, (Recipe){depth, 2, 3, 2, REACH, range, true});

        subject = subject_of(exercise, &sketch, false);
        if (family == TWO_LOOPS)
            unfuse(subject);
    } while (!suits(subject, chosen));
    if (family == TWO_LOOPS)
        exercise_set_source(exercise, distributed_text(exercise->arena, subject->sketch));

    document_paragraph(
        exercise->question,
        "A transform is legal if every dependence still has its source before its sink.");
    document_code(exercise->question, exercise->source);
    document_paragraph(
        exercise->question,
        "Take each transform below on its own. Answer `yes` if it is legal. If it is not, answer "
        "`no` and give the distance, in the "
        "original, of a dependence that it would reverse, as in `no, distance %s`.%s",
        (const char *[]){"3", "(3, 0)", "(3, 0, 0)"}[depth - 1],
        family == TWO_LOOPS ? " Between the loops, a distance is the sink's `I` less the source's, "
                              "and may be negative."
                            : "");
    document_classic_tests(exercise->key, subject);
    document_paragraph(exercise->key, "So the dependences are these.%s",
                       family == TWO_LOOPS ? " Between the two loops, though, the source is always "
                                             "in the first, whatever the direction."
                                           : "");
    document_dependences(exercise->key, subject);
    for (guint i = 0; i < chosen->len; i++)
        answer(exercise, subject, chosen->pdata[i]);
}
