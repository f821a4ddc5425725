/* Runs the frames cycle by cycle. A unit takes whatever leaves its buffers in the cycle in which it
 * starts, so a wrong delay hands it the value of another trip, or none. */
#include "backend/machines/pipeline/pipeline.h"

#include "backend/machines/words.h"
#include "frontend/print.h"

#include <inttypes.h>

typedef struct {
    Constant value;
    int64_t trip; /* from 1; 0 in an empty stage */
    bool failed;  /* as an operation may, under a mask that turns out false */
} Token;

/* The stages of a unit and of the longest buffer behind it, as a ring that each cycle advances. */
typedef struct {
    Token *stages;
    int length;
    Token constant;
    Token **seeds; /* by input */
} Station;

/* A write on its way. */
typedef struct {
    int64_t lands;
    Cell cell;
    Constant value;
    bool enabled, failed;
} Landing;

typedef struct {
    Arena *arena;
    const Pipeline *pipeline;
    const Trial *trial;
    Interpreter *run;
    const GPtrArray *trips;
    int64_t cycles, trips_made;
    GHashTable *spoiled; /* the Cells through which a failed value passes to a later frame */

    /* The frame that is running. */
    const Frame *frame;
    Station *units;
    int64_t cycle;
    GArray *landings;
    GHashTable *busy; /* the sectors that have served an access in this cycle */
} Machine;

static Token evaluate(const Machine *machine, const Expr *expr, guint trip)
{
    Token token = {.failed = true};

    if (trip < machine->trips->len) {
        machine->run->iteration = machine->trips->pdata[trip];
        token.failed = !interpret_expr(machine->run, expr, &token.value);
    }
    return token;
}

/* Constants and seeds come from the memory as the loop finds it, so all frames are loaded first. */
static Station *load_frame(const Machine *machine, const Frame *frame)
{
    const Hardware *hardware = &machine->pipeline->hardware;
    const GPtrArray *nodes = frame->graph->nodes;
    Station *units = NEW_ARRAY(machine->arena, Station, nodes->len);

    for (guint i = 0; i < nodes->len; i++) {
        const Node *node = nodes->pdata[i];

        if (node->kind == NODE_CONSTANT)
            units[i].constant = evaluate(machine, node->expr, 0);
        units[i].seeds = NEW_ARRAY(machine->arena, Token *, node->count);
        for (int j = 0; j < node->count; j++) {
            Operand input = node->inputs[j];
            int *length = &units[input.node->number].length;

            *length = MAX(*length, node_latency(hardware, input.node) +
                                       frame_delay(hardware, frame, node, j) + 1);
            units[i].seeds[j] = NEW_ARRAY(machine->arena, Token, input.distance);
            for (int trip = 0; trip < input.distance; trip++)
                units[i].seeds[j][trip] =
                    evaluate(machine, input.seeds[trip].expr, input.seeds[trip].trip);
        }
    }
    for (guint i = 0; i < nodes->len; i++)
        units[i].stages = NEW_ARRAY(machine->arena, Token, units[i].length);
    return units;
}

/* ---- One unit, in one trip ---- */

static Token take_input(const Machine *machine, const Node *node, int index, int64_t trip)
{
    const Hardware *hardware = &machine->pipeline->hardware;
    Operand input = node->inputs[index];
    const Station *source = &machine->units[input.node->number];

    if (trip < input.distance)
        return machine->units[node->number].seeds[index][trip];
    if (input.node->kind == NODE_CONSTANT)
        return source->constant;
    if (input.node->kind == NODE_INDEX)
        return evaluate(machine, input.node->expr, trip - input.distance);

    int delay = frame_delay(hardware, machine->frame, node, index);
    int64_t entered = machine->cycle - delay - node_latency(hardware, input.node);
    Token token =
        delay >= 0 && entered >= 0 ? source->stages[entered % source->length] : (Token){0};

    if (token.trip != trip - input.distance + 1)
        trial_fault(machine->trial, "in cycle %" PRId64 " a buffer gives the value of a wrong trip",
                    machine->cycle);
    return token;
}

