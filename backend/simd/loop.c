/* The C around a vector loop's steps. Vectors take as many trips as they can, under their
 * instruction set's `#if`, and the source's own statements take the rest:
 *
 *     i = first;
 *     #if ...
 *         for (; i <= last - 15; i += 16)   whole steps
 *         for (; i <= last - 3; i += 4)     single vectors
 *     #endif
 *     for (; i <= last; i++)                scalars
 *
 * If a step can be abandoned, all this is repeated, and the scalars take only a stretch of trips
 * each time. */
#include "backend/simd/loop.h"

#include "backend/simd/guard.h"
#include "backend/simd/step.h"
#include "frontend/build.h"
#include "frontend/walk.h"

#include <string.h>

/* Trips that the scalar loop takes after a guard has failed. While vectors get nowhere the stretch
 * doubles, so that trying again costs little. */
enum { SHORTEST_PAUSE = 128, LONGEST_PAUSE = 4096, SHORT_BODY = 12 };

enum { LONG_LOOP = 32 }; /* vectors, for aligning them to pay */

static const char PAGE_ROOM[] =
    "/* How many more elements follow this one, upwards or downwards, before some step of that "
    "many\n"
    " * would straddle two pages. */\n"
    "static inline int doall_page_room(const void *element, int size, int step, bool upwards)\n"
    "{\n"
    "    const int offset = (int)((uintptr_t)element % 4096);\n"
    "    const int left = upwards ? 4096 - offset : offset + size;\n"
    "\n"
    "    return left % (step * size) == 0 ? INT32_MAX : (left - size) / size;\n"
    "}\n";

/* A last trip: a simple expression of the source, or else a C variable. */
typedef struct {
    const Expr *expr;
    const char *name;
} Bound;

typedef struct {
    Arena *arena;
    CWriter *writer;
    const Loop *loop;
    const VectorLoop *vector;
    const char *index, *type;
    int64_t step;
    Bound last;
} Frame;

/* ---- Counting trips ---- */

/* The index that many trips before the bound. */
static const char *before(const Frame *frame, Bound bound, int trips)
{
    int64_t offset = -trips * frame->step;

    if (bound.expr)
        return c_expr(frame->writer, expr_plus(frame->arena, bound.expr, offset));
    return offset == 0 ? bound.name
                       : arena_printf(frame->arena, "%s %c %" G_GINT64_FORMAT, bound.name,
                                      offset < 0 ? '-' : '+', ABS(offset));
}

static const char *has_trips(const Frame *frame, Bound bound, int trips)
{
    return arena_printf(frame->arena, "%s %s %s", frame->index,
                        frame->step > 0 ? "<=" : ">=", before(frame, bound, trips - 1));
}

/* The same for a loop that may make no trip, whose bounds can be anything. */
static const char *starts_with(const Frame *frame, Bound bound, int trips)
{
    const char *end = bound.expr ? c_operand(frame->writer, bound.expr) : bound.name;

    if (trips == 1)
        return has_trips(frame, bound, 1);
    return arena_printf(frame->arena, "%s %s %s %c %" G_GINT64_FORMAT "L", frame->index,
                        frame->step > 0 ? "<=" : ">=", end, frame->step > 0 ? '-' : '+',
                        (trips - 1) * ABS(frame->step));
}

/* `trips` is C that may stand as an operand of `*`. */
static const char *indices(const Frame *frame, const char *trips)
{
    return ABS(frame->step) == 1
               ? trips
               : arena_printf(frame->arena, "%" G_GINT64_FORMAT " * %s", ABS(frame->step), trips);
}

static char direction(const Frame *frame)
{
    return frame->step > 0 ? '+' : '-';
}

static const char *advance(const Frame *frame, int trips)
{
    int64_t stride = ABS(frame->step) * trips;

    if (stride == 1)
        return arena_printf(frame->arena, "%s%c%c", frame->index, direction(frame),
                            direction(frame));
    return arena_printf(frame->arena, "%s %c= %" G_GINT64_FORMAT, frame->index, direction(frame),
                        stride);
}

static const char *heading(const Frame *frame, Bound bound, int trips)
{
    return arena_printf(frame->arena, "for (; %s; %s)", has_trips(frame, bound, trips),
                        advance(frame, trips));
}

/* The trips after the present one, up to the bound. */
static const char *trips_to(const Frame *frame, Bound bound)
{
    const char *end = bound.expr ? c_operand(frame->writer, bound.expr) : bound.name;
    const char *gap = arena_printf(frame->arena, "%s - %s", frame->step > 0 ? end : frame->index,
                                   frame->step > 0 ? frame->index : end);

    return ABS(frame->step) == 1
               ? gap
               : arena_printf(frame->arena, "(%s) / %" G_GINT64_FORMAT, gap, ABS(frame->step));
}

