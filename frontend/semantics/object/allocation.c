/* The ALLOCATE and DEALLOCATE statements. */
#include "frontend/semantics/object/allocation.h"

#include "frontend/part.h"
#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/types.h"

#include <string.h>

enum { NOT_ALLOCATED = 1 }; /* what gfortran gives STAT= */

typedef struct {
    const Expr *status, *message;
    const Expr *length; /* for those that are deferred */
    Array model;        /* SOURCE= or MOLD= */
    const Expr *whole;  /* the model, if it is a whole array */
    bool copies;        /* it is SOURCE= */
} Options;

static const Expr *variable_for(Scope *scope, const Syntax *option, BaseType base)
{
    const Expr *variable = resolve_typed(scope, option->first, base, option->text);

    require_writable(scope, variable);
    return variable;
}

static void read_model(Scope *scope, Options *options, const Syntax *option)
{
    options->copies = strcmp(option->text, "SOURCE") == 0;
    options->model = resolve_array(scope, option->first);
    options->whole = whole_swept(scope, option->first, options->model.element);
    if (options->copies)
        options->model.element = hoist_scalars(scope, options->model.element, NULL);
    if (options->model.element->type.base == TYPE_CHARACTER)
        options->length = string_length(scope, options->model.element);
}

static Options read_options(Scope *scope, const Statement *statement)
{
    bool allocating = statement->kind == STATEMENT_ALLOCATE;
    Options options = {0};

    for (const Syntax *item = statement->head; item; item = item->next) {
        if (item->kind != SYNTAX_KEYWORD)
            continue;
        if (strcmp(item->text, "STAT") == 0 && !options.status)
            options.status = variable_for(scope, item, TYPE_INTEGER);
        else if (strcmp(item->text, "ERRMSG") == 0 && !options.message)
            options.message = variable_for(scope, item, TYPE_CHARACTER);
        else if ((strcmp(item->text, "SOURCE") == 0 || strcmp(item->text, "MOLD") == 0) &&
                 allocating && !options.model.element && !statement->type)
            read_model(scope, &options, item);
        else
            fail(scope, item->span, "%s= cannot stand here", item->text);
    }
    if (statement->type && statement->type->keyword == KEYWORD_CHARACTER) {
        const Syntax *length = length_in(statement->type);

        if (!length || length->kind != SYNTAX_STAR)
            options.length =
                length ? resolve_index(scope, length, "a length") : index_literal(scope, 1);
    }
    return options;
}

static const Expr *object_named(Scope *scope, const Syntax *syntax)
{
    const Expr *object = dynamic_object(scope, resolve_data(scope, syntax));

    if (!object)
        fail(scope, syntax->span, "expected an ALLOCATABLE variable or a POINTER");
    require_writable(scope, object);
    return object;
}

static const Expr *status_is(Scope *scope, const Options *options, Operator op)
{
    return options->status ? expr_binary(scope->arena, op, options->status, index_literal(scope, 0))
                           : NULL;
}

static Block set_status(Scope *scope, const Options *options, int value)
{
    return block_assigning(scope, options->status,
                           expr_integer(scope->arena, options->status->type, value));
}

static Block set_message(Scope *scope, const Options *options, const char *text)
{
    Expr *message =
        expr_new(scope->arena, EXPR_STRING, character_type(scope, (int64_t)strlen(text)), 0, NULL);

    message->string.bytes = text;
    message->string.length = (int)strlen(text);
    return options->message ? block_assigning(scope, options->message, message) : NO_STATEMENTS;
}

/* ---- ALLOCATE ---- */

static void add_given_bounds(Scope *scope, const Expr *object, const Syntax *item,
                             GPtrArray *operands)
{
    int rank = symbol_own_rank(object->symbol);

    if (item->kind != SYNTAX_APPLY ? rank > 0 : rank == 0 || syntax_count(item->second) != rank)
        fail(scope, item->span,
             rank == 0 ? "%s is a scalar, so it takes no bounds"
                       : "%s needs bounds for each of its %d dimensions",
             object->symbol->name, rank);
    for (const Syntax *bounds = rank > 0 ? item->second : NULL; bounds; bounds = bounds->next) {
        bool is_range = bounds->kind == SYNTAX_RANGE;

        if (is_range && (!bounds->first || !bounds->second || bounds->third))
            fail(scope, bounds->span, "bounds are written UPPER or LOWER:UPPER");
        g_ptr_array_add(operands, (void *)(is_range ? resolve_index(scope, bounds->first, "a bound")
                                                    : index_literal(scope, 1)));
        g_ptr_array_add(
            operands, (void *)resolve_index(scope, is_range ? bounds->second : bounds, "a bound"));
    }
}

