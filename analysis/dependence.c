/* Memory-based dependences: each pair of references to one variable is an integer problem, which is
 * solved once however many loops of the program pose it. */
#include "analysis/dependence.h"

#include "analysis/memo.h"
#include "analysis/model/collision.h"
#include "analysis/model/direction.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <inttypes.h>

/* In the solver's units, each a few microseconds. */
enum { PAIR_BUDGET = 4000, GRAPH_BUDGET = 60000, PATIENCE = 25 };

/* A deeper nest has too many direction vectors to try them all. */
enum { DEEPEST_IN_FULL = 4 };

/* A reference, with what every pair that it is part of needs. */
typedef struct {
    const Reference *reference;
    const Access *access; /* in the graph's own memory */
    const Formula *domain;
    GPtrArray *unknowns; /* that the domain and the subscripts rest on */
    bool vague;          /* the domain may be wider than the truth */
    const Scope **loops; /* outermost first */
    void *identity;      /* the same for references whose domains and loops are spelled alike */
} End;

typedef struct {
    const Region *region;
    const Model *model;
    DepScope scope;
    DepGraph *graph;
    GArray *code;
    int64_t pair_budget, limit;
} Finder;

/* ---- One reference ---- */

static void *identity_of(const Finder *finder, const End *end)
{
    Facts *facts = finder->region->facts;
    GArray *code = g_array_set_size(finder->code, 0);

    formula_encode(code, end->domain);
    for (guint i = 0; i < end->unknowns->len; i++) {
        Unknown unknown = GPOINTER_TO_INT(end->unknowns->pdata[i]);
        Meaning meaning = symbolic_meaning(finder->model->symbolic, unknown);

        if (meaning.vague && meaning.level > 0) {
            encode_number(code, unknown);
            encode_number(code, meaning.level);
        }
    }
    encode_number(code, -1);
    for (int i = 0; i < end->reference->scope->depth; i++) {
        linear_encode(code, end->loops[i]->position);
        encode_number(code, end->loops[i]->shifting ? -end->loops[i]->step : end->loops[i]->step);
    }

    void *identity = memo_find(facts->domains, code);

    return identity ? identity : memo_keep(facts->domains, code, arena_alloc(facts->arena, 1));
}

static End end_of(const Finder *finder, const Reference *reference)
{
    const Model *model = finder->model;
    Support context = {arena_list(model->arena), NULL};
    End end = {
        .reference = reference,
        .access = arena_copy(finder->region->arena, &reference->access, sizeof(Access)),
        .domain = domain_of(model, reference),
        .unknowns = support_of(model, reference).unknowns,
        .vague = model->vague || model->unstructured || reference->scope->vague,
        .loops = NEW_ARRAY(model->arena, const Scope *, reference->scope->depth),
    };

    support_add_formula(model->symbolic, &context, reference->scope->context);
    for (guint i = 0; i < context.unknowns->len; i++) {
        Meaning meaning =
            symbolic_meaning(model->symbolic, GPOINTER_TO_INT(context.unknowns->pdata[i]));

        end.vague |= meaning.vague && meaning.level > 0;
    }
    for (const Scope *scope = reference->scope; scope; scope = scope->outer)
        if (scope->stmt->kind == STMT_DO)
            end.loops[scope->depth - 1] = scope;
    end.identity = identity_of(finder, &end);
    return end;
}

/* ---- One pair ---- */

/* For references in two arms of one IF, the level of its condition. */
static int exclusive_level(const Scope *a, const Scope *b, const Scope *common)
{
    if (a == common || b == common)
        return LEVEL_ERRATIC;
    while (a->outer != common)
        a = a->outer;
    while (b->outer != common)
        b = b->outer;
    return a->stmt == b->stmt ? a->choice_level : LEVEL_ERRATIC;
}