static Token operate(const Machine *machine, const Node *node, const Token *inputs)
{
    Constant *operands = g_newa(Constant, node->count);
    Token result = {0};

    if (node->expr->kind == EXPR_PARENS)
        return inputs[0];
    if (node->expr->kind == EXPR_INTRINSIC && node->expr->intrinsic == INTRINSIC_MERGE)
        return inputs[2].failed ? inputs[2] : inputs[!inputs[2].value.integer];
    for (int i = 0; i < node->count; i++) {
        if (node->expr->kind == EXPR_BINARY && node->expr->op == OP_AND && !inputs[i].failed &&
            !inputs[i].value.integer)
            return inputs[i];
        operands[i] = inputs[i].value;
        result.failed |= inputs[i].failed;
    }
    result.failed =
        result.failed || !interpret_operation(machine->run, node->expr, operands, &result.value);
    return result;
}

/* Takes the sector's turn, and finds the cell. `subscripts` are the computed ones. */
static bool address(const Machine *machine, const Node *node, const Token *subscripts, int64_t trip,
                    Cell *cell)
{
    int sector = machine->frame->units[node->number];
    bool known = true;

    if (!g_hash_table_add(machine->busy, GINT_TO_POINTER(sector)))
        trial_fault(machine->trial, "in cycle %" PRId64 " sector %d has two accesses",
                    machine->cycle, sector);
    *cell = (Cell){.symbol = node->expr->symbol};
    for (int i = 0; i < node->expr->count && i < CELL_RANK; i++) {
        Token subscript = node->computed >> i & 1
                              ? *subscripts++
                              : evaluate(machine, node->expr->operands[i], trip);

        cell->subscripts[i] = (int)subscript.value.integer;
        known = known && !subscript.failed;
    }
    return known;
}

static void start_write(const Machine *machine, const Node *node, const Token *inputs, int64_t trip)
{
    Landing landing = {machine->cycle + node_latency(&machine->pipeline->hardware, node),
                       .value = inputs[0].value,
                       .failed = inputs[0].failed && node->expr->symbol->temporary,
                       .enabled = !node->masked || inputs[1].failed || inputs[1].value.integer};
    bool known = address(machine, node, inputs + 1 + node->masked, trip, &landing.cell);

    if (landing.enabled &&
        (!known || (inputs[0].failed && !landing.failed) || (node->masked && inputs[1].failed)))
        trial_fault(machine->trial, "%s has no value: %s", fortran_expr(machine->arena, node->expr),
                    machine->run->refusal);
    g_array_append_val(machine->landings, landing);
}

static Token start_unit(const Machine *machine, const Node *node, int64_t trip)
{
    Token *inputs = g_newa0(Token, node->count + 1), result = {0};
    Cell cell;

    for (int i = 0; i < node->count; i++)
        inputs[i] = take_input(machine, node, i, trip);
    if (node->kind == NODE_OPERATION)
        result = operate(machine, node, inputs);
    else if (node_stores(node))
        start_write(machine, node, inputs, trip);
    else if (address(machine, node, inputs, trip, &cell))
        result = (Token){memory_read(machine->run->memory, &cell),
                         .failed = g_hash_table_contains(machine->spoiled, &cell)};
    else
        result.failed = true;
    result.trip = trip + 1;
    return result;
}

/* ---- The clock ---- */

static void land_writes(const Machine *machine)
{
    GArray *landings = machine->landings;

    for (; landings->len > 0 && g_array_index(landings, Landing, 0).lands == machine->cycle;
         g_array_remove_index(landings, 0)) {
        const Landing *landing = &g_array_index(landings, Landing, 0);

        if (landing->enabled && landing->failed)
            g_hash_table_add(machine->spoiled,
                             arena_copy(machine->arena, &landing->cell, sizeof(Cell)));
        else if (landing->enabled)
            g_hash_table_remove(machine->spoiled, &landing->cell);
        if (landing->enabled && !landing->failed)
            memory_write(machine->run->memory, &landing->cell, landing->value);
    }
}

