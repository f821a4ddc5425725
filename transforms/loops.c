/* What transforms ask of a DO loop, and the pieces from which they build its replacement. */
#include "transforms/loops.h"

#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print.h"
#include "frontend/walk.h"

/* ---- Questions ---- */

static bool find_call(const Expr *expr, void *data)
{
    if (expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_INTRINSIC && !intrinsic_is_pure(expr->intrinsic)))
        *(bool *)data = true;
    return true;
}

bool stmt_calls(const Stmt *stmt)
{
    bool calls = false;

    stmt_walk_exprs(stmt, find_call, &calls);
    return calls;
}

bool block_calls(Block block)
{
    return block_find(block, stmt_calls) != NULL;
}

static bool find_odd_variable(const Expr *expr, void *data)
{
    const char **oddity = data;

    if (!expr_is_reference(expr))
        return true;
    if (expr->symbol->is_volatile)
        *oddity = "uses a VOLATILE variable";
    else if (expr->type.base == TYPE_DERIVED)
        *oddity = "uses a whole structure";
    else if (!variable_is_view(expr->symbol) && symbol_is_through_pointer(expr->symbol))
        *oddity = "uses a POINTER";
    return true;
}

/* What is not plain about a statement that lies `depth` loops within the body; or NULL. */
static const char *irregularity(const Stmt *stmt, int depth, bool exits)
{
    const char *oddity = NULL;

    stmt_walk_exprs(stmt, find_odd_variable, (void *)&oddity);
    if (oddity)
        return oddity;
    if (stmt->label)
        return "holds a label that a branch reaches";
    if (stmt_calls(stmt))
        return "calls a procedure";
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_IF:
    case STMT_SELECT:
    case STMT_DO:
    case STMT_WHILE:
    case STMT_CONTINUE:
        return NULL;
    case STMT_EXIT:
        return stmt->depth < depth + exits ? NULL : "may end early";
    case STMT_CYCLE:
        return stmt->depth < depth ? NULL : "holds a CYCLE";
    case STMT_IO:
        return "does input or output";
    case STMT_OPENMP:
        return "holds an OpenMP directive";
    case STMT_HELPER:
        return "holds a part that is planned already";
    default:
        return "holds a branch";
    }
}

static Verdict check_statements(Arena *arena, Block block, int depth, bool exits)
{
    Verdict verdict = allow();

    for (int i = 0; i < block.count && verdict.allowed; i++) {
        const Stmt *stmt = block.items[i];
        const char *fault = irregularity(stmt, depth, exits);
        bool loop = stmt_is_loop(stmt);

        if (fault)
            return decline(arena, stmt->span, "the loop %s", fault);
        for (int j = 0; stmt_block(stmt, j) && verdict.allowed; j++)
            verdict = check_statements(arena, *stmt_block(stmt, j), depth + loop, exits);
    }
    return verdict;
}

Verdict block_check_plain(Arena *arena, Block block)
{
    return check_statements(arena, block, 0, false);
}

static Verdict check_plain(const Region *region, const Stmt *stmt, bool exits)
{
    Arena *arena = region->arena;
    const Loop *loop = &stmt->loop;
    const Expr *bounds[] = {loop->first, loop->last, loop->step};
    Verdict verdict = check_statements(arena, loop->body, 0, exits);

    if (!verdict.allowed)
        return verdict;
    if (loop->variable->type.base != TYPE_INTEGER || !is_lone_scalar(loop->variable))
        return decline(arena, stmt->span, "%s is not a plain INTEGER", loop->variable->name);

    const GPtrArray *changes = loop_changes(arena, stmt);

    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (!expr_is_invariant(bounds[i], changes))
            return decline(arena, bounds[i]->span, "the bound %s may change while the loop runs",
                           fortran_expr(arena, bounds[i]));
    return verdict;
}

Verdict loop_check_plain(const Region *region, const Stmt *loop)
{
    return check_plain(region, loop, false);
}

