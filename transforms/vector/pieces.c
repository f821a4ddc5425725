/* The loop becomes a helper that runs one piece of its trips. Where pieces matter to the result,
 * their size depends on the trip count alone. Each scalar that the trips carry crosses from piece
 * to piece in one of four ways:
 *
 *   folded    a reduction: every piece starts from the identity, and the totals are combined in
 * order totalled  a running sum or extremum: a first pass finds each piece's total, and so its
 * start guessed   a recurrence that may forget: a thread starts from a guess, and afterwards its
 * pieces are run again from the true value until one starts with the same bits as before last a
 * result that no trip reads: that of the last piece */
#include "transforms/vector/pieces.h"

#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/outline.h"

#include <math.h>

enum {
    MOST_PIECES = 256,
    GRAIN = 256, /* a piece is a multiple of this many trips, and so of every vector step */
    WORTH_THREADS = 24000, /* cycles of work: several times the cost of a fork and a join */
    SMALLEST_PIECE = 2048,
};

typedef enum { FOLDED, TOTALLED, GUESSED, LAST } Passage;

typedef struct {
    const Symbol *scalar;
    Passage passage;
    ValueKind operation;    /* by which totals combine */
    const Symbol *kept;     /* its value outside the pieces */
    const Symbol *in, *out; /* by piece */
} State;

typedef struct {
    Arena *arena;
    const Planner *planner;
    const Stmt *loop;
    GArray *states; /* of State */
    const Symbol *trips, *size, *pieces, *piece, *first, *last;
    Helper *helper;
    Stmt *totals;
} Cutter;

static Passage passage_of(const VectorLoop *vector, const Value *carried)
{
    const Recurrence *recurrence = vector_recurrence(vector, carried);

    if (!recurrence)
        return vector_reads_carried(vector, carried) ? GUESSED : LAST;
    if (recurrence->reduction)
        return FOLDED;

    ValueKind sole = recurrence_sole_operation(recurrence);
    bool totals = sole == VALUE_ADD || sole == VALUE_MAX || sole == VALUE_MIN;

    return totals && (recurrence->exact || sole == VALUE_ADD) ? TOTALLED : GUESSED;
}

/* Whether a wrong value of `carried` could make a trip store elsewhere, or fault. */
static bool steers(const VectorLoop *vector, const Value *carried)
{
    const GPtrArray *values = vector->trip->graph->values;
    const bool *reached = values_from(vector->trip->graph, carried);

    for (guint id = 0; id < values->len; id++) {
        const Value *value = values->pdata[id];

        if (!value->live || !reached[id])
            continue;
        if (value_may_fault(value) || value->kind == VALUE_BEGIN)
            return true;
        if (value->kind == VALUE_STORE &&
            (reached[value->operands[0]->id] || value->reference->layout >= LAYOUT_INDEXED))
            return true;
    }
    return false;
}

/* Sums, products and INTEGER arithmetic remember their start for ever. */
static bool may_forget(const VectorLoop *vector, const Value *carried)
{
    const Recurrence *recurrence = vector_recurrence(vector, carried);

    if (!recurrence)
        return true;
    if (recurrence_sole_operation(recurrence) != VALUE_CARRIED)
        return false;
    if (!recurrence->op)
        return lane_is_real(carried->type) && recurrence->order == 1;
    return lane_is_real(carried->type) || recurrence->op->scale != VALUE_MULTIPLY;
}

/* ---- The pass that finds totals ---- */

static bool find_needed(Stmt *stmt, void *data)
{
    GPtrArray *needed = data;
    g_autoptr(Arena) arena = arena_new();
    Block alone = block_of(arena, stmt);
    GPtrArray *written = variables_written(arena, alone);
    bool matters = false;

    for (guint i = 0; i < written->len; i++)
        matters |= list_has(needed, written->pdata[i]);
    if (matters && stmt->kind == STMT_IF)
        alone = block_of(
            arena, stmt_if(arena, stmt, stmt->branch.condition, NO_STATEMENTS, NO_STATEMENTS));

    GPtrArray *read = variables_read(arena, alone);

    for (guint i = 0; matters && i < read->len; i++)
        if (((const Symbol *)read->pdata[i])->rank == 0)
            list_include(needed, read->pdata[i]);
    return matters;
}

