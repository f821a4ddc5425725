/* The statements of a distributed nest:
 *
 *     DO I = 2, N                   CALL hpf_nest(A_MAP); CALL hpf_split(1, 1, 0, 2, N, 1)
 *       A(I) = B(I-1)         =>    CALL hpf_reads(B_MAP, B, HPF_ALONG(1, 1, -1, -1)); ...
 *                                   IF (hpf_begin()) THEN
 *                                     DO I = hpf_first(1), hpf_last(1)
 *                                       A(I) = B(I-1)
 *                                   CALL hpf_end(A) */
#include "backend/mpi/nest.h"

#include "analysis/liveness.h"
#include "backend/mpi/note.h"
#include "backend/mpi/scan.h"
#include "backend/mpi/value.h"
#include "backend/mpi/window.h"
#include "transforms/nest/shape.h"

Nest *nest_new(Spmd *spmd, Sharing sharing, const Stmt *root)
{
    Nest *nest = NEW(spmd->arena, Nest);

    *nest = (Nest){.sharing = sharing,
                   .root = root,
                   .reductions = arena_array(spmd->arena, sizeof(Reduction)),
                   .carried = arena_list(spmd->arena),
                   .shared = arena_list(spmd->arena),
                   .outputs = arena_list(spmd->arena),
                   .obstacle = allow()};
    return nest;
}

static const Expr *value_before(Spmd *spmd, const Expr *expr)
{
    return by_value(spmd, with_elements_fetched(spmd, expr));
}

/* ---- Describing ---- */

static const Expr *reach_argument(Spmd *spmd, const Nest *nest, Reach reach)
{
    if (!reach.low || !reach.high)
        return c_word(spmd, "HPF_ALL");

    const Expr *low = value_before(spmd, reach.low), *high = value_before(spmd, reach.high);

    if (!reach.cut)
        return runtime(spmd, INTEGER_TYPE, "HPF_BETWEEN", low, high, NULL);
    return runtime(spmd, INTEGER_TYPE, reach.cut->dealt ? "HPF_DEALT" : "HPF_ALONG",
                   number(spmd, reach.cut - nest->cuts + 1), number(spmd, reach.slope), low,
                   reach.cut->dealt ? NULL : high, NULL);
}

static GPtrArray *with_reaches(Spmd *spmd, const Nest *nest, GPtrArray *arguments,
                               const Reach *reaches, int rank)
{
    for (int d = 0; d < rank; d++)
        g_ptr_array_add(arguments, (void *)reach_argument(spmd, nest, reaches[d]));
    return arguments;
}

/* A plain array has a map only while a nest stores in it. */
static const Expr *map_for_window(Spmd *spmd, const Symbol *array, Block *out)
{
    if (symbol_is_mapped(array))
        return map_of(spmd, array);
    if (!g_hash_table_contains(spmd->maps, array))
        g_hash_table_insert(spmd->maps, (void *)array,
                            made_variable(spmd, array->name, "_MAP", LONG_TYPE));

    const Symbol *map = g_hash_table_lookup(spmd->maps, array);
    GPtrArray *arguments =
        expr_list(spmd, quoted_text(spmd, array->name), all_of(spmd, name_expr(spmd, array)), NULL);

    for (int d = 0; d < array->rank; d++)
        g_ptr_array_add(arguments, (void *)by_value(spmd, array->dimensions[d].lower));
    add_set(spmd, out, map, runtime_list(spmd, LONG_TYPE, "hpf_plain", arguments));
    return by_value(spmd, name_expr(spmd, map));
}

static void emit_window(Spmd *spmd, const Nest *nest, const Window *window, Block *out)
{
    int rank = window->array->rank;
    GPtrArray *arguments = expr_list(spmd, map_for_window(spmd, window->array, out),
                                     descriptor_of(spmd, window->view), NULL);

    emit_list(spmd, out,
              window->copy     ? "hpf_reads_copy"
              : window->packed ? "hpf_reads_packed"
                               : "hpf_reads",
              with_reaches(spmd, nest, arguments, window->reads, rank));
    if (window->storing == STORE_ALL)
        emit_list(spmd, out, "hpf_writes",
                  with_reaches(spmd, nest, arena_list(spmd->arena), window->writes, rank));
    else if (window->storing == STORE_CHANGES)
        emit(spmd, out, "hpf_merges", NULL);
    else if (window->storing == STORE_SUMS)
        emit(spmd, out, "hpf_accumulates", type_code(spmd, window->array->type), NULL);
}