/* Brings `stop` forward to that many trips after the present one. */
static void limit(const Frame *frame, Bound stop, const char *trips)
{
    c_line(frame->writer, "if (%s > %s)", trips_to(frame, stop), trips);
    c_line(frame->writer, "    %s = %s %c %s;", stop.name, frame->index, direction(frame),
           indices(frame, trips));
}

/* ---- Vectors ---- */

/* That a loop of whole vectors takes. */
static int fewest_trips(const VectorLoop *vector)
{
    return vector->lanes * (vector->single_vectors ? 1 : vector->unroll);
}

static bool retries(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->recurrences->len; i++)
        if (is_tested_last(vector->recurrences->pdata[i]))
            return true;
    return false;
}

static const char *entry_test(const Frame *frame, const Lowering *lowering, Bound bound, int trips)
{
    const VectorLoop *vector = frame->vector;
    GString *test = arena_string(frame->arena);

    g_string_append(test, starts_with(frame, bound, trips));
    if (vector->schedule.condition)
        g_string_append_printf(test, " && %s",
                               c_operand(frame->writer, vector->schedule.condition));
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = vector->recurrences->pdata[i];

        for (int k = 0; k < recurrence->order; k++) {
            const Value *carried = recurrence->carried[k];
            const char *sound = guard_scalar(lowering, recurrence_guard(recurrence), carried->type,
                                             c_variable(frame->writer, carried->symbol));

            if (sound)
                g_string_append_printf(test, " && %s", sound);
        }
    }
    return test->str;
}

static void add_steps(const Frame *frame, Lowering *lowering, Bound bound, int copies)
{
    vec_open(lowering->program, heading(frame, bound, copies * lowering->lanes), NULL, NULL);
    lower_step(lowering, copies, NULL);
    vec_close(lowering->program);
}

/* The loop is entered again, one vector before its end, to take the trips that it left. */
static void add_overlapping_steps(const Frame *frame, Lowering *lowering)
{
    Arena *arena = frame->arena;
    const char *latest = before(frame, frame->last, lowering->lanes - 1);

    vec_open(lowering->program, arena_printf(arena, "while (%s)", has_trips(frame, frame->last, 1)),
             NULL, NULL);
    vec_statement(
        lowering->program,
        arena_printf(arena, "if (%s %c %s)\n%s = %s; /* the last vector repeats some trips */",
                     frame->index, frame->step > 0 ? '>' : '<', latest, frame->index, latest),
        NULL, NULL);
    add_steps(frame, lowering, frame->last, 1);
    vec_close(lowering->program);
}

static void add_masked_tail(const Frame *frame, Lowering *lowering)
{
    Arena *arena = frame->arena;
    const char *trips = arena_printf(arena, "%s + 1", trips_to(frame, frame->last));

    vec_open(lowering->program, arena_printf(arena, "if (%s)", has_trips(frame, frame->last, 1)),
             NULL, NULL);
    lower_step(lowering, 1, trips);
    vec_statement(lowering->program,
                  arena_printf(arena, "%s %c= %s;", frame->index, direction(frame),
                               ABS(frame->step) == 1
                                   ? trips
                                   : indices(frame, arena_printf(arena, "(%s)", trips))),
                  NULL, NULL);
    vec_close(lowering->program);
}

static void write_vectors(const Frame *frame, const VectorShape *shape, Bound bound)
{
    const VectorLoop *vector = frame->vector;
    Lowering *lowering = lowering_new(frame->writer, shape, vector);
    const char *retry = NULL;
    guint size = vector->schedule.order->len;

    c_open(frame->writer, "if (%s)",
           entry_test(frame, lowering, bound, vector->masked_tail ? 1 : fewest_trips(vector)));
    if (retries(vector)) {
        const char *start = c_fresh_name(frame->writer, "start");

        c_line(frame->writer, "const %s %s = %s;", frame->type, start, frame->index);
        retry = arena_printf(frame->arena, "%s = %s;", frame->index, start);
    }
    vec_hoist_here(lowering->program);
    lower_entry(lowering);
    if (vector->long_running && vector->unroll == 1 && !vector->lockstep && size <= 2 * SHORT_BODY)
        vec_statement(lowering->program,
                      size <= SHORT_BODY ? "#pragma GCC unroll 4" : "#pragma GCC unroll 2", NULL,
                      NULL);
    if (vector->overlapping_tail)
        add_overlapping_steps(frame, lowering);
    else
        add_steps(frame, lowering, bound, vector->unroll);
    lower_narrowing(lowering);
    if (vector->unroll > 1 && vector->single_vectors)
        add_steps(frame, lowering, bound, 1);
    if (vector->masked_tail)
        add_masked_tail(frame, lowering);
    lower_exit(lowering, retry);
    vec_program_write(lowering->program);
    c_close(frame->writer);
}

