/* The symbols that stand for components, for what descriptors hold, and for views. */
#include "frontend/part.h"

#include "frontend/build.h"
#include "frontend/walk.h"

/* ---- Questions ---- */

const Symbol *symbol_root(const Symbol *symbol)
{
    while (symbol->part)
        symbol = symbol->part->of;
    return symbol;
}

bool symbol_is_within(const Symbol *symbol, const Symbol *outer)
{
    while (symbol != outer && symbol->part)
        symbol = symbol->part->of;
    return symbol == outer;
}

bool symbol_is_bound(const Symbol *symbol)
{
    const Part *part = symbol->part;

    return part &&
           (part->kind == PART_VIEW ? symbol_is_bound(part->of) : part->kind != PART_COMPONENT);
}

bool symbol_is_dynamic(const Symbol *symbol)
{
    return symbol->allocatable || symbol->pointer;
}

int symbol_own_rank(const Symbol *symbol)
{
    const Part *part = symbol->part;

    if (!part || part->kind == PART_VIEW)
        return symbol->rank;
    return part->kind == PART_COMPONENT ? part->component->rank : 0;
}

const Expr *symbol_stride(const Symbol *array, int dimension)
{
    return array->strides ? array->strides[dimension] : NULL;
}

bool symbol_has_descriptor(const Symbol *symbol)
{
    return symbol->assumed_shape || (symbol_is_dynamic(symbol) && symbol_own_rank(symbol) > 0);
}

bool symbol_is_through_pointer(const Symbol *symbol)
{
    const Part *part = symbol->part;

    /* A descriptor lies beside the pointer, not behind it. */
    if (part && part->kind != PART_VIEW && symbol_is_bound(symbol))
        return part->of->part && symbol_is_through_pointer(part->of->part->of);
    return symbol->pointer || (part && symbol_is_through_pointer(part->of));
}

bool symbol_may_be_target(const Symbol *symbol)
{
    return symbol_root(symbol)->target || symbol_is_through_pointer(symbol);
}

bool symbol_is_jagged(const Symbol *symbol)
{
    const Part *part = symbol->part;

    if (!part || part->kind == PART_VIEW || symbol->rank == symbol_own_rank(symbol))
        return false;
    if (symbol_is_bound(symbol) || symbol_is_dynamic(symbol) || symbol_is_jagged(part->of))
        return true;
    return type_size(symbol->type) <= 0 || type_size(part->of->type) % type_size(symbol->type) != 0;
}

int64_t symbol_bytes(const Symbol *symbol)
{
    enum { WORD = 8, HEADER = 5 * WORD, AXIS = 3 * WORD };
    int64_t count = symbol_elements(symbol), size = type_size(symbol->type), bytes = 0;

    if (symbol_is_dynamic(symbol) && symbol->rank > 0)
        return HEADER + AXIS * symbol->rank;
    if (symbol_is_dynamic(symbol))
        return symbol->deferred_length ? 2 * WORD : WORD;
    return count < 0 || size < 0 || __builtin_mul_overflow(count, size, &bytes) ? -1 : bytes;
}

int symbol_alignment(const Symbol *symbol)
{
    if (symbol_is_dynamic(symbol))
        return sizeof(void *);
    return symbol->type.record ? symbol->type.record->alignment : symbol->type.kind;
}

/* ---- References ---- */

bool expr_mentions_part(const Expr *expr, const Symbol *symbol)
{
    bool mentions = expr_is_reference(expr) && symbol_is_within(expr->symbol, symbol);

    for (int i = 0; i < expr->count && !mentions; i++)
        mentions = expr_mentions_part(expr->operands[i], symbol);
    return mentions;
}

const Expr *expr_reference(Arena *arena, const Symbol *symbol, const Expr *const *subscripts)
{
    return symbol->rank > 0 ? expr_element(arena, symbol, subscripts) : expr_name(arena, symbol);
}

const Expr *const *outer_subscripts(const Expr *reference)
{
    int outer = reference->symbol->rank - symbol_own_rank(reference->symbol);

    return outer > 0 ? reference->operands + reference->count - outer : NULL;
}

