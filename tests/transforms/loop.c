/* The named transforms, through doall apply: what each makes of a loop, that gfortran
 * gets the same results from that, and the near misses that each declines. */
#include "tests/transforms/cases.h"

#include <string.h>

typedef struct {
    const char *transforms, *statements;
    const char *expected; /* a part of the result, or of the refusal */
} Row;

#define NEST(range, body) "DO I1 = 1, MIN(N, 30)\nDO I2 = " range "\n" body "\nEND DO\nEND DO"
#define STEPS(sweeps) "DO I1 = 1, MIN(N, 9)\n" sweeps "\nEND DO"
#define SWEEP(body) "DO I2 = 1, MIN(N, 30)\n" body "\nEND DO\n"
#define TRIPLE(range, body) NEST(range, "DO I3 = 1, MIN(N, 10)\n" body "\nEND DO")
#define PAIR(first, second) "DO I1 = 1, N\n" first "\nEND DO\nDO I2 = 1, N\n" second "\nEND DO"

static const Row accepted[] = {
    {"reorder", LOOP("2, N", "A(I) = B(I-1)\nB(I) = 2*C(I)"), "2.0*C(I)\n    A(I) = B(I-1)"},
    {"expand", LOOP("1, N", "T = A(I)\nA(I) = B(I)\nB(I) = T"), "IF (N >= 1) T = T_X(N)"},
    {"expand distribute", LOOP("N, 1, -INC", "T = A(I)\nB(I) = T"), "END DO\n    DO I"},
    {"expand", "REAL V(2)\n" LOOP("1, N", "V(1) = A(I)\nV(2) = B(I)\nC(I) = V(1)*V(2)"),
     "V_X(2,I)"},
    {"scalarize", "REAL V(300)\n" LOOP("1, N", "V(I) = A(I) - B(I)\nC(I) = V(I)*V(I)"),
     "C(I) = V2*V2"},
    {"choose", LOOP("1, N", "K = I\nIF (B(I) < 0) K = I + 1\nC(I) = A(K)"),
     "MERGE(A(I+1), A(I), CHOSEN)"},
    {"temporaries", LOOP("1, N", "A(I) = B(I)\nC(I) = A(I) + A(I+1)"), "A_OLD_X(I) = A(I+1)"},
    {"distribute", LOOP("2, N", "B(I) = B(I-1) + A(I-1)\nA(I) = C(I)"), "A(I) = C(I)\n  END DO"},
    {"carry", LOOP("2, N", "A(I) = C(I)*A(I-1) + B(I)"), "A0 = C(I)*A1 + B(I)"},
    {"carry", LOOP("N, 1, -2", "A(I) = A(I+2) - A(I+6)"), "A0 = A1 - A3"},
    {"carry", LOOP("1, N, INC", "A(I) = A(I-INC) + 1"), "A0 = A1 + 1"},
    {"carry", LOOP("1, N", "A(I*K) = A((I-1)*K) + A(I*K-2*K)"), "IF (K /= 0)"},
    {"carry", LOOP("1, N", "G(J,I) = G(J,I-1) + G(J+1,I)"), "G0 = G1 + G(J+1,I)"},
    {"carry", LOOP("1, N", "IF (A(I) < A(I-1)) A(I) = A(I-1)"), "IF (A0 < A1)"},
    {"carry", LOOP("1, N", "IF (B(I) < 0) THEN\nA(I) = 0\nELSE\nA(I) = A(I-2) + 1\nEND IF"),
     "DO I = 3"},
    {"carry", LOOP("1, N", "A(I) = B(I)\nA(I+1) = A(I+1) + A(I) + A(I-1)"), "A(I+1) + A1 + A2"},
    {"carry", LOOP("1, N", "G(J,K) = G(J,K) + A(I)"), "G(J,K) = G0"},
    {"carry", LOOP("1, N", "IF (A(I) > B(1)) B(1) = A(I)"), "IF (A(I) > B0) B0 = A(I)"},
    {"carry", LOOP("N, 1, -1", "IF (B(I) > 3) A(I) = A(I+2) + 1"), "I_FIRST = I"},
    {"carry", LOOP("1, N", "IF (B(I) > 3) A(K) = A(K) + I"), "A0 = A0 + I"},
    {"carry", LOOP("1, N", "IF (C(M) > 0) THEN\nA(3) = B(I)\nELSE\nA(I) = 9\nEND IF"),
     "A_OLD = A0"},
    {"search",
     LOOP("N, 1, -2", "IF (Q) THEN\nIF (B(I) > 5) CALL SRAND(I)\nS = S + 1\nEND IF\nA(I) = S"),
     "DO I = I - 2, 1, -2"},
    {"complex-parts", LOOP("1, N", "Z(I) = Z(I)*EXP(CMPLX(0.0, C(I)))"), "COS(C(I))"},
    {"cascade", LOOP("1, N", "A(I) = A(I-1) + B(I)"), "TERMS = TERMS + EOSHIFT(TERMS, -KSHIFT)"},
    {"cascade", LOOP("N, 1, -2", "A(I) = S\nS = S*D(I)"), "TERMS*EOSHIFT(TERMS, -KSHIFT, 1.0)"},
    {"cascade", LOOP("1, N", "A(I) = MAX(A(I-1), B(I))"),
     "MAX(TERMS, EOSHIFT(TERMS, -KSHIFT, TERMS(1)))"},
    {"cascade", LOOP("1, N", "S = MIN(S, B(I))\nA(I) = S"), "MIN(TERMS, EOSHIFT("},
    {"cascade", LOOP("1, N", "IF (B(I) > C(I)) S = S + B(I)"), "MERGE(B(I)"},
    {"cyclic-reduction", LOOP("N, 1, -1", "A(I) = (B(I) - A(I+1))/D(I)"), "SCALES*EOSHIFT(SCALES"},
    {"cyclic-reduction", LOOP("1, N", "A(I) = D(I)*A(I-1) + A(I)"), "SCALES*EOSHIFT(SCALES"},
    {"cyclic-reduction", LOOP("1, N", "S = (S*D(I) + A(I)) - B(I)"), "S = TERMS(N)"},
    {"reverse", LOOP("1, N, 3", "A(I) = A(I+1)"), ", 1, -3"},
    {"reverse", LOOP("1, N", "IF (A(I) < 0) K = I"), "K = I\n      EXIT"},
    {"reverse", LOOP("N, 1, -2", "V = A(I)*B(I)\nIF (V > 1) THEN\nT = V\nK = I\nEND IF"), "EXIT"},
    {"fold", LOOP("1, N", "A(I) = A(N+1-I) + B(I)"), "A(N-I+1) = A(I) + B(N-I+1)"},
    {"fold", LOOP("N, K, -1", "V = A(N+K-I)\nA(I) = V*B(I)"), "MOD("},
    {"peel", LOOP("1, N", "A(I) = B(I) + B(K)\nK = I"), "A(I) = B(I) + B(I-1)"},
    {"peel=2", LOOP("N, 1, -INC", "A(I) = A(I+1) + I"), "A(N) = A(N+1) + N"},
    {"peel=-2", LOOP("1, N, 3", "A(I) = A(I-3) + I"), ">= 2)"},
    {"split", LOOP("1, N", "A(I) = A(N+1-I) + B(I)"), "DO I = 1, MIN(N, (N + 1)/2)"},
    {"split", LOOP("N, 1, -1", "A(I) = A(I) + A(K)"), "A(K) = A(K) + A(K)"},
    {"split", LOOP("1, N", "IF (M >= I) THEN\nA(I) = 1\nELSE\nB(I) = 2\nEND IF"),
     "MIN(N, M)\n    A(I) = 1"},
    {"split", LOOP("1, N", "IF (N - I < K) A(I) = 1\nIF (N - I >= K) B(I) = 1"), "\n    B(I) = 1"},
    {"split", LOOP("1, N", "IF (I /= 1 .AND. Q) A(I) = 1"), "DO I = 2, N\n    IF (Q)"},
    {"split", LOOP("1, N", "A(I) = B(MOD(I,N)+1)"), "A(I) = B(I+1)"},
    {"split", LOOP("1, N", "A(I) = B(MODULO(I-2+N,N)+1)"), "A(I) = B(I-1)"},
    {"split split", LOOP("1, N", "A(I) = B(MIN(I+1,N)) - B(MAX(I-1,1))"), "B(I+1) - B(I-1)"},
    {"split", LOOP("1, N", "A(I) = B(MOD(I+K-2,N)+1)"), "A(I) = B(I+K-1)"},
    {"split=3", LOOP("1, N", "A(I) = A(I-1)"), "DO I = 3, N"},
    {"unroll", LOOP("3, 1, -1", "S = S*2 + A(I)"), "S = S*2.0 + A(2)"},
    {"unroll=3", LOOP("1, N, INC", "S = S*2 + A(I)"), "DO I = I, N, INC"},
    {"reroll", LOOP("K, N, 2", "A(I) = A(I-1) + I\nA(I+1) = A(I) + (I + 1)"),
     "A(I) = A(I-1) + I\n  END"},
    {"reroll", LOOP("N, 1, -3", "S = S + C(I) + C(I-1) + C(I-2)"), "S = S + C(I)\n"},
    {"normalize", LOOP("K, N, INC", "IF (B(I) > 7) EXIT\nA(I) = I"), "DO I_TRIP = 1"},
    {"substitute", LOOP("1, N", "L = I + 1\nJ = 2*L\nA(J) = A(L)"), "A(2*I+2) = A(I+1)"},
    {"substitute", "L = K + 1\n" LOOP("1, N", "G(I,L) = G(I-1,K)"), "G(I,K+1)"},
    {"induction", LOOP("1, N", "K = K + 2\nA(K) = B(I)"), "K = K + 2*MAX(N, 0)"},
    {"induction", LOOP("N, 1, -2", "A(K) = B(I)\nK = K + INC"), "DO I_TRIP"},
    {"induction", LOOP("1, N, 1", "K = K + I\nIP(I) = K"), "/2_8"},
    {"induction", LOOP("1, N", "IF (B(I) > 0) THEN\nJ = J + 1\nA(J) = 1\nELSE\nJ = 1 + J\nEND IF"),
     "MAX(N, 0)"},
    {"overlay",
     "REAL U(0:99), V(90)\nEQUIVALENCE (U(5), V)\nDATA U /100*1/\n" LOOP(
         "1, N", "V(I) = U(I) + V(I+1)") "\nS = U(9)",
     "U(I+4) = U(I) + U(I+5)"},
    {"unit-stride", LOOP("1, N", "A(I*INC) = B(I)"), "A(I) = B(I)"},
    {"unswitch", LOOP("1, N", "IF (A(I) > 0 .AND. Q) A(I) = 0\nB(I) = 1"), "IF (Q) THEN"},
    {"unswitch", LOOP("1, N", "IF (C(K) > 0) A(I) = 0"), "IF (N >= 1) THEN"},
    {"branches", LOOP("1, N", "IF (A(I) > 0) THEN\nIF (Q) CYCLE\nS = S + 1\nEND IF\nB(I) = S"),
     "IF (.NOT. Q)"},
    {"branches",
     LOOP("1, N", "SELECT CASE (IP(I))\nCASE (:9, 12)\nCYCLE\nCASE DEFAULT\nA(I) = 1\n"
                  "CASE (20:30)\nA(I) = 2\nEND SELECT\nB(I) = 0"),
     "IP(I) >= 20 .AND. IP(I) <= 30"},
    {"search",
     LOOP("1, N", "IF (A(I) > 4) GO TO 9\nIF (B(I) > 7) RETURN\nC(I) = 0") "\nK = 0\n9 J = I",
     "IF (FOUND == 2) RETURN"},
    {"inline", "F(X, Y) = X*Y - T\n" LOOP("1, N", "A(I) = 2*F(F(B(I), S), C(I) + 1)"),
     "2.0*((B(I)*S - T)*(C(I) + 1.0) - T)"},
    {"inline",
     LOOP("1, N",
          "A(I) = SLOPE(B(I) - 1) + SLOPE(C(I))") "\nEND\n"
                                                  "FUNCTION SLOPE(X)\nDATA HALF /0.5/\nSLOPE = "
                                                  "0\nIF (X < 0) RETURN\nSLOPE = "
                                                  "HALF*TWICE(X)\nEND\n"
                                                  "FUNCTION TWICE(X)\nTWICE = X + X",
     "A(I) = SLOPE2 + SLOPE3"},
    {"inline",
     LOOP("1, N", "CALL TURN(G(1,I), A, S, S, I)") "\nEND\n"
                                                   "SUBROUTINE TURN(V, U, X, Y, L)\nREAL V(2), "
                                                   "U(0:*)\nX = X + 1\nU(L) = V(2)\nV(1) = Y",
     "A(I-60) = G(2,I)"},
    {"complex-parts", LOOP("1, N", "W = W*(0.5, 0.25) + CONJG(Z(I))\nZ(I) = W/Z(I+1) - S*W**2"),
     "W_IM = "},
    {"complex-parts", LOOP("1, N", "IF (Z(I) /= W) A(I) = ABS(-Z(I)) + AIMAG(W*Z(I))"), "HYPOT"},
    {"interchange", NEST("1, 9", "G(I1,I2) = G(I1-1,I2-1) + A(I1)"), "DO I2 = 1, 9\n    DO I1"},
    {"interchange", NEST("I1 + 2, 20", "G(I1,I2) = G(I1,I2-1) + 1"), "MIN(I2 - 2, N)"},
    {"interchange", NEST("31 - I1, 2, -1", "G(I1,I2) = G(I1-1,I2+1) + 1"), "DO I2 = 30, 2, -1"},
    {"skew interchange", NEST("1, 9", "G(I1,I2) = G(I1-1,I2+1) + G(I1,I2-1)"), "DO I2 = 2,"},
    {"tile=4", NEST("I1, 33", "G(I1,I2) = G(I1-1,I2) - G(I1,I2-1)"), "MAX(I2I2, I1)"},
    {"jam=3", NEST("1, 9", "V = G(I1,I2)\nA(I2) = A(I2)/2 + V"), "V3 = G(I1+2,I2)"},
    {"jam=3", NEST("1, I1", "A(I2) = A(I2)/2 + G(I2,I1)"), "G(I1+2,I1+2)"},
    {"jam=4", NEST("I1 + 1, 20", "A(I2) = A(I2) - A(I1)*G(I2,I1)/9"), "DO I2 = I1 + 4, 20"},
    {"jam=2", NEST("25, I1, -1", "B(I1) = B(I1)/2 + G(I2,I1)*A(I2)"), "DO I2 = 25, I1 + 1, -1"},
    {"sink", NEST("1, 9", "A(I1) = A(I1)/2 + G(I1,I2)"), "DO I2 = 1, 9\n    DO I1"},
    {"sink=4", STEPS("V = 0\n" SWEEP("V = V/2 + G(I1,I2)") "B(I1) = V*A(I1) + B(I1)"),
     "V_TILE(I1-I1I1+1)/2"},
    {"pack",
     "REAL P(30,30)\nP = 1\n" TRIPLE(
         "1, MIN(N, 27)", "P(I1,I2) = P(I1,I2) + G(I3,I1)*A(I2+I3)") "\nG(1:30,1:30) = P",
     "G_PACKED"},
    {"pack",
     "REAL P(30,30)\nP = 1\n" TRIPLE(
         "I1, MIN(N, 30)", "P(I2,I1) = P(I2,I1) - G(I2,I3)*G(I1,I3)") "\nG(1:30,1:30) = P",
     "IF (I2 >= I16) P(I2,I16) = P_6"},
    {"wavefront=3", STEPS(SWEEP("B(I2) = (A(I2-1) + A(I2+1))/2") SWEEP("A(I2) = B(I2)")),
     "DO FRONT = "},
    {"fuse", PAIR("A(I1) = B(I1)", "C(I2) = A(I2-1)"), "C(I1) = A(I1-1)"},
};

