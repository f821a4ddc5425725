/* Keeping threads together across a time loop (O'Boyle and Bodin; Tseng). Every thread runs the
 * loop itself and its scalar statements, on scalars of its own. A sweep then costs one barrier,
 * where a fork and a join cost two.
 *
 *     DO STEP = 1, N                       IF (every sweep is worth threads) THEN
 *        IF (it is worth threads)             PARALLEL
 *           DO PART, on threads     to           DO STEP = 1, N
 *        A(1,1) = ...                               DO PART, shared out
 *        IF (ERROR .LT. EPS) EXIT                   SINGLE: A(1,1) = ...
 *                                                   IF (ERROR .LT. EPS) EXIT
 *                                          ELSE the loop as it was                */
#include "transforms/nest/together.h"

#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"
#include "transforms/marks.h"
#include "transforms/nest/variables.h"

typedef struct {
    Region *region;
    Arena *arena;
    GPtrArray *changes; /* of Symbol: what the loop writes */
    GPtrArray *tests;   /* of Expr: under these, every sweep is shared out */
    GPtrArray *choices; /* of Stmt: the IFs that make those tests */
    const Expr *size;   /* holds the number of threads, which they cannot ask for themselves */
    GPtrArray *pending; /* of Symbol: arrays that a slower thread may still have to read */
    int forks, barriers;
    bool failed;
} Team;

static bool is_fork(const Stmt *stmt)
{
    return stmt->kind == STMT_DO && stmt->loop.marks && stmt->loop.marks->threads;
}

static bool holds_fork(Block block)
{
    return block_find(block, is_fork) != NULL;
}

static Stmt *construct(Arena *arena, OpenMpKind kind, Block body)
{
    Stmt *stmt = stmt_openmp(arena, kind, body);

    stmt->openmp->planned = true;
    return stmt;
}

/* ---- Barriers ---- */

/* Adds a construct that stores into arrays, and that ends in a barrier. */
static OpenMp *add_storing(Team *team, Block *block, OpenMpKind kind, Block body)
{
    Arena *arena = team->arena;
    const GPtrArray *written = variables_written(arena, body);
    Stmt *stmt = construct(arena, kind, body);
    bool overtakes = false;

    for (guint i = 0; i < team->pending->len; i++)
        overtakes |= !expr_is_invariant(expr_name(arena, team->pending->pdata[i]), written);
    if (overtakes)
        block_add(arena, block, construct(arena, OPENMP_BARRIER, NO_STATEMENTS));
    block_add(arena, block, stmt);
    team->barriers += 1 + overtakes;
    team->pending = arena_list(arena);
    return stmt->openmp;
}

/* A scalar that is not private to the fork is one that its threads hand on, and have to share. */
static void add_fork(Team *team, Block *block, Stmt *fork)
{
    Arena *arena = team->arena;
    const Loop *loop = &fork->loop;
    OpenMp *parts = add_storing(team, block, OPENMP_DO, loop->body);

    parts->clauses = marks_schedule(loop->marks);
    parts->part = loop->variable;
    parts->count = expr_plus(arena, loop->last, 1);
    parts->privates = loop->marks->privates;
    team->forks++;
    team->failed |= !expr_is_integer(loop->first, 0) || loop->marks->worthwhile;

    const GPtrArray *scalars = scalars_written(arena, loop->body);

    for (guint i = 0; i < scalars->len; i++)
        team->failed |= !list_has(parts->privates, scalars->pdata[i]) &&
                        live_after(team->region, fork, scalars->pdata[i]);
}

/* The other threads would miss a scalar that it leaves, or a branch that it takes. */
static void add_single(Team *team, Block *block, Stmt *stmt)
{
    Arena *arena = team->arena;
    Block own = block_of(arena, stmt);
    const GPtrArray *scalars = scalars_written(arena, own);
    const Stmt *last = block->count > 0 ? block->items[block->count - 1] : NULL;

    for (guint i = 0; i < scalars->len; i++)
        team->failed |= live_after(team->region, stmt, scalars->pdata[i]);
    team->failed |= block_has(own, STMT_EXIT);
    if (last && last->kind == STMT_OPENMP && last->openmp->kind == OPENMP_SINGLE)
        block_add(arena, &last->openmp->body, stmt);
    else
        add_storing(team, block, OPENMP_SINGLE, own);
}

