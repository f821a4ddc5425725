/* Readying a loop for a model of a machine. */
#include "backend/machines/loops.h"

#include "analysis/affine.h"
#include "analysis/elements.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/catalog.h"
#include "transforms/loops.h"
#include "transforms/planner/premises.h"

#include <string.h>

/* With a stride of 0, Y(IY + (I-1)*INCY) would be one cell that every trip stores into. */
static void assume_strides(Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const GArray *accesses = accesses_of(arena, loop->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        const Expr *element = access->write ? access->expr : NULL;

        for (int j = 0; element && element->kind == EXPR_ELEMENT && j < element->count; j++) {
            const Expr *stride = affine_slope(arena, element->operands[j], loop->loop.variable);
            const Expr *moves =
                stride && !expr_is_integer_constant(stride)
                    ? expr_binary(arena, OP_NE, stride, expr_integer(arena, stride->type, 0))
                    : NULL;

            if (moves && region_can_test(region, moves))
                region_assume(region, moves);
        }
    }
}

/* A transform puts new statements in a loop's place, so a label must stand on one of its own. */
static void move_labels_off_loops(Region *region)
{
    const GPtrArray *loops = block_loops(region->arena, region->body);

    for (guint i = 0; i < loops->len; i++) {
        Stmt *loop = loops->pdata[i];

        if (!loop->label)
            continue;

        Block pair = block_of(region->arena, stmt_new(region->arena, STMT_CONTINUE, loop));

        pair.items[0]->label = loop->label;
        loop->label = 0;
        block_add(region->arena, &pair, loop);
        region_replace(region, loop, pair, NULL);
    }
}

void region_simplify(Region *region)
{
    static const char *const names[] = {"inline",     "branches",  "overlay",
                                        "substitute", "induction", "substitute"};

    move_labels_off_loops(region);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const Transform *transform = catalog_find(names[i]);
        const GPtrArray *loops = block_loops(region->arena, region->body);

        for (guint j = 0; j < loops->len; j++)
            if (transform->check(region, loops->pdata[j]).allowed)
                transform->apply(region, loops->pdata[j]);
    }

    const GPtrArray *loops = block_loops(region->arena, region->body);

    for (guint i = 0; i < loops->len; i++)
        if (loop_is_innermost(loops->pdata[i]))
            assume_strides(region, loops->pdata[i]);
    assume_premises(region, false);
}

GPtrArray *region_transforms(const Region *region)
{
    GPtrArray *names = arena_list(region->arena);

    for (guint i = 0; i < region->applied->len; i++) {
        const char *name = ((const Applied *)region->applied->pdata[i])->transform;

        /* That is only the first step of a scan. */
        if (strcmp(name, "carry") != 0 &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (char *)name);
    }
    return names;
}

static bool is_unfit(const Stmt *stmt)
{
    return stmt->kind != STMT_ASSIGN && stmt->kind != STMT_IF && stmt->kind != STMT_CONTINUE;
}

Verdict loop_check_machine(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Verdict verdict = loop_check_plain(region, loop);
    const Stmt *unfit = block_find(loop->loop.body, is_unfit);

    if (!verdict.allowed)
        return verdict;
    if (unfit)
        return decline(arena, unfit->span, "the loop holds a %s",
                       unfit->kind == STMT_SELECT ? "SELECT CASE" : "loop that does not count");

    const GArray *accesses = accesses_of(arena, loop->loop.body);
    const GPtrArray *edges = dependences_of(region, loop, DEPS_SCALARS)->edges;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable->type.base == TYPE_CHARACTER)
            return decline(arena, access->stmt->span, "%s is a string", access->variable->name);
        if (!access->expr || access->expr->count != access->variable->rank)
            return decline(arena, access->stmt->span, "the loop uses %s as a whole",
                           access->variable->name);
    }
    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (dep->source->variable != dep->sink->variable)
            return decline(arena, dep->sink->stmt->span, "%s and %s may share storage",
                           dep->source->variable->name, dep->sink->variable->name);
    }
    return verdict;
}

bool is_steady(Arena *arena, const Stmt *loop, const Expr *expr)
{
    return expr_is_invariant(expr, loop_changes(arena, loop));
}

/* How much the subscript grows in one trip, if that is a constant. */
static bool growth_of(Arena *arena, const Loop *loop, const Expr *subscript, int64_t *growth)
{
    const Expr *slope = affine_slope(arena, subscript, loop->variable);

    return slope &&
           expr_integer_value(integer_binary(arena, OP_MULTIPLY, slope, loop->step), growth);
}

bool trips_apart(Arena *arena, const Stmt *loop, const Expr *a, const Expr *b, int64_t *trips)
{
    const GPtrArray *written = variables_written(arena, loop->loop.body);
    bool known = false;

    *trips = 0;
    if (a->symbol != b->symbol || !element_is_fixed(a, written))
        return false;
    if (same_element(arena, a, b))
        return true;
    for (int i = 0; i < a->count; i++) {
        int64_t difference = 0, growth = 0;

        if (!affine_difference(arena, a->operands[i], b->operands[i], &difference) ||
            !growth_of(arena, &loop->loop, a->operands[i], &growth))
            return false;
        if (!known && growth != 0)
            *trips = difference / growth;
        known = known || growth != 0;
        if (difference != *trips * growth)
            return false;
    }
    return true;
}

void lists_add(Arena *arena, GHashTable *lists, const void *key, const void *item)
{
    if (!g_hash_table_contains(lists, key))
        g_hash_table_insert(lists, (void *)key, arena_list(arena));
    g_ptr_array_add(g_hash_table_lookup(lists, key), (void *)item);
}
