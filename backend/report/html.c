/* The report as one page. web/ has its frame, style and scripts; the rest is JSON for those: an
 * index of the loops, and a block for each unit that is read only when it is shown. */
#include "backend/report/html.h"

#include "backend/page/page.h"
#include "backend/report/graph.h"
#include "backend/report/panes.h"
#include "frontend/walk.h"
#include "support/embed.h"
#include "transforms/loops.h"

#include <string.h>
#include <zlib.h>

EMBED_TEXT(report_frame, "backend/report/web/report.html");
EMBED_TEXT(report_style, "backend/report/web/report.css");
EMBED_TEXT(code_script, "backend/report/web/code.js");
EMBED_TEXT(space_script, "backend/report/web/space.js");
EMBED_TEXT(views_script, "backend/report/web/views.js");
EMBED_TEXT(list_script, "backend/report/web/list.js");

/* Beyond these a picture tells nothing, and dot takes long. */
enum { MOST_STATEMENTS = 40, MOST_DRAWN = 250, MOST_BY_REFERENCE = 60, MOST_ROWS = 400 };

typedef struct {
    Arena *arena;
    const Plan *plan;
    json_t *units;
    json_t *index;        /* of the loops */
    GPtrArray *graphs;    /* in DOT */
    GHashTable *numbered; /* from each of those to its place, plus one */
} Page;

/* Deflated, it is a fifth of the size; and in base 64, none of it is markup. */
static void add_data(GString *out, const char *id, json_t *data)
{
    g_autofree char *text = json_dumps(data, JSON_COMPACT);
    uLongf size = compressBound(strlen(text));
    g_autofree guchar *packed = g_malloc(size);
    int status = compress(packed, &size, (const guchar *)text, strlen(text));
    g_autofree char *letters = g_base64_encode(packed, size);

    g_assert(status == Z_OK);
    g_string_append_printf(out, "<script type=\"text/plain\" id=\"%s\">%s</script>\n", id, letters);
}

/* ---- Loops ---- */

static json_t *graph_json(const Page *page, Picture picture)
{
    g_autoptr(Arena) scratch = arena_new();
    Sheet sheet = graph_sheet(scratch);
    bool fits = picture.nodes == BY_REFERENCE
                    ? picture.dependences->len <= MOST_BY_REFERENCE
                    : picture.dependences->len <= MOST_DRAWN &&
                          block_size(picture.loop->loop.body) <= MOST_STATEMENTS;

    if (!fits)
        return json_null();
    graph_add(sheet, NULL, picture);

    const char *dot = sheet_graphs(sheet)->pdata[0];

    if (!g_hash_table_contains(page->numbered, dot)) {
        char *kept = arena_strndup(page->arena, dot, strlen(dot));

        g_ptr_array_add(page->graphs, kept);
        g_hash_table_insert(page->numbered, kept, GUINT_TO_POINTER(page->graphs->len));
    }
    return json_integer(GPOINTER_TO_UINT(g_hash_table_lookup(page->numbered, dot)) - 1);
}

/* [line, start, end]. A script counts a line's characters in UTF-16, and not its bytes. */
static json_t *place_json(Span span)
{
    Span line = span_whole_line(span);
    uint32_t length = 0,
             ends[] = {span.start, CLAMP(span.end, span.start, MAX(line.end, span.start))};
    const char *text = source_file_text(span.file, &length);
    glong units[2] = {0};

    for (int i = 0; i < 2; i++) {
        g_autofree char *valid = g_utf8_make_valid(text + line.start, ends[i] - line.start);

        g_free(g_utf8_to_utf16(valid, -1, NULL, &units[i], NULL));
    }
    return json_pack("[i, i, i]", span_line(span), (int)units[0], (int)units[1]);
}

static json_t *dependence_json(const Listing *listing, const Dependence *dep)
{
    Arena *arena = listing->region->arena;

    return json_pack(
        "[s, b, b, o, o, o, o, s, s]", dep_kind_name(dep->kind), dep->exact,
        listing_has_flow(listing, dep), json_text(listing_reference(listing, dep->source)),
        place_json(access_span(dep->source)), json_text(listing_reference(listing, dep->sink)),
        place_json(access_span(dep->sink)), directions_text(arena, dep),
        distances_text(arena, dep, false));
}

