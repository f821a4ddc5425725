/* The loop becomes a helper that runs one piece of its trips. Where the pieces matter to the
 * result, their size depends on the trip count alone. */
#include "transforms/vector/pieces.h"

#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "transforms/loops.h"
#include "transforms/outline.h"
#include "transforms/vector/overhang.h"
#include "transforms/vector/passage.h"
#include "transforms/vector/undo.h"

#include <math.h>

enum {
    GRAIN = 256, /* a piece is a multiple of this many trips, and so of every vector step */
    SMALLEST_PIECE = 2048,
    BEYOND_CACHE = 1 << 22, /* trips */
};

typedef struct {
    const Symbol *scalar;
    Passage passage;
    ValueKind operation;    /* by which totals combine */
    const Symbol *kept;     /* its value outside the pieces */
    const Symbol *in, *out; /* by piece */
} State;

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
        return cut_name(cutter, state->kept);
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
    } forms[] = {[VALUE_ADD] = {.op = OP_ADD},
                 [VALUE_MULTIPLY] = {.op = OP_MULTIPLY},
                 [VALUE_MAX] = {.intrinsic = INTRINSIC_MAX},
                 [VALUE_MIN] = {.intrinsic = INTRINSIC_MIN},
                 [VALUE_AND] = {OP_AND, INTRINSIC_IAND},
                 [VALUE_OR] = {OP_OR, INTRINSIC_IOR},
                 [VALUE_XOR] = {OP_NEQV, INTRINSIC_IEOR}};
    const Expr *so_far = cut_name(cutter, state->kept);

    if (state->operation < VALUE_MAX || total->type.base == TYPE_LOGICAL)
        return expr_binary(cutter->arena, forms[state->operation].op, so_far, total);
    return expr_intrinsic(cutter->arena, forms[state->operation].intrinsic, total->type, 2,
                          (const Expr *[]){total, so_far});
}

/* `first` goes ahead of the trips. */
static Block run_piece(const Cutter *cutter, Block first)
{
    Block block = NO_STATEMENTS;

    cut_set_bounds(cutter, &block);
    if (cutter->overhang)
        overhang_hold_back(cutter, &block);
    block_append(cutter->arena, &block, first);
    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);

        if (state->passage == GUESSED)
            cut_assign(cutter, &block, cut_of_piece(cutter, state->in),
                       cut_name(cutter, state->scalar));
        else
            cut_set(cutter, &block, state->scalar,
                    state->passage == FOLDED     ? neutral(cutter, state)
                    : state->passage == TOTALLED ? cut_of_piece(cutter, state->in)
                                                 : cut_name(cutter, state->kept));
    }
    block_add(cutter->arena, &block, outline_call(cutter->arena, cutter->loop, cutter->helper));
    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);

        cut_assign(cutter, &block, cut_of_piece(cutter, state->out),
                   cut_name(cutter, state->scalar));
    }
    return block;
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
    list_include_all(marks->privates, cutter->helper->results);
    loop->loop.marks = marks;
    return loop;
}

/* Each thread takes consecutive pieces, so that only its first starts from a guess. */
static Stmt *run_from_guesses(const Cutter *cutter, Block save, Block *before)
{
    Arena *arena = cutter->arena;
    const Symbol *thread = cut_temporary(cutter, "THREAD", cutter->trips->type);
    const Symbol *team = cut_temporary(cutter, "TEAM", cutter->trips->type);
    const Expr *bounds[2];
    Block body = NO_STATEMENTS;

    cut_set(cutter, before, team, expr_threads(arena));
    for (int end = 0; end < 2; end++) {
        const Expr *rank = expr_plus(arena, cut_name(cutter, thread), end);

        bounds[end] =
            expr_binary(arena, OP_DIVIDE,
                        expr_binary(arena, OP_MULTIPLY, rank, cut_name(cutter, cutter->pieces)),
                        cut_name(cutter, team));
    }
    for (guint i = 0; i < cutter->states->len; i++)
        if (state_at(cutter, i)->passage == GUESSED)
            cut_set(cutter, &body, state_at(cutter, i)->scalar,
                    cut_name(cutter, state_at(cutter, i)->kept));
    if (save.count > 0) /* the first thread makes no guess */
        save = block_of(arena, stmt_if(arena, cutter->loop,
                                       expr_binary(arena, OP_GT, bounds[0], cut_number(cutter, 0)),
                                       save, NO_STATEMENTS));
    block_add(arena, &body,
              cut_count_up(cutter, cutter->piece, bounds[0], bounds[1], run_piece(cutter, save)));
    return cut_count_up(cutter, thread, cut_number(cutter, 0), cut_name(cutter, team), body);
}

