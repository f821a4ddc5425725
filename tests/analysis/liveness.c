/* Which values outlive a loop, and which arrays each trip could have to itself. */
#include "analysis/liveness.h"
#include "analysis/private.h"
#include "tests/analysis/subject.h"

#define SETS_T "DO I = 1, N\nT = I\nEND DO\n"
#define FILLS_W "DO I = 1, N\nW(I) = I\nEND DO\n"
#define SUMS_W "DO I = 1, N\nX = X + W(I)\nEND DO\n"

static Region *region_of_body(const Test *test, const char *body)
{
    return region_of_text(
        test, arena_printf(test->arena,
                           "SUBROUTINE S(N, X)\nREAL W(99)\n%sEND\n"
                           "SUBROUTINE FILL(Y, L)\nREAL Y(*)\nDO I = 1, L\nY(I) = 0\nEND DO\nEND\n"
                           "SUBROUTINE SET(Y)\nY = 0\nEND\n",
                           body));
}

TEST(values_after_a_loop)
{
    static const struct {
        const char *variable, *body;
        bool live;
    } cases[] = {
        {"T", SETS_T, false},
        {"X", SETS_T, true},
        {"T", "SAVE T\n" SETS_T, true},
        {"T", "COMMON T\n" SETS_T, true},
        {"T", "EQUIVALENCE (T, U)\n" SETS_T "X = U\n", true},
        {"T", SETS_T "X = T\n", true},
        {"I", SETS_T "X = I\n", true},
        {"I", SETS_T SETS_T "X = I\n", false},
        {"T", SETS_T "T = 0\nX = T\n", false},
        {"T", SETS_T "IF (N > 0) T = 0\nX = T\n", true},
        {"T", SETS_T SETS_T "X = T\n", true},
        {"T", SETS_T "READ *, T\nX = T\n", true},
        {"T", SETS_T "CALL SET(T)\nX = T\n", false},
        {"T", SETS_T "CALL OTHER(T)\n", true},
        {"T", "F(Y) = Y + T\n" SETS_T "X = F(1.)\n", true},
        {"T", "T = 0\n1 X = T\n" SETS_T "IF (X > 0) GOTO 1\n", true},
        {"T", SETS_T "READ (5, *, END=1) X\nT = 0\n1 X = T\n", true},
        {"T", SETS_T "RETURN\nENTRY E(X)\nX = T\n", false},
        {"T", SETS_T "GOTO 2\n1 X = T\nRETURN\n2 IF (X > 0) GOTO 1\n", true},
        {"W", FILLS_W, false},
        {"W", FILLS_W SUMS_W, true},
        {"W", FILLS_W FILLS_W SUMS_W, false},
        {"W", FILLS_W "DO I = 2, N\nW(I) = 0\nEND DO\n" SUMS_W, true},
        {"W", FILLS_W "N = N - 1\n" FILLS_W "N = N + 2\n" SUMS_W, true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Region *region = region_of_body(test, cases[i].body);

        expect(live_after(region, region->body.items[0],
                          symbol_named(region->unit, cases[i].variable)) == cases[i].live,
               "%s should%s be live after the first loop of\n%s", cases[i].variable,
               cases[i].live ? "" : " not", cases[i].body);
    }
}

TEST(values_after_a_statement_within_a_loop)
{
    static const struct {
        const char *trip;
        bool live;
    } cases[] = {
        {"X = 0\nT = 1\n", false},
        {"X = T\nT = 1\n", true},
        {"X = 0\nT = 1\nX = T\n", true},
        {"T = 0\nT = 1\nIF (X > 0) CYCLE\nT = 2\nX = T\n", false},
        {"X = T\nT = 1\nIF (X > 0) CYCLE\nT = 2\n", true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Region *region = region_of_body(
            test, arena_printf(test->arena, "DO J = 1, N\n%sEND DO\n", cases[i].trip));

        expect(live_after(region, region->body.items[0]->loop.body.items[1],
                          symbol_named(region->unit, "T")) == cases[i].live,
               "wrong about T after the second statement of\n%s", cases[i].trip);
    }
}

TEST(variables_past_the_budget_count_as_live)
{
    enum { ARRAYS = 3000 };
    GString *body = arena_string(test->arena);

    for (int i = 0; i < ARRAYS; i++)
        g_string_append_printf(body, "REAL V%d(9)\n", i);
    g_string_append(body, SETS_T);
    for (int i = 0; i < ARRAYS; i++)
        g_string_append_printf(body, "X = V%d(N)\n", i);

    const Region *region = region_of_body(test, body->str);

    for (int i = 0; i < ARRAYS; i += 50) {
        const Symbol *array = symbol_named(region->unit, arena_printf(test->arena, "V%d", i));

        CU_ASSERT(live_after(region, NULL, array));
        CU_ASSERT(live_on_entry(region->facts, region->unit, array));
    }
}

TEST(scalars_within_a_trip)
{
    static const struct {
        const char *trip;
        bool read_first, always;
    } cases[] = {
        {"T = 1\nX = T", false, true},
        {"T = T + 1", true, true},
        {"IF (X > 0) T = 1\nX = T", true, false},
        {"IF (X > 0) THEN\nT = 1\nELSE\nT = 2\nEND IF\nX = T", false, true},
        {"IF (X > 0) CYCLE\nT = 1\nX = T", false, false},
        {SETS_T "X = T", true, false},
        {"DO I = 1, 3\nT = I\nEND DO\nX = T", false, true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Region *region = region_of_body(
            test, arena_printf(test->arena, "DO J = 1, N\n%s\nEND DO\n", cases[i].trip));
        const Symbol *scalar = symbol_named(region->unit, "T");
        Block trip = region->source->loop.body;

        expect(read_before_written(trip, scalar) == cases[i].read_first &&
                   always_written(trip, scalar) == cases[i].always,
               "wrong about T in\n%s", cases[i].trip);
    }
}

TEST(work_arrays)
{
    enum { SHARED, PRIVATE, REWRITTEN };
    static const struct {
        const char *trip;
        int privacy;
    } cases[] = {
        {FILLS_W SUMS_W, REWRITTEN},
        {SUMS_W FILLS_W, SHARED},
        {FILLS_W "X = W(2)\n", SHARED},
        {FILLS_W "DO I = 2, N-1\nX = W(I-1) + W(I+1)\nEND DO\n", REWRITTEN},
        {"DO I = 1, N, 2\nW(I) = 0\nEND DO\n" SUMS_W, SHARED},
        {"DO I = 1, N\nW(2*I) = 0\nW(2*I-1) = 0\nEND DO\n" SUMS_W, REWRITTEN},
        {"DO I = 1, J\nW(I) = 0\nEND DO\nX = W(J)\n", PRIVATE},
        {"W(1) = 0\nDO I = 2, N\nW(I) = W(I-1)\nEND DO\n" SUMS_W, REWRITTEN},
        {"DO I = 1, N\nIF (X > 0) W(I) = 0\nEND DO\n" SUMS_W, SHARED},
        {"DO I = 1, N\nIF (X > 0) THEN\nW(I) = 0\nELSE\nW(I) = 1\nEND IF\nEND DO\n" SUMS_W,
         REWRITTEN},
        {"DO I = 1, N\nW(I) = 0\nIF (X > 0) EXIT\nEND DO\n" SUMS_W, SHARED},
        {"IF (X > 0) CYCLE\n" FILLS_W SUMS_W, PRIVATE},
        {"CALL FILL(W, N)\n" SUMS_W, REWRITTEN},
        {"CALL FILL(W(2), N)\n" SUMS_W, SHARED},
        {"CALL OTHER(W, N)\n" SUMS_W, SHARED},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Region *region = region_of_body(
            test, arena_printf(test->arena, "DO J = 1, N\n%sEND DO\n", cases[i].trip));
        const Symbol *array = symbol_named(region->unit, "W");
        int privacy = array_is_private(region, region->body.items[0], array) +
                      array_is_rewritten(region, region->body.items[0], array);

        expect(privacy == cases[i].privacy, "W has privacy %d in\n%s", privacy, cases[i].trip);
    }
}