static const Row declined[] = {
    {"scalarize", "REAL V(0:300)\n" LOOP("1, N", "V(I) = A(I)\nC(I) = V(I-1)"), "no local array"},
    {"choose", LOOP("1, N", "K = IP(I)\nIF (B(I) < 0) K = I\nC(I) = A(K)"), "no IF"},
    {"reorder", LOOP("1, N", "A(I) = B(I-1)\nB(I) = A(I)"), "lies on a cycle"},
    {"reorder", LOOP("1, N", "A(I) = B(I-1)\nB(I) = 1\nPRINT *, I"), "does input or output"},
    {"reorder",
     LOOP("2, N", "DO K = 1, 2\nA(I) = B(I-1)\nEND DO\nDO K = 1, 3\nB(I) = K\nEND DO") "\nC(1) = K",
     "K counts two inner loops"},
    {"expand", LOOP("1, N", "A(I) = T\nT = B(I)"), "T carries a value"},
    {"expand", LOOP("1, N", "IF (A(I) > 0) T = B(I)"), "not every trip sets it"},
    {"temporaries", LOOP("1, N", "A(I) = 0\nIF (B(I) > 0) C(I) = A(I+1)"),
     "not every trip reads A(I+1)"},
    {"distribute", LOOP("1, N", "A(I) = B(I-1)\nB(I) = A(I)"), "closes a cycle"},
    {"carry", LOOP("1, N", "A(I) = A(I-1) + 1\nA(IP(I)) = 0"), "in the way"},
    {"carry", LOOP("1, N", "IF (A(I-1) > 0) A(I) = 0"), "cannot be loaded ahead"},
    {"carry", LOOP("1, N", "A(K) = A(K) + A(I)"), "in the way"},
    {"cascade", LOOP("1, N", "A(I) = B(I)*A(I-1) + 1"), "takes cyclic-reduction"},
    {"cascade --strict-fp", LOOP("1, N", "S = S + A(I)"), "rounding"},
    {"cyclic-reduction", LOOP("1, N", "S = S*S + A(I)"), "not one linear recurrence"},
    {"cyclic-reduction", LOOP("1, N", "S = MAX(S, A(I))"), "takes cascade"},
    {"cyclic-reduction reverse", LOOP("1, N", "S = S*B(I) + A(I)"), "leaves no loop"},
    {"reverse", LOOP("1, N", "A(I) = A(I+1)"), "would reverse the anti"},
    {"reverse", LOOP("1, N", "T = A(I)"), "T is read after the loop"},
    {"reverse", LOOP("1, N", "IF (A(I) < 0) K = K + I"), "K carries a value"},
    {"reverse", LOOP("1, N", "IF (A(I) < 0) THEN\nK = I\nIF (Q) J = I\nEND IF"), "J is read after"},
    {"fold", LOOP("1, N", "A(I) = A(N-I)"), "other trips than mirror images"},
    {"fold", LOOP("1, N", "A(I) = B(N+1-I)"), "no trip depends on its mirror image"},
    {"peel", LOOP("1, K", "K = K + 1"), "the bound K may change"},
    {"split", LOOP("1, N", "IF (I < IP(I)) A(I) = 0"), "nothing turns"},
    {"unroll", LOOP("1, N", "A(I) = 0"), "give a factor"},
    {"reroll", LOOP("1, N, 2", "A(I) = B(I)\nA(I+1) = B(I+2)"), "not a row of copies"},
    {"normalize", LOOP("1, N", "A(I) = 0"), "already"},
    {"substitute", "L = K + 1\nK = IP(1)\n" LOOP("1, N", "A(L) = 0"), "no INTEGER scalar"},
    {"induction", LOOP("1, N", "IF (A(I) > 0) K = K + 1"), "grows steadily"},
    {"overlay", "DIMENSION U(99), L(99)\nEQUIVALENCE (U, L)\n" LOOP("1, N", "U(I) = L(I)"),
     "within another"},
    {"unit-stride", LOOP("1, N", "A(2*I) = 0"), "no step or stride"},
    {"unswitch", LOOP("1, N", "IF (A(I) > 0) THEN\nIF (N/K > 1) A(I) = 0\nEND IF"), "no condition"},
    {"branches", LOOP("1, N", "A(I) = 0"), "no CYCLE"},
    {"search", LOOP("1, N", "IF (A(I) > 0) EXIT"), "no GO TO"},
    {"inline",
     LOOP("1, N",
          "A(I) = TALLY(1.0)") "\nEND\n"
                               "FUNCTION TALLY(X)\nDATA SUM /0/\nSUM = SUM + X\nTALLY = SUM",
     "storage that the caller cannot name"},
    {"inline",
     LOOP("1, N", "CALL BUMP(K, A(K))") "\nEND\n"
                                        "SUBROUTINE BUMP(L, X)\nL = L + 1\nX = 0",
     "which locates an argument"},
    {"inline",
     LOOP("1, N", "CALL FAR(G(40,I))") "\nEND\n"
                                       "SUBROUTINE FAR(V)\nREAL V(2)\nV(2) = 0",
     "another shape"},
    {"complex-parts", LOOP("1, N", "Z(I) = SQRT(Z(I))"), "SQRT(Z(I)) cannot be done"},
    {"interchange", NEST("1, 9", "G(I1,I2) = G(I1-1,I2+1)"), "would reverse the true"},
    {"interchange", NEST("1, 2*I1", "A(I2) = 0"), "cannot be written outside"},
    {"interchange", NEST("1, 9", "G(I1,I2) = T\nT = A(I2)"), "T carries a value"},
    {"skew", LOOP("1, N", "A(I) = 0"), "not a single DO loop"},
    {"tile", NEST("1, 9", "G(I1,I2) = G(I1-1,I2+1)"), "would reverse the true"},
    {"jam", NEST("1, 9", "G(I1,I2) = G(I1-1,I2+1)"), "jamming would reverse"},
    {"jam", NEST("1, IP(I1)", "G(I1,I2) = 0"), "differ from trip to trip"},
    {"jam", NEST("1, I1", "A(I1) = A(I1) - G(I2,I1)*A(I2+1)"), "jamming would reverse"},
    {"sink", LOOP("1, N", "A(I) = 0"), "innermost already"},
    {"sink", NEST("1, 9", "G(I1,I2) = G(I1-1,I2+1)"), "would reverse the true"},
    {"sink", STEPS("A(I1) = G(I1-1,3)\n" SWEEP("G(I1,I2) = A(I1)")), "tie this loop"},
    {"pack", NEST("1, 9", "G(I1,I2) = 0"), "not three loops"},
    {"pack", TRIPLE("1, 20", "G(I1,I2) = G(I1,I2) + G(I1,I3)*G(I3,I2)"), "would reverse"},
    {"wavefront", STEPS(SWEEP("A(I2) = A(31-I2)")), "not at a constant distance"},
    {"wavefront=0", STEPS(SWEEP("A(I2) = A(I2+1)")), "at least 1 wide"},
    {"fuse", PAIR("A(I1) = B(I1)", "C(I2) = A(I2+1)"), "the other way round"},
    {"fuse", PAIR("T = T + B(I1)", "C(I2) = T"), "T carries a value"},
};