static const Expr *at(const Expr *made, const Expr *reference)
{
    ((Expr *)made)->span = reference->span;
    return made;
}

const Expr *expr_of_whole(Arena *arena, const Symbol *symbol, const Expr *const *outer)
{
    Expr *whole =
        expr_new(arena, EXPR_WHOLE, symbol->type, symbol->rank - symbol_own_rank(symbol), outer);

    whole->symbol = symbol;
    return whole;
}

const Expr *expr_section(Arena *arena, const Symbol *array, const Expr *const *subscripts)
{
    Expr *section = (Expr *)expr_element(arena, array, subscripts);

    section->kind = EXPR_SECTION;
    return section;
}

const Expr *expr_range(Arena *arena, const Expr *first, const Expr *last, const Expr *step)
{
    return expr_new(arena, EXPR_RANGE, first->type, 3, (const Expr *[]){first, last, step});
}

const Expr *expr_whole(Arena *arena, const Expr *reference)
{
    return at(expr_of_whole(arena, reference->symbol, outer_subscripts(reference)), reference);
}

const Expr *whole_array_of(Arena *arena, const Expr *reference)
{
    return outer_subscripts(reference) ? expr_whole(arena, reference)
                                       : at(expr_name(arena, reference->symbol), reference);
}

const Expr *expr_parent(Arena *arena, const Expr *reference)
{
    return at(expr_reference(arena, reference->symbol->part->of, outer_subscripts(reference)),
              reference);
}

const Expr *expr_bound(Arena *arena, const Expr *reference, PartKind kind, int dimension, Type type)
{
    const Symbol *bound = symbol_bound(arena, reference->symbol, kind, dimension, type);

    return at(expr_reference(arena, bound, outer_subscripts(reference)), reference);
}

const Expr *expr_without_view(Arena *arena, const Expr *reference)
{
    const Part *part = reference->symbol->part;

    if (!part || part->kind != PART_VIEW)
        return reference;

    int kept = reference->symbol->rank, fixed = part->of->rank - kept;
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, part->of->rank);

    if (reference->count < kept)
        return whole_array_of(arena, at(expr_of_whole(arena, part->of, part->fixed), reference));
    for (int i = 0; i < kept + fixed; i++)
        subscripts[i] = i < kept ? reference->operands[i] : part->fixed[i - kept];

    Expr *whole = (Expr *)at(expr_reference(arena, part->of, subscripts), reference);

    if (reference->kind == EXPR_SECTION)
        whole->kind = EXPR_SECTION;
    return expr_without_view(arena, whole);
}

/* ---- Making parts ---- */

typedef struct {
    const Expr *lower, *upper, *stride;
} Axis;

static Axis *axes_of(Arena *arena, const Symbol *symbol)
{
    Axis *axes = NEW_ARRAY(arena, Axis, symbol->rank);

    for (int i = 0; i < symbol->rank; i++)
        axes[i] = (Axis){symbol->dimensions[i].lower, symbol->dimensions[i].upper,
                         symbol_stride(symbol, i)};
    return axes;
}

static void set_axes(Arena *arena, Symbol *symbol, const Axis *axes)
{
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, symbol->rank);

    symbol->dimensions = dimensions;
    for (int i = 0; i < symbol->rank; i++) {
        dimensions[i] = (Dimension){axes[i].lower, axes[i].upper};
        if (axes[i].stride && !symbol->strides)
            symbol->strides = NEW_ARRAY(arena, const Expr *, symbol->rank);
        if (axes[i].stride)
            symbol->strides[i] = axes[i].stride;
    }
}

static const Symbol *find_part(const Part *wanted, Type type)
{
    const GPtrArray *parts = wanted->of->parts;

    for (guint i = 0; parts && i < parts->len; i++) {
        const Symbol *symbol = parts->pdata[i];
        const Part *part = symbol->part;

        if (part->kind == wanted->kind && part->component == wanted->component &&
            part->dimension == wanted->dimension && symbol->type.kind == type.kind)
            return symbol;
    }
    return NULL;
}

