/* Pairs the objects of a DATA statement with its values. Repeated values stay as runs, so that
 * `DATA A /1000000*0.0/` costs no more than one value. */
#include "frontend/semantics/data.h"

#include "frontend/part.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/table.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/object/value.h"
#include "frontend/semantics/storage.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

enum {
    MOST_ELEMENTS = 1 << 24, /* that are initialized one by one */
    MOST_RUNS = 1 << 21,     /* in one variable */
};

/* The values that are left. */
typedef struct {
    const Syntax *next;
    const Syntax *current;
    int64_t repeats;       /* of `current` */
    const Expr *converted; /* `current`, as the last object took it; or NULL */
    int64_t trips;         /* of implied DOs, so far */
} Values;

static bool has_value(Scope *scope, Values *values)
{
    while (values->repeats == 0 && values->next) {
        const Syntax *item = values->next;
        bool repeated = item->kind == SYNTAX_REPEAT;

        values->next = item->next;
        values->current = repeated ? item->second : item;
        values->converted = NULL;
        values->repeats = repeated ? constant_integer(scope, item->first, "a repeat count") : 1;
        if (values->repeats < 0)
            fail(scope, item->span, "a repeat count cannot be negative");
    }
    return values->repeats > 0;
}

/* Old programs keep text in numbers, and write it in quotes as well as with H. */
static const Expr *current_as(Scope *scope, Values *values, Type type)
{
    const Expr *last = values->converted;

    if (!last || last->type.base != type.base || last->type.kind != type.kind || type.record)
        values->converted = values->current->kind == SYNTAX_STRING && type.base != TYPE_CHARACTER
                                ? literal_bits_as(scope, values->current, type)
                                : constant_as(scope, values->current, type, "an initial value");
    return values->converted;
}

static void add_run(Scope *scope, Symbol *symbol, Initializer run)
{
    if (!symbol->initial)
        symbol->initial = arena_array(scope->arena, sizeof(Initializer));
    GArray *runs = symbol->initial;
    Initializer *last = runs->len > 0 ? &g_array_index(runs, Initializer, runs->len - 1) : NULL;

    symbol->saved = true;
    name_of(symbol)->filled = MAX(name_of(symbol)->filled, run.offset + run.count);
    if (last && last->value == run.value && last->offset + last->count == run.offset)
        last->count += run.count;
    else if (runs->len < MOST_RUNS)
        g_array_append_val(runs, run);
    else
        fail(scope, symbol->span, "%s is given more than %d separate initial values", symbol->name,
             MOST_RUNS);
}

/* The value of a whole element, given that of the substring `part` of it. */
static const Expr *with_substring(Scope *scope, const Symbol *symbol, int64_t offset,
                                  const Expr *part, const Expr *value)
{
    Constant first, last, nothing = {.type.base = TYPE_CHARACTER, .bytes = ""};
    const Expr *whole = constant_expr(scope, &nothing, value->span);

    if (!evaluate_constant(scope, part->operands[1], &first) ||
        !evaluate_constant(scope, part->operands[2], &last))
        fail(scope, part->span, "this substring must be constant");
    if (first.integer < 1 || last.integer > type_size(symbol->type) || first.integer > last.integer)
        fail(scope, part->span, "this substring is empty or lies outside its string");
    for (guint i = offset < name_of(symbol)->filled ? symbol->initial->len : 0; i-- > 0;) {
        Initializer run = g_array_index(symbol->initial, Initializer, i);

        if (run.offset <= offset && offset < run.offset + run.count) {
            whole = run.value;
            break;
        }
    }
    whole = padded_string(scope, whole, type_size(symbol->type));
    value = padded_string(scope, value, last.integer - first.integer + 1);
    memcpy((char *)whole->string.bytes + first.integer - 1, value->string.bytes,
           value->string.length);
    return whole;
}

static void require_initializable(Scope *scope, const Symbol *symbol, Span span)
{
    if (symbol_is_dynamic(symbol))
        fail(scope, span,
             symbol->pointer ? "the POINTER %s can start only as => NULL()"
                             : "%s is ALLOCATABLE, so it cannot have an initial value",
             symbol->name);
    if (symbol->dummy || symbol->result || symbol_elements(symbol) < 0 ||
        type_size(symbol->type) < 0)
        fail(scope, span, "%s cannot have an initial value: it is %s", symbol->name,
             symbol->dummy    ? "a dummy argument"
             : symbol->result ? "a function's result"
                              : "sized at run time");
    if (symbol->type.base == TYPE_CHARACTER)
        limit_string(scope, span, type_size(symbol->type));
}

