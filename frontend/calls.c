/* Without an interface a call passes an address, where the procedure may expect a descriptor. */
#include "frontend/calls.h"

#include "frontend/walk.h"

typedef struct {
    Diagnostics *diagnostics;
    GHashTable *needy; /* from the name of an external procedure to its Entry */
} Checker;

/* The first dummy that comes as a descriptor; or NULL. */
static const Symbol *described_dummy(const Entry *entry)
{
    for (guint i = 0; i < entry->dummies->len; i++) {
        const Symbol *dummy = entry->dummies->pdata[i];

        if (dummy && dummy->rank > 0 &&
            (dummy->assumed_shape || dummy->allocatable || dummy->pointer))
            return dummy;
    }
    return NULL;
}

static bool check_call(const Expr *expr, void *data)
{
    const Checker *checker = data;
    const Symbol *callee = expr->kind == EXPR_CALL ? expr->symbol : NULL;

    if (!callee || callee->kind != SYMBOL_PROCEDURE || callee->dummy || callee->interface)
        return true;

    const Entry *entry = g_hash_table_lookup(checker->needy, callee->name);
    const Symbol *dummy = entry ? described_dummy(entry) : NULL;

    if (dummy)
        diagnose_error(checker->diagnostics, expr->span,
                       "%s needs an explicit interface here, since its argument %s (%s:%d) %s; "
                       "write an interface block, or put it in a module",
                       callee->name, dummy->name, span_path(entry->span), span_line(entry->span),
                       dummy->allocatable ? "is ALLOCATABLE"
                       : dummy->pointer   ? "is a POINTER"
                                          : "has assumed shape");
    return true;
}

static bool check_statement(Stmt *stmt, void *checker)
{
    stmt_walk_exprs(stmt, check_call, checker);
    return true;
}

void check_calls(Diagnostics *diagnostics, const Program *program)
{
    g_autoptr(GHashTable) needy = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < program->units->len; i++) {
        const Unit *unit = program->units->pdata[i];

        for (guint k = 0; !unit->host && k < unit->entries->len; k++) {
            Entry *entry = unit->entries->pdata[k];

            if (!entry->label && described_dummy(entry))
                g_hash_table_insert(needy, (void *)entry->name, entry);
        }
    }
    for (guint i = 0; g_hash_table_size(needy) > 0 && i < program->units->len; i++)
        block_walk(((const Unit *)program->units->pdata[i])->body, check_statement,
                   &(Checker){diagnostics, needy});
}
