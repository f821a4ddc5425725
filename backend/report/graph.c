/* Dependence graphs in DOT. Every edge is given to dot in the order of the text, and a backward one
 * is only drawn the other way round, so statements stay in order from top to bottom. */
#include "backend/report/graph.h"

#include "backend/page/quote.h"
#include "backend/report/report.h"
#include "frontend/walk.h"

enum { LONGEST_LABEL = 56, MOST_LINES = 3, MOST_LABELLED = 60, MOST_LABELLED_IF_NARROW = 8 };

/* With more arrows a picture tells nothing. dot's work grows with the nodes that they pass, and
 * beyond a thousand of those it would take minutes to untangle them. */
enum { MOST_ARROWS = 250, MOST_PASSED = 12000, MOST_UNTANGLED = 1000 };

/* A page's style knows these colours. */
static const struct {
    const char *colour, *style, *head;
} looks[] = {
    [DEP_TRUE] = {"#b3261e", "solid", "normal"},
    [DEP_ANTI] = {"#0a58ca", "dashed", "normalnonetee"},
    [DEP_OUTPUT] = {"#8a5300", "solid", "onormalodot"},
    [DEP_INPUT] = {"#596273", "dotted", "vee"},
};

typedef struct {
    Picture picture;
    Arena *arena;
    GString *out;
    size_t prefix;    /* sets its nodes apart from those of other pictures */
    GPtrArray *nodes; /* of Stmt or of Access, in the order of the text */
} Drawing;

/* The dependences of one kind between two nodes. */
typedef struct {
    guint from, to;
    DepKind kind;
    GPtrArray *lines; /* of its label */
    GString *classes;
    bool blocking, flows;
} Arrow;

Sheet graph_sheet(Arena *arena)
{
    return sheet_new(arena, "dependences",
                     "  graph [fontname=\"Helvetica\", fontsize=12, nodesep=0.3, ranksep=0.35];\n"
                     "  node [fontname=\"Courier\", fontsize=12, shape=box, margin=\"0.16,0.07\", "
                     "height=0.3];\n"
                     "  edge [fontname=\"Helvetica\", fontsize=10, arrowsize=0.9];\n");
}

/* ---- Nodes ---- */

static int compare_references(const void *first, const void *second, void *statements)
{
    const Access *a = *(const Access *const *)first, *b = *(const Access *const *)second;
    guint x = 0, y = 0;

    g_ptr_array_find(statements, a->stmt, &x);
    g_ptr_array_find(statements, b->stmt, &y);
    if (x != y)
        return (int)x - (int)y;
    return a->write != b->write ? a->write - b->write
                                : (int)access_span(a).start - (int)access_span(b).start;
}

typedef struct {
    GHashTable *joined; /* the statements at the ends of the dependences */
    GPtrArray *statements;
} Gathering;

static bool gather_statement(Stmt *stmt, void *data)
{
    const Gathering *gathering = data;

    if (stmt->kind == STMT_ASSIGN || g_hash_table_contains(gathering->joined, stmt))
        g_ptr_array_add(gathering->statements, stmt);
    return true;
}

static GPtrArray *nodes_of(Arena *arena, Picture picture)
{
    Gathering gathering = {arena_map(arena), arena_list(arena)};
    GPtrArray *references = arena_list(arena);

    for (guint i = 0; i < picture.dependences->len; i++) {
        const Dependence *dep = picture.dependences->pdata[i];

        list_include(references, dep->source);
        list_include(references, dep->sink);
        g_hash_table_add(gathering.joined, (void *)dep->source->stmt);
        g_hash_table_add(gathering.joined, (void *)dep->sink->stmt);
    }
    block_walk(picture.loop->loop.body, gather_statement, &gathering);
    g_ptr_array_sort_with_data(references, compare_references, gathering.statements);
    return picture.nodes == BY_REFERENCE ? references : gathering.statements;
}

static const char *shortened(Arena *arena, const char *bytes)
{
    const char *text = printable_text(arena, bytes);

    return g_utf8_strlen(text, -1) <= LONGEST_LABEL
               ? text
               : arena_printf(arena, "%.*s...",
                              (int)(g_utf8_offset_to_pointer(text, LONGEST_LABEL - 3) - text),
                              text);
}

static void write_node(const Drawing *drawing, guint index)
{
    Arena *arena = drawing->arena;
    const Listing *listing = drawing->picture.listing;
    const Access *access =
        drawing->picture.nodes == BY_REFERENCE ? drawing->nodes->pdata[index] : NULL;
    const Stmt *stmt = access ? access->stmt : drawing->nodes->pdata[index];
    int line = span_line(access ? access_span(access) : stmt->span);
    const char *place = listing->wording == AS_WRITTEN
                            ? arena_printf(arena, "%d", line)
                            : arena_printf(arena, "S%d", listing_number(listing, stmt));
    const char *text =
        access ? listing_reference(listing, access) : listing_statement(listing, stmt);

    g_string_append_printf(
        drawing->out, "  n%zu_%u [label=%s, class=\"line-%d\"%s];\n", drawing->prefix, index,
        dot_quoted(arena, arena_printf(arena, "%s: %s", place, shortened(arena, text))), line,
        access && !access->write ? ", style=rounded" : "");
}

