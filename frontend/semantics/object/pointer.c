/* Pointer assignment, NULLIFY, and the intrinsics about POINTERs and ALLOCATABLEs. */
#include "frontend/semantics/object/pointer.h"

#include "frontend/part.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/section.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

Stmt *memory_statement(Scope *scope, Intrinsic intrinsic, int count, const Expr *const *operands)
{
    Stmt *stmt = stmt_new(scope->arena, STMT_CALL, NULL);

    stmt->value = expr_intrinsic(scope->arena, intrinsic, (Type){0}, count, operands);
    return stmt;
}

bool is_null(const Expr *expr)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_NULL;
}

bool is_null_syntax(Scope *scope, const Syntax *syntax)
{
    if (syntax->kind != SYNTAX_APPLY || syntax->first->kind != SYNTAX_NAME)
        return false;
    const Name *name = scope_find(scope, syntax->first->text);

    return name ? strcmp(name->symbol.name, "NULL") == 0 && !name->shape && !name->external
                : strcmp(syntax->first->text, "NULL") == 0;
}

const Expr *dynamic_object(Scope *scope, const Expr *expr)
{
    return expr_is_reference(expr) && symbol_is_dynamic(expr->symbol) &&
                   (expr->kind != EXPR_ELEMENT || symbol_own_rank(expr->symbol) == 0)
               ? expr_whole(scope->arena, expr)
               : NULL;
}

static const Expr *require_pointer(Scope *scope, const Expr *expr)
{
    const Expr *pointer = dynamic_object(scope, expr);

    if (!pointer || !pointer->symbol->pointer)
        fail(scope, expr->span, "expected a POINTER here");
    return pointer;
}

static const Expr *pointer_to_change(Scope *scope, const Syntax *syntax)
{
    const Expr *pointer = require_pointer(scope, resolve_data(scope, syntax));

    require_writable(scope, pointer);
    return pointer;
}

/* ---- Targets ---- */

/* `any_rank`: the pointer's bounds remap it. */
static const Expr *target_for(Scope *scope, const Expr *pointer, const Actual *target,
                              bool any_rank)
{
    const Expr *value = target->value;
    const Expr *reference = value->kind == EXPR_SUBSTRING ? value->operands[0] : value;
    Type wanted = pointer->type, given = value->type;
    int rank = symbol_own_rank(pointer->symbol);

    if (is_null(value))
        return value;
    if (!variable_of(value) || !symbol_may_be_target(reference->symbol))
        fail(scope, value->span,
             "a pointer's target must be a TARGET or a POINTER, or a part of one");
    if (wanted.base == TYPE_CHARACTER ? given.base != TYPE_CHARACTER : !type_equal(wanted, given))
        fail(scope, value->span, "a pointer to %s cannot point to %s", type_name(scope, wanted),
             type_name(scope, given));
    if (type_size(wanted) >= 0 && type_size(given) >= 0 && type_size(wanted) != type_size(given))
        fail(scope, value->span,
             "the pointer's length is %" PRId64 ", but its target's is %" PRId64, type_size(wanted),
             type_size(given));
    if (any_rank ? target->rank == 0 : target->rank != rank)
        fail(scope, value->span, "the pointer has rank %d, but its target has rank %d", rank,
             target->rank);
    if (dynamic_object(scope, value))
        return dynamic_object(scope, value);
    if (target->rank == 0)
        return value;
    if (target->sweep.indexed)
        fail(scope, value->span, "a pointer's target cannot have a vector subscript");
    const Expr *section = is_whole_array(value) ? whole_section(scope, value)
                                                : section_of(scope, value, &target->sweep);

    if (!section)
        refuse(scope, value->span,
               "pointers to sections whose elements are no whole number of elements apart");
    return section;
}

Stmt *pointing(Scope *scope, const Expr *pointer, const Actual *target)
{
    const Expr *pointee = target_for(scope, pointer, target, false);
    const Expr *operands[2 + HIGHEST_RANK] = {pointer, pointee};
    bool has_bounds = pointee->kind == EXPR_SECTION && is_whole_array(target->value);
    bool all_one = true;

    for (int i = 0; i < target->rank && has_bounds; i++) {
        operands[2 + i] = array_lower(scope, target->value, i, target->value->span);
        all_one &= expr_is_integer(operands[2 + i], 1);
    }
    return memory_statement(scope, INTRINSIC_POINT, all_one ? 2 : 2 + target->rank, operands);
}

/* ---- Statements ---- */

/* `P(LOWER:) => TARGET` or `P(LOWER:UPPER) => TARGET` */
static Stmt *pointing_with_bounds(Scope *scope, const Expr *pointer, const Syntax *bounds,
                                  const Actual *target)
{
    const Expr *operands[2 + 2 * HIGHEST_RANK] = {pointer};
    bool remaps = bounds && bounds->kind == SYNTAX_RANGE && bounds->second;
    int count = 2;

    if (syntax_count(bounds) != symbol_own_rank(pointer->symbol) || !bounds)
        fail(scope, pointer->span, "%s needs bounds for each of its %d dimensions",
             pointer->symbol->name, symbol_own_rank(pointer->symbol));
    for (; bounds; bounds = bounds->next) {
        if (bounds->kind != SYNTAX_RANGE || !bounds->first || bounds->third ||
            !bounds->second == remaps)
            fail(scope, bounds->span, "a pointer's bounds are all LOWER: or all LOWER:UPPER");
        operands[count++] = resolve_index(scope, bounds->first, "a bound");
        if (remaps)
            operands[count++] = resolve_index(scope, bounds->second, "a bound");
    }
    operands[1] = target_for(scope, pointer, target, remaps);
    return memory_statement(scope, remaps ? INTRINSIC_REMAP : INTRINSIC_POINT, count, operands);
}

