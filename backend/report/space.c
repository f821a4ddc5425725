/* The iteration space of a loop one or two deep, from a run of its first trips on made-up data.
 *
 * A point is one trip of the outer loop, in a row, and one of an inner loop, in a column; what
 * stands beside the inner loops has a column of its own. An arrow joins an access to the last
 * one before it that it depends on, so none is drawn that others imply. */
#include "backend/report/panes.h"

#include "analysis/interpreter/interpreter.h"
#include "frontend/build.h"
#include "frontend/walk.h"

enum { LEAST_TRIPS = 6, MOST_TRIPS = 12, MOST_ARROWS = 1500 };

typedef struct {
    const Stmt *loop; /* NULL for the column beside the inner loops */
    int64_t value;
} Tick;

/* The accesses of one cell that a later one may depend on. */
typedef struct {
    const Event *write;
    GPtrArray *reads; /* of Event: those since */
} Past;

typedef struct {
    Arena *arena;
    GArray *rows, *columns; /* of Tick */
    GHashTable *drawn;      /* the points and arrows, as text */
    json_t *points, *arrows;
} Space;

/* ---- Running ---- */

/* Enough trips to show the longest distance a few times. */
static int trips_for(const Stmt *loop, const GPtrArray *dependences)
{
    int64_t trips = block_depth(loop->loop.body) == 0 ? LEAST_TRIPS + 2 : LEAST_TRIPS;

    for (guint i = 0; i < dependences->len; i++) {
        const Dependence *dep = dependences->pdata[i];

        for (int level = 0; dep->kind != DEP_INPUT && level < dep->depth; level++)
            if (dep->levels[level].constant)
                trips = MAX(trips, ABS(dep->levels[level].distance) + 3);
    }
    return (int)MIN(trips, MOST_TRIPS);
}

typedef struct {
    Arena *arena;
    int trips;
} Clipping;

static bool clip_loop(Stmt *stmt, void *data)
{
    const Clipping *clipping = data;
    Arena *arena = clipping->arena;
    Loop *loop = &stmt->loop;

    if (stmt->kind == STMT_DO && loop->variable->type.base == TYPE_INTEGER) {
        const Expr *most = expr_integer(arena, loop->variable->type, clipping->trips);
        const Expr *trips = expr_min(arena, loop_trips(arena, loop), most);

        loop->last =
            expr_binary(arena, OP_ADD, loop->first,
                        expr_binary(arena, OP_MULTIPLY, expr_plus(arena, trips, -1), loop->step));
    }
    return true;
}

/* ---- Axes ---- */

static const char *name_of(const Symbol *variable, const char *if_made)
{
    return variable->made ? if_made : variable->name;
}

static Tick tick_of(const Iteration *iteration)
{
    return (Tick){iteration->loop, (int64_t)value_number(iteration->value)};
}

static Tick row_of(const Event *event)
{
    return tick_of(event->iteration->outer ? event->iteration->outer : event->iteration);
}

static Tick column_of(const Event *event)
{
    return event->iteration->outer ? tick_of(event->iteration) : (Tick){0};
}

static int compare_ticks(const void *first, const void *second)
{
    const Tick *a = first, *b = second;
    int64_t step = 1;
    int64_t x = a->loop ? (int64_t)a->loop->span.start : -1,
            y = b->loop ? (int64_t)b->loop->span.start : -1;

    if (x != y)
        return x < y ? -1 : 1;
    if (a->loop)
        expr_integer_value(a->loop->loop.step, &step);
    return ((a->value > b->value) - (a->value < b->value)) * (step < 0 ? -1 : 1);
}

static guint place_of(GArray *axis, Tick tick)
{
    guint place = 0;

    while (place < axis->len && compare_ticks(&g_array_index(axis, Tick, place), &tick) < 0)
        place++;
    if (place == axis->len || compare_ticks(&g_array_index(axis, Tick, place), &tick) != 0)
        g_array_insert_val(axis, place, tick);
    return place;
}

