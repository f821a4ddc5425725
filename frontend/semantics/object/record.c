/* The definitions of derived types: their components, layout and defaults. */
#include "frontend/semantics/object/record.h"

#include "frontend/part.h"
#include "frontend/semantics/data.h"
#include "frontend/semantics/module.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

#define LARGEST_RECORD (INT64_C(1) << 47)

static bool is_access(const char *attribute)
{
    return strcmp(attribute, "PUBLIC") == 0 || strcmp(attribute, "PRIVATE") == 0;
}

void declare_record(Scope *scope, const Statement *definition)
{
    Name *name = scope_declare(scope, definition->name->text, definition->name->span);
    Record *record = NEW(scope->arena, Record);

    if (name->definition || name->type || name->shape || name->symbol.dummy)
        fail(scope, definition->name->span, "%s is already declared", name->symbol.name);
    *record = (Record){.name = name->symbol.name,
                       .module = scope->unit->kind == UNIT_MODULE ? scope->unit->name : NULL,
                       .span = definition->span,
                       .components = arena_list(scope->arena),
                       .alignment = 1};
    name->definition = definition;
    name->symbol.kind = SYMBOL_TYPE;
    name->symbol.type = record_type(record);
    for (const Syntax *attribute = definition->head; attribute; attribute = attribute->next) {
        if (is_access(attribute->text))
            give_access(scope, record->name, attribute->text, attribute->span);
        else if (strcmp(attribute->text, "BIND") == 0)
            record->interoperable = true;
        else if (strcmp(attribute->text, "EXTENDS") == 0 ||
                 strcmp(attribute->text, "ABSTRACT") == 0)
            refuse(scope, attribute->span, "extended and abstract types (object orientation)");
        else
            fail(scope, attribute->span, "%s is not an attribute of a type", attribute->text);
    }
}

static Name *type_named(Scope *scope, const Syntax *type)
{
    const Syntax *spelling = type->second;

    if (spelling && spelling->kind == SYNTAX_APPLY)
        refuse(scope, spelling->span, "parameterized types");
    if (!spelling || spelling->kind != SYNTAX_NAME || spelling->next)
        fail(scope, type->span, "expected TYPE (NAME)");
    Name *name = scope_find(scope, spelling->text);

    if (!name || !name->definition)
        fail(scope, spelling->span, "no derived type is named %s here", spelling->text);
    return scope_name(scope, spelling->text, spelling->span);
}

Type derived_type(Scope *scope, const Syntax *syntax)
{
    Name *name = type_named(scope, syntax);

    if (name->state == NAME_COMPLETING && !scope_has_errors(scope))
        fail(scope, syntax->span, "%s cannot hold itself, but by a POINTER or an ALLOCATABLE",
             name->symbol.name);
    name_complete(scope, name);
    return name->symbol.type;
}

/* ---- Components ---- */

static const Name *component_named(const Record *record, const char *spelling)
{
    for (guint i = 0; i < record->components->len; i++)
        if (strcmp(((const Symbol *)record->components->pdata[i])->name, spelling) == 0)
            return record->components->pdata[i];
    return NULL;
}

const Symbol *find_component(Scope *scope, const Record *record, const char *spelling, Span span)
{
    const Name *component = component_named(record, spelling);
    const Scope *around = scope;

    if (!component && record->components->len == 0 && scope_has_errors(scope))
        abandon(scope);
    if (!component)
        fail(scope, span, "the type %s has no component %s", record->name, spelling);
    while (around && around != component->scope)
        around = around->host;
    if (component->is_private && !around)
        fail(scope, span, "the component %s of %s is PRIVATE to %s", spelling, record->name,
             component->scope->unit->name);
    return &component->symbol;
}

static void give_component_attribute(Scope *scope, Name *component, const Syntax *attribute)
{
    const char *text = attribute->text;

    if (strcmp(text, "POINTER") == 0)
        component->symbol.pointer = true;
    else if (strcmp(text, "ALLOCATABLE") == 0)
        component->symbol.allocatable = true;
    else if (strcmp(text, "CONTIGUOUS") == 0)
        component->symbol.contiguous = true;
    else if (strcmp(text, "DIMENSION") == 0)
        component->shape = component->shape ? component->shape : attribute->first;
    else if (is_access(text))
        component->is_private = strcmp(text, "PRIVATE") == 0;
    else if (strcmp(text, "KIND") == 0 || strcmp(text, "LEN") == 0)
        refuse(scope, attribute->span, "parameterized types");
    else if (strcmp(text, "CODIMENSION") == 0)
        refuse(scope, attribute->span, "coarrays");
    else
        fail(scope, attribute->span, "a component cannot have the attribute %s", text);
}

