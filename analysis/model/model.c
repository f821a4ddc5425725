/* Models a nest by one walk through the region, down to the loop and then through all of it. */
#include "analysis/model/model.h"

#include "analysis/model/induction.h"
#include "analysis/reach.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

typedef struct {
    Model *model;
    Arena *arena;
    Symbolic *symbolic;
    const Stmt *loop;
    GPtrArray *ancestors; /* of the loop */
    bool unstructured;    /* of the part being walked */
    const Scope *scope;   /* of the statement whose accesses are being visited */
    bool finished;
} Builder;

static bool is_inside(const Scope *scope)
{
    return scope->depth > 0;
}

const Scope *scope_common(const Scope *a, const Scope *b)
{
    while (a != b) {
        if (a->height > b->height)
            a = a->outer;
        else
            b = b->outer;
    }
    return a;
}

Support support_of(const Model *model, const Reference *reference)
{
    Support support = {arena_list(model->arena), NULL};

    support_add_formula(model->symbolic, &support, reference->scope->context);
    for (int i = 0; reference->subscripts && i < reference->access.variable->rank; i++)
        support_add_value(model->symbolic, &support, reference->subscripts[i]);
    return support;
}

const Formula *domain_of(const Model *model, const Reference *reference)
{
    return formula_and(model->arena, reference->scope->context,
                       support_of(model, reference).definitions);
}

static Scope *scope_within(const Builder *builder, const Scope *outer, const Stmt *stmt)
{
    Scope *scope = arena_copy(builder->arena, outer, sizeof *outer);

    scope->outer = is_inside(outer) ? outer : NULL;
    scope->height = is_inside(outer) ? outer->height + 1 : 0;
    scope->stmt = stmt;
    scope->own = NULL;
    scope->complete = true;
    scope->cut_short = false;
    scope->choice_level = LEVEL_ERRATIC;
    return scope;
}

static void constrain(const Builder *builder, Scope *scope, const Formula *formula)
{
    scope->context = formula_and(builder->arena, scope->context, formula);
    scope->own = formula_and(builder->arena, scope->own, formula);
}

static void forget_all(const Builder *builder, const GPtrArray *variables, int level)
{
    for (guint i = 0; i < variables->len; i++)
        symbolic_forget(builder->symbolic, variables->pdata[i], level);
}

/* ---- Accesses ---- */

static bool is_own_index(const Access *access, const Scope *scope)
{
    for (; scope; scope = scope->outer)
        if (scope->stmt->kind == STMT_DO && scope->stmt->loop.variable == access->variable)
            return true;
    return false;
}

/* Those of the element that is named, or of the first if the array is named whole. */
static Linear *subscripts_of(const Builder *builder, const Symbol *variable, const Expr *expr)
{
    Linear *subscripts = NEW_ARRAY(builder->arena, Linear, variable->rank);

    if (expr && expr->kind == EXPR_SUBSTRING)
        expr = expr->operands[0];
    for (int i = 0; i < variable->rank; i++) {
        if (expr && expr->kind == EXPR_ELEMENT)
            subscripts[i] = symbolic_value(builder->symbolic, expr->operands[i]);
        else if (!expr_integer_value(variable->dimensions[i].lower, &subscripts[i].constant))
            return NULL;
    }
    return subscripts;
}

/* An argument whose reach is known is like an element within one more loop. */
static void model_section(const Builder *builder, Reference *reference)
{
    const Access *access = &reference->access;
    const Expr *first = NULL, *last = NULL;

    if ((access->stmt->kind != STMT_CALL && access->stmt->kind != STMT_ASSIGN) ||
        !access_reach(builder->arena, access, &first, &last))
        return;

    Linear *subscripts = subscripts_of(builder, access->variable, access->expr);
    Linear offset = symbolic_fresh(builder->symbolic, LEVEL_ERRATIC, false);
    Linear lowest = symbolic_value(builder->symbolic, first);
    Scope *scope = scope_within(builder, reference->scope, access->stmt);

    if (!subscripts)
        return;
    constrain(
        builder, scope,
        formula_between(builder->arena, lowest, offset, symbolic_value(builder->symbolic, last)));
    subscripts[0] = linear_add(builder->arena, subscripts[0], 1, offset);
    *reference = (Reference){*access, scope, subscripts, true};
}

/* A section that goes by descriptor is all that the procedure can reach: each range is like one
 * more loop. */
