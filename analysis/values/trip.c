/* If-conversion (Allen, Kennedy, Porterfield and Warren, 1983) into single-assignment form.
 *
 * Both arms of an IF are followed, each under its condition, and the scalars that they set apart
 * are joined by selects. A trip that takes an EXIT or a rare assignment is not described at all:
 * a VALUE_BAIL says when that happens. */
#include "analysis/contract.h"
#include "analysis/elements.h"
#include "analysis/liveness.h"
#include "analysis/values/builder.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"

enum { MOST_VALUES = 4000 };

static void convert_block(Builder *builder, Block block);

static const Symbol *written_at(const Builder *builder, int position)
{
    return builder->trip->written->pdata[position];
}

static int written_count(const Builder *builder)
{
    return (int)builder->trip->written->len;
}

static const Expr *as_computed(const Builder *builder, const Expr *expr)
{
    return builder->options.contract ? expr_contract(builder->arena, expr) : expr;
}

static void convert_assignment(Builder *builder, const Stmt *stmt)
{
    const Expr *target = stmt->assign.target, *source = as_computed(builder, stmt->assign.value);

    if (target->kind == EXPR_ELEMENT && source->kind == EXPR_COMPLEX) {
        const Value *real = value_of(builder, source->operands[0]);

        memory_store(builder, target, real, value_of(builder, source->operands[1]));
    } else if (target->kind == EXPR_ELEMENT) {
        memory_store(builder, target, value_of(builder, source), NULL);
    } else if (target->kind == EXPR_NAME && target->symbol->rank == 0) {
        Binding binding = {value_of(builder, source), NULL};

        if (target->type.base == TYPE_INTEGER)
            binding.formula = formula_of(builder, source);
        if (!binding.value->symbol)
            ((Value *)binding.value)->symbol = target->symbol;
        builder->path.bindings[builder_position(builder, target->symbol)] = binding;
    } else {
        builder_refuse(builder, stmt->span, "vectors do not hold what this statement assigns");
    }
}

/* ---- Branches ---- */

static Path path_copy(const Builder *builder, const Path *path)
{
    Path copy = {
        path->condition,
        arena_copy(builder->arena, path->bindings, written_count(builder) * sizeof(Binding)),
        arena_list(builder->arena)};

    g_ptr_array_extend(copy.known, path->known, NULL, NULL);
    return copy;
}

/* Sets the builder's scalars to those of `then` where the condition holds, and else to those of
 * `otherwise`, which may be the builder's own path. */
static void merge_scalars(Builder *builder, const Value *condition, const Path *then,
                          const Path *otherwise)
{
    for (int position = 0; position < written_count(builder); position++) {
        Binding a = then->bindings[position], b = otherwise->bindings[position];

        if (a.value != b.value) {
            const Value *first = builder_scalar(builder, then, position);

            a = (Binding){value_select(builder->graph, condition, first,
                                       builder_scalar(builder, otherwise, position)),
                          NULL};
            if (!a.value->symbol)
                ((Value *)a.value)->symbol = written_at(builder, position);
        }
        builder->path.bindings[position] = a;
    }
}

static bool is_left_out(TripOptions options, Block block)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_EXIT && stmt->depth == 0)
            return true;
        if (options.rare && list_has(options.rare, stmt))
            return true;
    }
    return false;
}

static void bail(Builder *builder, const Value *condition)
{
    if (builder->depth > 0 || value_is(condition, 1))
        builder_refuse(builder, builder->graph->stmt->span, "this statement cuts the loop short");

    Value *value = value_new(builder->graph, VALUE_BAIL, LANE_MASK, 1, &condition);

    value->after = builder->trip->bail;
    builder->trip->bail = value;
}

static Path follow_arm(Builder *builder, const Path *before, const Value *condition, Block arm)
{
    builder->path = path_copy(builder, before);
    builder->path.condition = value_binary(builder->graph, VALUE_AND, before->condition, condition);
    convert_block(builder, arm);
    return builder->path;
}

