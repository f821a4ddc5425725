/* Structure recovered from GOTOs: its shape, and that random tangles still run as gfortran's do. */
#include "frontend/print.h"
#include "tests/harness.h"

/* The statements on one line, without indentation. */
static const char *structured(const Test *test, const char *body)
{
    const char *text =
        arena_printf(test->arena, "SUBROUTINE S(A, N, K, X, Y)\nREAL A(N)\n%s\nEND\n", body);
    const Unit *unit = parse_text(test, "case.f90", text)->units->pdata[0];
    GString *printed = arena_string(test->arena);

    fortran_print_block(printed, unit->body, 0);

    g_auto(GStrv) lines = g_strsplit(g_strchomp(printed->str), "\n", -1);

    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    return arena_own(test->arena, g_strjoinv("; ", lines), g_free);
}

TEST(branches_become_blocks)
{
    static const struct {
        const char *name, *body, *expected;
    } cases[] = {
        {"skip", "IF (K < 0) GOTO 1\nX = 1\n1 Y = 2", "IF (K >= 0) X = 1.0; Y = 2.0"},
        {"a NaN is not less", "IF (X < Y) GOTO 1\nX = 1\n1 Y = 2",
         "IF (.NOT. X < Y) X = 1.0; Y = 2.0"},
        {"else", "IF (K == 0) GOTO 1\nX = 1\nGOTO 2\n1 X = 2\n2 Y = X",
         "IF (K /= 0) THEN; X = 1.0; ELSE; X = 2.0; END IF; Y = X"},
        {"arithmetic", "IF (X*Y) 1, 2, 3\n1 K = 1\nGOTO 4\n2 K = 2\nGOTO 4\n3 K = 3\n4 N = K",
         "SELECTOR = X*Y; IF (SELECTOR < 0.0) THEN; K = 1; ELSE IF (SELECTOR == 0.0) THEN; K = 2; "
         "ELSE; K = 3; END IF; N = K"},
        {"two-way", "IF (K-N) 1, 1, 2\n1 X = 1\n2 Y = X", "IF (K <= N) X = 1.0; Y = X"},
        {"computed", "GOTO (1, 2, 3, 2), K\n1 X = 1\nGOTO 4\n2 X = 2\nGOTO 4\n3 X = 3\n4 Y = X",
         "SELECT CASE (K); CASE (2, 4); X = 2.0; CASE (3); X = 3.0; CASE DEFAULT; X = 1.0; END "
         "SELECT; Y = X"},
        {"return", "IF (N <= 0) GOTO 9\nX = 1\n9 RETURN", "IF (N <= 0) RETURN; X = 1.0; RETURN"},
        {"exit", "DO I = 1, N\nIF (A(I) == 0) GOTO 1\nEND DO\n1 K = I",
         "DO I = 1, N; IF (A(I) == 0.0) EXIT; END DO; K = I"},
        {"next trip", "DO 1 I = 1, N\nIF (I == K) GOTO 1\nA(I) = 0\n1 CONTINUE",
         "DO I = 1, N; IF (I /= K) A(I) = 0.0; END DO"},
        {"while", "1 IF (K > N) GOTO 2\nK = 2*K\nGOTO 1\n2 X = K",
         "DO WHILE (K <= N); K = 2*K; END DO; X = K"},
        {"until", "1 K = 2*K\nIF (K < N) GOTO 1", "DO; K = 2*K; IF (K >= N) EXIT; END DO"},
        {"flag",
         "DO I = 1, N\nIF (I > K) THEN\nIF (A(I) == 0) GOTO 1\nX = 1\nEND IF\nY = 1\n1 A(I) = "
         "Y\nEND DO",
         "DO I = 1, N; SKIP = .FALSE.; IF (I > K) THEN; IF (A(I) /= 0.0) THEN; X = 1.0; ELSE; SKIP "
         "= .TRUE.; END IF; END IF; IF (.NOT. SKIP) Y = 1.0; A(I) = Y; END DO"},
        {"comments", "IF (K == 0) GOTO 1\nX = 1\n! both ways\n1 CONTINUE\nY = X",
         "IF (K /= 0) X = 1.0; ! both ways; Y = X"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_text(cases[i].name, structured(test, cases[i].body), cases[i].expected);
}

/* ---- Random tangles ---- */

enum { ROUTINES = 120, LINES = 9 };

/* A label of the block that starts at `base`, mostly one after `line`; or one of a block around it.
 */
static int target(GRand *random, int base, int line)
{
    int choice = g_rand_int_range(random, 0, 12);

    if (choice == 0 && base > 100)
        return 100 + g_rand_int_range(random, 0, LINES + 1);
    return base + g_rand_int_range(random, choice == 1 ? 0 : line + 1,
                                   choice < 6 ? LINES + 1 : MIN(line + 4, LINES + 1));
}

/* Each step changes the hash H. No jump backwards is certain, so every routine ends. */
static void write_tangle(GString *out, GRand *random, int base)
{
    for (int line = 0; line < LINES; line++) {
        int a = target(random, base, line), b = target(random, base, line),
            c = target(random, base, line);
        int choice = g_rand_int_range(random, 0, 11);

        g_string_append_printf(out, "%d ", base + line);
        if (choice == 0 && base == 100) {
            g_string_append_printf(out, "DO I = 1, 3\n");
            write_tangle(out, random, base + 100 * (line + 1));
            g_string_append(out, "END DO\n");
        } else if (choice == 1 && MAX(a, MAX(b, c)) > base + line) {
            g_string_append_printf(out, "IF (V(MOD(NEXT(H), 4))) %d, %d, %d\n", a, b, c);
        } else if (choice <= 2) {
            g_string_append_printf(out, "GOTO (%d, %d, %d), MOD(NEXT(H), 5)\n", a, b, c);
        } else if (choice == 3) {
            g_string_append_printf(
                out,
                "IF (MOD(NEXT(H), 2) == 0) THEN\nIF (MOD(H, 3) == 0) GOTO %d\nH = H + 1\nEND IF\n",
                a);
        } else if (choice == 4 && a > base + line) {
            g_string_append_printf(out, "GOTO %d\n", a);
        } else if (choice < 8) {
            g_string_append_printf(out, "IF (V(MOD(NEXT(H), 4)) >= 0) GOTO %d\n", a);
        } else {
            g_string_append_printf(out, "H = MOD(H*31 + %d, 10007)\n", base + line);
        }
    }
    g_string_append_printf(out, "%d CONTINUE\n", base + LINES);
}

TEST(random_tangles_take_the_same_paths)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *text = arena_string(test->arena);

    g_string_append(text, "FUNCTION NEXT(H)\nINTEGER H\nCOMMON K\nK = MOD(K*421 + 17, 65521)\nH = "
                          "MOD(H*7 + K, 10007)\nNEXT = K/8\nEND\n");
    for (int i = 0; i < ROUTINES; i++) {
        g_string_append_printf(text, "SUBROUTINE T%d(H, V)\nINTEGER H\nREAL V(0:3)\n", i);
        write_tangle(text, random, 100);
        g_string_append(text, i % 2 ? "END\n" : "H = H + 5\nEND\n");
    }
    g_string_append(text, "INTEGER H\nREAL V(0:3)\nCOMMON K\nDATA V /-1., 0., 1., 0./\nK = 1\nV(3) "
                          "= V(3)/V(1)\nDO J = 1, 20\n");
    for (int i = 0; i < ROUTINES; i++)
        g_string_append_printf(text, "H = 1\nCALL T%d(H, V)\nPRINT *, %d, H\n", i, i);
    g_string_append(text, "END DO\nEND\n");
    write_file("tangles.f90", text->str);
    expect_text("tangles", doall_output(test, "-O0 tangles.f90", 1),
                gfortran_output(test, "tangles.f90"));
}