static json_t *dependences_json(const Listing *listing, const GPtrArray *dependences, guint most)
{
    json_t *array = json_array();

    for (guint i = 0; i < MIN(dependences->len, most); i++)
        json_array_append_new(array, dependence_json(listing, dependences->pdata[i]));
    return array;
}

static bool extend_range(Stmt *stmt, void *range)
{
    *(Span *)range = span_join(*(Span *)range, stmt->span);
    return true;
}

static Span range_of(const Stmt *loop)
{
    Span range = loop->span;

    block_walk(loop->loop.body, extend_range, &range);
    return range;
}

static json_t *story_json(const Listing *listing, const Remark *remark, Story story)
{
    Arena *arena = listing->region->arena;
    Obstacle obstacle = story.obstacle;
    GPtrArray *sentences = arena_list(arena);

    for (guint i = 0; i < obstacle.path->len; i++)
        g_ptr_array_add(sentences, (void *)obstacle_edge_text(listing, obstacle.path->pdata[i]));
    return json_pack(
        "{s:o, s:o, s:o, s:b, s:o, s:o, s:o}", "premises",
        json_texts(remark_premises(arena, remark)), "path",
        dependences_json(listing, obstacle.path, G_MAXUINT), "sentences", json_texts(sentences),
        "cycle", obstacle.closed, "example",
        json_text(obstacle.witness
                      ? witness_describe(arena, obstacle.path->pdata[0], obstacle.witness)
                      : NULL),
        "cure", json_text(story.outlook), "obstacle",
        !remark->plan && remark->obstacle.file ? place_json(remark->obstacle) : json_null());
}

static json_t *loop_json(const Page *page, const Nest *nest, const Listing *listing,
                         const Remark *remark)
{
    const Stmt *loop = nest_loop(nest, listing, remark);
    const GPtrArray *dependences = listing_within(listing, loop, 0);
    Story story = nest_story(nest, listing, remark);
    Picture picture = {listing,      loop,          dependences, story.obstacle.path,
                       BY_STATEMENT, .narrow = true};
    json_t *by_statement = graph_json(page, picture);
    Span range = range_of(remark->loop);

    picture.nodes = BY_REFERENCE;
    return json_pack("{s:i, s:o, s:o, s:i, s:b, s:o, s:o, s:o, s:o}", "last",
                     span_line((Span){range.file, range.end - 1, range.end}), "story",
                     story_json(listing, remark, story), "dependences",
                     dependences_json(listing, dependences, MOST_ROWS), "count",
                     (int)dependences->len, "overBudget", listing->over_budget, "statement",
                     by_statement, "reference", graph_json(page, picture), "space",
                     space_pane(loop, dependences), "history",
                     remark->fast ? history_pane(remark) : json_null());
}

static void add_to_index(const Page *page, Arena *arena, const Nest *nest, const Remark *remark)
{
    const Stmt *loop = remark->loop;

    json_array_append_new(
        page->index,
        json_pack("{s:i, s:o, s:o, s:i, s:i, s:o, s:s, s:o, s:o}", "block",
                  (int)json_array_size(page->units), "unit", json_text(nest->unit->unit->name),
                  "file", json_text(span_path(loop->span)), "line", span_line(loop->span), "depth",
                  remark->depth, "title", json_text(nest_title(arena, nest, remark)), "verdict",
                  verdict_text(arena, remark->plan), "transforms", json_texts(remark->transforms),
                  "reason", json_text(remark->reason)));
}

/* ---- Units ---- */

/* Where its heading starts, or the comment lines just above that. */
static uint32_t unit_start(const Unit *unit)
{
    uint32_t length = 0, start = span_whole_line(unit->span).start;
    const char *text = source_file_text(unit->span.file, &length);

    while (start > 0) {
        uint32_t above = span_whole_line((Span){unit->span.file, start - 1, start}).start;

        if (text[above] != '*' && text[above + strspn(text + above, " ")] != '!')
            break;
        start = above;
    }
    return unit->fragment ? 0 : start;
}

static Span unit_range(const Plan *plan, const Unit *unit)
{
    const Unit *next = NULL;

    for (guint i = 0; i < plan->units->len; i++) {
        const Unit *other = ((const UnitPlan *)plan->units->pdata[i])->unit;

        if (other->span.file == unit->span.file && other->span.start > unit->span.start &&
            (!next || other->span.start < next->span.start))
            next = other;
    }
    return (Span){unit->span.file, unit_start(unit),
                  next && !next->fragment ? unit_start(next) : UINT32_MAX};
}

