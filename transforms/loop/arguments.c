/* A callee's statements in the names of its caller. A variable or element that is passed takes the
 * dummy's place, which is what passing by reference means; any other argument gets a temporary. */
#include "transforms/loop/arguments.h"

#include "analysis/access.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

typedef struct {
    Arena *arena;
    Unit *caller;
    const Unit *callee;
    const Stmt *stmt;
    Block body;
    const GPtrArray *written; /* by the callee, in its own names */
    GHashTable *actuals;      /* the Expr that stands for each of the callee's variables */
    GPtrArray *pinned;        /* of Expr: evaluated at the call, so the body must not change them */
    GPtrArray *temporaries;
    Verdict verdict;
} Binding;

static void refuse(Binding *binding, const Symbol *symbol, const char *cause)
{
    if (binding->verdict.allowed)
        binding->verdict = decline(binding->arena, binding->stmt->span, "%s of %s %s", symbol->name,
                                   binding->callee->name, cause);
}

static const Expr *temporary_for(Binding *binding, const Symbol *symbol)
{
    Symbol *temporary = unit_temporary(binding->arena, binding->caller, symbol->name, symbol->type);

    g_ptr_array_add(binding->temporaries, temporary);
    return expr_name(binding->arena, temporary);
}

static const Symbol *common_counterpart(const Unit *caller, const Symbol *member)
{
    for (guint i = 0; i < caller->symbols->len; i++) {
        const Symbol *symbol = caller->symbols->pdata[i];

        if (symbol->storage && g_strcmp0(symbol->storage->common, member->storage->common) == 0 &&
            symbol->offset == member->offset && type_equal(symbol->type, member->type) &&
            symbol_elements(symbol) == symbol_elements(member) && !symbol->rank == !member->rank)
            return symbol;
    }
    return NULL;
}

/* What stands for a variable that is not a dummy; NULL if nothing can. */
static const Expr *stand_in(Binding *binding, const Symbol *symbol)
{
    if (symbol->part || symbol_is_dynamic(symbol))
        return NULL;
    if (symbol_in_common(symbol)) {
        const Symbol *counterpart = common_counterpart(binding->caller, symbol);

        return counterpart ? expr_name(binding->arena, counterpart) : NULL;
    }
    if (symbol->rank > 0 || symbol->storage || symbol->type.base == TYPE_CHARACTER)
        return NULL;
    if (symbol->initial && !list_has(binding->written, symbol))
        return g_array_index(symbol->initial, Initializer, 0).value;
    return read_before_written(binding->body, symbol) ? NULL : temporary_for(binding, symbol);
}

static const Expr *actual_of(Binding *binding, const Symbol *symbol)
{
    const Expr *actual = g_hash_table_lookup(binding->actuals, symbol);

    if (!actual) {
        actual = stand_in(binding, symbol);
        g_hash_table_insert(binding->actuals, (void *)symbol, (void *)actual);
    }
    if (!actual)
        refuse(binding, symbol, "has storage that the caller cannot name");
    return actual;
}

/* ---- Elements ---- */

static const Expr *translate(const Expr *expr, void *data);

/* A bound of one of the callee's arrays. */
static const Expr *bound(Binding *binding, const Expr *expr)
{
    expr = translate(expr, binding);
    list_include(binding->pinned, expr);
    return expr;
}

static const Expr *extent(Arena *arena, const Expr *lower, const Expr *upper)
{
    return expr_plus(arena, integer_binary(arena, OP_SUBTRACT, upper, lower), 1);
}

/* Whether a bound of one of the caller's arrays still has the value that it had on entry. */
static bool stays(const Binding *binding, const Expr *expr)
{
    g_autoptr(Arena) scratch = arena_new();
    int64_t value = 0;

    return expr_integer_value(expr, &value) ||
           expr_is_invariant(expr, variables_written(scratch, binding->caller->body));
}

/* Whether the dummy's dimension `i` lies along the array's, from subscript `start` on. */
static bool runs_along(Binding *binding, const Symbol *dummy, const Symbol *array, int i,
                       const Expr *start, const Expr *subscript)
{
    Arena *arena = binding->arena;
    Dimension own = dummy->dimensions[i], theirs = array->dimensions[i];

    if (i == array->rank - 1)
        return true;
    if (!stays(binding, theirs.lower) || !stays(binding, theirs.upper))
        return false;

    /* The last dimension may be shorter, but no subscript may run on into the next column. */
    const Expr *fits = integer_binary(arena, OP_LE, subscript, theirs.upper);

    if (i == dummy->rank - 1)
        return fits->kind == EXPR_LOGICAL && fits->logical;
    fits = expr_binary(
        arena, OP_AND, integer_binary(arena, OP_EQ, start, theirs.lower),
        integer_binary(arena, OP_EQ,
                       extent(arena, bound(binding, own.lower), bound(binding, own.upper)),
                       extent(arena, theirs.lower, theirs.upper)));
    return fits->kind == EXPR_LOGICAL && fits->logical;
}

/* How far the element lies from the first, counting from dimension `i`. */
static const Expr *offset_of(Binding *binding, const Expr *element, int i, bool onwards)
{
    Arena *arena = binding->arena;
    Dimension own = element->symbol->dimensions[i];
    const Expr *lower = bound(binding, own.lower);
    const Expr *offset =
        expr_binary(arena, OP_SUBTRACT, translate(element->operands[i], binding), lower);

    if (!onwards || i == element->count - 1)
        return offset;
    return expr_binary(arena, OP_ADD, offset,
                       expr_binary(arena, OP_MULTIPLY,
                                   extent(arena, lower, bound(binding, own.upper)),
                                   offset_of(binding, element, i + 1, true)));
}

