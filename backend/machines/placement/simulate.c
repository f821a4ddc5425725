/* Runs a placement on separate memories. A statement sees only the memory of its own module, and
 * nothing gets there but by the transfers of the plan. */
#include "backend/machines/placement/placement.h"

#include "backend/machines/placement/positions.h"
#include "backend/machines/words.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* Versions stand for the masks of a real machine: a transfer never puts an old value over a newer
 * one. They also show up a read of a stale copy, though it may have the right value by chance. */
typedef struct {
    Constant value;
    int64_t version;
} Copy;

typedef struct {
    Cell cell;
    Copy newest;
} Element;

typedef struct {
    Arena *arena;
    const Placement *placement;
    const Trial *trial;
    Ring ring;
    GHashTable **modules; /* from a Cell to its Copy */
    GHashTable *elements; /* from a Cell to its Element */
    GPtrArray **of_home;  /* the same Elements, by array */
    GHashTable *hoisted;  /* the Transfers that have been made once and for all */
    Interpreter *control; /* evaluates positions; it sees every newest value */
    int64_t version, sent;

    /* The sweep that is running; or NULL. */
    const PlacedSweep *placed;
    const GPtrArray *lanes;
    guint made; /* how many of its transfers */
} Machine;

static int64_t subscript_sum(const Home *home, const Cell *cell)
{
    int64_t sum = 0;

    for (int i = 0; i < CELL_RANK; i++)
        sum += home->dimensions >> i & 1 ? cell->subscripts[i] : 0;
    return sum;
}

static int module_at(const Machine *machine, const Home *home, const Cell *cell,
                     int64_t displacement)
{
    return ring_module(machine->ring, subscript_sum(home, cell) + displacement);
}

/* Returns whether the module lacked it. */
static bool store(Machine *machine, int module, const Element *element, Copy copy)
{
    Copy *held = g_hash_table_lookup(machine->modules[module], &element->cell);

    if (held && held->version >= copy.version)
        return false;
    if (!held)
        g_hash_table_insert(machine->modules[module], (void *)&element->cell,
                            held = NEW(machine->arena, Copy));
    *held = copy;
    return true;
}

/* An element starts at home. */
static Element *element_at(Machine *machine, const Home *home, const Cell *cell)
{
    Element *element = g_hash_table_lookup(machine->elements, cell);

    if (element)
        return element;
    element = NEW(machine->arena, Element);
    *element = (Element){*cell, {data_value(machine->trial->data, cell), 0}};
    g_hash_table_insert(machine->elements, &element->cell, element);
    g_ptr_array_add(machine->of_home[home - machine->placement->homes], element);
    store(machine, module_at(machine, home, cell, home->offset), element, element->newest);
    return element;
}

static int64_t evaluate(const Machine *machine, const Expr *expr, const Iteration *iteration)
{
    Constant value = {0};

    machine->control->iteration = iteration;
    if (expr && !interpret_expr(machine->control, expr, &value))
        trial_fault(machine->trial, "%s", machine->control->refusal);
    return value.integer;
}

/* ---- Transfers ---- */

static void send(Machine *machine, const Home *home, const Element *element, const int64_t ends[2])
{
    const Copy *copy = g_hash_table_lookup(
        machine->modules[module_at(machine, home, &element->cell, ends[0])], &element->cell);

    if (copy)
        machine->sent +=
            store(machine, module_at(machine, home, &element->cell, ends[1]), element, *copy);
}

static void make_transfer(Machine *machine, const Transfer *transfer)
{
    const Home *home = transfer->home;
    const GPtrArray *lanes = machine->lanes;
    int64_t ends[] = {
        evaluate(machine, transfer->from.varying, lanes->pdata[0]) + transfer->from.constant,
        evaluate(machine, transfer->to.varying, lanes->pdata[0]) + transfer->to.constant};

    if (transfer->kind == TRANSFER_SHIFT &&
        (!transfer->once || g_hash_table_add(machine->hoisted, (void *)transfer))) {
        const GPtrArray *elements = machine->of_home[home - machine->placement->homes];

        for (guint i = 0; i < elements->len; i++)
            send(machine, home, elements->pdata[i], ends);
    }
    for (guint i = 0; transfer->kind == TRANSFER_EDGE && i < MIN(lanes->len, transfer->trips);
         i++) {
        Cell cell;

        machine->control->iteration = lanes->pdata[transfer->sink ? i : lanes->len - 1 - i];
        if (interpret_cell(machine->control,
                           (transfer->sink ? transfer->sink : transfer->source)->expr, &cell))
            send(machine, home, element_at(machine, home, &cell), ends);
    }
}

