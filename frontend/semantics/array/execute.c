/* A small interpreter of assignments, loops and IFs, whose values are expressions. */
#include "frontend/semantics/array/execute.h"

#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"

#include <string.h>

enum {
    MOST_UNKNOWN = 64, /* assignments of what is not constant, which make an expression grow */
    MOST_GUARDED = 6,  /* those under a condition that is not constant, which make it double */
};

struct Execution {
    Scope *scope;
    GHashTable *variables; /* Symbol to a table from subscripts, as GBytes, to Expr */
    const Expr *guard;     /* of the statement in hand, unless that is sure to run */
    int64_t steps;
    int unknown, guarded;
    int leaving; /* how many loops an EXIT has yet to leave */
    bool failed;
};

static const Expr *value_of(Execution *execution, const Expr *expr);

static bool is_constant(const Expr *value)
{
    return value->kind <= EXPR_STRING || value->kind == EXPR_STRUCTURE ||
           (value->kind == EXPR_COMPLEX && is_constant(value->operands[0]) &&
            is_constant(value->operands[1]));
}

static int64_t integer_of(Execution *execution, const Expr *expr)
{
    const Expr *value = value_of(execution, expr);

    execution->failed |= value->kind != EXPR_INTEGER;
    return execution->failed ? 0 : value->integer;
}

/* ---- Variables ---- */

static GBytes *key_of(Execution *execution, const Expr *reference)
{
    int64_t subscripts[HIGHEST_RANK];

    for (int i = 0; i < reference->count; i++)
        subscripts[i] = integer_of(execution, reference->operands[i]);
    return g_bytes_new(subscripts, reference->count * sizeof *subscripts);
}

static const Expr *load(Execution *execution, const Expr *reference)
{
    GHashTable *values = g_hash_table_lookup(execution->variables, reference->symbol);

    if (!values)
        return NULL;
    g_autoptr(GBytes) key = key_of(execution, reference);

    return g_hash_table_lookup(values, key);
}

static void store(Execution *execution, const Expr *target, const Expr *value)
{
    GHashTable *values = g_hash_table_lookup(execution->variables, target->symbol);

    if (!values) {
        values = arena_own(
            execution->scope->scratch,
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
            (GDestroyNotify)g_hash_table_unref);
        g_hash_table_insert(execution->variables, (void *)target->symbol, values);
    }
    g_hash_table_insert(values, key_of(execution, target), (void *)value);
}

/* ---- Expressions ---- */

static const Expr *evaluate(const Expr *expr, void *data)
{
    Execution *execution = data;
    Scope *scope = execution->scope;

    if (is_constant(expr) || execution->failed)
        return expr;
    if (expr_is_reference(expr) && g_hash_table_contains(execution->variables, expr->symbol)) {
        const Expr *value = load(execution, expr);

        execution->failed |= !value;
        return value ? value : expr;
    }
    /* What MERGE does not take may not exist. */
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_MERGE) {
        const Expr *mask = value_of(execution, expr->operands[2]);

        if (mask->kind == EXPR_LOGICAL)
            return value_of(execution, expr->operands[!mask->logical]);
    }
    const Expr *made = expr_rewrite_operands(scope->arena, expr, evaluate, data);
    const Expr *folded = execution->failed ? NULL : fold(scope, made);

    if (folded || made == expr || made->kind != EXPR_BINARY ||
        made->operands[0]->type.base != TYPE_INTEGER)
        return folded ? folded : made;
    return expr_binary(scope->arena, made->op, made->operands[0], made->operands[1]);
}

static const Expr *value_of(Execution *execution, const Expr *expr)
{
    return evaluate(expr, execution);
}

static const Expr *fitted(Scope *scope, const Expr *value, Type type)
{
    int64_t length = type_size(type);

    return value->kind == EXPR_STRING && length >= 0 && length != value->string.length
               ? padded_string(scope, value, length)
               : value;
}

/* ---- Statements ---- */

static void run(Execution *execution, Block block);

static void assign(Execution *execution, const Expr *target, const Expr *given)
{
    const Expr *value = fitted(execution->scope, value_of(execution, given), target->type);

    if (target->kind == EXPR_SUBSTRING || !target->symbol->made || has_effects(value) ||
        (!is_constant(value) &&
         (++execution->unknown > MOST_UNKNOWN || value->type.base >= TYPE_CHARACTER))) {
        execution->failed = true;
        return;
    }
    const Expr *before = execution->guard ? load(execution, target) : NULL;

    if (before) {
        value = chosen(execution->scope, execution->guard, value, before);
        execution->failed |= ++execution->guarded > MOST_GUARDED;
    }
    store(execution, target, value);
}

static void run_if(Execution *execution, const Stmt *stmt)
{
    Arena *arena = execution->scope->arena;
    const Expr *condition = value_of(execution, stmt->branch.condition), *outer = execution->guard;

    if (condition->kind == EXPR_LOGICAL) {
        run(execution, condition->logical ? stmt->branch.then : stmt->branch.otherwise);
        return;
    }
    for (int arm = 0; arm < 2; arm++) {
        const Expr *holds = arm == 0 ? condition : expr_unary(arena, OP_NOT, condition);

        execution->guard = outer ? expr_binary(arena, OP_AND, outer, holds) : holds;
        run(execution, *stmt_block(stmt, arm));
    }
    execution->guard = outer;
}

