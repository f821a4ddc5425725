/* Makes a subroutine of a fragment. */
#include "frontend/semantics/fragment.h"

#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/extent.h"
#include "frontend/semantics/intrinsic_call.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

/* ---- Inference ---- */

static bool is_undeclared(const Name *name)
{
    const Symbol *symbol = &name->symbol;

    return symbol->kind == SYMBOL_VARIABLE && symbol->rank == 0 && !name->shape &&
           !name->external && !name->intrinsic && !name->holds_data && !name->initializer &&
           !symbol->storage;
}

static bool has_subscripts(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_APPLY && syntax->first->kind == SYNTAX_NAME && syntax->second &&
           syntax_count(syntax->second) <= HIGHEST_RANK;
}

/* Unless it is a substring. */
static void make_array(Scope *scope, Name *name, const Syntax *syntax)
{
    if (syntax->second->kind == SYNTAX_RANGE &&
        name_type(scope, name, syntax->span).base == TYPE_CHARACTER)
        return;
    name->inferred = true;
    name->symbol.rank = syntax_count(syntax->second);
    name->symbol.dimensions = NEW_ARRAY(scope->arena, Dimension, name->symbol.rank);
}

static void make_integer(Scope *scope, const Syntax *syntax)
{
    Name *name = syntax->kind == SYNTAX_NAME ? scope_name(scope, syntax->text, syntax->span) : NULL;

    if (name && !name->type && !scope->implicit[syntax->text[0] - 'A'] && is_undeclared(name))
        name->symbol.type = scope->integer;
}

/* `DO T = 1, P` counts in INTEGERs, whatever the letters; `DO X = 0.0, 1.0, H` does not. */
static void prepare_loop(Scope *scope, const Statement *loop)
{
    for (const Syntax *bound = loop->items; bound; bound = bound->next)
        if (bound->kind == SYNTAX_REAL)
            return;
    make_integer(scope, loop->name);
    for (const Syntax *bound = loop->items; bound; bound = bound->next) {
        make_integer(scope, bound);
        if (bound->kind == SYNTAX_BINARY && bound->second->kind == SYNTAX_INTEGER)
            make_integer(scope, bound->first);
    }
}

/* ---- Vectors: what SHIFTR moves, and what is assigned to or from one, runs from 1 to N. ---- */

static void make_vector(Scope *scope, const Syntax *syntax)
{
    Name *name = scope_name(scope, syntax->text, syntax->span);
    char letter = syntax->text[0];

    if (!is_undeclared(name) || name->symbol.type.base == TYPE_INTEGER ||
        (!name->type && letter >= 'I' && letter <= 'N'))
        return;
    Name *size = scope_name(scope, "N", syntax->span);

    if (!size->symbol.type.base)
        size->symbol.type = scope->integer;
    if (size->symbol.type.base != TYPE_INTEGER || size->symbol.rank > 0 || name_is_procedure(size))
        fail(scope, syntax->span,
             "%s would run from 1 to N, but N is no INTEGER scalar; declare the bounds of %s",
             syntax->text, syntax->text);
    size->holds_data = true;

    Dimension bounds = {expr_integer(scope->arena, scope->integer, 1),
                        expr_name(scope->arena, &size->symbol)};

    name->symbol.rank = 1;
    name->symbol.dimensions = arena_copy(scope->arena, &bounds, sizeof bounds);
    name->shifted = true;
}

/* Whether the operands include a vector; with `spread`, makes them all so. */
static bool find_vectors(Scope *scope, const Syntax *syntax, bool spread)
{
    bool found = false;

    /* A long sum leans to the left, so that side takes no stack. */
    for (; syntax->kind == SYNTAX_BINARY || syntax->kind == SYNTAX_UNARY ||
           syntax->kind == SYNTAX_LIST;
         syntax = syntax->first)
        found |= syntax->second && find_vectors(scope, syntax->second, spread);
    if (has_subscripts(syntax) && strcmp(syntax->first->text, "SHIFTR") == 0) {
        syntax = syntax->second;
        spread = true;
    }
    if (syntax->kind != SYNTAX_NAME)
        return found;
    if (spread)
        make_vector(scope, syntax);
    const Name *name = scope_find(scope, syntax->text);

    return found || (name && name->shifted);
}

/* Backward too, since `X = V` comes before the shift that shows X to be a vector. */
static void prepare_vectors(Scope *scope, const GPtrArray *statements)
{
    for (guint i = 0; i < 2 * statements->len; i++) {
        const Statement *statement =
            statements->pdata[i < statements->len ? i : 2 * statements->len - 1 - i];

        if (statement->kind == STATEMENT_ASSIGNMENT && !statement->broken &&
            statement->head->kind == SYNTAX_NAME &&
            (find_vectors(scope, statement->items, false) ||
             find_vectors(scope, statement->head, false))) {
            find_vectors(scope, statement->head, true);
            find_vectors(scope, statement->items, true);
        }
    }
}

