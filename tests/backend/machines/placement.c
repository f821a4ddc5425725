/* doall place: the textbook's answers, loops as users write them, and random loops. */
#include "backend/machines/placement/report.h"
#include "backend/machines/words.h"
#include "tests/backend/machines/loops.h"

/* "reorder: before W -1, during V +1". An edge stands in brackets. */
static const char *summary(const Test *test, const Placement *placement)
{
    GString *text = arena_string(test->arena);
    const char *separator = "";

    g_string_append_printf(text, "%s:", listed(test->arena, region_transforms(placement->region)));
    for (guint i = 0; i < placement->sweeps.sweeps->len; i++) {
        const GArray *transfers = placement->placed[i].transfers;

        for (guint j = 0; j < transfers->len; j++, separator = ",") {
            const Transfer *transfer = &g_array_index(transfers, Transfer, j);

            g_string_append_printf(
                text, transfer->kind == TRANSFER_EDGE ? "%s [%s %s %s]" : "%s %s %s %s", separator,
                when_name(transfer->when), transfer_array(transfer)->name,
                shift_text(test->arena, transfer));
        }
    }
    for (guint i = 0; i < placement->sweeps.serial->len; i++)
        g_string_append_printf(
            text, " serial: %s",
            g_array_index(placement->sweeps.serial, SerialLoop, i).verdict.reason);
    return text->str;
}

static void expect_layout(const Test *test, const char *loop, PlaceWish wish, const char *expected)
{
    const Placement *placement = place_region(region_of(test, loop), wish);

    expect_text(loop, summary(test, placement), expected);
    if (placement->sweeps.sweeps->len > 0)
        CU_ASSERT(expect_agreement(loop, placement_simulate(placement, (Sample){11, 0})));
}

static const char *sample(const Test *test, const char *name)
{
    return read_file(test, project_path(test, arena_printf(test->arena, "samples/%s.loop", name)));
}

static const Ring any_ring = {0, 1};

TEST(the_textbooks_layouts_come_out)
{
    const char *shifts = sample(test, "shifts");
    PlaceWish second = {any_ring, false, arena_array(test->arena, sizeof(GivenOffset)),
                        arena_list(test->arena)};

    g_array_append_val(second.offsets, ((GivenOffset){"W", -1}));
    g_ptr_array_add(second.displaced, "U");
    expect_layout(test, shifts, (PlaceWish){.ring = any_ring},
                  ": before W -1, before V -3, during Y +1, after U -1");
    expect_layout(test, shifts, second, ": before V -3, during Y +1");
    expect_layout(test, shifts, (PlaceWish){.ring = {3, 1}},
                  ": before W -1, during Y +1, after U -1");
    for (int modules = 0; modules <= 16; modules++)
        expect_layout(test, shifts, (PlaceWish){{modules, 1}, .best = true},
                      modules > 0 && 4 % modules == 0 ? ":" : ": before V -4");
}

