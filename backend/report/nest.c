/* The nests that a report shows, and the story of each loop. */
#include "backend/report/nest.h"

#include "analysis/survey.h"
#include "frontend/print.h"
#include "frontend/walk.h"

/* ---- Selecting ---- */

static void select_loops(Nest *nest, const Selection *selection)
{
    bool within = false;

    for (guint i = 0; i < nest->remarks->len; i++) {
        Remark *remark = nest->remarks->pdata[i];

        if (!nest->root &&
            (selection->line == 0 || span_line(remark->loop->span) == selection->line)) {
            nest->root = remark;
            within = true;
        } else if (nest->root && remark->depth <= nest->root->depth) {
            within = false;
        }
        if (within && !remark->loop->seldom && !(selection->serial && remark->plan))
            g_ptr_array_add(nest->shown, remark);
    }
}

static void add_nests(Arena *arena, const Plan *plan, const UnitPlan *unit,
                      const Selection *selection, GPtrArray *nests)
{
    Remark **remarks = (Remark **)unit->remarks->pdata;

    for (guint i = 0; i < unit->remarks->len;) {
        Nest nest = {plan, unit, arena_list(arena), arena_list(arena), NULL};

        do
            g_ptr_array_add(nest.remarks, remarks[i++]);
        while (i < unit->remarks->len && remarks[i]->depth > 1);
        select_loops(&nest, selection);
        if (nest.shown->len > 0)
            g_ptr_array_add(nests, arena_copy(arena, &nest, sizeof nest));
    }
}

GPtrArray *selected_nests(Arena *arena, const Plan *plan, const Selection *selection)
{
    GPtrArray *nests = arena_list(arena);

    for (guint i = 0; i < plan->units->len; i++) {
        const UnitPlan *unit = plan->units->pdata[i];

        if (selects_unit(selection, unit->unit))
            add_nests(arena, plan, unit, selection, nests);
    }
    return nests;
}

bool selects_unit(const Selection *selection, const Unit *unit)
{
    return !selection->units || g_strv_contains(selection->units, unit->name);
}

/* ---- One nest ---- */

static const Stmt *outermost(const Nest *nest)
{
    return ((const Remark *)nest->remarks->pdata[0])->loop;
}

const Listing *nest_listing(Arena *arena, const Nest *nest)
{
    const Region *region =
        region_new(arena, nest->plan->facts, nest->unit->unit, outermost(nest), false);

    return listing_of(region, region->body.items[0], AS_WRITTEN);
}

static bool list_loop(Stmt *stmt, void *loops)
{
    if (stmt->kind == STMT_DO)
        g_ptr_array_add(loops, stmt);
    return true;
}

static guint place_of(const Nest *nest, const Remark *remark)
{
    guint place = 0;

    g_ptr_array_find(nest->remarks, remark, &place);
    return place;
}

const Stmt *nest_loop(const Nest *nest, const Listing *listing, const Remark *remark)
{
    g_autoptr(GPtrArray) loops = g_ptr_array_new();

    block_walk(listing->region->body, list_loop, loops);
    return loops->pdata[place_of(nest, remark)];
}

/* ---- In words ---- */

static const char *manner_text(PlanKind plan)
{
    return !(plan & PLAN_THREADS) ? "in vectors"
           : plan & PLAN_VECTOR   ? "in vectors and on threads"
                                  : "on threads";
}

/* The first loop within it that runs in parallel; or NULL. */
static const Remark *parallel_within(const Nest *nest, const Remark *remark)
{
    for (guint i = place_of(nest, remark) + 1; i < nest->remarks->len; i++) {
        const Remark *inner = nest->remarks->pdata[i];

        if (inner->depth <= remark->depth)
            break;
        if (inner->plan)
            return inner;
    }
    return NULL;
}

/* The nearest loop around it that runs on threads; or NULL. */
static const Remark *threads_around(const Nest *nest, const Remark *remark)
{
    int depth = remark->depth;

    for (guint i = place_of(nest, remark); i-- > 0;) {
        const Remark *outer = nest->remarks->pdata[i];

        if (outer->depth < depth && (outer->plan & PLAN_THREADS))
            return outer;
        depth = MIN(depth, outer->depth);
    }
    return NULL;
}

