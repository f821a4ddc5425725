/* Node splitting: a copy at the top of the trip takes the read out of a cycle of dependences.
 *
 *     DO I = 1, N                    DO I = 1, N
 *       U(I) = V(I) + W(I)      =>     U_OLD_X(I) = U(I+1)
 *       Y(I) = U(I) + U(I+1)           U(I) = V(I) + W(I)
 *                                      Y(I) = U(I) + U_OLD_X(I) */
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loop/expand.h"
#include "transforms/loop/statements.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

static bool is_backward_antidependence(const StatementEdge *edge)
{
    const Expr *read = edge->dep->source->expr;

    return edge->dep->kind == DEP_ANTI && edge_runs_backward(edge) && read &&
           read->kind == EXPR_ELEMENT && read->type.base != TYPE_CHARACTER;
}

/* Whether the read gives the same value at the top of the trip, and may be made there. */
static Verdict check_read(Arena *arena, const Stmt *loop, const GArray *edges, const Access *read)
{
    const GPtrArray *written = variables_written(arena, loop->loop.body);
    const char *text = fortran_expr(arena, read->expr);

    if (!element_is_fixed(read->expr, written))
        return decline(arena, read->expr->span, "the trip computes a subscript of %s", text);
    if (!block_always_accesses(arena, loop->loop.body, read->expr))
        return decline(arena, read->expr->span, "not every trip reads %s", text);
    for (guint i = 0; i < edges->len; i++) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);
        const Access *sink = edge->dep->sink;

        if (edge->dep->kind == DEP_TRUE && edge->within && sink->stmt == read->stmt &&
            expr_equal(sink->expr, read->expr))
            return decline(arena, read->expr->span, "the same trip may store %s first", text);
    }
    return allow();
}

/* Adds the reads to copy, of Access. Where there are none, says why. */
static Verdict find_reads(const Region *region, const Stmt *loop, GPtrArray *reads)
{
    Arena *arena = region->arena;
    const GArray *edges = statement_edges(region, loop);
    Verdict refusal = decline(arena, loop->span, "no antidependence on an array runs backward");

    for (guint i = 0; i < edges->len; i++) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);

        if (!is_backward_antidependence(edge))
            continue;
        refusal = check_read(arena, loop, edges, edge->dep->source);
        if (refusal.allowed)
            list_include(reads, edge->dep->source);
    }
    return reads->len > 0 ? allow() : refusal;
}

Verdict temporaries_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain(region, loop);

    return verdict.allowed ? find_reads(region, loop, arena_list(region->arena)) : verdict;
}

typedef struct {
    Arena *arena;
    GPtrArray *reads, *copies; /* of Access, and the Symbol that stands for each */
    const Stmt *stmt;
} Copies;

static const Expr *use_copy(const Expr *expr, void *data)
{
    const Copies *copies = data;

    for (guint i = 0; i < copies->reads->len; i++) {
        const Access *read = copies->reads->pdata[i];

        if (read->stmt == copies->stmt && expr_equal(read->expr, expr))
            return expr_name(copies->arena, copies->copies->pdata[i]);
    }
    return NULL;
}

static void add_with_copies(Copies *copies, Block block, Block *result)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = copies->stmt = block.items[i];
        Stmt *made = stmt_rewrite(copies->arena, stmt, use_copy, copies);

        if (stmt->kind == STMT_ASSIGN)
            made->assign.target = stmt->assign.target;
        for (int j = 0; stmt_block(stmt, j); j++) {
            *stmt_block(made, j) = NO_STATEMENTS;
            add_with_copies(copies, *stmt_block(stmt, j), stmt_block(made, j));
        }
        block_add(copies->arena, result, made);
    }
}

/* The new body. Adds its temporaries to `scalars`. */
static Block body_with_copies(const Region *region, const Stmt *loop, GPtrArray *scalars)
{
    Arena *arena = region->arena;
    Copies copies = {arena, arena_list(arena), scalars, NULL};
    Block body = NO_STATEMENTS;

    find_reads(region, loop, copies.reads);
    for (guint i = 0; i < copies.reads->len; i++) {
        const Access *read = copies.reads->pdata[i];
        Symbol *copy =
            unit_temporary(arena, region->unit, arena_printf(arena, "%s_OLD", read->variable->name),
                           read->expr->type);

        copy->value = read->expr;
        g_ptr_array_add(scalars, copy);
        block_add(arena, &body, stmt_set(arena, read->stmt, copy, read->expr));
    }
    add_with_copies(&copies, loop->loop.body, &body);
    return body;
}

void temporaries_apply(Region *region, Stmt *loop)
{
    GPtrArray *scalars = arena_list(region->arena);
    Block body = body_with_copies(region, loop, scalars);

    region_replace(region, loop, loop_expanded(region, loop, body, scalars), "temporaries");
}

void temporaries_apply_in_scalars(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = body_with_copies(region, loop, arena_list(arena));

    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, body)), "temporaries");
}