Verdict loop_check_plain_or_exits(const Region *region, const Stmt *loop)
{
    return check_plain(region, loop, true);
}

Verdict loop_check_unit_step(const Region *region, const Stmt *loop)
{
    if (!expr_is_integer(loop->loop.step, 1) && !expr_is_integer(loop->loop.step, -1))
        return decline(region->arena, loop->span, "the step is neither 1 nor -1");
    return loop_check_plain(region, loop);
}

bool loop_is_innermost(const Stmt *loop)
{
    return !block_has(loop->loop.body, STMT_DO) && !block_has(loop->loop.body, STMT_WHILE);
}

static void gather_loops(Block block, GPtrArray *loops)
{
    for (int i = 0; i < block.count; i++) {
        for (int j = 0; stmt_block(block.items[i], j); j++)
            gather_loops(*stmt_block(block.items[i], j), loops);
        if (block.items[i]->kind == STMT_DO)
            g_ptr_array_add(loops, block.items[i]);
    }
}

GPtrArray *block_loops(Arena *arena, Block block)
{
    GPtrArray *loops = arena_list(arena);

    gather_loops(block, loops);
    return loops;
}

bool loop_constant_trips(Arena *arena, const Loop *loop, int64_t *trips)
{
    return loop->variable->type.base == TYPE_INTEGER &&
           expr_integer_value(affine_simplify(arena, loop_trips(arena, loop)), trips);
}

const Stmt *loop_counted_by(Arena *arena, Block block, const Symbol *variable)
{
    const GPtrArray *loops = block_loops(arena, block);

    for (guint i = 0; i < loops->len; i++)
        if (((const Stmt *)loops->pdata[i])->loop.variable == variable)
            return loops->pdata[i];
    return NULL;
}

static bool count_statement(Stmt *stmt, void *data)
{
    *(int *)data += stmt->kind != STMT_CONTINUE;
    return true;
}

int block_size(Block block)
{
    int size = 0;

    block_walk(block, count_statement, &size);
    return size;
}

GPtrArray *loop_changes(Arena *arena, const Stmt *loop)
{
    GPtrArray *changes = variables_written(arena, loop->loop.body);

    list_include(changes, loop->loop.variable);
    return changes;
}

bool expr_is_harmless(const Expr *expr)
{
    bool divides = expr_divides(expr) || (expr->kind == EXPR_BINARY && expr->op == OP_POWER);
    int64_t divisor = 0;

    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_SUBSTRING || expr->kind == EXPR_CALL)
        return false;
    if (divides && !(expr_integer_value(expr->operands[1], &divisor) && divisor > 0))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!expr_is_harmless(expr->operands[i]))
            return false;
    return true;
}

bool is_lone_scalar(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->rank == 0 && !symbol->is_volatile &&
           !(symbol->storage && symbol->storage->overlaid) && symbol->type.base != TYPE_DERIVED &&
           (variable_is_view(symbol) || !symbol_may_be_target(symbol));
}

Verdict scalar_check_own(const Region *region, const Stmt *loop, const Symbol *scalar, Block ending)
{
    Arena *arena = region->arena;

    if (!is_lone_scalar(scalar) || read_before_written(loop->loop.body, scalar))
        return blame_variable(scalar, decline(arena, loop->span,
                                              "%s carries a value from one trip to the next",
                                              scalar->name));
    if (live_after(region, loop, scalar) && !always_written(ending, scalar))
        return blame_variable(
            scalar, decline(arena, loop->span, "%s is read after the loop", scalar->name));
    return allow();
}

Verdict scalars_check_own(const Region *region, const Stmt *loop, Block ending)
{
    const GPtrArray *written = variables_written(region->arena, loop->loop.body);
    Verdict verdict = allow();

    for (guint i = 0; verdict.allowed && i < written->len; i++)
        if (((const Symbol *)written->pdata[i])->rank == 0)
            verdict = scalar_check_own(region, loop, written->pdata[i], ending);
    return verdict;
}

