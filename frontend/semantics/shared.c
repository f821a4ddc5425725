/* A variable of a module is one symbol in every unit that uses it, and so is a static variable of a
 * host in its internal procedures. Each lies alone in a Storage that is named like a COMMON block,
 * so later stages know that any call may reach it. */
#include "frontend/semantics/shared.h"

#include "frontend/part.h"
#include "frontend/walk.h"

const char *contained_label(const Scope *host, const char *name)
{
    const char *outer = host->unit->name;
    g_autofree char *lower = g_ascii_strdown(name, -1), *module = g_ascii_strdown(outer, -1);

    if (host->unit->kind == UNIT_MODULE)
        return arena_printf(host->arena, "__%s_MOD_%s", module, lower);
    return arena_printf(host->arena, "%s.%s",
                        host->host ? contained_label(host->host, outer) : module, lower);
}

static void share(Name *name)
{
    Scope *owner = name->scope;
    Symbol *symbol = &name->symbol;

    if (symbol->kind != SYMBOL_VARIABLE || name->parameter || symbol_in_common(symbol))
        return;
    if (!symbol->storage) {
        symbol->storage = NEW(owner->arena, Storage);
        symbol->storage->size = symbol_bytes(symbol) < 0 ? INT64_MAX : symbol_bytes(symbol);
        symbol->storage->members = arena_list(owner->arena);
        g_ptr_array_add(symbol->storage->members, symbol);
        g_ptr_array_add(owner->unit->storages, symbol->storage);
    }
    symbol->storage->owner = owner->unit;
    symbol->storage->common = symbol->label ? symbol->label : contained_label(owner, symbol->name);
}

void share_module_variables(Scope *scope)
{
    for (guint i = 0; i < scope->unit->symbols->len; i++)
        if (name_of(scope->unit->symbols->pdata[i])->scope == scope)
            share(scope->unit->symbols->pdata[i]);
}

/* ---- What a unit mentions ---- */

typedef struct {
    Scope *scope;
    GHashTable *seen;
} Lister;

static void list_symbol(Lister *lister, const Symbol *mentioned);

static bool list_in_expr(const Expr *expr, void *lister)
{
    if (expr_is_reference(expr) || expr->kind == EXPR_CALL || expr->kind == EXPR_IMPLIED_DO)
        list_symbol(lister, expr->symbol);
    return true;
}

static bool list_in_stmt(Stmt *stmt, void *lister)
{
    if (stmt->kind == STMT_DO && stmt->loop.variable)
        list_symbol(lister, stmt->loop.variable);
    stmt_walk_exprs(stmt, list_in_expr, lister);
    return true;
}

/* The analysis expects one layout of a COMMON block in a unit. Where a module brings a second, no
 * access to either may move. */
static void make_volatile(const Storage *storage)
{
    for (guint i = 0; i < storage->members->len; i++)
        ((Symbol *)storage->members->pdata[i])->is_volatile = true;
}

static void list_storage(Lister *lister, const Storage *storage)
{
    GPtrArray *storages = lister->scope->unit->storages;

    if (!g_hash_table_add(lister->seen, (void *)storage))
        return;
    for (guint i = 0; i < storages->len && !storage->owner; i++) {
        const Storage *other = storages->pdata[i];

        if (g_strcmp0(other->common, storage->common) == 0) {
            make_volatile(other);
            make_volatile(storage);
        }
    }
    g_ptr_array_add(storages, (void *)storage);
    for (guint i = 0; i < storage->members->len; i++)
        list_symbol(lister, storage->members->pdata[i]);
}

static void list_symbol(Lister *lister, const Symbol *mentioned)
{
    Name *name = name_of(mentioned);
    const Symbol *symbol = &name->symbol;

    if (!g_hash_table_add(lister->seen, name))
        return;
    if (name->scope->unit != lister->scope->unit && !symbol->dummy) {
        share(name);
        g_ptr_array_add(lister->scope->unit->symbols, name);
        if (symbol->storage)
            list_storage(lister, symbol->storage);
    }
    expr_walk(symbol->type.length, list_in_expr, lister);
    expr_walk(symbol->value, list_in_expr, lister);
    for (int i = 0; symbol->dimensions && i < symbol->rank; i++) {
        expr_walk(symbol->dimensions[i].lower, list_in_expr, lister);
        expr_walk(symbol->dimensions[i].upper, list_in_expr, lister);
    }
    for (guint i = 0; symbol->kind == SYMBOL_NAMELIST && i < symbol->members->len; i++)
        list_symbol(lister, symbol->members->pdata[i]);
}

void list_shared_symbols(Scope *scope)
{
    if (!scope->host && !scope->uses_modules)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Lister lister = {scope, seen};

    for (guint i = 0; i < scope->names->len; i++)
        list_symbol(&lister, scope->names->pdata[i]);
    block_walk(scope->unit->body, list_in_stmt, &lister);
}
