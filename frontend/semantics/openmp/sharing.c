/* The threads share out parts, not trips, so that within a part the loop is still a DO loop, which
 * the planner treats like any other. Trips are numbered from 0, through all the collapsed loops.
 *
 *     !$OMP DO SCHEDULE(DYNAMIC, 8)         for each PART below (N + 7)/8
 *     DO I = 1, N                    ==>        FROM = 8*PART
 *                                               UPTO = MIN(FROM + 8, N)
 *                                               DO I = FROM + 1, UPTO */
#include "frontend/semantics/openmp/sharing.h"

#include "frontend/semantics/constant.h"
#include "frontend/semantics/expression.h"
#include "frontend/walk.h"

#include <string.h>

typedef struct {
    Scope *scope;
    Arena *arena;
    Span span;
    Block before; /* the construct */
    const Expr *trips, *from, *upto;
} Cutter;

static const Expr *number(const Cutter *cutter, int64_t value)
{
    return expr_integer(cutter->arena, LONG_TYPE, value);
}

static const Expr *kept(const Cutter *cutter, Block *block, const char *stem, const Expr *value)
{
    if (expr_is_integer_constant(value))
        return value;

    const Symbol *variable = scope_temporary(cutter->scope, stem, value->type);
    Stmt *stmt = stmt_set(cutter->arena, NULL, variable, value);

    stmt->span = cutter->span;
    block_add(cutter->arena, block, stmt);
    return expr_name(cutter->arena, variable);
}

/* ---- The nest ---- */

static Stmt *only_loop(Block block)
{
    Stmt *found = NULL;

    for (int i = 0; i < block.count; i++) {
        if (block.items[i]->kind == STMT_CONTINUE)
            continue;
        if (found || block.items[i]->kind != STMT_DO)
            return NULL;
        found = block.items[i];
    }
    return found;
}

static void check_bounds(Scope *scope, const GPtrArray *outer, const Stmt *stmt)
{
    const Loop *loop = &stmt->loop;

    if (!loop->variable)
        abandon(scope);
    if (loop->variable->type.base != TYPE_INTEGER)
        fail(scope, stmt->span, "the variable of an OpenMP loop must be an INTEGER");
    for (guint i = 0; i < outer->len; i++) {
        const Symbol *variable = ((const Stmt *)outer->pdata[i])->loop.variable;

        if (expr_mentions(loop->first, variable) || expr_mentions(loop->last, variable) ||
            expr_mentions(loop->step, variable))
            refuse(scope, stmt->span, "collapsed loops whose bounds depend on one another");
    }
}

GPtrArray *collapsed_loops(Scope *scope, const Clauses *clauses, Stmt *loop)
{
    GPtrArray *loops = arena_list(scope->scratch);
    int64_t depth = 1;

    if (clauses->collapse &&
        (!expr_integer_value(resolve_index(scope, clauses->collapse, "COLLAPSE"), &depth) ||
         depth < 1))
        fail(scope, clauses->collapse->span, "COLLAPSE takes a positive constant");
    for (; loops->len < depth; loop = only_loop(loop->loop.body)) {
        if (!loop)
            fail(scope, clauses->span,
                 "this directive needs %" PRId64 " DO loops with nothing between them", depth);
        check_bounds(scope, loops, loop);
        g_ptr_array_add(loops, loop);
    }
    return loops;
}

/* Fixes the loop's bounds before the construct, and returns its trips. */
static const Expr *fix_bounds(Cutter *cutter, Loop *loop)
{
    Arena *arena = cutter->arena;

    loop->first = kept(cutter, &cutter->before, "FIRST", loop->first);
    loop->step = kept(cutter, &cutter->before, "STEP", loop->step);

    Loop wide = {.variable = &(Symbol){.type = LONG_TYPE},
                 .first = expr_convert(arena, LONG_TYPE, loop->first),
                 .last = expr_convert(arena, LONG_TYPE, loop->last),
                 .step = expr_convert(arena, LONG_TYPE, loop->step)};

    return kept(cutter, &cutter->before, "TRIPS",
                expr_max(arena, loop_trips(arena, &wide), number(cutter, 0)));
}

