/* Gathers what headings and specification statements say of each name, and checks it. */
#include "frontend/semantics/declare.h"

#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

static Name *named(Scope *scope, const Syntax *syntax)
{
    return scope_name(scope, syntax->text, syntax->span);
}

/* ---- Headings ---- */

static Symbol *declare_dummy(Scope *scope, const Entry *entry, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_STAR && !syntax->first && scope->unit->kind == UNIT_SUBROUTINE)
        return NULL;
    if (syntax->kind != SYNTAX_NAME)
        fail(scope, syntax->span, "a dummy argument must be a name");
    Name *name = named(scope, syntax);

    if (name->own || name->symbol.result || (name->symbol.dummy && list_has(entry->dummies, name)))
        fail(scope, syntax->span, "%s appears twice in the heading", syntax->text);
    name->symbol.dummy = true;
    return &name->symbol;
}

static const Syntax *result_name(Scope *scope, const Statement *statement)
{
    const Syntax *suffix = statement->items;

    for (const Syntax *other = suffix; other; other = other->next)
        if (strcmp(other->text, "BIND") == 0)
            refuse(scope, other->span, "BIND attributes");
    if (!suffix)
        return statement->name;
    if (strcmp(suffix->text, "RESULT") != 0 || suffix->next || scope->unit->kind != UNIT_FUNCTION ||
        syntax_count(suffix->first) != 1 || suffix->first->kind != SYNTAX_NAME)
        fail(scope, suffix->span, "only a function's RESULT (NAME) can follow the arguments");
    return suffix->first;
}

void declare_entry(Scope *scope, const Statement *statement)
{
    Unit *unit = scope->unit;
    Entry *entry = NEW(scope->arena, Entry);
    Name *own = named(scope, statement->name);

    *entry = (Entry){own->symbol.name, statement->name->span, arena_list(scope->arena), NULL};
    g_ptr_array_add(unit->entries, entry);
    if (unit->kind != UNIT_SUBROUTINE && unit->kind != UNIT_FUNCTION)
        fail(scope, statement->span, "ENTRY belongs in a subroutine or a function");
    if (own->own || own->symbol.result || own->symbol.dummy)
        fail(scope, entry->span, "%s is already a name of this procedure", entry->name);
    if (statement->type && unit->kind != UNIT_FUNCTION)
        fail(scope, statement->type->span, "a subroutine cannot have a type");
    Name *result = named(scope, result_name(scope, statement));

    if (unit->kind == UNIT_FUNCTION) {
        result->symbol.result = true;
        if (statement->type)
            result->type = statement->type;
        entry->result = &result->symbol;
    }
    if (entry->result != &own->symbol) {
        own->own = entry;
        own->external = true;
    }
    for (const Syntax *dummy = statement->head; dummy; dummy = dummy->next)
        g_ptr_array_add(entry->dummies, declare_dummy(scope, entry, dummy));
}

/* ---- Specification statements ---- */

static void set_once(Scope *scope, const Syntax **part, const Syntax *value, const Syntax *entity,
                     const char *what)
{
    if (*part && value)
        fail(scope, entity->span, "%s already has %s", entity->text, what);
    if (value)
        *part = value;
}

