/* Variables and elements in C. A vector's element is `x[i - 1]`; other arrays have a macro, so that
 * their elements read as they do in Fortran: `A(i, j)`. */
#include "backend/c/reference.h"

#include "analysis/access.h"
#include "backend/c/literal.h"
#include "backend/c/local.h"
#include "backend/c/names.h"
#include "backend/c/object.h"
#include "backend/c/path.h"
#include "backend/c/record.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/storage.h"
#include "backend/c/text.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

static Binding *access_to(CWriter *writer, const Symbol *symbol, bool read)
{
    Binding *binding = c_bind(writer, symbol);

    binding->read |= read;
    return binding;
}

const char *c_own_place(CWriter *writer, const Symbol *scalar, bool read)
{
    const Binding *binding = access_to(writer, scalar, read);

    if (binding->home == HOME_STORAGE)
        return c_member(writer, scalar, read);
    if ((binding->home == HOME_POINTER && !c_bound_owner(writer, scalar)) ||
        (binding->home == HOME_LOCAL && scalar->type.record && c_is_on_heap(writer, scalar)))
        return c_concat(writer, "*", binding->name);
    return binding->name;
}

/* Local arrays of strings are declared with a row for each. */
static const char *flat_name(CWriter *writer, const Binding *binding)
{
    const Symbol *symbol = binding->symbol;
    bool rows = symbol->type.base == TYPE_CHARACTER && symbol->rank > 0 && !symbol->dummy &&
                !symbol->assumed_shape && (!symbol->storage || c_is_global(symbol));

    return rows ? c_concat(writer, "(char *)", binding->name) : binding->name;
}

const char *c_base(CWriter *writer, const Symbol *symbol)
{
    if (!c_is_unpacked(writer, symbol))
        return symbol->rank > 0 ? c_path_start(writer, expr_name(writer->arena, symbol))
                                : c_path(writer, expr_name(writer->arena, symbol), true);

    const Binding *binding = access_to(writer, symbol, true);

    if (binding->home == HOME_STORAGE && symbol->rank == 0)
        return c_member(writer, symbol, true);
    return flat_name(writer, binding);
}

const char *c_stride(CWriter *writer, const Symbol *array, int dimension)
{
    return c_operand(writer, c_shape(writer, array)->stride[dimension]);
}

/* `(i) - 1`, or the like. */
static const char *from_zero(CWriter *writer, const char *index, const Expr *lower, bool factor)
{
    int64_t value = 0;
    bool literal = lower->kind != EXPR_NAME && expr_integer_value(lower, &value);

    if (literal && value == 0)
        return c_concat(writer, "(", index, ")");
    return c_concat(writer, factor ? "((" : "(", index, value < 0 ? ") + " : ") - ",
                    literal ? c_integer(writer, ABS(value), 4) : c_operand(writer, lower),
                    factor ? ")" : "");
}

static int compare_macros(const void *a, const void *b)
{
    return strcmp((*(const Macro *const *)a)->name, (*(const Macro *const *)b)->name);
}

/* A helper may have the array with other strides or under another name, and then needs another
 * macro; two that would be alike are one. */
static const char *macro_for(CWriter *writer, const Symbol *array, const char *definition)
{
    GPtrArray *macros = writer->routine->macros;
    const Part *part = array->part;

    for (guint i = 0; i < macros->len; i++)
        if (strcmp(((const Macro *)macros->pdata[i])->definition, definition) == 0)
            return ((const Macro *)macros->pdata[i])->name;

    bool made_adjacent = part && part->of->assumed_shape && part->kind == PART_VIEW &&
                         symbol_stride(part->of, 0) && !symbol_stride(array, 0);
    g_autofree char *stem = g_ascii_strup(c_part_stem(writer, array), -1);
    Macro *macro = NEW(writer->arena, Macro);

    *macro = (Macro){c_unit_name(writer, c_concat(writer, stem, made_adjacent ? "_DENSE" : "")),
                     definition};
    g_ptr_array_add(macros, macro);
    g_ptr_array_sort(macros, compare_macros);
    return macro->name;
}