static const Expr *value_at(const Cutter *cutter, const Loop *loop, const Expr *trip)
{
    Arena *arena = cutter->arena;

    return expr_convert(
        arena, loop->variable->type,
        expr_binary(arena, OP_ADD, loop->first, expr_binary(arena, OP_MULTIPLY, trip, loop->step)));
}

/* Each loop makes those of its trips that hold some of the part's. `base` is the number of the
 * first trip under the present ones of the loops around. */
static void restrict_loops(const Cutter *cutter, const GPtrArray *loops, const Expr *const *trips)
{
    Arena *arena = cutter->arena;
    const Expr *base = number(cutter, 0);

    for (guint i = 0; i < loops->len; i++) {
        Loop *loop = &((Stmt *)loops->pdata[i])->loop, whole = *loop;
        const Expr *each = number(cutter, 1);

        for (guint k = i + 1; k < loops->len; k++)
            each = expr_binary(arena, OP_MULTIPLY, each, trips[k]);

        const Expr *first = expr_binary(arena, OP_SUBTRACT, cutter->from, base);
        const Expr *last =
            expr_binary(arena, OP_SUBTRACT, expr_plus(arena, cutter->upto, -1), base);

        first = expr_binary(arena, OP_DIVIDE, first, each);
        last = expr_binary(arena, OP_DIVIDE, last, each);
        if (i > 0) {
            first = expr_max(arena, first, number(cutter, 0));
            last = expr_min(arena, last, expr_plus(arena, trips[i], -1));
        }
        loop->first = value_at(cutter, &whole, first);
        loop->last = value_at(cutter, &whole, last);

        const Expr *made = expr_binary(
            arena, OP_DIVIDE,
            expr_binary(arena, OP_SUBTRACT, expr_name(arena, whole.variable), whole.first),
            whole.step);

        base = expr_binary(
            arena, OP_ADD, base,
            expr_binary(arena, OP_MULTIPLY, expr_convert(arena, LONG_TYPE, made), each));
    }
}

/* ---- Parts ---- */

/* A part for each thread; the first ones are a trip longer, as with gfortran. */
static void cut_evenly(Cutter *cutter, OpenMp *share)
{
    Arena *arena = cutter->arena;
    const Expr *part = expr_name(arena, share->part);

    share->count = kept(cutter, &cutter->before, "THREADS",
                        expr_convert(arena, LONG_TYPE,
                                     expr_intrinsic(arena, INTRINSIC_TEAM, INTEGER_TYPE, 0, NULL)));

    const Expr *each = expr_binary(arena, OP_DIVIDE, cutter->trips, share->count);
    const Expr *rest = expr_intrinsic(arena, INTRINSIC_MOD, LONG_TYPE, 2,
                                      (const Expr *[]){cutter->trips, share->count});

    for (int end = 0; end < 2; end++) {
        const Expr *parts = expr_plus(arena, part, end);

        *(end ? &cutter->upto : &cutter->from) =
            kept(cutter, &share->body, end ? "UPTO" : "FROM",
                 expr_binary(arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, parts, each),
                             expr_min(arena, parts, rest)));
    }
}

static void cut_chunks(Cutter *cutter, const Expr *chunk, OpenMp *share)
{
    Arena *arena = cutter->arena;
    const Expr *part = expr_name(arena, share->part);

    if (expr_is_integer(chunk, 1)) {
        share->count = cutter->trips;
        cutter->from = part;
        cutter->upto = expr_plus(arena, part, 1);
        return;
    }
    chunk = kept(cutter, &cutter->before, "CHUNK", expr_max(arena, chunk, number(cutter, 1)));
    share->count =
        expr_binary(arena, OP_DIVIDE,
                    expr_binary(arena, OP_ADD, cutter->trips, expr_plus(arena, chunk, -1)), chunk);
    cutter->from = kept(cutter, &share->body, "FROM", expr_binary(arena, OP_MULTIPLY, part, chunk));
    cutter->upto =
        kept(cutter, &share->body, "UPTO",
             expr_min(arena, expr_binary(arena, OP_ADD, cutter->from, chunk), cutter->trips));
}