static Block take_results(const Cutter *cutter)
{
    Block block = NO_STATEMENTS;

    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);
        const Expr *result = cut_of_piece(cutter, state->out);

        cut_set(cutter, &block, state->kept,
                state->passage == FOLDED ? combine(cutter, state, result) : result);
    }
    return block;
}

/* Takes the pieces' results in order, after running again any that started from a wrong guess. */
static Block join_piece(const Cutter *cutter, Block restore)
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
                                           (const Expr *[]){cut_name(cutter, state->kept),
                                                            cut_of_piece(cutter, state->in)}));
        cut_set(cutter, &again, state->scalar, cut_name(cutter, state->kept));
    }
    if (again.count > 0) {
        block_append(arena, &again, run_piece(cutter, restore));
        block_add(
            arena, &block,
            stmt_if(arena, cutter->loop, expr_unary(arena, OP_NOT, right), again, NO_STATEMENTS));
    }
    block_append(arena, &block, take_results(cutter));
    return block;
}

/* The first state is the extremum, and the last says whether a NaN has been one. */
static Block judge_piece(const Cutter *cutter)
{
    Arena *arena = cutter->arena;
    const State *best = state_at(cutter, 0), *spoilt = state_at(cutter, cutter->states->len - 1);
    const Expr *own = cut_of_piece(cutter, best->out), *so_far = cut_name(cutter, best->kept);
    const Expr *better = expr_binary(arena, cutter->vector->contest->beats, own, so_far);
    const Expr *worse = expr_binary(arena, cutter->vector->contest->beats, so_far, own);
    const Expr *doubt = expr_binary(arena, OP_OR, cut_name(cutter, spoilt->kept),
                                    cut_of_piece(cutter, spoilt->out));
    Block again = run_piece(cutter, NO_STATEMENTS);

    block_append(arena, &again, take_results(cutter));
    doubt = expr_binary(arena, OP_OR, doubt,
                        expr_unary(arena, OP_NOT, expr_binary(arena, OP_OR, better, worse)));
    return block_of(arena, stmt_if(arena, cutter->loop, doubt, again,
                                   block_of(arena, stmt_if(arena, cutter->loop, better,
                                                           take_results(cutter), NO_STATEMENTS))));
}

static Block run_pieces(const Cutter *cutter)
{
    Block block = NO_STATEMENTS;
    Undo undo =
        has(cutter, GUESSED) ? undo_of(cutter, cutter->vector->schedule.overwriting) : (Undo){0};
    Stmt *run = has(cutter, GUESSED) ? run_from_guesses(cutter, undo.save, &block)
                                     : cut_each_piece(cutter, run_piece(cutter, NO_STATEMENTS));
    Block after = cutter->overhang ? overhang_save(cutter, &block) : NO_STATEMENTS;

    block_add(cutter->arena, &block, on_threads(cutter, run));
    block_append(cutter->arena, &block, after);
    if (cutter->states->len > 0)
        block_add(cutter->arena, &block,
                  cut_each_piece(cutter, cutter->spoilt ? judge_piece(cutter)
                                                        : join_piece(cutter, undo.restore)));
    for (guint i = 0; i < cutter->states->len; i++)
        cut_set(cutter, &block, state_at(cutter, i)->scalar,
                cut_name(cutter, state_at(cutter, i)->kept));
    return block;
}

static Block run_whole(const Cutter *cutter)
{
    Block block = NO_STATEMENTS;

    cut_set(cutter, &block, cutter->first, cutter->loop->loop.first);
    cut_set(cutter, &block, cutter->last, cutter->loop->loop.last);
    block_add(cutter->arena, &block, outline_call(cutter->arena, cutter->loop, cutter->helper));
    return block;
}

