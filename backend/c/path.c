/* The way to a component, or through a pointer or a descriptor: `GRID%TILES(T)%DENSITY(J,K)` is
 * `AT2(AT1(grid.tiles, t).density, j, k)`. A helper is given most of these as plain arrays and
 * scalars instead, and a unit unpacks the descriptors of its assumed-shape dummies on entry. */
#include "backend/c/path.h"

#include "backend/c/literal.h"
#include "backend/c/record.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

/* ---- What needs no path ---- */

/* Whether finding it reads nothing that may be absent. */
static bool is_always_there(const Symbol *symbol)
{
    const Symbol *holder = symbol->part && symbol_is_bound(symbol) ? symbol->part->of : symbol;

    while (holder->part) {
        holder = holder->part->of;
        if (symbol_is_dynamic(holder) && (holder->rank == 0 || symbol_is_jagged(symbol)))
            return false;
    }
    return true;
}

bool c_is_unpacked(const CWriter *writer, const Symbol *symbol)
{
    const Function *function = writer->function;
    const Helper *helper = function->helper;
    const Part *part = symbol->part;

    if (!part && !symbol_is_dynamic(symbol))
        return true;
    if (part && part->kind != PART_VIEW && symbol_is_bound(symbol) && part->of->assumed_shape)
        return true;
    for (const Scope *scope = function->scope; scope; scope = scope->outer)
        if (list_has(scope->owned, symbol) || list_has(scope->owned, symbol_root(symbol)))
            return part && list_has(scope->owned, symbol);
    if (!helper)
        return false;
    if (part && part->kind == PART_VIEW)
        return true;
    if (!symbol_is_bound(symbol) && symbol->rank == 0)
        return list_has(helper->results, symbol) ||
               (list_has(helper->inputs, symbol) && !function->usage->calls &&
                (use_of(function->usage, symbol)->written ||
                 (is_always_there(symbol) && !symbol_is_dynamic(symbol))));
    /* A call may allocate it anew, or be given its descriptor. */
    return !function->usage->calls && !symbol_is_jagged(symbol) && is_always_there(symbol) &&
           !symbol->deferred_length && !symbol->type.record &&
           (symbol_is_bound(symbol) || list_has(helper->arrays, symbol));
}

const char *c_part_stem(CWriter *writer, const Symbol *symbol)
{
    static const char *const roles[] = {[PART_LOWER] = "lower",
                                        [PART_UPPER] = "upper",
                                        [PART_STRIDE] = "stride",
                                        [PART_LENGTH] = "length"};
    const Part *part = symbol->part;

    if (!part || part->kind == PART_COMPONENT)
        return c_lower(writer, part ? part->component->name : symbol->name);
    if (part->kind == PART_VIEW)
        return c_part_stem(writer, part->of);
    return c_format(writer, symbol_own_rank(part->of) > 1 ? "%s_%s%d" : "%s_%s",
                    c_part_stem(writer, part->of), roles[part->kind], part->dimension + 1);
}

/* ---- Paths ---- */

static const char *holder_of(CWriter *writer, const Expr *reference, bool read)
{
    const Part *part = reference->symbol->part;

    if (!part)
        return c_own_place(writer, reference->symbol, read || symbol_is_dynamic(reference->symbol));
    return c_field(writer,
                   c_any_place(writer, expr_parent(writer->arena, reference),
                               read || symbol_is_dynamic(reference->symbol)),
                   c_component_name(writer, part->component));
}

const char *c_holder(CWriter *writer, const Expr *reference)
{
    return holder_of(writer, expr_without_view(writer->arena, reference), true);
}

/* A bound has the type that the source needs, and a descriptor's are wider. */
static const char *bound_text(CWriter *writer, const Expr *bound)
{
    static const char *const fields[] = {
        [PART_LOWER] = "lower", [PART_UPPER] = "upper", [PART_STRIDE] = "stride"};
    const Part *part = bound->symbol->part;
    const char *holder = c_holder(writer, expr_of_whole(writer->arena, part->of, bound->operands));

    if (part->kind == PART_LENGTH)
        return c_field(writer, holder, symbol_has_descriptor(part->of) ? "span" : "length");
    return c_field(writer, holder,
                   c_format(writer, "axis[%d].%s", part->dimension, fields[part->kind]));
}

static int64_t component_stride(const Symbol *component, int dimension)
{
    Symbol leading = *component;

    leading.rank = dimension;
    return symbol_elements(&leading);
}