/* How many outer levels, when equal, leave the order of two executions open. */
static int unordered_level(const Model *model, const Scope *common)
{
    int level = model->unstructured ? 1 : LEVEL_ERRATIC;

    for (; common; common = common->outer)
        if (common->stmt->kind == STMT_WHILE)
            level = MIN(level, common->depth);
    return level;
}

static const LevelQuestion *level_questions(const Model *model, const End *end, int depth,
                                            Collision collision)
{
    Arena *arena = model->arena;
    LevelQuestion *levels = NEW_ARRAY(arena, LevelQuestion, depth);

    for (int i = 0; i < depth; i++) {
        const Scope *loop = end->loops[i];
        bool idle = depth > DEEPEST_IN_FULL &&
                    !formula_mentions(collision.possible, loop->position.terms[0].unknown);

        levels[i] = (LevelQuestion){
            linear_add(arena, linear_primed(arena, loop->position), -1, loop->position), loop->step,
            loop->shifting || idle, NULL};
    }
    for (guint i = 0; i < end->unknowns->len; i++) {
        Unknown unknown = GPOINTER_TO_INT(end->unknowns->pdata[i]);
        Meaning meaning = symbolic_meaning(model->symbolic, unknown);
        Linear value = linear_unknown(arena, unknown);

        if (meaning.vague && meaning.level > 0 && meaning.level <= depth)
            levels[meaning.level - 1].ties =
                formula_and(arena, levels[meaning.level - 1].ties,
                            formula_equal(arena, value, linear_primed(arena, value)));
    }
    return levels;
}

static const Vectors *vectors_between(const Finder *finder, const End *a, const End *b,
                                      Collision collision, const Scope *common)
{
    Facts *facts = finder->region->facts;
    Arena *arena = finder->model->arena;
    GArray *code = g_array_set_size(finder->code, 0);
    Question question = {
        .sure = collision.sure,
        .depth = common->depth,
        .exclusive = exclusive_level(a->reference->scope, b->reference->scope, common),
    };

    encode_number(code, (intptr_t)a->identity);
    encode_number(code, (intptr_t)b->identity);
    encode_number(code, finder->pair_budget);
    encode_number(code, question.depth);
    encode_number(code, question.exclusive);
    formula_encode(code, collision.possible);
    formula_encode(code, collision.sure);

    const Vectors *known = memo_find(facts->vectors, code);
    int64_t effort = solver_effort(facts->solver);

    if (known)
        return known;
    if (effort > finder->limit)
        return directions_assumed(arena, question.depth);
    question.levels = level_questions(finder->model, a, question.depth, collision);
    question.possible = formula_and(
        arena, formula_and(arena, a->domain, formula_primed(arena, b->domain)), collision.possible);
    return memo_keep(
        facts->vectors, code,
        directions_of(facts->arena, facts->solver, &question, effort + finder->pair_budget));
}

static void add_edge(const Finder *finder, const End *source, const End *sink, Vector vector,
                     int depth, bool reversed)
{
    Arena *arena = finder->region->arena;
    Dependence *dep = NEW(arena, Dependence);
    DepLevel *levels = arena_copy(arena, vector.levels, sizeof(DepLevel) * depth);

    for (int i = 0; i < depth; i++) {
        levels[i].loop = source->loops[i]->stmt;
        if (reversed && (levels[i].direction == DIR_LESS || levels[i].direction == DIR_GREATER)) {
            levels[i].direction ^= DIR_LESS | DIR_GREATER;
            levels[i].distance = -levels[i].distance;
        }
    }
    dep->kind = source->access->write ? (sink->access->write ? DEP_OUTPUT : DEP_TRUE)
                                      : (sink->access->write ? DEP_ANTI : DEP_INPUT);
    dep->source = source->access;
    dep->sink = sink->access;
    dep->exact = vector.exact && !source->vague && !sink->vague;
    dep->depth = depth;
    dep->levels = levels;
    g_ptr_array_add(finder->graph->edges, dep);
}

