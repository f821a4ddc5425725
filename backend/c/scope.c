/* How a C function reaches each symbol. */
#include "backend/c/scope.h"

#include "backend/c/names.h"
#include "backend/c/path.h"
#include "backend/c/procedure.h"
#include "backend/c/shape.h"
#include "backend/c/storage.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"

#include <string.h>

Scope *c_open_scope(CWriter *writer, const GPtrArray *owned)
{
    Function *function = writer->function;
    Scope *scope = NEW(writer->arena, Scope);

    *scope = (Scope){function->scope, owned, arena_map(writer->arena), arena_list(writer->arena),
                     function->text};
    function->scope = scope;
    function->text = g_string_new(NULL);
    function->marked = (Span){0};
    return scope;
}

/* The bounds of the source's arrays are the unit's; those of a temporary go with it. */
static bool owns(const CWriter *writer, const Scope *scope, const Symbol *symbol)
{
    const Symbol *array = scope->owned ? c_bound_owner(writer, symbol) : NULL;

    return list_has(scope->owned, array && array->temporary ? array : symbol);
}

static Home home_in_routine(const Symbol *symbol)
{
    if (symbol->dummy || (symbol->result && c_result_is_argument(symbol)))
        return HOME_POINTER;
    return symbol->storage && !symbol->temporary ? HOME_STORAGE : HOME_LOCAL;
}

static Home home_in_static(const CWriter *writer, const Symbol *symbol)
{
    const Helper *helper = writer->function->helper;

    if (symbol->kind == SYMBOL_CONSTANT)
        return HOME_LOCAL;
    if (!c_is_unpacked(writer, symbol))
        return helper && symbol_in_common(symbol) ? HOME_STORAGE : HOME_POINTER;
    if (!helper || !(list_has(helper->arrays, symbol) || list_has(helper->inputs, symbol) ||
                     list_has(helper->results, symbol))) {
        /* A statement function gets the values of its caller, which may have its own copies. */
        if (helper && symbol_in_common(symbol))
            return HOME_STORAGE;
        if (symbol->temporary && !c_bound_owner(writer, symbol) && symbol->rank == 0)
            return HOME_LOCAL;
    }
    if (symbol->type.record && !(helper && list_has(helper->inputs, symbol) &&
                                 use_of(writer->function->usage, symbol)->written))
        return HOME_POINTER;
    return symbol->rank > 0 || symbol->type.base == TYPE_CHARACTER ||
                   symbol->kind == SYMBOL_PROCEDURE
               ? HOME_POINTER
               : HOME_VALUE;
}

bool c_is_loop_local(const CWriter *writer, const Symbol *variable)
{
    const Function *function = writer->function;
    const Use *use = use_of(function->usage, variable);

    if (!use->written || use->outside_loops || variable->is_volatile || variable->target ||
        variable->part || symbol_is_dynamic(variable))
        return false;
    if (function->helper)
        return !list_has(function->helper->results, variable) &&
               (!variable->storage || !function->usage->calls);
    return !variable->dummy && !variable->result && !variable->saved && !variable->storage;
}

static bool is_temporary_scalar(const Symbol *symbol)
{
    return symbol->temporary && symbol->rank == 0;
}

/* The name of an assumed-shape dummy is that of its descriptor. This is for its elements. */
static const char *elements_name(CWriter *writer, const Symbol *array)
{
    const char *name = g_hash_table_lookup(writer->routine->made, &array->assumed_shape);

    if (!name) {
        name = c_unit_name(writer, c_lower(writer, array->name));
        g_hash_table_insert(writer->routine->made, (void *)&array->assumed_shape, (void *)name);
    }
    return name;
}

/* Each helper has its own views, but all can call theirs by the same names. */
static const char *pooled_name(CWriter *writer, const Symbol *symbol)
{
    const char *stem = c_part_stem(writer, symbol);
    GPtrArray *pool = g_hash_table_lookup(writer->routine->pools, stem);
    const Part *part = symbol->part;
    const Symbol *viewed = part && part->kind == PART_VIEW && !part->fixed ? part->of : symbol;

    if (!pool) {
        pool = arena_list(writer->arena);
        g_hash_table_insert(writer->routine->pools, (void *)stem, pool);
        if (viewed->assumed_shape)
            g_ptr_array_add(pool, (void *)elements_name(writer, viewed));
        else if ((viewed->part || symbol_is_dynamic(viewed)) && !c_is_global(viewed))
            g_ptr_array_add(pool, (void *)c_name(writer, viewed));
    }
    for (guint i = 0;; i++) {
        if (i == pool->len)
            g_ptr_array_add(pool, (void *)c_unit_name(writer, stem));
        if (g_hash_table_add(writer->function->pooled, pool->pdata[i]))
            return pool->pdata[i];
    }
}

