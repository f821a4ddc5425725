/* Scalar replacement (Callahan, Carr and Kennedy, 1990): values that flow through an array from
 * one trip to a later one are carried in scalars, as is an element that the loop does not move.
 *
 *     DO I = 2, N                          IF (N >= 2) THEN
 *       X(I) = A(I)*X(I-1) + D(I)    =>      X1 = X(1)
 *                                            DO I = 2, N
 *                                              X0 = A(I)*X1 + D(I)
 *                                              X(I) = X0
 *                                              X1 = X0
 *
 * Every element that the result loads is one that the source touches, or lies between two such. */
#include "analysis/affine.h"
#include "analysis/dependence.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loop/exists.h"
#include "transforms/loop/transforms.h"
#include "transforms/loop/trim.h"
#include "transforms/loops.h"

enum { FARTHEST = 8 };

/* The references that follow one store through its array, each some trips behind it. */
typedef struct {
    Arena *arena;
    const Stmt *loop;
    const Expr *store;
    const Expr **strides; /* by how much each subscript grows in a trip */
    int moving;           /* a dimension in which it does; -1 if the element is fixed */
    int depth;            /* how far behind the last read is */
    bool load_first;      /* a trip begins by loading the element that it may store */
    bool peel;            /* only after `depth` trips are the elements behind known to exist */
    bool trim;            /* and only between the first store and the last */
    const Expr *scalars[FARTHEST + 1];
} Stream;

/* The element that `behind` trips earlier was the store's. */
static const Expr *element_behind(Arena *arena, const Stream *stream, int64_t behind)
{
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, stream->store->count);

    for (int i = 0; i < stream->store->count; i++) {
        const Expr *back = expr_binary(
            arena, OP_MULTIPLY, expr_integer(arena, INTEGER_TYPE, behind), stream->strides[i]);

        subscripts[i] = integer_binary(arena, OP_SUBTRACT, stream->store->operands[i], back);
    }
    return expr_element(arena, stream->store->symbol, subscripts);
}

/* Whether `expr` is in the stream, and if so how many trips behind the store; ahead is negative. */
static bool stream_has(const Stream *stream, const Expr *expr, int *behind)
{
    int moving = stream->moving, low = moving < 0 ? 0 : -FARTHEST, high = -low;
    int64_t stride = 0, gap = 0;

    if (!expr || expr->kind != EXPR_ELEMENT || expr->symbol != stream->store->symbol)
        return false;
    if (moving >= 0 && expr_integer_value(stream->strides[moving], &stride)) {
        if (!affine_difference(stream->arena, stream->store->operands[moving],
                               expr->operands[moving], &gap) ||
            ABS(gap / stride) > FARTHEST)
            return false;
        low = high = (int)(gap / stride);
    }

    g_autoptr(Arena) scratch = arena_new();

    for (*behind = low; *behind <= high; ++*behind)
        if (same_element(scratch, element_behind(scratch, stream, *behind), expr))
            return true;
    return false;
}

/* NULL unless the subscripts are linear in the DO variable and otherwise invariant. */
static Stream *stream_new(Arena *arena, const Stmt *loop, const Expr *store,
                          const GPtrArray *written)
{
    Stream *stream = NEW(arena, Stream);
    int64_t stride = 0;

    *stream = (Stream){.arena = arena, .loop = loop, .store = store, .moving = -1};
    stream->strides = NEW_ARRAY(arena, const Expr *, store->count);
    for (int i = 0; i < store->count; i++) {
        const Expr *slope = affine_slope(arena, store->operands[i], loop->loop.variable);

        if (!slope || !expr_is_invariant(store->operands[i], written))
            return NULL;
        stream->strides[i] = integer_binary(arena, OP_MULTIPLY, slope, loop->loop.step);
        if (expr_integer_value(slope, &stride) ? stride != 0 : stream->moving < 0)
            stream->moving = i;
    }
    return stream;
}