static Block slice(Arena *arena, Block block, const GPtrArray *needed)
{
    Block kept = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_ASSIGN && list_has(needed, stmt->assign.target->symbol)) {
            block_add(arena, &kept, stmt_copy(arena, stmt, NULL, NULL));
        } else if (stmt->kind == STMT_IF) {
            Block then = slice(arena, stmt->branch.then, needed);
            Block otherwise = slice(arena, stmt->branch.otherwise, needed);

            if (then.count + otherwise.count > 0)
                block_add(arena, &kept,
                          stmt_if(arena, stmt, stmt->branch.condition, then, otherwise));
        }
    }
    return kept;
}

GPtrArray *pieces_totalled(Arena *arena, const VectorLoop *vector)
{
    GPtrArray *totalled = arena_list(arena);

    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Value *carried = vector->trip->carried->pdata[i];

        if (passage_of(vector, carried) == TOTALLED)
            g_ptr_array_add(totalled, (Symbol *)carried->symbol);
    }
    return totalled;
}

/* None if the totals depend on other carried scalars, or on what the loop stores. */
Block pieces_totals_body(Arena *arena, const VectorLoop *vector)
{
    const Trip *trip = vector->trip;
    Block body = trip->loop->loop.body;
    GPtrArray *needed = pieces_totalled(arena, vector), *stored = arena_list(arena);

    if (block_has(body, STMT_CYCLE) || block_has(body, STMT_SELECT) || trip->structured)
        return NO_STATEMENTS;
    for (guint i = 0; i < trip->carried->len; i++) {
        const Value *carried = trip->carried->pdata[i];

        if (!list_has(needed, carried->symbol))
            continue;
        for (guint j = 0; j < trip->carried->len; j++)
            if (j != i && values_from(trip->graph, trip->carried->pdata[j])[carried->next->id])
                return NO_STATEMENTS;
    }
    for (guint before = 0; before != needed->len;) {
        before = needed->len;
        block_walk(body, find_needed, needed);
    }
    Block kept = slice(arena, body, needed);
    GArray *accesses = accesses_of(arena, body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable->rank > 0 && access->write)
            list_include(stored, access->variable);
        else if (access->variable->rank > 0 && !expr_is_invariant(access->expr, stored))
            return NO_STATEMENTS;
    }
    return kept;
}

bool pieces_possible(const Planner *planner, const VectorLoop *vector)
{
    const Trip *trip = vector->trip;
    Arena *arena = planner->region->arena;
    bool guesses = false, totals = false;
    int64_t trips = 0;

    if (!vector->schedule.independent || trip->bail ||
        !expr_is_invariant(trip->loop->loop.first, trip->written) ||
        !expr_is_invariant(trip->loop->loop.last, trip->written) ||
        (expr_integer_value(affine_simplify(arena, loop_trips(arena, &trip->loop->loop)), &trips) &&
         (double)trips * vector->cycles < WORTH_THREADS))
        return false;
    for (guint i = 0; i < trip->carried->len; i++) {
        const Value *carried = trip->carried->pdata[i];
        const Recurrence *recurrence = vector_recurrence(vector, carried);
        Passage passage = passage_of(vector, carried);

        if (passage == GUESSED && (!may_forget(vector, carried) || steers(vector, carried)))
            return false;
        if (passage == FOLDED && is_tested_last(recurrence))
            return false;
        guesses |= passage == GUESSED;
        totals |= passage == TOTALLED;
    }
    if (totals)
        return !guesses && pieces_totals_body(arena, vector).count > 0;
    return !guesses || (vector->schedule.repeatable && !planner->options->trapping);
}

/* ---- Statements ---- */

static const Expr *name(const Cutter *cutter, const Symbol *symbol)
{
    return expr_name(cutter->arena, symbol);
}

static const Expr *number(const Cutter *cutter, int64_t value)
{
    return expr_integer(cutter->arena, cutter->trips->type, value);
}

static const Expr *of_piece(const Cutter *cutter, const Symbol *array)
{
    return expr_element(cutter->arena, array, (const Expr *[]){name(cutter, cutter->piece)});
}

static void assign(const Cutter *cutter, Block *block, const Expr *target, const Expr *value)
{
    block_add(cutter->arena, block,
              stmt_assign(cutter->arena, cutter->loop, target,
                          expr_convert(cutter->arena, target->type, value)));
}

