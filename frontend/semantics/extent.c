/* Finds the range of each subscript by interval arithmetic over the bounds of the loops around it:
 * in `DO I = 1, N`, the references Y(I-1) and Y(I) make Y(0:N). */
#include "frontend/semantics/extent.h"

#include "frontend/semantics/array/shape.h"
#include "frontend/walk.h"

enum { LOWER, UPPER, MOST_CANDIDATES = 4 };

/* The extreme values of one end of one dimension, none of which is known to exceed another. */
typedef struct {
    const Expr *candidates[MOST_CANDIDATES];
    int count;
    bool unknown;
} End;

typedef struct {
    Scope *scope;
    GPtrArray *loops; /* of Loop, around the statement being visited */
    GHashTable *ends; /* from an array to its Ends, two to a dimension */
} Inference;

static const Expr *extreme(Arena *arena, int end, const Expr *a, const Expr *b)
{
    return !a || !b ? NULL : end == UPPER ? expr_max(arena, a, b) : expr_min(arena, a, b);
}

static bool is_invariant(const Expr *expr)
{
    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_INTRINSIC && !intrinsic_is_pure(expr->intrinsic)) ||
        (expr->kind == EXPR_NAME && (name_of(expr->symbol)->assigned || expr->symbol->made)))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!is_invariant(expr->operands[i]))
            return false;
    return true;
}

static const Expr *bound(const Inference *inference, guint depth, const Expr *expr, int end);

static const Expr *variable_bound(const Inference *inference, guint depth, const Symbol *variable,
                                  int end)
{
    while (depth-- > 0) {
        const Loop *loop = inference->loops->pdata[depth];
        int64_t step;

        if (loop->variable != variable)
            continue;
        if (expr_integer_value(loop->step, &step))
            return bound(inference, depth, (step > 0) == (end == UPPER) ? loop->last : loop->first,
                         end);
        return extreme(inference->scope->arena, end, bound(inference, depth, loop->first, end),
                       bound(inference, depth, loop->last, end));
    }
    return NULL;
}

static const Expr *operation_bound(const Inference *inference, guint depth, const Expr *expr,
                                   int end)
{
    const Expr *left = expr->operands[0], *right = expr->operands[1];
    int64_t factor;

    if (expr->op == OP_ADD || expr->op == OP_SUBTRACT) {
        left = bound(inference, depth, left, end);
        right = bound(inference, depth, right, expr->op == OP_ADD ? end : !end);
    } else if (expr->op != OP_POWER && expr_integer_value(right, &factor)) {
        left = bound(inference, depth, left, factor >= 0 ? end : !end);
    } else if (expr->op == OP_MULTIPLY && expr_integer_value(left, &factor)) {
        right = bound(inference, depth, right, factor >= 0 ? end : !end);
    } else {
        return NULL;
    }
    return left && right ? expr_binary(inference->scope->arena, expr->op, left, right) : NULL;
}

/* The least or greatest value within the outermost `depth` loops; NULL if it is not known. */
static const Expr *bound(const Inference *inference, guint depth, const Expr *expr, int end)
{
    Arena *arena = inference->scope->arena;
    const Expr *value = NULL;

    expr = expr_bare(expr);
    if (expr->type.base != TYPE_INTEGER)
        return NULL;
    if (is_invariant(expr))
        return expr;
    if (expr->kind == EXPR_NAME)
        return variable_bound(inference, depth, expr->symbol, end);
    if (expr->kind == EXPR_BINARY)
        return operation_bound(inference, depth, expr, end);
    if (expr->kind == EXPR_UNARY && (value = bound(inference, depth, expr->operands[0], !end)))
        return expr_unary(arena, OP_NEGATE, value);
    if (expr->kind != EXPR_INTRINSIC ||
        (expr->intrinsic != INTRINSIC_MAX && expr->intrinsic != INTRINSIC_MIN))
        return NULL;
    for (int i = 0; i < expr->count; i++) {
        const Expr *next = bound(inference, depth, expr->operands[i], end);

        value = i == 0 ? next : extreme(arena, expr->intrinsic == INTRINSIC_MAX, value, next);
    }
    return value;
}

