/* The topic `vectorize`: rewrite a loop so that all its dependences run forward.
 *
 * A loop is put together from one, two or three obstacles, each with arrays of its own and with its
 * cure. A later one may read what an earlier one computes. Some exercises are a nest instead. */
#include "backend/course/topics/rewrite.h"
#include "backend/course/topics/sketch.h"
#include "backend/course/topics/topics.h"

#include <string.h>

/* In the texts, {X} and {Y} are arrays that it writes, {T} is a scalar, {P} an array that it reads
 * at I, {Q} an element that nothing writes, {D} a small number, and {+} and {*} are operators. */
typedef struct {
    Difficulty difficulty; /* the least at which it appears */
    int depth;             /* 2: `body` and `cured` are whole nests */
    bool exports;          /* {X}(I) is final when the cured body has run for I */
    const char *body;
    const char *before, *cured, *after; /* the cure: before the loop, in it, and after it */
    const char *reason;
} Obstacle;

static const Obstacle obstacles[] = {
    {DIFFICULTY_EASY, 1, true, "{X}(I) = {Y}(I-{D}) {+} {P}(I)\n{Y}(I) = {P}(I){*}{Q}\n", "",
     "{Y}(I) = {P}(I){*}{Q}\n{X}(I) = {Y}(I-{D}) {+} {P}(I)\n", "",
     "The true dependence from `{Y}(I)` to `{Y}(I-{D})` runs backward. Nothing ties the two "
     "statements the other way, so swap them (`reorder`)."},
    {DIFFICULTY_EASY, 1, true, "{Y}(I) = {P}(I){*}{Q}\n{X}(I) = {Y}(I+{D}) {+} {Q}\n", "",
     "{X}(I) = {Y}(I+{D}) {+} {Q}\n{Y}(I) = {P}(I){*}{Q}\n", "",
     "The antidependence from `{Y}(I+{D})` to `{Y}(I)` runs backward: the old values would be gone "
     "before they were read. Swap the statements (`reorder`)."},
    {DIFFICULTY_EASY, 1, false, "{X}(I) = {P}(I) {+} {Q}\n{X}(I+{D}) = {P}(I){*}{Q}\n", "",
     "{X}(I+{D}) = {P}(I){*}{Q}\n{X}(I) = {P}(I) {+} {Q}\n", "",
     "The output dependence from `{X}(I+{D})` to `{X}(I)` runs backward: the wrong store would "
     "come last. Swap the statements (`reorder`)."},
    {DIFFICULTY_EASY, 1, true, "{T} = {P}(I) {+} {Q}\n{X}(I) = {T}{*}{P}(I)\n", "",
     "{T}{T}(I) = {P}(I) {+} {Q}\n{X}(I) = {T}{T}(I){*}{P}(I)\n", "{T} = {T}{T}(N)\n",
     "Every iteration uses the one `{T}`, so an antidependence runs backward from its read to its "
     "next write. No value passes between iterations: give each its own element (`expand`), and "
     "keep the last."},
    {DIFFICULTY_EASY, 1, true, "{T} = {X}(I)\n{X}(I) = {Y}(I) {+} {P}(I)\n{Y}(I) = {T}\n", "",
     "{T}{T}(I) = {X}(I)\n{X}(I) = {Y}(I) {+} {P}(I)\n{Y}(I) = {T}{T}(I)\n", "{T} = {T}{T}(N)\n",
     "`{T}` ties the iterations together only because they share its storage. Give it a dimension "
     "(`expand`), and keep its last value."},
    {DIFFICULTY_MEDIUM, 1, true, "{Y}(I) = {P}(I){*}{Q}\n{X}(I) = {Y}(I) {+} {Y}(I+{D})\n", "",
     "{Y}OLD(I) = {Y}(I+{D})\n{Y}(I) = {P}(I){*}{Q}\n{X}(I) = {Y}(I) {+} {Y}OLD(I)\n", "",
     "The antidependence from `{Y}(I+{D})` to `{Y}(I)` runs backward, and the true dependence on "
     "`{Y}(I)` forbids a swap. Break the cycle by copying the old values first (`temporaries`)."},
    {DIFFICULTY_MEDIUM, 1, true, "{X}(I) = {Y}(I-{D}) {+} {Q}\n{Y}(I) = {X}(I+1){*}{P}(I)\n", "",
     "{Y}(I) = {X}(I+1){*}{P}(I)\n{X}(I) = {Y}(I-{D}) {+} {Q}\n", "",
     "This looks like a cycle, but the true dependence on `{Y}` and the antidependence on `{X}` "
     "both run backward. One swap turns both forward (`reorder`)."},
    {DIFFICULTY_MEDIUM, 1, true, "IF ({Y}(I-{D}) > {Q}) {X}(I) = {P}(I)\n{Y}(I) = {P}(I) {+} {Q}\n",
     "", "{Y}(I) = {P}(I) {+} {Q}\nIF ({Y}(I-{D}) > {Q}) {X}(I) = {P}(I)\n", "",
     "The IF is no obstacle, since it becomes a mask. But its condition reads `{Y}(I-{D})`, which "
     "a later statement wrote: put that first (`reorder`)."},
    {DIFFICULTY_MEDIUM, 1, false, "K = K + {D}\n{X}(K) = {P}(I) {+} {Q}\n", "",
     "{X}(K+{D}*I) = {P}(I) {+} {Q}\n", "K = K + {D}*N\n",
     "`K` carries a true dependence, but it grows by {D} in each iteration, so it follows from `I` "
     "(`induction`). Set its last value after the loop."},
    {DIFFICULTY_HARD, 1, true, "{X}(I) = {T} {+} {P}(I)\n{T} = {P}(I){*}{Q}\n", "{T}{T}(0) = {T}\n",
     "{T}{T}(I) = {P}(I){*}{Q}\n{X}(I) = {T}{T}(I-1) {+} {P}(I)\n", "{T} = {T}{T}(N)\n",
     "`{T}` hands a value to the next iteration, but is not computed from itself. Expand it, with "
     "its first value as element 0; the read is then of `{T}{T}(I-1)`, and a swap turns that "
     "forward."},
    {DIFFICULTY_HARD, 1, true,
     "{X}(I) = {Y}(I-{D}) {+} {X}(I)\n{Y}(I) = {P}(I){*}{Q}\n{Y}(I+{D}) = {X}(I+1) {+} {P}(I)\n",
     "",
     "{Y}(I+{D}) = {X}(I+1) {+} {P}(I)\n{Y}(I) = {P}(I){*}{Q}\n{X}(I) = {Y}(I-{D}) {+} {X}(I)\n",
     "",
     "Each element of `{Y}` is written as `{Y}(I+{D})`, written again as `{Y}(I)`, and then read "
     "as `{Y}(I-{D})`; and `{X}(I+1)` is read before it is written. All these run backward, so "
     "turn the three statements round (`reorder`)."},
    {DIFFICULTY_HARD, 1, false, "{X}(I) = {X}({D}) {+} {P}(I)\n", "", "",
     "DO I = 1, {D}\n  {X}(I) = {X}({D}) {+} {P}(I)\nEND DO\nDO I = {D}+1, N\n  {X}(I) = {X}({D}) "
     "{+} {P}(I)\nEND DO\n",
     "Iteration {D} changes `{X}({D})`, which the later ones read. Give the statement a loop of "
     "its own (`distribute`), and cut the range after that iteration (`split`)."},
    {DIFFICULTY_HARD, 1, false, "{X}(I) = {X}(N+1-I) {+} {P}(I)\n", "", "",
     "DO I = 1, N/2\n  {X}(I) = {X}(N+1-I) {+} {P}(I)\nEND DO\nDO I = N/2+1, N\n  {X}(I) = "
     "{X}(N+1-I) {+} {P}(I)\nEND DO\n",
     "The second half of the iterations reads the `{X}` that the first half wrote, and neither "
     "half depends on itself. Give the statement a loop of its own (`distribute`), and cut that in "
     "the middle (`split`)."},

    {DIFFICULTY_MEDIUM, 2, false,
     "DO I = 1, N\n  DO J = 1, N\n    {X}(I,J) = {X}(I,J-{D}){*}{P}(J) {+} {X}(I-1,J)\n  END "
     "DO\nEND DO\n",
     "",
     "DO K = 2, 2*N\n  DO I = MAX(1, K-N), MIN(N, K-1)\n    {X}(I,K-I) = {X}(I,K-I-{D}){*}{P}(K-I) "
     "{+} {X}(I-1,K-I)\n  END DO\nEND DO\n",
     "",
     "The distances are (0, {D}) and (1, 0), so each loop carries one. Along a diagonal `I+J = K` "
     "no two iterations depend: run over `K` outside (`skew`, `interchange`)."},
    {DIFFICULTY_MEDIUM, 2, false,
     "DO I = 1, N\n  DO J = 1, N\n    {X}(I,J) = {X}(I,J-{D}) {+} {Y}(I,J){*}{Q}\n  END DO\nEND "
     "DO\n",
     "",
     "DO J = 1, N\n  DO I = 1, N\n    {X}(I,J) = {X}(I,J-{D}) {+} {Y}(I,J){*}{Q}\n  END DO\nEND "
     "DO\n",
     "",
     "The one distance is (0, {D}): the inner loop carries it and the outer is free. Make the free "
     "loop the inner one (`interchange`)."},
    {DIFFICULTY_MEDIUM, 2, false,
     "DO I = 1, N\n  {X}(I) = {Q}\n  DO J = 1, N\n    {X}(I) = {X}(I) {+} {Y}(I,J)*{P}(J)\n  END "
     "DO\nEND DO\n",
     "",
     "DO I = 1, N\n  {X}(I) = {Q}\nEND DO\nDO J = 1, N\n  DO I = 1, N\n    {X}(I) = {X}(I) {+} "
     "{Y}(I,J)*{P}(J)\n  END DO\nEND DO\n",
     "",
     "The inner loop sums into one element, and the outer carries nothing. Take the first "
     "statement into a loop of its own (`distribute`); the rest is a perfect nest "
     "(`interchange`)."},
    {DIFFICULTY_HARD, 2, false,
     "DO I = 1, N\n  {T} = {Q}\n  DO J = 1, I\n    {T} = {T} {+} {Y}(I,J)*{P}(J)\n  END DO\n  "
     "{X}(I) = {T}\nEND DO\n",
     "",
     "DO I = 1, N\n  {X}(I) = {Q}\nEND DO\nDO J = 1, N\n  DO I = J, N\n    {X}(I) = {X}(I) {+} "
     "{Y}(I,J)*{P}(J)\n  END DO\nEND DO\n",
     "{T} = {X}(N)\n",
     "Only `{T}` ties the iterations of `I` together, and `{X}(I)` can take its place (`expand`). "
     "Then `distribute` and `interchange`: the triangle `J <= I` gives the new bounds."},
    {DIFFICULTY_HARD, 2, false,
     "DO I = 1, N\n  DO J = 1, N\n    {X}(I,J) = {X}(I,J-1) {+} {Y}(I-{D},J)\n    {Y}(I,J) = "
     "{Y}(I,J){*}{P}(J)\n  END DO\nEND DO\n",
     "",
     "DO J = 1, N\n  DO I = 1, N\n    {Y}(I,J) = {Y}(I,J){*}{P}(J)\n    {X}(I,J) = {X}(I,J-1) {+} "
     "{Y}(I-{D},J)\n  END DO\nEND DO\n",
     "",
     "`J` carries a recurrence on `{X}`, so it must go outside (`interchange`). The dependence on "
     "`{Y}`, at ({D}, 0), then runs backward in the inner loop (`reorder`)."},
};

