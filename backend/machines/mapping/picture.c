/* A mapping as a picture: bars that compare it, and the cluster with each core shaded by the time
 * of its rank. */
#include "backend/machines/mapping/report.h"
#include "backend/page/svg.h"

#include <math.h>

enum { WIDTH = 900, MARGIN = 20, GAP = 5, NUMBERED_CORES = 512, DRAWN_CELLS = 8192 };

typedef struct {
    Arena *arena;
    const Comparison *comparison;
    GString *out;
    int leaf;      /* the level of the smallest elements that are drawn */
    int cores;     /* those up to the last in use */
    int *slowest;  /* by such an element: its slowest rank, from 1; or 0 */
    double *times; /* of that rank */
    Point sizes[MOST_LEVELS];
    int columns[MOST_LEVELS]; /* in which the elements of a level stand within their parent */
} Drawing;

static const char *shade(Arena *arena, double share)
{
    return arena_printf(arena, "rgb(%d,%d,%d)", (int)(255 - 15 * share), (int)(250 - 140 * share),
                        (int)(235 - 195 * share));
}

static double draw_bars(const Drawing *drawing, double y)
{
    const Score *scores = drawing->comparison->scores;
    double longest = 1e-300;

    svg_heading(drawing->out, (Point){MARGIN, y}, "Time of the slowest rank");
    for (int i = 0; i < PLACINGS; i++)
        longest = MAX(longest, scores[i].time);
    for (int i = 0; i < PLACINGS; i++) {
        double length = 600 * scores[i].time / longest;

        y += 22;
        svg_text(drawing->out, (Point){MARGIN, y}, ANCHOR_START, "black", placing_name(i));
        svg_box(drawing->out, (Point){MARGIN + 100, y - 8}, (Point){length, 16},
                i == PLACED_BY_MAP ? svg_colour(0) : "#aab", "none", NULL);
        svg_text(drawing->out, (Point){MARGIN + 108 + length, y}, ANCHOR_START, "black",
                 quantity_text(drawing->arena, scores[i].time, "s"));
    }
    return y + 36;
}

static double draw_key(const Drawing *drawing, double y)
{
    const Comparison *comparison = drawing->comparison;
    const Cluster *cluster = comparison->cluster;
    const char *cell = cluster->levels[drawing->leaf].name;

    svg_text(drawing->out, (Point){MARGIN, y}, ANCHOR_START, "black", "0 s");
    for (int i = 0; i <= 10; i++)
        svg_box(drawing->out, (Point){MARGIN + 30 + 12 * i, y - 6}, (Point){12, 12},
                shade(drawing->arena, i / 10.0), "none", NULL);
    svg_text(drawing->out, (Point){MARGIN + 170, y}, ANCHOR_START, "black",
             arena_printf(drawing->arena, "%s: the time of the %srank on each %s",
                          quantity_text(drawing->arena, comparison->scores->time, "s"),
                          drawing->leaf < cluster->depth - 1 ? "slowest " : "", cell));
    return y + 18;
}

static void find_slowest(Drawing *drawing)
{
    const Comparison *comparison = drawing->comparison;
    const Cluster *cluster = comparison->cluster;

    drawing->cores = nodes_used(comparison) * cluster->node_cores;
    drawing->leaf = cluster->depth - 1;
    while (drawing->leaf > 0 && drawing->cores / cluster->levels[drawing->leaf].cores > DRAWN_CELLS)
        drawing->leaf--;

    int size = cluster->levels[drawing->leaf].cores;

    drawing->slowest = NEW_ARRAY(drawing->arena, int, drawing->cores / size + 1);
    drawing->times = NEW_ARRAY(drawing->arena, double, drawing->cores / size + 1);
    for (int rank = 0; rank < comparison->traffic->ranks; rank++) {
        double time = rank_time(cluster, comparison->traffic, comparison->cores, rank);
        int cell = comparison->cores[rank] / size;

        if (time >= drawing->times[cell]) {
            drawing->times[cell] = time;
            drawing->slowest[cell] = rank + 1;
        }
    }
}

