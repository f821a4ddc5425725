/* doall pipeline: the textbook's answer, loops as users write them, and random loops. */
#include "backend/machines/pipeline/report.h"
#include "tests/backend/machines/loops.h"

static const Pipeline *plan(const Test *test, const char *loop, int processors, int sectors,
                            int steps)
{
    Hardware hardware = USUAL_HARDWARE;

    hardware.processors = processors;
    hardware.sectors = sectors;
    hardware.look_ahead = steps;
    return pipeline_plan(region_of(test, loop), hardware);
}

static const char *loop_of(const Test *test, const char *body)
{
    return arena_printf(test->arena, "DO I = 1, N\n%s\nEND DO\n", body);
}

static const char horner[] = "Y = (Y*U(I) + V(I)) + W(I)";

TEST(intervals_and_frames_come_out)
{
    static const struct {
        const char *body;
        int processors, sectors, look_ahead;
        const char *expected; /* the interval of each frame, and the total */
    } cases[] = {
        {horner, 0, 0, 0, "7: 7N + 2"},
        {horner, 3, 3, 0, "7: 7N + 2"},
        {horner, 3, 1, 0, "7: 7N + 2"},
        {horner, 2, 0, 0, "the recurrence on Y needs 3 processors"},
        {horner, 0, 0, 1, "5: 5N + 2"},
        {horner, 0, 0, 2, "3: 3N + 7"},
        {horner, 0, 0, 5, "1: N + "},
        {"C(I) = A(I) + B(I)", 0, 0, 0, "1: N + 3"},
        {"A(I) = A(I) + B(I)", 0, 0, 0, "2: 2N + 2"},
        {"Y(I) = U(I)*Y(I-1) + V(I)", 0, 0, 0, "5: 5N + 2"},
        {"Y(I) = U(I)*Y(I-2) + V(I)", 0, 0, 0, "3: 3N + 4"},
        {"Y(I) = V(I) - Y(I-2)/U(I)", 0, 0, 5, "1: N + "},
        {"Y(I) = Y(I-1) + Y(I-2)", 0, 0, 2, "2: 2N + 1"},
        {"B(I) = A(I-1) + A(I) + A(I+1)", 0, 2, 0, "1: N + 4"},
        {"C(K) = C(K) + A(I)*B(I)", 0, 0, 0, "2: 2N + 5"},
        {"IF (A(I) > X) X = A(I)", 0, 0, 0, "2: 2N + 2"},
        {"IF (A(I) > 4) THEN\nB(I) = 1\nELSE\nB(I) = A(I)\nEND IF", 0, 0, 0, "1: N + 3"},
        {"IF (L(I) /= 3) M(I) = 100/(L(I) - 3)", 0, 0, 0, "1: N + 11"},
        {"IF (L(I) /= 3) M(I) = 100/(L(I) - 3) + 1", 1, 0, 0, "1 1 1 1: "},
        {"H(IP(I)) = H(IP(I)) + 1", 0, 0, 0, "4: 4N + 1"},
        {"T = X\nX = Y\nY = T", 0, 0, 0, "1: "},
        {"E(I) = A(I)*B(I) + C(I)*D(I)", 2, 0, 0, "1 1: 2N + 110"},
        {"E(I) = A(I)*B(I) + C(I)*D(I)", 1, 0, 0, "1 1 1: 3N + 211"},
        {"E(I) = A(I) + B(I) + C(I) + D(I)", 0, 4, 0, "1 1: 2N + 108"},
        {"C(I) = A(I) + B(I)", 0, 1, 0, "3: 3N + 3"},
        {"Y(I) = Y(I-1) + A(I)*B(I)", 1, 0, 0, "1 2: 3N + 106"},
        {"CALL F(A(I))", 0, 0, 0, "the loop calls a procedure"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *loop = loop_of(test, cases[i].body);
        const Pipeline *pipeline =
            plan(test, loop, cases[i].processors, cases[i].sectors, cases[i].look_ahead);
        GString *found = arena_string(test->arena);

        if (!pipeline->verdict.allowed) {
            expect_contains(loop, pipeline->verdict.reason, cases[i].expected);
            continue;
        }
        for (guint j = 0; j < pipeline->frames->len; j++)
            g_string_append_printf(found, "%s%d", j > 0 ? " " : "",
                                   ((const Frame *)pipeline->frames->pdata[j])->interval);
        g_string_append_printf(found, ": %s", cycles_text(test->arena, pipeline_cycles(pipeline)));
        expect(g_str_has_prefix(found->str, cases[i].expected), "%sgives %s, not %s", loop,
               found->str, cases[i].expected);
        CU_ASSERT(expect_agreement(loop, pipeline_simulate(pipeline, (Sample){13, 0})));
    }
}

TEST(the_simulator_notices_a_wrong_schedule)
{
    for (int change = 0; change < 3; change++) {
        const Pipeline *pipeline = plan(test, loop_of(test, horner), 0, 0, 0);
        Frame *frame = pipeline->frames->pdata[0];

        frame->interval -= change == 0;
        frame->length += change == 1;
        for (guint i = 0; change == 2 && i < frame->graph->nodes->len; i++)
            frame->units[i] = 1;
        CU_ASSERT_PTR_NOT_NULL(pipeline_simulate(pipeline, (Sample){5, 0})->fault);
    }
}

TEST(random_loops_agree_in_values_and_cycles)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int simulated = 0, cut = 0;

    for (int i = 0; i < 240 * scale(); i++) {
        g_autoptr(Arena) arena = arena_new();
        const Test own = {.arena = arena};
        const char *loop = random_loop(&own, random, false);
        Hardware hardware = {i % 4 * 2, i % 7, .look_ahead = i % 5 == 0 ? 1 + i % 3 : 0};

        for (Latency latency = 0; latency < LATENCIES; latency++)
            hardware.latencies[latency] = g_rand_int_range(random, 1, 5);

        const Pipeline *pipeline = pipeline_plan(region_of(&own, loop), hardware);

        if (!pipeline->verdict.allowed)
            continue;
        CU_ASSERT(!hardware.processors || pipeline_processors(pipeline) <= hardware.processors);
        CU_ASSERT(!hardware.sectors || pipeline_sectors(pipeline) <= hardware.sectors);
        simulated += expect_agreement(loop, pipeline_simulate(pipeline, (Sample){i % 11, 0}));
        cut += pipeline->frames->len > 1;
    }
    expect(simulated > 150 && cut > 30, "%d loops were simulated, and %d cut", simulated, cut);
}

