#include "transforms/vector/describe.h"

#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/vector/passage.h"

bool plan_contracts(const PlanOptions *options)
{
    return options->contract && options->target->fma;
}

const char *recurrence_name(Arena *arena, const Recurrence *recurrence)
{
    const Symbol *scalar = recurrence->carried[recurrence->lag - 1]->symbol;

    if (scalar->made)
        return span_text(arena, recurrence->carried[0]->next->stmt->span);
    return scalar->temporary && scalar->value ? fortran_expr(arena, scalar->value) : scalar->name;
}

/* The source's variable: a scalar that `carry` made stands for an element. */
static const Symbol *recurrence_variable(const Recurrence *recurrence)
{
    const Symbol *scalar = recurrence->carried[recurrence->lag - 1]->symbol;
    const Expr *element = scalar->temporary ? scalar->value : NULL;

    return element && element->kind == EXPR_ELEMENT ? element->symbol : scalar;
}

static Verdict check_recurrence(const Region *region, const PlanOptions *plan,
                                const VectorLoop *vector, const Recurrence *recurrence)
{
    Arena *arena = region->arena;
    const Value *carried = recurrence->carried[0];
    const char *name = recurrence_name(arena, recurrence);
    Span span = carried->next->stmt->span;

    if (!recurrence->op)
        return decline(arena, span,
                       "the recurrence on %s is of no kind that a scan can regroup, such as a sum "
                       "or a linear one",
                       name);
    if (recurrence->lag > vector->lanes)
        return decline(arena, span, "the recurrence on %s reaches back beyond a vector", name);
    if (!recurrence->exact && (plan->strict_fp || plan->trapping))
        return decline(arena, span, "regrouping the recurrence on %s would change its %s", name,
                       plan->strict_fp ? "rounding" : "exceptions");
    if (vector->trip->structured && !recurrence->reduction)
        return decline(arena, span, "the recurrence on %s runs past an inner loop", name);
    if (!recurrence->exact && vector->trip->exits)
        return decline(arena, span, "the rounding of %s would depend on where a search stops",
                       name);
    return allow();
}

Verdict vector_check_recurrences(const Region *region, const PlanOptions *plan,
                                 const VectorLoop *vector)
{
    for (guint i = 0; i < vector->recurrences->len; i++) {
        Verdict verdict = check_recurrence(region, plan, vector, vector_recurrence_at(vector, i));

        if (!verdict.allowed)
            return blame_variable(recurrence_variable(vector_recurrence_at(vector, i)), verdict);
    }
    return allow();
}

VectorLoop *vector_describe(const Region *region, const PlanOptions *plan, const Stmt *loop,
                            TripOptions options)
{
    VectorLoop *vector = NEW(region->arena, VectorLoop);

    options.overrun = region->overrun;
    options.contract = plan_contracts(plan);

    Trip *trip = trip_of(region, loop, options);

    vector->trip = trip;
    vector->recurrences = trip->obstacle ? arena_list(trip->graph->arena) : recurrences_of(trip);
    for (guint i = 0; i < vector->recurrences->len; i++) {
        Recurrence *recurrence = vector->recurrences->pdata[i];

        /* Which of two zeros an extremum keeps depends on their order. What fails a last test
         * is redone by the scalar loop, which nothing else may have got ahead of. */
        if ((plan->strict_fp && lane_is_real(recurrence->carried[0]->type)) ||
            (is_tested_last(recurrence) &&
             (vector_has(vector, VALUE_STORE) || vector_packs(vector))))
            recurrence->reduction = recurrence->chained = false;
        for (int row = 0; is_scan(recurrence) && row < recurrence_size(recurrence); row++) {
            value_keep(recurrence->offset[row]);
            for (int column = 0; column < recurrence_size(recurrence); column++)
                if (recurrence->scale[row][column] != &scan_unit)
                    value_keep(recurrence->scale[row][column]);
        }
    }
    for (guint id = 0; id < trip->graph->values->len; id++)
        vector->wide |=
            vector_value_at(vector, id)->live && lane_bytes(vector_value_at(vector, id)->type) == 8;
    vector->cheap_masks = plan->target->cheap_masks;
    vector->lanes = MAX(1, plan->target->vector_bytes / (vector->wide ? 8 : 4));
    return vector;
}

/* Whether the recurrence compares against itself, as an extremum does, and so may settle. */
static bool may_settle(const Recurrence *recurrence)
{
    for (guint i = 0; i < recurrence->members->len; i++) {
        const Value *member = recurrence->members->pdata[i];

        if (member->kind == VALUE_LT || member->kind == VALUE_LE ||
            ((member->kind == VALUE_MAX || member->kind == VALUE_MIN) && !member->any_order))
            return true;
    }
    return false;
}

typedef struct {
    const Recurrence *recurrence;
    GPtrArray *rare;
} RareSearch;

static bool find_rare(Stmt *stmt, void *data)
{
    const RareSearch *search = data;

    for (int i = 0; stmt->kind == STMT_ASSIGN && i < search->recurrence->order; i++)
        if (stmt->assign.target->symbol == search->recurrence->carried[i]->symbol)
            g_ptr_array_add(search->rare, stmt);
    return true;
}

/* A piece that starts from the old extremum finds new ones where the source does not. */
static bool may_start_afresh(const VectorLoop *whole)
{
    for (guint i = 0; i < whole->trip->carried->len; i++)
        if (passage_steers(whole, whole->trip->carried->pdata[i]))
            return false;
    return true;
}

VectorLoop *vector_describe_settled(const Region *region, const PlanOptions *plan,
                                    const VectorLoop *whole)
{
    RareSearch search = {.rare = arena_list(region->arena)};

    for (guint i = 0; i < whole->recurrences->len; i++) {
        search.recurrence = vector_recurrence_at(whole, i);
        if (!search.recurrence->reduction && may_settle(search.recurrence) &&
            (!vector_has(whole, VALUE_STORE) || whole->recurrences->len > 1 ||
             !check_recurrence(region, plan, whole, search.recurrence).allowed))
            block_walk(whole->trip->loop->loop.body, find_rare, &search);
    }
    if (search.rare->len == 0)
        return NULL;

    VectorLoop *settled =
        vector_describe(region, plan, whole->trip->loop, (TripOptions){.rare = search.rare});

    if (settled->trip->obstacle || !vector_check_recurrences(region, plan, settled).allowed)
        return NULL;
    if (search.rare->len == 1 && settled->trip->bail && may_start_afresh(whole))
        settled->contest = contest_of(whole->recurrences, settled->trip, search.rare->pdata[0]);
    return settled;
}