static Outcome apply_row(const Test *test, const Row *row, const char *source)
{
    int line = CASE_LINE;

    for (const char *c = row->statements; c < strstr(row->statements, "DO I"); c++)
        line += *c == '\n';
    write_file("case.f90", source);
    return run(test, "doall apply case.f90 --loop %d %s", line, row->transforms);
}

TEST(results_are_the_originals)
{
    const char *main_program = cases_main_program(test, G_N_ELEMENTS(accepted));
    GString *before = arena_string(test->arena), *after = arena_string(test->arena);
    const char *statements[G_N_ELEMENTS(accepted)];

    for (size_t i = 0; i < G_N_ELEMENTS(accepted); i++) {
        const Row *row = &accepted[i];
        const char *source = case_routine(test, i, row->statements);
        Outcome outcome = apply_row(test, row, source);

        statements[i] = row->statements;
        expect(outcome.status == 0, "%s", outcome.err);
        expect_contains(row->statements, outcome.out, row->expected);
        g_string_append(before, source);
        g_string_append(after, outcome.status == 0 ? outcome.out : source);
    }
    write_file("main.f90", main_program);
    write_file("before.f90", before->str);
    write_file("after.f90", after->str);
    expect_same_cases(gfortran_output(test, "-fcheck=bounds main.f90 after.f90"),
                      gfortran_output(test, "main.f90 before.f90"), statements);
}

