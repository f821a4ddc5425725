/* Each value gets a scalar, so that a load which has a condition stays under it. */
#include "backend/mpi/formula.h"

#include "analysis/dependence.h"

#include <string.h>

const Expr formula_unit = {.kind = EXPR_INTEGER};

Formulas *formulas_new(Spmd *spmd, const Trip *trip, Block *block)
{
    Formulas *formulas = NEW(spmd->arena, Formulas);

    *formulas = (Formulas){spmd, trip, trip->graph, block, arena_map(spmd->arena)};
    return formulas;
}

static Type type_of_lane(LaneType lane)
{
    if (lane == LANE_MASK)
        return LOGICAL_TYPE;
    return (Type){.base = lane_is_real(lane) ? TYPE_REAL : TYPE_INTEGER, .kind = lane_bytes(lane)};
}

static const Expr *constant_of(Arena *arena, Type type, const Value *value)
{
    if (type.base == TYPE_LOGICAL)
        return expr_logical(arena, value && value->integer);
    return type.base == TYPE_REAL ? expr_real(arena, type, value ? value->real : 0)
                                  : expr_integer(arena, type, value ? value->integer : 0);
}

static const Expr *applied(Arena *arena, Intrinsic intrinsic, const Expr *a, const Expr *b)
{
    return expr_intrinsic(arena, intrinsic, a->type, b ? 2 : 1, (const Expr *[]){a, b});
}

static const Expr *chosen(Arena *arena, const Expr *condition, const Expr *a, const Expr *b)
{
    return expr_intrinsic(arena, INTRINSIC_MERGE, a->type, 3, (const Expr *[]){a, b, condition});
}

const Expr *formula_operation(Arena *arena, ValueKind kind, const Expr *a, const Expr *b)
{
    static const Operator operators[] = {[VALUE_ADD] = OP_ADD,
                                         [VALUE_SUBTRACT] = OP_SUBTRACT,
                                         [VALUE_MULTIPLY] = OP_MULTIPLY,
                                         [VALUE_DIVIDE] = OP_DIVIDE,
                                         [VALUE_AND] = OP_AND,
                                         [VALUE_OR] = OP_OR,
                                         [VALUE_XOR] = OP_NEQV,
                                         [VALUE_LT] = OP_LT,
                                         [VALUE_LE] = OP_LE,
                                         [VALUE_EQ] = OP_EQ,
                                         [VALUE_NE] = OP_NE};
    static const Intrinsic intrinsics[] = {[VALUE_MAX] = INTRINSIC_MAX,
                                           [VALUE_MIN] = INTRINSIC_MIN,
                                           [VALUE_COPYSIGN] = INTRINSIC_SIGN,
                                           [VALUE_AND] = INTRINSIC_IAND,
                                           [VALUE_OR] = INTRINSIC_IOR,
                                           [VALUE_XOR] = INTRINSIC_IEOR,
                                           [VALUE_SHIFT_LEFT] = INTRINSIC_SHIFTL,
                                           [VALUE_SHIFT_RIGHT] = INTRINSIC_SHIFTR};
    BaseType base = a->type.base;
    bool on_bits = kind >= VALUE_AND && kind <= VALUE_SHIFT_RIGHT;

    if ((kind == VALUE_MAX || kind == VALUE_MIN) && base == TYPE_REAL)
        return chosen(arena, expr_binary(arena, kind == VALUE_MAX ? OP_GT : OP_LT, a, b), a, b);
    if (on_bits && (base == TYPE_REAL || b->type.base != base))
        return NULL;
    if (kind >= VALUE_MAX && kind <= VALUE_SHIFT_RIGHT && base != TYPE_LOGICAL)
        return applied(arena, intrinsics[kind], a, b);
    return expr_binary(arena, operators[kind], a, b);
}

/* By its name in C, which for a REAL of kind 4 has an `f` after it. */
static const Expr *math_of(Arena *arena, const char *function, const Expr *a, const Expr *b)
{
    if (g_str_has_prefix(function, "pow"))
        return expr_binary(arena, OP_POWER, a, b);
    for (Intrinsic intrinsic = INTRINSIC_SQRT; intrinsic <= INTRINSIC_HYPOT; intrinsic++) {
        size_t length = strlen(intrinsic_name(intrinsic));

        if (g_ascii_strncasecmp(function, intrinsic_name(intrinsic), length) == 0 &&
            (!function[length] || strcmp(function + length, "f") == 0))
            return applied(arena, intrinsic, a, b);
    }
    return NULL;
}

