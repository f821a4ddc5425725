/* A placement as a picture. Each column is a position, and time runs down: the arrays at home, then
 * the statements, with a pair of rows and arrows for each transfer. */
#include "backend/machines/placement/report.h"
#include "backend/machines/words.h"
#include "backend/page/svg.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <string.h>

enum { COLUMNS = 10, ROW = 22, DROP = 30, MARGIN = 16, LONGEST_LABEL = 44 };

typedef struct {
    Arena *arena;
    GString *out;
    double left, cell; /* where the columns start, and their width */
    double y;
    const Placement *placement;
} Sheet;

static double middle_of(const Sheet *sheet, int64_t position)
{
    return sheet->left + ((double)position - 0.5) * sheet->cell;
}

static void draw_label(const Sheet *sheet, double y, const char *colour, const char *text)
{
    if (strlen(text) > LONGEST_LABEL)
        text = arena_printf(sheet->arena, "%.*s...", LONGEST_LABEL - 3, text);
    svg_text(sheet->out, (Point){sheet->left - 10, y}, ANCHOR_END, colour, text);
}

static void draw_cell(const Sheet *sheet, int position, const char *fill, const char *colour,
                      const char *text)
{
    double x = middle_of(sheet, position);

    svg_box(sheet->out, (Point){x - sheet->cell / 2 + 2, sheet->y + 1},
            (Point){sheet->cell - 4, ROW - 2}, fill, colour, NULL);
    svg_text(sheet->out, (Point){x, sheet->y + ROW / 2.0}, ANCHOR_MIDDLE, "black", text);
}

static const char *number_text(Arena *arena, int64_t number)
{
    return arena_printf(arena, "%" G_GINT64_FORMAT, number);
}

/* The elements at a position: "V(3)", "G(:,3)", or "sum 3" if they lie skewed. */
static const char *elements_text(Arena *arena, const Home *home, const char *subscript)
{
    GString *text = arena_string(arena);

    if (home->dimensions & (home->dimensions - 1))
        return arena_printf(arena, "sum %s", subscript);
    for (int i = 0; i < home->array->rank; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "," : "",
                               home->dimensions >> i & 1 ? subscript : ":");
    return arena_printf(arena, "%s(%s)", strlen(home->array->name) > 2 ? "" : home->array->name,
                        text->str);
}

static const char *colour_of(const Sheet *sheet, const Home *home)
{
    return svg_colour(home ? (int)(home - sheet->placement->homes) : 5);
}

static void draw_array(Sheet *sheet, const Home *home, int64_t displacement, const char *label)
{
    draw_label(sheet, sheet->y + ROW / 2.0, colour_of(sheet, home), label);
    for (int position = 1; position <= COLUMNS; position++)
        draw_cell(
            sheet, position, "white", colour_of(sheet, home),
            elements_text(sheet->arena, home, number_text(sheet->arena, position - displacement)));
    sheet->y += ROW;
}

static void draw_modules(Sheet *sheet)
{
    Ring ring = sheet->placement->wish.ring;

    /* Without numbers, as many modules as the picture has room for. */
    ring.block =
        ring.block > 0 ? ring.block : (COLUMNS - 1) / (ring.modules ? ring.modules : 2) + 1;
    ring.modules = ring.modules > 0 ? ring.modules : COLUMNS + 1;
    draw_label(sheet, sheet->y + ROW / 2.0, "black", "module");
    for (int position = 1; position <= COLUMNS; position++) {
        int module = ring_module(ring, position);

        draw_cell(sheet, position, module % 2 ? "#d8dce3" : "#eceef2", "none",
                  number_text(sheet->arena, module));
    }
    sheet->y += ROW + 6;
}