/* Makes those that are due by the statement of this order. */
static void make_transfers(Machine *machine, int order)
{
    const GArray *transfers = machine->placed->transfers;

    for (; machine->made < transfers->len && machine->lanes->len > 0; machine->made++) {
        const Transfer *transfer = &g_array_index(transfers, Transfer, machine->made);
        int due = transfer->when == WHEN_BEFORE ? 0
                  : transfer->sink              ? transfer->sink->order
                                                : INT_MAX;

        if (due > order)
            return;
        make_transfer(machine, transfer);
    }
}

/* ---- Reads and writes ---- */

static const Reference *reference_of(const Sweep *sweep, const Event *event)
{
    for (guint i = 0;; i++) {
        const Reference *reference = sweep->references->pdata[i];

        if (reference->stmt == event->stmt && reference->write == event->write &&
            expr_equal(reference->expr, event->reference))
            return reference;
    }
}

/* Whether the plan has a broadcast, a gather or a scatter for it. */
static bool is_routed(const PlacedSweep *placed, const Reference *reference)
{
    for (guint i = 0; i < placed->transfers->len; i++) {
        const Transfer *transfer = &g_array_index(placed->transfers, Transfer, i);

        if (transfer->kind != TRANSFER_ROUTED && transfer->kind != TRANSFER_BROADCAST)
            continue;
        if (transfer->sink ? !reference->write && expr_equal(transfer->sink->expr, reference->expr)
                           : transfer->source == reference)
            return true;
    }
    return false;
}

/* The module whose memory serves an access within a sweep. */
static int serving_module(Machine *machine, const Event *event, const Home *home,
                          const Element *element)
{
    const Reference *reference = reference_of(machine->placed->sweep, event);
    const Site *site = &machine->placed->sites[reference->site];
    int module =
        ring_module(machine->ring, evaluate(machine, site->base, event->iteration) + site->offset);

    make_transfers(machine, reference->order);
    if (!is_routed(machine->placed, reference))
        return module;
    if (!event->write) {
        machine->sent += store(machine, module, element, element->newest);
        return module;
    }

    int owner = module_at(machine, home, &event->cell, home->offset);

    machine->sent += owner != module;
    return owner;
}

static Constant fetch(const Machine *machine, int module, const Element *element)
{
    const Copy *copy = g_hash_table_lookup(machine->modules[module], &element->cell);

    if (!copy || copy->version != element->newest.version)
        trial_fault(machine->trial, "module %d needs %s, but has %s", module,
                    cell_text(machine->arena, &element->cell), copy ? "an old value" : "no copy");
    return copy ? copy->value : element->newest.value;
}

/* Outside a sweep, the control unit reads and writes each element at its home. */
static bool access_module(Event *event, void *context)
{
    Machine *machine = context;
    const Home *home = placement_home(machine->placement, event->cell.symbol);

    if (!home)
        return false;

    Element *element = element_at(machine, home, &event->cell);
    int module = machine->placed ? serving_module(machine, event, home, element)
                                 : module_at(machine, home, &event->cell, home->offset);

    if (event->write) {
        element->newest = (Copy){event->value, ++machine->version};
        store(machine, module, element, element->newest);
    } else {
        event->value = fetch(machine, module, element);
    }
    return true;
}

static bool read_newest(Event *event, void *context)
{
    const Element *element = g_hash_table_lookup(((Machine *)context)->elements, &event->cell);

    if (element)
        event->value = element->newest.value;
    return element;
}

static bool note_element(Event *event, void *context)
{
    Machine *machine = context;
    const Home *home = placement_home(machine->placement, event->cell.symbol);

    if (home)
        element_at(machine, home, &event->cell);
    return false;
}

/* ---- The run ---- */

