/* Loops whose dependences are known, one for each thing that the model understands. */
#include "analysis/dependence.h"
#include "backend/report/listing.h"
#include "tests/analysis/subject.h"

#include <string.h>

typedef struct {
    const char *name, *text;
    const char *expected; /* see spelled() */
} Example;

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, as "true A(I) A(I-1) <1, =0", with "?" after the kind of one that is assumed. */
static const char *spelled(Arena *arena, const DepGraph *graph)
{
    GPtrArray *lines = arena_list(arena);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];
        GString *line = arena_string(arena);

        g_string_printf(line, "%s%s %s %s ", dep_kind_name(dep->kind), dep->exact ? "" : "?",
                        access_text(arena, dep->source), access_text(arena, dep->sink));
        for (int j = 0; j < dep->depth; j++) {
            g_string_append(line, direction_sign(dep->levels[j].direction));
            if (dep->levels[j].constant && dep->levels[j].distance != 0)
                g_string_append_printf(line, "%d", (int)dep->levels[j].distance);
        }
        g_ptr_array_add(lines, line->str);
    }
    g_ptr_array_sort(lines, compare_texts);
    if (graph->opaque)
        g_ptr_array_add(lines, "opaque");
    g_ptr_array_add(lines, NULL);
    return arena_own(arena, g_strjoinv("; ", (char **)lines->pdata), g_free);
}

static void check(const Test *test, const Example *examples, size_t count, DepScope scope)
{
    for (size_t i = 0; i < count; i++) {
        const Region *region = region_of_text(test, examples[i].text);

        expect_text(examples[i].name,
                    spelled(test->arena, dependences_of(region, region->body.items[0], scope)),
                    examples[i].expected);
    }
}

#define LOOP(body) "DO I = 1, N\n" body "\nEND DO\n"
#define NEST(body) "DO J = 1, N\nDO I = 1, M\n" body "\nEND DO\nEND DO\n"
#define GIVEN(test, loop) "IF (" test ") THEN\n" loop "END IF\n"
#define UNIT(declarations, body) "SUBROUTINE S(N, M)\n" declarations "\n" body "END\n"

