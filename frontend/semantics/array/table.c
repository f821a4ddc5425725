/* An array of constants is a variable that starts with their values, and is never changed. */
#include "frontend/semantics/array/table.h"

#include "frontend/part.h"
#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/walk.h"

static void match_shape(Scope *scope, Execution *execution, Symbol *array, const Sweep *shape,
                        Span span)
{
    if (shape->rank != array->rank)
        fail(scope, span, "%s has rank %d, but this value has rank %d", array->name, array->rank,
             shape->rank);
    for (int i = 0; i < array->rank; i++) {
        Dimension *bounds = (Dimension *)&array->dimensions[i];
        int64_t given = MAX(executed_value(execution, shape->extents[i])->integer, 0), span_of;

        if (!bounds->upper)
            bounds->upper = expr_plus(scope->arena, bounds->lower, given - 1);
        if (!constant_difference(bounds->upper, bounds->lower, &span_of))
            fail(scope, span, "%s cannot have an initial value: it is sized at run time",
                 array->name);
        if (MAX(span_of + 1, 0) != given)
            fail(scope, span,
                 "%s has %" PRId64 " elements in dimension %d, but this value has %" PRId64,
                 array->name, MAX(span_of + 1, 0), i + 1, given);
    }
}

/* Of Initializer: what `syntax`, a scalar or an array, gives an array of constant shape. It settles
 * a last bound of `*` and a length of `*`, as a PARAMETER may have them. */
static GArray *constant_array(Scope *scope, const Syntax *syntax, Symbol *array)
{
    Folding outer = folding_open(scope);
    Array value = {0};

    scope->sweep = &value.shape;
    value.element = resolve_as(scope, syntax, array->type);
    Execution *execution = execute(scope, scope->hoisted);
    GArray *runs = executed_elements(execution, value, array->type);

    if (!runs)
        fail(scope, syntax->span,
             "an initial value must be constant, and take at most %d steps to work out",
             MOST_STEPS);
    Initializer *first = runs->len > 0 ? &g_array_index(runs, Initializer, 0) : NULL;

    if (array->type.base == TYPE_CHARACTER && !array->type.length)
        array->type = first ? first->value->type : value.element->type;
    if (value.shape.rank > 0)
        match_shape(scope, execution, array, &value.shape, syntax->span);
    else if (symbol_elements(array) < 0)
        fail(scope, syntax->span, "the size of %s must be constant", array->name);
    else if (first)
        first->count = symbol_elements(array);
    folding_close(scope, &outer);
    return symbol_elements(array) > 0 ? runs : NULL;
}

void initialize_array(Scope *scope, Symbol *array, const Syntax *syntax)
{
    array->initial = constant_array(scope, syntax, array);
    array->saved = true;
    name_of(array)->filled = symbol_elements(array);
}

Array constant_table(Scope *scope, Type type, GArray *runs)
{
    const Initializer *last = &g_array_index(runs, Initializer, runs->len - 1);
    Sweep shape =
        sweep_of(scope, 1, (const Expr *[]){index_literal(scope, last->offset + last->count)});
    Array table = fixed_array(scope, "TABLE", type, &shape);
    Name *name = name_of(table.whole->symbol);

    name->parameter = name->symbol.saved = true;
    name->symbol.initial = runs;
    return table;
}

static int compare_with_run(const void *offset, const void *run)
{
    int64_t from_start = *(const int64_t *)offset - ((const Initializer *)run)->offset;

    return from_start < 0 ? -1 : from_start >= ((const Initializer *)run)->count;
}

const Expr *constant_element(Scope *scope, const Expr *element)
{
    const Symbol *array = element->symbol;
    int64_t offset = 0, lower, upper;

    if (array->part || array->temporary || !name_of(array)->parameter || !array->initial)
        return NULL;
    for (int i = array->rank - 1; i >= 0; i--) {
        Constant subscript;

        if (!evaluate_constant(scope, element->operands[i], &subscript) ||
            !expr_integer_value(array->dimensions[i].lower, &lower) ||
            !expr_integer_value(array->dimensions[i].upper, &upper) || subscript.integer < lower ||
            subscript.integer > upper)
            return NULL;
        offset = offset * (upper - lower + 1) + subscript.integer - lower;
    }
    const Initializer *run = bsearch(&offset, array->initial->data, array->initial->len,
                                     sizeof(Initializer), compare_with_run);

    return run ? run->value : NULL;
}