void fragment_prepare(Scope *scope, const GPtrArray *statements)
{
    prepare_vectors(scope, statements);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];

        if (statement->broken)
            continue;
        if (statement->action)
            statement = statement->action;
        if (statement->kind == STATEMENT_DO && statement->name)
            prepare_loop(scope, statement);
        if (statement->kind == STATEMENT_ASSIGNMENT && has_subscripts(statement->head)) {
            const Syntax *target = statement->head->first;
            Name *name = scope_name(scope, target->text, target->span);

            if (is_undeclared(name))
                make_array(scope, name, statement->head);
        }
    }
}

/* Whether the arguments are such as only subscripts are: made of INTEGER scalars and constants. */
static bool look_like_subscripts(Scope *scope, const Syntax *list, int depth)
{
    enum { DEEPEST_SUBSCRIPT = 8 };

    for (const Syntax *item = list; item; item = item->next) {
        bool is_operation = item->kind == SYNTAX_BINARY || item->kind == SYNTAX_UNARY;

        if (item->kind == SYNTAX_NAME) {
            Name *name = scope_name(scope, item->text, item->span);

            if (name_type(scope, name, item->span).base != TYPE_INTEGER || name->symbol.rank > 0)
                return false;
        } else if (is_operation && depth < DEEPEST_SUBSCRIPT) {
            if (!look_like_subscripts(scope, item->first, depth + 1) ||
                !look_like_subscripts(scope, item->second, depth + 1))
                return false;
        } else if (item->kind != SYNTAX_INTEGER) {
            return false;
        }
    }
    return true;
}

/* `GAMMA(I)` and `INDEX(I)` are elements, since the intrinsics take no such arguments. */
static bool is_intrinsic_call(Scope *scope, const char *spelling, const Syntax *arguments)
{
    const IntrinsicForm *form = intrinsic_form(spelling, false);

    if (!form && !intrinsic_is_missing(spelling, false))
        return false;
    if (form && form->rule != RULE_LIBRARY && form->rule != RULE_ARRAY &&
        form->rule != RULE_INQUIRY &&
        intrinsic_takes_integers(scope, form, syntax_count(arguments)))
        return true;
    return !look_like_subscripts(scope, arguments, 0);
}

void fragment_infer_array(Scope *scope, Name *name, const Syntax *syntax)
{
    if (is_undeclared(name) && has_subscripts(syntax) &&
        !is_intrinsic_call(scope, name->symbol.name, syntax->second))
        make_array(scope, name, syntax);
    if (name->inferred)
        name_type(scope, name, syntax->span);
}

bool fragment_takes_section(Scope *scope, const Name *array, const Syntax *subscripts)
{
    bool section = false;

    for (const Syntax *range = subscripts; range; range = range->next) {
        if (range->kind == SYNTAX_RANGE && !(range->first && range->second))
            fail(scope, range->span, "give both ends, as in 1:N, or declare the bounds of %s",
                 array->symbol.name);
        section |= range->kind == SYNTAX_RANGE;
    }
    return section;
}

const Expr *fragment_subscript(Scope *scope, const Name *array, const Syntax *syntax)
{
    const Expr *subscript = resolve_swept(scope, syntax, NULL);

    if (subscript->type.base != TYPE_INTEGER)
        fail(scope, syntax->span,
             "this subscript of %s is %s; declare its variables INTEGER or, if %s is a function, "
             "declare that EXTERNAL",
             array->symbol.name, type_name(scope, subscript->type), array->symbol.name);
    return subscript;
}

/* ---- The subroutine ---- */

static const char *unit_name(Scope *scope, const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *stem = g_ascii_strup(base, (gssize)strcspn(base, "."));

    g_strcanon(stem, G_CSET_A_2_Z G_CSET_DIGITS, '_');
    const char *name =
        g_ascii_isalpha(stem[0]) ? arena_printf(scope->arena, "%s", stem) : "FRAGMENT";

    while (scope_find(scope, name))
        name = arena_printf(scope->arena, "%s_LOOP", name);
    return name;
}

static int by_appearance(const void *a, const void *b)
{
    Span left = (*(const Symbol *const *)a)->span, right = (*(const Symbol *const *)b)->span;

    if (!left.file || !right.file)
        return !left.file - !right.file;
    return (left.start > right.start) - (left.start < right.start);
}

void fragment_finish(Scope *scope, const char *path)
{
    Unit *unit = scope->unit;
    Entry *entry = unit->entries->pdata[0];
    const GPtrArray *counters = block_counters(scope->scratch, unit->body);

    infer_extents(scope);
    g_ptr_array_sort(scope->names, by_appearance);
    for (guint i = 0; i < scope->names->len; i++) {
        Name *name = scope->names->pdata[i];
        Symbol *symbol = &name->symbol;

        if (symbol->kind == SYMBOL_VARIABLE && !name->external && !name->intrinsic &&
            !symbol->saved && !symbol->storage && !name->symbol.made && !symbol->allocatable &&
            !list_has(counters, symbol)) {
            symbol->dummy = true;
            g_ptr_array_add(entry->dummies, symbol);
        }
    }
    entry->name = unit->name = unit_name(scope, path);
}