/* The type may be this one, or for a POINTER one that is defined later. */
static void type_by_reference(Scope *scope, const Record *record, Name *component)
{
    const Name *type = type_named(scope, component->type);

    if (component->symbol.allocatable && type->symbol.type.record != record) {
        if (type->scope == scope && type->symbol.span.start > record->span.start &&
            type->definition->span.start > record->span.start)
            refuse(scope, component->type->span, "ALLOCATABLE components of a later type");
        return;
    }
    component->symbol.type = type->symbol.type;
    component->type = NULL;
}

/* Other units lack the names of this one's constants. */
static void fix_bounds(Scope *scope, Symbol *component)
{
    Dimension *dimensions = (Dimension *)component->dimensions;

    if (symbol_bytes(component) < 0 ||
        (type_size(component->type) < 0 && !component->deferred_length))
        fail(scope, component->span, "the bounds and the length of a component must be constant");
    for (int i = 0; i < component->rank && !symbol_is_dynamic(component); i++) {
        int64_t lower = 0, upper = 0;

        expr_integer_value(dimensions[i].lower, &lower);
        expr_integer_value(dimensions[i].upper, &upper);
        dimensions[i] = (Dimension){expr_integer(scope->arena, dimensions[i].lower->type, lower),
                                    expr_integer(scope->arena, dimensions[i].upper->type, upper)};
    }
}

static int64_t rounded_up(int64_t bytes, int alignment)
{
    return (bytes + alignment - 1) / alignment * alignment;
}

static void place_component(Scope *scope, Record *record, Symbol *component)
{
    const Record *inner = symbol_is_dynamic(component) ? NULL : component->type.record;

    if (symbol_bytes(component) > LARGEST_RECORD - record->size)
        fail(scope, component->span, "the type %s is too large", record->name);
    component->offset = rounded_up(record->size, symbol_alignment(component));
    record->size = component->offset + symbol_bytes(component);
    record->alignment = MAX(record->alignment, symbol_alignment(component));
    record->owns_memory |= component->allocatable || (inner && inner->owns_memory);
    record->has_defaults |=
        record->owns_memory || name_of(component)->initializer || (inner && inner->has_defaults);
    g_ptr_array_add(record->components, component);
}

static void add_component(Scope *scope, Record *record, const Statement *declaration,
                          const Syntax *entity, bool is_private)
{
    Name *component = name_new(scope, entity->text, entity->span);

    if (component_named(record, entity->text))
        fail(scope, entity->span, "%s already has a component %s", record->name, entity->text);
    component->type = declaration->type;
    component->length = entity->second;
    component->shape = entity->first;
    component->initializer = entity->third;
    component->is_private = is_private;
    for (const Syntax *attribute = declaration->head; attribute; attribute = attribute->next)
        give_component_attribute(scope, component, attribute);
    if (symbol_is_dynamic(&component->symbol) && component->type->keyword == KEYWORD_TYPE)
        type_by_reference(scope, record, component);
    name_complete(scope, component);
    fix_bounds(scope, &component->symbol);
    if (component->initializer) {
        initialize_from_declaration(scope, component);
        initializers_finish(scope, component);
    }
    place_component(scope, record, &component->symbol);
}

void complete_record(Scope *scope, Name *name)
{
    const GPtrArray *body = name->definition->body;
    Record *record = (Record *)name->symbol.type.record;
    bool is_private = false;

    for (guint i = 0; body && i < body->len; i++) {
        const Statement *statement = body->pdata[i];

        if (statement->broken)
            abandon(scope);
        record->sequence |= statement->kind == STATEMENT_SEQUENCE;
        is_private |= statement->kind == STATEMENT_ACCESS;
        for (const Syntax *entity = statement->items;
             entity && statement->kind == STATEMENT_DECLARATION; entity = entity->next)
            add_component(scope, record, statement, entity, is_private);
    }
    record->size = rounded_up(record->size, record->alignment);
}
