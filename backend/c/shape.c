/* The shapes of arrays and the lengths of strings. An array is flat in C, so that a subscript may
 * run past an inner dimension, and its strides are 64 bits wide. */
#include "backend/c/shape.h"

#include "backend/c/names.h"
#include "backend/c/path.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

Symbol *c_made_symbol(CWriter *writer, const char *name, Type type)
{
    Symbol *symbol = NEW(writer->arena, Symbol);

    *symbol = (Symbol){.kind = SYMBOL_VARIABLE, .name = name, .type = type, .temporary = true};
    return symbol;
}

const Symbol *c_bound_owner(const CWriter *writer, const Symbol *symbol)
{
    return symbol->temporary ? g_hash_table_lookup(writer->routine->bounds, symbol) : NULL;
}

static Symbol *new_bound(CWriter *writer, const Symbol *owner, const char *name, Type type)
{
    Symbol *bound = c_made_symbol(writer, name, type);

    bound->span = owner->span;
    g_hash_table_insert(writer->routine->bounds, bound, (void *)owner);
    return bound;
}

const Symbol *c_hidden_length(CWriter *writer, const Symbol *symbol)
{
    /* The entries of a function share one result. */
    const void *key = symbol->result ? (const void *)writer->routine->unit : &symbol->type;
    Symbol *length = g_hash_table_lookup(writer->routine->made, key);

    if (!length) {
        length = new_bound(writer, symbol, c_concat(writer, symbol->name, "_length"), LONG_TYPE);
        length->dummy = true;
        g_hash_table_insert(writer->routine->made, (void *)key, length);
    }
    return length;
}

/* Whether its bounds are those of the moment, and not of the entry. */
static bool follows_descriptor(const Symbol *symbol)
{
    return symbol_is_dynamic(symbol) || (symbol->part && follows_descriptor(symbol->part->of));
}

static bool needs_no_copy(const Symbol *owner, const Expr *value)
{
    return expr_is_integer_constant(value) || (follows_descriptor(owner) && owner->rank > 0) ||
           (value->kind == EXPR_NAME && symbol_is_bound(value->symbol) &&
            symbol_root(value->symbol)->assumed_shape && !value->symbol->part->of->part);
}

static const Expr *copied(CWriter *writer, const Symbol *owner, const Expr *value, const char *role)
{
    const char *stem = owner->part ? c_part_stem(writer, owner) : owner->name;
    Symbol *bound = new_bound(writer, owner, c_concat(writer, stem, "_", role), value->type);

    bound->value = value;
    return expr_name(writer->arena, bound);
}

/* `role` completes the name of the variable, if one is needed. */
static const Expr *freeze(CWriter *writer, const Symbol *owner, const Expr *value, const char *role)
{
    return needs_no_copy(owner, value) ? value : copied(writer, owner, value, role);
}

/* Arrays of one shape share their strides, which leaves the loops more registers. */
static const Expr *freeze_stride(CWriter *writer, const Symbol *array, const Expr *value,
                                 int dimension)
{
    GPtrArray *strides = writer->routine->strides;

    for (guint i = 0; i < strides->len && !array->temporary && !needs_no_copy(array, value); i++)
        if (expr_equal(((const Symbol *)strides->pdata[i])->value, value))
            return expr_name(writer->arena, strides->pdata[i]);

    const Expr *stride =
        freeze(writer, array, value,
               array->rank > 2 ? c_format(writer, "stride%d", dimension + 1) : "stride");

    if (stride != value && !array->temporary)
        g_ptr_array_add(strides, (void *)stride->symbol);
    return stride;
}

static const Expr *extent(Arena *arena, Dimension dimension)
{
    const Expr *below = expr_plus(arena, dimension.lower, -1);

    return expr_binary(arena, OP_SUBTRACT, dimension.upper, below);
}

static const Expr *not_negative(Arena *arena, const Expr *value)
{
    int64_t constant = 0;

    if (expr_integer_value(value, &constant) && constant >= 0)
        return value;
    return expr_max(arena, value, expr_integer(arena, value->type, 0));
}

static const Expr *size_of(Arena *arena, const Symbol *array)
{
    bool small = symbol_elements(array) >= 0 && symbol_elements(array) <= INT32_MAX;
    const Expr *size = expr_integer(arena, small ? INTEGER_TYPE : LONG_TYPE, 1);

    for (int i = 0; i < array->rank; i++)
        size = expr_binary(arena, OP_MULTIPLY, size,
                           not_negative(arena, extent(arena, array->dimensions[i])));
    return size;
}

static const Expr *length_of(CWriter *writer, const Symbol *symbol)
{
    if (symbol->deferred_length)
        return expr_name(writer->arena,
                         symbol_bound(writer->arena, symbol, PART_LENGTH, 0, LONG_TYPE));
    if (!symbol->type.length)
        return expr_name(writer->arena, c_hidden_length(writer, symbol));

    const Expr *length = not_negative(writer->arena, symbol->type.length);

    return expr_is_integer_constant(length) ? length : copied(writer, symbol, length, "size");
}

Shape *c_shape(CWriter *writer, const Symbol *symbol)
{
    Arena *arena = writer->arena;
    Shape *shape = g_hash_table_lookup(writer->routine->shapes, symbol);

    if (shape)
        return shape;
    shape = NEW(arena, Shape);
    g_hash_table_insert(writer->routine->shapes, (void *)symbol, shape);
    shape->lower = NEW_ARRAY(arena, const Expr *, symbol->rank);
    shape->stride = NEW_ARRAY(arena, const Expr *, symbol->rank);

    const Expr *stride = expr_integer(arena, LONG_TYPE, 1);

    for (int i = 0; i < symbol->rank; i++) {
        if (symbol_stride(symbol, i)) {
            stride = freeze_stride(writer, symbol, symbol_stride(symbol, i), i);
        } else if (i > 0) {
            stride =
                expr_binary(arena, OP_MULTIPLY, stride, extent(arena, symbol->dimensions[i - 1]));
            stride = freeze_stride(writer, symbol, stride, i);
        }
        shape->stride[i] = stride;
        shape->lower[i] = symbol->dimensions[i].lower;
        if (!expr_is_integer_constant(shape->lower[i]))
            shape->lower[i] =
                freeze(writer, symbol, shape->lower[i], c_format(writer, "lower%d", i + 1));
    }
    if (symbol->rank == 0 || symbol->dimensions[symbol->rank - 1].upper)
        shape->size = freeze(writer, symbol, size_of(arena, symbol), "count");
    if (symbol->type.base == TYPE_CHARACTER)
        shape->length = length_of(writer, symbol);
    return shape;
}