/* That the store moves at all, which a stride known only at run time need not. */
static const Expr *moves(const Stream *stream)
{
    Arena *arena = stream->arena;
    const Expr *slope =
        affine_slope(arena, stream->store->operands[stream->moving], stream->loop->loop.variable);

    return integer_binary(arena, OP_NE, slope, expr_integer(arena, INTEGER_TYPE, 0));
}

/* ---- Rewriting a trip ---- */

typedef struct {
    Stream *stream;
    bool may, must; /* the store has been made in this trip */
    bool unsure;    /* something read the element when that was in doubt */
} Trip;

static const Expr *read_scalar(const Expr *expr, void *data)
{
    Trip *trip = data;
    const Stream *stream = trip->stream;
    int behind = 0;

    if (!stream_has(stream, expr, &behind) || behind < 0)
        return NULL;
    if (behind > 0 || stream->moving < 0 || stream->load_first || trip->must)
        return stream->scalars[behind];
    trip->unsure |= trip->may;
    return NULL;
}

static void add_assignment(Trip *trip, const Stmt *stmt, Block *result)
{
    const Stream *stream = trip->stream;
    Arena *arena = stream->arena;
    const Expr *target = stmt->assign.target;
    Stmt *made = stmt_rewrite(arena, stmt, NULL, NULL);
    int behind = 0;

    made->assign.value = expr_rewrite(arena, stmt->assign.value, read_scalar, trip);
    made->assign.target = expr_rewrite_operands(arena, target, read_scalar, trip);
    block_add(arena, result, made);
    if (!stream_has(stream, target, &behind) || behind < 0 || behind > stream->depth)
        return;
    if (behind == 0)
        trip->may = trip->must = true;
    made->assign.target = stream->scalars[behind];
    if (stream->moving >= 0)
        block_add(arena, result, stmt_assign(arena, stmt, target, stream->scalars[behind]));
}

static Block with_scalars(Trip *trip, Block block)
{
    Arena *arena = trip->stream->arena;
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        if (block.items[i]->kind == STMT_ASSIGN) {
            add_assignment(trip, block.items[i], &result);
            continue;
        }

        Stmt *made = stmt_rewrite(arena, block.items[i], read_scalar, trip);
        Trip before = *trip;

        trip->must |= made->kind == STMT_IF;
        for (int j = 0; stmt_block(made, j); j++) {
            Trip arm = before;

            *stmt_block(made, j) = with_scalars(&arm, *stmt_block(made, j));
            trip->may |= arm.may;
            trip->must &= arm.must;
            trip->unsure |= arm.unsure;
        }
        block_add(arena, &result, made);
    }
    return result;
}

/* A rehearsal of the rewrite, with elements standing in for the scalars. */
static Trip follow_trip(Stream *stream)
{
    Trip trip = {.stream = stream};

    for (int behind = 0; behind <= stream->depth; behind++)
        stream->scalars[behind] = stream->store;
    with_scalars(&trip, stream->loop->loop.body);
    return trip;
}

/* ---- Finding the streams ---- */

/* Nothing else may store in the stream's elements, nor read a fixed one, whose store is put off. */
static Verdict check_undisturbed(const Region *region, const Stream *stream, const GArray *accesses)
{
    Arena *arena = region->arena;
    const Symbol *array = stream->store->symbol;
    bool others = false;
    int behind = 0;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable != array && variables_overlap(access->variable, array))
            return decline(arena, access->stmt->span, "%s shares storage with %s",
                           access->variable->name, array->name);
        others |= access->variable == array && (access->write || stream->moving < 0) &&
                  !stream_has(stream, access->expr, &behind);
    }

    const GPtrArray *edges =
        others ? dependences_of(region, stream->loop, DEPS_ARRAYS)->edges : arena_list(arena);

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];
        bool from = stream_has(stream, dep->source->expr, &behind);
        const Access *other = from ? dep->sink : dep->source;

        if (from != stream_has(stream, dep->sink->expr, &behind) &&
            (other->write || stream->moving < 0))
            return decline(arena, other->stmt->span, "%s is in the way", dep_describe(arena, dep));
    }
    return allow();
}

