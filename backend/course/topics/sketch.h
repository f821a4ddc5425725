/* Random perfect nests of assignments, in a form that is easy to alter and to print. */
#pragma once

#include "backend/course/exercise/exercise.h"

enum { SKETCH_DEPTH = 3, SKETCH_STATEMENTS = 4, SKETCH_REFERENCES = 4 };

typedef struct {
    int factors[SKETCH_DEPTH]; /* of I, J and K */
    int offset;
} SketchSubscript;

typedef struct {
    char name;
    int rank;
    SketchSubscript subscripts[SKETCH_DEPTH];
} SketchReference;

typedef struct {
    int count;
    SketchReference references[SKETCH_REFERENCES]; /* the target, and then what is read */
    const char *operators[SKETCH_REFERENCES];      /* before each reference but the first two */
} SketchStatement;

typedef struct {
    int first, last, step;
} SketchLoop;

typedef struct {
    int depth, count;
    SketchLoop loops[SKETCH_DEPTH];
    SketchStatement statements[SKETCH_STATEMENTS];
} Sketch;

typedef struct {
    int depth, statements, arrays;
    int most_reads; /* in a statement */
    int reach;      /* of the offsets */
    SketchLoop range;
    bool own_targets; /* each statement writes an array of its own, and none multiplies */
} Recipe;

/* Every reference is like A(I+1,J-2). */
Sketch sketch_draw(const Exercise *exercise, Recipe recipe);

/* Sees each reference. */
typedef void SketchEditor(SketchReference *reference, const void *data);
void sketch_edit(Sketch *sketch, SketchEditor *edit, const void *data);

SketchReference *sketch_any_reference(const Exercise *exercise, Sketch *sketch);

/* ---- As Fortran. Each text ends its last line. ---- */

char sketch_variable(int level);

/* `control` is like "I = 1, N". */
const char *loop_around(Arena *arena, const char *control, const char *body);

/* The loops from level `outermost` up to `end`, around `body`. */
const char *sketch_loops(Arena *arena, const Sketch *sketch, int outermost, int end,
                         const char *body);

/* The statements from `start` up to `end`, with their numbers. With `sections`, each stands for
 * all the trips of the innermost loop. */
const char *sketch_body(Arena *arena, const Sketch *sketch, int start, int end, bool sections);

const char *sketch_text(Arena *arena, const Sketch *sketch);

/* "2*I-J+3", or with `spaced` "2i - j + 3". Terms with a minus come last. */
const char *linear_text(Arena *arena, int count, const int *factors, const char *const *names,
                        int constant, bool spaced);