/* A loop that INCLUDE brought in shows the file that it came from. */
static void add_source(json_t *sources, const Plan *plan, const Unit *unit, Span loop)
{
    g_autofree char *path = g_utf8_make_valid(span_path(loop), -1);

    if (json_object_get(sources, path))
        return;

    Span range =
        loop.file == unit->span.file ? unit_range(plan, unit) : (Span){loop.file, 0, UINT32_MAX};

    json_object_set_new(sources, path, source_pane(range, span_path(loop)));
}

static void add_nest(const Page *page, json_t *unit, const Nest *nest)
{
    g_autoptr(Arena) arena = arena_new();
    const Listing *listing = nest_listing(arena, nest);

    for (guint i = 0; i < nest->remarks->len; i++) {
        const Remark *remark = nest->remarks->pdata[i];

        add_to_index(page, arena, nest, remark);
        add_source(json_object_get(unit, "sources"), page->plan, nest->unit->unit,
                   remark->loop->span);
        json_array_append_new(json_object_get(unit, "loops"),
                              loop_json(page, nest, listing, remark));
    }
}

static void add_units(const Page *page, const CFile *c)
{
    const GPtrArray *nests = selected_nests(page->arena, page->plan, &(Selection){0});

    for (guint i = 0, next = 0; next < nests->len; i++) {
        const UnitPlan *plan = page->plan->units->pdata[i];

        if (plan->remarks->len == 0)
            continue;

        json_t *unit =
            json_pack("{s:i, s:{}, s:[], s:o}", "first", (int)json_array_size(page->index),
                      "sources", "loops", "c", c_pane(c, i));

        for (; next < nests->len && ((const Nest *)nests->pdata[next])->unit == plan; next++)
            add_nest(page, unit, nests->pdata[next]);
        json_array_append_new(page->units, unit);
    }
}

/* ---- The page ---- */

static const char *title_of(Arena *arena, const Plan *plan)
{
    GPtrArray *files = arena_list(arena);
    const char *first = "";

    for (guint i = plan->units->len; i-- > 0;) {
        Span span = ((const UnitPlan *)plan->units->pdata[i])->unit->span;

        list_include(files, span.file);
        first = span_path(span);
    }
    return files->len == 1 ? arena_printf(arena, "Loops of %s", first)
                           : arena_printf(arena, "Loops of %u files", files->len);
}

/* Puts each picture of the unit's loops in the place of its number. */
static void fill_in_pictures(json_t *unit, const GPtrArray *pictures, const GRegex *notes)
{
    static const char *const keys[] = {"statement", "reference"};
    json_t *loops = json_object_get(unit, "loops");

    for (size_t i = 0; i < 2 * json_array_size(loops); i++) {
        json_t *loop = json_array_get(loops, i / 2), *number = json_object_get(loop, keys[i % 2]);

        if (json_is_integer(number)) {
            g_autofree char *svg = g_regex_replace_literal(
                notes, pictures->pdata[json_integer_value(number)], -1, 0, "", 0, NULL);

            json_object_set_new(loop, keys[i % 2], json_text(svg));
        }
    }
}

bool report_html(Arena *arena, const Plan *plan, const CFile *c, GraphDrawer *draw, GString *out)
{
    /* The comments and titles that dot writes only name our own nodes. */
    g_autoptr(GRegex) notes =
        g_regex_new("<!--.*?-->|<title>.*?</title>|\\n", G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    Page page = {arena, plan, json_array(), json_array(), arena_list(arena), arena_text_map(arena)};
    json_t *index =
        json_pack("{s:s, s:o}", "target", plan->options.target->name, "loops", page.index);

    add_units(&page, c);

    const GPtrArray *pictures = draw(arena, page.graphs);

    page_begin(out, title_of(arena, plan), report_style);
    g_string_append(out, report_frame);
    add_data(out, "index", index);
    for (size_t i = 0; pictures && i < json_array_size(page.units); i++) {
        json_t *unit = json_array_get(page.units, i);

        fill_in_pictures(unit, pictures, notes);
        add_data(out, arena_printf(arena, "unit-%zu", i), unit);
        json_object_clear(unit);
    }
    page_end(out,
             arena_printf(arena, "%s%s%s%s", code_script, space_script, views_script, list_script));
    json_decref(page.units);
    json_decref(index);
    return pictures;
}
