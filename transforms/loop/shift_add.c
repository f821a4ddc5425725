/* Cascade sums and cyclic reduction in the textbook's form: ceil(log2 N) levels of shift and add.
 *
 *     DO J = 1, N                       SCALES = U; TERMS = V
 *       Y(J) = U(J)*Y(J-1) + V(J)  =>   TERMS(1) = TERMS(1) + SCALES(1)*Y(0)
 *                                       DO WHILE (SHIFT < N)
 *                                         TERMS = TERMS + SCALES*EOSHIFT(TERMS, -SHIFT)
 *                                         SCALES = SCALES*EOSHIFT(SCALES, -SHIFT)
 *                                         SHIFT = 2*SHIFT
 *                                       Y = TERMS
 *
 * The result is for reading and for gfortran; the vectorizer has its own, guarded form. */
#include "transforms/loop/shift_add.h"

#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "analysis/values/recurrence.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

typedef struct {
    Region *region;
    Arena *arena;
    Stmt *loop; /* with its recurrence in a scalar */
    const Value *carried, *store;
    const Value *scale, *term; /* a product has only the scale; a sum or an extremum, the term */
    ValueKind operation;       /* the only one that it has; else VALUE_CARRIED */
    const Expr *running;       /* stands for the value that a trip hands on; or NULL */
} Scan;

/* ---- From values back to expressions; NULL where that cannot be done ---- */

static Type type_of(const Value *value)
{
    return (Type){.base = lane_is_real(value->type) ? TYPE_REAL : TYPE_INTEGER,
                  .kind = lane_bytes(value->type)};
}

static const Expr *element_of(const Scan *scan, const Value *access)
{
    const Expr *element = access->reference->source;
    const GPtrArray *written = variables_written(scan->arena, scan->loop->loop.body);
    ValueKind condition = access->operands[0]->kind;

    return element_is_fixed(element, written) &&
                   (condition == VALUE_CONSTANT || condition == VALUE_ACTIVE) &&
                   element->type.base != TYPE_COMPLEX
               ? element
               : NULL;
}

static const Expr *expr_of(const Scan *scan, const Value *value);

static bool is_extremum(ValueKind operation)
{
    return operation == VALUE_MAX || operation == VALUE_MIN;
}

static const Expr *combined(Arena *arena, ValueKind operation, const Expr *a, const Expr *b)
{
    static const Operator operators[] = {[VALUE_ADD] = OP_ADD,
                                         [VALUE_SUBTRACT] = OP_SUBTRACT,
                                         [VALUE_MULTIPLY] = OP_MULTIPLY,
                                         [VALUE_DIVIDE] = OP_DIVIDE,
                                         [VALUE_LT] = OP_LT,
                                         [VALUE_LE] = OP_LE,
                                         [VALUE_EQ] = OP_EQ,
                                         [VALUE_NE] = OP_NE};

    if (is_extremum(operation))
        return expr_intrinsic(arena, operation == VALUE_MAX ? INTRINSIC_MAX : INTRINSIC_MIN,
                              a->type, 2, (const Expr *[]){a, b});
    return expr_binary(arena, operators[operation], a, b);
}

/* Lanes that hold no trip may have been given harmless operands. */
static const Expr *choice_of(const Scan *scan, const Value *select)
{
    if (select->operands[0]->kind == VALUE_ACTIVE)
        return expr_of(scan, select->operands[1]);

    const Expr *parts[] = {expr_of(scan, select->operands[1]), expr_of(scan, select->operands[2]),
                           expr_of(scan, select->operands[0])};

    return parts[0] && parts[1] && parts[2] && select->type != LANE_MASK
               ? expr_intrinsic(scan->arena, INTRINSIC_MERGE, parts[0]->type, 3, parts)
               : NULL;
}

static const Expr *operation_of(const Scan *scan, const Value *value)
{
    Arena *arena = scan->arena;
    const Expr *a = expr_of(scan, value->operands[0]);
    const Expr *b = value->count > 1 ? expr_of(scan, value->operands[1]) : a;

    if (!a || !b)
        return NULL;
    if (value->kind == VALUE_NEGATE)
        return expr_unary(arena, OP_NEGATE, a);
    if (value->kind == VALUE_CONVERT)
        return expr_convert(arena, type_of(value), a);
    if (value->kind == VALUE_ABS || value->kind == VALUE_SQRT)
        return expr_intrinsic(arena, value->kind == VALUE_ABS ? INTRINSIC_ABS : INTRINSIC_SQRT,
                              a->type, 1, &a);
    return value->kind <= VALUE_DIVIDE || is_extremum(value->kind) ||
                   (value->kind >= VALUE_LT && value->kind <= VALUE_NE)
               ? combined(arena, value->kind, a, b)
               : NULL;
}