static bool always_accessed(const Stream *stream, int nearest, int farthest)
{
    g_autoptr(Arena) scratch = arena_new();

    for (int behind = nearest; behind <= farthest; behind++)
        if (block_always_accesses(scratch, stream->loop->loop.body,
                                  element_behind(scratch, stream, behind)))
            return true;
    return false;
}

static bool can_load_ahead(const Region *region, Stream *stream)
{
    if (always_accessed(stream, 0, 0) ||
        (stream->moving < 0 && element_exists(region, stream->loop, stream->store)))
        return true;

    const Stmt *branch = trim_branch(region, stream->loop);

    stream->trim =
        branch && block_always_accesses(region->arena, branch->branch.then, stream->store);
    return stream->trim;
}

/* Settles how the stream's scalars get their values. */
static Verdict check_stream(const Region *region, Stream *stream, const GArray *accesses)
{
    Arena *arena = region->arena;
    const Expr *store = stream->store;
    int behind = 0;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!access->write && stream_has(stream, access->expr, &behind))
            stream->depth = MAX(stream->depth, behind);
    }
    if (stream->moving >= 0 && stream->depth == 0)
        return decline(arena, store->span, "no later trip within %d reads %s", FARTHEST,
                       fortran_expr(arena, store));

    Trip trip = follow_trip(stream);

    if (!can_load_ahead(region, stream))
        return decline(arena, store->span, "not every trip uses %s, so it cannot be loaded ahead",
                       fortran_expr(arena, store));
    if (stream->moving >= 0 && moves(stream)->kind != EXPR_LOGICAL &&
        !region_can_test(region, moves(stream)))
        return decline(arena, store->span, "%s may stand still", fortran_expr(arena, store));
    stream->load_first = stream->moving >= 0 && (trip.unsure || !trip.must);
    stream->peel = stream->moving >= 0 && !always_accessed(stream, stream->depth, FARTHEST);
    return check_undisturbed(region, stream, accesses);
}

static bool is_element_store(const Access *access)
{
    return access->write && access->expr && access->expr->kind == EXPR_ELEMENT &&
           access->expr->type.base != TYPE_CHARACTER;
}

/* Whether the stream's store is the one that reaches each element first, and is the first such
 * among the accesses. */
static bool leads(const Stream *stream, const GArray *accesses, guint place)
{
    int behind = 0;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->write && stream_has(stream, access->expr, &behind) &&
            (behind < 0 || (behind == 0 && i < place)))
            return false;
    }
    return true;
}

/* Adds the streams that can be carried. Where there are none, says why. */
static Verdict find_streams(const Region *region, const Stmt *loop, GPtrArray *streams)
{
    Arena *arena = region->arena;
    const GArray *accesses = accesses_of(arena, loop->loop.body);
    const GPtrArray *written = variables_written(arena, loop->loop.body);
    Verdict refusal = decline(arena, loop->span, "no store has linear subscripts");

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        Stream *stream =
            is_element_store(access) ? stream_new(arena, loop, access->expr, written) : NULL;

        if (!stream || !leads(stream, accesses, i))
            continue;
        refusal = check_stream(region, stream, accesses);
        if (refusal.allowed)
            g_ptr_array_add(streams, stream);
    }
    return streams->len > 0 ? allow() : refusal;
}

Verdict carry_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain(region, loop);

    if (verdict.allowed && !loop_is_innermost(loop))
        return decline(region->arena, loop->span, "the loop holds another loop");
    return verdict.allowed ? find_streams(region, loop, arena_list(region->arena)) : verdict;
}

/* ---- The rewrite ---- */

typedef struct {
    Block before, body, after;
} Parts;

/* Where the loop may never store in the element, that may be a constant, or another statement's to
 * store in: the scalar goes back only if it has changed. */