static Symbol *new_part(Arena *arena, const Part *part, const char *name, Type type, int rank)
{
    Symbol *symbol = NEW(arena, Symbol);

    *symbol = (Symbol){.name = name, .span = part->of->span, .type = type, .rank = rank};
    symbol->is_volatile = part->of->is_volatile;
    symbol->part = arena_copy(arena, part, sizeof *part);
    return symbol;
}

static Symbol *keep_part(Arena *arena, Symbol *symbol)
{
    Symbol *of = (Symbol *)symbol->part->of;

    if (!of->parts)
        of->parts = arena_list(arena);
    g_ptr_array_add(of->parts, symbol);
    return symbol;
}

/* A stride of 0 stands for one that is not known. */
static void make_jagged(Arena *arena, Symbol *symbol, bool adjacent)
{
    Axis *axes = NEW_ARRAY(arena, Axis, symbol->rank);

    for (int i = 0; i < symbol->rank; i++)
        axes[i] = (Axis){
            .lower = expr_integer(arena, INTEGER_TYPE, 1),
            .stride = i == 0 && adjacent ? NULL : expr_integer(arena, LONG_TYPE, 0),
        };
    set_axes(arena, symbol, axes);
}

const Symbol *symbol_bound(Arena *arena, const Symbol *array, PartKind kind, int dimension,
                           Type type)
{
    static const char *const roles[] = {[PART_LOWER] = "LBOUND",
                                        [PART_UPPER] = "UBOUND",
                                        [PART_STRIDE] = "STRIDE",
                                        [PART_LENGTH] = "LEN"};
    Part part = {.kind = kind, .of = array, .dimension = dimension};
    const Symbol *known = find_part(&part, type);

    if (known)
        return known;

    const char *name = arena_printf(arena, kind == PART_LENGTH ? "%s(%s)" : "%s(%s,%d)",
                                    roles[kind], array->name, dimension + 1);
    Symbol *bound = new_part(arena, &part, name, type, array->rank - symbol_own_rank(array));

    bound->is_volatile = false;
    make_jagged(arena, bound, false);
    return keep_part(arena, bound);
}

/* The part is made now, since the back end's arenas end sooner than the symbol. */
void symbol_defer_length(Arena *arena, Symbol *string)
{
    string->deferred_length = true;
    symbol_bound(arena, string, PART_LENGTH, 0, LONG_TYPE);
}

static bool starts_adjacent(const Symbol *array)
{
    return array->allocatable || array->contiguous;
}

/* The dimensions that the descriptor of `whole` holds. */
static Axis *described(Arena *arena, const Expr *whole, Type index)
{
    int rank = symbol_own_rank(whole->symbol);
    Axis *axes = NEW_ARRAY(arena, Axis, rank);

    for (int i = 0; i < rank; i++) {
        axes[i].lower = expr_bound(arena, whole, PART_LOWER, i, index);
        axes[i].upper = expr_bound(arena, whole, PART_UPPER, i, index);
        if (i > 0 || !starts_adjacent(whole->symbol))
            axes[i].stride = expr_bound(arena, whole, PART_STRIDE, i, LONG_TYPE);
    }
    return axes;
}

void symbol_describe(Arena *arena, Symbol *array, int rank, const Dimension *declared, Type index)
{
    array->rank = rank;

    Axis *axes = described(arena, expr_name(arena, array), index);

    for (int i = 0; declared && i < rank; i++) {
        if (declared[i].lower)
            axes[i].lower = declared[i].lower;
        if (declared[i].upper)
            axes[i].upper = declared[i].upper;
    }
    set_axes(arena, array, axes);
}

/* Its own dimensions, then the first `outer` of its parent's, measured in its own elements. */
static Axis *nested(Arena *arena, const Symbol *symbol, const Axis *around, int outer)
{
    const Part *part = symbol->part;
    int own = part->component->rank;
    Axis *axes = NEW_ARRAY(arena, Axis, own + outer);

    for (int i = 0; i < own; i++)
        axes[i] = axes_of(arena, part->component)[i];
    for (int i = 0; i < outer; i++) {
        const Expr *ratio =
            expr_integer(arena, LONG_TYPE, type_size(part->of->type) / type_size(symbol->type));

        axes[own + i] = around[i];
        if (around[i].stride)
            axes[own + i].stride = expr_binary(arena, OP_MULTIPLY, ratio, around[i].stride);
        else if (i == 0 && (own > 0 || !expr_is_integer(ratio, 1)))
            axes[own].stride = ratio;
    }
    return axes;
}

