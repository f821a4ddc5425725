/* Each assignment of a WHERE or a FORALL is complete before the next begins, so each has a nest of
 * its own, and a mask that they could change is saved first. But where no element of a WHERE
 * depends on another, the whole construct is one nest of IFs. */
#include "frontend/semantics/array/masked.h"

#include "frontend/part.h"
#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/counter.h"
#include "frontend/semantics/array/overlap.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/types.h"

typedef struct Clause Clause;
struct Clause {
    enum { CLAUSE_ASSIGNMENT, CLAUSE_POINTING, CLAUSE_WHERE, CLAUSE_FORALL } kind;
    const Statement *statement;
    Assignment assignment; /* of a pointer: its value is the intrinsic that points it */
    Header header;
    Frame header_frame, mask_frame;
    Array mask; /* its element is NULL if a FORALL has none */
    Clause *body, *otherwise, *next;
};

/* ---- Reading ---- */

static Clause *resolve_clause(Scope *scope, const Statement *statement, const Sweep *shape);

/* Those of the body from `*next` on, up to any ELSEWHERE. */
static Clause *resolve_body(Scope *scope, const GPtrArray *body, guint *next, const Sweep *shape)
{
    Clause *first = NULL, **link = &first;

    for (; *next < body->len; ++*next, link = &(*link)->next) {
        const Statement *statement = body->pdata[*next];

        if (statement->kind == STATEMENT_ELSEWHERE)
            break;
        *link = resolve_clause(scope, statement, shape);
    }
    return first;
}

static void require_shape(Scope *scope, const Sweep *shape, const Sweep *given, Span span)
{
    if (given->rank == 0)
        fail(scope, span, "within WHERE, this must be an array");
    require_same_shape(scope, shape, given, span);
}

static void resolve_mask(Scope *scope, Clause *clause, const Syntax *syntax)
{
    Frame outer = frame_open(scope);
    Array mask = resolve_array(scope, syntax);

    if (mask.element->type.base != TYPE_LOGICAL)
        fail(scope, syntax->span, "a mask must be LOGICAL, not %s",
             type_name(scope, mask.element->type));
    if ((mask.shape.rank > 0) != (clause->kind == CLAUSE_WHERE))
        fail(scope, syntax->span,
             mask.shape.rank > 0 ? "the mask of a FORALL must be a scalar"
                                 : "the mask of a WHERE must be an array");
    if (mask.shape.rank > 0)
        mask.element = hoist_scalars(scope, mask.element, NULL);
    clause->mask = mask;
    clause->mask_frame = frame_close(scope, outer);
}

/* `opener` is the WHERE, or an ELSEWHERE with a mask, which is read as a WHERE within an ELSEWHERE.
 */
static Clause *resolve_where(Scope *scope, const Statement *opener, const GPtrArray *body,
                             guint next, const Sweep *shape)
{
    Clause *clause = NEW(scope->scratch, Clause);

    *clause = (Clause){.kind = CLAUSE_WHERE, .statement = opener};
    if (!opener->head || opener->head->next)
        fail(scope, opener->span, "%s takes one mask", opener->keyword);
    resolve_mask(scope, clause, opener->head);
    if (shape)
        require_shape(scope, shape, &clause->mask.shape, opener->head->span);
    shape = &clause->mask.shape;
    clause->body = resolve_body(scope, body, &next, shape);
    const Statement *elsewhere = next < body->len ? body->pdata[next++] : NULL;

    if (elsewhere && elsewhere->broken)
        abandon(scope);
    if (elsewhere && elsewhere->head) {
        clause->otherwise = resolve_where(scope, elsewhere, body, next, shape);
    } else if (elsewhere) {
        clause->otherwise = resolve_body(scope, body, &next, shape);
        if (next < body->len)
            fail(scope, ((const Statement *)body->pdata[next])->span,
                 "this WHERE has had its last ELSEWHERE, the one without a mask");
    }
    return clause;
}

static void resolve_forall(Scope *scope, Clause *clause)
{
    guint hidden = scope->hidden->len, next = 0;
    Frame outer = frame_open(scope);

    clause->kind = CLAUSE_FORALL;
    clause->header = resolve_header(scope, clause->statement);
    clause->header_frame = frame_close(scope, outer);
    if (clause->header.mask)
        resolve_mask(scope, clause, clause->header.mask);
    clause->body = resolve_body(scope, clause->statement->body, &next, NULL);
    scope_reveal(scope, hidden);
}