static void draw_transfer(Sheet *sheet, const Transfer *transfer)
{
    Arena *arena = sheet->arena;
    const Home *home = transfer->home;
    const char *colour = colour_of(sheet, home), *name = transfer_array(transfer)->name;
    const char *label = arena_printf(arena, "%s: %s %s", when_name(transfer->when), name,
                                     shift_text(arena, transfer));
    int64_t shift = transfer->to.constant - transfer->from.constant;

    sheet->y += 6;
    if (transfer->kind != TRANSFER_SHIFT || transfer->from.varying || transfer->to.varying) {
        const Reference *reference = transfer->sink ? transfer->sink : transfer->source;
        double y = sheet->y + ROW / 2.0;

        draw_label(sheet, y, colour, label);
        svg_text(sheet->out, (Point){middle_of(sheet, 2) + 12, y}, ANCHOR_START, colour,
                 arena_printf(arena, "%s%s", fortran_expr(arena, reference->expr),
                              transfer->kind == TRANSFER_EDGE ? ", at one end only" : ""));
        svg_arrow(sheet->out, (Point){sheet->left, y}, (Point){middle_of(sheet, 2), y}, colour,
                  "4 3");
        sheet->y += ROW + 6;
        return;
    }
    draw_array(sheet, home, transfer->from.constant, "");
    draw_label(sheet, sheet->y + DROP / 2.0, colour, label);
    for (int position = 1; position <= COLUMNS; position++)
        if (position + shift >= 1 && position + shift <= COLUMNS)
            svg_arrow(sheet->out, (Point){middle_of(sheet, position), sheet->y},
                      (Point){middle_of(sheet, position + shift), sheet->y + DROP}, colour, "none");
    sheet->y += DROP;
    draw_array(sheet, home, transfer->to.constant, "");
    sheet->y += 6;
}

static void draw_site(Sheet *sheet, const Sweep *sweep, const Site *site)
{
    Arena *arena = sheet->arena;
    const char *variable = sweep->loop->loop.variable->name;

    draw_label(sheet, sheet->y + ROW / 2.0, "black", site_text(sheet->placement, site));
    for (int position = 1; position <= COLUMNS; position++) {
        const char *number = number_text(arena, position - site->offset);

        draw_cell(sheet, position, "#fff0b3", "none",
                  site->base->kind == EXPR_NAME && strlen(variable) < 4
                      ? arena_printf(arena, "%s=%s", variable, number)
                      : number);
    }
    sheet->y += ROW;
}

static void draw_sweep(Sheet *sheet, const PlacedSweep *placed)
{
    const Stmt *loop = placed->sweep->loop;
    const GArray *transfers = placed->transfers;
    guint drawn = 0;

    sheet->y += 10;
    svg_line(sheet->out, (Point){MARGIN, sheet->y},
             (Point){middle_of(sheet, COLUMNS) + sheet->cell / 2, sheet->y}, "#d8dce3", "none");
    svg_heading(sheet->out, (Point){MARGIN, sheet->y + 14},
                site_text(sheet->placement, &(Site){.stmt = loop}));
    sheet->y += 26;
    for (int site = 0; site <= loop->loop.body.count; site++) {
        for (; drawn < transfers->len; drawn++) {
            const Transfer *transfer = &g_array_index(transfers, Transfer, drawn);

            if (transfer->when != WHEN_BEFORE &&
                (transfer->sink ? transfer->sink->site : loop->loop.body.count) > site)
                break;
            draw_transfer(sheet, transfer);
        }
        if (site < loop->loop.body.count && placed->sites[site].stmt->kind != STMT_CONTINUE)
            draw_site(sheet, placed->sweep, &placed->sites[site]);
    }
}

static void draw_placement(Sheet *sheet)
{
    const Placement *placement = sheet->placement;
    bool runs = placement->sweeps.sweeps->len > 0;

    svg_heading(sheet->out, (Point){MARGIN, sheet->y + ROW / 2.0},
                arena_printf(sheet->arena, "%s: %s", region_title(placement->region),
                             runs ? counted(sheet->arena, placement_count(placement), "transfer")
                                  : "it stays serial"));
    sheet->y += ROW + 8;
    if (runs)
        draw_modules(sheet);
    for (int i = 0; i < placement->home_count; i++) {
        const Home *home = &placement->homes[i];

        draw_array(sheet, home, home->offset,
                   arena_printf(sheet->arena, "%s at home", home->array->name));
    }
    for (guint i = 0; i < placement->sweeps.sweeps->len; i++)
        draw_sweep(sheet, &placement->placed[i]);
    sheet->y += ROW;
}

void placements_svg(Arena *arena, const GPtrArray *placements, GString *out)
{
    Sheet sheet = {arena, arena_string(arena), MARGIN + 10 + LONGEST_LABEL * SVG_LETTER, 66,
                   .y = MARGIN};

    for (guint i = 0; i < placements->len; i++) {
        sheet.placement = placements->pdata[i];
        draw_placement(&sheet);
    }
    svg_picture(out, (Point){sheet.left + COLUMNS * sheet.cell + MARGIN, sheet.y}, "Data placement",
                sheet.out);
}
