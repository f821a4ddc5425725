/* The topic `vectors`: the distance and direction vectors of a nest.
 *
 *     easy    one statement in two loops
 *     medium  two statements; the subscripts or a loop may run the other way
 *     hard    three loops; or two, with a transposed reference or an array that lacks a subscript
 */
#include "backend/course/topics/classic.h"
#include "backend/course/topics/list.h"
#include "backend/course/topics/topics.h"

static void transpose(SketchReference *reference, const void *name)
{
    SketchSubscript first = reference->subscripts[0];

    if (reference->name == *(const char *)name) {
        reference->subscripts[0] = reference->subscripts[reference->rank - 1];
        reference->subscripts[reference->rank - 1] = first;
    }
}

static void drop_subscript(SketchReference *reference, const void *name)
{
    reference->rank -= reference->name == *(const char *)name;
}

static Sketch draw(const Exercise *exercise)
{
    SketchLoop range = {3, 10, 1};

    if (exercise->difficulty == DIFFICULTY_EASY)
        return sketch_draw(exercise, (Recipe){2, 1, 1, 3, 2, range, false});

    bool hard = exercise->difficulty == DIFFICULTY_HARD;
    int depth = hard ? exercise_draw(exercise, 2, 3) : 2;
    Sketch sketch = sketch_draw(exercise, (Recipe){depth, 2, 2 + hard, 2, 2, range, false});
    SketchReference *chosen = sketch_any_reference(exercise, &sketch);
    char name = chosen->name;

    if (exercise_draw(exercise, 0, 2) == 0)
        sketch_edit(&sketch, transpose, &name);
    if (exercise_draw(exercise, 0, 4) == 0)
        sketch.loops[exercise_draw(exercise, 0, depth - 1)] =
            (SketchLoop){range.last, range.first, -1};
    if (hard && depth == 2 && exercise_draw(exercise, 0, 2) == 0)
        transpose(chosen, &name);
    else if (hard)
        sketch_edit(&sketch, drop_subscript, &name);
    return sketch;
}

static bool suits(const Subject *subject, Difficulty difficulty)
{
    static const guint fewest[] = {2, 3, 4}, most[] = {3, 5, 7};
    guint count = subject->dependences->len;
    bool falls = false, varies = false;

    for (guint i = 0; i < count; i++) {
        const Dependence *dep = subject->dependences->pdata[i];

        for (int level = 0; level < dep->depth; level++) {
            falls |= (dep->levels[level].direction & DIR_GREATER) != 0;
            varies |= !dep->levels[level].constant;
        }
    }
    return subject->exact && count >= fewest[difficulty] && count <= most[difficulty] &&
           subject_kinds(subject) >= 2 && (difficulty == DIFFICULTY_EASY || falls) &&
           (difficulty != DIFFICULTY_HARD || varies);
}

/* A dependence is carried by the first loop in which its direction is not =. */
static void ask_for_parallel_loops(Exercise *exercise, const Subject *subject)
{
    GString *parallel = arena_string(exercise->arena);

    document_paragraph(exercise->key,
                       "The distance is the sink's iteration less the source's, loop by loop, and "
                       "the direction is its sign: `<` for positive. "
                       "The first loop whose direction is not `=` carries the dependence. A loop "
                       "that carries none may run in parallel.");
    for (int level = 0; level < subject->sketch->depth; level++) {
        const Dependence *carried = NULL;

        for (guint i = 0; !carried && i < subject->dependences->len; i++) {
            const Dependence *dep = subject->dependences->pdata[i];

            carried = dep_carried_by(dep, dep->levels[level].loop) ? dep : NULL;
        }
        if (carried) {
            document_item(exercise->key, "`%c` carries `%s`, from `%s` to `%s`.",
                          sketch_variable(level), directions_text(exercise->arena, carried),
                          subject_site(subject, carried->source),
                          subject_site(subject, carried->sink));
        } else {
            document_item(exercise->key, "`%c` carries nothing.", sketch_variable(level));
            g_string_append_printf(parallel, "%s%c", parallel->len > 0 ? ", " : "",
                                   sketch_variable(level));
        }
    }
    exercise_ask(exercise, BLANK_NAMES, "parallel", parallel->len > 0 ? parallel->str : "none",
                 "Which loops carry no dependence, and so may run in parallel? Name their "
                 "variables, or write `none`.");
}

void pose_vectors(Exercise *exercise)
{
    const Subject *subject;

    do {
        Sketch sketch = draw(exercise);

        subject = subject_of(exercise, &sketch, false);
    } while (!suits(subject, exercise->difficulty));

    document_paragraph(exercise->question,
                       "List every true, anti and output dependence of this nest, with its "
                       "distance vector and its direction vector.");
    document_code(exercise->question, exercise->source);
    document_paragraph(
        exercise->question,
        "A vector has an entry for each loop, outermost first. A distance counts iterations from "
        "the source to the sink, and "
        "the direction `<` means that it is positive. A statement reads before it writes.%s",
        exercise->difficulty == DIFFICULTY_HARD
            ? " Give a line for each direction vector that occurs; `*` may stand for all of `<`, "
              "`=` and `>`. Write `?` for a distance that is not always the same."
            : "");
    document_classic_tests(exercise->key, subject);
    ask_for_dependences(exercise, subject);
    ask_for_parallel_loops(exercise, subject);
}
