/* `doall trace` and `doall exercise` as their users meet them. */
#include "tests/harness.h"

/* With every run of blanks and line ends as one blank. */
static const char *squeezed(const Test *test, const char *text)
{
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);

    return arena_own(test->arena, g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL),
                     g_free);
}

typedef struct {
    const char *command;
    int status;
    const char *expected; /* a part of the output, or of the error */
} CommandCase;

static void check(const Test *test, const CommandCase *cases, size_t count)
{
    run_ok(test, "cp %s/*.loop .", quoted(test, project_path(test, "samples")));
    for (size_t i = 0; i < count; i++) {
        Outcome outcome = run(test, "%s", cases[i].command);

        expect(outcome.status == cases[i].status, "`%s` ended with status %d: %s", cases[i].command,
               outcome.status, outcome.err);
        expect_contains(cases[i].command, squeezed(test, *outcome.err ? outcome.err : outcome.out),
                        cases[i].expected);
    }
}

TEST(traces)
{
    static const CommandCase cases[] = {
        {"doall trace shifts.loop", 0, "The two orders agree"},
        {"doall trace expand.loop --set U=1,2,3 --set V=0", 0, "V sequential 1 2 3 V vector 3 3 3"},
        {"doall trace temporaries.loop", 0,
         "line 4 at I = 1 reads U(2), and line 3 at I = 2 then overwrites it. Vector order "
         "reverses that antidependence."},
        {"doall trace reorder.loop --set V=2 --set W=1", 0,
         "the same results on this data, though one dependence at least is not kept"},
        {"doall trace nest.loop --loop 4 --set 'G=1,2;3,4' --set U=0 --set V=1 --set W=0", 0,
         "Line 5, I = 2: U(J) = U(J) + G(I, J)*Y(I)"},
        {"doall trace nest.loop --loop 2 --set 'G=1,2;3,4' --set U=0 --set V=1 --set W=0", 0,
         "U sequential 4 6 U vector 3 4"},
        {"doall trace cascade.loop --set V=1..8 --set Y=0", 0, "level 2: Y 1 3 6 10 14 18 22 26"},
        {"doall trace cascade.loop", 0,
         "sequential 7 0 7 1 all partial results 3 3 17 7, 6, 4 (mean 5.7) total alone 3 3 7 4, 2, "
         "1"},
        {"doall trace cascade.loop --size 1000 --order scan", 0, "total alone 10 10 999 500, 250,"},
        {"doall trace recurrence.loop", 0, "sequential 16 0 16 1 all partial results 9 6 51"},
        {"doall trace horner.loop --set U=2 --set V=1,0,1,1 --set W=0 --set Y=0", 0,
         "The total alone, 11,"},
        {"echo 'K = 1; DO I = 1, N; K = K*I; END DO' | doall trace - --size 5", 0,
         "level 3: K 1 2 6 24 120"},
        {"echo 'X = V; DO L = 1, LOG2(N); X = X + SHIFTR(X, 2**(L-1)); END DO' | doall trace - "
         "--set V=1..5",
         0,
         "SHIFTR(X, 2**(L-1)) 0 0 0 0 1 new X 1 3 6 10 15 4 steps, with 3 vector operations and 3 "
         "shifts."},
        {"echo 'X = X + SHIFTR(X, 1); S = SUM(X)' | doall trace - --set X=1,2,3", 0,
         "SHIFTR(X, 1) 0 1 2 new X 1 3 5 Iteration Line Statement Operands Value 1 S = SUM(X) 9"},
        {"doall apply recurrence.loop --loop 2 cyclic-reduction | doall trace - --set U=2 --set "
         "V=1,1,1 --set Y=0",
         0, " Y 1 3 7"},
        {"echo 'DO I = 1, N; IF (A(I) > 1) B(I) = -A(I); END DO' | doall trace - --set A=1,2", 0,
         "mask F T Line 1: B(I) = -A(I) I 2 A(I) 2 new B(I) -2"},
        {"echo 'DO I = 1, N; A(I) = 0; IF (I == 2) EXIT; END DO' | doall trace -", 0,
         "It stops at line 1: only assignments"},
        {"doall trace routine.f --loop 4 --set A=2,4 --set S=0.5D0", 0,
         "I = 2 5 S = S + A(2)/4 1 + 4/4 2"},
        {"echo 'DO I = 1, 20; END DO; K = I' | doall trace -", 0, "Data ---- None."},
        {"echo 'REAL, ALLOCATABLE :: A(:); ALLOCATE(A(0:2)); A = 1' | doall trace -", 0,
         "element 0 1 2 new A 1 1 1"},
        {"echo 'DO I = 1, N; X(I) = MIN(X(I-1), V(I)); END DO' | doall trace - --set X=9 --set "
         "V=5,7,3,4,6",
         0, "X shifted by 2 5 5 5 5 3 level 2: X 5 5 3 3 3"},
        {"echo 'DO I = N, 1, -1; X(I) = (V(I) - X(I+1))/D(I); END DO' | doall trace - --set X=0 "
         "--set V=3,4 --set D=2",
         0, "level 1: X 2 0.5"},
        {"echo 'DO I = 1, N; IF (A(I) > 1) S = S + A(I); END DO' | doall trace - --set S=0 --set "
         "A=2,1,3",
         0, "level 2: S 2 2 5"},
        {"echo 'I = 7; FORALL (I = 2:N) A(I) = A(I-1) + A(I+1)' | doall trace - --set N=3 --set "
         "A=1..4",
         0, "I 2 3 A(I-1) 1 2 A(I+1) 3 4 new A(I) 4 6"},
        {"echo 'A(2:N) = A(1:N-1); S = SUM(A(1:N))' | doall trace - --set A=1,2,4", 0,
         "S = SUM(A(1:N)) 4"},
        {"echo 'A(:) = 0' | doall trace -", 1, "give both ends, as in 1:N"},
        {"echo 'IMPLICIT CHARACTER*4 (C); C(1:2) = \"AB\"' | doall deps -", 0,
         "There are no DO loops."},
        {"doall trace shifts.loop --steps 2", 0, "24 steps, of which 2 are shown"},
        {"cp shifts.loop '<b>.loop'; doall trace '<b>.loop' --format html", 0,
         "<code>&lt;b&gt;.loop</code></h1>"},
        {"doall trace routine.f", 1, "--loop LINE"},
        {"doall trace routine.f --loop 7", 1,
         "routine.f:8:10: error: a CALL cannot be run on small data"},
        {"doall trace shifts.loop --order scan", 1,
         "shifts.loop:2:1: error: there is no scan here"},
        {"doall trace shifts.loop --set N=999999", 1, "a trace needs smaller loop bounds"},
        {"doall trace shifts.loop --set Q=1", 2,
         "the statements read no variable 'Q'; they read N U V W Y"},
        {"doall trace shifts.loop --set N=1.5", 2, "N is an INTEGER, and cannot hold 1.5"},
        {"doall trace shifts.loop --set V=1,x", 2, "V takes numbers, not 'x'"},
        {"doall trace shifts.loop --set 'V(1,2)=1'", 2, "V takes 1 subscript"},
        {"doall trace shifts.loop --set V=1..1e9", 2, "at most 10000 values"},
        {"doall trace shifts.loop --set V", 2, "--set takes the likes of"},
    };

    write_file("routine.f", "      SUBROUTINE R(N, A, S)\n"
                            "      DOUBLE PRECISION A(*), S\n"
                            "      S = 0\n"
                            "      DO I = 1, N\n"
                            "         S = S + A(I)/4\n"
                            "      END DO\n"
                            "      DO I = 1, N\n"
                            "         CALL F(A(I))\n"
                            "      END DO\n"
                            "      END\n");
    check(test, cases, G_N_ELEMENTS(cases));
}

