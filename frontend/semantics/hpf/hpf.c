/* Finds the directives among a unit's statements. Those that declare may come in any order, so
 * templates and PROCESSORS are made first. */
#include "frontend/semantics/hpf/hpf.h"

#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/hpf/extrinsic.h"
#include "frontend/semantics/hpf/mapping.h"
#include "frontend/semantics/types.h"

static bool starts_with(const Directive *directive, const char *word)
{
    return directive->sentinel == SENTINEL_HPF && g_str_has_prefix(directive->source.text, word);
}

static bool remaps(const Directive *directive)
{
    return starts_with(directive, "REDISTRIBUTE") || starts_with(directive, "REALIGN");
}

/* ---- Declarations ---- */

static Dimension resolve_extent(Scope *scope, const Syntax *syntax)
{
    bool is_range = syntax->kind == SYNTAX_RANGE;

    if (is_range && (!syntax->first || !syntax->second || syntax->third))
        fail(scope, syntax->span, "bounds are written UPPER or LOWER:UPPER");
    return (Dimension){
        is_range ? resolve_typed(scope, syntax->first, TYPE_INTEGER, "a bound")
                 : expr_integer(scope->arena, scope->integer, 1),
        resolve_typed(scope, is_range ? syntax->second : syntax, TYPE_INTEGER, "a bound")};
}

static void declare_index_space(Scope *scope, const MappingClauses *clauses, const Syntax *entity)
{
    const char *spelling = directive_spelling(scope, entity->text);
    const Syntax *shape = entity->first ? entity->first : clauses->shape;
    Dimension *dimensions = NEW_ARRAY(scope->arena, Dimension, syntax_count(shape));
    const Name *earlier = g_hash_table_lookup(scope->table, spelling);
    Name *name = name_new(scope, entity->text, entity->span);

    if (earlier)
        fail(scope, entity->span, "%s is already declared, on line %d", entity->text,
             span_line(earlier->symbol.span));
    if (!shape && clauses->is_template)
        fail(scope, entity->span, "a template needs bounds");
    for (; shape; shape = shape->next)
        dimensions[name->symbol.rank++] = resolve_extent(scope, shape);
    check_shape_fits(scope, &name->symbol, dimensions, name->symbol.rank);
    name->symbol.dimensions = dimensions;
    name->symbol.type = scope->integer;
    name->state = NAME_COMPLETE;
    mapping_of(scope, name, entity->span)->is_template = clauses->is_template;
    name->symbol.mapping->is_processors = clauses->is_processors;
    if (scope->unit->kind == UNIT_MODULE || scope->unit->kind == UNIT_PROGRAM)
        name->symbol.mapping->owner = scope->unit->name;
    scope_shadow(scope, spelling, name);
}

typedef struct {
    const Directive *directive;
    MappingClauses clauses;
    bool read;
} Declaration;

static void declare_step(Scope *scope, void *data)
{
    Declaration *declaration = data;
    MappingClauses *clauses = &declaration->clauses;

    *clauses = read_mapping_clauses(&(Cursor){scope, declaration->directive, 0});
    for (const Syntax *entity = clauses->entities; entity; entity = entity->next)
        if (clauses->is_template || clauses->is_processors)
            declare_index_space(scope, clauses, entity);
    declaration->read = true;
}

static void map_step(Scope *scope, void *data)
{
    const MappingClauses *clauses = data;

    if (!clauses->distributes && !clauses->target && !clauses->dynamic && !clauses->inherit)
        return;
    for (const Syntax *entity = clauses->entities; entity; entity = entity->next) {
        Name *name = mappable_named(scope, entity);
        Mapping *mapping = mapping_of(scope, name, entity->span);

        if (name->scope != scope)
            fail(scope, entity->span, "%s belongs to %s, where its mapping must be given",
                 entity->text, name->scope->unit->name);
        if (clauses->inherit && !name->symbol.dummy)
            fail(scope, entity->span, "only a dummy argument can inherit a mapping");
        mapping->dynamic |= clauses->dynamic;
        resolve_mapping(scope, clauses, mapping);
    }
}

static void extrinsic_step(Scope *scope, void *heading)
{
    declare_extrinsic(scope, heading);
}

