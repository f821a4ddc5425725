/* Cures for a serial loop. None is taken on trust: each is made in the source's own statement, the
 * nest is planned again, and the statement is put back. */
#include "transforms/cure.h"

#include "analysis/liveness.h"
#include "analysis/private.h"
#include "analysis/summary.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/shape.h"
#include "transforms/nest/variables.h"
#include "transforms/steps.h"

typedef struct {
    Arena *arena; /* of the trial */
    Plan plan;
    Unit *unit;
    const Stmt *nest;
    const Remark *remark;
    Stmt *loop;           /* the source's own */
    const Region *region; /* of the loop as it was */
} Trial;

/* Makes one kind of change. If it has none to make, `change` is NULL. */
typedef Cure Change(Trial *trial);

/* ---- Options ---- */

static Cure optimize(Trial *trial)
{
    bool was_off = !trial->plan.options.optimize;

    trial->plan.options.optimize = true;
    return (Cure){CURE_OPTION, was_off ? "-O0" : NULL, "leave out -O0", 0};
}

static Cure allow_threads(Trial *trial)
{
    bool were_off = !trial->plan.options.threads;

    trial->plan.options.threads = true;
    return (Cure){CURE_OPTION, were_off ? "--no-threads" : NULL, "leave out --no-threads", 0};
}

static Cure allow_rounding(Trial *trial)
{
    bool was_strict = trial->plan.options.strict_fp;

    trial->plan.options.strict_fp = false;
    return (Cure){CURE_OPTION, was_strict ? "--strict-fp" : NULL,
                  "if the last digits may change, leave out --strict-fp", 0};
}

static Cure ignore_exceptions(Trial *trial)
{
    bool trapped = trial->plan.options.trapping;

    trial->plan.options.trapping = false;
    return (Cure){CURE_OPTION, trapped ? "-ffpe-trap" : NULL, "leave out -ffpe-trap", 0};
}

static Cure use_intrinsics(Trial *trial)
{
    SimdKind simd = trial->plan.options.target->simd;

    trial->plan.options.target = target_named("avx2");
    return (Cure){CURE_OPTION, simd == SIMD_NONE || simd == SIMD_OMP ? "--simd avx2" : NULL,
                  "name an instruction set, as by --simd avx2", 0};
}

/* ---- Assertions ---- */

static const char *names_text(Arena *arena, const GPtrArray *symbols)
{
    GString *text = arena_string(arena);

    for (guint i = 0; i < symbols->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               ((const Symbol *)symbols->pdata[i])->name);
    return text->len > 0 ? text->str : NULL;
}

/* The directive overrides every dependence of unknown distance, so none of them may be proven. */
static Cure assert_independence(Trial *trial)
{
    const Stmt *copy = trial->region->body.items[0];
    const GPtrArray *edges = dependences_of(trial->region, copy, DEPS_ARRAYS)->edges;
    GPtrArray *arrays = arena_list(trial->arena);

    for (guint i = 0; i < edges->len && !copy->loop.independent && !copy->loop.variable->made;
         i++) {
        const Dependence *dep = edges->pdata[i];

        if (!dep_carried_by(dep, copy) || dep->levels[0].constant)
            continue;
        if (dep->exact)
            return (Cure){0};
        list_include(arrays, dep->sink->variable);
    }
    trial->loop->loop.independent = true;
    return (Cure){CURE_DIRECTIVE, arrays->len > 0 ? "!GCC$ IVDEP" : NULL,
                  arena_printf(trial->arena,
                               "if no iteration touches an element of %s that another writes, say "
                               "so with the line !GCC$ IVDEP before the loop",
                               arrays->len > 0 ? names_text(trial->arena, arrays) : ""),
                  0};
}