static void add_candidate(Scope *scope, End *known, int end, const Expr *value)
{
    if (value)
        value = expr_convert(scope->arena, scope->integer, value);
    for (int i = 0; value && i < known->count; i++) {
        const Expr *wider = extreme(scope->arena, end, known->candidates[i], value);

        if (wider == value || wider == known->candidates[i]) {
            known->candidates[i] = wider;
            return;
        }
    }
    if (value && known->count < MOST_CANDIDATES)
        known->candidates[known->count++] = value;
    else
        known->unknown = true;
}

static bool visit_reference(const Expr *expr, void *data)
{
    Inference *inference = data;
    End *ends = expr->kind == EXPR_ELEMENT || expr->kind == EXPR_NAME
                    ? g_hash_table_lookup(inference->ends, expr->symbol)
                    : NULL;

    for (int i = 0; ends && i < 2 * expr->symbol->rank; i++)
        add_candidate(inference->scope, &ends[i], i % 2,
                      expr->kind == EXPR_NAME
                          ? NULL
                          : bound(inference, inference->loops->len, expr->operands[i / 2], i % 2));
    return true;
}

static bool visit_statement(Stmt *stmt, void *data)
{
    Inference *inference = data;

    stmt_walk_exprs(stmt, visit_reference, inference);
    if (stmt->kind != STMT_DO)
        return true;
    g_ptr_array_add(inference->loops, &stmt->loop);
    block_walk(stmt->loop.body, visit_statement, inference);
    g_ptr_array_remove_index(inference->loops, inference->loops->len - 1);
    return false;
}

static const Expr *widest(Arena *arena, const End *known, int end)
{
    const Expr *value = known->candidates[0];

    for (int i = 1; i < known->count; i++)
        value = extreme(arena, end, value, known->candidates[i]);
    return value;
}

/* NA for a vector A; NA1 and NA2 for a matrix. */
static const Expr *size_variable(Scope *scope, const Symbol *array, int dimension)
{
    const char *spelling = array->rank == 1
                               ? arena_printf(scope->arena, "N%s", array->name)
                               : arena_printf(scope->arena, "N%s%d", array->name, dimension + 1);

    while (scope_find(scope, spelling))
        spelling = arena_printf(scope->arena, "%s_", spelling);
    Name *size = scope_name(scope, spelling, (Span){0});

    size->symbol.type = scope->integer;
    return expr_name(scope->arena, &size->symbol);
}

static void fit_step(Scope *scope, void *data)
{
    const Symbol *array = data;

    check_shape_fits(scope, array, array->dimensions, array->rank);
}

static void set_bounds(Scope *scope, Symbol *array, End *ends)
{
    Dimension *dimensions = (Dimension *)array->dimensions;

    for (int i = 0; i < array->rank; i++) {
        End *lower = &ends[2 * i + LOWER], *upper = &ends[2 * i + UPPER];
        int64_t value;

        /* Arrays start at 1 unless their subscripts go lower, or start at a symbolic place. */
        if (lower->count != 1 || lower->unknown || expr_integer_value(lower->candidates[0], &value))
            add_candidate(scope, lower, LOWER, expr_integer(scope->arena, scope->integer, 1));
        dimensions[i].lower = widest(scope->arena, lower, LOWER);
        dimensions[i].upper = upper->unknown || upper->count == 0
                                  ? size_variable(scope, array, i)
                                  : widest(scope->arena, upper, UPPER);
    }
    attempt(scope, fit_step, array);
}

void infer_extents(Scope *scope)
{
    Inference inference = {scope, arena_list(scope->scratch), arena_map(scope->scratch)};

    for (guint i = 0; i < scope->names->len; i++) {
        Name *name = scope->names->pdata[i];

        if (name->inferred)
            g_hash_table_insert(inference.ends, name,
                                NEW_ARRAY(scope->scratch, End, 2 * name->symbol.rank));
    }
    block_walk(scope->unit->body, visit_statement, &inference);
    for (guint i = 0; i < scope->names->len; i++) {
        Name *name = scope->names->pdata[i];

        if (name->inferred)
            set_bounds(scope, &name->symbol, g_hash_table_lookup(inference.ends, name));
    }
}