/* ---- Statements ---- */

static const Expr *read_size(const Expr *expr, void *team)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_THREADS
               ? ((const Team *)team)->size
               : NULL;
}

static void note_read(const Access *access, void *data)
{
    const Team *team = data;

    if (access->variable->rank > 0)
        list_include(team->pending, access->variable);
}

static void add_statements(Team *team, Block *block, Block statements);

/* What is pending at the end of one trip is so at the start of the next, and after an EXIT. */
static Stmt *shared_loop(Team *team, const Stmt *loop)
{
    Arena *arena = team->arena;
    Stmt *copy = stmt_rewrite(arena, loop, read_size, team);
    Block *body = stmt_block(copy, 0);

    stmt_walk_accesses(loop, note_read, team);

    Team first_trip = *team;

    first_trip.pending = arena_list(arena);
    add_statements(&first_trip, &(Block){0}, *body);
    list_include_all(team->pending, first_trip.pending);

    GPtrArray *before = team->pending;

    team->pending = arena_list(arena);
    list_include_all(team->pending, before);
    *body = NO_STATEMENTS;
    add_statements(team, body, *stmt_block(loop, 0));
    list_include_all(team->pending, before);
    if (block_has(*body, STMT_EXIT))
        block_walk_accesses(*body, note_read, team);
    return copy;
}

/* The test of an IF that forks is made once, for the whole loop. It may read the scalar that the
 * statement before it sets. */
static void take_branch(Team *team, Block *block, const Stmt *stmt, const Stmt *previous)
{
    const Expr *test = stmt->branch.condition;

    if (previous && previous->kind == STMT_ASSIGN && previous->assign.target->kind == EXPR_NAME)
        test = expr_substitute(team->arena, test, previous->assign.target->symbol,
                               previous->assign.value);
    team->failed |= !expr_is_invariant(test, team->changes) || !expr_is_harmless(test);
    tests_include(team->tests, test);
    list_include(team->choices, stmt);
    add_statements(team, block, stmt->branch.then);
}

/* Its local arrays become those of the loop, for the threads to share. */
static void take_helper(Team *team, Block *block, const Helper *helper)
{
    for (guint i = 0; i < helper->locals->len; i++)
        team->failed |= symbol_elements(helper->locals->pdata[i]) < 0;
    add_statements(team, block, helper->body);
}

static void add_statements(Team *team, Block *block, Block statements)
{
    Arena *arena = team->arena;

    for (int i = 0; i < statements.count; i++) {
        Stmt *stmt = statements.items[i];
        Block own = block_slice(statements, i, i + 1);

        if (is_fork(stmt)) {
            add_fork(team, block, stmt);
        } else if (holds_fork(own)) {
            if (stmt->kind == STMT_DO)
                block_add(arena, block, shared_loop(team, stmt));
            else if (stmt->kind == STMT_IF)
                take_branch(team, block, stmt, i > 0 ? statements.items[i - 1] : NULL);
            else if (stmt->kind == STMT_HELPER)
                take_helper(team, block, stmt->helper);
            else
                team->failed = true;
        } else if (variables_written(arena, own)->len > scalars_written(arena, own)->len) {
            add_single(team, block, stmt);
        } else {
            block_walk_accesses(own, note_read, team);
            block_add(arena, block,
                      stmt->kind == STMT_ASSIGN ? stmt_rewrite(arena, stmt, read_size, team)
                                                : stmt);
        }
    }
}

/* ---- The region ---- */

static const Expr *relay(const Team *team, const Symbol *scalar, const char *suffix)
{
    Arena *arena = team->arena;

    return expr_name(arena, unit_temporary(arena, team->region->unit,
                                           arena_printf(arena, "%s%s", scalar->name, suffix),
                                           scalar->type));
}