static void set(const Cutter *cutter, Block *block, const Symbol *scalar, const Expr *value)
{
    assign(cutter, block, name(cutter, scalar), value);
}

static const Symbol *temporary(const Cutter *cutter, const char *stem, Type type)
{
    return unit_temporary(cutter->arena, cutter->planner->region->unit, stem, type);
}

static const Symbol *by_piece(const Cutter *cutter, const Symbol *scalar, const char *suffix)
{
    Arena *arena = cutter->arena;
    Symbol *array = (Symbol *)temporary(cutter, arena_printf(arena, "%s_%s", scalar->name, suffix),
                                        scalar->type);
    Dimension bounds = {number(cutter, 0), number(cutter, MOST_PIECES - 1)};

    array->rank = 1;
    array->dimensions = arena_copy(arena, &bounds, sizeof bounds);
    return array;
}

static const State *state_at(const Cutter *cutter, guint index)
{
    return &g_array_index(cutter->states, State, index);
}

static bool has(const Cutter *cutter, Passage passage)
{
    for (guint i = 0; i < cutter->states->len; i++)
        if (state_at(cutter, i)->passage == passage)
            return true;
    return false;
}

/* What a piece's total starts from. An extremum, AND or OR may see the first value many times. */
static const Expr *neutral(const Cutter *cutter, const State *state)
{
    Type type = state->scalar->type;
    bool product = state->operation == VALUE_MULTIPLY;

    if (state->operation != VALUE_ADD && state->operation != VALUE_XOR && !product)
        return name(cutter, state->kept);
    if (type.base == TYPE_LOGICAL)
        return expr_logical(cutter->arena, false);
    return type.base == TYPE_REAL ? expr_real(cutter->arena, type, product ? 1 : -0.0)
                                  : expr_integer(cutter->arena, type, product);
}

static const Expr *combine(const Cutter *cutter, const State *state, const Expr *total)
{
    static const struct {
        Operator op;
        Intrinsic intrinsic;
    } forms[] = {[VALUE_ADD] = {OP_ADD},
                 [VALUE_MULTIPLY] = {OP_MULTIPLY},
                 [VALUE_MAX] = {.intrinsic = INTRINSIC_MAX},
                 [VALUE_MIN] = {.intrinsic = INTRINSIC_MIN},
                 [VALUE_AND] = {OP_AND, INTRINSIC_IAND},
                 [VALUE_OR] = {OP_OR, INTRINSIC_IOR},
                 [VALUE_XOR] = {OP_NEQV, INTRINSIC_IEOR}};
    const Expr *so_far = name(cutter, state->kept);

    if (state->operation < VALUE_MAX || total->type.base == TYPE_LOGICAL)
        return expr_binary(cutter->arena, forms[state->operation].op, so_far, total);
    return expr_intrinsic(cutter->arena, forms[state->operation].intrinsic, total->type, 2,
                          (const Expr *[]){total, so_far});
}

static const Expr *threads(const Cutter *cutter)
{
    return expr_intrinsic(cutter->arena, INTRINSIC_THREADS, INTEGER_TYPE, 0, NULL);
}

/* The quotient, rounded up, of two positive numbers. */
static const Expr *shares(const Cutter *cutter, const Expr *whole, const Expr *part)
{
    Arena *arena = cutter->arena;

    return expr_plus(arena, expr_binary(arena, OP_DIVIDE, expr_plus(arena, whole, -1), part), 1);
}

static void set_bounds(const Cutter *cutter, Block *block)
{
    Arena *arena = cutter->arena;
    const Loop *loop = &cutter->loop->loop;
    const Expr *size = name(cutter, cutter->size);
    const Expr *done = expr_binary(arena, OP_MULTIPLY, name(cutter, cutter->piece), size);
    const Expr *left = expr_binary(arena, OP_SUBTRACT, name(cutter, cutter->trips), done);
    const Expr *length = expr_plus(arena, expr_min(arena, size, left), -1);

    set(cutter, block, cutter->first,
        expr_binary(arena, OP_ADD, loop->first, expr_binary(arena, OP_MULTIPLY, done, loop->step)));
    set(cutter, block, cutter->last,
        expr_binary(arena, OP_ADD, name(cutter, cutter->first),
                    expr_binary(arena, OP_MULTIPLY, length, loop->step)));
}

