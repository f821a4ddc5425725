/* The trips of a rank compose to one map, x' = scale (x) x (+) offset, which all ranks work out at
 * once in a first pass. Then x goes from rank to rank through those maps, and each runs its own
 * trips from the value that reached it. A rank whose map fails its guard runs its trips first, and
 * hands on what they give.
 *
 * The first pass takes each column of the map through the trips. That is a recurrence of the same
 * form as the source's, so the planner makes vector code of both. */
#include "backend/mpi/scan.h"

#include "analysis/liveness.h"
#include "analysis/values/recurrence.h"
#include "backend/mpi/formula.h"
#include "backend/mpi/independence.h"
#include "transforms/nest/shape.h"

/* How much larger than the values at both ends of a rank's range the terms between may be. */
enum { MOST_CANCELLATION = 16, OFFSET = MOST_CARRIED };

typedef struct {
    Spmd *spmd;
    Scan *scan;
    Formulas *formulas;
    Block start, trip;

    const Recurrence *recurrence;
    int order;
    const Expr *entries[MOST_CARRIED][MOST_CARRIED + 1]; /* of one trip's map; NULL if absent */
    const Expr *columns[MOST_CARRIED][MOST_CARRIED + 1]; /* of all of them so far */
} Composer;

static const Expr *scalar_at(const Composer *composer, int row)
{
    return name_expr(composer->spmd, composer->recurrence->carried[row]->symbol);
}

static const Expr *constant_like(const Composer *composer, const Expr *model, double value)
{
    return expr_real(composer->spmd->arena, model->type, value);
}

static const Expr *size_of(const Composer *composer, const Expr *value)
{
    return expr_intrinsic(composer->spmd->arena, INTRINSIC_ABS, value->type, 1, &value);
}

static void require(const Composer *composer, const Expr *test)
{
    composer->scan->sound = expr_binary(composer->spmd->arena, OP_AND, composer->scan->sound, test);
}

/* A variable that starts as `first`, and that each trip may update. */
static const Expr *running(Composer *composer, const char *suffix, const Expr *first)
{
    const Symbol *variable = made_variable(
        composer->spmd, composer->recurrence->carried[0]->symbol->name, suffix, first->type);

    add_set(composer->spmd, &composer->start, variable, first);
    return name_expr(composer->spmd, variable);
}

/* ---- The operator ---- */

static const Expr *scaled(const Composer *composer, const Expr *scale, const Expr *value)
{
    Arena *arena = composer->spmd->arena;

    if (composer->recurrence->op->scale != VALUE_AND || value->type.base != TYPE_REAL)
        return formula_operation(arena, composer->recurrence->op->scale, scale, value);

    const Expr *arms[] = {value, constant_like(composer, value, 0),
                          expr_binary(arena, OP_NE, scale, expr_integer(arena, scale->type, 0))};

    return expr_intrinsic(arena, INTRINSIC_MERGE, value->type, 3, arms);
}

/* One row of a map, applied to a vector. `unit` marks the entries that are the identity. */
static const Expr *row_applied(const Composer *composer, const Expr *const *row,
                               const Expr *const *vector, bool with_offset)
{
    const Expr *sum = NULL;

    for (int column = 0; column <= OFFSET; column++) {
        const Expr *term = column == OFFSET               ? (with_offset ? row[OFFSET] : NULL)
                           : column >= composer->order    ? NULL
                           : row[column] == &formula_unit ? vector[column]
                           : row[column] ? scaled(composer, row[column], vector[column])
                                         : NULL;

        /* Of two equal extrema, the earlier stays. */
        if (term)
            sum = sum ? formula_operation(composer->spmd->arena, composer->recurrence->op->combine,
                                          term, sum)
                      : term;
    }
    return sum;
}

/* A recurrence with a lag shifts its scalars along, and the last gives the first its value. */
static const Value *entry_of(const Recurrence *recurrence, int row, int column)
{
    if (recurrence->lag == 1)
        return column == OFFSET ? recurrence->offset[row] : recurrence->scale[row][column];
    if (row > 0)
        return column == row - 1 ? &scan_unit : NULL;
    return column == OFFSET                  ? recurrence->offset[0]
           : column == recurrence->order - 1 ? recurrence->scale[0][0]
                                             : NULL;
}

