/* Each cure that a report offers is made here as a user would make it, and must free the loop. */
#include "tests/harness.h"

#include <jansson.h>
#include <string.h>

typedef struct {
    const char *flags, *body;
    const char *cure;      /* its kind and its change; "" if none may be offered */
    const char *old, *new; /* the user's edit of the file and the flags */
    const char *more;      /* a routine that the user adds */
} Row;

static const char heading[] = "SUBROUTINE S(N, A, B, C, G, W, IP, T)\n"
                              "REAL A(N), B(N), C(N), G(N,N), W(N), WORK(N)\nINTEGER IP(N)\n";

#define LOOP(body) "DO I = 2, N\n" body "\nEND DO\n"

static const Row rows[] = {
    {"-O0", LOOP("A(I) = B(I)"), "option -O0", "-O0", "", ""},
    {"--strict-fp", LOOP("T = T + B(I)"), "option --strict-fp", "--strict-fp", "", ""},
    {"-ffpe-trap=invalid", "DO I = 1, 64\nIF (B(I) > 0) A(I) = 1/B(I)\nEND DO\n",
     "option -ffpe-trap", "-ffpe-trap=invalid", "", ""},
    {"--no-threads", LOOP("DO J = 1, N\nG(J,I) = 0\nEND DO"), "option --no-threads", "--no-threads",
     "", ""},
    {"--no-threads --simd omp", LOOP("IF (B(I) > T) EXIT\nA(I) = B(I)"), "option --simd avx2",
     "omp", "avx2", ""},
    {"", LOOP("A(I) = A(IP(I))*B(I) + C(I)/B(I)"), "directive !GCC$ IVDEP", "DO I",
     "!GCC$ IVDEP\nDO I", ""},
    {"",
     LOOP("IF (B(I) > 0) THEN\nDO J = 1, N\nW(J) = G(J,I)\nEND DO\nDO J = 1, N\nG(J,I) = "
          "W(N+1-J)\nEND DO\nEND IF"),
     "local W", "\nW(J) = G(J,I)\nEND DO\nDO J = 1, N\nG(J,I) = W(",
     "\nWORK(J) = G(J,I)\nEND DO\nDO J = 1, N\nG(J,I) = WORK(", ""},
    {"", LOOP("A(I) = F(B(I))"), "source F", "", "",
     "FUNCTION F(X)\nF = X\nDO K = 1, INT(X)\nF = SIN(F)\nEND DO\nEND\n"},
    {"", LOOP("CALL P(A(I), B(I))"), "source P", "", "",
     "SUBROUTINE P(X, Y)\nDO K = 1, INT(X)\nY = SIN(Y)\nEND DO\nEND\n"},
    {"", LOOP("A(I) = B(I)\nPRINT *, I"), "removal 6", "PRINT *, I", "", ""},
    {"", LOOP("A(I) = B(I) + 1\nIP(I) = MOD(IP(I-1)**2, N) + A(I)"), "transform distribute", "", "",
     ""},
    {"", "DO I = 2, N\nX = B(I) + 1\nA(I) = X\nIP(I) = MOD(IP(I-1)**2, N) + X\nEND DO\n",
     "transform expand distribute", "", "", ""},

    /* The directive would override a proven dependence, and the others would not help. */
    {"", LOOP("IP(2*I) = IP(I)**2 + IP(IP(I))"), "", "", "", ""},
    {"", LOOP("IP(I) = MOD(IP(I-1)**2, N)\nPRINT *, I"), "", "", "", ""},
    {"", LOOP("PRINT *, I"), "", "", "", ""},
};

/* The first loop of the report on case.f90. */
static json_t *first_loop(Test *test, const char *flags)
{
    json_t *report = json_loads(
        run_ok(test, "doall deps --format json --simd avx2 %s case.f90", flags), 0, NULL);
    json_t *loop = NULL;

    arena_own(test->arena, report, (GDestroyNotify)json_delete);
    CU_ASSERT_FATAL(json_unpack(report, "{s:[{s:[o]}]}", "units", "loops", &loop) == 0);
    return loop;
}

static const char *edited(Test *test, const char *text, const Row *row)
{
    GString *result = g_string_append(arena_string(test->arena), text);

    if (*row->old)
        g_string_replace(result, row->old, row->new, 1);
    return result->str;
}

/* The advice names a command. */
static void follow_advice(Test *test, const char *advice)
{
    const char *command = strchr(advice, '`') + 1;

    run_ok(test, "%.*s >new.f90 && mv new.f90 case.f90", (int)strcspn(command, "`"), command);
}

TEST(each_cure_works)
{
    for (const Row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        const char *source = arena_printf(test->arena, "%s%sEND\n", heading, row->body);
        const char *kind = NULL, *change = NULL, *advice = NULL;
        json_t *plan = NULL;

        write_file("case.f90", source);

        json_t *loop = first_loop(test, row->flags);

        expect(json_array_size(json_object_get(loop, "plan")) == 0, "not serial: %s", row->body);
        json_unpack(loop, "{s:{s:s, s:s, s:s, s:o}}", "cure", "kind", &kind, "change", &change,
                    "advice", &advice, "plan", &plan);
        if (!expect_text(row->body, kind ? arena_printf(test->arena, "%s %s", kind, change) : "",
                         row->cure) ||
            !kind)
            continue;
        write_file("case.f90",
                   arena_printf(test->arena, "%s%s", edited(test, source, row), row->more));
        if (g_str_equal(kind, "transform"))
            follow_advice(test, advice);
        expect(json_equal(json_object_get(first_loop(test, edited(test, row->flags, row)), "plan"),
                          plan),
               "%s does not give the plan that it promises", row->cure);
    }
}