static Cure make_local(Trial *trial)
{
    const Symbol *variable = trial->remark->blame.variable;
    const Stmt *copy = trial->region->body.items[0];

    if (!variable || variable->temporary || variable->made ||
        (variable->rank == 0 ? read_before_written(copy->loop.body, variable)
                             : !array_is_private(trial->region, copy, variable)))
        return (Cure){0};

    Symbol *local = unit_temporary(trial->arena, trial->unit, variable->name, variable->type);

    local->rank = variable->rank;
    local->dimensions = variable->dimensions;
    trial->loop->loop.body = block_renamed(trial->arena, trial->loop->loop.body, variable, local);
    return (Cure){CURE_LOCAL, variable->name,
                  arena_printf(trial->arena,
                               "each iteration sets %s before it reads it; if nothing needs what "
                               "is left there, give the loop a local variable in its place",
                               variable->name),
                  0};
}

/* ---- Calls, input and output ---- */

/* Those of a routine that takes each argument as a scalar, and sets only the elements among them.
 */
static const Effects *tame_effects(Arena *arena, const Expr *call)
{
    ArgumentEffect *arguments = NEW_ARRAY(arena, ArgumentEffect, call->count);
    Effects effects = {.count = call->count,
                       .arguments = arguments,
                       .reads = arena_list(arena),
                       .writes = arena_list(arena)};

    for (int i = 0; i < call->count; i++) {
        const Expr *actual = call->operands[i], *zero = expr_integer(arena, INTEGER_TYPE, 0);
        Symbol dummy = {.name = "", .type = actual->type, .dummy = true};
        bool element = actual->kind == EXPR_ELEMENT;

        arguments[i] = (ArgumentEffect){.dummy = arena_copy(arena, &dummy, sizeof dummy),
                                        .read = true,
                                        .written = element && call->type.base == TYPE_NONE,
                                        .first = element ? zero : NULL,
                                        .last = element ? zero : NULL};
    }
    return arena_copy(arena, &effects, sizeof effects);
}

typedef struct {
    const Trial *trial;
    GPtrArray *procedures;
    bool subroutines;
} Taming;

static const Expr *tame_call(const Expr *expr, void *data)
{
    Taming *taming = data;
    Arena *arena = taming->trial->arena;

    if (expr->kind != EXPR_CALL || expr->symbol->kind != SYMBOL_PROCEDURE || expr->symbol->dummy ||
        facts_callee(taming->trial->plan.facts, expr->symbol))
        return NULL;

    Expr *call =
        arena_copy(arena, expr_rewrite_operands(arena, expr, tame_call, data), sizeof *call);
    Symbol *tame = arena_copy(arena, expr->symbol, sizeof *tame);

    list_include(taming->procedures, expr->symbol);
    taming->subroutines |= expr->type.base == TYPE_NONE;
    tame->effects = tame_effects(arena, expr);
    call->symbol = tame;
    return call;
}

static Cure give_source(Trial *trial)
{
    Taming taming = {trial, arena_list(trial->arena), false};

    trial->loop->loop.body = block_copy(trial->arena, trial->loop->loop.body, tame_call, &taming);

    const char *names = names_text(trial->arena, taming.procedures);

    return (Cure){CURE_SOURCE, names,
                  arena_printf(trial->arena,
                               "if a call of %s %s, give doall its source together with this file",
                               names ? names : "",
                               taming.subroutines ? "touches only the elements that it is given, "
                                                    "and sets nothing else"
                                                  : "changes nothing but its result"),
                  0};
}

static bool is_input_or_output(const Stmt *stmt)
{
    return stmt->kind == STMT_IO || stmt->kind == STMT_PAUSE;
}

static Cure move_output(Trial *trial)
{
    Block *body = &trial->loop->loop.body;
    GString *lines = arena_string(trial->arena);
    int count = 0;

    *body = block_copy(trial->arena, *body, NULL, NULL);
    for (const Stmt *stmt; (stmt = block_find(*body, is_input_or_output)) && !stmt->label;) {
        g_string_append_printf(lines, "%s%d", count++ > 0 ? ", " : "", span_line(stmt->span));
        block_replace(trial->arena, body, stmt, NO_STATEMENTS);
    }
    return (Cure){CURE_REMOVAL, count > 0 && block_has(*body, STMT_ASSIGN) ? lines->str : NULL,
                  arena_printf(trial->arena,
                               "move the input or output of line%s %s out of the loop",
                               count > 1 ? "s" : "", lines->str),
                  0};
}

/* ---- Transforms ---- */