static Helper *piece_helper(const Cutter *cutter, Stmt *marked, const GPtrArray *results,
                            const char *suffix, const char *comment)
{
    const Region *region = cutter->region;

    marked->loop.first = cut_name(cutter, cutter->first);
    marked->loop.last = cut_name(cutter, cutter->last);
    return outline(region, cutter->loop, block_of(cutter->arena, marked), results,
                   outline_name(region, cutter->loop, suffix), comment);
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

    cut_set_bounds(cutter, &total);
    for (guint i = 0; i < cutter->states->len; i++) {
        const State *state = state_at(cutter, i);
        const Expr *kept = cut_name(cutter, state->kept);

        if (state->passage != TOTALLED)
            continue;
        g_ptr_array_add(totalled, (Symbol *)state->scalar);
        cut_set(cutter, &total, state->scalar, neutral(cutter, state));
        cut_assign(cutter, &record, cut_of_piece(cutter, state->out),
                   cut_name(cutter, state->scalar));
        cut_assign(cutter, &start, cut_of_piece(cutter, state->in), kept);
        cut_set(cutter, &start, state->kept,
                combine(cutter, state, cut_of_piece(cutter, state->out)));
        cut_set(cutter, &reset, state->scalar,
                expr_element(arena, state->in, (const Expr *[]){cut_number(cutter, 0)}));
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
    block_add(arena, block, on_threads(cutter, cut_each_piece(cutter, total)));
    block_add(arena, block, cut_each_piece(cutter, start));
    block_append(arena, block, reset);
    return sound;
}

/* With `fixed`, the pieces are the same for any number of threads. */
static Block run_cut(const Cutter *cutter, bool fixed)
{
    Arena *arena = cutter->arena;
    const Expr *trips = cut_name(cutter, cutter->trips), *grain = cut_number(cutter, GRAIN);
    const Expr *most = cut_number(cutter, MOST_PIECES);
    const Expr *wanted = fixed ? most
                         : cutter->states->len > 0 || cutter->overhang
                             ? expr_min(arena, expr_threads(arena), most)
                             : expr_threads(arena);
    const Expr *grains = expr_ceiling(arena, trips, expr_binary(arena, OP_MULTIPLY, grain, wanted));
    const Expr *size = expr_binary(arena, OP_MULTIPLY, grain, grains);
    Block block = NO_STATEMENTS;

    cut_set(cutter, &block, cutter->size,
            fixed ? expr_max(arena, size, cut_number(cutter, SMALLEST_PIECE)) : size);
    cut_set(cutter, &block, cutter->pieces,
            expr_ceiling(arena, trips, cut_name(cutter, cutter->size)));
    for (guint i = 0; i < cutter->states->len; i++)
        cut_set(cutter, &block, state_at(cutter, i)->kept,
                cut_name(cutter, state_at(cutter, i)->scalar));

    const Expr *sound = cutter->totals ? find_starts(cutter, &block) : NULL;

    if (sound && sound->kind != EXPR_LOGICAL)
        block_add(arena, &block,
                  stmt_if(arena, cutter->loop, sound, run_pieces(cutter), run_whole(cutter)));
    else
        block_append(arena, &block, run_pieces(cutter));
    return block;
}

static void add_state(Cutter *cutter, const Symbol *scalar, Passage passage, ValueKind operation)
{
    State state = {.scalar = scalar,
                   .passage = passage,
                   .operation = operation,
                   .kept =
                       cut_temporary(cutter, arena_printf(cutter->arena, "%s_SO_FAR", scalar->name),
                                     scalar->type),
                   .out = cut_array(cutter, scalar, "OUT", MOST_PIECES)};

    if (passage == TOTALLED || passage == GUESSED)
        state.in = cut_array(cutter, scalar, "IN", MOST_PIECES);
    g_array_append_val(cutter->states, state);
}

static void add_states(Cutter *cutter, const VectorLoop *vector)
{
    const Contest *contest = vector->contest;

    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Value *carried = vector->trip->carried->pdata[i];
        const Recurrence *recurrence = vector_recurrence(vector, carried);

        add_state(cutter, carried->symbol, passage_of(vector, carried),
                  recurrence ? recurrence_sole_operation(recurrence) : VALUE_CARRIED);
    }
    if (!contest)
        return;
    cutter->spoilt = cut_temporary(cutter, "SAW_NAN", LOGICAL_TYPE);
    add_state(cutter, contest->best, CONTESTED, VALUE_CARRIED);
    for (guint i = 0; i < contest->scalars->len; i++)
        if (contest->scalars->pdata[i] != contest->best)
            add_state(cutter, contest->scalars->pdata[i], CONTESTED, VALUE_CARRIED);
    add_state(cutter, cutter->spoilt, CONTESTED, VALUE_CARRIED);
}