/* Binds what the array's macro names, and defines it if this is the unit's first use. */
static void define_macro(CWriter *writer, Binding *binding)
{
    const Symbol *array = binding->symbol;
    const Shape *shape = c_shape(writer, array);
    g_autoptr(GPtrArray) indices = g_ptr_array_new(), terms = g_ptr_array_new();
    char letter[] = "i";

    for (int i = 0; i < array->rank; i++, letter[0]++) {
        letter[0] = (char)(letter[0] + (strcmp(letter, binding->name) == 0));

        bool strided = i > 0 || symbol_stride(array, 0);
        const char *term = from_zero(writer, letter, shape->lower[i], strided);

        g_ptr_array_add(indices, (void *)c_concat(writer, letter));
        if (strided)
            term = c_concat(writer, term, " * ", c_stride(writer, array, i));
        g_ptr_array_add(terms, (void *)term);
    }

    const char *offset = c_join(writer, terms, " + "), *name = flat_name(writer, binding);
    const char *body =
        shape->length
            ? c_format(writer, "(%s + (%s) * %s)", name, offset,
                       c_operand(writer, expr_convert(writer->arena, LONG_TYPE, shape->length)))
            : c_concat(writer, name, "[", offset, "]");

    binding->macro =
        macro_for(writer, array, c_concat(writer, "(", c_join(writer, indices, ", "), ") ", body));
}

/* A sum without its literal terms, which are added to `constant`; NULL if it has no others. */
static const Expr *other_terms(Arena *arena, const Expr *sum, int sign, int64_t *constant)
{
    if (sum->kind == EXPR_INTEGER && ABS(sum->integer) <= INT16_MAX) {
        *constant += sign * sum->integer;
        return NULL;
    }
    if (sum->kind != EXPR_BINARY || sum->op > OP_SUBTRACT)
        return sum;

    const Expr *left = other_terms(arena, sum->operands[0], sign, constant);
    const Expr *right =
        other_terms(arena, sum->operands[1], sum->op == OP_ADD ? sign : -sign, constant);

    if (left && right)
        return expr_binary(arena, sum->op, left, right);
    return right && sum->op == OP_SUBTRACT ? expr_unary(arena, OP_NEGATE, right)
           : left                          ? left
                                           : right;
}

/* `N + 1 - I`, from 1, is `N - I`. */
const Expr *c_index_from_zero(Arena *arena, const Expr *subscript, const Expr *lower)
{
    const Expr *index = expr_binary(arena, OP_SUBTRACT, expr_bare(subscript), lower);
    int64_t constant = 0;
    const Expr *terms = other_terms(arena, index, 1, &constant);

    if (terms && terms->kind == EXPR_UNARY)
        return expr_binary(arena, OP_SUBTRACT, expr_integer(arena, index->type, constant),
                           terms->operands[0]);
    return terms ? expr_plus(arena, terms, constant) : index;
}

const char *c_subscript(CWriter *writer, const Expr *subscript)
{
    writer->function->subscripts++;

    const char *text = c_expr(writer, subscript);

    writer->function->subscripts--;
    return text;
}

static const char *element_place(CWriter *writer, const Expr *element, bool read)
{
    Binding *binding = access_to(writer, element->symbol, read);
    const Shape *shape = c_shape(writer, element->symbol);

    if (element->count == 1 && !shape->length && !symbol_stride(element->symbol, 0)) {
        const Expr *index = c_index_from_zero(writer->arena, element->operands[0], shape->lower[0]);

        return c_concat(writer, binding->name, "[", c_subscript(writer, index), "]");
    }
    if (!binding->macro)
        define_macro(writer, binding);

    const char **parts = NEW_ARRAY(writer->arena, const char *, 2 * element->count + 3);
    const char **next = parts;

    *next++ = binding->macro;
    for (int i = 0; i < element->count; i++) {
        *next++ = i > 0 ? ", " : "(";
        *next++ = c_subscript(writer, element->operands[i]);
    }
    *next = ")";
    return c_concat_list(writer, parts);
}