static const Expr *expr_of(const Scan *scan, const Value *value)
{
    Arena *arena = scan->arena;
    Type type = scan->carried->symbol->type;

    if (!value || value == &scan_unit)
        return expr_convert(arena, type, expr_integer(arena, INTEGER_TYPE, value != NULL));
    if (value == scan->carried->next && scan->running)
        return scan->running;
    switch (value->kind) {
    case VALUE_CONSTANT:
        return lane_is_real(value->type) ? expr_real(arena, type_of(value), value->real)
                                         : expr_integer(arena, type_of(value), value->integer);
    case VALUE_UNIFORM:
        return value->expr;
    case VALUE_INDEX:
        return expr_name(arena, scan->loop->loop.variable);
    case VALUE_CARRIED:
        return expr_name(arena, value->symbol);
    case VALUE_LOAD:
        return element_of(scan, value);
    case VALUE_SELECT:
        return choice_of(scan, value);
    default:
        return value->kind >= VALUE_ADD ? operation_of(scan, value) : NULL;
    }
}

/* ---- Recognizing the loop ---- */

static bool has_textbook_form(const Recurrence *recurrence)
{
    const ScanOperator *op = recurrence->op;
    ValueKind sole = recurrence_sole_operation(recurrence);

    return recurrence->order == 1 && op && !op->projective &&
           (op->combine == VALUE_ADD ? op->scale == VALUE_MULTIPLY || sole == VALUE_ADD
                                     : is_extremum(sole));
}

/* Whether the trip does nothing but step the recurrence and store at most one element. */
static bool is_all_of_trip(Scan *scan, const Trip *trip)
{
    const GPtrArray *edges = dependences_of(scan->region, scan->loop, DEPS_ARRAYS)->edges;
    int stores = 0;

    for (guint i = 0; i < edges->len; i++)
        if (((const Dependence *)edges->pdata[i])->kind == DEP_TRUE)
            return false;
    for (guint i = 0; i < trip->graph->values->len; i++) {
        const Value *value = trip->graph->values->pdata[i];

        if (value->kind == VALUE_STORE && value->live) {
            scan->store = value;
            stores++;
        }
    }
    return stores <= 1 && trip->carried->len == 1 && !trip->bail && !trip->structured &&
           trip->results->len == (list_has(trip->results, scan->carried) ? 1 : 0);
}

/* Moves the recurrence into a scalar if it is not in one, and takes it apart. */
static Verdict find_scan(Region *region, Stmt *loop, Scan *scan)
{
    Arena *arena = region->arena;
    Verdict verdict = loop_check_plain(region, loop);

    if (!verdict.allowed)
        return verdict;
    if (carry_check(region, loop).allowed)
        loop = rewritten_loop(region, loop, carry_apply);
    if (!loop)
        return decline(arena, region->source->span, "the loop has too few trips");

    Trip *trip = trip_of(region, loop, (TripOptions){0});

    if (trip->obstacle)
        return decline(arena, trip->obstacle_span, "%s", trip->obstacle);

    const GPtrArray *recurrences = recurrences_of(trip);
    const Recurrence *recurrence = recurrences->len == 1 ? recurrences->pdata[0] : NULL;
    Span span = region->source->span;

    if (!recurrence || !has_textbook_form(recurrence))
        return decline(
            arena, span,
            "the loop is not one linear recurrence of the first order, nor one MAX or MIN");
    if (region->strict_fp && lane_is_real(recurrence->carried[0]->type))
        return decline(arena, span, "that would change %s, which --strict-fp keeps",
                       recurrence->exact ? "what becomes of a NaN" : "the rounding");
    *scan = (Scan){region,
                   arena,
                   loop,
                   recurrence->carried[0],
                   NULL,
                   recurrence->scale[0][0],
                   recurrence->offset[0],
                   .operation = recurrence_sole_operation(recurrence)};
    if (is_extremum(scan->operation) && !scan->term) /* MIN is the scale of MAX's operator */
        scan->term = scan->scale;
    if (!is_all_of_trip(scan, trip))
        return decline(arena, span, "the loop does more than its recurrence; distribute it first");
    if (!expr_of(scan, scan->scale) || !expr_of(scan, scan->term) ||
        (scan->store &&
         !(element_of(scan, scan->store) && expr_of(scan, scan->store->operands[1]))))
        return decline(arena, span, "the recurrence holds more than arithmetic");
    return verdict;
}