Block pieces_apply(const Region *region, const Stmt *loop, Stmt *marked, Stmt *totals,
                   const VectorLoop *vector)
{
    Arena *arena = region->arena;
    Type type = loop->loop.variable->type;
    Cutter cutter = {.arena = arena,
                     .region = region,
                     .loop = loop,
                     .totals = totals,
                     .vector = vector,
                     .overhang = vector->schedule.overhang,
                     .states = arena_array(arena, sizeof(State))};
    GPtrArray *results = arena_list(arena);
    Block block = NO_STATEMENTS;

    cutter.trips = cut_temporary(&cutter, "TRIPS", type);
    cutter.size = cut_temporary(&cutter, "PIECE_SIZE", type);
    cutter.pieces = cut_temporary(&cutter, "PIECES", type);
    cutter.piece = cut_temporary(&cutter, "PIECE", type);
    cutter.first = cut_temporary(&cutter, "FIRST", type);
    cutter.last = cut_temporary(&cutter, "LAST", type);

    add_states(&cutter, vector);
    if (vector->contest) {
        contest_watch(arena, vector->contest, marked, cutter.spoilt);
        cut_set(&cutter, &block, cutter.spoilt, expr_logical(arena, false));
    }
    for (guint i = 0; i < cutter.states->len; i++)
        g_ptr_array_add(results, (Symbol *)state_at(&cutter, i)->scalar);
    cutter.helper =
        piece_helper(&cutter, marked, results, "piece", "The trips from first to last.");

    const Expr *trips = cut_name(&cutter, cutter.trips);
    int64_t enough = GRAIN * (int64_t)ceil(WORTH_THREADS / vector->cycles / GRAIN);
    bool rounds = !vector_is_exact(vector), fixed = rounds || has(&cutter, GUESSED);
    const Expr *worthwhile =
        expr_binary(arena, OP_GE, trips,
                    cut_number(&cutter, MAX(enough, fixed ? 4 * SMALLEST_PIECE : 2 * GRAIN)));

    /* From main memory, the first pass costs as much as a second thread saves. */
    if (!rounds && totals)
        worthwhile = expr_binary(
            arena, OP_AND, worthwhile,
            expr_binary(arena, OP_OR,
                        expr_binary(arena, OP_LT, trips, cut_number(&cutter, BEYOND_CACHE)),
                        expr_binary(arena, OP_GT, expr_threads(arena), cut_number(&cutter, 2))));
    if (cutter.overhang && cutter.overhang->condition)
        worthwhile = expr_binary(arena, OP_AND, worthwhile, cutter.overhang->condition);
    if (!rounds)
        worthwhile =
            expr_binary(arena, OP_AND, worthwhile,
                        expr_binary(arena, OP_GT, expr_threads(arena), cut_number(&cutter, 1)));
    cut_set(&cutter, &block, cutter.trips, affine_simplify(arena, loop_trips(arena, &loop->loop)));

    Helper *shared = outline(region, loop, run_cut(&cutter, fixed), results,
                             outline_name(region, loop, "threads"),
                             "Shares the trips out among threads, in pieces.");

    block_add(arena, &block,
              stmt_if(arena, loop, worthwhile, block_of(arena, outline_call(arena, loop, shared)),
                      run_whole(&cutter)));
    if (live_after(region, loop, loop->loop.variable))
        cut_set(&cutter, &block, loop->loop.variable,
                expr_binary(arena, OP_ADD, loop->loop.first,
                            expr_binary(arena, OP_MULTIPLY,
                                        expr_max(arena, trips, cut_number(&cutter, 0)),
                                        loop->loop.step)));
    return block;
}