/* ---- Edges ---- */

static guint node_of(const Drawing *drawing, const Access *access)
{
    guint index = 0;

    g_ptr_array_find(drawing->nodes,
                     drawing->picture.nodes == BY_REFERENCE ? (const void *)access : access->stmt,
                     &index);
    return index;
}

static const char *label_line(const Drawing *drawing, const Dependence *dep)
{
    bool named = drawing->picture.nodes == BY_STATEMENT;

    return arena_printf(drawing->arena, "%s%s %s%s%s", dep_kind_name(dep->kind),
                        dep->exact ? "" : "?", named ? dep->sink->variable->name : "",
                        named ? " " : "", distances_text(drawing->arena, dep, true));
}

static GPtrArray *arrows_of(const Drawing *drawing)
{
    Arena *arena = drawing->arena;
    Picture picture = drawing->picture;
    GPtrArray *arrows = arena_list(arena);
    GHashTable *by_ends = arena_text_map(arena);

    for (guint i = 0; i < picture.dependences->len; i++) {
        const Dependence *dep = picture.dependences->pdata[i];
        guint from = node_of(drawing, dep->source), to = node_of(drawing, dep->sink);
        char *key = arena_printf(arena, "%u %u %d", from, to, dep->kind);
        Arrow *arrow = g_hash_table_lookup(by_ends, key);
        const char *line = label_line(drawing, dep);
        bool blocks = picture.blocking && list_has(picture.blocking, dep);

        if (!arrow) {
            arrow = NEW(arena, Arrow);
            *arrow =
                (Arrow){from, to, dep->kind, arena_list(arena), arena_string(arena), false, false};
            g_hash_table_insert(by_ends, key, arrow);
            g_ptr_array_add(arrows, arrow);
        }
        if (!g_ptr_array_find_with_equal_func(arrow->lines, line, g_str_equal, NULL))
            g_ptr_array_insert(arrow->lines, blocks ? 0 : -1, (void *)line);
        g_string_append_printf(arrow->classes, " dep-%u", i);
        arrow->blocking |= blocks;
        arrow->flows |= picture.thinned && listing_has_flow(picture.listing, dep);
    }
    return arrows;
}

static int length_of(const Arrow *arrow)
{
    return ABS((int)arrow->from - (int)arrow->to);
}

static int compare_weights(const void *first, const void *second)
{
    const Arrow *a = *(const Arrow *const *)first, *b = *(const Arrow *const *)second;

    if (a->blocking != b->blocking)
        return b->blocking - a->blocking;
    if (a->flows != b->flows)
        return b->flows - a->flows;
    return length_of(a) - length_of(b);
}

/* How many of the first arrows pass no more nodes than this between them. */
static guint count_within(const GPtrArray *arrows, int nodes)
{
    guint count = 0;

    while (count < arrows->len && (nodes -= length_of(arrows->pdata[count])) >= 0)
        count++;
    return count;
}

/* Keeps those that block the loop, then those that carry a value, then the shortest. */
static void thin_out(GPtrArray *arrows)
{
    if (arrows->len <= MOST_ARROWS && count_within(arrows, MOST_PASSED) == arrows->len)
        return;
    g_ptr_array_sort(arrows, compare_weights);
    g_ptr_array_set_size(arrows, (int)MIN(count_within(arrows, MOST_PASSED), MOST_ARROWS));
}

/* Adds the arrow's lines to a label in DOT's HTML. */
static void add_to_label(GString *label, const Arrow *arrow)
{
    const GPtrArray *lines = arrow->lines;
    guint shown = lines->len > MOST_LINES ? MOST_LINES - 1 : lines->len;

    g_string_append_printf(label, "<font color=\"%s\">", looks[arrow->kind].colour);
    for (guint i = 0; i < shown; i++)
        markup_printf(label, "&nbsp;%s&nbsp;<br align=\"left\"/>", (const char *)lines->pdata[i]);
    if (shown < lines->len)
        g_string_append_printf(label, "&nbsp;and %u more<br align=\"left\"/>", lines->len - shown);
    g_string_append(label, "</font>");
}

/* The loops from a node to itself lie one within another, so the outermost bears all their labels,
 * and they share one plain head. Returns how many arrows the label speaks of, or would. */
