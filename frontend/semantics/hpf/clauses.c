/* A directive names one entity after its first word, or has attributes and then `::` and a list:
 *
 *     DISTRIBUTE A(BLOCK) ONTO P             TEMPLATE, DISTRIBUTE (BLOCK), DIMENSION(N) :: S, T
 *     ALIGN A(I) WITH T(I+1)                 ALIGN (I) WITH T(I+1) :: A, B */
#include "frontend/semantics/hpf/clauses.h"

#include <string.h>

static const Syntax *optional_list(Cursor *cursor)
{
    return cursor_peek(cursor) == '(' ? cursor_arguments(cursor) : NULL;
}

static Syntax *read_entities(Cursor *cursor)
{
    Syntax *entity = cursor_name(cursor);

    entity->first = (Syntax *)optional_list(cursor);
    for (Syntax *last = entity; cursor_accept(cursor, ","); last = last->next) {
        last->next = cursor_name(cursor);
        last->next->first = (Syntax *)optional_list(cursor);
    }
    return entity;
}

/* A star before a mapping asserts that the argument has it already. It is checked either way. */
static void read_distribution(Cursor *cursor, MappingClauses *clauses)
{
    bool starred = cursor_accept(cursor, "*");

    clauses->distributes = true;
    clauses->formats = optional_list(cursor);
    clauses->inherit |= starred && !clauses->formats;
    if (!cursor_accept(cursor, "ONTO")) {
        if (!starred && !clauses->formats)
            fail(cursor->scope, cursor_span(cursor), "expected formats here, such as (BLOCK, *)");
    } else if (!cursor_accept(cursor, "*") || g_ascii_isalpha(cursor_peek(cursor))) {
        clauses->onto = cursor_name(cursor);
        if (cursor_peek(cursor) == '(')
            refuse(cursor->scope, cursor_span(cursor), "sections of PROCESSORS");
    }
}

static void read_alignment(Cursor *cursor, MappingClauses *clauses)
{
    clauses->sources = optional_list(cursor);
    cursor_expect(cursor, "WITH");
    cursor_accept(cursor, "*");
    clauses->target = cursor_name(cursor);
    clauses->subscripts = optional_list(cursor);
}

/* With `alone`, the entity may follow the word. */
static void read_attribute(Cursor *cursor, MappingClauses *clauses, bool alone)
{
    bool distributes = cursor_accept(cursor, "DISTRIBUTE") || cursor_accept(cursor, "REDISTRIBUTE");

    if (distributes || cursor_accept(cursor, "ALIGN") || cursor_accept(cursor, "REALIGN")) {
        if (alone)
            clauses->entities = cursor_name(cursor);
        (distributes ? read_distribution : read_alignment)(cursor, clauses);
    } else if (cursor_accept(cursor, "TEMPLATE")) {
        clauses->is_template = true;
    } else if (cursor_accept(cursor, "PROCESSORS")) {
        clauses->is_processors = true;
    } else if (cursor_accept(cursor, "DYNAMIC")) {
        clauses->dynamic = true;
    } else if (cursor_accept(cursor, "INHERIT")) {
        clauses->inherit = true;
    } else if (cursor_accept(cursor, "DIMENSION")) {
        clauses->shape = optional_list(cursor);
    } else if (cursor_accept(cursor, "SHADOW")) { /* a halo is as wide as it has to be */
        optional_list(cursor);
    } else {
        const Syntax *word = cursor_name(cursor);

        fail(cursor->scope, word->span, "the HPF directive %s is not supported", word->text);
    }
}

static bool has_outer_colons(const char *text)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth == 0 && g_str_has_prefix(text, "::"))
            return true;
    }
    return false;
}

MappingClauses read_mapping_clauses(Cursor *cursor)
{
    const SourceStatement *source = &cursor->directive->source;
    MappingClauses clauses = {.span = source->span};
    bool alone = !has_outer_colons(source->text);

    do
        read_attribute(cursor, &clauses, alone);
    while (!alone && cursor_accept(cursor, ","));
    if (!alone)
        cursor_expect(cursor, "::");
    if (!clauses.entities)
        clauses.entities = read_entities(cursor);
    cursor_expect_end(cursor);
    return clauses;
}