/* An ORDERED loop has a part for each trip, since a part may take but one turn. */
static const char *cut(Cutter *cutter, const Clauses *clauses, OpenMp *share)
{
    Scope *scope = cutter->scope;
    const char *schedule = clauses->schedule ? clauses->schedule : "static";
    const Expr *chunk =
        clauses->chunk ? resolve_index(scope, clauses->chunk, "a chunk size") : NULL;
    int64_t size = 1;

    if (chunk && clauses->ordered && !expr_integer_value(chunk, &size))
        refuse(scope, clauses->chunk->span, "ORDERED loops whose chunk size is not constant");
    if (!chunk && !clauses->ordered && strcmp(schedule, "static") == 0)
        cut_evenly(cutter, share);
    else
        cut_chunks(cutter,
                   chunk && !clauses->ordered ? expr_convert(cutter->arena, LONG_TYPE, chunk)
                                              : number(cutter, 1),
                   share);
    return arena_printf(cutter->arena, "schedule(%s%s)%s", schedule,
                        chunk ? arena_printf(scope->scratch, ", %" PRId64, MAX(size, 1)) : "",
                        clauses->ordered ? " ordered" : "");
}

static void add_if(Arena *arena, Block *block, const Expr *condition, Block then)
{
    if (then.count > 0)
        block_add(arena, block, stmt_if(arena, then.items[0], condition, then, NO_STATEMENTS));
}

Block share_loop(Scope *scope, const Clauses *clauses, Stmt *loop, Block last, OpenMp *share)
{
    Arena *arena = scope->arena;
    const GPtrArray *loops = collapsed_loops(scope, clauses, loop);
    const Expr **trips = NEW_ARRAY(scope->scratch, const Expr *, loops->len);
    Cutter cutter = {scope, arena, clauses->span, .trips = expr_integer(arena, LONG_TYPE, 1)};

    for (guint i = 0; i < loops->len; i++) {
        Loop *control = &((Stmt *)loops->pdata[i])->loop;

        trips[i] = fix_bounds(&cutter, control);
        cutter.trips = expr_binary(arena, OP_MULTIPLY, cutter.trips, trips[i]);
        if (!control->variable->made)
            list_include(share->privates, control->variable);
    }
    share->part = scope_temporary(scope, "PART", LONG_TYPE);
    share->clauses = cut(&cutter, clauses, share);
    restrict_loops(&cutter, loops, trips);

    Block work = NO_STATEMENTS;

    loop->loop.first = kept(&cutter, &work, "FIRST", loop->loop.first);
    loop->loop.last = share->count == cutter.trips ? loop->loop.first
                                                   : kept(&cutter, &work, "LAST", loop->loop.last);
    block_add(arena, &work, loop);
    add_if(arena, &work, expr_binary(arena, OP_EQ, cutter.upto, cutter.trips), last);
    if (loops->len > 1 || last.count > 0)
        add_if(arena, &share->body, expr_binary(arena, OP_LT, cutter.from, cutter.upto), work);
    else
        block_append(arena, &share->body, work);
    return cutter.before;
}

void share_sections(Scope *scope, const GArray *sections, Block last, OpenMp *share)
{
    Arena *arena = scope->arena;
    Stmt *select = stmt_new(arena, STMT_SELECT, NULL);

    share->part = scope_temporary(scope, "SECTION", INTEGER_TYPE);
    share->count = expr_integer(arena, INTEGER_TYPE, sections->len);
    share->clauses = "schedule(dynamic)";
    share->body = block_of(arena, select);
    select->select.selector = expr_name(arena, share->part);
    select->select.count = (int)sections->len;
    select->select.cases = NEW_ARRAY(arena, Case, sections->len);
    for (guint i = 0; i < sections->len; i++) {
        Case *section = &select->select.cases[i];
        const Expr *own = expr_integer(arena, INTEGER_TYPE, i);

        *section = (Case){arena_list(arena), g_array_index(sections, Block, i)};
        g_ptr_array_add(section->ranges, (void *)own);
        g_ptr_array_add(section->ranges, (void *)own);
        if (i + 1 == sections->len)
            block_append(arena, &section->body, last);
    }
}