static const char *operation_of(Spmd *spmd, Reduction reduction)
{
    const Expr *any = name_expr(spmd, reduction.variable);
    const Stmt *update = reduction_combine(spmd->arena, reduction, any, any);
    const Expr *value = update->kind == STMT_IF ? update->branch.condition : update->assign.value;

    if (reduction.kind != FOLD_CHOICE)
        return reduction.kind == FOLD_SUM ? "HPF_SUM" : "HPF_PRODUCT";
    if (value->kind == EXPR_BINARY)
        return value->op == OP_GT    ? "HPF_MAX"
               : value->op == OP_LT  ? "HPF_MIN"
               : value->op == OP_AND ? "HPF_AND"
                                     : "HPF_OR";
    return value->intrinsic == INTRINSIC_MAX    ? "HPF_MAX"
           : value->intrinsic == INTRINSIC_MIN  ? "HPF_MIN"
           : value->intrinsic == INTRINSIC_IAND ? "HPF_AND"
                                                : "HPF_OR";
}

static const Expr *elements_of(Spmd *spmd, const Symbol *variable)
{
    Arena *arena = spmd->arena;
    const Expr *count = number(spmd, 1);

    for (int d = 0; d < variable->rank; d++) {
        Dimension bounds = variable->dimensions[d];
        const Expr *extent =
            integer_binary(arena, OP_SUBTRACT, bounds.upper, expr_plus(arena, bounds.lower, -1));

        count = expr_binary(arena, OP_MULTIPLY, count, expr_max(arena, extent, number(spmd, 0)));
    }
    return by_value(spmd, count);
}

/* Those into distributed arrays go through their windows. */
static void emit_reductions(Spmd *spmd, const Nest *nest, const char *function, Block *out)
{
    for (guint i = 0; i < nest->reductions->len; i++) {
        Reduction reduction = g_array_index(nest->reductions, Reduction, i);
        const Symbol *variable = reduction.variable;

        if (!symbol_is_mapped(variable))
            emit(spmd, out, function, c_word(spmd, operation_of(spmd, reduction)),
                 type_code(spmd, variable->type), name_expr(spmd, variable),
                 elements_of(spmd, variable), NULL);
    }
}

Note *emit_description(Spmd *spmd, const Nest *nest, Block *out)
{
    const Expr *home = nest->home ? nest->home->expr : NULL;

    if (nest->sharing == SHARING_FIRST)
        emit(spmd, out, "hpf_nest_on_first", NULL);
    else
        emit(spmd, out, "hpf_nest", home ? map_of(spmd, home->symbol) : number(spmd, 0), NULL);
    for (int d = 0; home && d < home->count; d++)
        if (nest->pinned[d])
            emit(spmd, out, "hpf_pin", number(spmd, d + 1), value_before(spmd, home->operands[d]),
                 NULL);
    for (const Cut *cut = nest->cuts; cut < nest->cuts + nest->count; cut++)
        emit(spmd, out, cut->dealt ? "hpf_deal" : "hpf_split", number(spmd, cut->dimension + 1),
             number(spmd, cut->slope), value_before(spmd, cut->offset),
             value_before(spmd, cut->first), value_before(spmd, cut->last),
             value_before(spmd, cut->step), NULL);
    if (nest->sharing == SHARING_IN_TURN)
        emit(spmd, out, "hpf_in_turn", NULL);
    for (guint i = 0; i < nest->windows->len; i++)
        emit_window(spmd, nest, nest->windows->pdata[i], out);
    emit_reductions(spmd, nest, "hpf_start_part", out);
    return note_nest(spmd, nest);
}