/* ---- The first pass ---- */

static bool find_entries(Composer *composer)
{
    for (int row = 0; row < composer->order; row++) {
        for (int column = 0; column <= OFFSET; column++) {
            const Value *entry = column < composer->order || column == OFFSET
                                     ? entry_of(composer->recurrence, row, column)
                                     : NULL;

            if (entry == &scan_unit && column == OFFSET)
                return false;
            composer->entries[row][column] = entry == &scan_unit ? &formula_unit
                                             : entry ? formula_for(composer->formulas, entry)
                                                     : NULL;
            composer->columns[row][column] = NULL;
            if (entry && !composer->entries[row][column])
                return false;
        }
    }
    return true;
}

static void compose_column(Composer *composer, int column)
{
    Spmd *spmd = composer->spmd;
    const Recurrence *recurrence = composer->recurrence;
    ValueGraph *graph = composer->formulas->graph;
    LaneType type = recurrence->carried[0]->type;
    const Expr *vector[MOST_CARRIED] = {0}, *next[MOST_CARRIED] = {0};

    for (int row = 0; row < composer->order; row++) {
        const Value *first = column == OFFSET ? scan_nothing(graph, recurrence->op, type)
                                              : scan_scale_value(graph, recurrence->op, type,
                                                                 row == column ? &scan_unit : NULL);

        vector[row] = composer->columns[row][column] =
            running(composer, column == OFFSET ? "_OFFSET" : "_SCALE",
                    formula_for(composer->formulas, first));
    }
    for (int row = 0; row < composer->order; row++) {
        next[row] = row_applied(composer, composer->entries[row], vector, column == OFFSET);
        if (composer->order > 1) {
            const Symbol *held =
                made_variable(spmd, vector[row]->symbol->name, "_NEXT", vector[row]->type);

            add_set(spmd, &composer->trip, held, next[row]);
            next[row] = name_expr(spmd, held);
        }
    }
    for (int row = 0; row < composer->order; row++)
        add_set(spmd, &composer->trip, vector[row]->symbol, next[row]);
}

static void compose(Composer *composer)
{
    bool has_offset = false;

    for (int row = 0; row < composer->order; row++)
        has_offset |= composer->entries[row][OFFSET] != NULL;
    if (has_offset)
        compose_column(composer, OFFSET);
    if (composer->order == 1 && composer->entries[0][0] == &formula_unit)
        composer->columns[0][0] = &formula_unit;
    else
        for (int column = 0; column < composer->order; column++)
            compose_column(composer, column);
}

/* ---- Guards ---- */

static const Expr *row_size(const Composer *composer, const Expr *const *row,
                            const Expr *const *weights)
{
    Arena *arena = composer->spmd->arena;
    const Expr *sum = NULL;

    for (int column = 0; column < composer->order; column++) {
        const Expr *term = row[column] == &formula_unit
                               ? constant_like(composer, scalar_at(composer, 0), 1)
                               : row[column];

        if (term && weights)
            term = expr_binary(arena, OP_MULTIPLY, term, weights[column]);
        if (term)
            sum = sum ? expr_binary(arena, OP_ADD, sum, size_of(composer, term))
                      : size_of(composer, term);
    }
    return sum;
}

static void guard_against_nans(Composer *composer)
{
    Spmd *spmd = composer->spmd;
    const Expr *ordered = running(composer, "_ORDERED", expr_logical(spmd->arena, true));

    for (int column = 0; column <= OFFSET; column++) {
        const Expr *entry = composer->entries[0][column];

        if (entry && entry != &formula_unit)
            add_set(spmd, &composer->trip, ordered->symbol,
                    expr_binary(spmd->arena, OP_AND, ordered,
                                expr_binary(spmd->arena, OP_EQ, entry, entry)));
    }
    require(composer, ordered);
    require(composer,
            expr_binary(spmd->arena, OP_EQ, scalar_at(composer, 0), scalar_at(composer, 0)));
}