static Block run_piece(const Cutter *cutter)
{
    Block block = NO_STATEMENTS;

    set_bounds(cutter, &block);
    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);

        if (state->passage == GUESSED)
            assign(cutter, &block, of_piece(cutter, state->in), name(cutter, state->scalar));
        else
            set(cutter, &block, state->scalar,
                state->passage == FOLDED     ? neutral(cutter, state)
                : state->passage == TOTALLED ? of_piece(cutter, state->in)
                                             : name(cutter, state->kept));
    }
    block_add(cutter->arena, &block, outline_call(cutter->arena, cutter->loop, cutter->helper));
    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);

        assign(cutter, &block, of_piece(cutter, state->out), name(cutter, state->scalar));
    }
    return block;
}

static Stmt *count_up(const Cutter *cutter, const Symbol *variable, const Expr *from,
                      const Expr *below, Block body)
{
    return stmt_do(cutter->arena, cutter->loop,
                   (Loop){.variable = variable,
                          .first = from,
                          .last = expr_plus(cutter->arena, below, -1),
                          .step = number(cutter, 1),
                          .body = body});
}

static Stmt *each_piece(const Cutter *cutter, Block body)
{
    return count_up(cutter, cutter->piece, number(cutter, 0), name(cutter, cutter->pieces), body);
}

static Stmt *on_threads(const Cutter *cutter, Stmt *loop)
{
    LoopMarks *marks = NEW(cutter->arena, LoopMarks);

    marks->threads = true;
    marks->privates = arena_list(cutter->arena);
    list_include(marks->privates, cutter->first);
    list_include(marks->privates, cutter->last);
    if (loop->loop.variable != cutter->piece)
        list_include(marks->privates, cutter->piece);
    for (guint i = 0; i < cutter->states->len; i++)
        list_include(marks->privates, state_at(cutter, i)->scalar);
    for (guint i = 0; i < cutter->helper->results->len; i++)
        list_include(marks->privates, cutter->helper->results->pdata[i]);
    loop->loop.marks = marks;
    return loop;
}

/* Each thread takes consecutive pieces, so that only its first starts from a guess. */
static Stmt *run_from_guesses(const Cutter *cutter, Block *before)
{
    Arena *arena = cutter->arena;
    const Symbol *thread = temporary(cutter, "THREAD", cutter->trips->type);
    const Symbol *team = temporary(cutter, "TEAM", cutter->trips->type);
    const Expr *bounds[2];
    Block body = NO_STATEMENTS;

    set(cutter, before, team, threads(cutter));
    for (int end = 0; end < 2; end++) {
        const Expr *rank = expr_plus(arena, name(cutter, thread), end);

        bounds[end] = expr_binary(
            arena, OP_DIVIDE, expr_binary(arena, OP_MULTIPLY, rank, name(cutter, cutter->pieces)),
            name(cutter, team));
    }
    for (guint i = 0; i < cutter->states->len; i++)
        if (state_at(cutter, i)->passage == GUESSED)
            set(cutter, &body, state_at(cutter, i)->scalar,
                name(cutter, state_at(cutter, i)->kept));
    block_add(arena, &body,
              count_up(cutter, cutter->piece, bounds[0], bounds[1], run_piece(cutter)));
    return count_up(cutter, thread, number(cutter, 0), name(cutter, team), body);
}

/* Takes the pieces' results in order, after running again any that started from a wrong guess. */
static Block join_piece(const Cutter *cutter)
{
    Arena *arena = cutter->arena;
    const Expr *right = expr_logical(arena, true);
    Block block = NO_STATEMENTS, again = NO_STATEMENTS;

    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);

        if (state->passage != GUESSED)
            continue;
        right = expr_binary(arena, OP_AND, right,
                            expr_intrinsic(arena, INTRINSIC_SAME_BITS, LOGICAL_TYPE, 2,
                                           (const Expr *[]){name(cutter, state->kept),
                                                            of_piece(cutter, state->in)}));
        set(cutter, &again, state->scalar, name(cutter, state->kept));
    }
    if (again.count > 0) {
        block_append(arena, &again, run_piece(cutter));
        block_add(
            arena, &block,
            stmt_if(arena, cutter->loop, expr_unary(arena, OP_NOT, right), again, NO_STATEMENTS));
    }
    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);
        const Expr *result = of_piece(cutter, state->out);

        set(cutter, &block, state->kept,
            state->passage == FOLDED ? combine(cutter, state, result) : result);
    }
    return block;
}

