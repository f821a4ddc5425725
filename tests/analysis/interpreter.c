/* The interpreter: values, orders, made-up data and refusals. */
#include "tests/harness.h"

#include "analysis/interpreter/interpreter.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* The written cells with their last values, or the refusal. */
static const char *outcome(const Test *test, const char *text, bool as_vector)
{
    Arena *arena = test->arena;
    const Unit *unit = parse_text(test, "case.loop", text)->units->pdata[0];
    Interpreter *run = interpreter_new(arena, memory_new(arena, data_new(arena, unit->body, 3, 0)));
    Block body = unit->body;
    GString *cells = arena_string(arena);

    run->most_steps = 1000;
    if (!interpret_block(run, block_slice(body, 0, body.count - as_vector)) ||
        (as_vector && !interpret_as_vector(run, body.items[body.count - 1])))
        return arena_printf(arena, "%d: %s", span_line(run->refusal_span), run->refusal);
    for (guint i = 0; i < memory_written(run->memory)->len; i++) {
        const Cell *cell = memory_written(run->memory)->pdata[i];

        g_string_append_printf(cells, "%s%s=%s", i > 0 ? " " : "", cell_text(arena, cell),
                               value_text(arena, memory_read(run->memory, cell)));
    }
    return cells->str;
}

TEST(statements_give_fortran_s_values)
{
    static const char *const cases[][2] = {
        {"K = 7\nI = -K/2\nJ = MODULO(-K, 2)\nX = K/2.0\nY = 1/X",
         "K=7 I=-3 J=1 X=3.5 Y=0.2857143"},
        {"COMPLEX Z\nZ = (1, 2)\nZ = Z*Z", "Z=(-3, 4)"},
        {"LOGICAL P\nX = 0\nY = 1/X\nZ = X/X\nP = Z > 0", "X=0 Y=Inf Z=NaN P=F"},
        {"PARAMETER (M = 2)\nDO I = 5, 1, -M\nA(I,-1) = I\nEND DO\nK = I",
         "A(5,-1)=5 A(3,-1)=3 A(1,-1)=1 K=-1"},
        {"K = 0\nDO I = 1, 9\nIF (I == 2) CYCLE\nIF (I == 4) EXIT\nK = K + I\nEND DO\nL = I",
         "K=4 L=4"},
        {"K = 0\nA: DO I = 1, 3\nDO J = 1, 3\nIF (J > I) CYCLE A\nK = K + 1\nEND DO\nEND DO A",
         "K=6"},
        {"K = 1\nDO WHILE (K < 20)\nK = 3*K\nEND DO", "K=27"},
        {"DO I = 1, 3\nSELECT CASE (I)\nCASE DEFAULT\nK(I) = 9\nCASE (2:)\nK(I) = 0\nEND SELECT\n"
         "END DO",
         "K(1)=9 K(2)=0 K(3)=0"},
        {"K = 0\n1 K = K + 1\nGO TO (1, 2, 3), K\n2 L = K\nGO TO 1\n3 STOP\nM = 1", "K=3 L=2"},
        {"DO I = L, N, INC\nK(M+LDA*I) = I\nEND DO", "K(5)=1 K(9)=2 K(13)=3"},
        {"REAL A(2,0:1)\nDATA A /1, 2*5, 7/\nX = A(1,1)\nY = A(2,1)", "X=5 Y=7"},
        {"K = 0\nI = 1/K", "2: on this data, 1/K divides by zero"},
        {"K = 1\nDO\nEND DO", "2: the run takes more than 1000 steps"},
        {"PRINT *, X", "1: input and output cannot be run on small data"},
        {"EXTERNAL F\nX = F(1.0)", "2: the call of F cannot be run on small data"},
        {"EQUIVALENCE (X, Y)\nX = 1",
         "2: X cannot be run on small data: EQUIVALENCE overlays its storage"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_text(cases[i][0], outcome(test, cases[i][0], false), cases[i][1]);
}

TEST(vector_order_reads_before_it_writes)
{
    static const char *const cases[][2] = {
        {"K(0) = 1\nK(1) = 0\nDO I = 1, 2\nK(I) = K(I-1)\nEND DO", "K(0)=1 K(1)=1 K(2)=0"},
        {"DO I = 1, 2\nM = I\nK(I) = M\nEND DO", "M=2 K(1)=2 K(2)=2"},
        {"DO I = 1, 3\nIF (I == 2) THEN\nK(I) = 0\nELSE\nL(I) = 1\nEND IF\nEND DO",
         "K(2)=0 L(1)=1 L(3)=1"},
        {"DO I = 1, 2\nDO J = 1, 3 - I\nK(I,J) = 0\nEND DO\nEND DO", "K(1,1)=0 K(2,1)=0 K(1,2)=0"},
        {"DO I = 1, 2\nK(I) = 0\nEXIT\nEND DO",
         "3: only assignments, IFs and DO loops have a vector order"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_text(cases[i][0], outcome(test, cases[i][0], true), cases[i][1]);
}
