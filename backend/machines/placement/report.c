/* A placement as a document and as JSON. */
#include "backend/machines/placement/report.h"

#include "analysis/affine.h"
#include "backend/machines/words.h"
#include "backend/page/json.h"
#include "backend/report/listing.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"

const char *when_name(When when)
{
    return (const char *[]){"before", "during", "after"}[when];
}

const Symbol *transfer_array(const Transfer *transfer)
{
    return (transfer->sink ? transfer->sink : transfer->source)->expr->symbol;
}

static const char *kind_name(const Transfer *transfer)
{
    switch (transfer->kind) {
    case TRANSFER_SHIFT:
        return "shift";
    case TRANSFER_EDGE:
        return "edge";
    case TRANSFER_BROADCAST:
        return "broadcast";
    case TRANSFER_ROUTED:
        break;
    }
    return transfer->sink ? "gather" : "scatter";
}

static bool has_shift(const Transfer *transfer)
{
    return transfer->kind == TRANSFER_SHIFT || transfer->kind == TRANSFER_EDGE;
}

static const char *compact(Arena *arena, const Expr *expr)
{
    char *text = arena_printf(arena, "%s", fortran_expr(arena, expr)), *end = text;

    for (const char *next = text; *next; next++)
        if (*next != ' ')
            *end++ = *next;
    *end = '\0';
    return text;
}

const char *shift_text(Arena *arena, const Transfer *transfer)
{
    if (!has_shift(transfer))
        return kind_name(transfer);

    const char *text = compact(arena, transfer_shift(arena, transfer));

    return *text == '-' ? text : arena_printf(arena, "+%s", text);
}

const char *site_text(const Placement *placement, const Site *site)
{
    return listing_statement(&(Listing){placement->region, .wording = AS_REWRITTEN}, site->stmt);
}

static const char *position_text(Arena *arena, const Site *site)
{
    return compact(arena, affine_simplify(arena, expr_plus(arena, site->base, site->offset)));
}

/* ---- The document ---- */

static const char *ring_text(Arena *arena, Ring ring)
{
    const char *modules = ring.modules ? arena_printf(arena, "%d", ring.modules) : "P";

    if (ring.block == 1)
        return arena_printf(arena, "position x is on module x mod %s", modules);
    if (ring.block == 0)
        return arena_printf(arena, "the positions are cut into %s blocks, one for each module",
                            modules);
    return arena_printf(arena, "position x is on module floor((x-1)/%d) mod %s", ring.block,
                        modules);
}

static void describe_verdict(const Placement *placement, Document *document)
{
    Arena *arena = placement->region->arena;
    const GArray *serial = placement->sweeps.serial;
    const GPtrArray *transforms = region_transforms(placement->region);
    const char *manner =
        serial->len > 0 ? "Part of it runs on the machine" : "It runs on the machine";

    if (placement->sweeps.sweeps->len == 0) {
        document_paragraph(document, "It cannot run on the machine.");
    } else if (transforms->len == 0) {
        document_paragraph(document, "%s as it stands.", manner);
    } else {
        document_paragraph(document, "%s after %s%s:", manner, listed(arena, transforms),
                           placement->sweeps.reassociated ? ", which may change the rounding" : "");
        document_code(document, block_text(arena, placement->region->body));
    }
    if (placement->sweeps.sweeps->len > 0)
        describe_assumptions(placement->region, document);
    for (guint i = 0; i < serial->len; i++) {
        const SerialLoop *loop = &g_array_index(serial, SerialLoop, i);

        document_item(document, "The %s loop of line %d stays serial: at line %d, %s.",
                      loop->loop->loop.variable->name, span_line(loop->loop->span),
                      verdict_line(loop->verdict, loop->loop), loop->verdict.reason);
    }
}

static void describe_homes(const Placement *placement, Document *document)
{
    Arena *arena = placement->region->arena;
    Table *table = document_table(document);

    table_row(table, "Element", "Position", NULL);
    for (int h = 0; h < placement->home_count; h++) {
        const Home *home = &placement->homes[h];
        GString *element = arena_string(arena), *position = arena_string(arena);

        for (int i = 0; i < home->array->rank; i++) {
            g_string_append_printf(element, "%s%c", i > 0 ? "," : "", 'i' + i);
            if (home->dimensions >> i & 1)
                g_string_append_printf(position, "%s%c", position->len > 0 ? "+" : "", 'i' + i);
        }
        if (home->offset != 0)
            g_string_append_printf(position, "%+" G_GINT64_FORMAT, home->offset);
        table_row(table, arena_printf(arena, "`%s(%s)`", home->array->name, element->str),
                  arena_printf(arena, "`%s`%s", position->str,
                               home->displaced ? "; new values stay where they are made" : ""),
                  NULL);
    }
}

