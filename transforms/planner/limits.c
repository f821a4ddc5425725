/* What the planner may not do with a loop. */
#include "transforms/planner/limits.h"

#include "frontend/restraint.h"
#include "frontend/walk.h"

typedef struct {
    Arena *arena;
    GHashTable *imposed, *found;
} Survey;

static Limits both(Limits a, Limits b)
{
    return (Limits){a.serial || b.serial, a.holds_serial || b.holds_serial, a.strict || b.strict,
                    a.no_threads || b.no_threads, MAX(a.steps, b.steps)};
}

static Limits limits_in(GHashTable *map, const Stmt *stmt)
{
    const Limits *limits = map ? g_hash_table_lookup(map, stmt) : NULL;

    return limits ? *limits : (Limits){0};
}

/* Comments may be held by a CONTINUE before their statement, and one statement of array syntax
 * becomes several, of which the first has them. */
static bool shares_comments(const Stmt *before, const Stmt *stmt)
{
    return before->kind == STMT_CONTINUE || (before->span.file == stmt->span.file &&
                                             span_line(before->span) == span_line(stmt->span));
}

/* Returns what the block asks of the loops around it. */
static Limits survey_block(const Survey *survey, Block block, Limits around)
{
    Limits outwards = {0};
    Restraints asked = 0;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        asked = (asked && shares_comments(block.items[i - 1], stmt) ? asked : 0) |
                comments_restraints(stmt->comments);

        Limits own =
            both(both(around, limits_in(survey->imposed, stmt)),
                 (Limits){.serial = asked & RESTRAIN_SERIAL, .strict = asked & RESTRAIN_STRICT});
        Limits all = own;

        for (int k = 0; stmt_block(stmt, k); k++)
            all = both(all, survey_block(survey, *stmt_block(stmt, k), own));
        if (stmt->kind == STMT_DO &&
            (all.serial || all.holds_serial || all.strict || all.no_threads || all.steps))
            g_hash_table_insert(survey->found, (void *)stmt,
                                arena_copy(survey->arena, &all, sizeof all));
        outwards.holds_serial |= all.holds_serial || (all.serial && stmt->kind == STMT_DO);
        outwards.strict |= all.strict;
    }
    return outwards;
}

GHashTable *limits_of(Arena *arena, Block body, GHashTable *imposed)
{
    Survey survey = {arena, imposed, arena_map(arena)};

    survey_block(&survey, body, (Limits){0});
    return survey.found;
}

Limits run_limits(GHashTable *limits, Block run)
{
    Limits all = {0};

    for (int i = 0; i < run.count; i++)
        all = both(all, limits_in(limits, run.items[i]));
    return all;
}

static gboolean is_strict(G_GNUC_UNUSED void *loop, void *limits, G_GNUC_UNUSED void *data)
{
    return ((const Limits *)limits)->strict;
}

bool limits_any_strict(GHashTable *limits)
{
    return g_hash_table_find(limits, is_strict, NULL);
}

Verdict limits_check(Arena *arena, GHashTable *limits, const Stmt *loop)
{
    Limits found = limits_in(limits, loop);

    if (found.serial)
        return decline(arena, loop->span, "the directive !DOALL$ SERIAL keeps it as it is written");
    if (found.holds_serial)
        return decline(arena, loop->span,
                       "it holds a loop that !DOALL$ SERIAL keeps as it is written");
    return allow();
}

const PlanOptions *limits_options(Arena *arena, Limits limits, const PlanOptions *options)
{
    if (!limits.strict && !limits.no_threads)
        return options;

    PlanOptions *limited = arena_copy(arena, options, sizeof *options);

    limited->strict_fp |= limits.strict;
    limited->contract &= !limits.strict;
    limited->threads &= !limits.no_threads;
    return limited;
}
