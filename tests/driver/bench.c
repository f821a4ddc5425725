/* doall bench: what it runs and reports. No check depends on how long anything takes. */
#include <jansson.h>
#include <math.h>

#include "tests/harness.h"

TEST(each_contender_runs_in_turn_with_the_input)
{
    write_file("log.f", "      CHARACTER*1 THREADS\n"
                        "      CALL GETENV('OMP_NUM_THREADS', THREADS)\n"
                        "      READ *, N\n"
                        "      OPEN (1, FILE='log', POSITION='APPEND')\n"
                        "#ifdef __DOALL__\n"
                        "      WRITE (1, '(A, 2I1)') THREADS, N, IARGC()\n"
                        "#else\n"
                        "      WRITE (1, '(A, 2I1)') 'g', N, IARGC()\n"
                        "#endif\n"
                        "      END\n");
    write_file("input", "7\n");
    json_auto_t *report = json_loads(run_ok(test, "doall bench -cpp log.f --runs 2 --threads 1,3 "
                                                  "--input input --format json -- word"),
                                     0, NULL);
    double original[2], mean, translation, speedup, low, high;
    int threads, same;

    expect_text("the order of the runs", run_ok(test, "paste -s -d ' ' log"),
                "g71 171 371 g71 171 371 171 371 g71\n");
    CU_ASSERT_FATAL(json_unpack(report, "{s{s{s[ff!] sf}} s[{} {si s{sf} sf s[ff] sb}!]}",
                                "original", "time", "seconds", &original[0], &original[1], "mean",
                                &mean, "translation", "threads", &threads, "time", "mean",
                                &translation, "speedup", &speedup, "speedup_interval", &low, &high,
                                "same_output", &same) == 0);
    CU_ASSERT(threads == 3 && same);
    CU_ASSERT(fabs(mean / (original[0] + original[1]) - 0.5) < 1e-4);
    CU_ASSERT(fabs(speedup * translation / mean - 1) < 1e-4);
    CU_ASSERT(low <= speedup && speedup <= high);
}

TEST(a_difference_or_a_failure_is_reported)
{
    write_file("differs.F", "#ifdef __DOALL__\n      PRINT *, 1\n#endif\n      END\n");
    write_file("fails.f", "      STOP 3\n      END\n");
    const char *table = run_ok(test, "doall bench differs.F --runs 4 --trim 0.25 --threads 1");
    Outcome failed = run(test, "doall bench fails.f");

    expect_contains("the table", table, "DIFFERENT output");
    expect_contains("the table", table, "the middle 2 count");
    CU_ASSERT_EQUAL(failed.status, 1);
    expect_contains("the message", failed.err, "the original did not run to a normal end");
}