/* ---- Expressions ---- */

const Expr *integer_binary(Arena *arena, Operator op, const Expr *left, const Expr *right)
{
    int64_t difference = 0;

    if (!operator_compares(op))
        return affine_simplify(arena, expr_binary(arena, op, left, right));
    if (!affine_difference(arena, left, right, &difference))
        return expr_binary(arena, op, left, right);
    integer_operation(op, difference, 0, &difference);
    return expr_logical(arena, difference != 0);
}

const Expr *loop_runs(Arena *arena, const Loop *loop)
{
    int64_t step = 0;

    if (expr_integer_value(loop->step, &step))
        return integer_binary(arena, step > 0 ? OP_GE : OP_LE, loop->last, loop->first);
    return expr_binary(arena, OP_GT, loop_trips(arena, loop), expr_integer(arena, INTEGER_TYPE, 0));
}

const Expr *loop_value_after(Arena *arena, const Loop *loop, const Expr *trips)
{
    return integer_binary(arena, OP_ADD, loop->first,
                          expr_binary(arena, OP_MULTIPLY, loop->step, trips));
}

const Expr *loop_last_value(Arena *arena, const Loop *loop)
{
    return loop_value_after(arena, loop, expr_plus(arena, loop_trips(arena, loop), -1));
}

const Expr *gather_terms(const Expr *expr, void *arena)
{
    const Expr *made = expr_rewrite_operands(arena, expr, gather_terms, arena);

    return made->type.base == TYPE_INTEGER && !expr_is_reference(made)
               ? affine_simplify(arena, made)
               : made;
}

/* ---- Statements ---- */

Stmt *loop_with_range(Arena *arena, const Stmt *loop, const Expr *first, const Expr *last,
                      Block body)
{
    return stmt_do(arena, loop,
                   (Loop){loop->loop.variable, first, last, loop->loop.step, body,
                          loop->loop.independent, NULL});
}

Stmt *loop_with_body(Arena *arena, const Stmt *loop, Block body)
{
    return loop_with_range(arena, loop, loop->loop.first, loop->loop.last, body);
}

Block block_if(Arena *arena, const Stmt *from, const Expr *condition, Block then, Block otherwise)
{
    if (condition->kind == EXPR_LOGICAL)
        return condition->logical ? then : otherwise;
    if (then.count > 0)
        return block_of(arena, stmt_if(arena, from, condition, then, otherwise));
    if (otherwise.count == 0 && !expr_has(condition, EXPR_CALL))
        return NO_STATEMENTS;
    return block_of(arena, stmt_if(arena, from, expr_unary(arena, OP_NOT, condition), otherwise,
                                   NO_STATEMENTS));
}

static const Expr *fold(const Expr *expr, void *data)
{
    Arena *arena = data;
    const Expr *made = expr_rewrite_operands(arena, expr, fold, data);
    const Expr *const *operands = made->operands;

    if (made->kind == EXPR_INTRINSIC && made->intrinsic == INTRINSIC_MERGE &&
        operands[2]->kind == EXPR_LOGICAL)
        return operands[operands[2]->logical ? 0 : 1];
    if (made->type.base != TYPE_LOGICAL)
        return made;
    if (made->kind == EXPR_PARENS && operands[0]->kind == EXPR_LOGICAL)
        return operands[0];
    if (made->kind == EXPR_UNARY)
        return expr_unary(arena, made->op, operands[0]);
    if (made->kind != EXPR_BINARY)
        return made;
    return operands[0]->type.base == TYPE_INTEGER && !expr_has(made, EXPR_CALL)
               ? integer_binary(arena, made->op, operands[0], operands[1])
               : expr_binary(arena, made->op, operands[0], operands[1]);
}

