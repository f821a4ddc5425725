/* Forward GOTOs become IFs.
 *
 *        IF (C) GOTO 10            IF (.NOT. C) THEN
 *        A                             A
 *        GOTO 20            =>     ELSE
 *     10 B                             B
 *     20 CONTINUE                  END IF
 *
 * A block is rebuilt a statement at a time. If just one arm of the IF or SELECT before it leads to
 * the statement, it joins that arm: this places it under its dominator. GOTOs that would then land
 * on the next statement are dropped. Where that gains nothing, tidy_block undoes it. */
#include "frontend/structure/structurer.h"

#include "frontend/build.h"
#include "frontend/walk.h"

enum {
    DEEPEST = 48,
    MOST_SKIPS = 3, /* more of IF (C) GOTO L, to one label, read better as they are than nested */
};

static bool is_bare_goto(Block arm)
{
    return arm.count == 1 && arm.items[0]->kind == STMT_GOTO;
}

/* Whether the block ends in a GOTO that the statements still to come may remove. */
static bool awaits_label(const Structurer *structurer, Block block, bool skips_count)
{
    const Stmt *last = last_work(block);

    if (last && last->kind == STMT_GOTO) {
        const Label *label = label_of(structurer, last->jump.labels[0]);

        return !label->passed &&
               (skips_count || !is_bare_goto(block) || label->references <= MOST_SKIPS);
    }
    for (int i = 0; is_choice(last) && stmt_block(last, i); i++)
        if (awaits_label(structurer, *stmt_block(last, i), true))
            return true;
    return false;
}

/* The arm of `choice` that `next` should join, or NULL. */
static Block *arm_for(const Structurer *structurer, const Stmt *choice, const Stmt *next)
{
    int references = next->label ? label_of(structurer, next->label)->references : 0;
    bool pays = references > 0;
    Block *found = NULL;

    for (int i = 0; stmt_block(choice, i); i++) {
        Block *arm = stmt_block(choice, i);
        int gotos = references > 0 ? count_gotos(*arm, next->label) : 0;

        if (gotos == 0 && !block_falls_through(*arm))
            pays = pays || awaits_label(structurer, *arm, choice->kind == STMT_SELECT);
        else if (found || gotos < references)
            return NULL;
        else
            found = arm;
    }
    return pays && always_takes_an_arm(choice) ? found : NULL;
}

static void drop_final_gotos(const Structurer *structurer, Block block, int label)
{
    int count = block.count;

    while (count > 0 && block.items[count - 1]->kind == STMT_CONTINUE)
        count--;

    Stmt *last = count > 0 ? block.items[count - 1] : NULL;

    if (last && is_goto(last, label))
        replace_goto(structurer, last, STMT_CONTINUE);
    for (int i = 0; is_choice(last) && stmt_block(last, i); i++)
        drop_final_gotos(structurer, *stmt_block(last, i), label);
}

static void place(const Structurer *structurer, Block *block, Stmt *next)
{
    for (int depth = 0; depth < DEEPEST && next->kind != STMT_ENTRY; depth++) {
        Stmt *choice = block->count > 0 ? block->items[block->count - 1] : NULL;
        Block *arm = is_choice(choice) ? arm_for(structurer, choice, next) : NULL;

        if (!choice || !arm)
            break;

        /* Keep the statements in the source's order. */
        if (choice->kind == STMT_IF && arm == &choice->branch.otherwise &&
            is_bare_goto(choice->branch.then) && !is_choice(last_work(*arm))) {
            invert_if(structurer, choice);
            arm = &choice->branch.then;
        }
        g_hash_table_add(structurer->reshaped, choice);
        block = arm;
    }
    if (next->label) {
        Label *label = label_of(structurer, next->label);

        drop_final_gotos(structurer, *block, next->label);
        label->passed = true;
        if (label->references == 0)
            next->label = 0;
    }
    if (next->kind != STMT_CONTINUE || next->label || next->comments)
        block_add(structurer->arena, block, next);
}

void form_ifs(Structurer *structurer, Block *block)
{
    Block out = NO_STATEMENTS;

    for (int i = 0; i < block->count; i++) {
        Stmt *stmt = block->items[i];

        for (int j = 0; stmt_block(stmt, j); j++)
            form_ifs(structurer, stmt_block(stmt, j));
        place(structurer, &out, stmt);
    }
    *block = out;
}