/* A product of scales that underflows has lost what later scales above 1 would bring back. */
static void guard_against_underflow(Composer *composer, double tiny)
{
    Spmd *spmd = composer->spmd;
    Arena *arena = spmd->arena;
    const Expr *one = constant_like(composer, scalar_at(composer, 0), 1);
    bool varies = false;

    for (int row = 0; row < composer->order; row++)
        for (int column = 0; column < composer->order; column++) {
            const Value *entry = entry_of(composer->recurrence, row, column);

            varies |= entry && entry != &scan_unit && !entry->invariant;
        }
    if (!varies)
        return;

    const Expr *least = running(composer, "_LEAST", one),
               *growth = running(composer, "_GROWTH", one);

    for (int row = 0; row < composer->order; row++) {
        add_set(spmd, &composer->trip, growth->symbol,
                expr_max(arena, growth, row_size(composer, composer->entries[row], NULL)));
        if (row == 0)
            add_set(spmd, &composer->trip, least->symbol,
                    expr_min(arena, least, row_size(composer, composer->columns[row], NULL)));
    }
    require(composer,
            expr_binary(arena, OP_OR, expr_binary(arena, OP_LE, growth, one),
                        expr_binary(arena, OP_GT, least, constant_like(composer, one, tiny))));
}

/* An INTEGER that is added to has a large number in place of an infinity. That holds while the
 * start and all that is added stay well short of it. */
static void guard_against_reaching_infinity(Composer *composer, const Expr *start)
{
    Spmd *spmd = composer->spmd;
    Arena *arena = spmd->arena;
    const Type real = {.base = TYPE_REAL, .kind = 8};
    const Expr *scale = composer->entries[0][0];
    const Expr *reach = running(composer, "_REACH", expr_real(arena, real, 0));

    if (scale && scale != &formula_unit)
        add_set(
            spmd, &composer->trip, reach->symbol,
            expr_binary(arena, OP_ADD, reach, size_of(composer, expr_convert(arena, real, scale))));
    require(composer, expr_binary(arena, OP_LT,
                                  expr_binary(arena, OP_ADD, reach,
                                              size_of(composer, expr_convert(arena, real, start))),
                                  expr_real(arena, real, (double)type_largest(start->type) / 8)));
}

static void guard(Composer *composer, const Expr *const *before, const Expr *const *after)
{
    Arena *arena = composer->spmd->arena;
    const ScanOperator *op = composer->recurrence->op;
    double huge = before[0]->type.kind == 8 ? 1e150 : 1e18F;
    const Expr *ends = constant_like(composer, before[0], 0);

    if (op->guard & GUARD_ORDERED)
        guard_against_nans(composer);
    for (int row = 0; row < composer->order && op->rounds; row++) {
        require(composer, expr_binary(arena, OP_LT, size_of(composer, after[row]),
                                      constant_like(composer, ends, huge)));
        ends = expr_max(
            arena, ends,
            expr_max(arena, size_of(composer, before[row]), size_of(composer, after[row])));
    }
    if (!(op->guard & GUARD_CONTRACTING))
        return;
    guard_against_underflow(composer, before[0]->type.kind == 8 ? 1e-150 : 1e-18F);
    for (int row = 0; row < composer->order; row++)
        require(composer,
                expr_binary(arena, OP_LE, row_size(composer, composer->columns[row], before),
                            expr_binary(arena, OP_MULTIPLY,
                                        constant_like(composer, ends, MOST_CANCELLATION), ends)));
}

/* ---- The loop ---- */

/* A linear fraction, or a peak that decays, is checked trip by trip against the source's own
 * statements, which a rank cannot do before it has its start. */
static bool has_usable_operator(const Spmd *spmd, const Recurrence *recurrence)
{
    const ScanOperator *op = recurrence->op;

    return op && recurrence->order <= MOST_CARRIED &&
           !(op->guard & (GUARD_RESIDUAL | GUARD_POSITIVE)) &&
           (recurrence->exact || !spmd->options->strict_fp) &&
           (op->rounds || op->guard || !lane_is_real(recurrence->carried[0]->type)) &&
           (recurrence->order == 1 || !(op->gated || op->guard & GUARD_ORDERED));
}