Block block_folded(Arena *arena, Block block)
{
    Block folded = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = stmt_rewrite(arena, block.items[i], fold, arena);

        for (int j = 0; stmt_block(stmt, j); j++)
            *stmt_block(stmt, j) = block_folded(arena, *stmt_block(stmt, j));
        block_append(arena, &folded,
                     stmt->kind == STMT_IF ? block_if(arena, stmt, stmt->branch.condition,
                                                      stmt->branch.then, stmt->branch.otherwise)
                                           : block_of(arena, stmt));
    }
    return folded;
}

Block loop_trip(Arena *arena, const Loop *loop, const Expr *value)
{
    return block_folded(arena, block_substitute(arena, loop->body, loop->variable, value));
}

const Expr *loop_peel(Arena *arena, const Stmt *loop, int trips, Block *block)
{
    Loop rest = loop->loop;

    for (int i = 0; i < trips; i++) {
        block_append(arena, block,
                     block_if(arena, loop, loop_runs(arena, &rest),
                              loop_trip(arena, &rest, rest.first), NO_STATEMENTS));
        rest.first = integer_binary(arena, OP_ADD, rest.first, rest.step);
    }
    return rest.first;
}

Block loop_guarded(const Region *region, const Stmt *loop, Block block)
{
    Arena *arena = region->arena;
    Block otherwise = NO_STATEMENTS;

    if (live_after(region, loop, loop->loop.variable))
        otherwise = block_of(arena, stmt_set(arena, loop, loop->loop.variable, loop->loop.first));
    return block_if(arena, loop, loop_runs(arena, &loop->loop), block, otherwise);
}

const Expr *loop_exit_value(Arena *arena, const Loop *loop)
{
    int64_t step = 0;

    if (expr_integer_value(loop->step, &step) && ABS(step) == 1)
        return (step > 0 ? expr_max : expr_min)(arena, loop->first,
                                                expr_plus(arena, loop->last, step));

    const Expr *trips =
        expr_max(arena, loop_trips(arena, loop), expr_integer(arena, loop->variable->type, 0));

    return loop_value_after(arena, loop, trips);
}

void loop_add_final_value(const Region *region, const Stmt *loop, Block *block)
{
    Arena *arena = region->arena;

    if (live_after(region, loop, loop->loop.variable))
        block_add(arena, block,
                  stmt_set(arena, loop, loop->loop.variable, loop_exit_value(arena, &loop->loop)));
}

/* ---- Variables ---- */

Symbol *region_stack(const Region *region, const Symbol *model, const char *suffix,
                     Dimension layers)
{
    Arena *arena = region->arena;
    Symbol *stack = unit_temporary(arena, region->unit,
                                   arena_printf(arena, "%s%s", model->name, suffix), model->type);
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, model->rank + 1);

    for (int d = 0; d < model->rank; d++)
        dimensions[d] = model->dimensions[d];
    dimensions[model->rank] = layers;
    stack->rank = model->rank + 1;
    stack->dimensions = dimensions;
    return stack;
}

/* ---- Rewrites ---- */

GPtrArray *rewritten(Region *region, Stmt *loop, Rewrite *rewrite)
{
    const GPtrArray *old = block_loops(region->arena, region->body);

    rewrite(region, loop);

    GPtrArray *loops = block_loops(region->arena, region->body);

    for (guint i = loops->len; i-- > 0;)
        if (list_has(old, loops->pdata[i]))
            g_ptr_array_remove_index(loops, i);
    return loops;
}

Stmt *rewritten_loop(Region *region, Stmt *loop, Rewrite *rewrite)
{
    const GPtrArray *loops = rewritten(region, loop, rewrite);

    return loops->len > 0 ? loops->pdata[loops->len - 1] : NULL;
}

const Expr *expr_threads(Arena *arena)
{
    return expr_intrinsic(arena, INTRINSIC_THREADS, INTEGER_TYPE, 0, NULL);
}

const Expr *expr_ceiling(Arena *arena, const Expr *dividend, const Expr *divisor)
{
    return expr_plus(arena, expr_binary(arena, OP_DIVIDE, expr_plus(arena, dividend, -1), divisor),
                     1);
}