static Block run_pieces(const Cutter *cutter)
{
    Block block = NO_STATEMENTS;
    Stmt *run = has(cutter, GUESSED) ? run_from_guesses(cutter, &block)
                                     : each_piece(cutter, run_piece(cutter));

    block_add(cutter->arena, &block, on_threads(cutter, run));
    if (cutter->states->len > 0)
        block_add(cutter->arena, &block, each_piece(cutter, join_piece(cutter)));
    for (guint i = 0; i < cutter->states->len; i++)
        set(cutter, &block, state_at(cutter, i)->scalar, name(cutter, state_at(cutter, i)->kept));
    return block;
}

static Block run_whole(const Cutter *cutter)
{
    Block block = NO_STATEMENTS;

    set(cutter, &block, cutter->first, cutter->loop->loop.first);
    set(cutter, &block, cutter->last, cutter->loop->loop.last);
    block_add(cutter->arena, &block, outline_call(cutter->arena, cutter->loop, cutter->helper));
    return block;
}

static Helper *piece_helper(const Cutter *cutter, Stmt *marked, const GPtrArray *results,
                            const char *suffix, const char *comment)
{
    const Region *region = cutter->planner->region;
    const char *stem = arena_printf(cutter->arena, "%s_%d_%s", region->unit->name,
                                    span_line(cutter->loop->span), suffix);

    marked->loop.first = name(cutter, cutter->first);
    marked->loop.last = name(cutter, cutter->last);
    return outline(region, cutter->loop, block_of(cutter->arena, marked), results,
                   arena_own(cutter->arena, g_ascii_strdown(stem, -1), g_free), comment);
}

/* Sets where each piece's running values start. Returns the test that no total is too large to
 * trust. */
static const Expr *find_starts(const Cutter *cutter, Block *block)
{
    Arena *arena = cutter->arena;
    GPtrArray *totalled = arena_list(arena);
    Block total = NO_STATEMENTS, record = NO_STATEMENTS, start = NO_STATEMENTS,
          reset = NO_STATEMENTS;
    const Expr *sound = expr_logical(arena, true);

    set_bounds(cutter, &total);
    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);
        const Expr *kept = name(cutter, state->kept);

        if (state->passage != TOTALLED)
            continue;
        g_ptr_array_add(totalled, (Symbol *)state->scalar);
        set(cutter, &total, state->scalar, neutral(cutter, state));
        assign(cutter, &record, of_piece(cutter, state->out), name(cutter, state->scalar));
        assign(cutter, &start, of_piece(cutter, state->in), kept);
        set(cutter, &start, state->kept, combine(cutter, state, of_piece(cutter, state->out)));
        set(cutter, &reset, state->scalar,
            expr_element(arena, state->in, (const Expr *[]){number(cutter, 0)}));
        if (kept->type.base == TYPE_REAL)
            sound = expr_binary(
                arena, OP_AND, sound,
                expr_binary(arena, OP_LT,
                            expr_intrinsic(arena, INTRINSIC_ABS, kept->type, 1, &kept),
                            expr_real(arena, kept->type, kept->type.kind == 8 ? 1e150 : 1e18F)));
    }
    block_add(
        arena, &total,
        outline_call(arena, cutter->loop,
                     piece_helper(cutter, cutter->totals, totalled, "total",
                                  "What the trips from first to last add to a running value.")));
    block_append(arena, &total, record);
    block_add(arena, block, on_threads(cutter, each_piece(cutter, total)));
    block_add(arena, block, each_piece(cutter, start));
    block_append(arena, block, reset);
    return sound;
}

