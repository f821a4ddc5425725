/* The shapes of arrays: as they are declared, and their bounds and elements where they are used. */
#include "frontend/semantics/array/shape.h"

#include "frontend/part.h"
#include "frontend/semantics/array/specification.h"
#include "frontend/semantics/expression.h"
#include "frontend/walk.h"

/* ---- Declarations ---- */

static bool is_open(const Syntax *bounds)
{
    return bounds->kind == SYNTAX_RANGE && !bounds->second;
}

static Dimension resolve_dimension(Scope *scope, const Syntax *syntax, bool open)
{
    bool is_range = syntax->kind == SYNTAX_RANGE;
    const Syntax *lower = is_range ? syntax->first : NULL;
    const Syntax *upper = is_range ? syntax->second : syntax;

    if (is_open(syntax) != open)
        fail(scope, syntax->span, "if one upper bound is left out, all must be");
    if (is_range && ((!lower && upper) || syntax->third))
        fail(scope, syntax->span, "bounds are written UPPER or LOWER:UPPER");
    if (upper && upper->kind == SYNTAX_STAR && syntax->next)
        fail(scope, upper->span, "only the last upper bound can be '*'");
    return (Dimension){
        lower ? specification_expression(scope, lower)
              : expr_integer(scope->arena, scope->integer, 1),
        !upper || upper->kind == SYNTAX_STAR ? NULL : specification_expression(scope, upper),
    };
}

void check_shape_fits(Scope *scope, const Symbol *array, const Dimension *dimensions, int rank)
{
    const int64_t largest = INT64_C(1) << 60;
    int64_t elements = 1;

    for (int i = 0; i < rank; i++) {
        Dimension bounds = dimensions[i];
        int64_t lower = 0, upper = 0;
        bool has_lower = expr_integer_value(bounds.lower, &lower);
        bool has_upper = bounds.upper && expr_integer_value(bounds.upper, &upper);

        if ((has_lower && (lower < -largest || lower > largest)) ||
            (has_upper && (upper < -largest || upper > largest)))
            fail(scope, array->span, "a bound of %s is too large: it lies beyond 2**60",
                 array->name);
        if (has_lower && has_upper && upper > lower &&
            (__builtin_mul_overflow(elements, upper - lower + 1, &elements) || elements > largest))
            fail(scope, array->span, "%s is too large", array->name);
    }
}

void resolve_shape(Scope *scope, Name *name)
{
    Symbol *array = &name->symbol;
    bool open = is_open(name->shape);
    int rank = syntax_count(name->shape);
    Dimension *dimensions = NEW_ARRAY(scope->arena, Dimension, rank), *next = dimensions;

    g_assert(name->shape);
    if (rank > HIGHEST_RANK)
        fail(scope, name->shape->span, "an array may have at most %d dimensions", HIGHEST_RANK);
    for (const Syntax *bounds = name->shape; bounds; bounds = bounds->next) {
        if (!symbol_is_dynamic(array))
            *next++ = resolve_dimension(scope, bounds, open);
        else if (!is_open(bounds) || bounds->first || bounds->third)
            fail(scope, bounds->span, "the bounds of %s array are written ':'",
                 array->pointer ? "a POINTER" : "an ALLOCATABLE");
    }
    if (!symbol_is_dynamic(array) && open && !array->dummy)
        fail(scope, name->shape->span,
             "%s needs bounds: it is not ALLOCATABLE, a POINTER or a dummy argument", array->name);
    if (array->result && !symbol_is_dynamic(array) && !dimensions[rank - 1].upper)
        fail(scope, name->shape->span, "the size of a function's result cannot be '*'");
    if (!symbol_is_dynamic(array))
        check_shape_fits(scope, array, dimensions, rank);
    array->assumed_shape = !symbol_is_dynamic(array) && (open || array->result);
    array->dimensions = dimensions;
    array->rank = rank;
    if (symbol_has_descriptor(array))
        symbol_describe(scope->arena, array, rank, dimensions, scope->index);
}

/* ---- Uses ---- */

int array_rank(const Expr *array)
{
    return symbol_own_rank(array->symbol);
}

bool array_is_contiguous(const Expr *array)
{
    return array->symbol->contiguous || !(array->symbol->pointer || array->symbol->assumed_shape);
}