static void add_model_bounds(Scope *scope, const Options *options, Span span, GPtrArray *operands)
{
    const Expr *whole = options->whole;

    for (int i = 0; i < options->model.shape.rank; i++) {
        g_ptr_array_add(operands, (void *)(whole ? array_lower(scope, whole, i, span)
                                                 : index_literal(scope, 1)));
        g_ptr_array_add(operands, (void *)(whole ? array_upper(scope, whole, i, span)
                                                 : options->model.shape.extents[i]));
    }
}

static void check_model(Scope *scope, const Expr *object, const Array *model)
{
    Type own = object->type, given = model->element->type;

    if (own.base == TYPE_CHARACTER ? given.base != TYPE_CHARACTER : !type_equal(own, given))
        fail(scope, model->element->span, "this is %s, but %s is %s", type_name(scope, given),
             object->symbol->name, type_name(scope, own));
    if (model->shape.rank > 0 && model->shape.rank != symbol_own_rank(object->symbol))
        fail(scope, model->element->span, "this has rank %d, but %s has rank %d", model->shape.rank,
             object->symbol->name, symbol_own_rank(object->symbol));
}

static Block filling(Scope *scope, const Expr *object, const Expr *value)
{
    Sweep shape = {0};

    scope->sweep = &shape;
    const Expr *target = symbol_own_rank(object->symbol) > 0
                             ? sweep_array(scope, object, NULL, object->span)
                             : expr_reference(scope->arena, object->symbol, object->operands);

    scope->sweep = NULL;
    return sweep_nest(scope, &shape, block_assigning(scope, target, value), object->span);
}

static Block allocate(Scope *scope, const Syntax *item, const Options *options)
{
    Arena *arena = scope->arena;
    const Expr *object = object_named(scope, item->kind == SYNTAX_APPLY ? item->first : item);
    GPtrArray *operands = arena_list(scope->scratch);

    if (options->status)
        g_ptr_array_add(operands, (void *)options->status);
    g_ptr_array_add(operands, (void *)object);
    if (options->model.element)
        check_model(scope, object, &options->model);
    if (item->kind != SYNTAX_APPLY && options->model.shape.rank > 0)
        add_model_bounds(scope, options, item->span, operands);
    else
        add_given_bounds(scope, object, item, operands);
    if (object->symbol->deferred_length && !options->length)
        fail(scope, item->span,
             "the length of %s is deferred: give it with CHARACTER(LEN=...) ::, SOURCE= or MOLD=",
             object->symbol->name);
    if (object->symbol->deferred_length)
        g_ptr_array_add(operands, (void *)not_negative(scope, options->length));
    Block block = block_of(
        arena,
        memory_statement(scope, options->status ? INTRINSIC_TRY_ALLOCATE : INTRINSIC_ALLOCATE,
                         (int)operands->len, (const Expr **)operands->pdata));

    if (options->copies)
        block_append(arena, &block,
                     block_under(scope, status_is(scope, options, OP_EQ),
                                 filling(scope, object, options->model.element)));
    if (options->status && options->message) {
        Block why = set_message(scope, options, "Allocation would exceed memory limit");

        if (object->symbol->allocatable)
            why = block_of(arena, stmt_if(arena, NULL, is_allocated(scope, object),
                                          set_message(scope, options,
                                                      "Attempt to allocate an allocated object"),
                                          why));
        block_append(arena, &block, block_under(scope, status_is(scope, options, OP_NE), why));
    }
    return block;
}

/* ---- DEALLOCATE ---- */

static Block deallocate(Scope *scope, const Syntax *item, const Options *options)
{
    Arena *arena = scope->arena;
    const Expr *object = object_named(scope, item);
    Block release = block_of(arena, deallocation_of(scope, object));

    if (!options->status)
        return release;
    Block failure = set_status(scope, options, NOT_ALLOCATED);
    const Expr *exists = object->symbol->pointer
                             ? expr_intrinsic(arena, INTRINSIC_ASSOCIATED, LOGICAL_TYPE, 1, &object)
                             : is_allocated(scope, object);

    block_append(arena, &failure,
                 set_message(scope, options, "Attempt to deallocate an unallocated object"));
    return block_of(arena, stmt_if(arena, NULL, exists, release, failure));
}

Block resolve_allocation(Scope *scope, const Statement *statement)
{
    bool allocating = statement->kind == STATEMENT_ALLOCATE;
    Options options = read_options(scope, statement);
    Block block = options.status && !allocating ? set_status(scope, &options, 0) : NO_STATEMENTS;
    int objects = 0;

    /* After a failure, ALLOCATE leaves the rest alone. */
    for (const Syntax *item = statement->head; item; item = item->next)
        if (item->kind != SYNTAX_KEYWORD)
            block_append(
                scope->arena, &block,
                block_under(scope,
                            objects++ > 0 && allocating ? status_is(scope, &options, OP_EQ) : NULL,
                            (allocating ? allocate : deallocate)(scope, item, &options)));
    if (objects == 0)
        fail(scope, statement->span, "%s needs a list of variables", statement->keyword);
    return block;
}
