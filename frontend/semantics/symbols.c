/* Checks each name once all is known of it, and lists those that are symbols of the unit. */
#include "frontend/semantics/symbols.h"

#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/semantics/object/value.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

/* Bounds and lengths are evaluated on entry, when only dummies and COMMON have values. */
static bool check_bound(const Expr *expr, void *data)
{
    const Symbol *symbol = expr_is_reference(expr) ? symbol_root(expr->symbol) : NULL;

    if (symbol && symbol->kind == SYMBOL_VARIABLE && !symbol->dummy &&
        !(symbol->result && symbol_is_bound(expr->symbol)) && !name_of(symbol)->parameter &&
        !symbol_in_common(symbol) && name_of(symbol)->scope == data)
        fail(data, expr->span,
             "%s cannot be in a bound or a length: it is not a PARAMETER, a dummy argument or in "
             "COMMON",
             symbol->name);
    return true;
}

static void check_size(Scope *scope, const Symbol *symbol)
{
    bool assumed_length =
        symbol->type.base == TYPE_CHARACTER && !symbol->type.length && !symbol->deferred_length;
    int64_t bytes;

    if (symbol->type.length)
        expr_walk(symbol->type.length, check_bound, scope);
    for (int i = 0; i < symbol->rank && !symbol_is_dynamic(symbol); i++) {
        expr_walk(symbol->dimensions[i].lower, check_bound, scope);
        if (symbol->dimensions[i].upper)
            expr_walk(symbol->dimensions[i].upper, check_bound, scope);
        else if (!symbol->dummy)
            fail(scope, symbol->span, "%s is not a dummy argument, so its size cannot be '*'",
                 symbol->name);
    }
    if (assumed_length && !symbol->dummy && !symbol->result)
        fail(scope, symbol->span, "%s is not a dummy argument, so its length cannot be '*'",
             symbol->name);
    if (__builtin_mul_overflow(symbol_elements(symbol), type_size(symbol->type), &bytes))
        fail(scope, symbol->span, "%s is too large", symbol->name);
}

static void finish_variable(Scope *scope, Name *name)
{
    Symbol *symbol = &name->symbol;
    bool automatic =
        symbol_bytes(symbol) < 0 || (symbol->type.length && type_size(symbol->type) < 0);
    bool is_local = !symbol->dummy && !symbol->result;

    check_size(scope, symbol);
    if (symbol->result && (symbol->rank > 0 || symbol_is_dynamic(symbol)) &&
        scope->unit->entries->len > 1)
        refuse(scope, symbol->span, "array, POINTER and ALLOCATABLE results beside ENTRY");
    if (symbol->saved && (!is_local || automatic))
        fail(scope, symbol->span, "%s cannot be saved: it is %s", symbol->name,
             is_local ? "sized at run time" : "a dummy argument or a result");
    if (is_local && !automatic && !name->symbol.made && !symbol_in_common(symbol))
        symbol->saved |= scope->save_all;
    if (is_local && !automatic &&
        (symbol->saved || symbol->storage || scope->unit->kind == UNIT_PROGRAM))
        start_with_defaults(scope, symbol);
}

static bool has_dynamic_component(const Record *record)
{
    for (guint i = 0; record && i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];

        if (symbol_is_dynamic(component) || has_dynamic_component(component->type.record))
            return true;
    }
    return false;
}

static void check_roles(Scope *scope, const Name *name)
{
    const Symbol *symbol = &name->symbol;
    bool is_procedure = name->external || name->intrinsic || symbol->kind == SYMBOL_PROCEDURE;
    bool is_data = name->shape || symbol->storage || symbol->saved || name->initializer ||
                   name->holds_data || symbol->result;

    if (is_procedure && is_data)
        fail(scope, symbol->span, "%s is declared both as a procedure and as data", symbol->name);
    if ((symbol->intent || symbol->optional || symbol->by_value) && !symbol->dummy)
        fail(scope, symbol->span, "%s is not a dummy argument, so it cannot have %s", symbol->name,
             symbol->intent ? "an INTENT" : "OPTIONAL or VALUE");
    if (symbol->by_value && (symbol->optional || symbol->rank > 0 ||
                             (symbol->type.base == TYPE_CHARACTER && type_size(symbol->type) != 1)))
        refuse(scope, symbol->span, "VALUE arguments that are OPTIONAL, arrays or longer strings");
    if (name->intrinsic && (name->external || symbol->dummy))
        fail(scope, symbol->span, "%s cannot be INTRINSIC and also external or a dummy argument",
             symbol->name);
    if (name->parameter && (symbol->dummy || symbol->result))
        fail(scope, symbol->span, "%s cannot be a PARAMETER: it is a dummy argument or a result",
             symbol->name);
    if (symbol->kind == SYMBOL_NAMELIST && (is_data || is_procedure || symbol->dummy || name->type))
        fail(scope, symbol->span, "%s is a NAMELIST group, and can be nothing else", symbol->name);
    for (guint i = 0; symbol->kind == SYMBOL_NAMELIST && i < symbol->members->len; i++) {
        const Symbol *member = symbol->members->pdata[i];

        if (member->kind != SYMBOL_VARIABLE ||
            (member->rank > 0 && !member->dimensions[member->rank - 1].upper))
            fail(scope, symbol->span,
                 "%s cannot be in the NAMELIST %s: it is not a variable of declared size",
                 member->name, symbol->name);
        if (member->rank > 0 && symbol_stride(member, 0))
            refuse(scope, symbol->span, "POINTER and assumed-shape arrays in NAMELIST groups");
        if (has_dynamic_component(member->type.record))
            fail(scope, symbol->span,
                 "%s cannot be in the NAMELIST %s: it has a POINTER or ALLOCATABLE component",
                 member->name, symbol->name);
    }
}

static void spell_temporary(Scope *scope, Name *name)
{
    enum { MOST_COUNTED = 30 }; /* past it, the position among the names is nearly always free */
    const char *stem = name->symbol.name;
    const char *gap = g_ascii_isdigit(stem[strlen(stem) - 1]) ? "_" : "";

    for (guint number = 2; scope_find(scope, name->symbol.name); number++) {
        if (number == MOST_COUNTED)
            number += scope->unit->symbols->len;
        name->symbol.name = arena_printf(scope->arena, "%s%s%u", stem, gap, number);
    }
    scope_shadow(scope, name->symbol.name, name);
}

static void finish_name(Scope *scope, void *data)
{
    Name *name = data;
    Symbol *symbol = &name->symbol;

    if (name->definition)
        return;
    check_roles(scope, name);
    if ((name->intrinsic && symbol->kind != SYMBOL_INTRINSIC) ||
        ((name->own || name->interface || name->specifics) && symbol->kind == SYMBOL_VARIABLE &&
         !symbol->dummy && !symbol->result))
        return;
    if (name->external)
        symbol->kind = SYMBOL_PROCEDURE;
    if (symbol->kind == SYMBOL_VARIABLE) {
        name_type(scope, name, symbol->span);
        finish_variable(scope, name);
    }
    if (name->symbol.made)
        spell_temporary(scope, name);
    g_ptr_array_add(scope->unit->symbols, symbol);
}

void list_symbols(Scope *scope)
{
    for (guint i = 0; i < scope->names->len; i++)
        attempt(scope, finish_name, scope->names->pdata[i]);
}