static void describe_sites(const Placement *placement, const PlacedSweep *placed,
                           Document *document)
{
    Arena *arena = placement->region->arena;
    Table *table = document_table(document);

    table_row(table, "Line", "Statement", "Position", NULL);
    for (int i = 0; i < placed->sweep->loop->loop.body.count; i++) {
        const Site *site = &placed->sites[i];

        if (site->stmt->kind != STMT_CONTINUE)
            table_row(table, arena_printf(arena, "%d", span_line(site->stmt->span)),
                      arena_printf(arena, "`%s`", site_text(placement, site)),
                      arena_printf(arena, "`%s`", position_text(arena, site)), NULL);
    }
}

static const char *purpose_text(Arena *arena, const PlacedSweep *placed, const Transfer *transfer)
{
    const Reference *source = transfer->source, *sink = transfer->sink;
    const char *element = fortran_expr(arena, (sink ? sink : source)->expr);
    int line = span_line((sink ? sink : source)->stmt->span);
    const char *few =
        transfer->kind == TRANSFER_EDGE
            ? arena_printf(arena, "; only for the %s %s", sink ? "first" : "last",
                           transfer->trips == 1 ? "trip" : counted(arena, transfer->trips, "trip"))
        : transfer->once ? "; once for the whole nest"
                         : "";

    if (placed->sweep->level)
        return arena_printf(arena, "for `%s`, at each of the ceil(log2 N) levels", element);
    if (!sink)
        return arena_printf(arena, "takes `%s` of line %d home%s", element, line, few);
    if (!source)
        return arena_printf(arena, "for `%s` in line %d%s", element, line, few);
    return arena_printf(arena, "between lines %d and %d, for `%s`%s", span_line(source->stmt->span),
                        line, element, few);
}

static void describe_moves(Arena *arena, const PlacedSweep *placed, Document *document)
{
    Table *table = NULL;

    for (guint i = 0; i < placed->transfers->len; i++) {
        const Transfer *transfer = &g_array_index(placed->transfers, Transfer, i);

        if (!table)
            table_row(table = document_table(document), "When", "Array", "Shift", "Why", NULL);
        table_row(table, when_name(transfer->when), transfer_array(transfer)->name,
                  shift_text(arena, transfer), purpose_text(arena, placed, transfer), NULL);
    }
}

static void describe_count(const Placement *placement, Document *document)
{
    Arena *arena = placement->region->arena;
    int count = placement_count(placement);
    bool single = false;

    for (guint i = 0; i < placement->sweeps.sweeps->len; i++)
        for (guint j = 0; j < placement->placed[i].transfers->len; j++)
            single |= !transfer_counts(&g_array_index(placement->placed[i].transfers, Transfer, j));

    const char *total =
        arena_printf(arena, "%s%s", count == 0 ? "No transfer" : counted(arena, count, "transfer"),
                     single ? ", not counting the moves of single elements" : "");

    if (!placement->wish.best || placement->plain_count == 0)
        document_paragraph(document, "%s.", total);
    else
        document_paragraph(document, "%s. The plain layout needs %d%s.", total,
                           placement->plain_count,
                           count == 0              ? ""
                           : placement->exhaustive ? ", and no offsets need fewer than these"
                                                   : ". The loop is too large to try all offsets");
}

void placement_describe_transfers(const Placement *placement, Document *document)
{
    const GPtrArray *sweeps = placement->sweeps.sweeps;

    describe_homes(placement, document);
    for (guint i = 0; i < sweeps->len; i++) {
        const PlacedSweep *placed = &placement->placed[i];
        const Stmt *loop = placed->sweep->loop;

        if (sweeps->len > 1 || placed->sweep->repeated)
            document_paragraph(document,
                               "%s `%s`:", placed->sweep->repeated ? "In each run of" : "In",
                               site_text(placement, &(Site){.stmt = loop}));
        describe_sites(placement, placed, document);
        describe_moves(placement->region->arena, placed, document);
    }
    describe_count(placement, document);
}

void placement_describe(const Placement *placement, Document *document)
{
    document_heading(document, "%s", region_title(placement->region));
    describe_verdict(placement, document);
    if (placement->sweeps.sweeps->len == 0)
        return;
    document_paragraph(document,
                       "The %s layout, where %s:", placement->wish.best ? "best" : "plain",
                       ring_text(placement->region->arena, placement->wish.ring));
    placement_describe_transfers(placement, document);
    if (placement->simulation)
        simulation_describe(placement->simulation, document);
}

