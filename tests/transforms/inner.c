/* The planning of innermost loops: which cures make each a vector loop, and that the translation
 * gives gfortran's bits. */
#include "tests/transforms/cases.h"
#include "transforms/plan.h"

typedef struct {
    const char *cures; /* some transforms of the innermost loop; NULL if it stays serial */
    const char *statements;
} Row;

static const Row rows[] = {
    {"reorder", LOOP("2, N", "A(I) = B(I-1) + C(I)\nB(I) = B(I+1) - C(I)")},
    {"", LOOP("1, N/2", "A(2*I-1) = A(2*I-1) + B(I)\nA(2*I) = A(2*I) - C(I)")},
    {"", LOOP("1, N/2", "A(2*I) = B(I)\nC(I) = A(2*I) + A(2*I-1)\nA(2*I-1) = C(I)*B(I)")},
    {"choose", LOOP("1, N", "IF (B(I) < 1) THEN\nK = I + 1\nJ = K\nELSE\nK = I\nJ = I - 2\nEND "
                            "IF\nD(I) = A(K) - C(J)*A(J)")},
    {"temporaries", LOOP("1, N", "A(I) = B(I)\nC(I) = A(I) + A(I+1)")},
    {"carry", LOOP("1, N", "IP(I) = IP(I-1) + I")},
    {"carry", LOOP("1, N", "IP(J) = MAX(IP(J), INT(A(I)))")},
    {"fold", LOOP("1, N", "A(I) = A(N+1-I) + B(I)")},
    {"split", LOOP("1, N", "A(I) = A(N-I) + B(I)")},
    {"reverse", LOOP("1, N", "IF (A(I) + B(I) > 11) K = I")},
    {"", LOOP("1, N", "B(I) = A(3*I) - A(3*I-1)*A(3*I-2)\nC(4*I) = B(I)")},
    {"", LOOP("1, N", "A(4*I) = B(I)\nA(4*I-1) = C(2*I)\nA(4*I-3) = C(2*I-1)\nA(4*I-2) = S")},
    {"split", LOOP("1, N", "A(I) = A(I) + C(I)*A(K)")},
    {"split", LOOP("1, N", "K = I + 1\nIF (I == N) K = 1\nA(I) = B(K) - B(I)")},
    {"split", LOOP("1, N", "A(I) = B(MIN(I+1,N)) - B(MAX(I-1,1))")},
    {"peel", LOOP("1, N", "A(I) = B(I) + B(K) + B(J)\nJ = K\nK = I")},
    {"induction", LOOP("1, N", "K = K + 1\nJ = J + 1\nA(K) = S*A(J) + B(I)")},
    {"induction unit-stride", LOOP("1, N", "A(K) = A(K) + B(I)\nK = K + INC")},
    {"unit-stride", LOOP("K, N, INC", "A(I) = A(I+INC)*C(I)")},
    {"induction", "DO J = 1, 6\n" LOOP("1, N", "K = K + 1\nA(K) = G(I,J)") "\nEND DO"},
    {"reroll", LOOP("1, N, 2", "A(I) = A(I) + S*C(I)\nA(I+1) = A(I+1) + S*C(I+1)")},
    {"unswitch", LOOP("1, N", "IF (Q) THEN\nA(I) = C(I)\nELSE\nB(I) = C(I)\nEND IF")},
    {"branches", LOOP("1, N", "IF (B(I) < 0) CYCLE\nA(I) = SQRT(B(I))/C(I)")},
    {"search", LOOP("1, N", "IF (A(I) + B(I) > 11) GO TO 9") "\nK = 0\n9 J = I"},
    {"search", LOOP("1, N", "A(I) = A(I)*C(I)\nIF (A(I) + B(I) > 13) RETURN")},
    {"complex-parts", LOOP("1, N", "Z(I) = W*Z(I) + CONJG(Z(I+40))/W")},
    {"inline", LOOP("1, N", "A(I) = CLIP(C(I), T)") "\nEND\nFUNCTION CLIP(X, Y)\nCLIP = Y\n"
                                                    "IF (X > 1) RETURN\nCLIP = X/Y"},
    {"", "I = K\nDO WHILE (I < N)\nA(I) = C(I)\nI = I + 1\nB(I) = I\nEND DO"},
    {"", "9 J = J + INC\nIF (J > N) GO TO 8\nA(J) = C(J)*S\nGO TO 9\n8 K = J"},
    {"", "I = N\n9 A(I) = C(I)*S\nI = I - 1\nIF (I >= 1) GO TO 9"},
    {"distribute",
     LOOP("1, 6*N", "T = SQRT(ABS(C(I)))/SQRT(B(I)**2 + 1)\nD(I) = T\nS = S*S/3 + T/9")},
    {"distribute", LOOP("6*N, 1, -1", "K = INT(SQRT(ABS(B(I)))/C(I))\nA(K) = A(K) + 1/C(I)")},
    {"overlay", "REAL U(99), V(90)\nEQUIVALENCE (U(5), V)\nDATA U /99*1/\n" LOOP(
                    "1, N", "V(I) = U(I+8) + C(I)") "\nS = V(3) + V(38)"},
    {"", "I = 1\nDO WHILE (A(I) + B(I) < 12 .AND. I <= N)\nI = I + 1\nEND DO"},
    {"", "9 J = J + 1\nIF (J > N) GO TO 8\nIF (A(J) + B(J) < 12) GO TO 9\n8 K = J"},
    {"", "9 IF (A(J) + B(J) > 11) GO TO 8\nJ = J + 1\nIF (J <= N) GO TO 9\n8 K = J"},
    {"carry", "IP(K) = 0\n" LOOP("1, N", "IF (A(I) > 0) IP(K) = IP(K) + I")},
    {"carry", LOOP("1, N", "IF (B(I) < 0) IP(I) = IP(I-1)")},
    {"", LOOP("-N, N", "IF (MOD(I, 4) == -1 .OR. MOD(I, 8) == 0) THEN\nIP(I) = IP(I)/8 + "
                       "I/2\nELSE\nIP(I) = MODULO(I, "
                       "8) - IP(I)\nEND IF")},
    {"search induction",
     "L = J\n" LOOP("1, N", "IF (A(L) + B(L) > 11) GO TO 9\nL = L + 1") "\nM = 0\n9 K = L"},
    {"induction", "L = J\n" LOOP("1, N", "L = L + 1\nIF (A(L) + B(L) > 11) EXIT") "\nK = L"},
    {"search", LOOP("1, N", "A(I) = A(I)*C(I)\nIF (B(I) + A(I) > 13) CALL SRAND(I)\nB(I) = A(I)")},
    {"split", LOOP("1, N", "A(I) = B(MOD(I+K-2,N)+1)")},
    {NULL, LOOP("1, N", "A(I) = A(I-1)*A(I-1)/9 + C(I)")},
};