/* ---- The forms of the whole ---- */

static void write_scalars(const Frame *frame, Bound bound)
{
    c_open(frame->writer, "%s", heading(frame, bound, 1));
    c_block(frame->writer, frame->loop->body);
    c_close(frame->writer);
}

/* Where results could depend on it, the edge of a vector is found from the subscript, which gives
 * the same for an array that is itself aligned. */
static void write_head(const Frame *frame, const VectorShape *shape)
{
    CWriter *writer = frame->writer;
    const VectorLoop *vector = frame->vector;
    const Expr *element = reference_element(frame->arena, vector->aligned, 0);
    const Expr *lower = element->symbol->dimensions[0].lower;
    int lanes = shape_lanes(shape), size = (int)type_size(element->type);
    const char *place = NULL;

    if (vector_is_exact(vector))
        place = arena_printf(frame->arena, "(uintptr_t)%s / %d", c_address(writer, element), size);
    else if (element->count == 1 && expr_integer_value(lower, &(int64_t){0}))
        place =
            c_operand(writer, expr_binary(frame->arena, OP_SUBTRACT, element->operands[0], lower));
    else
        return;
    c_open(writer, "for (; %s && %s %% %d != 0; %s)",
           starts_with(frame, frame->last, LONG_LOOP * lanes), place, lanes, advance(frame, 1));
    c_block(writer, frame->loop->body);
    c_close(writer);
}

static void write_straight(const Frame *frame, const VectorShape *shape)
{
    const VectorLoop *vector = frame->vector;
    bool takes_all = vector->masked_tail && !vector->schedule.condition && !retries(vector);

    c_line(frame->writer, "#if %s", shape_condition(shape));
    if (vector->aligned)
        write_head(frame, shape);
    write_vectors(frame, shape, frame->last);
    c_line(frame->writer, takes_all ? "#else" : "#endif");
    write_scalars(frame, frame->last);
    if (takes_all)
        c_line(frame->writer, "#endif");
}

/* A search stops at the end of each page that it reads, since the next may not be there. */
static void write_search(const Frame *frame, const VectorShape *shape, Bound stop)
{
    const GPtrArray *loads = frame->vector->schedule.read_ahead;

    for (guint i = 0; i < loads->len; i++) {
        const Reference *reference = ((const Value *)loads->pdata[i])->reference;
        const char *room = c_fresh_name(frame->writer, "room");

        c_need_definition(frame->writer, shape_condition(shape), PAGE_ROOM);
        c_line(frame->writer, "const int %s = doall_page_room(%s, %d, %d, %s);", room,
               c_address(frame->writer, reference_element(frame->arena, reference, 0)),
               (int)type_size(reference->array->type), frame->vector->lanes * frame->vector->unroll,
               reference->layout == LAYOUT_ASCENDING ? "true" : "false");
        limit(frame, stop, room);
    }
    write_vectors(frame, shape, stop);
    limit(frame, stop, arena_printf(frame->arena, "%d", fewest_trips(frame->vector) - 1));
}

static void write_with_pauses(const Frame *frame, const VectorShape *shape, Bound stop,
                              const char *pause)
{
    const VectorLoop *vector = frame->vector;
    const char *resumed = c_fresh_name(frame->writer, "resumed");
    int shortest = vector->trip->bail ? fewest_trips(vector) : SHORTEST_PAUSE;

    c_line(frame->writer, "const %s %s = %s;", frame->type, resumed, frame->index);
    write_vectors(frame, shape, frame->last);
    c_line(frame->writer, "%s = %s != %s || %s == 0 ? %d : %s < %d ? 2 * %s + 1 : %s;", pause,
           frame->index, resumed, pause, shortest - 1, pause, LONGEST_PAUSE - 1, pause, pause);
    limit(frame, stop, pause);
}

static void write_repeated(const Frame *frame, const VectorShape *shape)
{
    CWriter *writer = frame->writer;
    bool exits = frame->vector->trip->exits;
    const char *pause = exits ? NULL : c_fresh_name(writer, "pause");

    if (frame->vector->aligned)
        write_head(frame, shape);
    if (exits)
        c_open(writer, "while (%s)", has_trips(frame, frame->last, 1));
    else
        c_open(writer, "for (int %s = 0; %s;)", pause, has_trips(frame, frame->last, 1));

    Bound stop = {.name = c_fresh_name(writer, "stop")};

    c_line(writer, "%s %s = %s;", frame->type, stop.name, before(frame, frame->last, 0));
    c_line(writer, "#if %s", shape_condition(shape));
    if (exits) {
        write_search(frame, shape, stop);
    } else {
        write_with_pauses(frame, shape, stop, pause);
        c_line(writer, "#else");
        c_line(writer, "(void)%s;", pause);
    }
    c_line(writer, "#endif");
    write_scalars(frame, stop);
    if (exits) {
        c_line(writer, "if (%s)", has_trips(frame, stop, 1));
        c_line(writer, "    break;");
    }
    c_close(writer);
}