/* ---- JSON ---- */

static json_t *line_json(const Reference *reference)
{
    return reference ? json_integer(span_line(reference->stmt->span)) : json_null();
}

static json_t *transfer_json(Arena *arena, const Transfer *transfer, int sweep)
{
    int64_t shift = 0;
    bool known = has_shift(transfer) && expr_integer_value(transfer_shift(arena, transfer), &shift);
    const Reference *reference = transfer->sink ? transfer->sink : transfer->source;

    return json_pack("{s:o, s:s, s:o, s:o*, s:s, s:o, s:o, s:o, s:o*, s:b, s:i}", "array",
                     json_text(transfer_array(transfer)->name), "when", when_name(transfer->when),
                     "shift", known ? json_integer(shift) : json_null(), "expression",
                     has_shift(transfer) && !known ? json_text(shift_text(arena, transfer)) : NULL,
                     "kind", kind_name(transfer), "reference",
                     json_text(fortran_expr(arena, reference->expr)), "after_line",
                     line_json(transfer->source), "before_line", line_json(transfer->sink), "trips",
                     transfer->kind == TRANSFER_EDGE ? json_integer(transfer->trips) : NULL, "once",
                     transfer->once, "sweep", sweep);
}

static json_t *home_json(const Home *home)
{
    json_t *dimensions = json_array();

    for (int i = 0; i < home->array->rank; i++)
        if (home->dimensions >> i & 1)
            json_array_append_new(dimensions, json_integer(i + 1));
    return json_pack("{s:o, s:o, s:I, s:b}", "array", json_text(home->array->name), "dimensions",
                     dimensions, "offset", (json_int_t)home->offset, "displaced", home->displaced);
}

static json_t *sweep_json(const Placement *placement, const PlacedSweep *placed)
{
    const Stmt *loop = placed->sweep->loop;
    json_t *statements = json_array();

    for (const Site *site = placed->sites; site < placed->sites + loop->loop.body.count; site++)
        if (site->stmt->kind != STMT_CONTINUE)
            json_array_append_new(
                statements, json_pack("{s:i, s:o, s:o, s:I}", "line", span_line(site->stmt->span),
                                      "text", json_text(site_text(placement, site)), "position",
                                      json_text(position_text(placement->region->arena, site)),
                                      "offset", (json_int_t)site->offset));
    return json_pack("{s:i, s:o, s:o}", "line", span_line(loop->span), "variable",
                     json_text(loop->loop.variable->name), "statements", statements);
}

static json_t *placement_json(const Placement *placement)
{
    const Sweeps *sweeps = &placement->sweeps;
    json_t *serial = json_array(), *arrays = json_array(), *placed = json_array();
    json_t *transfers = json_array(), *singles = json_array(),
           *whole = region_json(placement->region);

    for (guint i = 0; i < sweeps->serial->len; i++) {
        const SerialLoop *loop = &g_array_index(sweeps->serial, SerialLoop, i);

        json_array_append_new(serial, json_pack("{s:i, s:o}", "line", span_line(loop->loop->span),
                                                "reason", json_text(loop->verdict.reason)));
    }
    for (int i = 0; i < placement->home_count; i++)
        json_array_append_new(arrays, home_json(&placement->homes[i]));
    for (guint i = 0; i < sweeps->sweeps->len; i++) {
        json_array_append_new(placed, sweep_json(placement, &placement->placed[i]));
        for (guint j = 0; j < placement->placed[i].transfers->len; j++) {
            const Transfer *transfer = &g_array_index(placement->placed[i].transfers, Transfer, j);

            json_array_append_new(transfer_counts(transfer) ? transfers : singles,
                                  transfer_json(placement->region->arena, transfer, (int)i));
        }
    }
    json_object_update_new(
        whole, json_pack("{s:b, s:o, s:o, s:o, s:o, s:o, s:b, s:o*}", "runs",
                         sweeps->serial->len == 0, "serial", serial, "arrays", arrays, "sweeps",
                         placed, "transfers", transfers, "single_elements", singles, "minimal",
                         placement->wish.best && placement->exhaustive, "simulation",
                         placement->simulation ? simulation_json(placement->simulation) : NULL));
    return whole;
}

void placements_json(const GPtrArray *placements, GString *out)
{
    json_t *loops = json_array();

    for (guint i = 0; i < placements->len; i++)
        json_array_append_new(loops, placement_json(placements->pdata[i]));
    json_print(out, json_pack("{s:o}", "loops", loops));
}