static bool is_detour(const Stmt *stmt)
{
    return stmt_is_loop(stmt) || !stmt_falls_through(stmt);
}

/* What both arms touch is loaded before either, once and with no mask. */
static void load_ahead(Builder *builder, const Stmt *stmt)
{
    Arena *arena = builder->arena;
    Block whole = block_of(arena, (Stmt *)stmt);
    const GArray *accesses = accesses_of(arena, whole);
    const GPtrArray *written = variables_written(arena, whole);
    bool detour = block_find(whole, is_detour) != NULL;

    for (guint i = 0; i < accesses->len && !detour; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        const Expr *element = access->expr;
        bool settled = access->stmt != stmt && !access->write && element &&
                       element->kind == EXPR_ELEMENT && lane_type(element->type) != LANE_TYPES;

        if (settled && element_is_fixed(element, written) &&
            block_always_accesses(arena, whole, element))
            value_of(builder, element);
    }
}

static void convert_if(Builder *builder, const Stmt *stmt)
{
    ValueGraph *graph = builder->graph;
    const Value *condition = value_of(builder, as_computed(builder, stmt->branch.condition));
    const Value *negation = value_unary(graph, VALUE_NOT, condition);
    bool skip_then = is_left_out(builder->options, stmt->branch.then);

    /* Once past the bail, every lane takes the other arm. */
    if (skip_then || is_left_out(builder->options, stmt->branch.otherwise)) {
        bail(builder, value_binary(graph, VALUE_AND, builder->path.condition,
                                   skip_then ? condition : negation));
        convert_block(builder, skip_then ? stmt->branch.otherwise : stmt->branch.then);
        return;
    }
    load_ahead(builder, stmt);

    Path before = builder->path;
    Path then = follow_arm(builder, &before, condition, stmt->branch.then);
    Path otherwise = follow_arm(builder, &before, negation, stmt->branch.otherwise);

    if (!then.condition || !otherwise.condition) {
        builder->path = then.condition ? then : otherwise;
        return;
    }
    graph->stmt = stmt;
    builder->path = before;
    builder->path.condition = value_binary(graph, VALUE_OR, then.condition, otherwise.condition);
    merge_scalars(builder, condition, &then, &otherwise);
    memory_merge(builder, condition, &then, &otherwise);
}

static void convert_select(Builder *builder, const Stmt *stmt)
{
    Arena *arena = builder->arena;
    Block chain = NO_STATEMENTS;

    if (stmt->select.selector->type.base != TYPE_INTEGER) {
        builder_refuse(builder, stmt->span, "the SELECT CASE is not on an INTEGER");
        return;
    }
    for (int i = 0; i < stmt->select.count; i++)
        if (!stmt->select.cases[i].ranges)
            chain = stmt->select.cases[i].body;
    for (int i = stmt->select.count - 1; i >= 0; i--) {
        const Case *arm = &stmt->select.cases[i];

        if (arm->ranges)
            chain =
                block_of(arena, stmt_if(arena, stmt, case_test(arena, stmt->select.selector, arm),
                                        arm->body, chain));
    }
    convert_block(builder, chain);
}

/* ---- Inner loops, and IFs that all lanes take alike ---- */

/* By position: a variable for each scalar that `stmt` may change, and whose value can matter at
 * its end or on its next trip. */
static const Value **open_variables(Builder *builder, const Stmt *stmt)
{
    const Value **variables = NEW_ARRAY(builder->arena, const Value *, written_count(builder));
    GPtrArray *changed = variables_written(builder->arena, block_of(builder->arena, (Stmt *)stmt));

    for (guint i = 0; i < changed->len; i++) {
        const Symbol *scalar = changed->pdata[i];
        bool is_index = stmt->kind == STMT_DO && scalar == stmt->loop.variable;

        if (scalar->rank > 0)
            continue;
        if (!live_after(builder->region, stmt, scalar) &&
            (is_index || stmt->kind != STMT_DO || !read_before_written(stmt->loop.body, scalar)))
            continue;
        if (is_index) {
            builder_refuse(builder, stmt->span, "%s is used after its loop", scalar->name);
            continue;
        }
        int position = builder_position(builder, scalar);
        const Value *first = builder_scalar(builder, &builder->path, position);
        Value *variable = value_new(builder->graph, VALUE_VARIABLE, first->type, 1, &first);

        variable->symbol = scalar;
        variables[position] = variable;
    }
    return variables;
}

