/* Tells the definition of a statement function from an assignment, and resolves it with its dummies
 * hiding their namesakes. */
#include "frontend/semantics/statement_function.h"

#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

/* Later stages look into a statement function wherever it is called. */
enum { LARGEST_FUNCTION = 20000 };

bool is_statement_function(const Scope *scope, const Statement *statement)
{
    const Syntax *target = statement->head;

    if (statement->kind != STATEMENT_ASSIGNMENT || statement->broken || scope->unit->fragment ||
        target->kind != SYNTAX_APPLY || target->first->kind != SYNTAX_NAME)
        return false;
    const Name *name = scope_find(scope, target->first->text);

    for (const Syntax *dummy = target->second; dummy; dummy = dummy->next)
        if (dummy->kind != SYNTAX_NAME)
            return false;
    return !name || !(name->shape || name->symbol.dummy || name->symbol.result);
}

/* A dummy has the type of its namesake in the unit, and nothing else of it. */
static Name *own_dummy(Scope *scope, const Syntax *syntax)
{
    Name *dummy = name_new(scope, syntax->text, syntax->span);
    const Name *namesake = scope_find(scope, syntax->text);

    if (namesake) {
        dummy->type = namesake->type;
        dummy->length = namesake->length;
    }
    dummy->symbol.dummy = dummy->holds_data = true;
    name_type(scope, dummy, syntax->span);
    return dummy;
}

typedef struct {
    Name *function;
    const Syntax *value;
} Definition;

static void define(Scope *scope, void *data)
{
    Definition *definition = data;
    Symbol *symbol = &definition->function->symbol;
    const Expr *value = resolve_as(scope, definition->value, symbol->type);

    if (expr_is_larger(value, LARGEST_FUNCTION))
        fail(scope, definition->value->span,
             "%s has more than %d operations, with those of the statement functions that it "
             "calls; make it a FUNCTION",
             symbol->name, LARGEST_FUNCTION);
    symbol->value = value;
}

void declare_statement_function(Scope *scope, const Statement *statement)
{
    const Syntax *heading = statement->head;
    Name *function = scope_declare(scope, heading->first->text, heading->first->span);
    GPtrArray *dummies = arena_list(scope->arena);

    name_type(scope, function, heading->span);
    if (function->symbol.kind != SYMBOL_VARIABLE || function->holds_data || function->external)
        fail(scope, heading->span, "%s is neither an array nor a new statement function",
             function->symbol.name);
    for (const Syntax *dummy = heading->second; dummy; dummy = dummy->next)
        g_ptr_array_add(dummies, own_dummy(scope, dummy));
    function->symbol.kind = SYMBOL_STATEMENT_FUNCTION;
    function->symbol.members = dummies;

    Name **hidden = NEW_ARRAY(scope->scratch, Name *, dummies->len);

    for (guint i = 0; i < dummies->len; i++)
        hidden[i] = scope_shadow(scope, ((Symbol *)dummies->pdata[i])->name, dummies->pdata[i]);
    attempt(scope, define, &(Definition){function, statement->items});
    for (guint i = dummies->len; i-- > 0;)
        scope_shadow(scope, ((Symbol *)dummies->pdata[i])->name, hidden[i]);
}