/* Starts the units whose turn it is. Returns whether a write is still to start. */
static bool tick(const Machine *machine)
{
    const Frame *frame = machine->frame;
    int64_t last = machine->trips->len - 1;
    bool waiting = false;

    g_hash_table_remove_all(machine->busy);
    for (guint i = 0; i < frame->graph->nodes->len; i++) {
        const Node *node = frame->graph->nodes->pdata[i];
        const Station *unit = &machine->units[i];
        int64_t since = machine->cycle - frame->starts[i], trip = since / frame->interval;
        bool due = node_is_timed(node) && since >= 0 && since % frame->interval == 0 &&
                   (node->kind == NODE_RESULT ? trip == last : trip <= last);
        Token token = due ? start_unit(machine, node, trip) : (Token){0};

        if (unit->length > 0)
            unit->stages[machine->cycle % unit->length] = token;
        waiting = waiting || (node_stores(node) && since < last * frame->interval);
    }
    return waiting;
}

static void run_frame(Machine *machine)
{
    bool waiting = true;

    for (machine->cycle = 0; waiting || machine->landings->len > 0; land_writes(machine)) {
        waiting = tick(machine);
        machine->cycle++;
    }
    machine->cycles += machine->cycle;
}

static bool run_loop(Interpreter *run, const Stmt *loop)
{
    Machine *machine = run->context;
    const GPtrArray *frames = machine->pipeline->frames;
    const Iteration *outer = run->iteration;
    Station **units = NEW_ARRAY(machine->arena, Station *, frames->len);

    if (!(machine->trips = interpret_trips(run, loop)))
        return false;
    machine->trips_made = machine->trips->len;
    for (guint i = 0; i < frames->len; i++)
        units[i] = load_frame(machine, frames->pdata[i]);
    for (guint i = 0; i < frames->len && machine->trips->len > 0; i++) {
        machine->cycles += i > 0 ? machine->pipeline->hardware.latencies[LATENCY_SWITCH] : 0;
        machine->frame = frames->pdata[i];
        machine->units = units[i];
        run_frame(machine);
    }
    run->iteration = outer;
    return true;
}

const Simulation *pipeline_simulate(const Pipeline *pipeline, Sample sample)
{
    Arena *arena = pipeline->region->arena;
    Trial trial = trial_begin(pipeline->region, sample, pipeline->look_ahead.reassociated);
    Machine machine = {arena,
                       pipeline,
                       &trial,
                       trial.machine,
                       .spoiled = cell_map(arena),
                       .landings = arena_array(arena, sizeof(Landing)),
                       .busy = arena_map(arena)};
    GPtrArray *loops = arena_list(arena);
    Cycles cycles = pipeline_cycles(pipeline);

    if (!trial.expected)
        return trial.result;
    g_ptr_array_add(loops, (void *)pipeline->loop);
    machine.run->context = &machine;
    machine.run->vector_loops = loops;
    machine.run->run_vector_loop = run_loop;
    trial_end(&trial, interpret_block(machine.run, trial.block));

    int64_t predicted =
        machine.trips_made > 0 ? cycles.per_trip * machine.trips_made + cycles.constant : 0;

    if (machine.cycles != predicted)
        trial_fault(&trial, "it takes %" PRId64 " cycles, not the %" PRId64 " predicted",
                    machine.cycles, predicted);
    trial.result->counts =
        arena_printf(arena, "%s, in the %s predicted", counted(arena, machine.trips_made, "trip"),
                     counted(arena, machine.cycles, "cycle"));
    trial.result->figures[0] = (Figure){"trips", machine.trips_made};
    trial.result->figures[1] = (Figure){"cycles", machine.cycles};
    return trial.result;
}