/* Follows one block of a structure. Adds its updates to `sources`, by position. */
static void convert_within(Builder *builder, Block block, const Value **variables,
                           GPtrArray **sources)
{
    ValueGraph *graph = builder->graph;
    Path before = builder->path;
    guint visible = graph->visible->len;

    builder->path = path_copy(builder, &before);
    memory_forget(builder);
    for (int position = 0; position < written_count(builder); position++)
        if (variables[position])
            builder->path.bindings[position] = (Binding){
                value_new(graph, VALUE_READ, variables[position]->type, 1, &variables[position]),
                NULL};
    builder->depth++;
    convert_block(builder, block);
    builder->depth--;
    for (int position = 0; position < written_count(builder); position++) {
        const Value *variable = variables[position], *last = builder->path.bindings[position].value;

        if (variable && !(last->kind == VALUE_READ && last->operands[0] == variable))
            g_ptr_array_add(sources[position], value_new(graph, VALUE_UPDATE, variable->type, 2,
                                                         (const Value *[]){variable, last}));
    }
    builder->path = before;
    memory_forget(builder);
    g_ptr_array_set_size(graph->visible, (int)visible);
}

/* `heading` is the statement with uniform expressions. */
static void convert_structure(Builder *builder, const Stmt *stmt, const Stmt *heading)
{
    ValueGraph *graph = builder->graph;
    const Value **variables = open_variables(builder, stmt);
    GPtrArray **sources = NEW_ARRAY(builder->arena, GPtrArray *, written_count(builder));

    for (int position = 0; position < written_count(builder); position++) {
        if (variables[position]) {
            sources[position] = arena_list(builder->arena);
            g_ptr_array_add(sources[position], (Value *)variables[position]);
        }
    }
    builder->trip->structured = true;
    value_new(graph, VALUE_BEGIN, LANE_MASK, 1, &builder->path.condition)->stmt = heading;
    if (stmt->kind == STMT_DO) {
        g_ptr_array_remove(builder->varying, (Symbol *)stmt->loop.variable);
        convert_within(builder, stmt->loop.body, variables, sources);
        g_ptr_array_add(builder->varying, (Symbol *)stmt->loop.variable);
    } else {
        convert_within(builder, stmt->branch.then, variables, sources);
        if (stmt->branch.otherwise.count > 0) {
            value_new(graph, VALUE_ELSE, LANE_MASK, 0, NULL);
            convert_within(builder, stmt->branch.otherwise, variables, sources);
        }
    }
    value_new(graph, VALUE_END, LANE_MASK, 0, NULL);
    for (int position = 0; position < written_count(builder); position++)
        if (variables[position])
            builder->path.bindings[position] = (Binding){
                value_new(graph, VALUE_READ, variables[position]->type, (int)sources[position]->len,
                          (const Value **)sources[position]->pdata),
                NULL};
}

static void convert_inner_loop(Builder *builder, const Stmt *stmt)
{
    Loop control = {.variable = stmt->loop.variable,
                    .first = uniform_of(builder, stmt->loop.first),
                    .last = uniform_of(builder, stmt->loop.last),
                    .step = stmt->loop.step};
    int64_t step = 0;

    if (!control.first || !control.last)
        builder_refuse(builder, stmt->span,
                       "the bounds of the inner loop differ from trip to trip");
    else if (!expr_integer_value(control.step, &step))
        builder_refuse(builder, stmt->span, "the step of the inner loop is not a whole constant");
    else
        convert_structure(builder, stmt, stmt_do(builder->arena, stmt, control));
}

