/* Answer files as students write them. Each is marked against a loop that is set here, so that
 * the cases do not depend on the generators. */
#include "tests/harness.h"

#include "backend/course/exercise/marking.h"
#include "backend/course/topics/list.h"
#include "backend/course/topics/rewrite.h"

#include <string.h>

typedef struct {
    const char *answer, *expected; /* a part of the marks, or of the error */
} AnswerCase;

static void check(const Test *test, void (*pose)(Exercise *), const AnswerCase *cases, size_t count)
{
    const Topic topic = {"test", "a test", pose};
    const Exercise *exercise = exercise_new(test->arena, &topic, DIFFICULTY_EASY, 1);

    for (size_t i = 0; i < count; i++) {
        Diagnostics *diagnostics = diagnostics_new(test->arena);
        const SourceFile *file =
            source_file_new(test->arena, "answer", cases[i].answer, strlen(cases[i].answer));
        bool all_right;
        const Document *marks = exercise_mark(exercise, file, diagnostics, &all_right);

        if (marks)
            document_print(diagnostics->text, marks, DOCUMENT_MARKDOWN);
        expect_contains(cases[i].answer, diagnostics->text->str, cases[i].expected);
    }
}

/* A(I) = B(I+2) + C(I);  B(I) = A(I-1) + C(I) */
static void pose_loop(Exercise *exercise)
{
    static const Sketch sketch = {
        1,
        2,
        {{1, 20, 1}},
        {{3, {{'A', 1, {{{1}, 0}}}, {'B', 1, {{{1}, 2}}}, {'C', 1, {{{1}, 0}}}}, {[2] = " + "}},
         {3, {{'B', 1, {{{1}, 0}}}, {'A', 1, {{{1}, -1}}}, {'C', 1, {{{1}, 0}}}}, {[2] = " + "}}}};

    ask_for_dependences(exercise, subject_of(exercise, &sketch, false));
}

#define ANTI "anti S1 -> S2 distance 2\n"

