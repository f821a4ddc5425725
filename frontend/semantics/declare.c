/* Gathers what headings and specification statements say of each name. */
#include "frontend/semantics/declare.h"

#include "frontend/semantics/hpf/extrinsic.h"
#include "frontend/semantics/module.h"
#include "frontend/semantics/object/record.h"
#include "frontend/semantics/procedure/interface.h"

#include <string.h>

static Name *named(Scope *scope, const Syntax *syntax)
{
    return scope_declare(scope, syntax->text, syntax->span);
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
    const Syntax *result = statement->name;

    for (const Syntax *suffix = statement->items; suffix; suffix = suffix->next) {
        if (strcmp(suffix->text, "BIND") == 0)
            continue;
        if (strcmp(suffix->text, "RESULT") != 0 || result != statement->name ||
            scope->unit->kind != UNIT_FUNCTION || syntax_count(suffix->first) != 1 ||
            suffix->first->kind != SYNTAX_NAME)
            fail(scope, suffix->span,
                 "only BIND and a function's RESULT (NAME) can follow the arguments");
        result = suffix->first;
    }
    return result;
}

void declare_entry(Scope *scope, const Statement *statement)
{
    Unit *unit = scope->unit;
    Entry *entry = NEW(scope->arena, Entry);
    Name *own = named(scope, statement->name);

    *entry = (Entry){own->symbol.name, statement->name->span, .dummies = arena_list(scope->arena)};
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
        own->interface = scope->host || statement->recursive ? scope : NULL;
        own->entry = (int)unit->entries->len - 1;
        own->specifics = scope->host ? scope_find(scope->host, entry->name)->specifics : NULL;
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

static int intent_of(Scope *scope, const Syntax *given)
{
    static const char *const spellings[] = {
        [INTENT_IN] = "IN", [INTENT_OUT] = "OUT", [INTENT_INOUT] = "INOUT"};
    const Syntax *word = given->first;

    for (int intent = INTENT_IN; intent <= INTENT_INOUT; intent++)
        if (word && word->kind == SYNTAX_NAME && !word->next &&
            strcmp(word->text, spellings[intent]) == 0)
            return intent;
    fail(scope, given->span, "expected INTENT (IN), INTENT (OUT) or INTENT (INOUT)");
}

/* False if the attribute is none of those that say how other units reach the name. */
static bool give_outward_attribute(Scope *scope, Name *name, const Syntax *given)
{
    const char *attribute = given->text;

    if (strcmp(attribute, "INTENT") == 0)
        name->symbol.intent = intent_of(scope, given);
    else if (strcmp(attribute, "OPTIONAL") == 0)
        name->symbol.optional = true;
    else if (strcmp(attribute, "VALUE") == 0)
        name->symbol.by_value = true;
    else if (strcmp(attribute, "BIND") == 0)
        name->binding = given;
    else if (strcmp(attribute, "PROTECTED") == 0)
        name->is_protected = true;
    else if (strcmp(attribute, "PUBLIC") == 0 || strcmp(attribute, "PRIVATE") == 0)
        give_access(scope, name->symbol.name, attribute, given->span);
    else
        return false;
    return true;
}

static void give_attribute(Scope *scope, Name *name, const Syntax *given)
{
    const char *attribute = given->text;
    Span span = given->span;

    if (give_outward_attribute(scope, name, given) || give_extrinsic_attribute(scope, name, given))
        return;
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
    else if (strcmp(attribute, "POINTER") == 0)
        name->symbol.pointer = true;
    else if (strcmp(attribute, "TARGET") == 0)
        name->symbol.target = true;
    else if (strcmp(attribute, "CONTIGUOUS") == 0)
        name->symbol.contiguous = true;
    else if (strcmp(attribute, "CODIMENSION") == 0)
        refuse(scope, span, "coarrays");
    else if (strcmp(attribute, "DIMENSION") == 0 && !name->shape)
        fail(scope, span, "DIMENSION needs bounds for %s", name->symbol.name);
    else if (!g_strv_contains((const char *[]){"DIMENSION", "ASYNCHRONOUS", NULL}, attribute))
        fail(scope, span, "%s is not an attribute", attribute);
}

void declare_attributes(Scope *scope, Name *name, const Syntax *attributes)
{
    for (; attributes; attributes = attributes->next)
        give_attribute(scope, name, attributes);
}

static void declare_entity(Scope *scope, const Statement *statement, const Syntax *entity)
{
    Name *name = named(scope, entity);

    set_once(scope, &name->type, statement->type, entity, "a type");
    set_once(scope, &name->shape, entity->first, entity, "bounds");
    set_once(scope, &name->initializer, entity->third, entity, "a value");
    name->length = entity->second;
    for (const Syntax *attribute = statement->head; attribute; attribute = attribute->next)
        if (strcmp(attribute->text, "DIMENSION") == 0 && !entity->first)
            set_once(scope, &name->shape, attribute->first, entity, "bounds");
    declare_attributes(scope, name, statement->head);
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
        if (item->kind == SYNTAX_GROUP && strcmp(statement->keyword, "BIND") == 0)
            refuse(scope, item->span, "COMMON blocks with BIND");
        if (item->kind == SYNTAX_GROUP)
            fail(scope, item->span, "%s cannot name a COMMON block", statement->keyword);
        Name *name = strcmp(statement->keyword, "VOLATILE") == 0
                         ? scope_name(scope, item->text, item->span)
                         : named(scope, item);
        Syntax given = {SYNTAX_ENTITY, .span = item->span, .text = statement->keyword,
                        .first = statement->head};

        set_once(scope, &name->shape, item->first, item, "bounds");
        give_attribute(scope, name, arena_copy(scope->scratch, &given, sizeof given));
    }
}

