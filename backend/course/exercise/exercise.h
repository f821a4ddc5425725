/* Exercises. A topic is one function, named in the table of topics/topics.c, that poses one:
 *
 *     void pose_trips(Exercise *exercise)
 *     {
 *         int step = exercise_draw(exercise, 2, 3 + exercise->difficulty);
 *
 *         exercise_set_source(exercise, arena_printf(arena, "DO I = 1, 20, %d\nEND DO\n", step));
 *         document_code(exercise->question, exercise->source);
 *         exercise_ask_number(exercise, "trips", 19 / step + 1, "How many trips does it make?");
 *         document_paragraph(exercise->key, "The range of 19 holds %d whole steps.", 19 / step);
 *     }
 *
 * The titles, the list of questions, the form of the answer file and its marking follow from that.
 * tests/backend/course/keys.c checks the marking of every topic in the table. */
#pragma once

#include "backend/report/document.h"
#include "frontend/ast.h"

typedef enum { DIFFICULTY_EASY, DIFFICULTY_MEDIUM, DIFFICULTY_HARD, DIFFICULTIES } Difficulty;

typedef struct Exercise Exercise;
typedef struct Marking Marking;

typedef struct {
    const char *name;  /* for --topic */
    const char *title; /* in lower case */
    void (*pose)(Exercise *exercise);
} Topic;

typedef enum {
    BLANK_NUMBERS, /* one, or several in order: "7", "1 3 6", "(1, -1)" */
    BLANK_NAMES,   /* in any order: "I, J", "V -3, W -1" (a number belongs to its name), "none" */
    BLANK_YES_NO,  /* with the numbers that follow, if any: "yes", "no, distance (1, -1)" */
} BlankKind;

/* A question that is answered on one line, `label: answer`. */
typedef struct {
    BlankKind kind;
    const char *label;    /* a few words or numbers, which may be given in any order: "level 2 U" */
    const char *prompt;   /* a sentence */
    GPtrArray *solutions; /* of strings: each is right, and the key shows the first */
} Blank;

/* An answer that is not made of blanks: a list, or a program. */
typedef struct {
    const char *template; /* the lines to start from */
    const char *solution;
    void (*mark)(Marking *marking, const void *data); /* see mark.h */
    const void *data;
    bool is_fortran; /* the whole file is, so it holds no blanks */
} OpenAnswer;

struct Exercise {
    Arena *arena;
    const Topic *topic;
    Difficulty difficulty;
    int seed;
    GRand *random;

    /* The topic fills these in. */
    const char *source; /* the loop, as a fragment */
    Program *program;   /* made of it */
    Unit *unit;
    Document *question; /* what stands above the list of blanks */
    Document *key;      /* the working, which stands between the question and the answers */
    GPtrArray *blanks;
    OpenAnswer open; /* all zeros if there is none */
};

/* ---- For topics ---- */

/* From `low` to `high`, both included. C leaves the order of a call's arguments open, so draw at
 * most once among them: a seed must give the same exercise everywhere. */
int exercise_draw(const Exercise *exercise, int low, int high);
void exercise_shuffle(const Exercise *exercise, GPtrArray *items);

/* Parses the fragment. A topic may call this again and again, until it likes its loop. */
void exercise_set_source(Exercise *exercise, const char *fragment);

Blank *exercise_ask(Exercise *exercise, BlankKind kind, const char *label, const char *solution,
                    const char *prompt, ...) G_GNUC_PRINTF(5, 6);
Blank *exercise_ask_number(Exercise *exercise, const char *label, int64_t solution,
                           const char *prompt, ...) G_GNUC_PRINTF(4, 5);

/* ---- For the command ---- */

const char *difficulty_name(Difficulty difficulty);

Exercise *exercise_new(Arena *arena, const Topic *topic, Difficulty difficulty, int seed);

const char *exercise_title(const Exercise *exercise);
Document *exercise_sheet(const Exercise *exercise);
Document *exercise_key(const Exercise *exercise);

/* The answer file, empty or filled in. */
const char *exercise_answers(const Exercise *exercise, bool filled);