/* `shape` is that of the mask, within a WHERE. */
static Clause *resolve_clause(Scope *scope, const Statement *statement, const Sweep *shape)
{
    if (statement->broken)
        abandon(scope);
    if (statement->kind == STATEMENT_WHERE)
        return resolve_where(scope, statement, statement->body, 0, shape);
    Clause *clause = NEW(scope->scratch, Clause);

    clause->statement = statement;
    if (statement->kind == STATEMENT_FORALL) {
        resolve_forall(scope, clause);
        return clause;
    }
    if (statement->kind == STATEMENT_POINTER_ASSIGNMENT) {
        Frame outer = frame_open(scope);
        const Expr *call = resolve_pointing(scope, statement).items[0]->value;

        clause->kind = CLAUSE_POINTING;
        clause->assignment = (Assignment){.target = call->operands[0],
                                          .value = call,
                                          .frame = frame_close(scope, outer),
                                          .span = statement->span};
        return clause;
    }
    clause->assignment = resolve_sides(scope, statement);
    if (shape)
        require_shape(scope, shape, &clause->assignment.shape, statement->head->span);
    return clause;
}

/* ---- A WHERE as one nest ---- */

/* Adds the clause and all those within it, in order. */
static void list_clauses(const Clause *clause, GPtrArray *all)
{
    g_ptr_array_add(all, (void *)clause);
    for (const Clause *inner = clause->body; inner; inner = inner->next)
        list_clauses(inner, all);
    for (const Clause *inner = clause->otherwise; inner; inner = inner->next)
        list_clauses(inner, all);
}

static Frame frame_of(const Clause *clause)
{
    return clause->kind == CLAUSE_ASSIGNMENT ? clause->assignment.frame : clause->mask_frame;
}

static bool elements_are_independent(Scope *scope, const GPtrArray *all, const Level *level)
{
    Order order = {0};

    for (guint i = 0; i < all->len; i++) {
        const Expr *target = ((const Clause *)all->pdata[i])->assignment.target;

        for (guint k = 0; target && k < all->len; k++) {
            const Clause *other = all->pdata[k];

            if (k > i && block_reads(frame_of(other).before, target))
                return false;
            if (other->kind == CLAUSE_WHERE) {
                order_add(scope, &order, level, target, other->mask.element);
            } else {
                order_add(scope, &order, level, target, other->assignment.value);
                order_add(scope, &order, level, target, other->assignment.target);
            }
        }
    }
    return order_is_free(&order);
}

static const char *kept_comments(Scope *scope, const Statement *statement)
{
    return statement->comments ? arena_printf(scope->arena, "%s", statement->comments) : NULL;
}

/* The comments before the construct itself are not its to place. */
static Block as_branches(Scope *scope, const Clause *clause, bool nested)
{
    Block block = NO_STATEMENTS;

    for (; clause; clause = clause->next) {
        Stmt *stmt = clause->kind == CLAUSE_WHERE
                         ? stmt_if(scope->arena, NULL, clause->mask.element,
                                   as_branches(scope, clause->body, true),
                                   as_branches(scope, clause->otherwise, true))
                         : assignment_store(scope, &clause->assignment, clause->assignment.target,
                                            clause->assignment.value);

        stmt->span = clause->statement->span;
        stmt->comments = nested ? kept_comments(scope, clause->statement) : NULL;
        block_add(scope->arena, &block, stmt);
    }
    return block;
}

static bool hoist_as_one_nest(Scope *scope, const Clause *where, const GPtrArray *all)
{
    Level level = level_of_sweep(scope, NULL, &where->mask.shape, (Frame){0});
    Span span = where->statement->span;

    if (!elements_are_independent(scope, all, &level))
        return false;
    for (guint i = 0; i < all->len; i++)
        frame_spill(scope, frame_of(all->pdata[i]), span);
    hoist_all(scope, level_nest(scope, &level, 0, as_branches(scope, where, false), span), span);
    return true;
}

/* ---- A nest for each assignment ---- */

static void hoist_clause(Scope *scope, const Clause *clause, const Level *outer,
                         const Guard *guard);

static void hoist_clauses(Scope *scope, const Clause *clause, const Level *outer,
                          const Guard *guard)
{
    for (; clause; clause = clause->next) {
        Frame around = frame_open(scope);

        hoist_clause(scope, clause, outer, guard);
        Block block = frame_statements(scope, frame_close(scope, around));

        block.items[0]->comments = kept_comments(scope, clause->statement);
        hoist_all(scope, block, clause->statement->span);
    }
}

