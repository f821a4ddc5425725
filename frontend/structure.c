/* Recovering IFs, loops, CYCLE and EXIT from the branches that spell them. */
#include "frontend/structure.h"

#include "frontend/branch.h"
#include "frontend/source/reader.h"
#include "frontend/structure/structurer.h"
#include "frontend/walk.h"

static void count_reference(int label, void *structurer)
{
    label_of(structurer, label)->references++;
}

static bool count_references(Stmt *stmt, void *structurer)
{
    stmt_walk_branches(stmt, count_reference, structurer);
    if (stmt->kind == STMT_ASSIGN_LABEL)
        count_reference(stmt->assign.value->label, structurer);
    return true;
}

static void forget_passing(G_GNUC_UNUSED void *number, void *label, G_GNUC_UNUSED void *data)
{
    ((Label *)label)->passed = false;
}

static void remove_gotos(Structurer *structurer)
{
    Block *body = &structurer->unit->body;

    lower_branches(structurer, body);
    form_loops(structurer, body);

    /* An IF is better than a CYCLE, for the analysis of nests, and worse than an EXIT or a RETURN.
     */
    simplify_jumps(structurer, false);
    g_hash_table_foreach(structurer->labels, forget_passing, NULL);
    form_ifs(structurer, body);
    g_hash_table_foreach(structurer->labels, forget_passing, NULL);
    simplify_jumps(structurer, true);
    guard_with_flags(structurer, body);
}

void unit_structure(Arena *arena, Unit *unit)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reshaped = g_hash_table_new(NULL, NULL);
    Structurer structurer = {arena, unit, labels, reshaped, LARGEST_LABEL};

    block_walk(unit->body, count_references, &structurer);
    if (g_hash_table_size(labels) > 0)
        remove_gotos(&structurer);
    tidy_block(&structurer, &unit->body);
}