void hpf_specify(Scope *scope)
{
    const GPtrArray *statements = scope->statements;
    GPtrArray *declarations = arena_list(scope->scratch);

    attempt(scope, extrinsic_step, statements->pdata[0]);
    if (!scope->dialect->hpf)
        return;
    scope->unit->assertions = arena_list(scope->arena);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];

        for (const Directive *directive = statement->directives; directive;
             directive = directive->next) {
            if (directive->sentinel != SENTINEL_HPF || remaps(directive) ||
                starts_with(directive, "INDEPENDENT") || starts_with(directive, "SEQUENCE") ||
                starts_with(directive, "NOSEQUENCE"))
                continue;
            Declaration *declaration = NEW(scope->scratch, Declaration);

            declaration->directive = directive;
            attempt(scope, declare_step, declaration);
            if (declaration->read)
                g_ptr_array_add(declarations, &declaration->clauses);
        }
    }
    for (guint i = 0; i < declarations->len; i++)
        attempt(scope, map_step, declarations->pdata[i]);
}

void hpf_lift(Scope *scope, Symbol *dummy, const Symbol *original)
{
    if (symbol_is_mapped(original))
        dummy->mapping = arena_copy(scope->arena,
                                    &(Mapping){.span = original->mapping->span,
                                               .subject = dummy,
                                               .dynamic = original->mapping->dynamic,
                                               .lifted_from = original},
                                    sizeof(Mapping));
}

/* ---- Among the statements ---- */

typedef struct {
    Body *body;
    const Directive *directive;
} Action;

static void remap_step(Scope *scope, void *data)
{
    const Action *action = data;
    MappingClauses clauses = read_mapping_clauses(&(Cursor){scope, action->directive, 0});

    if (!action->body->block)
        fail(scope, clauses.span, "expected CASE after SELECT CASE");
    for (const Syntax *entity = clauses.entities; entity; entity = entity->next) {
        const Symbol *subject = &mappable_named(scope, entity)->symbol;
        Name *procedure =
            name_new(scope, clauses.target ? "REALIGN" : "REDISTRIBUTE", clauses.span);
        Expr *call = expr_new(scope->arena, EXPR_CALL, (Type){0}, 0, NULL);
        Stmt *stmt = stmt_new(scope->arena, STMT_CALL, NULL);

        if (!subject->mapping || !subject->mapping->dynamic)
            fail(scope, entity->span, "%s is not declared DYNAMIC", entity->text);
        procedure->symbol.kind = SYMBOL_PROCEDURE;
        procedure->symbol.in_runtime = true;
        procedure->symbol.mapping = NEW(scope->arena, Mapping);
        *procedure->symbol.mapping =
            (Mapping){.subject = subject, .is_template = subject->mapping->is_template};
        resolve_mapping(scope, &clauses, procedure->symbol.mapping);
        call->symbol = &procedure->symbol;
        stmt->span = call->span = clauses.span;
        stmt->value = call;
        block_add(scope->arena, action->body->block, stmt);
    }
}

static Assertion *assert_independence(const Body *body)
{
    Assertion *assertion = NEW(body->scope->arena, Assertion);

    *assertion = (Assertion){body->statement->span, arena_list(body->scope->arena),
                             arena_list(body->scope->arena)};
    g_ptr_array_add(body->scope->unit->assertions, assertion);
    return assertion;
}

static void independent_step(Scope *scope, void *data)
{
    const Action *action = data;
    StatementKind kind = action->body->statement->kind;
    Cursor cursor = {scope, action->directive, 0};
    Assertion *assertion = assert_independence(action->body);

    cursor_expect(&cursor, "INDEPENDENT");
    while (!cursor_at_end(&cursor)) {
        cursor_accept(&cursor, ",");

        bool is_new = cursor_accept(&cursor, "NEW");

        if (!is_new && !cursor_accept(&cursor, "REDUCTION"))
            fail(scope, cursor_span(&cursor), "expected NEW or REDUCTION");
        for (const Syntax *item = cursor_arguments(&cursor); item; item = item->next) {
            if (item->kind != SYNTAX_NAME)
                fail(scope, item->span, "expected the name of a variable");

            const Name *variable = variable_of(resolve_data(scope, item));

            if (variable)
                g_ptr_array_add(is_new ? assertion->fresh : assertion->reduced,
                                (Symbol *)&variable->symbol);
        }
    }
    if (kind != STATEMENT_DO && kind != STATEMENT_FORALL)
        fail(scope, action->directive->source.span,
             "INDEPENDENT must stand before a DO or a FORALL");
}

void hpf_precede(Body *body)
{
    for (const Directive *directive = body->statement->directives; directive;
         directive = directive->next) {
        if (remaps(directive))
            attempt(body->scope, remap_step, &(Action){body, directive});
        else if (starts_with(directive, "INDEPENDENT"))
            attempt(body->scope, independent_step, &(Action){body, directive});
    }
    if (body->statement->concurrent && body->scope->dialect->hpf)
        assert_independence(body);
}