static void model_ranges(const Builder *builder, Reference *reference)
{
    Arena *arena = builder->arena;
    const Expr *section = reference->access.expr;
    Linear *subscripts = NEW_ARRAY(arena, Linear, section->count);
    Scope *scope = scope_within(builder, reference->scope, reference->access.stmt);

    for (int d = 0; d < section->count; d++) {
        const Expr *low = section_end(arena, section, d, false);
        const Expr *high = section_end(arena, section, d, true);

        subscripts[d] = symbolic_value(builder->symbolic, low);
        if (low == high)
            continue;

        Linear any = symbolic_fresh(builder->symbolic, LEVEL_ERRATIC, false);

        constrain(
            builder, scope,
            formula_between(arena, subscripts[d], any, symbolic_value(builder->symbolic, high)));
        subscripts[d] = any;
    }
    *reference = (Reference){reference->access, scope, subscripts, false};
}

static void add_reference(const Access *access, void *data)
{
    const Builder *builder = data;
    Reference reference = {.access = *access, .scope = builder->scope};

    if (is_own_index(access, builder->scope))
        return;
    /* Two elements of an array of pointers may point to one target. */
    if (symbol_is_jagged(access->variable) && symbol_is_through_pointer(access->variable))
        reference.subscripts = NULL;
    else if (access->variable->rank == 0 || (access->certain && access->expr->kind != EXPR_NAME))
        reference.subscripts = subscripts_of(builder, access->variable, access->expr);
    else if (access->expr && access->expr->kind == EXPR_SECTION &&
             (access->stmt->kind == STMT_CALL || access->stmt->kind == STMT_ASSIGN))
        model_ranges(builder, &reference);
    else
        model_section(builder, &reference);
    g_array_append_val(builder->model->references, reference);
}

/* A call or an implied DO may change a variable between two uses in one statement. */
static void forget_unsettled(const Access *access, void *data)
{
    const Builder *builder = data;

    if (access->write && (!access->certain || access->stmt->kind == STMT_IO))
        symbolic_forget(builder->symbolic, access->variable, LEVEL_ERRATIC);
}

static void forget_written(const Access *access, void *data)
{
    const Builder *builder = data;

    if (access->write)
        symbolic_forget(builder->symbolic, access->variable, builder->scope->level);
}

static void note_accesses(Builder *builder, const Stmt *stmt, const Scope *scope)
{
    builder->scope = scope;
    if (is_inside(scope)) {
        stmt_walk_accesses(stmt, forget_unsettled, builder);
        stmt_walk_accesses(stmt, add_reference, builder);
    }
    stmt_walk_accesses(stmt, forget_written, builder);
}

/* ---- Loops ---- */

static void walk_block(Builder *builder, Block block, const Scope *scope);

typedef struct {
    Linear first, last, step;
} Bounds;

static bool has_varying_product(const Builder *builder, Linear value)
{
    for (int i = 0; i < value.count; i++)
        if ((value.terms[i].unknown & UNKNOWN_VARIES) &&
            symbolic_meaning(builder->symbolic, value.terms[i].unknown).degree > 1)
            return true;
    return false;
}

/* For bounds that are not linear: the unknown is the count of trips made, and the index follows. */
static Linear count_trips(const Builder *builder, Scope *scope, Bounds bounds, Linear trips)
{
    Arena *arena = builder->arena;
    Linear span = linear_add(arena, bounds.last, -1, bounds.first), zero = linear_constant(0);
    Linear covered =
        bounds.step.count > 0 ? trips : linear_scaled(arena, ABS(bounds.step.constant), trips);
    const Formula *up = formula_and(arena, formula_less(arena, zero, bounds.step),
                                    formula_at_most(arena, covered, span));
    const Formula *down =
        formula_and(arena, formula_less(arena, bounds.step, zero),
                    formula_at_most(arena, covered, linear_scaled(arena, -1, span)));

    constrain(builder, scope, formula_at_most(arena, zero, trips));
    constrain(builder, scope, formula_or(arena, up, down));
    scope->position = trips;
    scope->step = 1;
    scope->complete = bounds.step.count == 0;
    scope->shifting = linear_varies(bounds.first) || linear_varies(bounds.step);
    return symbolic_multiply_add(builder->symbolic, bounds.first, bounds.step, trips);
}

/* Returns the index, and stores the count of trips made before this one. */
static Linear bound_index(const Builder *builder, Scope *scope, Bounds bounds, Linear *trips)
{
    Arena *arena = builder->arena;
    Linear index = symbolic_fresh(builder->symbolic, scope->level, false);
    int64_t sign = bounds.step.constant > 0 ? 1 : -1;

    if (bounds.step.count > 0 || bounds.step.constant == 0 ||
        has_varying_product(builder, bounds.first)) {
        *trips = index;
        return count_trips(builder, scope, bounds, index);
    }

    Linear start = linear_scaled(arena, sign, bounds.first);

    scope->position = linear_scaled(arena, sign, index);
    scope->step = ABS(bounds.step.constant);
    scope->shifting = false;
    *trips = linear_add(arena, scope->position, -1, start);
    constrain(
        builder, scope,
        formula_between(arena, start, scope->position, linear_scaled(arena, sign, bounds.last)));
    if (scope->step > 1) {
        Linear covered = *trips;

        *trips = symbolic_fresh(builder->symbolic, scope->level, false);
        constrain(builder, scope,
                  formula_equal(arena, covered, linear_scaled(arena, scope->step, *trips)));
    }
    return index;
}

