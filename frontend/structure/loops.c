/* Backward GOTOs become loops, where nothing jumps into their middle.
 *
 *     10 A                      10 DO
 *        IF (C) GOTO 10    =>         A
 *                                     IF (C) GOTO 11
 *                                     EXIT
 *                               11 END DO
 *
 * That leaves only forward GOTOs, which the later passes remove. */
#include "frontend/structure/structurer.h"

#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* Which of a block's statements hold branches to a label. */
typedef struct {
    int count, first, last;
    int last_goto;
} Sources;

typedef struct {
    GHashTable *sources; /* by label */
    int index;           /* of the block's statement being walked */
    bool by_goto;
} Survey;

static void note_source(int label, void *data)
{
    Survey *survey = data;
    Sources *sources = g_hash_table_lookup(survey->sources, GINT_TO_POINTER(label));

    if (!sources)
        return;
    if (sources->count++ == 0)
        sources->first = survey->index;
    sources->last = survey->index;
    if (survey->by_goto)
        sources->last_goto = survey->index;
}

static bool note_sources(Stmt *stmt, void *data)
{
    ((Survey *)data)->by_goto = stmt->kind == STMT_GOTO;
    stmt_walk_branches(stmt, note_source, data);
    return true;
}

/* For each statement of the block, the Sources of its label. */
static const Sources *survey_block(Arena *arena, Block block)
{
    g_autoptr(GHashTable) by_label = g_hash_table_new(NULL, NULL);
    Sources *sources = NEW_ARRAY(arena, Sources, block.count);
    Survey survey = {by_label, 0, false};

    for (int i = 0; i < block.count; i++) {
        sources[i].last_goto = -1;
        if (block.items[i]->label)
            g_hash_table_insert(by_label, GINT_TO_POINTER(block.items[i]->label), &sources[i]);
    }
    for (; survey.index < block.count && g_hash_table_size(by_label) > 0; survey.index++)
        block_walk(block_slice(block, survey.index, survey.index + 1), note_sources, &survey);
    return sources;
}

/* The last statement of the loop that starts at `head`, or -1. A loop that starts within it and
 * ends beyond it is taken in. */
static int loop_end(const Structurer *structurer, Block block, const Sources *sources, int head)
{
    int end = sources[head].last_goto;

    for (int i = head; i <= end; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_ENTRY)
            return -1;
        if (i == head || !stmt->label || label_of(structurer, stmt->label)->references == 0)
            continue;
        if (sources[i].count < label_of(structurer, stmt->label)->references ||
            sources[i].first < head)
            return -1;
        end = MAX(end, sources[i].last);
    }
    return end >= head ? end : -1;
}

/* Sends the GOTOs to `from` to `to`, and makes EXIT and CYCLE count one more loop. */
static void enclose(const Structurer *structurer, Block block, int depth, int from, int to)
{
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];

        if (is_goto(stmt, from)) {
            label_of(structurer, from)->references--;
            stmt->jump = goto_at(structurer, to, stmt->span)->jump;
        } else if ((stmt->kind == STMT_EXIT || stmt->kind == STMT_CYCLE) && stmt->depth >= depth) {
            stmt->depth++;
        }
        for (int j = 0; stmt_block(stmt, j); j++)
            enclose(structurer, *stmt_block(stmt, j), depth + stmt_is_loop(stmt), from, to);
    }
}

static Stmt *loop_around(Structurer *structurer, Block statements)
{
    Stmt *head = statements.items[0];
    Span end = statements.items[statements.count - 1]->span;
    Stmt *loop = statement_at(structurer, STMT_WHILE, head->span);
    Stmt *again = statement_at(structurer, STMT_CONTINUE, end);
    Block *body = &loop->repeat.body;

    loop->label = head->label;
    loop->comments = head->comments;
    head->label = 0;
    head->comments = NULL;
    again->label = ++structurer->last_label;
    enclose(structurer, statements, 0, loop->label, again->label);
    block_append(structurer->arena, body, statements);
    if (block_falls_through(statements))
        block_add(structurer->arena, body, statement_at(structurer, STMT_EXIT, end));
    block_add(structurer->arena, body, again);
    return loop;
}

void form_loops(Structurer *structurer, Block *block)
{
    const Sources *sources = survey_block(structurer->arena, *block);
    int kept = 0;

    for (int i = 0; i < block->count; i++) {
        int end = loop_end(structurer, *block, sources, i);
        Stmt *stmt =
            end < 0 ? block->items[i] : loop_around(structurer, block_slice(*block, i, end + 1));

        for (int j = 0; stmt_block(stmt, j); j++)
            form_loops(structurer, stmt_block(stmt, j));
        block->items[kept++] = stmt;
        i = MAX(i, end);
    }
    block->count = kept;
}
