/* doall place: the layout and the transfers of loops on a distributed-memory SIMD machine. */
#include <string.h>

#include "backend/machines/placement/report.h"
#include "driver/choice.h"
#include "driver/command_line.h"
#include "driver/document.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/model.h"
#include "driver/output.h"
#include "driver/progress.h"
#include "driver/values.h"

static const char formats[] = "text|json|svg|markdown|html";
static const char distributions[] = "cyclic|block";

enum { MOST_MODULES = 65536, LARGEST_OFFSET = 1000000 };

/* Cyclic is in blocks of 1. */
static bool settle_ring(const char *distribution, Ring *ring)
{
    int blocks = 0;

    return word_parse(&place_command, "--distribution", distribution, distributions, &blocks) &&
           number_settle(&place_command, "--processors", &ring->modules,
                         (NumberRule){1, MOST_MODULES, 0}) &&
           number_settle(&place_command, "--block", &ring->block,
                         (NumberRule){1, INT_MAX, !blocks});
}

/* The items of a list with commas, which may be NULL, in upper case. */
static GPtrArray *items_of(Arena *arena, const char *list)
{
    g_auto(GStrv) words = g_strsplit(list ? list : "", ",", -1);
    GPtrArray *items = arena_list(arena);

    for (char **word = words; *word; word++)
        g_ptr_array_add(items, arena_own(arena, g_ascii_strup(g_strstrip(*word), -1), g_free));
    return items;
}

static bool read_offsets(Arena *arena, const char *given, PlaceWish *wish)
{
    const GPtrArray *items = items_of(arena, given);

    wish->offsets = arena_array(arena, sizeof(GivenOffset));
    for (guint i = 0; i < items->len; i++) {
        char *name = items->pdata[i], *sign = strchr(name, '=');
        gint64 offset = 0;

        if (!sign || !g_ascii_string_to_signed(sign + 1, 10, -LARGEST_OFFSET, LARGEST_OFFSET,
                                               &offset, NULL)) {
            usage_error(&place_command, "--offsets takes a list like W=-1,V=2, not '%s'", given);
            return false;
        }
        *sign = '\0';
        g_array_append_val(wish->offsets, ((GivenOffset){name, (int)offset}));
    }
    return true;
}

static bool has_effect(const GPtrArray *placements, const char *array, bool displaced)
{
    bool found = false;

    for (guint i = 0; i < placements->len; i++) {
        const Placement *placement = placements->pdata[i];

        for (int j = 0; j < placement->home_count; j++) {
            const Home *home = &placement->homes[j];

            if (strcmp(home->array->name, array) == 0 && (home->displaced || !displaced))
                return true;
            found |= strcmp(home->array->name, array) == 0;
        }
    }
    return found ? complain("%s cannot stay displaced: its nest comes back to it", array)
                 : complain("no loop that runs on the machine sweeps an array %s", array);
}

static bool wish_has_effect(const GPtrArray *placements, const PlaceWish *wish)
{
    bool has = true;

    for (guint i = 0; has && i < wish->offsets->len; i++)
        has = has_effect(placements, g_array_index(wish->offsets, GivenOffset, i).array, false);
    for (guint i = 0; has && i < wish->displaced->len; i++)
        has = has_effect(placements, wish->displaced->pdata[i], true);
    return has;
}

static GPtrArray *place_all(Arena *arena, const GPtrArray *regions, const ModelRequest *request,
                            PlaceWish wish)
{
    g_autoptr(Progress) progress = progress_start("placing loops");
    GPtrArray *placements = arena_list(arena);

    for (guint i = 0; i < regions->len; i++) {
        Placement *placement = place_region(regions->pdata[i], wish);

        if (request->simulate && placement->sweeps.sweeps->len > 0)
            placement->simulation = placement_simulate(placement, request->sample);
        g_ptr_array_add(placements, placement);
        progress_update(progress, "placing loops: %u of %u", i + 1, regions->len);
    }
    return placements;
}