/* An array in a structure is flat, and has constant bounds. */
static const char *component_element(CWriter *writer, const char *array, const Expr *element)
{
    Arena *arena = writer->arena;
    const Symbol *component = element->symbol->part->component;
    const Expr *index = NULL;

    for (int i = 0; i < component->rank; i++) {
        const Expr *term =
            c_index_from_zero(arena, element->operands[i], component->dimensions[i].lower);
        int64_t stride = component_stride(component, i);
        Type type = symbol_elements(component) > INT32_MAX ? LONG_TYPE : term->type;

        term = expr_binary(arena, OP_MULTIPLY, term, expr_integer(arena, type, stride));
        index = index ? expr_binary(arena, OP_ADD, index, term) : term;
    }
    return c_concat(writer, array, "[", c_subscript(writer, index), "]");
}

static const char *described_element(CWriter *writer, const char *descriptor, const Expr *element)
{
    const char *text = c_concat(writer, c_element_macro(writer, element->symbol), "(", descriptor);

    if (element->type.base == TYPE_CHARACTER)
        text = c_concat(writer, text, ", ", c_expr(writer, c_length(writer, element)));
    for (int i = 0; i < symbol_own_rank(element->symbol); i++)
        text = c_concat(writer, text, ", ", c_subscript(writer, element->operands[i]));
    return c_concat(writer, text, ")");
}

const char *c_path(CWriter *writer, const Expr *reference, bool read)
{
    const Symbol *symbol = reference->symbol;

    if (symbol->part && symbol->part->kind == PART_VIEW)
        return c_any_place(writer, expr_without_view(writer->arena, reference), read);
    if (symbol->part && symbol_is_bound(symbol))
        return bound_text(writer, reference);
    /* The macros repeat what leads to the descriptor. */
    if (symbol->part)
        reference = c_without_effects(writer, reference);

    const char *holder = holder_of(writer, reference, read);

    if (symbol_has_descriptor(symbol))
        return described_element(writer, holder, reference);
    if (symbol->part && symbol_own_rank(symbol) > 0)
        return component_element(writer, holder, reference);
    if (symbol->deferred_length)
        return c_field(writer, holder, "base");
    return symbol_is_dynamic(symbol) && symbol->type.base != TYPE_CHARACTER
               ? c_concat(writer, "*", holder)
               : holder;
}

const char *c_path_start(CWriter *writer, const Expr *whole)
{
    Arena *arena = writer->arena;
    const Symbol *symbol = whole->symbol;
    const Part *part = symbol->part;
    const Symbol *viewed = part && part->kind == PART_VIEW ? part->of : symbol;

    if (symbol->rank - whole->count != symbol_own_rank(viewed)) {
        const Expr **first = NEW_ARRAY(arena, const Expr *, symbol->rank);

        for (int i = 0; i < symbol->rank; i++)
            first[i] = c_shape(writer, symbol)->lower[i];
        return c_start(writer, expr_element(arena, symbol, first));
    }
    if (viewed != symbol)
        return c_start(writer, expr_without_view(arena, whole));

    const char *holder = c_holder(writer, whole);

    if (symbol_has_descriptor(symbol))
        return c_field(writer, holder, "base");
    return symbol->type.base == TYPE_CHARACTER ? c_concat(writer, "(char *)", holder) : holder;
}

const char *c_path_stride(CWriter *writer, const Expr *reference, int dimension)
{
    const Symbol *symbol = reference->symbol;
    int own = symbol_own_rank(symbol);

    if (!symbol_is_jagged(symbol))
        return c_stride(writer, symbol, dimension);
    if (dimension >= own)
        return c_concat(
            writer,
            c_integer(writer, type_size(symbol->part->of->type) / type_size(symbol->type), 4),
            " * ", c_path_stride(writer, expr_parent(writer->arena, reference), dimension - own));
    if (!symbol_has_descriptor(symbol))
        return c_integer(writer, component_stride(symbol->part->component, dimension), 4);
    if (dimension == 0 && !symbol_stride(symbol, 0))
        return "1";
    return c_field(writer, c_holder(writer, reference),
                   c_format(writer, "axis[%d].stride", dimension));
}

const Expr *c_length(CWriter *writer, const Expr *reference)
{
    if (reference->symbol->deferred_length)
        return expr_bound(writer->arena, reference, PART_LENGTH, 0, LONG_TYPE);
    return c_shape(writer, reference->symbol)->length;
}