/* Returns the size of the whole. Elements stand in near squares, but the top ones fill the width.
 */
static Point lay_out(Drawing *drawing)
{
    const Level *levels = drawing->comparison->cluster->levels;
    Point size = drawing->cores <= NUMBERED_CORES ? (Point){28, 20} : (Point){9, 9};

    for (int i = drawing->leaf; i >= 0; i--) {
        int count = MIN(levels[i].count, (drawing->cores - 1) / levels[i].cores + 1);
        int gap = i == drawing->leaf ? 0 : GAP;
        int columns = (int)exp2(ceil(log2(count * size.y / size.x) / 2));

        if (i == 0)
            columns = MAX((int)((WIDTH - 2 * MARGIN) / (size.x + gap)), (int)sqrt(count));
        columns = CLAMP(columns, 1, count);
        drawing->sizes[i] = size;
        drawing->columns[i] = columns;
        size = (Point){columns * (size.x + gap) + gap,
                       ceil((double)count / columns) * (size.y + gap) + gap};
    }
    return size;
}

static void draw_cell(const Drawing *drawing, int index, Point corner)
{
    Arena *arena = drawing->arena;
    Point size = drawing->sizes[drawing->leaf];
    double time = drawing->times[index], longest = drawing->comparison->scores->time;
    int rank = drawing->slowest[index] - 1;

    if (rank < 0) {
        svg_box(drawing->out, corner, size, "#ddd", "white", "idle");
        return;
    }
    svg_box(drawing->out, corner, size, shade(arena, longest > 0 ? time / longest : 0), "white",
            arena_printf(arena, "rank %d on core %d: %s", rank, drawing->comparison->cores[rank],
                         quantity_text(arena, time, "s")));
    if (drawing->cores <= NUMBERED_CORES)
        svg_text(drawing->out, (Point){corner.x + size.x / 2, corner.y + size.y / 2}, ANCHOR_MIDDLE,
                 "black", arena_printf(arena, "%d", rank));
}

/* The elements of `depth` within one parent, whose first core is `core`. */
static void draw_level(const Drawing *drawing, int depth, int core, Point corner)
{
    const Level *level = &drawing->comparison->cluster->levels[depth];
    Point size = drawing->sizes[depth];
    int gap = depth == drawing->leaf ? 0 : GAP, columns = drawing->columns[depth];

    g_assert(columns > 0);
    for (int i = 0; i < level->count && core < drawing->cores; i++, core += level->cores) {
        int row = i / columns;
        Point at = {corner.x + gap + i % columns * (size.x + gap),
                    corner.y + gap + row * (size.y + gap)};

        if (depth == drawing->leaf) {
            draw_cell(drawing, core / level->cores, at);
            continue;
        }
        draw_level(drawing, depth + 1, core, at);
        svg_box(drawing->out, at, size, "none", depth == 0 ? "black" : "#889",
                arena_printf(drawing->arena, "%s %d", level->name, core / level->cores));
    }
}

void comparison_svg(Arena *arena, const Comparison *comparison, GString *out)
{
    Drawing drawing = {arena, comparison, .out = arena_string(arena)};
    const char *title = arena_printf(arena, "%d ranks on %s", comparison->traffic->ranks,
                                     cluster_text(arena, comparison->cluster));
    double y = draw_bars(&drawing, MARGIN);

    find_slowest(&drawing);
    svg_heading(drawing.out, (Point){MARGIN, y}, title);
    y = draw_key(&drawing, y + 22);

    Point size = lay_out(&drawing);

    draw_level(&drawing, 0, 0, (Point){MARGIN, y});
    svg_picture(out, (Point){MAX(WIDTH, size.x + 2 * MARGIN), y + size.y + MARGIN}, title,
                drawing.out);
}