TEST(near_misses_are_declined)
{
    for (size_t i = 0; i < G_N_ELEMENTS(declined); i++) {
        const Row *row = &declined[i];
        Outcome outcome = apply_row(test, row, case_routine(test, i, row->statements));

        expect(outcome.status == 1 && !*outcome.out, "%s was not declined", row->statements);
        expect_contains(row->statements, outcome.err, row->expected);
    }
}

TEST(wrong_usage_is_explained)
{
    static const char *const rows[][2] = {
        {"--loop 1 twist", "no transform 'twist'"},
        {"--loop 1 reverse=2", "takes no argument"},
        {"--loop 1 peel=x", "a whole number"},
        {"", "a transform is needed"},
    };

    write_file("zero.loop", LOOP("1, N", "A(I) = 0"));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        Outcome outcome = run(test, "doall apply zero.loop %s", rows[i][0]);

        CU_ASSERT_EQUAL(outcome.status, 2);
        expect_contains(rows[i][0], outcome.err, rows[i][1]);
    }
    expect_contains("line", run(test, "doall apply zero.loop --loop 2 peel").err, "have one: 1");
    expect_contains("list", run_ok(test, "doall apply --list"), "peel[=TRIPS]");
}

TEST(a_fragment_stays_a_fragment)
{
    write_file("swap.loop", LOOP("1, N", "T = U(I)\nU(I) = V(I)\nV(I) = T"));
    expect_text(
        "expand", run_ok(test, "doall apply swap.loop --loop 1 expand"),
        "REAL T_X(N)\nDO I = 1, N\n  T_X(I) = U(I)\n  U(I) = V(I)\n  V(I) = T_X(I)\nEND DO\n"
        "IF (N >= 1) T = T_X(N)\n");
    run_ok(test, "doall apply swap.loop --loop 1 expand | doall deps -");
}
