/* In an innermost DO loop, a forward GOTO that no nesting of IFs can say sets a flag instead,
 * because only a body without labels can run in vectors.
 *
 *        IF (P) THEN                   SKIP = .FALSE.
 *            IF (Q) GOTO 10            IF (P) THEN
 *            A                  =>         IF (Q) THEN; SKIP = .TRUE.; ELSE; A; END IF
 *        END IF                        END IF
 *        B                             IF (.NOT. SKIP) B
 *     10 CONTINUE
 */
#include "frontend/structure/structurer.h"

#include "frontend/build.h"
#include "frontend/walk.h"

typedef struct {
    const Structurer *structurer;
    int label;
    const Expr *flag;
} Skip;

static void set_flag(const Skip *skip, Stmt *assignment, bool value)
{
    assignment->assign.target = skip->flag;
    assignment->assign.value = expr_logical(skip->structurer->arena, value);
}

static int first_with_goto(Block block, int label)
{
    int index = 0;

    while (index < block.count && count_gotos(block_slice(block, index, index + 1), label) == 0)
        index++;
    return index;
}

static Block guarded(const Skip *skip, Block block)
{
    Arena *arena = skip->structurer->arena;
    int index = first_with_goto(block, skip->label);
    Block out = NO_STATEMENTS;

    if (index == block.count)
        return block;

    Stmt *stmt = block.items[index];

    if (stmt->kind == STMT_GOTO) {
        replace_goto(skip->structurer, stmt, STMT_ASSIGN);
        set_flag(skip, stmt, true);
    }
    for (int i = 0; stmt_block(stmt, i); i++)
        *stmt_block(stmt, i) = guarded(skip, *stmt_block(stmt, i));
    block_append(arena, &out, block_slice(block, 0, index + 1));
    if (last_work(block_slice(block, index + 1, block.count))) {
        Stmt *rest = statement_at(skip->structurer, STMT_IF, stmt->span);

        rest->branch.condition = expr_unary(arena, OP_NOT, skip->flag);
        block_append(arena, &rest->branch.then,
                     guarded(skip, block_slice(block, index + 1, block.count)));
        block_add(arena, &out, rest);
    }
    return out;
}

typedef struct {
    const Structurer *structurer;
    bool found;
} EntrySearch;

static bool find_entry(Stmt *stmt, void *data)
{
    EntrySearch *search = data;

    search->found |= stmt->label && label_of(search->structurer, stmt->label)->references > 0;
    return true;
}

/* Removes the GOTOs to `label`, which comes after `before`, if they all lie there, and nothing
 * jumps in among them past the statement that clears the flag. */
static Block without_gotos(const Structurer *structurer, Block before, int label)
{
    Arena *arena = structurer->arena;
    int references = label_of(structurer, label)->references,
        start = first_with_goto(before, label);
    Block skipped = block_slice(before, start, before.count), out = NO_STATEMENTS;
    EntrySearch entries = {structurer, false};

    block_walk(skipped, find_entry, &entries);
    if (references == 0 || count_gotos(skipped, label) < references || entries.found)
        return before;

    Skip skip = {structurer, label, new_variable(structurer, "SKIP", LOGICAL_TYPE)};
    Stmt *clear = statement_at(structurer, STMT_ASSIGN, skipped.items[0]->span);

    set_flag(&skip, clear, false);
    block_append(arena, &out, block_slice(before, 0, start));
    block_add(arena, &out, clear);
    block_append(arena, &out, guarded(&skip, skipped));
    return out;
}

static void remove_labels(const Structurer *structurer, Block *block)
{
    Block out = NO_STATEMENTS;

    for (int i = 0; i < block->count; i++) {
        Stmt *stmt = block->items[i];

        for (int j = 0; stmt_block(stmt, j); j++)
            remove_labels(structurer, stmt_block(stmt, j));
        if (stmt->label)
            out = without_gotos(structurer, out, stmt->label);
        block_add(structurer->arena, &out, stmt);
    }
    *block = out;
}

/* A flag makes a body harder to read, and gains nothing if this stays in it. */
static bool holds_obstacle(Block body)
{
    return block_has(body, STMT_DO) || block_has(body, STMT_WHILE) || block_has(body, STMT_IO) ||
           block_has(body, STMT_CALL);
}

void guard_with_flags(Structurer *structurer, Block *block)
{
    for (int i = 0; i < block->count; i++) {
        Stmt *stmt = block->items[i];

        if (stmt->kind == STMT_DO && !holds_obstacle(stmt->loop.body))
            remove_labels(structurer, &stmt->loop.body);
        else
            for (int j = 0; stmt_block(stmt, j); j++)
                guard_with_flags(structurer, stmt_block(stmt, j));
    }
}