static bool add_recurrence(Composer *composer, const Recurrence *recurrence)
{
    Spmd *spmd = composer->spmd;
    const Expr *before[MOST_CARRIED] = {0}, *after[MOST_CARRIED] = {0};

    composer->recurrence = recurrence;
    composer->order = recurrence->order;
    if (!has_usable_operator(spmd, recurrence) || !find_entries(composer))
        return false;
    compose(composer);
    for (int row = 0; row < composer->order; row++)
        before[row] = scalar_at(composer, row);
    for (int row = 0; row < composer->order; row++) {
        const Symbol *next =
            made_variable(spmd, before[row]->symbol->name, "_NEXT", before[row]->type);

        add_set(spmd, &composer->scan->applying, next,
                row_applied(composer, composer->columns[row], before, true));
        g_ptr_array_add(composer->scan->scalars, (void *)before[row]->symbol);
        g_ptr_array_add(composer->scan->next, (void *)next);
        after[row] = name_expr(spmd, next);
    }
    if (before[0] && before[0]->type.base == TYPE_REAL)
        guard(composer, before, after);
    else if (before[0] && recurrence->op->scale == VALUE_ADD)
        guard_against_reaching_infinity(composer, before[0]);
    return true;
}

static bool carries_nothing_else(Spmd *spmd, const Stmt *loop, const GPtrArray *scanned)
{
    const GPtrArray *written = variables_written(spmd->arena, loop->loop.body);
    Reduction reduction;

    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank == 0 && !list_has(scanned, scalar) &&
            !is_reduced(spmd, loop, scalar, &reduction) &&
            (read_before_written(loop->loop.body, scalar) ||
             (live_after(spmd->region, loop, scalar) && !always_written(loop->loop.body, scalar))))
            return false;
    }
    return true;
}

const Scan *scan_of(Spmd *spmd, const Stmt *loop)
{
    Arena *arena = spmd->arena;

    if (!loop_is_innermost(loop) || loop_step(loop) == 0 ||
        !loop_check_plain(spmd->region, loop).allowed ||
        !arrays_stay_within_trips(spmd, loop, loop).allowed)
        return NULL;

    Trip *trip = trip_of(spmd->region, loop, (TripOptions){0});
    const GPtrArray *recurrences =
        trip->obstacle || trip->bail ? arena_list(arena) : recurrences_of(trip);
    Scan *scan = NEW(arena, Scan);
    Composer composer = {spmd, .scan = scan};
    Reduction reduction;

    *scan = (Scan){arena_list(arena), arena_list(arena), .sound = expr_logical(arena, true)};
    composer.formulas = formulas_new(spmd, trip, &composer.trip);
    for (guint i = 0; i < recurrences->len; i++) {
        const Recurrence *recurrence = recurrences->pdata[i];

        if (!is_reduced(spmd, loop, recurrence->carried[0]->symbol, &reduction) &&
            !add_recurrence(&composer, recurrence))
            return NULL;
    }
    if (scan->scalars->len == 0 || !carries_nothing_else(spmd, loop, scan->scalars))
        return NULL;
    scan->composing = composer.start;
    scan->first_pass = loop_with_body(arena, loop, composer.trip);
    block_add(arena, &scan->composing, (Stmt *)scan->first_pass);
    return scan;
}

Block scan_around(Spmd *spmd, const Scan *scan, Block composing, Block loop)
{
    Arena *arena = spmd->arena;
    const Symbol *early = made_variable(spmd, "HANDS_ON_EARLY", "", LOGICAL_TYPE);
    Block out = NO_STATEMENTS, applying = scan->applying, before = NO_STATEMENTS,
          after = NO_STATEMENTS;

    add_set(spmd, &out, early, runtime(spmd, LOGICAL_TYPE, "hpf_has_successor", NULL));
    add_if(spmd, &out, name_expr(spmd, early), composing, NO_STATEMENTS);
    emit_for_each(spmd, "hpf_take_over", scan->scalars, &out);
    if (scan->sound->kind != EXPR_LOGICAL)
        add_set(spmd, &applying, early, scan->sound);
    add_if(spmd, &out, name_expr(spmd, early), applying, NO_STATEMENTS);
    emit_for_each(spmd, "hpf_hand_on", scan->next, &before);
    add_if(spmd, &out, name_expr(spmd, early), before, NO_STATEMENTS);
    block_append(arena, &out, loop);
    emit_for_each(spmd, "hpf_hand_on", scan->scalars, &after);
    add_if(spmd, &out, expr_unary(arena, OP_NOT, name_expr(spmd, early)), after, NO_STATEMENTS);
    return out;
}
