/* An array assignment reads all of its value before it stores any. It becomes one loop nest where
 * some direction of the loops gives the same result, and otherwise goes through a copy. */
#include "frontend/semantics/array/assign.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/overlap.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/structure.h"
#include "frontend/semantics/procedure/generic.h"
#include "frontend/semantics/procedure/interface.h"
#include "frontend/semantics/reference.h"

Stmt *assignment_store(Scope *scope, const Assignment *assignment, const Expr *target,
                       const Expr *value)
{
    return assignment->procedure
               ? defined_store(scope, assignment->procedure, target, value, assignment->span)
               : stmt_assign(scope->arena, NULL, target, value);
}

/* ---- Saving what the stores could change ---- */

static const Expr *frozen(Scope *scope, const Level *level, const char *stem, const Expr *value,
                          const GPtrArray *targets)
{
    bool may_change = has_effects(value) || level_defines(level, value);

    for (guint i = 0; i < targets->len && !may_change; i++)
        may_change = expr_reads(value, targets->pdata[i]);
    return may_change ? level_saved(scope, level, stem, value) : value;
}

static const Guard *frozen_guard(Scope *scope, Level level, const GPtrArray *targets)
{
    const Guard *guard = level.guard;

    if (!guard)
        return NULL;
    level.guard = guard->outer;
    level.guard = frozen_guard(scope, level, targets);
    return guard_within(scope, level.guard,
                        frozen(scope, &level, "MASK", guard->condition, targets));
}

static Level *frozen_with_frame(Scope *scope, const Level *level, const GPtrArray *targets)
{
    Level *copy = arena_copy(scope->scratch, level, sizeof *level);
    Loop *loops = NEW_ARRAY(scope->scratch, Loop, level->rank);

    copy->outer = level_frozen(scope, level->outer, targets);
    Level around = {.outer = copy->outer, .frame = level->frame};

    for (int i = 0; i < level->rank; i++) {
        loops[i] = level->loops[i];
        loops[i].first = frozen(scope, &around, "BOUND", loops[i].first, targets);
        loops[i].last = frozen(scope, &around, "BOUND", loops[i].last, targets);
        loops[i].step = frozen(scope, &around, "BOUND", loops[i].step, targets);
    }
    copy->loops = loops;
    copy->guard = frozen_guard(scope, *copy, targets);
    return copy;
}

const Level *level_frozen(Scope *scope, const Level *level, const GPtrArray *targets)
{
    Level *copy = level ? frozen_with_frame(scope, level, targets) : NULL;

    if (copy)
        copy->frame = (Frame){0};
    return copy;
}

typedef struct {
    Scope *scope;
    const Level *level;
    const GPtrArray *targets;
    const Expr *stored;
} Freezing;

static const Expr *freeze_subscript(const Expr *expr, void *data)
{
    const Freezing *freezing = data;

    if (expr == freezing->stored)
        return NULL;
    return frozen(freezing->scope, freezing->level, "PLACE", expr, freezing->targets);
}

static Block through_copy(Scope *scope, const Level *original, const Assignment *assignment)
{
    GPtrArray *targets = arena_list(scope->scratch);
    const Expr *target = assignment->target;

    g_ptr_array_add(targets, (void *)target);
    Level *level = frozen_with_frame(scope, original, targets);
    const Expr *value = level_saved(scope, level, "COPY", assignment->value);
    Freezing freezing = {scope, level, targets,
                         target->kind == EXPR_SUBSTRING ? target->operands[0] : target};

    target = expr_rewrite_operands(scope->arena, target, freeze_subscript, &freezing);
    level->frame = (Frame){0};
    return level_nest(scope, level, 0,
                      block_of(scope->arena, assignment_store(scope, assignment, target, value)),
                      assignment->span);
}

/* ---- The nests ---- */

static Block in_place(Scope *scope, const Level *level, unsigned backward,
                      const Assignment *assignment)
{
    return level_nest(scope, level, backward,
                      block_of(scope->arena, assignment_store(scope, assignment, assignment->target,
                                                              assignment->value)),
                      assignment->span);
}

void hoist_assignment(Scope *scope, const Level *outer, const Guard *guard, Assignment assignment)
{
    Order order = {0};

    if (!outer)
        frame_spill(scope, assignment.frame, assignment.span);
    Level level =
        level_of_sweep(scope, outer, &assignment.shape, outer ? assignment.frame : (Frame){0});

    level.guard = guard;
    order_add(scope, &order, &level, assignment.target, assignment.value);
    order_add_controls(scope, &order, &level, assignment.target);
    Block nest = order.needs_copy ? through_copy(scope, &level, &assignment)
                                  : in_place(scope, &level, order.backward, &assignment);

    if (order.backward_if && !order.needs_copy) {
        Block reversed =
            in_place(scope, &level, order.backward | 1U << order.undecided, &assignment);

        nest =
            block_of(scope->arena, stmt_if(scope->arena, NULL, order.backward_if, reversed, nest));
    }
    hoist_all(scope, nest, assignment.span);
}

Block assignment_statements(Scope *scope, const Expr *target, const Expr *value, const Sweep *shape,
                            Span span)
{
    if (shape->rank == 0)
        return block_assigning(scope, target, value);
    Frame outer = frame_open(scope);

    hoist_assignment(scope, NULL, NULL,
                     (Assignment){.target = target, .value = value, .shape = *shape, .span = span});
    return frame_statements(scope, frame_close(scope, outer));
}

/* ---- Results made in place ---- */