static bool write_placements(const Options *options, const GPtrArray *placements,
                             OutputFormat format)
{
    GString *out = arena_string(options->arena);
    Document *document = document_new(options->arena);

    if (format == FORMAT_JSON)
        placements_json(placements, out);
    else if (format == FORMAT_SVG)
        placements_svg(options->arena, placements, out);
    for (guint i = 0; out->len == 0 && i < placements->len; i++)
        placement_describe(placements->pdata[i], document);
    return out->len > 0 ? write_output(options->output, out)
                        : write_document(options, document, format);
}

static Status place_files(const Options *options, const ModelRequest *request, PlaceWish wish,
                          OutputFormat format)
{
    const Program *program = load_program(options, options->operands);
    const GPtrArray *regions =
        program ? model_regions(options, program, request->line, false) : NULL;
    const GPtrArray *placements =
        regions ? place_all(options->arena, regions, request, wish) : NULL;

    if (!placements || !wish_has_effect(placements, &wish) ||
        !write_placements(options, placements, format))
        return STATUS_FAULT;

    bool passed = true;

    for (guint i = 0; i < placements->len; i++)
        passed &=
            simulation_passed(regions->pdata[i], ((Placement *)placements->pdata[i])->simulation);
    return passed ? STATUS_DONE : STATUS_FAULT;
}

static Status place(Arena *arena, char **arguments)
{
    ModelRequest request = MODEL_REQUEST;
    int modules = NOT_GIVEN, block = NOT_GIVEN;
    g_autofree char *format = NULL, *layout = NULL, *distribution = NULL;
    g_autofree char *offsets = NULL, *displaced = NULL;
    const GOptionEntry own[] = {
        {"processors", 0, 0, G_OPTION_ARG_INT, &modules, "The number of modules; by default any",
         "P"},
        {"layout", 0, 0, G_OPTION_ARG_STRING, &layout,
         "The fewest transfers, or element I and trip I together", "best|plain"},
        {"distribution", 0, 0, G_OPTION_ARG_STRING, &distribution,
         "How positions are dealt to the modules", distributions},
        {"block", 0, 0, G_OPTION_ARG_INT, &block, "Deal them in blocks of this many", "B"},
        {"offsets", 0, 0, G_OPTION_ARG_STRING, &offsets, "Store these arrays so far up, as in W=-1",
         "NAME=N,..."},
        {"displaced", 0, 0, G_OPTION_ARG_STRING, &displaced,
         "Leave the new values of these arrays where they are made", "NAME,..."},
        loop_option(&request.line),
        simulate_option(&request),
        size_option(&request),
        seed_option(&request),
        format_option(&format, formats),
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse_files(arena, &place_command, own, arguments);
    PlaceWish wish = {.ring = {modules, block},
                      .best = g_strcmp0(layout, "plain") != 0,
                      .displaced = items_of(arena, displaced)};
    OutputFormat form = FORMAT_TEXT;

    if (!options || !format_parse(&place_command, format, formats, &form) ||
        !settle_ring(distribution, &wish.ring) || !read_offsets(arena, offsets, &wish) ||
        !size_settle(&place_command, &request.sample.size,
                     CLAMP(2 * wish.ring.modules + 3, 11, 19)))
        return STATUS_USAGE;
    if (layout && wish.best && strcmp(layout, "best") != 0)
        return usage_error(&place_command,
                           "--layout is best or plain, not '%s'; --distribution is cyclic or block",
                           layout);
    return place_files(options, &request, wish, form);
}

const Command place_command = {
    .name = "place",
    .usage = "FILE... [--processors P] [--layout best|plain] [--simulate]",
    .summary = "Lay loops out on a SIMD machine of P memories, and list the transfers",
    .example = "place samples/shifts.loop --layout plain --simulate",
    .run = place,
};