/* Where the graph has inner loops anyway, a uniform IF stays a branch. */
static bool convert_uniform_if(Builder *builder, const Stmt *stmt)
{
    Block whole = block_of(builder->arena, (Stmt *)stmt);

    if (!block_has(builder->trip->loop->loop.body, STMT_DO) || block_has(whole, STMT_CYCLE))
        return false;

    const Expr *condition = uniform_of(builder, as_computed(builder, stmt->branch.condition));

    if (condition)
        convert_structure(builder, stmt,
                          stmt_if(builder->arena, stmt, condition, NO_STATEMENTS, NO_STATEMENTS));
    return condition != NULL;
}

static void convert_statement(Builder *builder, const Stmt *stmt)
{
    builder->graph->stmt = stmt;
    if (stmt->kind == STMT_ASSIGN) {
        convert_assignment(builder, stmt);
    } else if (stmt->kind == STMT_IF) {
        if (!convert_uniform_if(builder, stmt))
            convert_if(builder, stmt);
    } else if (stmt->kind == STMT_SELECT) {
        convert_select(builder, stmt);
    } else if (stmt->kind == STMT_DO) {
        convert_inner_loop(builder, stmt);
    } else if (stmt->kind == STMT_CYCLE && stmt->depth == 0 && builder->depth == 0) {
        g_array_append_val(builder->cycled, builder->path);
        builder->path.condition = NULL;
    } else if (stmt->kind != STMT_CONTINUE) {
        builder_refuse(builder, stmt->span, "%s has no vector form",
                       stmt->kind == STMT_CALL    ? "a call"
                       : stmt->kind == STMT_IO    ? "input or output"
                       : stmt->kind == STMT_WHILE ? "an inner WHILE loop"
                                                  : "this branch");
    }
    if (builder->graph->values->len > MOST_VALUES)
        builder_refuse(builder, builder->trip->loop->span, "a trip makes over %d operations",
                       MOST_VALUES);
}

static void convert_block(Builder *builder, Block block)
{
    /* What follows a CYCLE may be rare as well. */
    for (int i = 0; i < block.count && builder->path.condition && !builder->trip->obstacle; i++) {
        const Stmt *stmt = block.items[i];

        if (is_left_out(builder->options, block_slice(block, i, i + 1))) {
            builder->graph->stmt = stmt;
            bail(builder, builder->path.condition);
            builder->path.condition = NULL;
        } else {
            convert_statement(builder, stmt);
        }
    }
}

/* ---- The whole trip ---- */

static void check_variables(Builder *builder)
{
    GArray *accesses = accesses_of(builder->arena, builder->trip->loop->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        const Symbol *variable = access->variable;

        if (variable->is_volatile)
            builder_refuse(builder, access->stmt->span, "%s is VOLATILE", variable->name);
        for (int position = 0; variable->storage && position < written_count(builder); position++) {
            const Symbol *other = written_at(builder, position);

            if (other != variable && (other->rank == 0 || variable->rank == 0) &&
                variables_overlap(other, variable))
                builder_refuse(builder, access->stmt->span, "%s shares storage with %s",
                               variable->name, other->name);
        }
    }
}

static void merge_cycles(Builder *builder)
{
    for (guint i = builder->cycled->len; i > 0; i--) {
        const Path *cycled = &g_array_index(builder->cycled, Path, i - 1);

        if (builder->path.condition)
            merge_scalars(builder, cycled->condition, cycled, &builder->path);
        else
            builder->path = *cycled;
    }
}

/* Whether the scalar is read once the vectors stop: after the loop, or by what a bail leaves out.
 */
static bool is_result(const Builder *builder, const Symbol *scalar)
{
    const Trip *trip = builder->trip;

    if (trip->bail && read_before_written(trip->loop->loop.body, scalar))
        return true;
    return builder->options.results ? list_has(builder->options.results, scalar)
                                    : live_after(builder->region, trip->loop, scalar);
}

