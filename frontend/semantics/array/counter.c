/* An index is a variable of its own. All those of one name and type share it, and
 * at the end of the unit it gives way to the variable that it hid, if that would not notice. */
#include "frontend/semantics/array/counter.h"

#include "frontend/part.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

static Type counter_type(Scope *scope, const Syntax *name, const Syntax *given)
{
    Name *namesake = scope_find(scope, name->text);
    Type type =
        given ? resolve_type(scope, given, NULL)
              : name_type(scope, namesake ? namesake : name_new(scope, name->text, name->span),
                          name->span);

    if (type.base != TYPE_INTEGER)
        fail(scope, name->span, "the index %s must be INTEGER, not %s", name->text,
             type_name(scope, type));
    return type;
}

static const Symbol *counter_named(Scope *scope, const Syntax *name, Type type)
{
    const char *stem = arena_printf(scope->scratch, "%s_", name->text);
    const Name *meant = scope_find(scope, name->text);

    for (guint i = 0; i < scope->names->len && !(meant && meant->symbol.made); i++) {
        const Symbol *symbol = scope->names->pdata[i];

        if (symbol->made && strcmp(symbol->name, stem) == 0 && type_equal(symbol->type, type))
            return symbol;
    }
    Symbol *symbol = scope_temporary(scope, stem, type);

    symbol->span = name->span;
    name_of(symbol)->counting = true;
    return symbol;
}

Loop resolve_counter(Scope *scope, const Syntax *name, const Syntax *type,
                     const Syntax *const bounds[3])
{
    const Symbol *variable = counter_named(scope, name, counter_type(scope, name, type));
    const Expr *control[3];

    for (int i = 0; i < 3; i++)
        control[i] = bounds[i] ? converted(scope, resolve_bound(scope, bounds[i]), variable->type)
                               : expr_integer(scope->arena, variable->type, 1);
    if (bounds[2] && expr_is_integer(control[2], 0))
        fail(scope, bounds[2]->span, "the step of a loop cannot be zero");
    return (Loop){
        .variable = variable, .first = control[0], .last = control[1], .step = control[2]};
}

void counter_open(Scope *scope, const Syntax *name, const Loop *loop)
{
    scope_hide(scope, name->text, name_of(loop->variable));
}

Header resolve_header(Scope *scope, const Statement *statement)
{
    Header header = {.loops = NEW_ARRAY(scope->scratch, Loop, syntax_count(statement->head))};
    const Syntax *item = statement->head;

    for (; item && item->kind == SYNTAX_KEYWORD; item = item->next) {
        const Syntax *range = item->first;

        if (range->kind != SYNTAX_RANGE || !range->first || !range->second)
            fail(scope, item->span, "an index is written I = first:last or I = first:last:step");
        header.loops[header.rank++] =
            resolve_counter(scope, item, statement->type,
                            (const Syntax *[]){range->first, range->second, range->third});
        for (int i = 0; i < header.rank - 1; i++)
            if (header.loops[i].variable == header.loops[header.rank - 1].variable)
                fail(scope, item->span, "%s is an index already", item->text);
    }
    if (header.rank == 0 || (item && item->next))
        fail(scope, item ? item->span : statement->span,
             "expected indices, as in I = 1:N, and after them at most one mask");
    header.mask = item;
    item = statement->head;
    for (int i = 0; i < header.rank; i++, item = item->next)
        counter_open(scope, item, &header.loops[i]);
    return header;
}

typedef struct {
    const Symbol *variable;
    int uses, dimensions;
} Standing;

static bool note_standing(const Expr *expr, void *data)
{
    Standing *standing = data;

    for (int i = 0; expr->kind == EXPR_ELEMENT && expr->count > 1 && i < expr->count; i++)
        if (expr_mentions(expr->operands[i], standing->variable)) {
            standing->uses++;
            standing->dimensions += i;
        }
    return true;
}

