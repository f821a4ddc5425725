/* An array becomes implied DOs, and a structure its components. No statement can run in the midst
 * of a transfer, so what an item hoists within an implied DO is worked out for all trips first. */
#include "frontend/semantics/io_list.h"

#include "frontend/part.h"
#include "frontend/semantics/array/level.h"
#include "frontend/semantics/array/overlap.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/construct.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/structure.h"

typedef struct {
    Scope *scope;
    bool reading;
    GPtrArray *stored; /* of Expr: what the items so far change */
} List;

static bool has_declared_size(const Expr *array)
{
    const Symbol *symbol = array->symbol;

    return array->kind == EXPR_NAME && !symbol->part && !symbol_has_descriptor(symbol) &&
           symbol->type.base != TYPE_DERIVED &&
           (name_of(symbol)->inferred || symbol->dimensions[symbol->rank - 1].upper);
}

Array resolve_io_data(Scope *scope, const Syntax *syntax)
{
    Array data = {0};

    scope->sweep = &data.shape;
    data.element = resolve_data(scope, syntax);
    if (is_whole_array(data.element) && !has_declared_size(data.element))
        data.element = sweep_array(scope, data.element, NULL, syntax->span);
    scope->sweep = NULL;
    return data;
}

/* ---- Values worked out beforehand ---- */

typedef struct {
    Scope *scope;
    const Level *level;
    bool reading;
} Saving;

/* A variable that is to be read stays itself, and a string may change its length from trip to trip:
 * of those, only the operands are saved. */
static const Expr *save(const Expr *expr, void *data)
{
    const Saving *saving = data;
    bool is_hoisted = expr_is_reference(expr) && symbol_root(expr->symbol)->made;

    if (!level_defines(saving->level, expr))
        return expr;
    if (!is_hoisted && (type_size(expr->type) < 0 || (saving->reading && variable_of(expr))))
        return NULL;
    return level_saved(saving->scope, saving->level, "ITEMS", expr);
}

static const Expr *saved(const List *list, const Level *level, const Expr *expr)
{
    return expr_rewrite(list->scope->arena, expr, save,
                        &(Saving){list->scope, level, list->reading});
}

/* The level around what has hoisted `frame`. Outside any implied DO, that just runs first. */
static Level level_around(Scope *scope, const Level *outer, Frame frame, Span span)
{
    if (!outer)
        frame_spill(scope, frame, span);
    return outer ? (Level){.outer = outer, .frame = frame} : (Level){0};
}

/* ---- Items ---- */

static void add_items(List *list, const Level *outer, const Syntax *syntax, GPtrArray *items);

static const Expr *resolve_implied_do(List *list, const Level *outer, ImpliedDo parts, Span span)
{
    Scope *scope = list->scope;
    const Syntax variable = {SYNTAX_NAME, .span = parts.variable->span,
                             .text = parts.variable->text};
    const Expr *control[3];
    GPtrArray *items = arena_list(scope->scratch);
    Frame before = frame_open(scope);
    Name *counter = resolve_loop_control(
        scope, &variable, (const Syntax *[]){parts.first, parts.last, parts.step}, control);
    Level around = level_around(scope, outer, frame_close(scope, before), span);
    Loop loop = {.variable = &counter->symbol,
                 .first = saved(list, &around, control[0]),
                 .last = saved(list, &around, control[1]),
                 .step = saved(list, &around, control[2])};
    Level level = {.outer = outer, .rank = 1, .loops = &loop};

    for (const Syntax *item = parts.items; item != parts.variable; item = item->next)
        add_items(list, &level, item, items);
    return placed(implied_do_expr(scope, &loop, (int)items->len, (const Expr **)items->pdata),
                  span);
}

static void add_value(List *list, const Level *outer, const Syntax *syntax, GPtrArray *items)
{
    Scope *scope = list->scope;
    Frame before = frame_open(scope);
    Array value = resolve_io_data(scope, syntax);

    if (list->reading) {
        require_writable(scope, value.element);
        g_ptr_array_add(list->stored, (void *)value.element);
    }
    if (value.shape.rank > 0 || value.element->type.record)
        value.element = hoist_scalars(scope, value.element, NULL);
    if (value.shape.rank > 0 && value.element->type.record && !variable_of(value.element))
        value = hoisted_duplicate(scope, value);
    Level around = level_around(scope, outer, frame_close(scope, before), syntax->span);
    Sweep shape = sweep_of(scope, value.shape.rank, value.shape.extents);

    for (int i = 0; i < shape.rank; i++)
        shape.extents[i] = saved(list, &around, shape.extents[i]);
    Level level = level_of_sweep(scope, outer, &shape, around.frame);
    const Expr *element = saved(list, &level, value.element);
    GPtrArray *parts = arena_list(scope->scratch);

    if (element->type.record)
        add_io_components(scope, element, parts);
    else
        g_ptr_array_add(parts, (void *)element);
    if (shape.rank > 0)
        g_ptr_array_add(items, (void *)sweep_implied_do(scope, &shape, parts, syntax->span));
    else
        g_ptr_array_extend(items, parts, NULL, NULL);
}

static void add_items(List *list, const Level *outer, const Syntax *syntax, GPtrArray *items)
{
    ImpliedDo parts = implied_do_of(list->scope, syntax);

    if (parts.variable)
        g_ptr_array_add(items, (void *)resolve_implied_do(list, outer, parts, syntax->span));
    else if (syntax->kind == SYNTAX_LIST && !syntax->first->next &&
             implied_do_of(list->scope, syntax->first).variable)
        add_items(list, outer, syntax->first, items);
    else
        add_value(list, outer, syntax, items);
}

/* Hoisted statements run before all the items. So they cannot use what those read, and must leave
 * the variables of implied DOs as the earlier ones expect them. */
static void hoist_before_list(const List *list, const GPtrArray *earlier, guint count, Frame frame,
                              Span span)
{
    Scope *scope = list->scope;
    GPtrArray *counters = block_counters(scope->scratch, frame.before);

    for (guint i = 0; i < list->stored->len; i++)
        if (block_reads(frame.before, list->stored->pdata[i]))
            fail(scope, span,
                 "an array operation in this item uses what the same statement reads, which is not "
                 "supported; read it in a statement of its own");
    for (guint k = 0; k < counters->len; k++) {
        const Symbol *counter = counters->pdata[k];
        bool is_used = false;

        for (guint i = 0; i < count && !counter->made; i++)
            is_used |= expr_mentions(earlier->pdata[i], counter);
        if (is_used) {
            const Expr *variable = expr_name(scope->arena, counter);

            block_append(scope->arena, &frame.before,
                         block_assigning(scope, variable, hoisted_value(scope, "KEPT", variable)));
        }
    }
    frame_spill(scope, frame, span);
}

void resolve_io_list(Scope *scope, Stmt *stmt, const Syntax *syntax)
{
    List list = {scope, stmt->io.kind == IO_READ, arena_list(scope->scratch)};
    GPtrArray *items = arena_list(scope->scratch);

    scope->in_list = true;
    for (; syntax; syntax = syntax->next) {
        Frame outer = frame_open(scope);
        guint earlier = items->len;

        add_items(&list, NULL, syntax, items);
        Frame frame = frame_close(scope, outer);

        if (!frame_is_empty(frame))
            hoist_before_list(&list, items, earlier, frame, syntax->span);
    }
    scope->in_list = false;
    stmt->io.item_count = (int)items->len;
    stmt->io.items = NEW_ARRAY(scope->arena, const Expr *, items->len);
    for (guint i = 0; i < items->len; i++)
        stmt->io.items[i] = items->pdata[i];
}