static const Expr *operation_of(Arena *arena, const Value *value, const Expr *const *operands)
{
    const Expr *a = operands[0], *b = operands[1];
    Type type = type_of_lane(value->type);

    g_assert(a && (b || value->kind != VALUE_SELECT));
    switch (value->kind) {
    case VALUE_FMA:
        return expr_binary(arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, a, b), operands[2]);
    case VALUE_NEGATE:
        return expr_unary(arena, OP_NEGATE, a);
    case VALUE_ABS:
        return applied(arena, INTRINSIC_ABS, a, NULL);
    case VALUE_SQRT:
        return applied(arena, INTRINSIC_SQRT, a, NULL);
    case VALUE_TRUNCATE:
        return applied(arena, INTRINSIC_AINT, a, NULL);
    case VALUE_NOT:
        return type.base == TYPE_LOGICAL ? expr_unary(arena, OP_NOT, a)
                                         : applied(arena, INTRINSIC_NOT, a, NULL);
    case VALUE_SELECT:
        return chosen(arena, a, b, operands[2]);
    case VALUE_CONVERT:
        return type.base == TYPE_LOGICAL || a->type.base == TYPE_LOGICAL
                   ? NULL
                   : expr_convert(arena, type, a);
    case VALUE_MATH:
        return math_of(arena, value->function, a, b);
    default:
        return value->count == 2 ? formula_operation(arena, value->kind, a, b) : NULL;
    }
}

/* Whether it has before the loop the value that it has in the trip. */
static bool can_be_read_ahead(const Formulas *formulas, const Expr *expr)
{
    const Stmt *loop = formulas->trip->loop;
    const GPtrArray *edges = dependences_of(formulas->spmd->region, loop, DEPS_ARRAYS)->edges;
    GPtrArray *changing = arena_list(formulas->spmd->arena);

    for (guint i = 0; i < formulas->trip->written->len; i++) {
        const Symbol *variable = formulas->trip->written->pdata[i];

        if (variable->rank == 0 && variable != loop->loop.variable)
            g_ptr_array_add(changing, (void *)variable);
    }
    for (guint i = 0; i < edges->len; i++)
        if (((const Dependence *)edges->pdata[i])->kind == DEP_TRUE)
            g_ptr_array_add(changing,
                            (void *)((const Dependence *)edges->pdata[i])->sink->variable);
    return expr->type.base != TYPE_COMPLEX && expr_is_invariant(expr, changing);
}

/* Whether each element in it is one that the loop names just so, and so has a window for. */
static bool names_only_known_elements(const Formulas *formulas, const Expr *expr)
{
    const GArray *accesses = accesses_of(formulas->spmd->arena, formulas->trip->loop->loop.body);

    for (guint i = 0; expr_is_mapped(expr) && i < accesses->len; i++)
        if (g_array_index(accesses, Access, i).expr &&
            expr_equal(g_array_index(accesses, Access, i).expr, expr))
            return true;
    for (int i = 0; i < expr->count; i++)
        if (!names_only_known_elements(formulas, expr->operands[i]))
            return false;
    return !expr_is_mapped(expr);
}

static const Expr *assigned(Formulas *formulas, const Value *value, const Expr *expr,
                            const Expr *condition)
{
    Spmd *spmd = formulas->spmd;
    Type type = type_of_lane(value->type);
    const Symbol *scalar = made_variable(spmd, "TERM", "", type);
    Block guarded = NO_STATEMENTS;

    if (!condition || (condition->kind == EXPR_LOGICAL && condition->logical)) {
        add_set(spmd, formulas->block, scalar, expr);
    } else {
        add_set(spmd, formulas->block, scalar, constant_of(spmd->arena, type, NULL));
        add_set(spmd, &guarded, scalar, expr);
        add_if(spmd, formulas->block, condition, guarded, NO_STATEMENTS);
    }
    return name_expr(spmd, scalar);
}

static const Expr *worked_out(Formulas *formulas, const Value *value)
{
    Arena *arena = formulas->spmd->arena;
    const Expr *operands[3] = {0};

    if (value->kind == VALUE_CONSTANT)
        return constant_of(arena, type_of_lane(value->type), value);
    if (value->kind == VALUE_ACTIVE)
        return expr_logical(arena, true);
    if (value->kind == VALUE_INDEX)
        return expr_convert(arena, type_of_lane(value->type),
                            expr_name(arena, formulas->trip->loop->loop.variable));

    const Expr *read = value->kind == VALUE_UNIFORM ? value->expr
                       : value->kind == VALUE_LOAD  ? value->reference->source
                                                    : NULL;

    if (read ? !can_be_read_ahead(formulas, read) || !names_only_known_elements(formulas, read)
             : value->kind < VALUE_ADD)
        return NULL;
    for (int i = 0; i < MIN(value->count, read ? 1 : 3); i++) {
        operands[i] = formula_for(formulas, value->operands[i]);
        if (!operands[i])
            return NULL;
    }
    if (read)
        return assigned(formulas, value, read, operands[0]);

    const Expr *result = operation_of(arena, value, operands);

    return result ? assigned(formulas, value, result, NULL) : NULL;
}

const Expr *formula_for(Formulas *formulas, const Value *value)
{
    if (!g_hash_table_contains(formulas->known, value))
        g_hash_table_insert(formulas->known, (void *)value, (void *)worked_out(formulas, value));
    return g_hash_table_lookup(formulas->known, value);
}