/* ---- Filling in the names ---- */

typedef struct {
    Exercise *exercise;
    const char *arrays, *scalars; /* the names that are still free */
    char inputs[2];               /* arrays that nothing writes */
    char exported;                /* by the obstacle before; or 0 */
} Namer;

static Obstacle named(Namer *namer, Obstacle obstacle, bool linked)
{
    static const char *const sums[] = {"+", "-"}, *const products[] = {"*", "*", " + ", " - "};
    static const char *const offsets[] = {"", "", "+1", "-1", "+2"};
    const Exercise *exercise = namer->exercise;
    Arena *arena = exercise->arena;
    int flip = exercise_draw(exercise, 0, 1), distance = exercise_draw(exercise, 1, 3);
    const char *offset = offsets[exercise_draw(exercise, 0, 4)],
               *sum = sums[exercise_draw(exercise, 0, 1)];
    const char *product = products[exercise_draw(exercise, 0, 3)];
    const char *const names[][2] = {
        {"{D}+1", arena_printf(arena, "%d", distance + 1)},
        {"{D}", arena_printf(arena, "%d", distance)},
        {"+1*", "+"},
        {"+ 1*", "+ "},
        {"{X}", arena_printf(arena, "%c", namer->arrays[flip])},
        {"{Y}", arena_printf(arena, "%c", namer->arrays[!flip])},
        {"{T}", arena_printf(arena, "%c", *namer->scalars)},
        {"{P}", arena_printf(arena, "%c", linked ? namer->exported : namer->inputs[flip])},
        {"{Q}", arena_printf(arena, "%c(I%s)", namer->inputs[!flip], offset)},
        {"{+}", sum},
        {"{*}", product},
    };
    const char **texts[] = {&obstacle.body, &obstacle.before, &obstacle.cured, &obstacle.after,
                            &obstacle.reason};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        GString *text = g_string_append(arena_string(arena), *texts[i]);

        for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
            g_string_replace(text, names[k][0], names[k][1], 0);
        *texts[i] = text->str;
    }
    namer->exported = obstacle.exports ? namer->arrays[flip] : '\0';
    namer->arrays += 2;
    namer->scalars++;
    return obstacle;
}