static void walk_do(Builder *builder, const Stmt *stmt, const Scope *outer)
{
    Symbolic *symbolic = builder->symbolic;
    const Loop *loop = &stmt->loop;
    GPtrArray *written = variables_written(builder->arena, loop->body);
    Scope *scope = scope_within(builder, outer, stmt);
    bool integer = loop->variable->type.base == TYPE_INTEGER;
    Bounds bounds = {.step = linear_constant(1)};

    if (stmt == builder->loop)
        builder->unstructured = builder->model->unstructured = block_has_label(loop->body);
    if (stmt == builder->loop || is_inside(outer)) {
        scope->depth++;
        scope->level =
            builder->unstructured || outer->level == LEVEL_ERRATIC ? LEVEL_ERRATIC : scope->depth;
    }
    if (integer) {
        bounds.first = symbolic_value(symbolic, loop->first);
        bounds.last = symbolic_value(symbolic, loop->last);
        bounds.step = symbolic_value(symbolic, loop->step);
    } else {
        bounds.last = symbolic_fresh(symbolic, outer->level, true);
    }
    note_accesses(builder, stmt, outer);
    g_ptr_array_add(written, (void *)loop->variable);

    GArray *inductions = builder->unstructured
                             ? arena_array(builder->arena, sizeof(Induction))
                             : inductions_of(builder->arena, symbolic, loop->body, written);
    Linear trips, index = bound_index(builder, scope, bounds, &trips);

    scope->first = bounds.first;
    scope->last = bounds.last;
    scope->index = index;
    forget_all(builder, written, scope->level);
    if (integer)
        symbolic_assign(symbolic, loop->variable, index, scope->level);
    for (guint i = 0; i < inductions->len; i++) {
        Induction induction = g_array_index(inductions, Induction, i);

        symbolic_assign(
            symbolic, induction.variable,
            symbolic_multiply_add(symbolic, induction.start, induction.increment, trips),
            scope->level);
    }
    walk_block(builder, loop->body, scope);
    builder->finished |= stmt == builder->loop;
    forget_all(builder, written, outer->level);
}

/* An OpenMP construct, too, runs its body any number of times, in no known order. */
static void walk_while(Builder *builder, Stmt *stmt, const Scope *outer)
{
    GPtrArray *written = variables_written(builder->arena, block_of(builder->arena, stmt));
    Scope *scope = scope_within(builder, outer, stmt);

    scope->level = is_inside(outer) ? LEVEL_ERRATIC : 0;
    scope->vague |= is_inside(outer);
    scope->complete = false;
    forget_all(builder, written, scope->level);
    note_accesses(builder, stmt, scope);
    walk_block(builder, *stmt_block(stmt, 0), scope);
    forget_all(builder, written, outer->level);
}

/* ---- Branches ---- */

static Scope *arm_of(const Builder *builder, const Stmt *stmt, int index, const Scope *outer)
{
    Scope *arm = scope_within(builder, outer, stmt);
    const Expr *choice = stmt->kind == STMT_IF ? stmt->branch.condition : stmt->select.selector;
    bool complete = stmt->kind == STMT_IF && !builder->unstructured;

    if (complete)
        constrain(builder, arm,
                  symbolic_condition(builder->symbolic, choice, index == 0, &complete));
    arm->choice_level =
        builder->unstructured ? LEVEL_ERRATIC : symbolic_expr_level(builder->symbolic, choice);
    arm->complete = complete;
    if (!complete && is_inside(outer)) {
        bool reads_data = expr_has(choice, EXPR_ELEMENT) || expr_has(choice, EXPR_REAL) ||
                          expr_has(choice, EXPR_CALL) || arm->choice_level == 0;

        arm->data_dependent |= reads_data;
        arm->vague |= !reads_data;
    }
    return arm;
}