TEST(the_textbooks_loops_are_cured)
{
    static const char *const cases[][2] = {
        {"nest", ": before Y broadcast"},
        {"reorder", "reorder: during V +1"},
        {"expand", "expand:"},
        {"temporaries", "temporaries: before U -1"},
        {"cascade", "cascade: during TERMS +KSHIFT"},
        {"recurrence", "cyclic-reduction: during TERMS +KSHIFT, during SCALES +KSHIFT"},
        {"horner", "cyclic-reduction: during TERMS +KSHIFT, during SCALES +KSHIFT"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_layout(test, sample(test, cases[i][0]), (PlaceWish){.ring = any_ring}, cases[i][1]);
}

TEST(loops_as_users_write_them_are_placed)
{
    /* The body of a loop over I, or a whole nest; its plain layout; its best. */
    static const char *const cases[][3] = {
        {"A(I) = B(I+1) + B(I+1)\nC(I) = B(I+1)", ": before B -1", ":"},
        {"IF (B(I) > 4) A(I) = 0\nC(I) = A(I-1)", ": during A +1", ":"},
        {"IF (B(I) > 4) A(I+1) = B(I)", ": after A +1", ":"},
        {"A(I+1) = B(I)\nC(I) = A(I)", ": during A +1", ":"},
        {"A(I+1) = B(I)\nA(I) = C(I)", ": [after A +1]", ":"},
        {"A(I) = B(I+K)", ": before B -K", ": before B -K"},
        {"A(I) = B(IP(I))", ": before B gather", ": before B gather"},
        {"A(2*I) = B(2*I+1)", ": before B gather, after A scatter", ":"},
        {"K = K + 1\nA(K) = B(K)", "induction: before B -K, after A +K", "induction:"},
        {"A(I) = SQRT(A(I-1))",
         ": serial: the true dependence from A(I) to A(I-1) at distance 1 runs backward", NULL},
        {"A(I) = B(I+1) + B(I)\nC(I) = SQRT(C(I-1))",
         "distribute: before B -1 serial: the true dependence from C(I) to C(I-1) at distance 1 "
         "runs backward",
         NULL},
        {"PRINT *, A(I)", ": serial: the loop does input or output", NULL},
        {"DO J = 1, N\nG(J,I) = G(J-1,I) + H(J,I+1)\nEND DO", "interchange: before H -1",
         "interchange:"},
        {"DO J = 1, N\nG(J,I) = H(J,I) + H(I,J)\nEND DO", ": before H gather", ":"},
        {"DO J = 2, N\nG(J,I) = H(J-1,I) + H(J+1,I) + H(J,I-1)\nEND DO",
         ": before H +1, before H -1", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *loop = arena_printf(test->arena, "DO I = 1, N\n%s\nEND DO\n", cases[i][0]);

        expect_layout(test, loop, (PlaceWish){.ring = any_ring}, cases[i][1]);
        expect_layout(test, loop, (PlaceWish){any_ring, .best = true},
                      cases[i][cases[i][2] ? 2 : 1]);
    }
}

TEST(a_loop_that_is_cured_keeps_its_label)
{
    expect_layout(test,
                  "DO J = 1, N\nIF (J > 5) THEN\nIF (J > 7) GO TO 20\nEND IF\nT(J) = 0\n"
                  "IF (J > 2) THEN\nT(J) = 1\nGO TO 30\nEND IF\n"
                  "20 DO I = 1, N\nA(I) = A(I) + 1\nS = S + A(I)\nEND DO\n30 U(J) = S\nEND DO\n",
                  (PlaceWish){.ring = any_ring}, "distribute and cascade: during TERMS +KSHIFT");
}

TEST(a_regrouped_sum_may_cancel_otherwise)
{
    expect_layout(test,
                  "DO J = 1, N\nS = 0\nDO I = 1, N\nS = S + (V(I,J)/7 - V(I-1,J)/7)\nG(I,J) = "
                  "S\nEND DO\nEND DO\n",
                  (PlaceWish){.ring = any_ring}, "cascade: before V +1, during TERMS +KSHIFT");
}

TEST(only_a_whole_round_of_blocks_is_free)
{
    const char *loop = "DO I = 1, N\nA(I) = B(I+2) + B(I+6)\nEND DO\n";

    expect_layout(test, loop, (PlaceWish){.ring = {2, 1}}, ":");
    expect_layout(test, loop, (PlaceWish){.ring = {2, 3}}, ": before B -2");
    expect_layout(test, loop, (PlaceWish){.ring = {2, 0}}, ": before B -2, before B -6");
}

/* The shift for A(I-2) can serve A(I+3) too, but only once that has been stored. */
TEST(a_shift_waits_for_every_store_that_it_carries)
{
    const char *loop =
        "DO I = 1, 2*N, 2\nA(I+3) = E(I)*B(I-1)\nB(I-1) = A(I-2)\nE(I+1) = A(I+3)\nEND DO\n";

    for (int modules = 2; modules <= 6; modules++) {
        const Placement *placement =
            place_region(region_of(test, loop), (PlaceWish){{modules, 3}, .best = true});

        CU_ASSERT(expect_agreement(loop, placement_simulate(placement, (Sample){12, 0})));
    }
}

TEST(the_simulator_misses_a_transfer_that_is_left_out)
{
    for (guint dropped = 0; dropped < 4; dropped++) {
        const Placement *placement =
            place_region(region_of(test, sample(test, "shifts")), (PlaceWish){.ring = any_ring});

        g_array_remove_index(placement->placed->transfers, dropped);
        CU_ASSERT_PTR_NOT_NULL(placement_simulate(placement, (Sample){11, 0})->fault);
    }
}

TEST(random_loops_agree_with_their_sequential_runs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int simulated = 0;

    for (int i = 0; i < 200 * scale(); i++) {
        g_autoptr(Arena) arena = arena_new();
        const Test own = {.arena = arena};
        const char *loop = random_loop(&own, random, true);
        PlaceWish wish = {{i % 7, i % 5 < 3 ? 1 : 3 * (i % 5 - 3)}, .best = i % 3 > 0};
        const Placement *placement = place_region(region_of(&own, loop), wish);

        expect(placement_count(placement) <= placement->plain_count, "%sis better plain", loop);
        if (placement->sweeps.sweeps->len > 0)
            simulated += expect_agreement(loop, placement_simulate(placement, (Sample){i % 13, 0}));
    }
    expect(simulated > 100, "only %d loops were simulated", simulated);
}

TEST(a_loop_too_large_to_search_still_gets_a_good_layout)
{
    GString *loop = arena_string(test->arena);

    g_string_append(loop, "DO I = 1, N\n");
    for (int i = 2; i < 20; i++)
        g_string_append_printf(loop, "A%d(I) = A%d(I-%d) + A%d(I-%d) + B%d(I+%d)\n", i, i - 1,
                               i % 3, i / 2 - 1, i % 4, i % 5, i % 7);
    g_string_append(loop, "END DO\n");

    const Placement *placement =
        place_region(region_of(test, loop->str), (PlaceWish){any_ring, .best = true});

    CU_ASSERT_FALSE(placement->exhaustive);
    CU_ASSERT(placement_count(placement) < placement->plain_count * 2 / 3);
    CU_ASSERT(expect_agreement(loop->str, placement_simulate(placement, (Sample){9, 0})));
}

/* ---- Exhaustive search, on loops whose references are all like A(I+c) ---- */

enum { ARRAYS = 3, STATEMENTS = 5, READS = 2, REACH = 2 };

typedef struct {
    int count, modules;
    struct {
        int array, offset;
    } references[STATEMENTS][READS + 1]; /* the last is written */
    int positions[STATEMENTS];
} Plain;

/* Each version of the array, the first or a statement's, is sent once to each other displacement
 * at which it is wanted; and the last is wanted at home. */
static int array_cost(const Plain *loop, int array, int home)
{
    int places[STATEMENTS * READS + 2] = {home}, count = 1, cost = 0;

    for (int i = 0; i <= loop->count * (READS + 1); i++) {
        int statement = i / (READS + 1), which = i % (READS + 1), place = home;
        bool end = statement == loop->count, known = false;

        if (!end && loop->references[statement][which].array != array)
            continue;
        if (!end)
            place = loop->positions[statement] - loop->references[statement][which].offset;
        if (which == READS)
            count = 0;
        for (int j = 0; j < count; j++)
            known |= (loop->modules ? (place - places[j]) % loop->modules : place - places[j]) == 0;
        cost += !known && which != READS;
        places[count++] = place;
    }
    return cost;
}

static int least_cost(Plain *loop, int placed)
{
    int span = loop->modules ? loop->modules : 4 * REACH * loop->count, least = INT_MAX, sum = 0;

    for (int i = 0; i < span && placed < loop->count; i++) {
        loop->positions[placed] = i - span / 2;

        int cost = least_cost(loop, placed + 1);

        least = MIN(least, cost);
    }
    for (int array = 0; array < ARRAYS && placed == loop->count; array++) {
        int best = INT_MAX;

        for (int i = 0; i < span && best > 0; i++) {
            int cost = array_cost(loop, array, i - span / 2);

            best = MIN(best, cost);
        }
        sum += best;
    }
    return placed == loop->count ? sum : least;
}

/* Later references to an array lie further down, so every dependence runs forward. */
static const char *draw_plain(const Test *test, GRand *random, Plain *loop)
{
    GString *text = arena_string(test->arena);
    int highest[ARRAYS] = {REACH, REACH, REACH}, lowest[ARRAYS] = {REACH, REACH, REACH};

    g_string_append(text, "DO I = 1, N\n");
    for (int i = 0; i < loop->count; i++) {
        const char *names[READS + 1];

        for (int j = 0; j <= READS; j++) {
            int array = g_rand_int_range(random, 0, ARRAYS);
            int top = j == READS ? lowest[array] : highest[array];
            int offset = g_rand_int_range(random, MAX(top - 2, -REACH), top + 1);

            lowest[array] = MIN(lowest[array], offset);
            highest[array] = j == READS ? offset : highest[array];
            loop->references[i][j].array = array;
            loop->references[i][j].offset = offset;
            names[j] = arena_printf(test->arena, "%c(I%+d)", 'A' + array, offset);
        }
        g_string_append_printf(text, "%s = %s + %s\n", names[2], names[0], names[1]);
    }
    return g_string_append(text, "END DO\n")->str;
}

TEST(best_agrees_with_exhaustive_search)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 100 * scale(); i++) {
        Plain plain = {.modules = (int[]){0, 2, 3, 4, 5}[i % 5]};

        plain.count = g_rand_int_range(random, 2, plain.modules ? STATEMENTS + 1 : 4);

        const char *loop = draw_plain(test, random, &plain);
        const Placement *placement =
            place_region(region_of(test, loop), (PlaceWish){{plain.modules, 1}, .best = true});
        int least = least_cost(&plain, 1);

        CU_ASSERT(placement->exhaustive && placement->region->applied->len == 0);
        expect(placement_count(placement) == least, "%son %d modules has %d transfers, not %d",
               loop, plain.modules, placement_count(placement), least);
    }
}

/* ---- The command ---- */

TEST(the_command_prints_each_form)
{
    const char *command = arena_printf(test->arena, "doall place %s",
                                       quoted(test, project_path(test, "samples/shifts.loop")));
    const char *text = run_ok(test, "%s --layout plain --simulate", command);

    expect_contains("the text", text, "during  Y         +1  between lines 3 and 5, for Y(I-1)");
    expect_contains("the text", text, "agrees with the sequential");
    expect_contains("the JSON", run_ok(test, "%s --format json | tr -d ' \n'", command),
                    "\"transfers\":[{\"array\":\"V\",\"when\":\"before\",\"shift\":-4,");
    expect_contains("the picture", run_ok(test, "%s --format svg", command), ">before: V -4<");
    expect_contains("a given layout",
                    run_ok(test, "%s --layout plain --offsets w=-1 --displaced u", command),
                    "2 transfers");
    CU_ASSERT_EQUAL(run(test, "%s --offsets X=1", command).status, 1);
    CU_ASSERT_EQUAL(run(test, "%s --offsets W", command).status, 2);
    CU_ASSERT_EQUAL(run(test, "%s --processors 0", command).status, 2);
    CU_ASSERT_EQUAL(run(test, "%s --layout good", command).status, 2);
    expect_contains("no loop", run(test, "echo 'X = 1' | doall place -").err,
                    "there is no DO loop");
}