static int write_label(GString *label, const GPtrArray *arrows, const Arrow *arrow)
{
    int count = 0;
    const Arrow *last = NULL;

    for (guint i = 0; arrow->from == arrow->to && i < arrows->len; i++) {
        const Arrow *other = arrows->pdata[i];

        if (other->from == arrow->from && other->to == arrow->to) {
            add_to_label(label, last = other);
            count++;
        }
    }
    if (count == 0)
        add_to_label(label, arrow);
    else if (last != arrow)
        g_string_truncate(label, 0);
    return MAX(count, 1);
}

static void write_arrow(const Drawing *drawing, const GPtrArray *arrows, const Arrow *arrow)
{
    g_autoptr(GString) label = g_string_new(NULL);
    bool shared = write_label(label, arrows, arrow) > 1, loop = arrow->from == arrow->to;
    guint most = drawing->picture.narrow ? MOST_LABELLED_IF_NARROW : MOST_LABELLED;

    g_string_append_printf(drawing->out,
                           "  n%zu_%u%s -> n%zu_%u%s [%s=%s, style=%s, color=\"%s\", ",
                           drawing->prefix, MIN(arrow->from, arrow->to), loop ? ":ne" : "",
                           drawing->prefix, MAX(arrow->from, arrow->to), loop ? ":se" : "",
                           arrow->from > arrow->to ? "dir=back, arrowtail" : "arrowhead",
                           shared ? "normal" : looks[arrow->kind].head, looks[arrow->kind].style,
                           looks[arrow->kind].colour);
    if (arrow->blocking)
        g_string_append(drawing->out, "penwidth=2.4, ");
    if (label->len > 0 && (arrow->blocking || arrows->len <= most))
        g_string_append_printf(drawing->out, "label=<%s>, ", label->str);
    g_string_append_printf(drawing->out, "class=\"%s%s\"];\n", dep_kind_name(arrow->kind),
                           arrow->classes->str);
}

void graph_add(Sheet sheet, const char *title, Picture picture)
{
    g_autoptr(Arena) arena = arena_new();
    Drawing drawing = {picture, arena, NULL, sheet.panels->len, nodes_of(arena, picture)};
    GPtrArray *arrows = arrows_of(&drawing);
    guint all = arrows->len;

    if (picture.thinned)
        thin_out(arrows);
    if (arrows->len < all)
        title = arena_printf(arena, "%s\nonly %u of its %u arrows are drawn; --format dot has all",
                             title, arrows->len, all);

    GString *out = drawing.out = sheet_add_panel(sheet, title);

    if (count_within(arrows, MOST_UNTANGLED) < arrows->len)
        g_string_append(out, "  graph [nslimit=0.2, mclimit=0.1];\n");
    for (guint i = 0; i < drawing.nodes->len; i++)
        write_node(&drawing, i);
    if (drawing.nodes->len == 0)
        g_string_append_printf(out, "  n%zu [label=\"no dependences\", shape=plain];\n",
                               drawing.prefix);
    for (guint i = 1; picture.nodes == BY_STATEMENT && i < drawing.nodes->len; i++)
        g_string_append_printf(out, "  n%zu_%u -> n%zu_%u [style=invis, weight=20];\n",
                               drawing.prefix, i - 1, drawing.prefix, i);
    for (guint i = 0; i < arrows->len; i++)
        write_arrow(&drawing, arrows, arrows->pdata[i]);
}

/* ---- The report ---- */

static void add_nest(Sheet sheet, const Nest *nest, unsigned kinds, Nodes nodes, bool thinned)
{
    g_autoptr(Arena) arena = arena_new();
    const Listing *listing = nest_listing(arena, nest);
    const Remark *root = nest->root;
    const Stmt *loop = nest_loop(nest, listing, root);
    GPtrArray *blocking = arena_list(arena);

    for (guint i = 0; i < nest->shown->len; i++) {
        const Remark *remark = nest->shown->pdata[i];

        if (!remark->plan)
            list_include_all(
                blocking,
                obstacle_of(listing, nest_loop(nest, listing, remark), remark->blame).path);
    }
    graph_add(sheet,
              arena_printf(arena, "%s, line %d\n%s: %s", nest->unit->unit->name,
                           span_line(root->loop->span), nest_title(arena, nest, root),
                           verdict_text(arena, root->plan)),
              (Picture){listing, loop, listing_within(listing, loop, kinds), blocking, nodes,
                        .thinned = thinned});
}

Sheet report_graphs(Arena *arena, const Plan *plan, const Selection *selection, Nodes nodes,
                    bool thinned)
{
    const GPtrArray *nests = selected_nests(arena, plan, selection);
    Sheet sheet = graph_sheet(arena);

    for (guint i = 0; i < nests->len; i++)
        add_nest(sheet, nests->pdata[i], selection->kinds, nodes, thinned);
    return sheet;
}