const char *c_any_place(CWriter *writer, const Expr *designator, bool read)
{
    if (!c_is_unpacked(writer, designator->symbol))
        return c_path(writer, designator, read);
    return designator->kind == EXPR_ELEMENT ? element_place(writer, designator, read)
                                            : c_own_place(writer, designator->symbol, read);
}

const char *c_place(CWriter *writer, const Expr *designator)
{
    return c_any_place(writer, designator, true);
}

/* Whether it is the element at the lower bounds that a component's descriptor holds. */
static bool is_first_allocated(const Expr *element)
{
    const Symbol *array = element->symbol;
    bool first =
        element->kind == EXPR_ELEMENT && symbol_has_descriptor(array) && symbol_is_jagged(array);

    for (int i = 0; first && i < symbol_own_rank(array); i++) {
        const Expr *subscript = element->operands[i];
        const Part *part = subscript->kind == EXPR_ELEMENT ? subscript->symbol->part : NULL;

        first = part && part->kind == PART_LOWER && part->of == array && part->dimension == i;
        for (int k = 0; first && k < subscript->count; k++)
            first = expr_equal(subscript->operands[k], outer_subscripts(element)[k]);
    }
    return first;
}

const char *c_address(CWriter *writer, const Expr *element)
{
    if (element->kind == EXPR_NAME && element->symbol->rank > 0)
        return c_base(writer, element->symbol);
    if (element->kind == EXPR_WHOLE || is_first_allocated(element))
        return c_path_start(writer, expr_whole(writer->arena, element));
    return c_address_of(writer, c_place(writer, element));
}

const char *c_start(CWriter *writer, const Expr *reference)
{
    return reference->kind == EXPR_ELEMENT && reference->type.base == TYPE_CHARACTER
               ? c_place(writer, reference)
               : c_address(writer, reference);
}

static const char *lvalue_of(CWriter *writer, const Expr *designator, bool read)
{
    if (!designator->symbol->is_volatile)
        return c_any_place(writer, designator, read);
    return c_format(writer, "*(volatile %s *)%s", c_type(designator->type),
                    c_address(writer, designator));
}

const char *c_target(CWriter *writer, const Expr *designator)
{
    return lvalue_of(writer, designator, false);
}

const char *c_lvalue(CWriter *writer, const Expr *designator)
{
    return lvalue_of(writer, designator, true);
}

const char *c_variable(CWriter *writer, const Symbol *scalar)
{
    return c_lvalue(writer, expr_name(writer->arena, scalar));
}

const Symbol *c_prepared_symbol(CWriter *writer, const char *stem, Type type)
{
    const Symbol *symbol = c_made_symbol(writer, stem, type);

    c_set_name(writer, symbol, c_prepared_name(writer, stem));
    c_bind_here(writer, symbol, HOME_DECLARED);
    return symbol;
}

const Expr *c_hoist(CWriter *writer, const Expr *expr, const char *stem)
{
    const char *value = c_expr(writer, expr);
    const Symbol *symbol = c_prepared_symbol(writer, stem, expr->type);

    c_prepare(writer, "%s %s = %s;", c_type(expr->type), c_name(writer, symbol), value);
    return expr_name(writer->arena, symbol);
}

static const Expr *hoist_effects(const Expr *expr, void *writer)
{
    if (expr_is_pure(expr) ||
        (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_CLOSURE))
        return expr;
    if (expr->type.base == TYPE_CHARACTER && expr->kind == EXPR_CALL)
        return c_hoist_text(writer, expr);
    if (expr->type.base == TYPE_CHARACTER || c_is_designator(expr) || c_is_object_argument(expr) ||
        expr->kind == EXPR_RANGE)
        return NULL;
    return c_hoist(writer, expr, "value");
}

const Expr *c_without_effects(CWriter *writer, const Expr *expr)
{
    return expr_rewrite(writer->arena, expr, hoist_effects, writer);
}
