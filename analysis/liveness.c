/* Liveness, by walking statements backwards until what is live at labels and at the heads of loops
 * stops growing. One walk follows up to 64 variables, a bit for each. */
#include "analysis/liveness.h"

#include "analysis/access.h"
#include "analysis/private.h"
#include "analysis/survey.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"

typedef uint64_t Bits;
enum { BATCH = 64, NEARBY = 64 /* statements */ };

/* Each is a walk of the whole unit. The variables of any further batch count as live everywhere. */
enum { MOST_BATCHES = 32 };

/* What is live at a place that is reached by a jump or from the end of a loop's body. */
typedef struct {
    Bits live;
    bool consulted; /* in this pass: if it grows now, another is needed */
    Bits after;     /* a loop's: where it ends */
    Bits escapes;   /* a loop's: wherever an EXIT or a CYCLE of an outer loop leads */
} Point;

typedef struct Enclosing {
    const struct Enclosing *outer;
    Point *head;
} Enclosing;

typedef struct Flow {
    Arena *arena;
    GHashTable *bits;         /* Symbol to its bit's number plus one; NULL to follow `variable` */
    const Symbol *variable;   /* as bit 0 */
    bool ignore_reads;        /* so that a bit shows just a path without a write */
    Bits on_return, on_entry; /* the second is found */
    Bits escapes;             /* where jumps lead that leave the block which is walked */
    const struct Flow *unit;  /* if not NULL, says better where those to labels lead, by its bit: */
    Bits unit_bit;
    const Stmt *watched;
    Bits after_watched;
    bool revisable;     /* a jump or a construct has been met, so a later pass may find more */
    bool answered;      /* `after_watched` is final, and the walk is over */
    GHashTable *points; /* by label, and by loop */
    GHashTable *labels; /* those that the block holds, as far as they have been met */
    bool changed;
} Flow;

static Point *point_at(Flow *flow, const void *key)
{
    if (!flow->points)
        flow->points = arena_map(flow->arena);

    Point *point = g_hash_table_lookup(flow->points, key);

    if (!point) {
        point = NEW(flow->arena, Point);
        g_hash_table_insert(flow->points, (void *)key, point);
    }
    return point;
}

static const Point *known_point(const Flow *flow, const void *key)
{
    return flow->points ? g_hash_table_lookup(flow->points, key) : NULL;
}

static Bits consult(Point *point)
{
    point->consulted = true;
    return point->live;
}

static void grow(Flow *flow, Point *point, Bits live)
{
    flow->changed |= point->consulted && (live & ~point->live);
    point->live |= live;
}

/* ---- One statement ---- */

typedef struct {
    Flow *flow;
    Bits used, killed, branches;
} Transfer;

static void note_access(const Access *access, void *data)
{
    Transfer *transfer = data;
    const Flow *flow = transfer->flow;
    Bits bit = 0;

    if (flow->bits) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(flow->bits, access->variable));

        bit = number ? (Bits)1 << (number - 1) : 0;
    } else {
        bit = access->write ? access->variable == flow->variable
                            : variables_overlap(access->variable, flow->variable);
    }
    if (!access->write && !flow->ignore_reads)
        transfer->used |= bit & ~transfer->killed;
    else if (access_overwrites(access))
        transfer->killed |= bit;
}

static void note_branch(int label, void *data)
{
    Transfer *transfer = data;
    Flow *flow = transfer->flow;
    const void *key = GINT_TO_POINTER(label);

    flow->revisable = true;
    transfer->branches |= consult(point_at(flow, key));
    if (flow->labels && g_hash_table_contains(flow->labels, key))
        return;

    const Point *outside = flow->unit ? known_point(flow->unit, key) : NULL;

    transfer->branches |= outside ? (outside->live & flow->unit_bit) != 0 : flow->escapes;
}

static Bits before_block(Flow *flow, Block block, const Enclosing *loops, Bits after);