/* `a` is `b`, or stands before it in the text. */
static void connect(const Finder *finder, const End *a, const End *b, bool overrun)
{
    Collision collision = collision_of(finder->model, a->reference, b->reference, overrun);

    if (collision.possible == formula_false())
        return;

    const Scope *common = scope_common(a->reference->scope, b->reference->scope);
    const Vectors *vectors = vectors_between(finder, a, b, collision, common);
    int depth = common->depth, unordered = unordered_level(finder->model, common);
    bool simultaneous =
        a == b || (a->access->stmt == b->access->stmt && !a->access->write && !b->access->write);

    finder->graph->over_budget |= vectors->guessed;
    for (int i = 0; i < vectors->count; i++) {
        Vector vector = vectors->vectors[i];
        int equal = 0;

        while (equal < depth && vector.levels[equal].direction == DIR_EQUAL)
            equal++;

        bool either = equal >= unordered;
        bool backward = equal < depth && vector.levels[equal].direction == DIR_GREATER;

        if (either || (equal < depth ? !backward : !simultaneous))
            add_edge(finder, a, b, vector, depth, false);
        if ((either || backward) && a != b)
            add_edge(finder, b, a, vector, depth, true);
    }
}

/* ---- All pairs ---- */

static bool is_wanted(const Finder *finder, const Access *a, const Access *b)
{
    if (!a->write && !b->write && !(finder->scope & DEPS_INPUT))
        return false;
    if (a->variable == b->variable && a->variable->rank == 0 && !(finder->scope & DEPS_SCALARS))
        return false;

    /* Each unknown call touches all of COMMON, and the graph's `opaque` says as much. */
    return (a->expr || b->expr || !finder->graph->opaque) &&
           variables_overlap(a->variable, b->variable);
}

static bool sets_index(const Access *access)
{
    return !access->expr && access->write && access->stmt->kind == STMT_DO && access->certain;
}

static void connect_all(const Finder *finder, const GPtrArray *references)
{
    bool written = false, only_index = true;

    for (guint i = 0; i < references->len; i++) {
        const Access *access = &((const Reference *)references->pdata[i])->access;

        written |= access->write;
        only_index &= sets_index(access);
    }
    if (only_index || (!written && !(finder->scope & DEPS_INPUT)))
        return;

    End *ends = NEW_ARRAY(finder->model->arena, End, references->len);
    bool overrun = references_overrun(finder->model, references);

    for (guint i = 0; i < references->len; i++) {
        for (guint j = i; j < references->len; j++) {
            const Reference *a = references->pdata[i], *b = references->pdata[j];

            if (!is_wanted(finder, &a->access, &b->access))
                continue;
            if (!ends[i].reference)
                ends[i] = end_of(finder, a);
            if (!ends[j].reference)
                ends[j] = end_of(finder, b);
            connect(finder, &ends[i], &ends[j], overrun);
        }
    }
}

/* What all the variables that may overlap this one have in common. */
static const void *owner_of(const Model *model, const Symbol *variable)
{
    if (variable_is_view(variable))
        return variable;
    if (variable_is_entangled(variable))
        return model->references;
    if (variable->storage && variable->storage->overlaid)
        return variable->storage;
    return variable->result ? (const void *)model : variable;
}