/* The views that were written are named, lest the stores in them seem dead. */
void emit_end(Spmd *spmd, const Nest *nest, Block *out)
{
    GPtrArray *written = arena_list(spmd->arena);

    for (guint i = 0; i < nest->windows->len; i++) {
        const Window *window = nest->windows->pdata[i];

        if (window->storing != STORE_NOTHING)
            g_ptr_array_add(written, (void *)descriptor_of(spmd, window->view));
    }
    emit_list(spmd, out, "hpf_end", written);
    for (guint i = 0; i < nest->outputs->len; i++)
        emit(spmd, out, "hpf_release_plain",
             by_value(spmd,
                      name_expr(spmd, g_hash_table_lookup(spmd->maps, nest->outputs->pdata[i]))),
             name_expr(spmd, nest->outputs->pdata[i]), NULL);
    emit_reductions(spmd, nest, "hpf_reduce", out);
    emit_for_each(spmd, "hpf_share_last", nest->shared, out);
}

/* ---- The rank's own loops ---- */

typedef struct {
    Spmd *spmd;
    const Nest *nest;
    Block *before;
    const Symbol *trips[MOST_MAPPED_DIMENSIONS];
    const Expr *first[MOST_MAPPED_DIMENSIONS], *last[MOST_MAPPED_DIMENSIONS];
} Localizer;

static const Expr *kept(const Localizer *localizer, const Cut *cut, const char *suffix,
                        const Expr *value)
{
    const Symbol *variable = cut->loop->loop.variable;
    const Symbol *keeper = made_variable(localizer->spmd, variable->name, suffix, variable->type);

    add_set(localizer->spmd, localizer->before, keeper, value);
    return name_expr(localizer->spmd, keeper);
}

static void find_own_trips(Localizer *localizer, int index)
{
    Spmd *spmd = localizer->spmd;
    const Cut *cut = &localizer->nest->cuts[index];
    const Symbol *variable = cut->loop->loop.variable;
    const Expr *loop = number(spmd, index + 1);
    Type type = variable->type;

    if (cut->dealt)
        localizer->trips[index] = made_variable(spmd, variable->name, "_TRIP", type);
    localizer->first[index] =
        cut->dealt ? expr_integer(spmd->arena, type, 1)
                   : kept(localizer, cut, "_FIRST", runtime(spmd, type, "hpf_first", loop, NULL));
    localizer->last[index] =
        kept(localizer, cut, cut->dealt ? "_TRIPS" : "_LAST",
             runtime(spmd, type, cut->dealt ? "hpf_trips" : "hpf_last", loop, NULL));
}

static void count_trips(const Localizer *localizer, int index, Loop *loop)
{
    Spmd *spmd = localizer->spmd;
    const Symbol *variable = loop->variable;
    const Expr *trip = name_expr(spmd, localizer->trips[index]);
    Block body = NO_STATEMENTS;

    if (list_has(variables_read(spmd->arena, loop->body), variable)) {
        const Symbol *values =
            new_view(spmd, arena_printf(spmd->arena, "%s_VALUES", variable->name),
                     variable->type.kind == 8 ? LONG_TYPE : INTEGER_TYPE, 1);

        emit(spmd, localizer->before, "hpf_values", number(spmd, index + 1),
             descriptor_of(spmd, values), number(spmd, values->type.kind), NULL);
        add_set(spmd, &body, variable, expr_element(spmd->arena, values, &trip));
    }
    block_append(spmd->arena, &body, loop->body);
    loop->body = body;
    loop->variable = trip->symbol;
    loop->step = localizer->first[index];
}

/* The loop's first value that does not come before `start`. */
static const Expr *first_trip_from(Arena *arena, const Loop *loop, int64_t step, const Expr *start)
{
    const Expr *value = (step > 0 ? expr_max : expr_min)(arena, loop->first, start);
    const Expr *gap = expr_binary(arena, OP_SUBTRACT, value, loop->first);

    if (ABS(step) == 1)
        return value;
    return loop_value_after(arena, loop,
                            expr_binary(arena, OP_DIVIDE,
                                        expr_plus(arena, gap, step > 0 ? step - 1 : step + 1),
                                        loop->step));
}