static void hoist_call(Scope *scope, const Level *level, Intrinsic intrinsic, int count,
                       const Expr *const *operands, Span span)
{
    Block call = block_of(scope->arena, memory_statement(scope, intrinsic, count, operands));

    hoist_all(scope, level_nest(scope, level, 0, call, span), span);
}

/* There are no arrays of pointers, so where one trip may use a pointer that another changes, the
 * new pointers wait in copies of the structures that hold the old. */
static void hoist_pointing(Scope *scope, const Level *outer, const Assignment *pointing)
{
    Arena *arena = scope->arena;
    const Expr *call = pointing->value, *pointer = pointing->target;
    const Expr **operands = arena_copy(arena, call->operands, call->count * sizeof(Expr *));
    GPtrArray *targets = arena_list(scope->scratch);
    bool waits = expr_has(call, EXPR_CALL) || !frame_is_empty(pointing->frame);

    g_ptr_array_add(targets, (void *)pointer);
    Level level = {.outer = level_frozen(scope, outer, targets), .frame = pointing->frame};

    for (int i = 1; i < call->count; i++)
        waits |= operands[i] && expr_reads(operands[i], pointer);
    if (waits && pointer->symbol->part) {
        const Expr *copy = level_saved(scope, &level, "COPY", expr_parent(arena, pointer));

        operands[0] =
            expr_whole(arena, expr_component(arena, copy, pointer->symbol->part->component));
    }
    hoist_call(scope, &level, call->intrinsic, call->count, operands, pointing->span);
    if (operands[0] != pointer)
        hoist_call(scope, &level, INTRINSIC_POINT, 2, (const Expr *[]){pointer, operands[0]},
                   pointing->span);
}

/* A lone assignment can tell by itself whether it changes its bounds and masks. */
static const Level *kept(Scope *scope, Level *level, const GPtrArray *all, bool once)
{
    GPtrArray *targets = arena_list(scope->scratch);

    for (guint i = 0; i < all->len; i++)
        if (((const Clause *)all->pdata[i])->assignment.target)
            g_ptr_array_add(targets, (void *)((const Clause *)all->pdata[i])->assignment.target);
    if (once) {
        frame_spill(scope, level->frame, ((const Clause *)all->pdata[0])->statement->span);
        level->frame = (Frame){0};
    }
    return targets->len > 1 || !frame_is_empty(level->frame) ? level_frozen(scope, level, targets)
                                                             : level;
}

static const Loop *in_storage_order(Scope *scope, const Clause *forall, const GPtrArray *all)
{
    Block stores = NO_STATEMENTS;

    for (guint i = 0; i < all->len; i++) {
        const Expr *target = ((const Clause *)all->pdata[i])->assignment.target;

        if (target)
            block_append(scope->arena, &stores, block_assigning(scope, target, target));
    }
    order_counters(forall->header, stores);
    return forall->header.loops;
}

static void hoist_clause(Scope *scope, const Clause *clause, const Level *outer, const Guard *guard)
{
    GPtrArray *all = arena_list(scope->scratch);

    list_clauses(clause, all);
    if (clause->kind == CLAUSE_ASSIGNMENT) {
        hoist_assignment(scope, outer, guard, clause->assignment);
    } else if (clause->kind == CLAUSE_POINTING) {
        hoist_pointing(scope, outer, &clause->assignment);
    } else if (clause->kind == CLAUSE_FORALL) {
        Level indices = {.outer = outer,
                         .frame = clause->header_frame,
                         .rank = clause->header.rank,
                         .loops = in_storage_order(scope, clause, all)};
        Level masked = {.outer = kept(scope, &indices, all, !outer),
                        .frame = clause->mask_frame,
                        .guard = guard_within(scope, NULL, clause->mask.element)};

        hoist_clauses(scope, clause->body, kept(scope, &masked, all, false), NULL);
    } else if (outer || guard || !hoist_as_one_nest(scope, clause, all)) {
        Level level = level_of_sweep(scope, outer, &clause->mask.shape, clause->mask_frame);

        level.guard = guard_within(scope, guard, clause->mask.element);
        guard = kept(scope, &level, all, !outer)->guard;
        hoist_clauses(scope, clause->body, outer, guard);
        hoist_clauses(
            scope, clause->otherwise, outer,
            guard_within(scope, guard->outer, expr_unary(scope->arena, OP_NOT, guard->condition)));
    }
}

Block resolve_masked(Scope *scope, const Statement *statement)
{
    const Clause *clause = resolve_clause(scope, statement, NULL);
    Frame outer = frame_open(scope);

    hoist_clause(scope, clause, NULL, NULL);
    return frame_statements(scope, frame_close(scope, outer));
}
