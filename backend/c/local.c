/* The lifetimes of local variables. A large array is static, as with gfortran, only if the unit may
 * read what an earlier call left in it; otherwise it is allocated, so that the unit is re-entrant.
 */
#include "backend/c/local.h"

#include "analysis/liveness.h"
#include "backend/c/lifetime.h"
#include "backend/c/names.h"
#include "backend/c/reference.h"
#include "backend/c/shape.h"
#include "frontend/build.h"
#include "frontend/part.h"

enum { LARGEST_TEMPORARY_ON_STACK = 1 << 18 };

Lifetime c_lifetime(CWriter *writer, const Symbol *variable, bool own_copy)
{
    const Unit *unit = writer->routine->unit;
    int64_t bytes = symbol_bytes(variable);

    if (symbol_is_dynamic(variable))
        return variable->saved && !own_copy ? STATIC : ON_STACK;
    if (bytes < 0)
        return variable->saved ? STATIC : ON_HEAP;
    if (own_copy || variable->temporary)
        return bytes > LARGEST_TEMPORARY_ON_STACK ? ON_HEAP : ON_STACK;
    if (variable->saved || variable->initial ||
        (unit->kind == UNIT_PROGRAM &&
         (variable->rank > 0 || variable->type.base == TYPE_CHARACTER || variable->type.record)))
        return STATIC;
    if (bytes <= LARGEST_ON_STACK || (variable->result && variable->type.record))
        return ON_STACK;
    if (unit->recursive || writer->for_header ||
        (variable->type.record && variable->type.record->has_defaults))
        return ON_HEAP;
    return live_on_entry(writer->facts, unit, variable) ? STATIC : ON_HEAP;
}

bool c_is_on_heap(CWriter *writer, const Symbol *structure)
{
    const Function *function = writer->function;
    bool own_copy = function->caller;

    for (const Scope *scope = function->scope; scope->outer; scope = scope->outer)
        own_copy |= scope->owned && list_has(scope->owned, structure);
    return c_lifetime(writer, structure, own_copy) == ON_HEAP;
}

bool c_needs_release(CWriter *writer, const Symbol *variable, bool own_copy)
{
    Lifetime lifetime = c_lifetime(writer, variable, own_copy);

    if (lifetime == STATIC || variable->pointer ||
        (variable->result && !own_copy && lifetime != ON_HEAP))
        return false;
    return lifetime == ON_HEAP || variable->allocatable || type_owns_memory(variable->type);
}

/* ---- Beginning and ending ---- */

bool c_may_be_absent(CWriter *writer, const Symbol *variable)
{
    return variable->optional ||
           (variable->dummy && writer->routine->unit->entries->len > 1 && !variable->by_value &&
            (symbol_has_descriptor(variable) || symbol_is_dynamic(variable) ||
             variable->type.record));
}

static Object object_for(CWriter *writer, const Symbol *symbol)
{
    if (symbol_is_dynamic(symbol))
        return (Object){.symbol = symbol, .holder = c_own_place(writer, symbol, true)};
    return (Object){symbol, c_address(writer, expr_name(writer->arena, symbol)),
                    c_expr(writer, c_shape(writer, symbol)->size)};
}

bool c_needs_beginning(CWriter *writer, const Binding *binding, bool own_copy)
{
    const Symbol *symbol = binding->symbol;
    bool renewed = !own_copy && symbol->intent == INTENT_OUT;

    if (symbol_is_dynamic(symbol))
        return symbol->allocatable && renewed;
    if (!symbol->type.record || !symbol->type.record->has_defaults ||
        !c_shape(writer, symbol)->size)
        return false;
    if (binding->home == HOME_LOCAL)
        return binding->used && c_lifetime(writer, symbol, own_copy) != STATIC;
    return renewed || (symbol->result && !own_copy);
}

void c_begin_variable(CWriter *writer, Binding *binding)
{
    const Symbol *symbol = binding->symbol;
    bool renewed = binding->home != HOME_LOCAL && symbol->dummy;
    Object object = {.symbol = symbol, .count = "1"};

    if (symbol->allocatable) {
        c_deallocate(writer, object_for(writer, symbol), true);
        return;
    }
    /* The elements of an assumed-shape array need not be adjacent. */
    if (symbol->assumed_shape) {
        const char *each = c_fresh_name(writer, "each"), *descriptor = c_name(writer, symbol);

        binding->described = true;
        c_open(writer, "for (ptrdiff_t %s = 0; %s < ELEMENTS_IN(*%s); %s++)", each, each,
               descriptor, each);
        object.holder =
            c_format(writer, "array_element_at(%s, %d, %s)", descriptor, symbol->rank, each);
    } else {
        object = object_for(writer, symbol);
        if (c_may_be_absent(writer, symbol) && symbol->rank > 0)
            object.count = c_concat(writer, object.holder, " ? ", object.count, " : 0");
    }
    if (renewed)
        c_release_elements(writer, object);
    c_initialize_elements(writer, object);
    if (symbol->assumed_shape)
        c_close(writer);
}

void c_release_variable(CWriter *writer, const Binding *binding, bool own_copy)
{
    const Symbol *symbol = binding->symbol;

    if (symbol->allocatable) {
        c_deallocate(writer, object_for(writer, symbol), false);
        return;
    }
    if (type_owns_memory(symbol->type))
        c_release_elements(writer, object_for(writer, symbol));
    if (c_lifetime(writer, symbol, own_copy) == ON_HEAP)
        c_line(writer, "free_local(%s);", binding->name);
}