static const char *outlook_of(const Nest *nest, const Listing *listing, const Remark *remark,
                              const Story *story)
{
    Arena *arena = listing->region->arena;
    const Remark *inner = parallel_within(nest, remark), *outer = threads_around(nest, remark);

    if (story->cure)
        return arena_printf(arena, "%s; %s then runs %s", story->cure->advice,
                            story->cure->kind == CURE_TRANSFORM ? "one of the new loops" : "it",
                            manner_text(story->cure->plan));
    if (story->obstacle.path->len == 0)
        return outer && inner ? arena_printf(arena,
                                             "none is needed: the loop of line %d around it runs "
                                             "on threads, and that of line %d within it %s",
                                             span_line(outer->loop->span),
                                             span_line(inner->loop->span), manner_text(inner->plan))
                              : NULL;

    const Dependence *first = story->obstacle.path->pdata[0];
    const char *why = first->exact && story->obstacle.closed && listing_has_flow(listing, first)
                          ? "none found: an iteration needs a result of an earlier one"
                          : "none found";

    return inner ? arena_printf(arena, "%s; but the loop of line %d within it runs %s", why,
                                span_line(inner->loop->span), manner_text(inner->plan))
                 : why;
}

Story nest_story(const Nest *nest, const Listing *listing, const Remark *remark)
{
    Arena *arena = listing->region->arena;
    Story story = {.obstacle.path = arena_list(arena)};

    if (!(remark->plan & PLAN_VECTOR) && remark->blame.variable)
        story.obstacle = obstacle_of(listing, nest_loop(nest, listing, remark), remark->blame);
    if (remark->plan)
        return story;
    story.cure = cure_for(arena, nest->plan, nest->unit->unit, outermost(nest), remark);
    story.outlook = outlook_of(nest, listing, remark, &story);
    return story;
}

const char *loop_title(Arena *arena, const Stmt *loop)
{
    const Loop *control = &loop->loop;
    const char *line = loop->span.file ? span_text(arena, span_whole_line(loop->span)) : "";

    if (control->variable->temporary || control->variable->made)
        return span_text(arena, loop->span);
    if (g_regex_match_simple("^[^!]*\\b(forall|do\\s*concurrent)\\s*\\(", line,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return arena_printf(arena, "%s, over %s", span_text(arena, loop->span),
                            control->variable->name);

    const char *range =
        arena_printf(arena, "DO %s = %s, %s", control->variable->name,
                     fortran_expr(arena, control->first), fortran_expr(arena, control->last));

    return expr_is_integer(control->step, 1)
               ? range
               : arena_printf(arena, "%s, %s", range, fortran_expr(arena, control->step));
}

const char *nest_title(Arena *arena, const Nest *nest, const Remark *remark)
{
    Span span = remark->loop->span;
    const GPtrArray *loops = survey_loops_at(arena, nest->plan->facts, nest->unit->unit, span);
    int count = 0, place = 0;

    for (guint i = 0; remark->loop->loop.variable->made && i < loops->len; i++) {
        count += ((const Stmt *)loops->pdata[i])->span.end == span.end;
        place = loops->pdata[i] == remark->loop ? count : place;
    }
    return count > 1 && place > 0 ? arena_printf(arena, "%s, loop %d of %d",
                                                 loop_title(arena, remark->loop), place, count)
                                  : loop_title(arena, remark->loop);
}

const char *verdict_text(Arena *arena, PlanKind plan)
{
    return plan ? arena_own(arena, g_strjoinv(", ", (char **)plan_names(arena, plan)), g_free)
                : "serial";
}

GPtrArray *remark_premises(Arena *arena, const Remark *remark)
{
    GPtrArray *premises = arena_list(arena);

    for (guint i = 0; remark->fast && i < remark->fast->tests->len; i++)
        if (expr_is_in_source(remark->fast->tests->pdata[i]))
            g_ptr_array_add(premises, (void *)fortran_expr(arena, remark->fast->tests->pdata[i]));
    return premises;
}