static json_t *axis_json(const GArray *axis)
{
    json_t *ticks = json_array();

    for (guint i = 0; i < axis->len; i++) {
        Tick tick = g_array_index(axis, Tick, i);

        json_array_append_new(
            ticks, tick.loop ? json_pack("[o, I, i]",
                                         json_text(name_of(tick.loop->loop.variable, "index")),
                                         (json_int_t)tick.value, span_line(tick.loop->span))
                             : json_null());
    }
    return ticks;
}

/* ---- Points and arrows ---- */

static int point_of(const Space *space, const Event *event)
{
    return (int)(place_of(space->rows, row_of(event)) * space->columns->len +
                 place_of(space->columns, column_of(event)));
}

static void add_arrow(const Space *space, const Event *source, const Event *sink, DepKind kind)
{
    int from = point_of(space, source), to = point_of(space, sink);
    const char *name = name_of(sink->cell.symbol, "temporary");

    if (from != to && json_array_size(space->arrows) < MOST_ARROWS &&
        g_hash_table_add(space->drawn,
                         arena_printf(space->arena, "%d %d %d %s", from, to, kind, name)))
        json_array_append_new(
            space->arrows,
            json_pack(
                "[i, i, s, o, o]", from, to, dep_kind_name(kind), json_text(name),
                json_text(sink->cell.symbol->made ? name : cell_text(space->arena, &sink->cell))));
}

static void add_event(const Space *space, GHashTable *pasts, const Event *event)
{
    Past *past = g_hash_table_lookup(pasts, &event->cell);

    if (g_hash_table_add(space->drawn, arena_printf(space->arena, "%d", point_of(space, event))))
        json_array_append_new(space->points, json_integer(point_of(space, event)));
    if (!past) {
        past = arena_copy(space->arena, &(Past){NULL, arena_list(space->arena)}, sizeof *past);
        g_hash_table_insert(pasts, (void *)&event->cell, past);
    }
    if (past->write)
        add_arrow(space, past->write, event, event->write ? DEP_OUTPUT : DEP_TRUE);
    if (!event->write) {
        g_ptr_array_add(past->reads, (void *)event);
        return;
    }
    for (guint i = 0; i < past->reads->len; i++)
        add_arrow(space, past->reads->pdata[i], event, DEP_ANTI);
    g_ptr_array_set_size(past->reads, 0);
    past->write = event;
}

/* To read an unchanging bound of an inner loop is no work worth a point. */
static bool is_drawn(const Event *event, const GPtrArray *written)
{
    return event->iteration &&
           (event->stmt->kind != STMT_DO || list_has(written, event->cell.symbol));
}

static json_t *space_json(Arena *arena, const GArray *events, const GPtrArray *written)
{
    Space space = {arena,
                   arena_array(arena, sizeof(Tick)),
                   arena_array(arena, sizeof(Tick)),
                   arena_text_map(arena),
                   json_array(),
                   json_array()};
    GHashTable *pasts = cell_map(arena);

    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < events->len; i++) {
            const Event *event = &g_array_index(events, Event, i);

            /* The first pass only makes the axes, on which the numbers of the points rest. */
            if (is_drawn(event, written) && pass == 0)
                point_of(&space, event);
            else if (is_drawn(event, written))
                add_event(&space, pasts, event);
        }
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "rows", axis_json(space.rows), "columns",
                     axis_json(space.columns), "points", space.points, "arrows", space.arrows);
}

json_t *space_pane(const Stmt *loop, const GPtrArray *dependences)
{
    g_autoptr(Arena) arena = arena_new();

    if (block_depth(loop->loop.body) > 1)
        return json_pack("{s:s}", "why",
                         "this nest is more than two deep; choose a loop within it");

    int trips = trips_for(loop, dependences);
    Block copy = block_of(arena, stmt_copy(arena, loop, NULL, NULL));
    Interpreter *run = interpreter_new(arena, memory_new(arena, data_new(arena, copy, trips, 0)));

    block_walk(copy, clip_loop, &(Clipping){arena, trips});
    run->events = arena_array(arena, sizeof(Event));
    return interpret_block(run, copy)
               ? space_json(arena, run->events, variables_written(arena, copy))
               : json_pack("{s:o}", "why", json_text(run->refusal));
}