/* ---- Putting a loop together ---- */

/* The first is of the exercise's own difficulty. */
static GPtrArray *draw_obstacles(const Exercise *exercise, int depth)
{
    GPtrArray *all = arena_list(exercise->arena), *chosen = arena_list(exercise->arena);
    int easy = exercise->difficulty == DIFFICULTY_EASY;
    guint count =
        depth == 2 ? 1 : 1 + exercise->difficulty + (easy && exercise_draw(exercise, 0, 2) == 0);

    for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++)
        if (obstacles[i].depth == depth && obstacles[i].difficulty <= exercise->difficulty)
            g_ptr_array_add(all, (void *)&obstacles[i]);
    do
        exercise_shuffle(exercise, all);
    while (((const Obstacle *)all->pdata[0])->difficulty != exercise->difficulty);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(chosen, all->pdata[i]);
    exercise_shuffle(exercise, chosen);
    return chosen;
}

/* Shuffles the lines of `more` into those of `body`, each keeping its order. */
static void interleave(const Exercise *exercise, GString *body, const char *more)
{
    size_t at = 0;

    for (size_t length; *more; more += length, at += length) {
        length = strcspn(more, "\n") + 1;
        while (at < body->len && exercise_draw(exercise, 0, 1))
            at += strcspn(body->str + at, "\n") + 1;
        g_string_insert_len(body, (gssize)at, more, (gssize)length);
    }
}