/* Closes the cycles, and marks what the loop's effects and results depend on. */
static void close_trip(Builder *builder)
{
    Trip *trip = builder->trip;

    for (int position = 0; position < written_count(builder); position++) {
        const Symbol *scalar = written_at(builder, position);

        if (scalar->rank == 0 && scalar != trip->loop->loop.variable && is_result(builder, scalar))
            g_ptr_array_add(trip->results, (Value *)builder_carried(builder, position));
        if (builder->carried[position])
            builder->carried[position]->next =
                stored_form(builder->graph, builder_scalar(builder, &builder->path, position));
    }
    for (guint i = 0; i < trip->graph->values->len; i++) {
        const Value *value = trip->graph->values->pdata[i];
        bool dropped = value->kind == VALUE_STORE && value->reference->accesses->len == 0;

        if ((value->kind >= VALUE_STORE && value->kind <= VALUE_UPDATE && !dropped) ||
            list_has(trip->results, value))
            value_keep(value);
    }
    for (int position = 0; position < written_count(builder); position++) {
        const Value *carried = builder->carried[position];

        if (carried && !carried->live && steers_an_idle_fault(trip->graph, carried))
            value_keep(carried);
    }
    for (int position = 0; position < written_count(builder); position++) {
        const Symbol *scalar = written_at(builder, position);
        Value *carried = builder->carried[position];

        if (carried && carried->live)
            g_ptr_array_add(trip->carried, carried);
        else if (scalar->rank == 0 && scalar != trip->loop->loop.variable)
            g_ptr_array_add(trip->privates, (Symbol *)scalar);
    }
}

/* Adds what the statements that the graph describes may write. */
static void collect_written(Arena *arena, TripOptions options, Block block, GPtrArray *written)
{
    for (int i = 0; i < block.count; i++) {
        Block alone = block_slice(block, i, i + 1);
        const Stmt *stmt = block.items[i];

        if (is_left_out(options, alone))
            return;
        if (stmt->kind == STMT_IF) {
            bool skip_then = is_left_out(options, stmt->branch.then);

            if (!skip_then)
                collect_written(arena, options, stmt->branch.then, written);
            if (skip_then || !is_left_out(options, stmt->branch.otherwise))
                collect_written(arena, options, stmt->branch.otherwise, written);
            continue;
        }
        list_include_all(written, variables_written(arena, alone));
    }
}

Trip *trip_of(const Region *region, const Stmt *loop, TripOptions options)
{
    Arena *arena = region->arena;
    Trip *trip = NEW(arena, Trip);

    *trip = (Trip){.loop = loop,
                   .graph = value_graph_new(arena, options.contract),
                   .written = arena_list(arena),
                   .carried = arena_list(arena),
                   .results = arena_list(arena),
                   .privates = arena_list(arena),
                   .exits = block_has(loop->loop.body, STMT_EXIT)};
    trip->graph->stmt = loop;
    g_ptr_array_add(trip->written, (Symbol *)loop->loop.variable);
    collect_written(arena, options, loop->loop.body, trip->written);

    Builder builder = {.region = region,
                       .arena = arena,
                       .options = options,
                       .trip = trip,
                       .graph = trip->graph,
                       .path = {value_integer(trip->graph, LANE_MASK, true),
                                NEW_ARRAY(arena, Binding, trip->written->len), arena_list(arena)},
                       .cycled = arena_array(arena, sizeof(Path)),
                       .carried = NEW_ARRAY(arena, Value *, trip->written->len),
                       .varying = arena_list(arena),
                       .unread = arena_list(arena)};

    g_ptr_array_extend(builder.varying, trip->written, NULL, NULL);
    if (!expr_integer_value(loop->loop.step, &trip->step) || trip->step == 0)
        builder_refuse(&builder, loop->span, "the step is not a whole constant");
    check_variables(&builder);
    convert_block(&builder, loop->loop.body);
    merge_cycles(&builder);
    if (!trip->obstacle)
        close_trip(&builder);
    return trip;
}