static Verdict check_scan(const Region *region, const Stmt *loop, bool cascade)
{
    Region trial = *region;
    Checkpoint *start = region_checkpoint(&trial);
    Scan scan = {0};
    Verdict verdict = find_scan(&trial, (Stmt *)loop, &scan);

    region_roll_back(&trial, start);
    if (verdict.allowed && !cascade && is_extremum(scan.operation))
        return decline(region->arena, loop->span, "an extremum has no scale; it takes cascade");
    if (verdict.allowed && cascade && scan.operation == VALUE_CARRIED)
        return decline(region->arena, loop->span,
                       "the recurrence both multiplies and adds; it takes cyclic-reduction");
    return verdict;
}

Verdict cascade_check(const Region *region, const Stmt *loop)
{
    return check_scan(region, loop, true);
}

Verdict cyclic_reduction_check(const Region *region, const Stmt *loop)
{
    return check_scan(region, loop, false);
}

/* Where the recurrence was in an array, carry has loaded its scalar before the loop. */
static bool find_start(Stmt *stmt, void *data)
{
    const Expr **start = data;

    if (stmt->kind == STMT_ASSIGN && expr_equal(stmt->assign.target, *start))
        *start = stmt->assign.value;
    return stmt->kind != STMT_DO;
}

bool scan_parts_of(Region *region, ScanParts *parts)
{
    Scan scan = {0};

    if (!find_scan(region, region->body.items[0], &scan).allowed || !scan.carried)
        return false;

    bool product = scan.operation == VALUE_MULTIPLY;
    const Expr *scalar = expr_of(&scan, scan.carried);

    *parts = (ScanParts){
        .loop = scan.loop,
        .start = scalar,
        .term = expr_of(&scan, product ? scan.scale : scan.term),
        .scale = scan.operation == VALUE_CARRIED ? expr_of(&scan, scan.scale) : NULL,
        .operation = scan.operation == VALUE_CARRIED ? VALUE_ADD : scan.operation,
        .x = scan.store && scalar->symbol->temporary ? element_of(&scan, scan.store) : scalar,
    };
    block_walk(region->body, find_start, &parts->start);
    return true;
}

/* ---- The rewrite ---- */

static const Symbol *new_vector(const Scan *scan, const char *stem)
{
    Arena *arena = scan->arena;
    Symbol *vector = unit_temporary(arena, scan->region->unit, stem, scan->carried->symbol->type);
    Dimension bounds = {.lower = expr_integer(arena, INTEGER_TYPE, 1),
                        .upper = loop_trips(arena, &scan->loop->loop)};

    vector->rank = 1;
    vector->dimensions = arena_copy(arena, &bounds, sizeof bounds);
    return vector;
}

/* The whole vector moved up, and filled with what changes nothing under the operation. Every
 * running extremum has taken in the first element already. */
static const Expr *shifted(Arena *arena, const Symbol *vector, const Expr *shift,
                           ValueKind operation)
{
    static const Symbol eoshift = {.kind = SYMBOL_INTRINSIC, .name = "EOSHIFT"};
    const Expr *one = vector->type.base == TYPE_REAL ? expr_real(arena, vector->type, 1)
                                                     : expr_integer(arena, vector->type, 1);
    const Expr *fill = is_extremum(operation)
                           ? expr_element(arena, vector, &vector->dimensions[0].lower)
                       : operation == VALUE_MULTIPLY ? one
                                                     : NULL;
    const Expr *operands[] = {expr_name(arena, vector), expr_unary(arena, OP_NEGATE, shift), fill};
    Expr *call = expr_new(arena, EXPR_CALL, vector->type, fill ? 3 : 2, operands);

    call->symbol = &eoshift;
    return call;
}