static bool surely_runs(const Stmt *loop)
{
    int64_t first = 0, last = 0, step = 0;

    if (loop->kind == STMT_WHILE)
        return !loop->repeat.condition;
    return expr_integer_value(loop->loop.first, &first) &&
           expr_integer_value(loop->loop.last, &last) &&
           expr_integer_value(loop->loop.step, &step) && (step > 0 ? first <= last : first >= last);
}

/* `test` is what a WHILE statement reads before each trip. */
static Bits within_loop(Flow *flow, const Stmt *loop, const Enclosing *loops, Bits after, Bits test)
{
    Point *head = point_at(flow, loop);
    bool endless = loop->kind == STMT_WHILE && !loop->repeat.condition;

    head->after = after;
    head->escapes = loops ? consult(loops->head) | loops->head->after | loops->head->escapes : 0;
    head->consulted = false;
    grow(flow, head, (endless ? 0 : after) | (loop->kind == STMT_WHILE ? test : 0));

    Bits body = before_block(flow, *stmt_block(loop, 0), &(Enclosing){loops, head}, consult(head));
    Transfer index = {.flow = flow};

    /* Each trip, and the end of the loop too, sets the DO variable anew. */
    if (loop->kind == STMT_DO)
        note_access(&(Access){.variable = loop->loop.variable, .write = true, .certain = true},
                    &index);
    grow(flow, head, body & ~index.killed);
    return surely_runs(loop) ? body : body | after;
}

static Bits after_leaving(const Flow *flow, const Stmt *jump, const Enclosing *loops)
{
    for (int i = 0; loops && i < jump->depth; i++)
        loops = loops->outer;
    if (!loops)
        return flow->escapes;
    return jump->kind == STMT_EXIT ? loops->head->after : loops->head->live;
}

static Bits within_blocks(Flow *flow, const Stmt *stmt, const Enclosing *loops, Bits after)
{
    bool complete = stmt->kind == STMT_IF || stmt->kind == STMT_HELPER;
    Bits live = 0;

    for (int i = 0; stmt_block(stmt, i); i++) {
        live |= before_block(flow, *stmt_block(stmt, i), loops, after);
        complete |= stmt->kind == STMT_SELECT && !stmt->select.cases[i].ranges;
    }
    return complete || !stmt_falls_through(stmt) ? live : live | after;
}

/* Another thread, or the next part, may start on the body when this one is at its end. */
static Bits within_construct(Flow *flow, const Stmt *construct, Bits after)
{
    Point *start = point_at(flow, construct);

    flow->revisable = true;
    grow(flow, start, after);
    grow(flow, start, before_block(flow, construct->openmp->body, NULL, consult(start)));
    return start->live;
}

static Bits before_statement(Flow *flow, const Stmt *stmt, const Enclosing *loops, Bits after)
{
    Transfer own = {.flow = flow};
    Bits live = 0;

    if (stmt == flow->watched) {
        flow->after_watched |= after;
        flow->answered = after || (!loops && !flow->revisable && !flow->changed);
    }
    stmt_walk_accesses(stmt, note_access, &own);
    stmt_walk_branches(stmt, note_branch, &own);
    if (stmt_is_loop(stmt))
        live = within_loop(flow, stmt, loops, after, own.used);
    else if (stmt->kind == STMT_EXIT || stmt->kind == STMT_CYCLE)
        live = after_leaving(flow, stmt, loops);
    else if (stmt->kind == STMT_RETURN)
        live = flow->on_return;
    else if (stmt->kind == STMT_OPENMP)
        live = within_construct(flow, stmt, after);
    else
        live = within_blocks(flow, stmt, loops, after);

    /* An implied DO that ends early may not have set its variable. */
    if (stmt->kind != STMT_IO)
        live &= ~own.killed;
    live |= own.used | own.branches;
    if (stmt->kind == STMT_ENTRY)
        flow->on_entry |= live;
    if (stmt->label) {
        if (!flow->labels)
            flow->labels = arena_map(flow->arena);
        g_hash_table_add(flow->labels, GINT_TO_POINTER(stmt->label));
        grow(flow, point_at(flow, GINT_TO_POINTER(stmt->label)), live);
    }
    return live;
}