void pose_vectorize(Exercise *exercise)
{
    static const char *const alphabets[] = {"UVABCEFG", "ABUVWXYZ", "PQXYABUV"};
    Arena *arena = exercise->arena;
    int depth =
        exercise->difficulty != DIFFICULTY_EASY && exercise_draw(exercise, 0, 3) == 0 ? 2 : 1;
    const char *alphabet = alphabets[exercise_draw(exercise, 0, G_N_ELEMENTS(alphabets) - 1)];
    const GPtrArray *chosen = draw_obstacles(exercise, depth);
    Namer namer = {exercise, alphabet + 2, "TSR", {alphabet[0], alphabet[1]}, '\0'};
    GString *body = arena_string(arena), *before = arena_string(arena),
            *cured = arena_string(arena), *after = arena_string(arena);

    for (guint i = 0; i < chosen->len; i++) {
        bool linked = namer.exported && exercise_draw(exercise, 0, 1);
        Obstacle obstacle = named(&namer, *(const Obstacle *)chosen->pdata[i], linked);

        if (linked)
            g_string_append(body, obstacle.body);
        else
            interleave(exercise, body, obstacle.body);
        g_string_append(before, obstacle.before);
        g_string_append(cured, obstacle.cured);
        g_string_append(after, obstacle.after);
        document_item(exercise->key, "%s", obstacle.reason);
    }
    exercise_set_source(exercise,
                        depth == 1 ? loop_around(arena, "I = 1, N", body->str) : body->str);
    document_paragraph(
        exercise->question,
        "Rewrite this so that every innermost loop is a vector loop: each true, anti and output "
        "dependence that it carries must run "
        "forward, to a later statement or from a read to the write of the same one.");
    document_code(exercise->question, exercise->source);
    document_paragraph(exercise->question,
                       "Every variable but those of the DO loops must end with the same value as "
                       "before, scalars too. `N` is at least %d. You may "
                       "add statements, loops and arrays. A new array needs no declaration, and is "
                       "REAL unless its name starts with I to N.",
                       SMALLEST_SIZE);
    document_paragraph(exercise->key, "In brackets are the names of the transforms in `doall "
                                      "apply`. Other answers can be right too.");
    ask_for_vector_loops(exercise, depth,
                         arena_printf(arena, "%s%s%s", before->str,
                                      depth == 1 && cured->len > 0
                                          ? loop_around(arena, "I = 1, N", cured->str)
                                          : cured->str,
                                      after->str));
}