static void fill_component(Scope *scope, Values *values, const Expr *object)
{
    const Symbol *component = object->symbol->part->component;
    int64_t offset = own_position(scope, object);
    int64_t end = is_whole_array(object) ? symbol_elements(component) : offset + 1;

    require_initializable(scope, component, object->span);
    if (offset < 0)
        fail(scope, object->span, "DATA needs constant subscripts within the bounds of %s",
             object->symbol->name);
    while (offset < end) {
        if (!has_value(scope, values))
            fail(scope, object->span, "there are too few values for %s", object->symbol->name);
        Initializer run = {offset, MIN(values->repeats, end - offset),
                           current_as(scope, values, object->type)};

        initialize_part(scope, object, run);
        values->repeats -= run.count;
        offset += run.count;
    }
}

static void fill_reference(Scope *scope, Values *values, const Expr *object)
{
    const Expr *reference = object->kind == EXPR_SUBSTRING ? object->operands[0] : object;
    Symbol *symbol = &variable_of(object)->symbol;
    int64_t offset = element_index(scope, reference), elements = symbol_elements(symbol);
    int64_t end = is_whole_array(reference) ? elements : offset + 1;

    if (offset < 0 || end > elements)
        fail(scope, object->span, "this element lies outside %s", symbol->name);
    while (offset < end) {
        if (!has_value(scope, values))
            fail(scope, object->span, "there are too few values for %s", symbol->name);
        Initializer run = {offset, MIN(values->repeats, end - offset),
                           current_as(scope, values, symbol->type)};

        if (object != reference)
            run.value = with_substring(scope, symbol, offset, object, run.value);
        add_run(scope, symbol, run);
        values->repeats -= run.count;
        offset += run.count;
    }
}

/* ---- Implied DOs. The variable is a constant whose value changes, so items are resolved once. */

static void fill(Scope *scope, Values *values, const Expr *object);

static int64_t control_value(Scope *scope, const Expr *expr)
{
    Constant value;

    if (!evaluate_constant(scope, expr, &value))
        fail(scope, expr->span, "the bounds of an implied DO must be constant here");
    return value.integer;
}

static void fill_loop(Scope *scope, Values *values, const Expr *loop)
{
    Expr *counter = (Expr *)loop->symbol->value;
    int64_t first = control_value(scope, loop->operands[0]);
    int64_t last = control_value(scope, loop->operands[1]);
    int64_t step = control_value(scope, loop->operands[2]);

    if (step == 0)
        fail(scope, loop->span, "the step of a loop cannot be zero");
    for (counter->integer = first;
         step > 0 ? counter->integer <= last : counter->integer >= last;) {
        if (++values->trips > MOST_ELEMENTS)
            fail(scope, loop->span,
                 "an implied DO may make at most %d trips here; name the whole "
                 "array instead",
                 MOST_ELEMENTS);
        for (int i = 3; i < loop->count; i++)
            fill(scope, values, loop->operands[i]);
        if (__builtin_add_overflow(counter->integer, step, &counter->integer))
            break;
    }
}

static void fill(Scope *scope, Values *values, const Expr *object)
{
    if (object->kind == EXPR_IMPLIED_DO)
        fill_loop(scope, values, object);
    else if (object->kind == EXPR_SUBSTRING && object->operands[0]->symbol->part)
        refuse(scope, object->span, "substrings of components in DATA");
    else if (object->kind != EXPR_SUBSTRING && object->symbol->part)
        fill_component(scope, values, object);
    else
        fill_reference(scope, values, object);
}

static const Expr *resolve_object(Scope *scope, const Syntax *syntax);

typedef struct {
    ImpliedDo parts;
    GPtrArray *operands;
} LoopItems;

static void resolve_items(Scope *scope, void *data)
{
    LoopItems *loop = data;

    for (const Syntax *item = loop->parts.items; item != loop->parts.variable; item = item->next)
        g_ptr_array_add(loop->operands, (void *)resolve_object(scope, item));
}

static const Expr *resolve_loop(Scope *scope, ImpliedDo parts, Span span)
{
    LoopItems loop = {parts, arena_list(scope->scratch)};
    Name *counter = name_new(scope, parts.variable->text, parts.variable->span);
    const Syntax *control[] = {parts.first, parts.last, parts.step};
    int errors = scope->diagnostics->errors;

    for (int i = 0; i < 3; i++)
        g_ptr_array_add(loop.operands,
                        (void *)(control[i]
                                     ? resolve_typed(scope, control[i], TYPE_INTEGER, "a bound")
                                     : expr_integer(scope->arena, scope->integer, 1)));
    counter->symbol.type = scope->integer;
    counter->parameter = true;
    counter->state = NAME_COMPLETE;
    Name *hidden = scope_shadow(scope, parts.variable->text, counter);

    attempt(scope, resolve_items, &loop);
    scope_shadow(scope, parts.variable->text, hidden);
    if (scope->diagnostics->errors > errors || loop.operands->len == 3)
        abandon(scope);
    Expr *expr = expr_new(scope->scratch, EXPR_IMPLIED_DO, (Type){0}, (int)loop.operands->len,
                          (const Expr *const *)loop.operands->pdata);

    counter->symbol.kind = SYMBOL_CONSTANT;
    counter->symbol.value = expr_integer(scope->scratch, scope->integer, 0);
    expr->symbol = &counter->symbol;
    return placed(expr, span);
}

