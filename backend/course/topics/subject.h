/* The nest that an exercise is about, with its exact dependences. */
#pragma once

#include "backend/course/topics/sketch.h"
#include "backend/report/listing.h"

typedef struct {
    Arena *arena;
    const Sketch *sketch;
    const Stmt *loops[SKETCH_DEPTH];
    bool with_input;
    GPtrArray *dependences; /* of Dependence, by kind, source and sink */
    bool exact;             /* none is only assumed */
} Subject;

/* Makes the sketch the exercise's source. */
Subject *subject_of(Exercise *exercise, const Sketch *sketch, bool with_input);

int subject_statement(const Subject *subject, const Access *access);    /* 1 for S1 */
const char *subject_site(const Subject *subject, const Access *access); /* "S1 A(I-1)" */

int subject_kinds(const Subject *subject); /* how many occur */

bool same_reference(const Access *a, const Access *b);

/* "(1, ?)"; in a single loop, "1". */
const char *distance_text(Arena *arena, const DepLevel *levels, int depth);