static const Symbol *symbol_component(Arena *arena, const Symbol *parent, const Symbol *component)
{
    Part part = {.kind = PART_COMPONENT, .of = parent, .component = component};
    const Symbol *known = find_part(&part, component->type);

    if (known)
        return known;

    const char *name = arena_printf(arena, "%s%%%s", parent->name, component->name);
    Symbol *symbol = new_part(arena, &part, name, component->type, component->rank + parent->rank);

    symbol->allocatable = component->allocatable;
    symbol->pointer = component->pointer;
    symbol->contiguous = component->contiguous;
    if (component->deferred_length)
        symbol_defer_length(arena, symbol);
    if (symbol_is_jagged(symbol))
        make_jagged(arena, symbol, component->rank > 0 && !symbol_stride(component, 0));
    else if (symbol_has_descriptor(symbol))
        symbol_describe(arena, symbol, symbol->rank, NULL, component->dimensions[0].upper->type);
    else
        set_axes(arena, symbol, nested(arena, symbol, axes_of(arena, parent), parent->rank));
    return keep_part(arena, symbol);
}

const Expr *expr_component(Arena *arena, const Expr *structure, const Symbol *component)
{
    const Symbol *symbol = symbol_component(arena, structure->symbol, component);

    if (component->rank > 0 && structure->count > 0)
        return at(expr_of_whole(arena, symbol, structure->operands), structure);
    return at(component->rank > 0 ? expr_name(arena, symbol)
                                  : expr_reference(arena, symbol, structure->operands),
              structure);
}

/* ---- Views ---- */

static const Expr *as_scalar(Arena *arena, const Expr *bound)
{
    if (!bound || bound->kind != EXPR_ELEMENT)
        return bound;
    return expr_name(arena,
                     symbol_view(arena, bound->symbol, bound->count, bound->operands, false));
}

/* The first `rank` dimensions, where the other subscripts are `fixed`; NULL if those are jagged. */
static Axis *axes_left(Arena *arena, const Symbol *symbol, int rank, const Expr *const *fixed)
{
    int own = symbol_own_rank(symbol);

    if (rank == 0)
        return NEW(arena, Axis);
    if (!symbol_is_jagged(symbol))
        return axes_of(arena, symbol);
    if (rank > own) {
        bool steps = !symbol_is_bound(symbol) && !symbol_is_dynamic(symbol) &&
                     type_size(symbol->type) > 0 &&
                     type_size(symbol->part->of->type) % type_size(symbol->type) == 0;
        const Axis *around = steps ? axes_left(arena, symbol->part->of, rank - own, fixed) : NULL;

        return around ? nested(arena, symbol, around, rank - own) : NULL;
    }
    if (!symbol_has_descriptor(symbol))
        return nested(arena, symbol, NULL, 0);

    Axis *axes = described(arena, expr_of_whole(arena, symbol, fixed + own - rank),
                           symbol->part->component->dimensions[0].upper->type);

    for (int i = 0; i < rank; i++)
        axes[i] = (Axis){.lower = as_scalar(arena, axes[i].lower),
                         .upper = as_scalar(arena, axes[i].upper),
                         .stride = as_scalar(arena, axes[i].stride)};
    return axes;
}

const Symbol *symbol_view(Arena *arena, const Symbol *symbol, int count, const Expr *const *fixed,
                          bool adjacent)
{
    int rank = symbol->rank - count;
    Axis *axes = axes_left(arena, symbol, rank, fixed);
    Part part = {.kind = PART_VIEW, .of = symbol};

    if (!axes)
        return NULL;
    if (count > 0)
        part.fixed = arena_copy(arena, fixed, sizeof *fixed * (size_t)count);
    if (adjacent)
        axes[0].stride = NULL;

    Symbol *view = new_part(arena, &part, symbol->name, symbol->type, rank);

    set_axes(arena, view, axes);
    return view;
}
