/* Whether an element may be loaded although the source might not. */
#include "transforms/loop/exists.h"

#include "analysis/access.h"
#include "analysis/survey.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

enum { LOOK_BACK = 16 }; /* statements of a block */

typedef enum { UNSEEN, ACCESSED, LOST } Finding; /* LOST: what came earlier tells nothing */

/* Whether control may enter the statements from elsewhere, or they may move the element. */
static bool disturbs(Block block, const Expr *element)
{
    g_autoptr(Arena) scratch = arena_new();

    return !element_is_fixed(element, variables_written(scratch, block)) ||
           block_has_label(block) || block_has(block, STMT_ENTRY) || block_calls(block);
}

/* Looks back from `stmt` to the start of `block`, which holds it. */
static Finding look_back(const Region *region, Block block, const Stmt *stmt, const Expr *element)
{
    int place = survey_place(region->facts, region->unit, block, stmt);

    if (place < 0)
        return UNSEEN;

    const Stmt *holder = block.items[place];

    for (int i = 0; holder != stmt && stmt_block(holder, i); i++) {
        Finding within = look_back(region, *stmt_block(holder, i), stmt, element);

        if (within != UNSEEN)
            return within;
    }
    if (holder->label ||
        (holder != stmt && disturbs(block_slice(block, place, place + 1), element)))
        return LOST;
    for (int i = place - 1; i >= 0; i--) {
        Block earlier = block_slice(block, i, i + 1);

        if (place - i > LOOK_BACK || disturbs(earlier, element))
            return LOST;
        if (block_always_accesses(region->arena, earlier, element))
            return ACCESSED;
    }
    return UNSEEN;
}

bool element_exists(const Region *region, const Stmt *stmt, const Expr *element)
{
    if (element_is_within_bounds(element))
        return true;

    Finding finding = look_back(region, region->body, stmt, element);

    if (finding == UNSEEN)
        finding = look_back(region, region->unit->body, region->source, element);
    return finding == ACCESSED;
}