#define POSED "doall exercise --topic vectors --difficulty hard --seed 9 "

TEST(exercises)
{
    static const CommandCase cases[] = {
        {"doall exercise --list", 0, "dependences classify the dependences"},
        {POSED "> one; " POSED "| cmp - one; cat one", 0,
         "# Exercise: distance and direction vectors (hard, seed 9)"},
        {POSED "--key", 0, "| GCD test | Banerjee bounds | Banerjee allows | Exact |"},
        {POSED "--key -o key.html; cat key.html", 0, "<h2>Working</h2>"},
        {POSED "--source | doall deps - --format json", 0, "\"dependences\""},
        {POSED "--solution > right; " POSED "--mark right", 0, "Right, line 1:"},
        {"iconv -f UTF-8 -t UTF-16 right | " POSED "--mark -", 1, "in UTF-16; save it as UTF-8"},
        {POSED "--template | " POSED "--mark -", 1, "Missing: parallel."},
        {POSED "--mark right -o right", 2, "right"},
        {POSED "--mark absent", 1, "cannot read 'absent'"},
        {POSED "right", 2, "a file of answers follows --mark"},
        {POSED "--key --source", 2, "give only one of"},
        {"doall exercise", 2, "--topic is needed; the topics are dependences, vectors,"},
        {"doall exercise --topic cascade --difficulty 11", 2,
         "--difficulty is easy, medium or hard"},
    };

    check(test, cases, G_N_ELEMENTS(cases));
}