/* `term` with what came `earlier` folded in; `scale` may be NULL. */
static Stmt *fold_in(const Scan *scan, const Expr *term, const Expr *scale, const Expr *earlier)
{
    Arena *arena = scan->arena;

    if (scale)
        earlier = expr_binary(arena, OP_MULTIPLY, scale, earlier);
    return stmt_assign(arena, scan->loop, term,
                       combined(arena, scale ? VALUE_ADD : scan->operation, term, earlier));
}

static void add_levels(const Scan *scan, const Symbol *terms, const Symbol *scales, Block *block)
{
    Arena *arena = scan->arena;
    const Stmt *loop = scan->loop;
    const Expr *one = expr_integer(arena, INTEGER_TYPE, 1), *two = expr_plus(arena, one, 1);
    const Expr *shift =
        expr_name(arena, unit_temporary(arena, scan->region->unit, "KSHIFT", one->type));
    const Expr *all_scales = scales ? expr_name(arena, scales) : NULL;
    Stmt *levels = stmt_new(arena, STMT_WHILE, loop);
    Block *level = &levels->repeat.body;

    block_add(arena, block,
              fold_in(scan, expr_element(arena, terms, &one),
                      scales ? expr_element(arena, scales, &one) : NULL,
                      expr_of(scan, scan->carried)));
    block_add(arena, block, stmt_assign(arena, loop, shift, one));
    block_add(arena, block, levels);
    levels->repeat.condition = expr_binary(arena, OP_LT, shift, terms->dimensions[0].upper);
    block_add(arena, level,
              fold_in(scan, expr_name(arena, terms), all_scales,
                      shifted(arena, terms, shift, scan->operation)));
    if (scales)
        block_add(arena, level,
                  stmt_assign(arena, loop, all_scales,
                              expr_binary(arena, OP_MULTIPLY, all_scales,
                                          shifted(arena, scales, shift, VALUE_ADD))));
    block_add(arena, level,
              stmt_assign(arena, loop, shift, expr_binary(arena, OP_MULTIPLY, two, shift)));
}

/* Hands the results to the loop's store and to its scalar. */
static void add_results(const Scan *scan, const Symbol *terms, Block *block)
{
    Arena *arena = scan->arena;
    const Stmt *loop = scan->loop;
    const Symbol *scalar = scan->carried->symbol;
    const Expr *last = expr_element(arena, terms, &terms->dimensions[0].upper);

    if (scan->store) {
        const Expr *value = expr_of(scan, scan->store->operands[1]);
        Block body =
            block_of(arena, stmt_assign(arena, loop, element_of(scan, scan->store), value));

        if (expr_mentions(value, scalar))
            block_add(arena, &body, stmt_set(arena, loop, scalar, scan->running));
        block_add(arena, block, loop_with_body(arena, loop, body));
    }
    if (live_after(scan->region, loop, scalar))
        block_add(arena, block, stmt_set(arena, loop, scalar, last));
}

static void shift_and_add(Region *region, Stmt *loop, bool cascade)
{
    Arena *arena = region->arena;
    Scan scan = {0};

    find_scan(region, loop, &scan);
    g_assert(scan.loop);
    if (!cascade)
        scan.operation = VALUE_CARRIED;

    Loop so_far = scan.loop->loop;
    const Symbol *terms = new_vector(&scan, "TERMS"),
                 *scales = cascade ? NULL : new_vector(&scan, "SCALES");
    const Expr *term = expr_of(&scan, scan.operation == VALUE_MULTIPLY ? scan.scale : scan.term);

    so_far.last = expr_name(arena, so_far.variable);

    const Expr *place = loop_trips(arena, &so_far), *running = expr_element(arena, terms, &place);
    Block body = block_of(arena, stmt_assign(arena, loop, running, term));

    if (scales)
        block_add(arena, &body,
                  stmt_assign(arena, loop, expr_element(arena, scales, &place),
                              expr_of(&scan, scan.scale)));

    Block result = block_of(arena, loop_with_body(arena, scan.loop, body));

    add_levels(&scan, terms, scales, &result);
    scan.running = running;
    add_results(&scan, terms, &result);

    /* Where carry has been at work, it has seen to the loop that makes no trip. */
    region_replace(region, scan.loop,
                   scan.loop == loop ? loop_guarded(region, loop, result) : result,
                   cascade ? "cascade" : "cyclic-reduction");
}

void cascade_apply(Region *region, Stmt *loop)
{
    shift_and_add(region, loop, true);
}

void cyclic_reduction_apply(Region *region, Stmt *loop)
{
    shift_and_add(region, loop, false);
}
