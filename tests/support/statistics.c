/* Means, trimming and intervals, against values worked by hand and the usual table of t. */
#include "support/statistics.h"

#include <math.h>

#include "tests/harness.h"

TEST(student_t_matches_the_table)
{
    static const struct {
        double confidence;
        int degrees;
        double t;
    } table[] = {
        {0.95, 1, 12.706}, {0.95, 2, 4.303},  {0.95, 3, 3.182},    {0.95, 9, 2.262},
        {0.99, 4, 4.604},  {0.90, 30, 1.697}, {0.95, 1000, 1.962}, {0.50, 1, 1.000},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        CU_ASSERT_DOUBLE_EQUAL(student_t(table[i].confidence, table[i].degrees), table[i].t, 6e-4);
}

TEST(deviation_survives_a_large_mean)
{
    const double samples[] = {1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16};
    Summary summary = summarize(samples, 4, 0);

    CU_ASSERT_DOUBLE_EQUAL(summary.mean, 1e9 + 10, 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(summary.deviation, sqrt(30), 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(mean_interval(summary, 0.95).high, 1e9 + 10 + 3.182 * sqrt(7.5), 2e-3);
}

TEST(trimming_drops_both_ends)
{
    const double samples[] = {3, 1000, 2, -50, 4};
    Summary summary = summarize(samples, 5, 0.2);

    CU_ASSERT_EQUAL(summary.count, 3);
    CU_ASSERT_DOUBLE_EQUAL(summary.mean, 3, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(summary.deviation, 1, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(summary.error, sqrt(4.0 / 6), 1e-12); /* of 2, 2, 3, 4, 4 */
}

TEST(ratio_intervals_hold_the_truth_as_often_as_they_say)
{
    enum { TRIALS = 2000, RUNS = 10 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int held = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        double slow[RUNS], fast[RUNS];

        for (int run = 0; run < RUNS; run++) {
            slow[run] = g_rand_double_range(random, 2.4, 3.6);
            fast[run] = g_rand_double_range(random, 0.9, 1.1);
        }
        Interval ratio = ratio_interval(summarize(slow, RUNS, 0), summarize(fast, RUNS, 0), 0.9);
        held += ratio.low <= 3 && 3 <= ratio.high;
    }
    expect(held > 0.88 * TRIALS && held < 0.95 * TRIALS, "%d of %d held it", held, TRIALS);
}