static const char *reduction_operator(const Recurrence *reduction)
{
    static const char *const operators[] = {
        [VALUE_ADD] = "+", [VALUE_MULTIPLY] = "*", [VALUE_MAX] = "max", [VALUE_MIN] = "min",
        [VALUE_AND] = "&", [VALUE_OR] = "|",       [VALUE_XOR] = "^"};

    return operators[recurrence_sole_operation(reduction)];
}

/* No value exceeds a NaN, but OpenMP's reduction may drop one that it starts from. Returns the
 * statement that puts it back, or NULL if there is no need. */
static const char *keep_nan(const Frame *frame, const Recurrence *reduction)
{
    const Symbol *scalar = reduction->carried[0]->symbol;
    ValueKind operation = recurrence_sole_operation(reduction);

    if (scalar->type.base != TYPE_REAL || (operation != VALUE_MAX && operation != VALUE_MIN))
        return NULL;

    const char *name = c_variable(frame->writer, scalar);
    const char *before = c_fresh_name(frame->writer, "before");

    c_line(frame->writer, "const %s %s = %s;", c_type(scalar->type), before, name);
    return arena_printf(frame->arena, "%s = isnan(%s) ? %s : %s;", name, before, before, name);
}

static void write_portable(const Frame *frame)
{
    CWriter *writer = frame->writer;
    const VectorLoop *vector = frame->vector;
    const char *first = c_fresh_name(writer, "start");
    GString *clauses = arena_string(frame->arena);
    GPtrArray *repairs = arena_list(frame->arena);

    for (guint i = 0; i < vector->trip->privates->len; i++) {
        const Symbol *scalar = vector->trip->privates->pdata[i];

        g_string_append_printf(clauses, " private(%s)", c_variable(writer, scalar));
    }
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *reduction = vector->recurrences->pdata[i];
        const char *repair = keep_nan(frame, reduction);

        if (repair)
            g_ptr_array_add(repairs, (char *)repair);
        g_string_append_printf(clauses, " reduction(%s : %s)", reduction_operator(reduction),
                               c_variable(writer, reduction->carried[0]->symbol));
    }
    if (!vector->schedule.independent)
        g_string_append_printf(clauses, " safelen(%d)", vector->lanes);
    for (guint i = 0; i < vector->schedule.order->len; i++) {
        const Value *value = vector->schedule.order->pdata[i];

        if (value->kind == VALUE_MATH)
            declare_vector_math(writer, value->type, value->function, value->count);
    }
    c_need_compile_flag(writer, "-fopenmp-simd");
    c_line(writer, "const %s %s = %s;", frame->type, first, frame->index);
    c_line(writer, "#pragma omp simd%s", clauses->str);
    c_open(writer, "for (%s = %s%s", frame->index, first,
           heading(frame, frame->last, 1) + strlen("for ("));
    c_block(writer, frame->loop->body);
    c_close(writer);
    for (guint i = 0; i < repairs->len; i++)
        c_line(writer, "%s", (const char *)repairs->pdata[i]);
}

static bool is_simple(const Expr *bound, const Trip *trip)
{
    return !expr_has(bound, EXPR_ELEMENT) && !expr_has(bound, EXPR_INTRINSIC) &&
           expr_is_invariant(bound,
                             variables_written(trip->graph->arena,
                                               block_of(trip->graph->arena, (Stmt *)trip->loop)));
}

void simd_write_loop(CWriter *writer, const Stmt *stmt)
{
    const Loop *loop = &stmt->loop;
    const VectorLoop *vector = loop->marks->vector;
    const VectorShape *shape = shape_of(c_plan_options(writer)->target->simd, vector->wide);
    Frame frame = {.arena = c_arena(writer),
                   .writer = writer,
                   .loop = loop,
                   .vector = vector,
                   .index = c_variable(writer, loop->variable),
                   .type = c_type(loop->variable->type),
                   .step = vector->trip->step,
                   .last = {.expr = loop->last}};

    if (!is_simple(loop->last, vector->trip)) {
        frame.last = (Bound){.name = c_fresh_name(writer, "end")};
        c_line(writer, "const %s %s = %s;", frame.type, frame.last.name,
               c_expr(writer, loop->last));
    }
    c_line(writer, "%s = %s;", frame.index, c_expr(writer, loop->first));
    if (!shape)
        write_portable(&frame);
    else if (vector->guarded)
        write_repeated(&frame, shape);
    else
        write_straight(&frame, shape);
}