static const Remark *innermost_remark(const Test *test, const char *source)
{
    const PlanOptions options = {
        .target = target_named("avx2"), .optimize = true, .strict_fp = true};
    const Plan *plan = plan_program(test->arena, parse_text(test, "case.f90", source), &options);
    const GPtrArray *remarks = ((const UnitPlan *)plan->units->pdata[0])->remarks;

    return remarks->len > 0 ? remarks->pdata[remarks->len - 1] : NULL;
}

TEST(each_loop_gets_its_cure)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Remark *remark = innermost_remark(test, case_routine(test, i, rows[i].statements));
        GString *cures = arena_string(test->arena);

        if (!remark) {
            expect(false, "%s is no DO loop", rows[i].statements);
            continue;
        }
        for (guint j = 0; j < remark->transforms->len; j++)
            g_string_append_printf(cures, "%s ", (char *)remark->transforms->pdata[j]);
        expect(!(remark->plan & PLAN_VECTOR) == !rows[i].cures, "%s: %s", rows[i].statements,
               remark->reason);
        expect_contains(rows[i].statements, cures->str, rows[i].cures ? rows[i].cures : "");
    }
}

TEST(cured_loops_keep_their_bits)
{
    GString *routines = arena_string(test->arena);
    const char *statements[G_N_ELEMENTS(rows)];

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        statements[i] = rows[i].statements;
        g_string_append(routines, case_routine(test, i, statements[i]));
    }
    write_file("main.f90", cases_main_program(test, G_N_ELEMENTS(rows)));
    write_file("cases.f90", routines->str);
    run_ok(test, "gfortran -std=legacy -w -c main.f90");
    expect_same_cases(doall_output(test, "--strict-fp main.o cases.f90", 2),
                      gfortran_output(test, "main.o cases.f90"), statements);
}
