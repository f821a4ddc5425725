#include "transforms/vector/overhang.h"

#include "frontend/build.h"
#include "transforms/outline.h"

/* `index`, moved on by that many trips. */
static const Expr *moved(const Cutter *cutter, const Symbol *index, const Expr *trips)
{
    Arena *arena = cutter->arena;

    return expr_binary(arena, OP_ADD, cut_name(cutter, index),
                       expr_binary(arena, OP_MULTIPLY, trips, cutter->loop->loop.step));
}

void overhang_hold_back(const Cutter *cutter, Block *block)
{
    Arena *arena = cutter->arena;
    const Expr *has_next = expr_binary(arena, OP_LT, cut_name(cutter, cutter->piece),
                                       expr_plus(arena, cut_name(cutter, cutter->pieces), -1));
    Block shorten = NO_STATEMENTS;

    cut_set(cutter, &shorten, cutter->last,
            moved(cutter, cutter->last, cut_number(cutter, -cutter->overhang->trips)));
    block_add(arena, block, stmt_if(arena, cutter->loop, has_next, shorten, NO_STATEMENTS));
}

/* Runs `body` for each of a piece's first trips, which `trip` counts from 0. */
static Stmt *each_first_trip(const Cutter *cutter, const Symbol *trip, Block body)
{
    Arena *arena = cutter->arena;
    const Expr *done = expr_binary(arena, OP_MULTIPLY, cut_name(cutter, cutter->piece),
                                   cut_name(cutter, cutter->size));
    const Expr *left = expr_binary(arena, OP_SUBTRACT, cut_name(cutter, cutter->trips), done);
    Block block = NO_STATEMENTS;

    cut_set(cutter, &block, cutter->loop->loop.variable,
            moved(cutter, cutter->first, cut_name(cutter, trip)));
    block_append(arena, &block, body);
    return cut_count_up(cutter, trip, cut_number(cutter, 0),
                        expr_min(arena, cut_number(cutter, cutter->overhang->trips), left), block);
}

static Stmt *each_later_piece(const Cutter *cutter, Block body)
{
    Block block = NO_STATEMENTS;

    cut_set_bounds(cutter, &block);
    block_append(cutter->arena, &block, body);
    return cut_count_up(cutter, cutter->piece, cut_number(cutter, 1),
                        cut_name(cutter, cutter->pieces), block);
}

Block overhang_save(const Cutter *cutter, Block *block)
{
    Arena *arena = cutter->arena;
    const Overhang *overhang = cutter->overhang;
    const Symbol *trip = cut_temporary(cutter, "TRIP", cutter->trips->type);
    const Expr *place =
        expr_binary(arena, OP_ADD,
                    expr_binary(arena, OP_MULTIPLY, cut_number(cutter, overhang->trips),
                                cut_name(cutter, cutter->piece)),
                    cut_name(cutter, trip));
    Block save = NO_STATEMENTS, swap_in = NO_STATEMENTS, swap_out = NO_STATEMENTS,
          finish = NO_STATEMENTS;

    for (guint i = 0; i < overhang->stores->len; i++) {
        const Reference *store = overhang->stores->pdata[i];
        const Expr *element = reference_element(arena, store, 0);
        const Expr *old = expr_element(
            arena, cut_array(cutter, store->array, "OLD", overhang->trips * MOST_PIECES), &place);
        const Expr *new =
            expr_element(arena, cut_array(cutter, store->array, "NEW", overhang->trips),
                         (const Expr *[]){cut_name(cutter, trip)});

        cut_assign(cutter, &save, old, element);
        cut_assign(cutter, &swap_in, new, element);
        cut_assign(cutter, &swap_in, element, old);
        cut_assign(cutter, &swap_out, element, new);
    }
    block_add(arena, block,
              each_later_piece(cutter, block_of(arena, each_first_trip(cutter, trip, save))));

    block_add(arena, &finish, each_first_trip(cutter, trip, swap_in));
    cut_set(cutter, &finish, cutter->last, moved(cutter, cutter->first, cut_number(cutter, -1)));
    cut_set(cutter, &finish, cutter->first,
            moved(cutter, cutter->first, cut_number(cutter, -overhang->trips)));
    block_add(arena, &finish, outline_call(arena, cutter->loop, cutter->helper));
    cut_set_bounds(cutter, &finish);
    block_add(arena, &finish, each_first_trip(cutter, trip, swap_out));
    return block_of(arena, each_later_piece(cutter, finish));
}
