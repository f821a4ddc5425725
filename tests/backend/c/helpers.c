/* Helpers and threaded loops, marked by hand, so that each way of passing a variable is tried. */
#include "backend/c/translate.h"
#include "frontend/build.h"
#include "tests/harness.h"

#include <string.h>

static const char source[] = "PROGRAM MAIN\n"
                             "  COMMON /SHARED/ T, SHIFT\n"
                             "  REAL A(5, 40)\n"
                             "  SHIFT = 2\n"
                             "  N = 5\n"
                             "  CALL COLUMNS(A, N, 40, 3)\n"
                             "END\n"
                             "SUBROUTINE COLUMNS(A, N, M, INC)\n"
                             "  COMMON /SHARED/ T, SHIFT\n"
                             "  PARAMETER (HALF = 0.5)\n"
                             "  REAL A(N, M), W(N), P(4), Q(3)\n"
                             "  EQUIVALENCE (P(2), Q)\n"
                             "  F(X) = HALF*X + SHIFT*T\n"
                             "  DO J = 1, M, INC\n"
                             "    DO I = 1, N\n"
                             "      T = I + J\n"
                             "      W(I) = F(T)\n"
                             "    END DO\n"
                             "    DO I = 1, N\n"
                             "      A(I, J) = W(N + 1 - I)\n"
                             "    END DO\n"
                             "  END DO\n"
                             "  S = 0\n"
                             "  P(1) = 1\n"
                             "  DO K = 1, 3\n"
                             "    Q(K) = P(K) + A(K, 4)\n"
                             "    S = S + Q(K)\n"
                             "  END DO\n"
                             "  PRINT *, J, K, S, P, (A(I, 40), I = 1, N)\n"
                             "END\n";

/* `names` are parted by blanks. */
static GPtrArray *symbols_named(Test *test, const Unit *unit, const char *names)
{
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    GPtrArray *symbols = arena_list(test->arena);

    for (guint i = 0; i < unit->symbols->len; i++)
        if (g_strv_contains((const char *const *)words, ((Symbol *)unit->symbols->pdata[i])->name))
            g_ptr_array_add(symbols, unit->symbols->pdata[i]);
    return symbols;
}

/* `lists` are the helper's arrays, inputs, results and locals. */
static void outline_at(Test *test, const Unit *unit, Stmt **place, const char *name,
                       const char *const lists[4])
{
    Helper *helper = NEW(test->arena, Helper);

    *helper = (Helper){name,
                       "What was done.",
                       block_of(test->arena, *place),
                       symbols_named(test, unit, lists[0]),
                       symbols_named(test, unit, lists[1]),
                       symbols_named(test, unit, lists[2]),
                       symbols_named(test, unit, lists[3])};
    *place = stmt_new(test->arena, STMT_HELPER, *place);
    (*place)->helper = helper;
}

static const char *planned_by_hand(Test *test)
{
    PlanOptions options = {.target = target_named("none"), .contract = true};
    Plan *plan = plan_program(test->arena, parse_text(test, "columns.f90", source), &options);
    UnitPlan *columns = plan->units->pdata[1];
    const Unit *unit = columns->unit;
    Block body = NO_STATEMENTS;
    LoopMarks *marks = NEW(test->arena, LoopMarks);

    block_append(test->arena, &body, columns->body);
    columns->body = body;
    *marks =
        (LoopMarks){.threads = true, .uneven = true, .privates = symbols_named(test, unit, "W T")};
    body.items[0]->loop.marks = marks;
    outline_at(test, unit, &body.items[0]->loop.body.items[1], "store",
               (const char *[]){"A W", "N J", "", "I"});
    outline_at(test, unit, &body.items[0], "fill",
               (const char *[]){"A", "N M INC SHIFT", "J", "W T I"});
    outline_at(test, unit, &body.items[3], "sum", (const char *[]){"A P Q", "", "S K", ""});
    return c_translate(test->arena, diagnostics_new(test->arena), plan, &(COptions){0})->text->str;
}

TEST(variables_reach_helpers_and_threads)
{
    static const char *const compilers[] = {"gcc -fopenmp", "gcc", "clang"};
    static const char *const parts[] = {
        "/* What was done. */\nstatic void columns_store(int n, int j, float *restrict a,",
        "j = columns_fill(",
        "#pragma omp for schedule(static, 1)",
        "const float *restrict a, const float *p, float *q,",
    };
    const char *text = planned_by_hand(test);

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        expect_contains("the C", text, parts[i]);
    write_file("columns.f90", source);
    write_file("columns.c", text);

    const char *expected = gfortran_output(test, "columns.f90");

    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        run_ok(test, "%s -O2 -Wall -Wextra -Werror columns.c -lgfortran -lm -o columns",
               compilers[i]);
        expect_text(compilers[i], threaded_output(test, "./columns", 3), expected);
    }
}

TEST(vectors_may_be_named_after_a_reserved_prefix)
{
    write_file("vec.f90", "SUBROUTINE S(N, VEC)\nREAL VEC(*)\nDO I = 1, N\n"
                          "VEC(I) = VEC(I)*VEC(I) + VEC(I + N)*VEC(I + N)\nEND DO\nEND\n");
    expect_contains("the C", run_ok(test, "timeout 10 doall translate --simd avx2 vec.f90"),
                    "vec_v_2_");
}

TEST(parentheses_keep_a_product_from_being_fused)
{
    static const char *const compilers[] = {"gcc", "clang"};

    write_file("apart.f90", "PROGRAM APART\nREAL, VOLATILE :: V = 1.0001\nA = V\nV = A*A\nB = V\n"
                            "PRINT *, (A*A) - B\nA = V\nV = A*A\nB = V\nB = B - (A**2)\n"
                            "PRINT *, B\nEND\n");
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++)
        expect_text(compilers[i], run_ok(test, "CC=%s doall run apart.f90", compilers[i]),
                    "   0.00000000    \n   0.00000000    \n");
}

TEST(compilers_fuse_only_outside_fast_forms)
{
    static const char *const compilers[] = {"gcc", "clang"};

#ifndef __x86_64__
    skip(test, "it reads x86 assembly");
    return;
#endif
    write_file("axpy.f90", "SUBROUTINE AXPY(N, A, X, Y)\nREAL X(N), Y(N)\nY = A*X + Y\nEND\n");
    run_ok(test, "doall translate --simd avx2 axpy.f90 -o axpy.c");

    run_ok(test,
           "sed 's/^END_AS_WRITTEN/float inside(float a, float b) { return a * b + b; }\\n&\\n"
           "float outside(float a, float b) { return b - a * b; }/' axpy.c > probed.c");
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        run_ok(test, "%s -O2 -mavx2 -mfma -S probed.c", compilers[i]);
        expect_contains(compilers[i], run_ok(test, "sed -n '/^inside:/,/ret/p' probed.s"),
                        "vmulss");
        expect_contains(compilers[i], run_ok(test, "sed -n '/^outside:/,/ret/p' probed.s"),
                        "vfnmadd");
    }
}