static void store_back(Region *region, const Stream *stream, bool certain, Parts *parts)
{
    Arena *arena = stream->arena;
    const Expr *scalar = stream->scalars[0];
    Stmt *store = stmt_assign(arena, stream->loop, stream->store, scalar);

    if (!certain) {
        const char *name = arena_printf(arena, "%s_OLD", stream->store->symbol->name);
        const Expr *old = expr_name(arena, unit_temporary(arena, region->unit, name, scalar->type));
        const Expr *same = scalar->type.base == TYPE_INTEGER
                               ? expr_binary(arena, OP_EQ, scalar, old)
                           : scalar->type.base == TYPE_LOGICAL
                               ? expr_binary(arena, OP_EQV, scalar, old)
                               : expr_intrinsic(arena, INTRINSIC_SAME_BITS, LOGICAL_TYPE, 2,
                                                (const Expr *[]){scalar, old});

        block_add(arena, &parts->before, stmt_assign(arena, stream->loop, old, scalar));
        store = stmt_if(arena, stream->loop, expr_unary(arena, OP_NOT, same),
                        block_of(arena, store), NO_STATEMENTS);
    }
    block_add(arena, &parts->after, store);
}

static void carry_stream(Region *region, Stream *stream, const Expr *first, Parts *parts)
{
    Arena *arena = region->arena;
    const Stmt *loop = stream->loop;
    const Expr *const *scalars = stream->scalars;
    Trip trip = {.stream = stream};
    Block body = NO_STATEMENTS;

    for (int behind = 0; behind <= stream->depth; behind++) {
        const char *name = arena_printf(arena, "%s%d", stream->store->symbol->name, behind);
        const Expr *element = expr_substitute(arena, element_behind(arena, stream, behind),
                                              loop->loop.variable, first);
        Symbol *scalar = unit_temporary(arena, region->unit, name, element->type);

        scalar->value = element_behind(arena, stream, behind);
        stream->scalars[behind] = expr_name(arena, scalar);
        if (behind > 0 || stream->moving < 0)
            block_add(arena, &parts->before, stmt_assign(arena, loop, scalars[behind], element));
    }
    if (stream->load_first)
        block_add(arena, &body, stmt_assign(arena, loop, scalars[0], stream->store));
    block_append(arena, &body, with_scalars(&trip, parts->body));
    for (int behind = stream->depth; behind > 0; behind--)
        block_add(arena, &body, stmt_assign(arena, loop, scalars[behind], scalars[behind - 1]));
    parts->body = body;
    if (stream->moving < 0)
        store_back(region, stream, trip.must, parts);
    else if (moves(stream)->kind != EXPR_LOGICAL)
        region_assume(region, moves(stream));
}

/* The first `peeled` trips run as they are written. */
static Block carried(Region *region, const Stmt *loop, const GPtrArray *streams, int peeled)
{
    Arena *arena = region->arena;
    Stmt *rest = loop_with_body(arena, loop, loop->loop.body);
    Parts parts = {.body = loop->loop.body};
    Block result = NO_STATEMENTS;

    rest->loop.first = loop_peel(arena, loop, peeled, &result);
    for (guint i = 0; i < streams->len; i++)
        carry_stream(region, streams->pdata[i], rest->loop.first, &parts);
    rest->loop.body = parts.body;
    block_add(arena, &parts.before, rest);
    block_append(arena, &parts.before, parts.after);
    if (peeled == 0)
        return loop_guarded(region, loop, parts.before);
    block_append(arena, &result,
                 block_if(arena, loop, loop_runs(arena, &rest->loop), parts.before, NO_STATEMENTS));
    loop_add_final_value(region, loop, &result);
    return result;
}

void carry_apply(Region *region, Stmt *loop)
{
    GPtrArray *streams = arena_list(region->arena);
    int peeled = 0;
    bool trim = false;

    find_streams(region, loop, streams);
    for (guint i = 0; i < streams->len; i++) {
        const Stream *stream = streams->pdata[i];

        peeled = MAX(peeled, stream->peel ? stream->depth : 0);
        trim |= stream->trim;
    }
    if (trim)
        loop = loop_trimmed(region, loop);
    region_replace(region, loop, carried(region, loop, streams, peeled), "carry");
}
