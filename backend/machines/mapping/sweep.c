/* The objective and the run time of each partitioner, over the number of ranks. */
#include "backend/machines/mapping/sweep.h"

#include "backend/page/json.h"
#include "backend/page/svg.h"

#include <math.h>

enum { TIMED_METHODS = PARTITIONERS + 1 };

static const char *swept_name(int method)
{
    return method < TIMED_METHODS ? partitioner_name(method) : placing_name(method - PARTITIONERS);
}

SweepRow sweep_row(const Cluster *cluster, const Traffic *traffic, double effort)
{
    SweepRow row = {.ranks = traffic->ranks};

    for (int i = 0; i < SWEPT_METHODS; i++) {
        g_autoptr(Arena) arena = arena_new();
        gint64 start = g_get_monotonic_time();
        const int *cores =
            i < TIMED_METHODS ? map_hierarchically(arena, cluster, traffic, (MapMethod){i, effort})
            : i - PARTITIONERS == PLACED_LINEARLY ? map_linearly(arena, traffic->ranks)
                                                  : map_round_robin(arena, cluster, traffic->ranks);

        row.seconds[i] = (double)(g_get_monotonic_time() - start) / 1e6;
        row.times[i] = mapping_score(cluster, traffic, cores).time;
    }
    return row;
}

/* One of the two things that are measured. */
typedef struct {
    const char *title;
    bool run_time;
    int methods;
} Measure;

static const Measure measures[] = {{"Time of the slowest rank", false, SWEPT_METHODS},
                                   {"Time to find the mapping", true, TIMED_METHODS}};

static double measured(const GArray *rows, guint index, const Measure *measure, int method)
{
    const SweepRow *row = &g_array_index(rows, SweepRow, index);

    return measure->run_time ? row->seconds[method] : row->times[method];
}

void sweep_text(Arena *arena, const GArray *rows, GString *out)
{
    for (const Measure *measure = measures; measure < measures + 2; measure++) {
        g_string_append_printf(out, "%s%s\n%8s", measure > measures ? "\n" : "", measure->title,
                               "ranks");
        for (int method = 0; method < measure->methods; method++)
            g_string_append_printf(out, "%13s", swept_name(method));
        for (guint i = 0; i < rows->len; i++) {
            g_string_append_printf(out, "\n%8d", g_array_index(rows, SweepRow, i).ranks);
            for (int method = 0; method < measure->methods; method++)
                g_string_append_printf(
                    out, "%13s", quantity_text(arena, measured(rows, i, measure, method), "s"));
        }
        g_string_append_c(out, '\n');
    }
}

void sweep_json(const GArray *rows, GString *out)
{
    json_t *sweep = json_array();

    for (guint i = 0; i < rows->len; i++) {
        const SweepRow *row = &g_array_index(rows, SweepRow, i);

        for (int method = 0; method < SWEPT_METHODS; method++)
            json_array_append_new(sweep,
                                  json_pack("{s:i, s:s, s:f, s:f}", "ranks", row->ranks, "method",
                                            swept_name(method), "time", row->times[method],
                                            "seconds", row->seconds[method]));
    }
    json_print(out, json_pack("{s:o}", "sweep", sweep));
}

/* ---- The plot: ranks on a logarithmic axis, and times on a linear one ---- */

enum { PLOT_WIDTH = 360, PLOT_HEIGHT = 240, LEFT = 80, TOP = 44, PANEL = 470 };

static const char *dashes(int method)
{
    return (const char *[]){"8 3", "3 3", "8 3 2 3", "none", "1 3", "12 6"}[method];
}

static double x_of(const GArray *rows, guint index)
{
    double first = g_array_index(rows, SweepRow, 0).ranks;
    double range = log(g_array_index(rows, SweepRow, rows->len - 1).ranks / first);

    return PLOT_WIDTH *
           (range > 0 ? log(g_array_index(rows, SweepRow, index).ranks / first) / range : 0.5);
}

/* Draws the grid, and returns the value at its top. */
static double draw_axes(Arena *arena, const GArray *rows, const Measure *measure, Point origin,
                        GString *out)
{
    double largest = 1e-12;

    for (guint i = 0; i < rows->len; i++) {
        Point at = {origin.x + x_of(rows, i), origin.y + 14};

        svg_text(out, at, ANCHOR_MIDDLE, "black",
                 arena_printf(arena, "%d", g_array_index(rows, SweepRow, i).ranks));
        for (int method = 0; method < measure->methods; method++)
            largest = MAX(largest, measured(rows, i, measure, method));
    }

    double step = pow(10, floor(log10(largest)));

    step /= largest < 1.6 * step ? 5 : largest < 4 * step ? 2 : 1;

    int steps = (int)ceil(largest / step);

    for (int i = 0; i <= steps; i++) {
        double y = origin.y - (double)PLOT_HEIGHT * i / steps;

        svg_line(out, (Point){origin.x, y}, (Point){origin.x + PLOT_WIDTH, y}, "#e4e6ea", "none");
        svg_text(out, (Point){origin.x - 8, y}, ANCHOR_END, "black",
                 quantity_text(arena, i * step, "s"));
    }
    svg_heading(out, (Point){origin.x, TOP - 24}, measure->title);
    svg_text(out, (Point){origin.x + PLOT_WIDTH / 2.0, origin.y + 32}, ANCHOR_MIDDLE, "black",
             "ranks");
    return steps * step;
}

static void draw_panel(Arena *arena, const GArray *rows, const Measure *measure, Point origin,
                       GString *out)
{
    double top = draw_axes(arena, rows, measure, origin, out);

    for (int method = 0; method < measure->methods; method++) {
        Point last = origin;

        for (guint i = 0; i < rows->len; i++) {
            double value = measured(rows, i, measure, method);
            Point at = {origin.x + x_of(rows, i), origin.y - PLOT_HEIGHT * value / top};

            if (i > 0)
                svg_line(out, last, at, svg_colour(method), dashes(method));
            svg_box(out, (Point){at.x - 2.5, at.y - 2.5}, (Point){5, 5}, svg_colour(method), "none",
                    arena_printf(arena, "%s: %s", swept_name(method),
                                 quantity_text(arena, value, "s")));
            last = at;
        }
    }
}

void sweep_svg(Arena *arena, const GArray *rows, GString *out)
{
    GString *body = arena_string(arena);
    double y = TOP + PLOT_HEIGHT + 60;

    for (int i = 0; i < 2; i++)
        draw_panel(arena, rows, &measures[i], (Point){LEFT + i * PANEL, TOP + PLOT_HEIGHT}, body);
    for (int method = 0; method < SWEPT_METHODS; method++) {
        double x = LEFT + 140 * method;

        svg_line(body, (Point){x, y}, (Point){x + 36, y}, svg_colour(method), dashes(method));
        svg_text(body, (Point){x + 42, y}, ANCHOR_START, "black", swept_name(method));
    }
    svg_picture(out, (Point){2 * PANEL + 10, y + 20}, "Mapping, by the number of ranks", body);
}