/* Each thread's scalars start from the loop's, and the first thread's are handed on. */
static Block parallel_region(const Team *team, const Stmt *loop, Stmt *shared)
{
    Arena *arena = team->arena;
    Block before = NO_STATEMENTS, body = NO_STATEMENTS, leaving = NO_STATEMENTS,
          after = NO_STATEMENTS;
    GPtrArray *scalars = scalars_written(arena, block_of(arena, shared));

    if (read_before_written(block_of(arena, shared), team->size->symbol))
        block_add(arena, &before, stmt_assign(arena, NULL, team->size, expr_threads(arena)));
    for (guint i = 0; i < scalars->len; i++) {
        const Expr *name = expr_name(arena, scalars->pdata[i]);
        bool live = live_after(team->region, loop, name->symbol);

        if (live || read_before_written(block_of(arena, shared), name->symbol)) {
            const Expr *first = relay(team, name->symbol, "_FIRST");

            block_add(arena, &before, stmt_assign(arena, NULL, first, name));
            block_add(arena, &body, stmt_assign(arena, NULL, name, first));
        }
        if (live) {
            const Expr *last = relay(team, name->symbol, "_LAST");

            block_add(arena, &leaving, stmt_assign(arena, NULL, last, name));
            block_add(arena, &after, stmt_assign(arena, NULL, name, last));
        }
    }
    block_add(arena, &body, shared);
    if (leaving.count > 0)
        block_add(arena, &body, construct(arena, OPENMP_MASTER, leaving));

    Stmt *parallel = construct(arena, OPENMP_PARALLEL, body);

    parallel->openmp->privates = scalars;
    block_add(arena, &before, parallel);
    block_append(arena, &before, after);
    return before;
}

/* If all the IFs make one test, it has failed where the loop runs as it was. */
static void drop_forks(const Team *team)
{
    const Stmt *const *choices = (const Stmt *const *)team->choices->pdata;

    for (guint i = 0; i < team->choices->len; i++)
        if (!expr_equal(choices[i]->branch.condition, choices[0]->branch.condition) ||
            !expr_is_invariant(choices[i]->branch.condition, team->changes) ||
            holds_fork(choices[i]->branch.otherwise))
            return;
    for (guint i = 0; i < team->choices->len; i++)
        if (block_contains(team->region->body, choices[i]))
            region_replace(team->region, choices[i], choices[i]->branch.otherwise, NULL);
}

static bool keep_together(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Block own = block_of(arena, loop);

    if (block_calls(own) || block_has(own, STMT_CYCLE) || block_has(own, STMT_OPENMP))
        return false;

    Checkpoint *start = region_checkpoint(region);
    Team team = {.region = region,
                 .arena = arena,
                 .changes = loop_changes(arena, loop),
                 .tests = arena_list(arena),
                 .choices = arena_list(arena),
                 .size =
                     expr_name(arena, unit_temporary(arena, region->unit, "TEAM", INTEGER_TYPE)),
                 .pending = arena_list(arena)};
    Stmt *shared = shared_loop(&team, loop);
    const Expr *test = tests_joined(arena, expr_logical(arena, true), team.tests);

    if (team.failed || team.barriers >= 2 * team.forks) {
        region_roll_back(region, start);
        return false;
    }
    region_replace(region, loop,
                   block_if(arena, loop, test, parallel_region(&team, loop, shared), own),
                   loop->origin ? "team" : NULL);
    drop_forks(&team);
    return true;
}

void keep_threads_together(Region *region, Block block)
{
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];

        if (is_fork(stmt) || stmt->kind == STMT_HELPER ||
            !holds_fork(block_slice(block, i, i + 1)) ||
            (stmt->kind == STMT_DO && keep_together(region, stmt)))
            continue;
        for (int k = 0; stmt_block(stmt, k); k++)
            keep_threads_together(region, *stmt_block(stmt, k));
    }
}