static const Expr *section_as_loops(Scope *scope, Array section)
{
    const Expr *counters[HIGHEST_RANK], *one = index_literal(scope, 1);

    for (int i = 0; i < section.shape.rank; i++) {
        Symbol *counter = &name_new(scope, "", section.element->span)->symbol;

        counter->type = scope->index;
        counters[i] = expr_name(scope->scratch, counter);
    }
    const Expr *item = array_at(scope, section, counters);

    for (int i = 0; i < section.shape.rank; i++) {
        Symbol *counter = (Symbol *)counters[i]->symbol;

        counter->kind = SYMBOL_CONSTANT;
        counter->value = index_literal(scope, 0);
        item = implied_do_expr(scope, &(Loop){counter, one, section.shape.extents[i], .step = one},
                               1, &item);
    }
    return item;
}

static const Expr *resolve_object(Scope *scope, const Syntax *syntax)
{
    ImpliedDo parts = implied_do_of(scope, syntax);

    if (parts.variable)
        return resolve_loop(scope, parts, syntax->span);
    Array section = {0};

    scope->sweep = &section.shape;
    const Expr *object = section.element = resolve_data(scope, syntax);
    const Name *name = variable_of(object);

    scope->sweep = NULL;
    if (!name || name->parameter)
        fail(scope, syntax->span,
             "DATA takes variables, elements of declared arrays and substrings");
    require_initializable(scope, &name->symbol, syntax->span);
    return section.shape.rank > 0 ? section_as_loops(scope, section) : object;
}

/* ---- Statements and declarations ---- */

void initialize_from_data(Scope *scope, const Statement *statement)
{
    for (const Syntax *set = statement->items; set; set = set->next) {
        Values values = {.next = set->second};

        for (const Syntax *object = set->first; object; object = object->next)
            fill(scope, &values, resolve_object(scope, object));
        if (has_value(scope, &values))
            fail(scope, values.current->span, "DATA has more values than variables");
    }
}

void initialize_from_declaration(Scope *scope, Name *name)
{
    const Syntax *syntax = name->initializer;
    const Symbol *symbol = &name->symbol;
    Values values = {.current = syntax, .repeats = symbol_elements(symbol)};

    if (name->parameter)
        return;
    if (syntax->kind == SYNTAX_ARROW) {
        if (!symbol->pointer || symbol->dummy || symbol->result)
            fail(scope, syntax->span,
                 "only a POINTER that is no dummy or result can start with '=>'");
        if (!is_null_syntax(scope, syntax->first))
            refuse(scope, syntax->span, "initial targets other than NULL()");
        name->symbol.saved = true;
        return;
    }
    require_initializable(scope, symbol, symbol->span);
    if (syntax->kind == SYNTAX_DATA) {
        values = (Values){.next = syntax->second};
    } else if (symbol->rank > 0 && syntax->kind != SYNTAX_STRING) {
        initialize_array(scope, &name->symbol, syntax);
        return;
    }
    fill_reference(scope, &values, placed(expr_name(scope->arena, symbol), syntax->span));
    if (has_value(scope, &values))
        fail(scope, values.current->span, "there are too many values for %s", symbol->name);
}

/* ---- Order ---- */

static int by_offset(const void *a, const void *b)
{
    int64_t left = ((const Initializer *)a)->offset, right = ((const Initializer *)b)->offset;

    return (left > right) - (left < right);
}

static bool is_in_order(const GArray *runs)
{
    const Initializer *run = (const Initializer *)runs->data;

    for (guint i = 1; i < runs->len; i++)
        if (run[i].offset < run[i - 1].offset + run[i - 1].count)
            return false;
    return true;
}

void initializers_finish(Scope *scope, Name *name)
{
    Symbol *symbol = &name->symbol;
    GArray *runs = symbol->initial;

    if (!runs || is_in_order(runs))
        return;
    symbol->initial = arena_array(scope->arena, sizeof(Initializer));
    g_array_append_vals(symbol->initial, runs->data, runs->len);
    g_array_sort(symbol->initial, by_offset);
    if (is_in_order(symbol->initial))
        return;

    /* Some overlap: play them back, element by element. */
    int64_t elements = symbol_elements(symbol);

    if (elements > MOST_ELEMENTS)
        fail(scope, symbol->span, "elements of %s are initialized twice", symbol->name);
    const Expr **values = NEW_ARRAY(scope->scratch, const Expr *, elements);

    for (guint i = 0; i < runs->len; i++) {
        Initializer run = g_array_index(runs, Initializer, i);

        for (int64_t k = 0; k < run.count; k++)
            values[run.offset + k] = run.value;
    }
    symbol->initial = NULL;
    for (int64_t offset = 0; offset < elements; offset++)
        if (values[offset])
            add_run(scope, symbol, (Initializer){offset, 1, values[offset]});
}