static const Expr *translate_element(Binding *binding, const Expr *element, const Expr *actual)
{
    Arena *arena = binding->arena;
    const Symbol *dummy = element->symbol, *array = actual->symbol;
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, array->rank);

    for (int i = 0; i < array->rank; i++) {
        const Expr *start = actual->count > 0 ? actual->operands[i] : array->dimensions[i].lower;

        subscripts[i] = start;
        if (actual->count == 0 && !stays(binding, start))
            refuse(binding, dummy, "is an array whose bounds have changed");
        if (i >= dummy->rank)
            continue;
        subscripts[i] = integer_binary(arena, OP_ADD, start,
                                       offset_of(binding, element, i, i == array->rank - 1));
        if (!runs_along(binding, dummy, array, i, start, subscripts[i]))
            refuse(binding, dummy, "has another shape than its argument");
    }
    return expr_element(arena, array, subscripts);
}

static const Expr *translate(const Expr *expr, void *data)
{
    Binding *binding = data;

    if (expr->kind != EXPR_NAME && expr->kind != EXPR_ELEMENT)
        return expr_rewrite_operands(binding->arena, expr, translate, data);
    if (expr->symbol->kind == SYMBOL_CONSTANT && expr->symbol->rank == 0)
        return translate(expr->symbol->value, data);

    const Expr *actual = actual_of(binding, expr->symbol);

    if (actual && expr->kind == EXPR_ELEMENT)
        return translate_element(binding, expr, actual);
    return actual ? actual : expr;
}

/* ---- Statements ---- */

/* What is inlined counts as made from the caller's statement. */
static bool adopt(Stmt *stmt, void *data)
{
    Binding *binding = data;

    stmt->origin = stmt_source(binding->stmt);
    stmt->comments = NULL;
    if (stmt->kind == STMT_DO) {
        const Expr *counter = actual_of(binding, stmt->loop.variable);

        if (counter && counter->kind == EXPR_NAME)
            stmt->loop.variable = counter->symbol;
        else
            refuse(binding, stmt->loop.variable, "counts a loop");
    }
    return true;
}

static void bind(Binding *binding, const Symbol *dummy, const Expr *actual, Block *result)
{
    bool variable = (actual->kind == EXPR_NAME || actual->kind == EXPR_ELEMENT) &&
                    actual->symbol->kind == SYMBOL_VARIABLE;
    bool in_array = variable && actual->symbol->rank > 0;

    if (dummy->kind != SYMBOL_VARIABLE || dummy->type.base == TYPE_CHARACTER ||
        dummy->type.base == TYPE_DERIVED || dummy->optional || dummy->assumed_shape ||
        symbol_is_dynamic(dummy) || actual->kind == EXPR_WHOLE || actual->kind == EXPR_SECTION ||
        (dummy->rank > 0 && variable && !variable_is_dense(actual->symbol)) ||
        !type_equal(dummy->type, actual->type) ||
        (dummy->rank > 0 ? !in_array : in_array && actual->kind == EXPR_NAME) ||
        (actual->kind == EXPR_NAME && !variable && actual->symbol->kind != SYMBOL_CONSTANT)) {
        refuse(binding, dummy, "is not a number or an array like its argument");
    } else if (variable && !dummy->by_value) {
        for (int i = 0; i < actual->count; i++)
            list_include(binding->pinned, actual->operands[i]);
    } else if (actual->count > 0 || variable || list_has(binding->written, dummy)) {
        const Expr *temporary = temporary_for(binding, dummy);

        block_add(binding->arena, result,
                  stmt_assign(binding->arena, binding->stmt, temporary, actual));
        actual = temporary;
    }
    g_hash_table_insert(binding->actuals, (void *)dummy, (void *)actual);
}

static Verdict check_changes(const Binding *binding, Block body, bool function)
{
    Arena *arena = binding->arena;
    const GPtrArray *written = variables_written(arena, body);

    for (guint i = 0; i < binding->pinned->len; i++)
        if (!expr_is_invariant(binding->pinned->pdata[i], written))
            return decline(arena, binding->stmt->span, "%s changes %s, which locates an argument",
                           binding->callee->name, fortran_expr(arena, binding->pinned->pdata[i]));
    for (guint i = 0; function && i < written->len; i++)
        if (!list_has(binding->temporaries, written->pdata[i]))
            return decline(arena, binding->stmt->span, "the function %s changes %s",
                           binding->callee->name, ((const Symbol *)written->pdata[i])->name);
    return allow();
}

Verdict bind_arguments(Arena *arena, Unit *caller, const Stmt *stmt, const Expr *call,
                       const Unit *callee, Block body, Block *result, const Expr **value)
{
    const Entry *heading = callee->entries->pdata[0];
    Binding binding = {arena,
                       caller,
                       callee,
                       stmt,
                       body,
                       variables_written(arena, body),
                       arena_map(arena),
                       arena_list(arena),
                       arena_list(arena),
                       allow()};

    if ((int)heading->dummies->len != call->count || list_has(heading->dummies, NULL) ||
        (heading->result ? !type_equal(heading->result->type, call->type)
                         : stmt->kind != STMT_CALL))
        return decline(arena, stmt->span, "the call does not match the heading of %s",
                       callee->name);
    for (int i = 0; i < call->count; i++)
        bind(&binding, heading->dummies->pdata[i], call->operands[i], result);
    if (!binding.verdict.allowed)
        return binding.verdict;
    body = block_copy(arena, body, translate, &binding);
    block_walk(body, adopt, &binding);
    *value = heading->result ? actual_of(&binding, heading->result) : call;
    if (!binding.verdict.allowed)
        return binding.verdict;
    block_append(arena, result, block_folded(arena, body));
    return check_changes(&binding, body, heading->result != NULL);
}