TEST(the_textbook_gets_its_answers)
{
    static const Example loops[] = {
        {"shifts", NULL,
         "anti U(I) U(I) =; anti U(I) U(I-1) <1; input V(I+3) V(I) <3; input Y(I) Y(I-1) <1; "
         "output U(I) U(I-1) <1; true Y(I) Y(I) =; true Y(I) Y(I-1) <1"},
        {"nest", NULL,
         "anti U(J) U(J) <=; anti U(J) U(J) ==; input N N <; input U(J) U(J) <=; input Y(I) Y(I) "
         "=<; "
         "output U(J) U(J) <=; true U(J) U(J) <=; true Y(I) Y(I) ="},
        {"reorder", NULL, "input W(I) W(I) =; true V(I) V(I-1) <1"},
        {"expand", NULL,
         "anti T T <; anti U(I) U(I) =; anti V(I) V(I) =; input T T <; output T T <; true T T <; "
         "true T T ="},
        {"temporaries", NULL, "anti U(I+1) U(I) <1; input U(I+1) U(I) <1; true U(I) U(I) ="},
        {"cascade", NULL, "true Y(J) Y(J-1) <1"},
        {"recurrence", NULL, "true Y(J) Y(J-1) <1"},
        {"horner", NULL, "anti Y Y <; anti Y Y =; input Y Y <; output Y Y <; true Y Y <"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
        Example example = loops[i];

        example.text = read_file(
            test, project_path(test, arena_printf(test->arena, "samples/%s.loop", example.name)));
        check(test, &example, 1, DEPS_SCALARS | DEPS_INPUT);
    }
}

TEST(bounds_and_conditions_limit_dependences)
{
    static const Example examples[] = {
        {"backward", "DO I = N, 1, -1\nA(I) = A(I+2)\nEND DO\n", "true A(I) A(I+2) <2"},
        {"odd and even", "DO I = 1, N, 2\nA(I) = A(I+1)\nEND DO\n", ""},
        {"strided", "DO I = 1, N, 3\nA(I) = A(I-6)\nEND DO\n", "true A(I) A(I-6) <2"},
        {"too short", "DO I = 1, 5\nA(I) = A(I+5)\nEND DO\n", ""},
        {"two halves", LOOP("A(I) = A(I+N)"), ""},
        {"any offset", LOOP("A(I) = A(I+K)"),
         "anti A(I+K) A(I) <; anti A(I+K) A(I) =; true A(I) A(I+K) <"},
        {"tested offset", GIVEN("K > 0", LOOP("A(I) = A(I+K)")), "anti A(I+K) A(I) <"},
        {"transposition", "DO J = 1, N\nDO I = 1, J-1\nA(I,J) = A(J,I)\nEND DO\nEND DO\n", ""},
        {"skewed", NEST("A(I,J) = A(I+1,J-1)"), "true A(I,J) A(I+1,J-1) <1>-1"},
        {"every direction", NEST("A(1) = 0"), "output A(1) A(1) <*; output A(1) A(1) =<"},
        {"half a step", "DO J = 1, 2\nDO I = J, N, 2\nA(I-J) = 0\nEND DO\nEND DO\n",
         "output A(I-J) A(I-J) <1<"},
        {"tiles", "DO J = 1, N, 8\nDO I = J, MIN(J+7, N)\nA(I) = 0\nEND DO\nEND DO\n", ""},
        {"mirror", "DO I = 1, N/2\nA(I) = A(N+1-I)\nEND DO\n", ""},
        {"parity", LOOP("IF (MOD(I,2) == 0) A(I) = A(I-1)"), ""},
        {"guard", LOOP("IF (I == K) CYCLE\nA(I) = A(K)"), ""},
        {"two arms", LOOP("IF (B(I) > 0) THEN\nA(I) = 1\nELSE\nC(I) = A(I)\nEND IF"), ""},
        {"bound read", "DO J = 1, N\nDO I = 1, L(J)\nEND DO\nL(J+1) = 0\nEND DO\n",
         "true L(J+1) L(J) <1"},
    };

    check(test, examples, G_N_ELEMENTS(examples), DEPS_ARRAYS);
}

TEST(subscripts_that_are_not_affine)
{
    static const Example examples[] = {
        {"index array", LOOP("A(IP(I)) = 0"), "output? A(IP(I)) A(IP(I)) <"},
        {"invariant element", LOOP("A(I+IP(K)) = A(I-1+IP(K))"), "true A(I+IP(K)) A(I-1+IP(K)) <1"},
        {"steady within a trip", NEST("K = IP(J)\nA(I+K) = 0"), "output? A(I+K) A(I+K) <*"},
        {"assigned scalar", LOOP("K = I+1\nA(K) = A(I)"), "true A(K) A(I) <1"},
        {"induction", LOOP("K = K+2\nA(K) = A(K-4)"), "true A(K) A(K-4) <2"},
        {"counter", LOOP("IF (B(I) > 0) K = K+1\nA(K) = 0"), "output? A(K) A(K) <"},
        {"any stride", LOOP("A(K+I*INC) = 0"), "output A(K+I*INC) A(K+I*INC) <"},
        {"tested stride", GIVEN("INC /= 0", LOOP("A(K+I*INC) = A(K+(I-1)*INC)")),
         "true A(K+I*INC) A(K+(I-1)*INC) <1"},
        {"any step", "DO I = 1, N, INC\nA(I) = A(I-INC)\nEND DO\n", "true A(I) A(I-INC) <1"},
        {"proven rows", NEST("A(I+(J-1)*M) = A(I+(J-1)*M)"), "anti A(I+(J-1)*M) A(I+(J-1)*M) =="},
        {"padded rows", NEST("A(I+J*(M+2)) = 0"), ""},
        {"tested rows", GIVEN("M <= LDA", NEST("A(I+(J-1)*LDA) = 0")), ""},
        {"untested rows", GIVEN("LDA > 0", NEST("A(I+J*LDA) = 0")),
         "output? A(I+J*LDA) A(I+J*LDA) <>"},
        {"three dimensions", "DO K = 1, L\n" NEST("A(I+M*(J+N*K)) = 0") "END DO\n", ""},
    };

    check(test, examples, G_N_ELEMENTS(examples), DEPS_ARRAYS);
}

TEST(storage_that_is_shared_or_overrun)
{
    static const Example examples[] = {
        {"equivalence", UNIT("REAL A(99), B(99)\nEQUIVALENCE (A(3), B(1))", LOOP("B(I) = A(I)")),
         "true B(I) A(I) <2"},
        {"two sizes",
         UNIT("REAL A(99)\nCOMPLEX Z(50)\nEQUIVALENCE (A, Z)", LOOP("Z(I) = A(2*I-2)")),
         "true Z(I) A(2*I-2) <1"},
        {"scalar in array",
         UNIT("REAL A(9)\nEQUIVALENCE (A(1), T)", "DO I = 2, N\nA(I) = T\nEND DO\n"), ""},
        {"within columns", UNIT("REAL A(9,9)", LOOP("A(I,2) = A(I,1)")), ""},
        {"past a column", UNIT("REAL A(9,9)", "DO I = 1, 20\nA(I,2) = A(I,1)\nEND DO\n"),
         "true A(I,2) A(I,1) <9"},
        {"past by a product", UNIT("REAL A(N,M)", "DO I = 1, N*M\nA(I,1) = A(1,2)\nEND DO\n"),
         "anti A(1,2) A(I,1) <; anti A(1,2) A(I,1) =; true A(I,1) A(1,2) <"},
    };

    check(test, examples, G_N_ELEMENTS(examples), DEPS_ARRAYS);
}

#define SCALE "SUBROUTINE F(X, L)\nREAL X(*)\nDO I = 1, L\nX(I) = 0\nEND DO\nEND\n"

TEST(calls_and_jumps)
{
    static const Example examples[] = {
        {"output", LOOP("PRINT *, A(I)"), "opaque"},
        {"exit", LOOP("IF (A(I) > 0) EXIT"), "opaque"},
        {"inner exit", NEST("IF (A(I) > 0) EXIT"), ""},
        {"unknown", UNIT("REAL A(9)", LOOP("CALL F(A(I))")),
         "anti? A(I) A(I) <; anti? A(I) A(I) =; output? A(I) A(I) <; true? A(I) A(I) <; opaque"},
        {"one element", UNIT("REAL A(9)", LOOP("CALL F(A(I))")) "SUBROUTINE F(X)\nX = 1\nEND\n",
         ""},
        {"a column each", UNIT("REAL A(M,N)", LOOP("CALL F(A(1,I), M)")) SCALE, ""},
        {"two columns each", UNIT("REAL A(M,N)", LOOP("CALL F(A(1,I), 2*M)")) SCALE,
         "output? A(1,I) A(1,I) <"},
        {"through another",
         UNIT("REAL A(99)",
              LOOP("CALL G(A(4*I))")) "SUBROUTINE G(Y)\nREAL Y(*)\nCALL F(Y(2), 5)\nEND\n" SCALE,
         "output? A(4*I) A(4*I) <1"},
        {"saved state", UNIT("", LOOP("CALL F()")) "SUBROUTINE F\nSAVE K\nK = K+1\nEND\n",
         "opaque"},
        {"saved constant", UNIT("", LOOP("X = F()")) "FUNCTION F()\nDATA C /2./\nF = C\nEND\n", ""},
        {"hidden COMMON", UNIT("", LOOP("CALL F()")) "SUBROUTINE F\nCOMMON /C/ K\nK = 1\nEND\n",
         "opaque"},
        {"hidden table",
         "SUBROUTINE S(A, N)\nREAL A(N)\n" LOOP(
             "A(I) = F()") "END\nFUNCTION F()\nCOMMON /C/ T(9)\nF = T(1)\nEND\n",
         "opaque"},
        {"shared COMMON",
         UNIT("COMMON /C/ A(9), B(9)",
              LOOP("B(I) = F()\nA(I) = 0")) "FUNCTION F()\nCOMMON /C/ X(9), Y(9)\nF = X(1)\nEND\n",
         "anti? A A(I) <; anti? A A(I) =; true? A(I) A <"},
    };

    check(test, examples, G_N_ELEMENTS(examples), DEPS_ARRAYS);
}

TEST(what_surrounds_a_loop_is_known_within_it)
{
    const Region *region = region_of_text(
        test, "DO K = 1, N\nKP1 = K+1\nDO I = KP1, N\nA(I) = A(K)\nEND DO\nEND DO\n");

    expect_text(
        "pivot",
        spelled(test->arena,
                dependences_of(region, region->body.items[0]->loop.body.items[1], DEPS_ARRAYS)),
        "");
}
