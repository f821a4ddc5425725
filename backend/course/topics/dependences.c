/* The topic `dependences`: find and classify those of a single loop.
 *
 *     easy    two or three statements, small offsets
 *     medium  more of them, and input dependences too
 *     hard    strides, steps, a scalar, and pairs that only look dependent */
#include "backend/course/topics/classic.h"
#include "backend/course/topics/list.h"
#include "backend/course/topics/topics.h"

static void make_scalar(SketchReference *reference, const void *name)
{
    if (reference->name == *(const char *)name)
        *reference = (SketchReference){.name = 'T'};
}

static void twist_subscript(const Exercise *exercise, SketchSubscript *subscript, int trips)
{
    switch (exercise_draw(exercise, 0, 6)) {
    case 0: /* out of reach, or just within it */
        subscript->offset = trips + exercise_draw(exercise, -2, 2);
        break;
    case 1: /* from the other end */
        *subscript = (SketchSubscript){{-1}, trips + exercise_draw(exercise, 1, 2)};
        break;
    case 2:
        *subscript = (SketchSubscript){{0}, exercise_draw(exercise, 1, trips + 3)};
        break;
    default:
        subscript->factors[0] =
            exercise_draw(exercise, 0, 3) == 0 ? exercise_draw(exercise, 3, 4) : 2;
        subscript->offset = exercise_draw(exercise, -1, 3);
    }
}

static Sketch draw_hard(const Exercise *exercise)
{
    int trips = 2 * exercise_draw(exercise, 4, 10), way = exercise_draw(exercise, 0, 4);
    SketchLoop range =
        way == 0 ? (SketchLoop){trips, 1, -1} : (SketchLoop){1, trips, way == 1 ? 2 : 1};
    Sketch sketch = sketch_draw(exercise, (Recipe){1, 3, 3, 2, 3, range, false});
    char first = sketch.statements[0].references[0].name;

    for (int twists = exercise_draw(exercise, 3, 6); twists > 0; twists--)
        twist_subscript(exercise, sketch_any_reference(exercise, &sketch)->subscripts, trips);
    if (exercise_draw(exercise, 0, 2) == 0)
        sketch_edit(&sketch, make_scalar, &first);
    return sketch;
}

static Sketch draw(const Exercise *exercise)
{
    if (exercise->difficulty == DIFFICULTY_HARD)
        return draw_hard(exercise);

    int more = exercise->difficulty == DIFFICULTY_MEDIUM;
    int statements = 2 + more + (exercise_draw(exercise, 0, 2) == 0);

    return sketch_draw(
        exercise, (Recipe){1, statements, statements + 1, 2, 2 + more, {3 + more, 100, 1}, false});
}

static bool suits(const Subject *subject, Difficulty difficulty)
{
    static const guint fewest[] = {3, 5, 4}, most[] = {4, 8, 7};
    guint count = subject->dependences->len;

    if (!subject->exact || count < fewest[difficulty] || count > most[difficulty] ||
        subject_kinds(subject) < (difficulty == DIFFICULTY_MEDIUM ? 4 : 2))
        return false;
    if (difficulty != DIFFICULTY_HARD)
        return true;

    Cleared cleared = document_classic_tests(document_new(subject->arena), subject);

    return (cleared.by_gcd > 0) + (cleared.by_banerjee > 0) + (cleared.by_exact > 0) >= 2;
}

void pose_dependences(Exercise *exercise)
{
    const Subject *subject;

    do {
        Sketch sketch = draw(exercise);

        subject = subject_of(exercise, &sketch, exercise->difficulty == DIFFICULTY_MEDIUM);
    } while (!suits(subject, exercise->difficulty));

    document_paragraph(
        exercise->question,
        "List every %s dependence of this loop: its kind, its source, its sink and its distance.",
        subject->with_input ? "true, anti, output and input" : "true, anti and output");
    document_code(exercise->question, exercise->source);
    document_paragraph(
        exercise->question,
        "Any two accesses to one location count, with the earlier as the source. A statement reads "
        "before it writes%s. "
        "The distance is the number of iterations from the source to the sink, and 0 within one "
        "iteration.%s",
        subject->with_input ? ", and two reads in one execution of a statement have no order" : "",
        exercise->difficulty == DIFFICULTY_HARD
            ? " Write `?` for a distance that is not always the same. Two references that meet "
              "both within an iteration and across iterations take a line for each."
            : "");
    document_classic_tests(exercise->key, subject);
    document_paragraph(
        exercise->key,
        "The kind follows from what the source and the sink do. A write and then a read is a true "
        "dependence, a read and "
        "then a write an antidependence, two writes an output dependence, and two reads an input "
        "dependence. "
        "The distance is the difference of `i` and `i'` in the equation's solutions.");
    ask_for_dependences(exercise, subject);
}
