/* Timings as a table and as JSON. */
#include "driver/timings.h"

#include "backend/page/json.h"
#include "support/statistics.h"

typedef struct {
    const Contender *contender;
    Summary time;
    Interval time_interval;
    double speedup;
    Interval speedup_interval;
} Row;

static Row row_at(const Timings *timings, guint index)
{
    const Contender *all = &g_array_index(timings->contenders, Contender, 0);
    Summary original = summarize(all[0].seconds, timings->runs, timings->trim);
    Summary time = summarize(all[index].seconds, timings->runs, timings->trim);

    return (Row){&all[index], time, mean_interval(time, timings->confidence),
                 original.mean / time.mean, ratio_interval(original, time, timings->confidence)};
}

static void print_row(Row row, bool original, GString *out)
{
    enum { PER_SECOND = 1000 };
    int threads = row.contender->threads;
    g_autofree char *name =
        original ? g_strdup("original")
                 : g_strdup_printf("doall, %d thread%s", threads, threads == 1 ? "" : "s");

    g_string_append_printf(out, "%-18s %10.2f +- %-8.2f %9.2f", name, row.time.mean * PER_SECOND,
                           (row.time_interval.high - row.time.mean) * PER_SECOND,
                           row.time.deviation * PER_SECOND);
    if (!original)
        g_string_append_printf(out, " %9.2fx (%.2f to %.2f)  %s output", row.speedup,
                               row.speedup_interval.low, row.speedup_interval.high,
                               row.contender->same_output ? "same" : "DIFFERENT");
    g_string_append_c(out, '\n');
}

void timings_text(const Timings *timings, GString *out)
{
    int kept = row_at(timings, 0).time.count;

    g_string_append_printf(out, "The original is built by `%s`. %d runs each, in turns",
                           timings->reference, timings->runs);
    if (kept < timings->runs)
        g_string_append_printf(out, ", of which the middle %d count", kept);
    g_string_append_printf(out, "; %g%% intervals.\n\n%-18s %10s %21s %10s\n",
                           timings->confidence * 100, "", "mean, ms", "deviation", "speed-up");
    for (guint i = 0; i < timings->contenders->len; i++)
        print_row(row_at(timings, i), i == 0, out);
}

static json_t *time_json(const Timings *timings, Row row)
{
    json_t *seconds = json_array();

    for (int run = 0; run < timings->runs; run++)
        json_array_append_new(seconds, json_real(row.contender->seconds[run]));
    return json_pack("{sf sf s[ff] so}", "mean", row.time.mean, "deviation", row.time.deviation,
                     "interval", row.time_interval.low, row.time_interval.high, "seconds", seconds);
}

void timings_json(const Timings *timings, GString *out)
{
    json_t *translations = json_array();

    for (guint i = 1; i < timings->contenders->len; i++) {
        Row row = row_at(timings, i);

        json_array_append_new(translations,
                              json_pack("{si so sf s[ff] sb}", "threads", row.contender->threads,
                                        "time", time_json(timings, row), "speedup", row.speedup,
                                        "speedup_interval", row.speedup_interval.low,
                                        row.speedup_interval.high, "same_output",
                                        row.contender->same_output));
    }
    json_print(out, json_pack("{si sf sf s{so so} so}", "runs", timings->runs, "confidence",
                              timings->confidence, "trim", timings->trim, "original", "compiler",
                              json_text(timings->reference), "time",
                              time_json(timings, row_at(timings, 0)), "translation", translations));
}