static Bits before_block(Flow *flow, Block block, const Enclosing *loops, Bits after)
{
    for (int i = block.count; i-- > 0 && !flow->answered;)
        after = before_statement(flow, block.items[i], loops, after);
    return after;
}

static void solve(Flow *flow, Block block, Bits after)
{
    do {
        flow->changed = false;
        flow->on_entry |= before_block(flow, block, NULL, after);
    } while (flow->changed && !flow->answered);
}

/* ---- Units ---- */

static bool outlives_call(const Unit *unit, const Symbol *variable)
{
    return unit->kind != UNIT_PROGRAM &&
           (variable->dummy || variable->result || variable->saved || symbol_in_common(variable));
}

/* What the walk does not follow: a value that may be read under another name, or by no code. */
static bool always_live(const Symbol *variable)
{
    for (guint i = 0;
         variable->storage && variable->storage->overlaid && i < variable->storage->members->len;
         i++) {
        const Symbol *member = variable->storage->members->pdata[i];

        if (member != variable && variables_overlap(member, variable))
            return true;
    }
    return variable->is_volatile || variable->part || variable_is_entangled(variable);
}

static Flow *solve_batch(Arena *arena, const Unit *unit, const Symbol *const *symbols, guint count)
{
    Flow *flow = NEW(arena, Flow);
    Bits arrays = 0;

    flow->arena = arena;
    flow->bits = arena_map(arena);
    for (guint i = 0; i < count; i++) {
        const Symbol *symbol = symbols[i];

        g_hash_table_insert(flow->bits, (void *)symbol, GUINT_TO_POINTER(i + 1));
        flow->on_return |= (Bits)outlives_call(unit, symbol) << i;
        arrays |=
            (Bits)(symbol_elements(symbol) >= 0 && symbol->rank > 0 && unit->kind != UNIT_PROGRAM)
            << i;
    }
    solve(flow, unit->body, flow->on_return);

    /* A local array that is live on entry may be static, and read by the next call. */
    if (flow->on_entry & arrays & ~flow->on_return) {
        flow->on_return |= flow->on_entry & arrays;
        solve(flow, unit->body, flow->on_return);
    }
    return flow;
}

typedef struct {
    const Symbol **symbols; /* the unit's, when it was first examined */
    guint count;
    GHashTable *places; /* Symbol to its index plus one */
    Flow **batches;
    int solved;
} UnitLiveness;

/* The solved flow that follows `variable`, and its bit; NULL for a variable made since. */
static const Flow *unit_flow(Facts *facts, const Unit *unit, const Symbol *variable, Bits *bit)
{
    static const Flow unknown = {.on_return = ~(Bits)0, .on_entry = ~(Bits)0};
    UnitLiveness *liveness = g_hash_table_lookup(facts->liveness, unit);

    if (!liveness) {
        liveness = NEW(facts->arena, UnitLiveness);
        liveness->count = unit->symbols->len;
        liveness->symbols =
            arena_copy(facts->arena, unit->symbols->pdata, sizeof(Symbol *) * liveness->count);
        liveness->places = arena_map(facts->arena);
        liveness->batches = NEW_ARRAY(facts->arena, Flow *, liveness->count / BATCH + 1);
        for (guint i = 0; i < liveness->count; i++)
            g_hash_table_insert(liveness->places, unit->symbols->pdata[i], GUINT_TO_POINTER(i + 1));
        g_hash_table_insert(facts->liveness, (void *)unit, liveness);
    }

    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(liveness->places, variable));

    if (place-- == 0)
        return NULL;

    guint batch = place / BATCH, start = batch * BATCH;

    if (!liveness->batches[batch] && liveness->solved < MOST_BATCHES) {
        liveness->batches[batch] = solve_batch(facts->arena, unit, liveness->symbols + start,
                                               MIN(BATCH, liveness->count - start));
        liveness->solved++;
    }
    *bit = (Bits)1 << (place - start);
    return liveness->batches[batch] ? liveness->batches[batch] : &unknown;
}