static void declare_parameter(Scope *scope, const Syntax *item)
{
    if (item->kind != SYNTAX_KEYWORD)
        fail(scope, item->span, "expected NAME = value");
    Name *name = named(scope, item);

    set_once(scope, &name->initializer, item->first, item, "a value");
    name->parameter = true;
}

/* An enumerator is a constant of C's `int`, by default one more than the last. */
static void declare_enumeration(Scope *scope, const Statement *enumeration)
{
    static const Syntax zero = {SYNTAX_INTEGER, .text = "0"}, one = {SYNTAX_INTEGER, .text = "1"},
                        four = {SYNTAX_INTEGER, .text = "4"},
                        type = {SYNTAX_TYPE, .keyword = KEYWORD_INTEGER, .first = (Syntax *)&four};
    const Syntax *next = &zero;

    for (guint i = 0; i < enumeration->body->len; i++) {
        const Statement *statement = enumeration->body->pdata[i];

        for (const Syntax *item = statement->items; item; item = item->next) {
            Name *name = named(scope, item);
            Syntax successor = {SYNTAX_BINARY, .op = OP_ADD, .span = item->span,
                                .first = syntax_of_name(scope, name, item->span),
                                .second = (Syntax *)&one};

            set_once(scope, &name->type, &type, item, "a type");
            name->initializer = item->third ? item->third : next;
            name->parameter = true;
            next = arena_copy(scope->scratch, &successor, sizeof successor);
        }
    }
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
        Name *member = scope_name(scope, item->text, item->span);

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
    case STATEMENT_TYPE:
        declare_record(scope, statement);
        break;
    case STATEMENT_USE:
        declare_use(scope, statement);
        break;
    case STATEMENT_ACCESS:
        declare_access(scope, statement);
        break;
    case STATEMENT_INTERFACE:
    case STATEMENT_PROCEDURE:
    case STATEMENT_CONTAINS:
        declare_procedures(scope, statement);
        break;
    case STATEMENT_ENUM:
        declare_enumeration(scope, statement);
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