TEST(a_long_body_is_drawn)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *loop = g_string_append(arena_string(test->arena), "DO I = 3, N\n");

    for (int i = 1; i <= 100; i++) {
        int earlier = g_rand_int_range(random, 0, i), other = g_rand_int_range(random, 0, i);

        g_string_append_printf(loop, "A%d(I) = A%d(I-1)*A%d(I) + B%d(I-%d)\n", i, earlier, other,
                               earlier, i % 3);
    }
    write_file("long.loop", g_string_append(loop, "END DO\n")->str);
    expect_contains("the picture",
                    run_ok(test, "doall pipeline long.loop --processors 40 --format svg"),
                    "A100(I)");
}

TEST(the_command_prints_each_form)
{
    const char *command = arena_printf(test->arena, "doall pipeline %s",
                                       quoted(test, project_path(test, "samples/horner.loop")));
    const char *json = run_ok(test, "%s --format json | tr -d ' \n'", command);
    const char *text = run_ok(test, "%s --simulate --size 100 --latency add=1,mul=1", command);

    expect_contains("the JSON", json, "\"frames\":[{\"interval\":7,");
    expect_contains(
        "the JSON", json,
        "\"buffers\":[{\"operand\":\"U(I)\",\"delay\":0},{\"operand\":\"V(I)\",\"delay\":3},"
        "{\"operand\":\"W(I)\",\"delay\":5}]");
    expect_contains("the text", text, "The cycle P1 -> P2 -> P3 -> P1 bounds that");
    expect_contains("the text", text, "100 trips, in the 302 cycles predicted");
    expect_contains("the picture", run_ok(test, "%s --format svg", command), "delay 5");
    expect_contains("folded", run_ok(test, "%s --graph folded", command),
                    "Y from #3 at distance 1");
    expect_contains("unrolled", run_ok(test, "%s --unroll 2", command), "#4    #3*U(2)");
    expect_contains("a statement", run_ok(test, "echo 'X = (A+B)*(A+B)' | doall pipeline -"),
                    "#1*#1");
    expect_contains("rounding", run_ok(test, "%s --look-ahead 2 --strict-fp", command),
                    "every 7 cycles");
    CU_ASSERT_EQUAL(run(test, "%s --latency add=0", command).status, 2);
    CU_ASSERT_EQUAL(run(test, "%s --latency plus=1", command).status, 2);
    CU_ASSERT_EQUAL(run(test, "%s --sectors 0", command).status, 2);
}
