/* The cost model's estimate of time: operations in each loop, times the trips of those around. */
#include "transforms/nest/work.h"

#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/guard/range.h"
#include "transforms/nest/shape.h"

#include <math.h>

/* What stands in for a trip count: one that a variable gives, and one that only the data do. */
enum { NOMINAL_TRIPS = 100, UNKNOWN_TRIPS = 8 };

/* In cycles of throughput. */
static const double operation_cycles = 0.5, division_cycles = 4, function_cycles = 20,
                    call_cycles = 100;

static const Type real_type = {.base = TYPE_REAL, .kind = 8};

typedef struct {
    Arena *arena;
    Ranges *ranges;
    const Stmt *outermost; /* the nest, if it is one statement */
    GPtrArray *factors;    /* of the loops around the place being weighed */
    double total, most;    /* cycles, at the nominal trips */
    Work work;
} Scales;

static bool add_cycles(const Expr *expr, void *data)
{
    double *cycles = data;
    bool real = expr->type.base == TYPE_REAL || expr->type.base == TYPE_COMPLEX;
    int parts = expr->type.base == TYPE_COMPLEX ? 2 : 1;

    if (expr->kind == EXPR_CALL)
        *cycles += call_cycles;
    else if (expr->kind == EXPR_INTRINSIC && real && expr->intrinsic >= INTRINSIC_SQRT)
        *cycles += expr->intrinsic == INTRINSIC_SQRT ? 2 * division_cycles : function_cycles;
    else if (expr->kind == EXPR_BINARY && expr->op == OP_DIVIDE)
        *cycles += parts * division_cycles;
    else if (expr->kind == EXPR_BINARY)
        *cycles += parts * parts * operation_cycles / 2;
    else if (expr->kind == EXPR_ELEMENT)
        *cycles += parts * operation_cycles;
    return expr->kind != EXPR_ELEMENT;
}

static void weigh(Scales *scales, Block block, const Stmt *loop, double times);

static void weigh_loop(Scales *scales, const Stmt *stmt, double times)
{
    const Expr *trips = stmt->kind == STMT_DO ? loop_trips(scales->arena, &stmt->loop) : NULL;
    const Expr *most = trips ? range_end(scales->ranges, stmt, trips, END_HIGH) : NULL;
    const Expr *least = most ? range_end(scales->ranges, stmt, trips, END_LOW) : NULL;
    Block body = *stmt_block(stmt, 0);
    int64_t count = 0;

    if (least && !expr_equal(least, most))
        times /= 2;
    /* The outermost loop's own count is at hand, whatever its bounds and step are made of. */
    if (!most && trips && stmt == scales->outermost && expr_is_pure(trips))
        most = trips;
    if (!most) {
        scales->work.irregular = true;
        weigh(scales, body, stmt, times * UNKNOWN_TRIPS);
    } else if (expr_integer_value(most, &count)) {
        weigh(scales, body, stmt, times * (double)MAX(count, 0));
    } else {
        g_ptr_array_add(scales->factors, (void *)most);
        weigh(scales, body, stmt, times * NOMINAL_TRIPS);
        g_ptr_array_set_size(scales->factors, (int)scales->factors->len - 1);
    }
}

static void weigh(Scales *scales, Block block, const Stmt *loop, double times)
{
    double cycles = operation_cycles;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        stmt_walk_exprs(stmt, add_cycles, &cycles);
        scales->work.irregular |= stmt->kind == STMT_EXIT;
        if (stmt->kind == STMT_DO || stmt->kind == STMT_WHILE)
            weigh_loop(scales, stmt, times);
        else
            for (int k = 0; stmt_block(stmt, k); k++)
                weigh(scales, *stmt_block(stmt, k), loop, times / 2);
    }
    scales->total += times * cycles;
    if (loop && times * cycles > scales->most) {
        scales->most = times * cycles;
        scales->work.heaviest = loop;
        scales->work.trips = times / pow(NOMINAL_TRIPS, scales->factors->len);
        g_ptr_array_set_size(scales->work.factors, 0);
        g_ptr_array_extend(scales->work.factors, scales->factors, NULL, NULL);
    }
}