static void run_loop(Execution *execution, const Loop *loop)
{
    Arena *arena = execution->scope->arena;
    const Expr *variable = expr_name(arena, loop->variable);
    int64_t value = integer_of(execution, loop->first), last = integer_of(execution, loop->last);
    int64_t step = integer_of(execution, loop->step);

    while (!execution->failed && !execution->leaving &&
           (step > 0 ? value <= last : value >= last)) {
        execution->failed = step == 0 || ++execution->steps > MOST_STEPS;
        store(execution, variable, expr_integer(arena, variable->type, value));
        run(execution, loop->body);
        if (__builtin_add_overflow(value, step, &value))
            break;
    }
    execution->leaving -= execution->leaving > 0;
}

/* Element `number`, from 1, of a scalar or of an array of rank 1. */
static const Expr *nth(Scope *scope, const Expr *variable, int64_t number)
{
    return is_whole_array(variable) ? expr_element(scope->arena, variable->symbol,
                                                   (const Expr *[]){index_literal(scope, number)})
                                    : variable;
}

static void copy_bytes(Execution *execution, const Expr *to, const Expr *from, const Expr *amount)
{
    Scope *scope = execution->scope;
    int64_t count = integer_of(execution, amount);
    int64_t wanted = type_size(to->type), given = type_size(from->type);

    execution->failed |= wanted <= 0 || given <= 0 || to->type.base == TYPE_DERIVED ||
                         (execution->steps += count) > MOST_STEPS;
    if (execution->failed)
        return;
    unsigned char *bytes = arena_alloc(scope->arena, count + wanted + given);

    for (int64_t at = 0; at < count && !execution->failed; at += given) {
        Constant value;

        execution->failed = !evaluate_constant(
            scope, value_of(execution, nth(scope, from, at / given + 1)), &value);
        if (!execution->failed)
            constant_to_bytes(&value, bytes + at);
    }
    for (int64_t at = 0; at < count && !execution->failed; at += wanted) {
        Constant value = constant_from_bytes(to->type, bytes + at);

        store(execution, nth(scope, to, at / wanted + 1), constant_expr(scope, &value, from->span));
    }
}

static void run(Execution *execution, Block block)
{
    for (int i = 0; i < block.count && !execution->failed && !execution->leaving; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_ASSIGN)
            assign(execution, stmt->assign.target, stmt->assign.value);
        else if (stmt->kind == STMT_IF)
            run_if(execution, stmt);
        else if (stmt->kind == STMT_DO)
            run_loop(execution, &stmt->loop);
        else if (stmt->kind == STMT_EXIT && !execution->guard)
            execution->leaving = stmt->depth + 1;
        else if (stmt->kind == STMT_CALL && stmt->value->kind == EXPR_INTRINSIC &&
                 stmt->value->intrinsic == INTRINSIC_COPY_BYTES && !execution->guard)
            copy_bytes(execution, stmt->value->operands[0], stmt->value->operands[1],
                       stmt->value->operands[2]);
        else
            execution->failed = stmt->kind != STMT_CONTINUE;
    }
}

Execution *execute(Scope *scope, Block block)
{
    Execution *execution = NEW(scope->scratch, Execution);

    execution->scope = scope;
    execution->variables = arena_map(scope->scratch);
    run(execution, block);
    return execution->failed ? NULL : execution;
}

const Expr *executed_value(Execution *execution, const Expr *expr)
{
    const Expr *value = execution ? value_of(execution, expr) : NULL;

    return value && !execution->failed ? value : NULL;
}

/* ---- Whole arrays ---- */

static bool gather(Execution *execution, const Array *array, int rank, GArray *runs)
{
    Scope *scope = execution->scope;

    if (rank > 0) {
        const Expr *index = sweep_index(scope, rank - 1);
        int64_t extent = integer_of(execution, array->shape.extents[rank - 1]);

        for (int64_t i = 1; i <= extent; i++) {
            store(execution, index, index_literal(scope, i));
            if (++execution->steps > MOST_STEPS || !gather(execution, array, rank - 1, runs))
                return false;
        }
        return !execution->failed;
    }
    const Expr *value = value_of(execution, array->element);
    Initializer *last = runs->len > 0 ? &g_array_index(runs, Initializer, runs->len - 1) : NULL;
    Initializer run = {last ? last->offset + last->count : 0, 1, value};

    if (last && expr_equal(last->value, value))
        last->count++;
    else
        g_array_append_val(runs, run);
    return is_constant(value);
}

GArray *executed_elements(Execution *execution, Array array, Type type)
{
    if (!execution)
        return NULL;
    Scope *scope = execution->scope;
    GArray *runs = arena_array(scope->arena, sizeof(Initializer));

    if (!gather(execution, &array, array.shape.rank, runs))
        return NULL;
    for (guint i = 0; i < runs->len; i++) {
        Initializer *run = &g_array_index(runs, Initializer, i);

        run->value = fitted(scope, run->value, type);
    }
    return runs;
}

/* ---- Folding ---- */

Folding folding_open(Scope *scope)
{
    Folding outer = {.frame = frame_open(scope),
                     .sweep = scope->sweep,
                     .folding = scope->folding,
                     .names = scope->names->len};

    memcpy(outer.indices, scope->indices, sizeof outer.indices);
    scope->sweep = NULL;
    scope->folding = true;
    return outer;
}

Block folding_close(Scope *scope, const Folding *outer)
{
    for (guint i = scope->names->len; i-- > outer->names;)
        if (((const Symbol *)scope->names->pdata[i])->made)
            g_ptr_array_remove_index(scope->names, i);
    memcpy(scope->indices, outer->indices, sizeof outer->indices);
    scope->sweep = outer->sweep;
    scope->folding = outer->folding;
    return frame_close(scope, outer->frame).before;
}

const Expr *folding_result(Scope *scope, const Folding *outer, const Expr *value)
{
    if (scope->hoisted.count > 0)
        value = executed_value(execute(scope, scope->hoisted), value);
    folding_close(scope, outer);
    return value;
}