/* The new statements stand for the source, whose own statement is to be a loop no longer. */
static bool cut_from_origin(Stmt *stmt, void *loop)
{
    if (stmt->origin == loop)
        stmt->origin = NULL;
    return true;
}

/* The planner leaves out those that it thinks would not pay. */
static Cure transform(Trial *trial, const char *names)
{
    Arena *arena = trial->arena;
    g_auto(GStrv) steps = g_strsplit(names, " ", -1);
    Region *region = (Region *)trial->region;

    if (!trial->remark->blame.variable || !loop_is_innermost(trial->loop) ||
        trial->loop->loop.variable->made)
        return (Cure){0};
    for (char **name = steps; *name; name++) {
        Step step = step_of(catalog_find(*name));

        if (!region_first_loop(region) || !step_check(region, step).allowed)
            return (Cure){0};
        step_apply(region, step);
    }

    Block result = region->body;

    block_walk(result, cut_from_origin, trial->loop);
    *trial->loop = *stmt_if(arena, NULL, expr_logical(arena, true), result, NO_STATEMENTS);
    return (Cure){CURE_TRANSFORM, names,
                  arena_printf(arena, "rewrite it by `doall apply %s --loop %d %s`",
                               span_path(result.items[0]->span), span_line(result.items[0]->span),
                               names),
                  0};
}

static Cure distribute(Trial *trial)
{
    return transform(trial, "distribute");
}

static Cure expand_and_distribute(Trial *trial)
{
    return transform(trial, "expand distribute");
}

/* ---- Trying ---- */

static PlanKind plan_within(const Trial *trial, const Stmt *stmt, Span span)
{
    const GPtrArray *remarks =
        plan_statement(trial->arena, &trial->plan, trial->unit, (Stmt *)stmt)->remarks;
    PlanKind plan = 0;

    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = remarks->pdata[i];

        if (remark->loop->span.file == span.file && remark->loop->span.start == span.start)
            plan |= remark->plan;
    }
    return plan;
}

/* A nest may hold dozens of serial loops. So it is planned again only for a change of the source
 * that frees the loop by itself. */
static PlanKind plan_after(const Trial *trial, CureKind kind, Span span)
{
    if (kind != CURE_OPTION && trial->loop != trial->nest && !plan_within(trial, trial->loop, span))
        return 0;
    return plan_within(trial, trial->nest, span);
}

static const Cure *try_change(Arena *arena, Trial trial, Change *change)
{
    g_autoptr(Arena) scratch = arena_new();
    const Stmt original = *trial.loop;
    const Facts *facts = trial.plan.facts;
    guint symbols = trial.unit->symbols->len;

    trial.arena = scratch;
    trial.region = region_new(scratch, facts_for_trial(scratch, facts), trial.unit, trial.loop,
                              trial.plan.options.strict_fp);

    Cure cure = change(&trial);

    trial.plan.facts = facts_for_trial(scratch, facts);
    cure.plan = cure.change ? plan_after(&trial, cure.kind, original.span) : 0;
    *trial.loop = original;
    g_ptr_array_set_size(trial.unit->symbols, (int)symbols);
    if (!cure.plan)
        return NULL;
    cure.change = arena_printf(arena, "%s", cure.change);
    cure.advice = arena_printf(arena, "%s", cure.advice);
    return arena_copy(arena, &cure, sizeof cure);
}

const Cure *cure_for(Arena *arena, const Plan *plan, Unit *unit, const Stmt *nest,
                     const Remark *remark)
{
    static Change *const changes[] = {
        optimize,          allow_rounding,        allow_threads,
        ignore_exceptions, use_intrinsics,        assert_independence,
        make_local,        give_source,           move_output,
        distribute,        expand_and_distribute,
    };
    Trial trial = {NULL, *plan, unit, nest, remark, (Stmt *)remark->loop, NULL};
    const Cure *cure = NULL;

    summarize_callees(plan->facts, unit);
    trial.plan.options.history = false;
    for (size_t i = 0; !cure && i < G_N_ELEMENTS(changes); i++)
        cure = try_change(arena, trial, changes[i]);
    return cure;
}