/* Of Symbol: the unit's scalar temporaries that have just this name; or NULL. */
static const GPtrArray *temporaries_named(CWriter *writer, const char *name)
{
    Routine *routine = writer->routine;
    const GPtrArray *symbols = routine->unit->symbols;

    for (; routine->indexed < symbols->len; routine->indexed++) {
        Symbol *symbol = symbols->pdata[routine->indexed];

        if (!is_temporary_scalar(symbol) || strpbrk(symbol->name, G_CSET_DIGITS))
            continue;
        if (!g_hash_table_contains(routine->lenders, symbol->name))
            g_hash_table_insert(routine->lenders, (void *)symbol->name, arena_list(writer->arena));
        g_ptr_array_add(g_hash_table_lookup(routine->lenders, symbol->name), symbol);
    }
    return g_hash_table_lookup(routine->lenders, name);
}

/* Temporaries are numbered throughout the unit. A helper that has LAST3 but no LAST calls it that.
 */
static const char *name_here(CWriter *writer, const Symbol *symbol)
{
    const Function *function = writer->function;
    size_t stem = strcspn(symbol->name, G_CSET_DIGITS);

    if (function->helper && (symbol->part || symbol->assumed_shape || symbol_is_dynamic(symbol)))
        return pooled_name(writer, symbol);
    if (symbol->assumed_shape)
        return elements_name(writer, symbol);
    if (!function->helper || !is_temporary_scalar(symbol) || !symbol->name[stem] ||
        !use_of(function->usage, symbol)->mentioned)
        return c_name(writer, symbol);

    g_autofree char *name = g_strndup(symbol->name, stem);
    const GPtrArray *lenders = temporaries_named(writer, name);

    for (guint i = 0; lenders && i < lenders->len; i++) {
        const Symbol *first = lenders->pdata[i];
        const Symbol *user = g_hash_table_lookup(function->borrowed, first);
        if (user ? user == symbol : !use_of(function->usage, first)->mentioned) {
            g_hash_table_insert(function->borrowed, (void *)first, (void *)symbol);
            return c_name(writer, first);
        }
    }
    return c_name(writer, symbol);
}

static Binding *add_binding(CWriter *writer, Scope *scope, const Symbol *symbol, Home home)
{
    Binding *binding = NEW(writer->arena, Binding);

    *binding = (Binding){.symbol = symbol, .home = home, .name = name_here(writer, symbol)};
    binding->holder = !c_is_unpacked(writer, symbol);
    g_hash_table_insert(scope->bound, (void *)symbol, binding);
    g_ptr_array_add(scope->bindings, binding);
    return binding;
}

static Binding *find_binding(CWriter *writer, Scope *scope, const Symbol *symbol)
{
    Binding *binding = g_hash_table_lookup(scope->bound, symbol);

    if (binding)
        return binding;
    if (c_is_loop_local(writer, symbol))
        return add_binding(writer, scope, symbol, HOME_DECLARED);
    if (owns(writer, scope, symbol))
        return add_binding(writer, scope, symbol, HOME_LOCAL);
    if (scope->outer)
        return find_binding(writer, scope->outer, symbol);
    return add_binding(writer, scope, symbol,
                       writer->function->caller ? home_in_static(writer, symbol)
                                                : home_in_routine(symbol));
}

Binding *c_binding_of(CWriter *writer, const Symbol *symbol)
{
    return find_binding(writer, writer->function->scope, symbol);
}

Binding *c_bind(CWriter *writer, const Symbol *symbol)
{
    Binding *binding = c_binding_of(writer, symbol);

    binding->used = true;
    return binding;
}

Binding *c_bind_here(CWriter *writer, const Symbol *symbol, Home home)
{
    Scope *scope = writer->function->scope;
    Binding *binding = g_hash_table_lookup(scope->bound, symbol);

    return binding ? binding : add_binding(writer, scope, symbol, home);
}