static double mean_dimension(const Loop *loop, Block body)
{
    Standing standing = {.variable = loop->variable};

    block_walk_exprs(body, note_standing, &standing);
    return standing.uses > 0 ? (double)standing.dimensions / standing.uses : HIGHEST_RANK;
}

static int by_dimension(const void *a, const void *b, void *body)
{
    double first = mean_dimension(a, *(Block *)body), second = mean_dimension(b, *(Block *)body);

    return (first > second) - (first < second);
}

void order_counters(Header header, Block body)
{
    g_qsort_with_data(header.loops, header.rank, sizeof(Loop), by_dimension, &body);
}

/* ---- Giving indices their own names ---- */

typedef struct {
    const Symbol *counter, *namesake;
    Arena *scratch;
    bool clashes;
} Merging;

static bool find_free_use(const Expr *expr, void *data)
{
    Merging *merging = data;

    merging->clashes |= expr->kind == EXPR_NAME && expr->symbol == merging->namesake;
    if (expr->kind != EXPR_IMPLIED_DO || expr->symbol != merging->namesake)
        return true;
    for (int i = 0; i < 3; i++)
        expr_walk(expr->operands[i], find_free_use, data);
    return false;
}

/* The namesake keeps no value that matters if it is only ever used within loops that it counts. */
static bool find_clash(Stmt *stmt, void *data)
{
    Merging *merging = data;

    stmt_walk_exprs(stmt, find_free_use, data);
    merging->clashes |= stmt->kind == STMT_OPENMP;
    if (stmt->kind != STMT_DO || stmt->loop.variable != merging->namesake)
        return true;
    merging->clashes |=
        list_has(block_counters(merging->scratch, stmt->loop.body), merging->counter);
    return false;
}

static bool rename_use(const Expr *expr, void *data)
{
    const Merging *merging = data;

    if (expr->kind == EXPR_NAME && expr->symbol == merging->counter)
        ((Expr *)expr)->symbol = merging->namesake;
    return true;
}

static bool rename_in(Stmt *stmt, void *data)
{
    const Merging *merging = data;

    if (stmt->kind == STMT_DO && stmt->loop.variable == merging->counter)
        stmt->loop.variable = merging->namesake;
    stmt_walk_exprs(stmt, rename_use, data);
    return true;
}

static bool is_private_scalar(const Scope *scope, const Name *name)
{
    const Symbol *symbol = &name->symbol;
    bool shared = symbol->dummy || symbol->result || symbol->saved || symbol->storage ||
                  symbol->target || symbol->is_volatile;

    for (guint i = 0; i < scope->names->len && !shared; i++) {
        const Symbol *other = scope->names->pdata[i];

        shared = other->kind == SYMBOL_NAMELIST && list_has(other->members, symbol);
    }
    return name->scope == scope && symbol->kind == SYMBOL_VARIABLE && !name_is_procedure(name) &&
           symbol->rank == 0 && !symbol_is_dynamic(symbol) && !shared;
}

void merge_counters(Scope *scope)
{
    for (guint i = 0; i < scope->names->len; i++) {
        Name *counter = scope->names->pdata[i];

        if (!counter->symbol.made || !counter->counting)
            continue;
        char *spelling =
            arena_strndup(scope->arena, counter->symbol.name, strlen(counter->symbol.name) - 1);
        Name *namesake = scope_find(scope, spelling);

        if (!namesake) {
            namesake = scope_name(scope, spelling, counter->symbol.span);
            namesake->symbol.type = counter->symbol.type;
            namesake->state = NAME_COMPLETE;
        }
        Merging merging = {&counter->symbol, &namesake->symbol, scope->scratch, false};

        if (!is_private_scalar(scope, namesake) ||
            !type_equal(namesake->symbol.type, counter->symbol.type))
            continue;
        block_walk(scope->unit->body, find_clash, &merging);
        if (merging.clashes)
            continue;
        block_walk(scope->unit->body, rename_in, &merging);
        namesake->referenced = namesake->holds_data = namesake->assigned = true;
        g_ptr_array_remove_index(scope->names, i--);
    }
}