Work work_of(Arena *arena, Block nest)
{
    Scales scales = {.arena = arena,
                     .ranges = ranges_new(control_of(arena, nest), NULL),
                     .outermost = nest.count == 1 ? nest.items[0] : NULL,
                     .factors = arena_list(arena),
                     .work.factors = arena_list(arena)};

    weigh(&scales, nest, NULL, 1);
    scales.work.cycles = scales.total / pow(NOMINAL_TRIPS, scales.work.factors->len);
    return scales.work;
}

/* To one significant digit: the estimate is no better than that. */
static double rounded(double count)
{
    double unit = pow(10, floor(log10(count)));

    return count <= 1 ? 1 : ceil(count / unit) * unit;
}

static const Expr *product_of(Arena *arena, const GPtrArray *factors, double constant)
{
    const Expr *product =
        constant != 1 || factors->len == 0 ? expr_real(arena, real_type, constant) : NULL;

    for (guint i = 0; i < factors->len; i++)
        product = product ? expr_binary(arena, OP_MULTIPLY, product, factors->pdata[i])
                          : expr_convert(arena, real_type, factors->pdata[i]);
    return product;
}

const Expr *work_trips(Arena *arena, Work work)
{
    return product_of(arena, work.factors, work.trips);
}

const Expr *work_in_units(Arena *arena, Work work, double cycles)
{
    if (work.cycles >= cycles)
        return product_of(arena, work.factors, rounded(work.cycles / cycles));
    return expr_binary(arena, OP_DIVIDE, product_of(arena, work.factors, 1),
                       expr_real(arena, real_type, rounded(fmin(cycles / work.cycles, 1e9))));
}

const Expr *work_reaches(Arena *arena, Work work, double cycles)
{
    GPtrArray *unknown = arena_list(arena);
    int64_t value = 0;

    for (guint i = 0; i < work.factors->len; i++) {
        if (expr_integer_value(work.factors->pdata[i], &value))
            work.cycles *= (double)value;
        else
            g_ptr_array_add(unknown, work.factors->pdata[i]);
    }
    if (unknown->len == 0 || work.cycles <= 0)
        return expr_logical(arena, work.cycles >= cycles);

    double count = rounded(fmin(cycles / work.cycles, 1e9));

    if (unknown->len == 1)
        return expr_binary(arena, OP_GE, unknown->pdata[0],
                           expr_integer(arena, INTEGER_TYPE, (int64_t)count));
    return expr_binary(arena, OP_GE, product_of(arena, unknown, 1),
                       expr_real(arena, real_type, count));
}

GPtrArray *heaviest_path(const Region *region, const Stmt *outer)
{
    g_autoptr(Arena) scratch = arena_new();
    const Stmt *inner = work_of(scratch, block_of(scratch, (Stmt *)outer)).heaviest;

    return loops_between(region, outer, inner && inner->kind == STMT_DO ? inner : outer);
}

Stmt *heaviest_loop(const Region *region, const Stmt *outer)
{
    GPtrArray *path = heaviest_path(region, outer);

    return path->pdata[path->len - 1];
}

Work heaviest_sweep(const Region *region, const Stmt *outer)
{
    GPtrArray *path = heaviest_path(region, outer);

    return path->len < 2 ? (Work){0}
                         : work_of(region->arena, block_of(region->arena, path->pdata[1]));
}

static bool is_nest(Block block, int place)
{
    return place >= 0 && place < block.count && block.items[place]->kind == STMT_DO &&
           block_has(block.items[place]->loop.body, STMT_DO);
}

static bool has_same_trips(Work a, Work b)
{
    bool same = a.factors->len == b.factors->len && a.factors->len >= 2;

    for (guint i = 0; same && i < a.factors->len; i++)
        same = expr_equal(a.factors->pdata[i], b.factors->pdata[i]);
    return same;
}

Work neighbouring_sweep(Arena *arena, Block block, int place)
{
    Work heaviest = {0};

    for (int other = place - 1; is_nest(block, place) && other <= place + 1; other += 2) {
        if (!is_nest(block, other))
            continue;

        Work work = work_of(arena, block_slice(block, other, other + 1));

        if (work.cycles > heaviest.cycles &&
            has_same_trips(work, work_of(arena, block_slice(block, place, place + 1))))
            heaviest = work;
    }
    return heaviest;
}