static bool run_sweep(Interpreter *run, const Stmt *loop)
{
    Machine *machine = run->context;
    const PlacedSweep *placed = machine->placement->placed;
    const Loop *control = &loop->loop;

    while (placed->sweep->loop != loop)
        placed++;
    if (!(machine->lanes = interpret_trips(run, loop)))
        return false;

    /* The bounds are the control unit's business, so the sweep itself must not read them. */
    Stmt *bounded = stmt_do(machine->arena, loop, *control);
    const Expr **bounds[] = {&bounded->loop.first, &bounded->loop.last, &bounded->loop.step};

    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        *bounds[i] = expr_integer(machine->arena, control->variable->type,
                                  evaluate(machine, *bounds[i], run->iteration));
    machine->placed = placed;
    machine->made = 0;

    bool done = interpret_as_vector(run, bounded);

    make_transfers(machine, INT_MAX);
    machine->placed = NULL;
    return done;
}

/* Arrays have no bounds here, so a rehearsal finds the elements that the modules must hold. */
static void load_modules(Machine *machine)
{
    Arena *arena = machine->arena;
    Interpreter *rehearsal = interpreter_new(arena, memory_new(arena, machine->trial->data));

    machine->modules = NEW_ARRAY(arena, GHashTable *, machine->ring.modules);
    machine->of_home = NEW_ARRAY(arena, GPtrArray *, machine->placement->home_count);
    for (int i = 0; i < machine->ring.modules; i++)
        machine->modules[i] = cell_map(arena);
    for (int i = 0; i < machine->placement->home_count; i++)
        machine->of_home[i] = arena_list(arena);
    rehearsal->intercept = note_element;
    rehearsal->context = machine;
    rehearsal->most_steps = INT64_MAX;
    interpret_block(rehearsal, machine->trial->block);
}

static void unload_modules(const Machine *machine, Memory *memory)
{
    for (int i = 0; i < machine->placement->home_count; i++) {
        const Home *home = &machine->placement->homes[i];

        for (guint j = 0; j < machine->of_home[i]->len; j++) {
            const Element *element = machine->of_home[i]->pdata[j];
            int owner = module_at(machine, home, &element->cell, home->offset);

            if (element->newest.version > 0)
                memory_write(memory, &element->cell,
                             home->displaced ? element->newest.value
                                             : fetch(machine, owner, element));
        }
    }
}

/* A few modules, and so many that no shift of the plan comes full circle. */
static int telling_modules(const Placement *placement)
{
    for (int modules = 4;; modules++) {
        bool telling = true;

        for (guint i = 0; i < placement->sweeps.sweeps->len; i++) {
            const GArray *transfers = placement->placed[i].transfers;

            for (guint j = 0; j < transfers->len; j++) {
                const Transfer *transfer = &g_array_index(transfers, Transfer, j);
                int64_t shift = transfer->to.constant - transfer->from.constant;

                telling = telling && (shift == 0 || shift % modules != 0);
            }
        }
        if (telling)
            return modules;
    }
}

const Simulation *placement_simulate(const Placement *placement, Sample sample)
{
    Arena *arena = placement->region->arena;
    Trial trial = trial_begin(placement->region, sample, placement->sweeps.reassociated);
    Interpreter *run = trial.machine;
    Machine machine = {arena,
                       placement,
                       &trial,
                       placement->wish.ring,
                       .elements = cell_map(arena),
                       .hoisted = arena_map(arena),
                       .control = interpreter_new(arena, run->memory)};
    Ring *ring = &machine.ring;
    GPtrArray *loops = arena_list(arena);

    if (!trial.expected)
        return trial.result;
    ring->modules = ring->modules > 0 ? ring->modules : telling_modules(placement);
    ring->block = ring->block > 0 ? ring->block : MAX(sample.size - 1, 0) / ring->modules + 1;
    load_modules(&machine);
    for (guint i = 0; i < placement->sweeps.sweeps->len; i++)
        g_ptr_array_add(loops, (void *)placement->placed[i].sweep->loop);
    machine.control->intercept = read_newest;
    run->intercept = access_module;
    run->context = machine.control->context = &machine;
    run->vector_loops = loops;
    run->run_vector_loop = run_sweep;

    bool finished = interpret_block(run, trial.block);

    unload_modules(&machine, run->memory);
    trial_end(&trial, finished);
    trial.result->counts = arena_printf(arena, "at size %d on %s, with %s sent between them",
                                        sample.size, counted(arena, ring->modules, "module"),
                                        counted(arena, machine.sent, "element"));
    trial.result->figures[0] = (Figure){"modules", ring->modules};
    trial.result->figures[1] = (Figure){"sent", machine.sent};
    return trial.result;
}