static void add_cut_loop(const Localizer *localizer, int index, Stmt *made, Block *out)
{
    Spmd *spmd = localizer->spmd;
    Arena *arena = spmd->arena;
    const Nest *nest = localizer->nest;
    const Cut *cut = &nest->cuts[index];
    Loop whole = made->loop, *loop = &made->loop;
    bool rises = loop_step(cut->loop) > 0,
         in_order = index == 0 && nest->sharing == SHARING_IN_TURN;
    const Expr *after = NULL;

    if (!(in_order && cut->loop == nest->root) &&
        live_after(spmd->region, cut->loop, whole.variable)) {
        after = loop_value_after(arena, &whole,
                                 expr_max(arena, loop_trips(arena, &whole), number(spmd, 0)));
        if (cut->loop == nest->root)
            after =
                kept(localizer, cut, "_AFTER",
                     with_elements_fetched(
                         spmd, loop_value_after(arena, &cut->loop->loop,
                                                expr_max(arena, loop_trips(arena, &cut->loop->loop),
                                                         number(spmd, 0)))));
    }
    loop->first = localizer->first[index];
    loop->last = localizer->last[index];
    if (cut->varies) {
        loop->first = first_trip_from(arena, &whole, loop_step(cut->loop), loop->first);
        loop->last = (rises ? expr_min : expr_max)(arena, whole.last, loop->last);
    }
    if (cut->dealt)
        count_trips(localizer, index, loop);
    add_stmt(spmd, out, made);
    if (after)
        add_set(spmd, out, whole.variable, after);
}

static Block localized(const Localizer *localizer, Block block)
{
    const Nest *nest = localizer->nest;
    Block out = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *made = stmt_in_windows(localizer->spmd, nest, block.items[i], localizer->trips);
        int index = 0;

        for (int k = 0; stmt_block(made, k); k++)
            *stmt_block(made, k) = localized(localizer, *stmt_block(made, k));
        while (index < nest->count && nest->cuts[index].loop != block.items[i] &&
               (index > 0 || !nest->scan || block.items[i] != nest->scan->first_pass))
            index++;
        if (index < nest->count)
            add_cut_loop(localizer, index, made, &out);
        else
            add_stmt(localizer->spmd, &out, made);
    }
    return out;
}

/* The DO variable goes along. It has reached a rank's first trip unless an EXIT has been taken. */
static Block in_turn(const Localizer *localizer, Block loop)
{
    Spmd *spmd = localizer->spmd;
    const Nest *nest = localizer->nest;
    const Symbol *variable = nest->root->loop.variable;
    Block out = NO_STATEMENTS;

    if (nest->cuts[0].loop != nest->root)
        return loop;
    add_set(spmd, &out, variable, localizer->first[0]);
    emit_for_each(spmd, "hpf_take_over", nest->carried, &out);
    add_if(spmd, &out,
           expr_binary(spmd->arena, OP_EQ, name_expr(spmd, variable), localizer->first[0]), loop,
           NO_STATEMENTS);
    emit_for_each(spmd, "hpf_hand_on", nest->carried, &out);
    return out;
}

void emit_nest(Spmd *spmd, const Nest *nest, Block *out)
{
    Localizer localizer = {spmd, nest, .before = out};

    emit_description(spmd, nest, out);
    for (int i = 0; i < nest->count; i++)
        find_own_trips(&localizer, i);

    Block own = localized(&localizer, block_of(spmd->arena, (Stmt *)nest->root));

    g_assert(own.items);
    own.items[0]->label = 0;
    own.items[0]->comments = NULL;
    if (nest->scan)
        own = scan_around(spmd, nest->scan, localized(&localizer, nest->scan->composing), own);
    else if (nest->sharing == SHARING_IN_TURN)
        own = in_turn(&localizer, own);
    add_if(spmd, out, runtime(spmd, LOGICAL_TYPE, "hpf_begin", NULL), own, NO_STATEMENTS);
    emit_end(spmd, nest, out);
}