TEST(dependences_in_many_spellings)
{
    static const char *const spellings[] = {
        "true S1 A(I) -> S2 A(I-1) distance 1",
        "flow dependence from S1 to S2 on A, with a distance of 1.",
        "RAW: s1 \u2192 s2, a, d=1",
        "read-after-write, statement 1 to statement 2, distance = 1",
        "- **true**, `a[i]` => `a[i \u2212 1]` (distance 1)",
        "2) A: 1 -> 2, true, 1   # I think",
        "S2 depends on S1: a true dependence at distance +1",
        "S1 -> S2 true (A) (1) (<)",
        "true A (I) line 2 to A (I - 1) line 3, loop-carried, distance: 1, direction: <",
        ("```text\n| Kind | Source | Sink | Distance |\n|---|---|---|---|\n| true | `A(I)`, line 2 "
         "| `A(I-1)`, line 3 | 1 |\n```"),
        "\uFEFFtrue S1 S2 1\r\n\r\ntrue S1 S2 A 1\r",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        check(test, pose_loop,
              &(AnswerCase){arena_printf(test->arena, "%s\nWAR S1 S2 2", spellings[i]),
                            "2 of 2 right."},
              1);
}

TEST(a_slip_is_named)
{
    static const AnswerCase cases[] = {
        {ANTI, "Missing: a dependence on `A` whose source is in S1.\n\n1 of 2 right."},
        {"none", "0 of 2 right."},
        {ANTI "true S1 S2 distance 3",
         "Wrong, line 2: there is such a dependence, but not at that distance"},
        {ANTI "true S1 S2", "line 2: the distance is missing.\n\n1 of 2 right."},
        {ANTI "output S1 S2 A 1", "line 2: these two depend, but not in that way"},
        {ANTI "anti S2 -> S1 on A distance 1",
         "line 2: the other reference touches the element first"},
        {ANTI "true S1 S2 1\noutput S1 S1 A 1",
         "line 3: there is no such dependence.\n\n2 of 3 right."},
        {ANTI "input S1 S2 C 0", "line 2: this exercise leaves input dependences out"},
        {ANTI "ture S1 S2 1", "answer:2:1: error: cannot read 'ture' here"},
        {ANTI "true S1 S2 1.5", "answer:2:12: error: cannot read '1.5' here"},
        {ANTI "true S1 S7 1", "answer:2:9: error: there is no such statement; they are S1 to S2"},
        {ANTI "S1 -> S2 distance 1", "answer:2:1: error: this dependence needs its kind"},
        {ANTI "true A distance 1", "error: this dependence needs its source and its sink"},
        {ANTI "true S1 S2 Q 1", "answer:2:12: error: cannot read 'Q' here"},
        {"true S1 A(I", "error: this dependence needs its source and its sink"},
        {"\x01\xFF(", "answer:1:1: error: cannot read '?' here"},
    };

    check(test, pose_loop, cases, G_N_ELEMENTS(cases));
}

/* W(I) = W(I-1) + V(I,J), within J too: true (<, *), output (=, <) */
static void pose_nest(Exercise *exercise)
{
    static const Sketch sketch = {
        2,
        1,
        {{1, 9, 1}, {1, 9, 1}},
        {{3,
          {{'W', 1, {{{1}, 0}}}, {'W', 1, {{{1}, -1}}}, {'V', 2, {{{1}, 0}, {{0, 1}, 0}}}},
          {[2] = " + "}}}};

    ask_for_dependences(exercise, subject_of(exercise, &sketch, false));
}

#define OUTPUT "output (0, ?) (=, <)\n"

TEST(a_star_is_three_directions)
{
    static const AnswerCase cases[] = {
        {OUTPUT "true distance = (1,?), direction = (<,*)", "2 of 2 right."},
        {"output direction = =, < distance 0, *\ntrue distance (1, *) direction (+, *)",
         "2 of 2 right."},
        {OUTPUT "true (1,?) (<,<)\ntrue (1,0) (<,=)\ntrue (1,?) (<,>)", "4 of 4 right."},
        {OUTPUT "true (1,?) (<,<=)", "Missing: more directions of the dependence on `W`"},
        {OUTPUT "true (1,?)", "line 2: the direction vector is missing"},
        {"output (0, ?) (=, *)", "line 1: the distance is right, but not the direction"},
        {OUTPUT "true (1) (<)",
         "answer:2:1: error: this dependence needs vectors with an entry for each loop"},
    };

    check(test, pose_nest, cases, G_N_ELEMENTS(cases));
}

static void pose_blanks(Exercise *exercise)
{
    exercise_ask(exercise, BLANK_NUMBERS, "level 1 Y", "3 -4 5", "%s", "");
    exercise_ask_number(exercise, "operations", 17, "%s", "");
    exercise_ask(exercise, BLANK_NAMES, "parallel", "I, K", "%s", "");
    exercise_ask(exercise, BLANK_YES_NO, "reverse J", "no, distance (0, 2)", "%s", "");
}

TEST(blanks_in_many_spellings)
{
    static const AnswerCase cases[] = {
        {"Y after Level 1 = [3.0, -4, +5]\nnumber of operations: 7 + 6 + 4 = 17 additions\n"
         "parallel loops: k and i\nreverse the J loop - illegal: S1 -> S2 has distance (0,2)",
         "4 of 4 right."},
        {"(a) 3 \u22124 5\nb) 17\nc. I K\n(d) reverse J: No (0, 2)", "4 of 4 right."},
        {"level1 y 3 -4 5", "Right, line 1: `level 1 Y`.\n- Missing: `operations`."},
        {"level 1 Y: 3 4 5", "the first fault is the 4 in place 2"},
        {"level 1 Y: 3 -4", "it takes 3 numbers, not 2"},
        {"operations: ?\nparallel: I, J", "line 2: `parallel`; J does not belong"},
        {"parallel: none", "something is left out"},
        {"reverse J: no", "no is right, but the reason is missing"},
        {"reverse J: it is not legal, distance (1, 2)", "no is right, but not for that reason"},
        {"reverse J: perhaps",
         "answer:1:12: error: cannot read 'perhaps' here; 'reverse J' takes yes or no"},
        {"level 1 Y: 3 -4 S", "answer:1:17: error: cannot read 'S' here"},
        {"! Ann\roperations: 17\r", "answer:1:6: error: lines end with a carriage return alone"},
        {"\nlevel 2 Y: 1", "answer:2:1: error: cannot tell which question this answers"},
        {"operations: 1\noperations: 17",
         "answer:2:13: error: line 1 has answered 'operations' already"},
    };

    check(test, pose_blanks, cases, G_N_ELEMENTS(cases));
}

static void pose_rewrite(Exercise *exercise)
{
    exercise_set_source(exercise, "DO I = 1, N\nT = V(I-1)\nU(I) = T\nV(I) = 2*W(I)\nEND DO\n");
    ask_for_vector_loops(exercise, 1, "");
}

TEST(a_rewritten_loop_is_run_and_analysed)
{
    static const AnswerCase cases[] = {
        {"do 10 j=1,n\r\n v(j)=w(j)+w(j);\r\n10 u(j)=v(j-1);\r\nt=u(n)", "2 of 2 right."},
        {"REAL U(N), V(0:N), W(N)\nV(1:N) = 2*W\nU = V(0:N-1)\nT = U(N)", "2 of 2 right."},
        {"DO I = 1, N\nV(I) = 2*W(I)\nU(I) = V(I-1)\nEND DO",
         "Wrong: with `N = 4`, the original leaves"},
        {"DO I = 1, N\nV(I) = 2*W(I)\nKEEP(I) = V(I-1)\nU(I) = KEEP(I)\nEND DO\nT = V(N-1)",
         "in `U(1)`, and your version"},
        {"DO I = 1, N\nU(I) = V(I-1)\nV(I) = 2*W(I)\nEND DO\nT = U(N)",
         "Wrong, line 2: the true dependence from V(I) to V(I-1) at distance 1 runs backward"},
        {"DO I = 1, N\nDO J = I, I\nV(J) = 2*W(J)\nU(J) = V(J-1)\nEND DO\nEND DO\nT = U(N)",
         "the work is not done by vector loops"},
        {"DO\nEND DO", "Wrong, line 1: the run takes more than"},
        {"DO I = 1, N\nU(I) = V(I-1\nEND DO", "answer:2:"},
        {"! nothing yet", "Missing: the statements."},
    };

    check(test, pose_rewrite, cases, G_N_ELEMENTS(cases));
}