/* Whether the unit is bound to leave its value alone. */
static bool stays(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++)
        if (!stays(expr->operands[i]))
            return false;
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_ELEMENT)
        return false;
    if (!expr_is_reference(expr) || expr->symbol->kind == SYMBOL_CONSTANT)
        return true;
    const Symbol *variable = symbol_root(expr->symbol);

    if (symbol_is_bound(expr->symbol))
        return variable->assumed_shape && expr->symbol->part->of == variable;
    return variable->intent == INTENT_IN && !symbol_may_be_target(expr->symbol) &&
           !variable->is_volatile;
}

static const char *copy_stem(Scope *scope, const Name *array, const Expr *bound)
{
    bool is_plain = bound->kind == EXPR_NAME && !bound->symbol->part;

    return arena_printf(scope->scratch, is_plain ? "%s_ENTRY" : "%s_BOUND",
                        is_plain ? bound->symbol->name : array->symbol.name);
}

/* A declared bound has the value that it had on entry, so a copy is made then. */
static const Expr *on_entry(Scope *scope, const Name *array, const Expr *bound, Span span)
{
    if (!bound)
        fail(scope, span,
             array->inferred ? "declare the bounds of %s to use it whole, or give it subscripts"
                             : "the size of %s is '*', so it needs subscripts here",
             array->symbol.name);
    if (expr_is_integer_constant(bound) || stays(bound))
        return converted(scope, bound, scope->index);
    for (int i = 0; i < scope->prologue.count; i++)
        if (expr_equal(scope->prologue.items[i]->assign.value,
                       converted(scope, bound, scope->index)))
            return scope->prologue.items[i]->assign.target;
    if (scope->declaring || scope->unit->fragment)
        return converted(scope, bound, scope->index);
    if (scope->unit->entries->len > 1)
        fail(scope, span,
             "with ENTRY statements, %s can be used whole only if its bounds are constant",
             array->symbol.name);
    Stmt *copy =
        stmt_set(scope->arena, NULL,
                 scope_temporary(scope, copy_stem(scope, array, bound), scope->index), bound);

    copy->span = array->symbol.span;
    block_add(scope->arena, &scope->prologue, copy);
    return copy->assign.target;
}

static const Expr *bound_of(Scope *scope, const Expr *array, PartKind kind, int dimension,
                            Span span)
{
    const Symbol *symbol = array->symbol;
    Dimension declared = (symbol->part ? symbol->part->component : symbol)->dimensions[dimension];
    const Expr *bound = kind == PART_LOWER ? declared.lower : declared.upper;

    if (bound && bound->kind == EXPR_NAME && symbol_is_bound(bound->symbol) &&
        bound->symbol->part->of == (symbol->part ? symbol->part->component : symbol))
        return placed(expr_bound(scope->arena, array, kind, dimension, scope->index), span);
    return on_entry(scope, name_of(symbol), bound, span);
}

const Expr *array_lower(Scope *scope, const Expr *array, int dimension, Span span)
{
    return bound_of(scope, array, PART_LOWER, dimension, span);
}

const Expr *array_upper(Scope *scope, const Expr *array, int dimension, Span span)
{
    return bound_of(scope, array, PART_UPPER, dimension, span);
}

const Expr *array_extent(Scope *scope, const Expr *array, int dimension, Span span)
{
    const Expr *below = expr_plus(scope->arena, array_lower(scope, array, dimension, span), -1);

    return expr_binary(scope->arena, OP_SUBTRACT, array_upper(scope, array, dimension, span),
                       below);
}

const Expr *array_element(Scope *scope, const Expr *array, const Expr *const *subscripts, Span span)
{
    int own = array_rank(array);

    if (array->count == 0)
        return placed(expr_element(scope->arena, array->symbol, subscripts), span);
    const Expr **all = NEW_ARRAY(scope->scratch, const Expr *, array->symbol->rank);

    for (int i = 0; i < array->symbol->rank; i++)
        all[i] = i < own ? subscripts[i] : array->operands[i - own];
    return placed(expr_element(scope->arena, array->symbol, all), span);
}

const Expr *whole_swept(Scope *scope, const Syntax *syntax, const Expr *element)
{
    while (element->kind == EXPR_CONVERT)
        element = element->operands[0];
    if ((syntax->kind != SYNTAX_NAME && syntax->kind != SYNTAX_COMPONENT) ||
        element->kind != EXPR_ELEMENT || symbol_own_rank(element->symbol) == 0)
        return NULL;
    return whole_array_of(scope->arena, element);
}

const Expr *not_negative(Scope *scope, const Expr *value)
{
    return expr_max(scope->arena, value, expr_integer(scope->arena, value->type, 0));
}