/* Lists of the references that may share storage, in order of first appearance. */
static GPtrArray *group_by_storage(const Model *model)
{
    GHashTable *by_owner = arena_map(model->arena);
    GPtrArray *groups = arena_list(model->arena);

    for (guint i = 0; i < model->references->len; i++) {
        Reference *reference = &g_array_index(model->references, Reference, i);
        const void *owner = owner_of(model, reference->access.variable);
        GPtrArray *group = g_hash_table_lookup(by_owner, owner);

        if (!group) {
            group = arena_list(model->arena);
            g_hash_table_insert(by_owner, (void *)owner, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group, reference);
    }
    return groups;
}

static DepGraph *find_dependences(const Region *region, const Stmt *loop, DepScope scope)
{
    g_autoptr(Arena) scratch = arena_new();
    const Model *model = model_of(scratch, region, loop);
    GPtrArray *groups = group_by_storage(model);
    int64_t patience = scope & DEPS_PATIENT ? PATIENCE : 1;
    Finder finder = {region,
                     model,
                     scope,
                     NEW(region->arena, DepGraph),
                     arena_array(scratch, sizeof(int64_t)),
                     patience * PAIR_BUDGET,
                     solver_effort(region->facts->solver) + patience * GRAPH_BUDGET};

    *finder.graph = (DepGraph){loop, arena_list(region->arena), model->opaque, false};
    for (guint i = 0; i < groups->len; i++)
        connect_all(&finder, groups->pdata[i]);
    return finder.graph;
}

/* Expressions never change, so their addresses and those of statements tell a region's states
 * apart. */
static bool encode_expr(const Expr *expr, void *code)
{
    encode_number(code, (intptr_t)expr);
    return false;
}

static bool encode_statement(Stmt *stmt, void *code)
{
    encode_number(code, (intptr_t)stmt);
    encode_number(code, stmt->kind == STMT_DO ? (intptr_t)stmt->loop.variable : stmt->kind);
    stmt_walk_exprs(stmt, encode_expr, code);
    for (int i = 0; stmt_block(stmt, i); i++)
        encode_number(code, stmt_block(stmt, i)->count);
    return true;
}

const DepGraph *dependences_of(const Region *region, const Stmt *loop, DepScope scope)
{
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(int64_t));

    encode_number(code, (intptr_t)loop);
    encode_number(code, scope);
    encode_number(code, region->overrun ? region->overrun->len : 0);
    for (guint i = 0; i < region->tests->len; i++)
        encode_expr(region->tests->pdata[i], code);
    block_walk(region->body, encode_statement, code);

    const DepGraph *known = memo_find(region->graphs, code);

    return known ? known : memo_keep(region->graphs, code, find_dependences(region, loop, scope));
}

/* ---- Reading a dependence ---- */

const char *dep_kind_name(DepKind kind)
{
    return (const char *[]){"true", "anti", "output", "input"}[kind];
}

const char *dep_kind_noun(DepKind kind)
{
    return (const char *[]){"true dependence", "antidependence", "output dependence",
                            "input dependence"}[kind];
}

const DepLevel *dep_level(const Dependence *dep, const Stmt *loop)
{
    for (int i = 0; i < dep->depth; i++)
        if (dep->levels[i].loop == loop)
            return &dep->levels[i];
    return NULL;
}

bool dep_may_be(const Dependence *dep, const Stmt *loop, Direction direction)
{
    const DepLevel *level = dep_level(dep, loop);

    return level && (level->direction & direction);
}

bool dep_carried_by(const Dependence *dep, const Stmt *loop)
{
    for (int i = 0; i < dep->depth; i++) {
        if (dep->levels[i].loop == loop)
            return dep->levels[i].direction != DIR_EQUAL;
        if (!(dep->levels[i].direction & DIR_EQUAL))
            return false;
    }
    return false;
}

const char *dep_describe(Arena *arena, const Dependence *dep)
{
    const char *source = access_spelling(arena, dep->source),
               *sink = access_spelling(arena, dep->sink);
    const char *ends = g_str_equal(source, sink)
                           ? arena_printf(arena, "on %s", source)
                           : arena_printf(arena, "from %s to %s", source, sink);
    const DepLevel *level = dep->levels;

    while (level < dep->levels + dep->depth - 1 && level->direction == DIR_EQUAL)
        level++;
    return arena_printf(arena, "the %s%s %s%s", dep->exact ? "" : "assumed ",
                        dep_kind_noun(dep->kind), ends,
                        level->constant && level->distance != 0
                            ? arena_printf(arena, " at distance %" PRId64, level->distance)
                            : "");
}