void array_list(GPtrArray *operands, Array array)
{
    if (array.element)
        g_ptr_array_add(operands, (void *)array.element);
    for (int i = 0; i < array.shape.rank; i++)
        g_ptr_array_add(operands, (void *)array.shape.extents[i]);
}

static bool can_take(const Array *target, Type type, const Sweep *shape, const GPtrArray *operands)
{
    const Expr *element = target->element;
    bool can = element->kind == EXPR_ELEMENT && type_equal(element->type, type) &&
               type_size(type) >= 0 && target->shape.rank == shape->rank &&
               !target->shape.indexed && !has_effects(element);

    for (int i = 0; can && i < element->count; i++)
        can = !expr_reads(element->operands[i], element);
    for (guint i = 0; can && i < operands->len; i++)
        can = !expr_reads(operands->pdata[i], element) &&
              !(target->whole && depends_on_allocation(target->whole, operands->pdata[i], shape));
    return can;
}

Array result_array(Scope *scope, Span span, const char *stem, Type type, const Sweep *shape,
                   const GPtrArray *operands)
{
    Destination *destination = scope->destination;
    Span whole = destination ? destination->statement->items->span : (Span){0};

    if (!destination || scope->folding || span.start != whole.start || span.end != whole.end ||
        !can_take(&destination->target, type, shape, operands))
        return hoisted_array(scope, stem, type, shape);
    if (destination->target.whole)
        hoist_all(scope, reallocation_of(scope, destination->target.whole, shape, NULL, NULL),
                  span);
    destination->filled = true;
    return (Array){.shape = *shape, .element = destination->target.element};
}

/* ---- Statements ---- */

static Array resolve_left(Scope *scope, const Statement *statement)
{
    Array target = {0};

    scope->sweep = &target.shape;
    target.element = resolve_target(scope, statement->head);
    scope->sweep = NULL;
    return target;
}

static Array resolve_right(Scope *scope, const Statement *statement, Array *target,
                           Destination *destination)
{
    Array value = {0};

    if (destination)
        destination->sweep = &value.shape;
    scope->destination = destination;
    scope->sweep = target->shape.rank > 0 ? &value.shape : NULL;
    value.element = resolve_as(scope, statement->items, target->element->type);
    scope->destination = NULL;
    scope->sweep = &target->shape;
    if (value.shape.rank > 0)
        sweep_join(scope, &value.shape, statement->items->span);
    scope->sweep = NULL;
    return value;
}

static Assignment assignment_of(Scope *scope, Array target, const Expr *value, Span span)
{
    const Symbol *written = &variable_of(target.element)->symbol;

    if (target.shape.rank > 0) {
        target.element = hoist_scalars(scope, target.element, NULL);
        value = hoist_scalars(scope, value, written);
    }
    return (Assignment){
        .target = target.element, .value = value, .shape = target.shape, .span = span};
}

Assignment resolve_sides(Scope *scope, const Statement *statement)
{
    Frame outer = frame_open(scope);
    Arguments sides;
    Name *procedure = assigning_procedure(scope, statement, &sides);
    Array target = procedure ? resolve_array(scope, argument_syntax(scope, &sides.items[0]))
                             : resolve_left(scope, statement);
    Array value = procedure ? resolve_array(scope, argument_syntax(scope, &sides.items[1]))
                            : resolve_right(scope, statement, &target, NULL);

    if (procedure && (!sides.items[0].actual.variable ||
                      (!is_elemental(procedure) && target.shape.rank + value.shape.rank > 0)))
        refuse(scope, statement->span,
               "defined assignments of whole arrays within WHERE and FORALL");
    Assignment assignment = assignment_of(scope, target, value.element, statement->span);

    assignment.procedure = procedure;
    assignment.frame = frame_close(scope, outer);
    return assignment;
}

/* A whole ALLOCATABLE array takes the shape of its value. Returns what is then to be stored. */
static const Expr *reshaping(Scope *scope, const Expr *array, const Syntax *syntax, Array value)
{
    const Expr *source = whole_swept(scope, syntax, value.element);
    const Expr *length = array->symbol->deferred_length
                             ? hoisted_value(scope, "LENGTH", string_length(scope, value.element))
                             : NULL;

    if (reallocation_of(scope, array, &value.shape, source, length).count == 0)
        return value.element;
    value.element = hoist_scalars(scope, value.element, array->symbol);
    if (depends_on_allocation(array, value.element, &value.shape)) {
        value = hoisted_duplicate(scope, value);
        if (value.whole->symbol->allocatable)
            value.shape = array_shape(scope, value.whole);
    }
    hoist_all(scope, reallocation_of(scope, array, &value.shape, source, length), syntax->span);
    return value.element;
}

Block resolve_assignment(Scope *scope, const Statement *statement)
{
    Array target = resolve_left(scope, statement);

    if (target.shape.rank == 0)
        return scalar_assignment(scope, target.element,
                                 resolve_right(scope, statement, &target, NULL).element);
    const Expr *whole = whole_swept(scope, statement->head, target.element);
    Frame outer = frame_open(scope);

    target.whole = whole && whole->symbol->allocatable ? whole : NULL;
    Destination destination = {.statement = statement, .target = target};
    Array value = resolve_right(scope, statement, &target, &destination);

    if (!destination.filled) {
        if (target.whole && value.shape.rank > 0)
            value.element = reshaping(scope, target.whole, statement->items, value);
        hoist_assignment(scope, NULL, NULL,
                         assignment_of(scope, target, value.element, statement->span));
    }
    return frame_statements(scope, frame_close(scope, outer));
}