/* With `fixed`, the pieces are the same for any number of threads. */
static Block run_cut(const Cutter *cutter, bool fixed)
{
    Arena *arena = cutter->arena;
    const Expr *trips = name(cutter, cutter->trips), *grain = number(cutter, GRAIN);
    const Expr *most = number(cutter, MOST_PIECES);
    const Expr *wanted = fixed                     ? most
                         : cutter->states->len > 0 ? expr_min(arena, threads(cutter), most)
                                                   : threads(cutter);
    const Expr *grains = shares(cutter, trips, expr_binary(arena, OP_MULTIPLY, grain, wanted));
    const Expr *size = expr_binary(arena, OP_MULTIPLY, grain, grains);
    Block block = NO_STATEMENTS;

    set(cutter, &block, cutter->size,
        fixed ? expr_max(arena, size, number(cutter, SMALLEST_PIECE)) : size);
    set(cutter, &block, cutter->pieces, shares(cutter, trips, name(cutter, cutter->size)));
    for (guint i = 0; i < cutter->states->len; i++)
        set(cutter, &block, state_at(cutter, i)->kept, name(cutter, state_at(cutter, i)->scalar));

    const Expr *sound = has(cutter, TOTALLED) ? find_starts(cutter, &block) : NULL;

    if (sound && sound->kind != EXPR_LOGICAL)
        block_add(arena, &block,
                  stmt_if(arena, cutter->loop, sound, run_pieces(cutter), run_whole(cutter)));
    else
        block_append(arena, &block, run_pieces(cutter));
    return block;
}

/* Returns whether some result depends on where the pieces end. */
static bool add_states(Cutter *cutter, const VectorLoop *vector)
{
    bool rounds = false;

    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Value *carried = vector->trip->carried->pdata[i];
        const Recurrence *recurrence = vector_recurrence(vector, carried);
        const Symbol *scalar = carried->symbol;
        State state = {
            .scalar = scalar,
            .passage = passage_of(vector, carried),
            .operation = recurrence ? recurrence_sole_operation(recurrence) : VALUE_CARRIED,
            .kept = temporary(cutter, arena_printf(cutter->arena, "%s_SO_FAR", scalar->name),
                              scalar->type),
            .out = by_piece(cutter, scalar, "OUT")};

        if (state.passage == TOTALLED || state.passage == GUESSED)
            state.in = by_piece(cutter, scalar, "IN");
        rounds |= recurrence && recurrence->op && !recurrence->exact;
        g_array_append_val(cutter->states, state);
    }
    return rounds;
}

Block pieces_apply(const Planner *planner, const Stmt *loop, Stmt *marked, Stmt *totals,
                   const VectorLoop *vector)
{
    Arena *arena = planner->region->arena;
    Type type = loop->loop.variable->type;
    Cutter cutter = {.arena = arena,
                     .planner = planner,
                     .loop = loop,
                     .totals = totals,
                     .states = arena_array(arena, sizeof(State))};
    GPtrArray *results = arena_list(arena);
    Block block = NO_STATEMENTS;

    cutter.trips = temporary(&cutter, "TRIPS", type);
    cutter.size = temporary(&cutter, "PIECE_SIZE", type);
    cutter.pieces = temporary(&cutter, "PIECES", type);
    cutter.piece = temporary(&cutter, "PIECE", type);
    cutter.first = temporary(&cutter, "FIRST", type);
    cutter.last = temporary(&cutter, "LAST", type);

    bool rounds = add_states(&cutter, vector);

    for (guint i = 0; i < cutter.states->len; i++)
        g_ptr_array_add(results, (Symbol *)state_at(&cutter, i)->scalar);
    cutter.helper =
        piece_helper(&cutter, marked, results, "piece", "The trips from first to last.");

    const Expr *trips = name(&cutter, cutter.trips);
    int64_t enough = GRAIN * (int64_t)ceil(WORTH_THREADS / vector->cycles / GRAIN);
    bool fixed = rounds || has(&cutter, GUESSED);
    const Expr *worthwhile = expr_binary(
        arena, OP_GE, trips, number(&cutter, MAX(enough, fixed ? 4 * SMALLEST_PIECE : 2 * GRAIN)));

    if (!rounds)
        worthwhile = expr_binary(arena, OP_AND, worthwhile,
                                 expr_binary(arena, OP_GT, threads(&cutter), number(&cutter, 1)));
    set(&cutter, &block, cutter.trips, affine_simplify(arena, loop_trips(arena, &loop->loop)));
    block_add(arena, &block,
              stmt_if(arena, loop, worthwhile, run_cut(&cutter, fixed), run_whole(&cutter)));
    if (live_after(planner->region, loop, loop->loop.variable))
        set(&cutter, &block, loop->loop.variable,
            expr_binary(arena, OP_ADD, loop->loop.first,
                        expr_binary(arena, OP_MULTIPLY, expr_max(arena, trips, number(&cutter, 0)),
                                    loop->loop.step)));
    return block;
}