Block resolve_pointing(Scope *scope, const Statement *statement)
{
    const Syntax *head = statement->head;
    bool has_bounds = head->kind == SYNTAX_APPLY;
    const Expr *pointer = pointer_to_change(scope, has_bounds ? head->first : head);
    Actual target = resolve_actual(scope, statement->items);

    return block_of(scope->arena, has_bounds
                                      ? pointing_with_bounds(scope, pointer, head->second, &target)
                                      : pointing(scope, pointer, &target));
}

Block resolve_nullify(Scope *scope, const Statement *statement)
{
    Actual nothing = {.value = expr_intrinsic(scope->arena, INTRINSIC_NULL, (Type){0}, 0, NULL)};
    Block block = NO_STATEMENTS;

    if (!statement->head)
        fail(scope, statement->span, "NULLIFY needs a list of pointers");
    for (const Syntax *item = statement->head; item; item = item->next)
        block_add(scope->arena, &block, pointing(scope, pointer_to_change(scope, item), &nothing));
    return block;
}

/* ---- Intrinsics ---- */

typedef struct {
    const char *name;
    const char *dummies[2];
    int required;
} Form;

static const Form null_form = {"NULL", {"MOLD"}, 0},
                  associated_form = {"ASSOCIATED", {"POINTER", "TARGET"}, 1},
                  contiguous_form = {"IS_CONTIGUOUS", {"ARRAY"}, 1},
                  move_form = {"MOVE_ALLOC", {"FROM", "TO"}, 2};

/* An absent one has no value. */
static void resolve_for(Scope *scope, const Form *form, const Syntax *given, Span span,
                        Actual actuals[2])
{
    for (int position = 0; given; given = given->next, position++) {
        bool has_keyword = given->kind == SYNTAX_KEYWORD;
        int place = has_keyword ? g_strcmp0(given->text, form->dummies[0]) != 0 : position;

        if (place > 1 || !form->dummies[place] || actuals[place].value ||
            (has_keyword && strcmp(given->text, form->dummies[place]) != 0))
            fail(scope, given->span, "%s has no such argument", form->name);
        actuals[place] = resolve_actual(scope, has_keyword ? given->first : given);
    }
    for (int i = 0; i < form->required; i++)
        if (!actuals[i].value)
            fail(scope, span, "%s needs its argument %s", form->name, form->dummies[i]);
}

static const Expr *association(Scope *scope, const Actual actuals[2])
{
    if (is_null(actuals[0].value) || (actuals[1].value && is_null(actuals[1].value)))
        return expr_logical(scope->arena, false);
    const Expr *operands[2] = {require_pointer(scope, actuals[0].value)};

    if (actuals[1].value)
        operands[1] = target_for(scope, operands[0], &actuals[1], false);
    return expr_intrinsic(scope->arena, INTRINSIC_ASSOCIATED, LOGICAL_TYPE, operands[1] ? 2 : 1,
                          operands);
}

static const Expr *contiguity(Scope *scope, const Actual *array)
{
    const Expr *value = array->value;

    if (array->rank == 0)
        fail(scope, value->span, "IS_CONTIGUOUS needs an array");
    if (!array->variable || (is_whole_array(value) && array_is_contiguous(value)))
        return expr_logical(scope->arena, true);
    const Expr *section = is_whole_array(value) ? whole_section(scope, value)
                                                : section_of(scope, value, &array->sweep);

    return section
               ? expr_intrinsic(scope->arena, INTRINSIC_IS_CONTIGUOUS, LOGICAL_TYPE, 1, &section)
               : expr_logical(scope->arena, false);
}

static const Form *function_form(const char *spelling)
{
    const Form *const forms[] = {&null_form, &associated_form, &contiguous_form};

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (strcmp(spelling, forms[i]->name) == 0)
            return forms[i];
    return NULL;
}

bool is_object_function(const char *spelling)
{
    return function_form(spelling);
}

const Expr *call_object_function(Scope *scope, const char *spelling, const Syntax *call)
{
    const Form *form = function_form(spelling);
    Actual actuals[2] = {0};

    resolve_for(scope, form, call->second, call->span, actuals);
    if (form == &null_form)
        return placed(expr_intrinsic(scope->arena, INTRINSIC_NULL,
                                     actuals[0].value ? actuals[0].value->type : (Type){0}, 0,
                                     NULL),
                      call->span);
    const Expr *answer =
        form == &associated_form ? association(scope, actuals) : contiguity(scope, actuals);

    return placed(converted(scope, answer, scope->logical), call->span);
}

Block call_move_alloc(Scope *scope, const Syntax *arguments, Span span)
{
    Actual actuals[2] = {0};
    const Expr *operands[2];

    resolve_for(scope, &move_form, arguments, span, actuals);
    for (int i = 0; i < 2; i++) {
        operands[i] = dynamic_object(scope, actuals[i].value);
        if (!operands[i] || !operands[i]->symbol->allocatable)
            fail(scope, actuals[i].value->span, "MOVE_ALLOC takes ALLOCATABLE variables");
        require_writable(scope, operands[i]);
    }
    if (!type_equal(operands[0]->type, operands[1]->type) || actuals[0].rank != actuals[1].rank)
        fail(scope, span, "the arguments of MOVE_ALLOC must have one type, length and rank");
    return block_of(scope->arena, memory_statement(scope, INTRINSIC_MOVE_ALLOC, 2, operands));
}