static const char *refused_attribute(const char *attribute)
{
    static const char *const refusals[][2] = {
        {"POINTER", "pointers"},
        {"OPTIONAL", "optional arguments"},
        {"VALUE", "VALUE arguments"},
        {"BIND", "BIND attributes"},
        {"PUBLIC", "modules"},
        {"PRIVATE", "modules"},
        {"CONTIGUOUS", "assumed-shape arrays"},
        {"CODIMENSION", "coarrays"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        if (strcmp(attribute, refusals[i][0]) == 0)
            return refusals[i][1];
    return NULL;
}

/* INTENT and TARGET only promise things: they change no result. */
static void give_attribute(Scope *scope, Name *name, const char *attribute, Span span)
{
    if (strcmp(attribute, "EXTERNAL") == 0)
        name->external = true;
    else if (strcmp(attribute, "INTRINSIC") == 0)
        name->intrinsic = true;
    else if (strcmp(attribute, "SAVE") == 0)
        name->symbol.saved = true;
    else if (strcmp(attribute, "VOLATILE") == 0)
        name->symbol.is_volatile = true;
    else if (strcmp(attribute, "PARAMETER") == 0)
        name->parameter = true;
    else if (strcmp(attribute, "ALLOCATABLE") == 0)
        name->symbol.allocatable = true;
    else if (refused_attribute(attribute))
        refuse(scope, span, refused_attribute(attribute));
    else if (strcmp(attribute, "DIMENSION") == 0 && !name->shape)
        fail(scope, span, "DIMENSION needs bounds for %s", name->symbol.name);
    else if (!g_strv_contains((const char *[]){"DIMENSION", "INTENT", "TARGET", NULL}, attribute))
        fail(scope, span, "%s is not an attribute", attribute);
}

static void declare_entity(Scope *scope, const Statement *statement, const Syntax *entity)
{
    Name *name = named(scope, entity);

    set_once(scope, &name->type, statement->type, entity, "a type");
    set_once(scope, &name->shape, entity->first, entity, "bounds");
    set_once(scope, &name->initializer, entity->third, entity, "a value");
    name->length = entity->second;
    for (const Syntax *attribute = statement->head; attribute; attribute = attribute->next) {
        if (strcmp(attribute->text, "DIMENSION") == 0 && !entity->first)
            set_once(scope, &name->shape, attribute->first, entity, "bounds");
        give_attribute(scope, name, attribute->text, attribute->span);
    }
    if (name->parameter && !name->initializer)
        fail(scope, entity->span, "the PARAMETER %s needs a value", entity->text);
}

static void declare_attribute(Scope *scope, const Statement *statement)
{
    bool is_save = strcmp(statement->keyword, "SAVE") == 0;

    if (!statement->items && !is_save)
        fail(scope, statement->span, "%s needs a list of names", statement->keyword);
    scope->save_all |= !statement->items;
    for (const Syntax *item = statement->items; item; item = item->next) {
        /* COMMON blocks always keep their values. */
        if (item->kind == SYNTAX_GROUP && is_save)
            continue;
        if (item->kind == SYNTAX_GROUP)
            fail(scope, item->span, "%s cannot name a COMMON block", statement->keyword);
        Name *name = named(scope, item);

        set_once(scope, &name->shape, item->first, item, "bounds");
        give_attribute(scope, name, statement->keyword, item->span);
    }
}

static void declare_parameter(Scope *scope, const Syntax *item)
{
    if (item->kind != SYNTAX_KEYWORD)
        fail(scope, item->span, "expected NAME = value");
    Name *name = scope_name(scope, item->text, item->span);

    set_once(scope, &name->initializer, item->first, item, "a value");
    name->parameter = true;
}

static char letter_of(Scope *scope, const Syntax *syntax)
{
    if (syntax->kind != SYNTAX_NAME || syntax->text[1] != '\0')
        fail(scope, syntax->span, "expected a letter, or a range of them such as A-H");
    return syntax->text[0];
}

static void declare_implicit(Scope *scope, const Syntax *type)
{
    for (const Syntax *range = type->third; range; range = range->next) {
        bool is_range = range->kind == SYNTAX_BINARY && range->op == OP_SUBTRACT;
        char first = letter_of(scope, is_range ? range->first : range);
        char last = letter_of(scope, is_range ? range->second : range);

        if (first > last)
            fail(scope, range->span, "these letters are not in alphabetical order");
        for (char letter = first; letter <= last; letter++) {
            if (scope->implicit[letter - 'A'])
                fail(scope, range->span, "%c already has an IMPLICIT type", letter);
            scope->implicit[letter - 'A'] = type;
        }
    }
}

static void declare_namelist(Scope *scope, const Syntax *items)
{
    Symbol *group = NULL;

    for (const Syntax *item = items; item; item = item->next) {
        if (item->third && item->third->text[0])
            group = &named(scope, item->third)->symbol;
        if (!group || item->first)
            fail(scope, item->span, "expected NAMELIST /GROUP/ and the names of variables");
        if (!group->members)
            group->members = arena_list(scope->arena);
        group->kind = SYMBOL_NAMELIST;
        Name *member = named(scope, item);

        member->holds_data = member->assigned = true;
        g_ptr_array_add(group->members, member);
    }
}

void declare(Scope *scope, const Statement *statement)
{
    const Syntax *item = statement->items;

    switch (statement->kind) {
    case STATEMENT_IMPLICIT_NONE:
        scope->implicit_none = true;
        break;
    case STATEMENT_IMPLICIT:
        for (; item; item = item->next)
            declare_implicit(scope, item);
        break;
    case STATEMENT_DECLARATION:
        for (; item; item = item->next)
            declare_entity(scope, statement, item);
        break;
    case STATEMENT_ATTRIBUTE:
        declare_attribute(scope, statement);
        break;
    case STATEMENT_PARAMETER:
        for (item = statement->head; item; item = item->next)
            declare_parameter(scope, item);
        break;
    case STATEMENT_COMMON:
        for (; item; item = item->next)
            set_once(scope, &named(scope, item)->shape, item->first, item, "bounds");
        break;
    case STATEMENT_NAMELIST:
        declare_namelist(scope, item);
        break;
    default:
        break;
    }
}

/* ---- Statement functions ---- */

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

    symbol->value = resolve_as(scope, definition->value, symbol->type);
}

void declare_statement_function(Scope *scope, const Statement *statement)
{
    const Syntax *heading = statement->head;
    Name *function = named(scope, heading->first);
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

/* ---- The finished names ---- */

/* Bounds and lengths are evaluated on entry, when only dummies and COMMON have values. */
static bool check_bound(const Expr *expr, void *data)
{
    const Symbol *symbol =
        expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT ? expr->symbol : NULL;

    if (symbol && symbol->kind == SYMBOL_VARIABLE && !symbol->dummy &&
        !name_of(symbol)->parameter && !(symbol->storage && symbol->storage->common))
        fail(data, expr->span,
             "%s cannot be in a bound or a length: it is not a PARAMETER, a dummy argument or in "
             "COMMON",
             symbol->name);
    return true;
}

static void check_size(Scope *scope, const Symbol *symbol)
{
    bool assumed_length = symbol->type.base == TYPE_CHARACTER && !symbol->type.length;
    int64_t bytes;

    if (symbol->type.length)
        expr_walk(symbol->type.length, check_bound, scope);
    for (int i = 0; i < symbol->rank; i++) {
        expr_walk(symbol->dimensions[i].lower, check_bound, scope);
        if (symbol->dimensions[i].upper)
            expr_walk(symbol->dimensions[i].upper, check_bound, scope);
        else if (!symbol->dummy && !symbol->allocatable)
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
        (symbol_elements(symbol) < 0 && !symbol->allocatable) || type_size(symbol->type) < 0;
    bool is_local = !symbol->dummy && !symbol->result;

    check_size(scope, symbol);
    if (symbol->allocatable && type_size(symbol->type) < 0)
        refuse(scope, symbol->span, "allocatable arrays of strings whose length is not constant");
    if (symbol->result && symbol->rank > 0)
        refuse(scope, symbol->span, "array-valued functions");
    if (symbol->saved && (!is_local || automatic))
        fail(scope, symbol->span, "%s cannot be saved: it is %s", symbol->name,
             is_local ? "sized at run time" : "a dummy argument or a result");
    if (is_local && !automatic && !name->made && !(symbol->storage && symbol->storage->common))
        symbol->saved |= scope->save_all;
}

static void check_roles(Scope *scope, const Name *name)
{
    const Symbol *symbol = &name->symbol;
    bool is_procedure = name->external || name->intrinsic || symbol->kind == SYMBOL_PROCEDURE;
    bool is_data = name->shape || symbol->storage || symbol->saved || name->initializer ||
                   name->holds_data || symbol->result;

    if (is_procedure && is_data)
        fail(scope, symbol->span, "%s is declared both as a procedure and as data", symbol->name);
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
    }
}

static void spell_temporary(Scope *scope, Name *name)
{
    const char *stem = name->symbol.name;

    /* The position among the names is nearly always a free number. */
    for (guint number = scope->unit->symbols->len; scope_find(scope, name->symbol.name); number++)
        name->symbol.name = arena_printf(scope->arena, "%s%u", stem, number);
    scope_shadow(scope, name->symbol.name, name);
}

static void finish_name(Scope *scope, void *data)
{
    Name *name = data;
    Symbol *symbol = &name->symbol;

    check_roles(scope, name);
    if ((name->intrinsic && symbol->kind != SYMBOL_INTRINSIC) || (name->own && !name->referenced))
        return;
    if (name->external)
        symbol->kind = SYMBOL_PROCEDURE;
    if (symbol->kind == SYMBOL_VARIABLE) {
        name_type(scope, name, symbol->span);
        finish_variable(scope, name);
    }
    if (name->made)
        spell_temporary(scope, name);
    g_ptr_array_add(scope->unit->symbols, symbol);
}

void declare_finish(Scope *scope)
{
    for (guint i = 0; i < scope->names->len; i++)
        attempt(scope, finish_name, scope->names->pdata[i]);
}