/* Returns the scope of the statements that follow: after IF (C) CYCLE, they are its other arm. */
static const Scope *walk_branches(Builder *builder, const Stmt *stmt, const Scope *outer)
{
    GPtrArray *arms = arena_list(builder->arena), *written = arena_list(builder->arena);

    for (int i = 0; stmt_block(stmt, i); i++)
        g_ptr_array_add(arms, arm_of(builder, stmt, i, outer));
    note_accesses(builder, stmt, outer);
    for (guint i = 0; i < arms->len; i++) {
        GPtrArray *by_arm = variables_written(builder->arena, *stmt_block(stmt, (int)i));

        walk_block(builder, *stmt_block(stmt, (int)i), arms->pdata[i]);
        forget_all(builder, by_arm, outer->level);
        g_ptr_array_extend(written, by_arm, NULL, NULL);
    }
    forget_all(builder, written, outer->level);
    if (stmt->kind != STMT_IF || builder->unstructured)
        return outer;

    Block then = stmt->branch.then;

    return then.count > 0 && !stmt_falls_through(then.items[then.count - 1]) ? arms->pdata[1]
                                                                             : outer;
}

static void note_branch(G_GNUC_UNUSED int label, void *data)
{
    *(bool *)data = true;
}

static void note_jump(const Builder *builder, const Stmt *stmt, const Scope *scope)
{
    Model *model = builder->model;
    bool opaque = stmt->kind == STMT_RETURN || stmt_has_side_effects(stmt);
    bool next_trip = stmt->kind == STMT_CYCLE && stmt->depth == 0;

    model->vague |= !stmt_falls_through(stmt) && !next_trip && !scope->data_dependent;
    stmt_walk_branches(stmt, note_branch, &opaque);
    if (stmt->kind == STMT_EXIT || stmt->kind == STMT_CYCLE) {
        int loops = 0;

        for (const Scope *around = scope; around; around = around->outer)
            if (stmt_is_loop(around->stmt) && loops++ <= stmt->depth)
                ((Scope *)around)->cut_short = true;
        opaque = loops <= stmt->depth + (stmt->kind == STMT_EXIT);
    }
    if (opaque && !model->opaque)
        model->opaque = stmt;
}

/* ---- Statements ---- */

static const Scope *walk_statement(Builder *builder, Stmt *stmt, const Scope *scope)
{
    bool enters = is_inside(scope) || stmt == builder->loop || list_has(builder->ancestors, stmt);

    if (is_inside(scope))
        note_jump(builder, stmt, scope);
    if (sets_integer(stmt) && !builder->unstructured) {
        Linear value = symbolic_value(builder->symbolic, stmt->assign.value);

        note_accesses(builder, stmt, scope);
        symbolic_assign(builder->symbolic, stmt->assign.target->symbol, value, scope->level);
    } else if (!stmt_block(stmt, 0)) {
        note_accesses(builder, stmt, scope);
    } else if (!enters) {
        forget_all(builder, variables_written(builder->arena, block_of(builder->arena, stmt)), 0);
    } else if (stmt->kind == STMT_DO) {
        walk_do(builder, stmt, scope);
    } else if (stmt->kind == STMT_WHILE || stmt->kind == STMT_OPENMP) {
        walk_while(builder, stmt, scope);
    } else if (stmt->kind == STMT_HELPER) {
        walk_block(builder, stmt->helper->body, scope);
    } else {
        return walk_branches(builder, stmt, scope);
    }
    return scope;
}

static void walk_block(Builder *builder, Block block, const Scope *scope)
{
    for (int i = 0; i < block.count && !builder->finished; i++)
        scope = walk_statement(builder, block.items[i], scope);
}

Model *model_of(Arena *arena, const Region *region, const Stmt *loop)
{
    Model *model = NEW(arena, Model);
    Scope outside = {0};

    *model = (Model){arena, region, symbolic_new(arena),
                     .references = arena_array(arena, sizeof(Reference))};

    Builder builder = {model,
                       arena,
                       model->symbolic,
                       loop,
                       block_ancestors(arena, region->body, loop),
                       .unstructured = block_has_label(region->body)};

    for (guint i = 0; i < region->tests->len; i++) {
        bool complete = true;

        constrain(&builder, &outside,
                  symbolic_condition(model->symbolic, region->tests->pdata[i], true, &complete));
    }
    if (builder.unstructured)
        forget_all(&builder, variables_written(arena, region->body), 0);
    walk_block(&builder, region->body, &outside);
    g_assert(builder.finished);
    return model;
}

Model *model_of_region(Arena *arena, const Region *region)
{
    static const Symbol index = {
        .kind = SYMBOL_VARIABLE, .name = "", .type = {.base = TYPE_INTEGER, .kind = 4}};
    const Expr *one = expr_integer(arena, INTEGER_TYPE, 1);
    Stmt *loop = stmt_do(arena, NULL, (Loop){&index, one, one, one, .body = region->body});
    Region *around = arena_copy(arena, region, sizeof *region);

    around->body = block_of(arena, loop);
    return model_of(arena, around, loop);
}