/* ---- Questions ---- */

static bool is_short(Block block, int *room)
{
    for (int i = 0; i < block.count && --*room >= 0; i++)
        for (int k = 0; stmt_block(block.items[i], k); k++)
            is_short(*stmt_block(block.items[i], k), room);
    return *room >= 0;
}

/* A local that is touched only near the region, and is set there before it is read, is dead
 * everywhere else. Counters and totals are such, and a long unit is spared a walk for each batch of
 * them. Returns the solved flow that follows it as bit 0, or NULL for any other variable. */
static const Flow *nearby_flow(Arena *arena, const Region *region, const Symbol *variable)
{
    if (variable->rank > 0 || outlives_call(region->unit, variable))
        return NULL;

    Block near = survey_nearby(region->facts, region->unit, variable, region_last_source(region));
    Flow flow = {.arena = arena, .variable = variable};

    if (near.count == 0 || !is_short(near, &(int){NEARBY}) || block_has_label(near))
        return NULL;
    solve(&flow, near, 0);
    return flow.on_entry ? NULL : arena_copy(arena, &flow, sizeof flow);
}

static bool may_reach_a_read(const Region *region, const Stmt *stmt, const Symbol *variable)
{
    g_autoptr(Arena) scratch = arena_new();
    Flow flow = {.arena = scratch, .variable = variable, .unit_bit = 1, .watched = stmt};
    Bits after = 0;

    flow.unit = nearby_flow(scratch, region, variable);
    if (!flow.unit)
        flow.unit = unit_flow(region->facts, region->unit, variable, &flow.unit_bit);
    if (flow.unit) {
        const Point *source = known_point(flow.unit, region_last_source(region));

        after = !source || (source->after & flow.unit_bit);
        flow.escapes = !source || (source->escapes & flow.unit_bit);
        flow.on_return = (flow.unit->on_return & flow.unit_bit) != 0;
    } else {
        after = flow.escapes = flow.on_return = outlives_call(region->unit, variable);
    }
    if (!stmt)
        return after;
    solve(&flow, region->body, after);
    return flow.after_watched;
}

/* No store into an element ends the life of an array, but the reads that its value could reach may
 * all be of elements that are written again first. */
bool live_after(const Region *region, const Stmt *stmt, const Symbol *variable)
{
    Facts *facts = region->facts;
    const Unit *unit = region->unit;
    const Stmt *last = region_last_source(region);

    if (always_live(variable))
        return true;
    return may_reach_a_read(region, stmt, variable) &&
           (variable->rank == 0 || outlives_call(unit, variable) ||
            (stmt && array_is_exposed(facts, unit, region->body, stmt, variable)) ||
            array_is_exposed(facts, unit, survey_stretch(facts, unit, variable, last), last,
                             variable));
}

bool read_before_written(Block block, const Symbol *scalar)
{
    g_autoptr(Arena) scratch = arena_new();
    Flow flow = {.arena = scratch, .variable = scalar};

    solve(&flow, block, 0);
    return flow.on_entry;
}

bool always_written(Block block, const Symbol *scalar)
{
    g_autoptr(Arena) scratch = arena_new();
    Flow flow = {
        .arena = scratch, .variable = scalar, .ignore_reads = true, .on_return = 1, .escapes = 1};

    solve(&flow, block, 1);
    return !flow.on_entry;
}

bool live_on_entry(Facts *facts, const Unit *unit, const Symbol *local)
{
    Bits bit = 0;
    const Flow *flow = unit_flow(facts, unit, local, &bit);

    return always_live(local) ||
           (flow && (flow->on_entry & bit) &&
            (local->rank == 0 ||
             array_is_exposed(facts, unit, survey_stretch(facts, unit, local, NULL), NULL, local)));
}
