/* The loop that a test of the analysis asks about. */
#include "tests/analysis/subject.h"

#include "frontend/walk.h"

#include <string.h>

static bool find_loop(Stmt *stmt, void *data)
{
    const Stmt **loop = data;

    if (!*loop && stmt->kind == STMT_DO)
        *loop = stmt;
    return !*loop;
}

Region *region_of_first_loop(Arena *arena, Facts *facts, Unit *unit)
{
    const Stmt *loop = NULL, *first = unit->body.items[0];

    block_walk(unit->body, find_loop, &loop);

    Region *region = region_new(arena, facts, unit, loop, false);

    if (first->kind == STMT_IF && first->branch.then.items[0] == loop)
        region_assume(region, first->branch.condition);
    return region;
}

Region *region_of_text(const Test *test, const char *text)
{
    const Program *program =
        parse_text(test, strstr(text, "END\n") ? "case.f90" : "case.loop", text);

    return region_of_first_loop(test->arena, facts_new(test->arena, program),
                                program->units->pdata[0]);
}
