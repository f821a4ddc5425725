/* Puts the statements of type definitions, enumerations, interface blocks, WHERE and FORALL
 * constructs and contained procedures into the body of the statement that opens them. */
#include "frontend/nesting.h"

/* Every later stage recurses on bodies. Each ELSEWHERE is one deeper. */
enum { DEEPEST_BODY = 200 };

typedef struct {
    StatementKind opener, closer;
    const char *keyword;
    StatementKind members[5]; /* ends with STATEMENT_UNKNOWN */
} Bracket;

static const Bracket brackets[] = {
    {STATEMENT_TYPE,
     STATEMENT_END_TYPE,
     "TYPE",
     {STATEMENT_DECLARATION, STATEMENT_SEQUENCE, STATEMENT_ACCESS}},
    {STATEMENT_ENUM, STATEMENT_END_ENUM, "ENUM", {STATEMENT_ENUMERATOR}},
    {STATEMENT_INTERFACE,
     STATEMENT_END_INTERFACE,
     "INTERFACE",
     {STATEMENT_SUBROUTINE, STATEMENT_FUNCTION, STATEMENT_SPECIFICS}},
    {STATEMENT_WHERE,
     STATEMENT_END_WHERE,
     "WHERE",
     {STATEMENT_ASSIGNMENT, STATEMENT_WHERE, STATEMENT_ELSEWHERE}},
    {STATEMENT_FORALL,
     STATEMENT_END_FORALL,
     "FORALL",
     {STATEMENT_ASSIGNMENT, STATEMENT_POINTER_ASSIGNMENT, STATEMENT_WHERE, STATEMENT_FORALL}},
    {STATEMENT_CONTAINS, STATEMENT_END, "CONTAINS", {STATEMENT_SUBROUTINE, STATEMENT_FUNCTION}},
};

static const Bracket *bracket_of(const Statement *opener)
{
    for (size_t i = 0; opener && i < G_N_ELEMENTS(brackets); i++)
        if (brackets[i].opener == opener->kind)
            return &brackets[i];
    return NULL;
}

static bool is_member(const Bracket *bracket, StatementKind kind)
{
    const StatementKind *member = bracket->members;

    while (*member != kind && *member != STATEMENT_UNKNOWN)
        member++;
    return *member == kind;
}

bool statement_is_heading(const Statement *statement)
{
    return statement->kind >= STATEMENT_PROGRAM && statement->kind <= STATEMENT_FUNCTION;
}

bool statement_is_specification(const Statement *statement)
{
    return statement->kind >= STATEMENT_USE && statement->kind <= STATEMENT_EQUIVALENCE;
}

Nesting nesting_new(Arena *arena, Diagnostics *diagnostics)
{
    return (Nesting){arena, diagnostics, arena_list(arena), arena_list(arena),
                     .refusals = arena_list(arena)};
}

static Statement *innermost(const Nesting *nesting)
{
    return nesting->open->len > 0 ? nesting->open->pdata[nesting->open->len - 1] : NULL;
}

static void close_innermost(Nesting *nesting)
{
    g_ptr_array_remove_index(nesting->open, nesting->open->len - 1);
}

Position nesting_position(const Nesting *nesting)
{
    const Bracket *bracket = bracket_of(innermost(nesting));

    if (nesting->statements->len == 0)
        return BETWEEN_UNITS;
    return bracket && is_member(bracket, STATEMENT_FUNCTION) ? BETWEEN_PROCEDURES : WITHIN_UNIT;
}

void nesting_report_open(Nesting *nesting, Span where, const char *what)
{
    const Statement *open = innermost(nesting);
    const Bracket *bracket = bracket_of(open);

    nesting->malformed |= open != NULL;
    if (open && bracket && bracket->closer != STATEMENT_END) {
        diagnose_error(nesting->diagnostics, where, "the %s on line %d has no END %s before %s",
                       bracket->keyword, span_line(open->span), bracket->keyword, what);
        return;
    }
    if (!open || bracket)
        open = nesting->open->len > 1 ? nesting->open->pdata[nesting->open->len - 2]
                                      : nesting->statements->pdata[0];
    diagnose_error(nesting->diagnostics, where,
                   "the unit that starts on line %d has no END before %s", span_line(open->span),
                   what);
}

static void note_refusal(Nesting *nesting, const Statement *statement, const char *refusal)
{
    if (g_ptr_array_find_with_equal_func(nesting->refusals, refusal, g_str_equal, NULL))
        return;
    g_ptr_array_add(nesting->refusals, (void *)refusal);
    diagnose_error(nesting->diagnostics, statement->span, "%s are not supported", refusal);
}

/* Only the first is reported, since the rest mostly follow from it. */
static void misplace(Nesting *nesting, const Statement *statement, const char *reason)
{
    if (!nesting->malformed && !statement->broken && nesting->refusals->len == 0)
        diagnose_error(nesting->diagnostics, statement->span, "this %s statement %s",
                       statement->keyword, reason);
    nesting->malformed = true;
}

static void add_member(Nesting *nesting, Statement *statement)
{
    Statement *open = innermost(nesting);

    if (open && statement->kind == STATEMENT_ELSEWHERE)
        open->depth++;
    statement->depth = open ? open->depth + 1 : 1;
    if (!open || open->depth <= DEEPEST_BODY)
        g_ptr_array_add(open ? open->body : nesting->statements, statement);
    else if (!nesting->malformed)
        misplace(nesting, statement,
                 arena_printf(nesting->arena,
                              "lies more than %d deep in WHERE, ELSEWHERE, FORALL or INTERFACE",
                              DEEPEST_BODY));
    if (statement->kind == STATEMENT_END && open)
        close_innermost(nesting);
    else if (statement->kind == STATEMENT_END)
        nesting->ended = true;
    if (statement->body || !(bracket_of(statement) || statement->kind == STATEMENT_BLOCK ||
                             (open && statement_is_heading(statement))))
        return;
    statement->body = arena_list(nesting->arena);
    if (statement_is_heading(statement))
        g_ptr_array_add(statement->body, statement);
    g_ptr_array_add(nesting->open, statement);
}

static void close_bracket(Nesting *nesting, const Statement *closer)
{
    const Statement *opener = innermost(nesting);
    const char *name = opener->name ? opener->name->text : opener->construct;

    if (closer->name && !opener->broken && g_strcmp0(closer->name->text, name) != 0)
        diagnose_error(nesting->diagnostics, closer->name->span,
                       "%s is not the name of the %s on line %d", closer->name->text,
                       opener->keyword, span_line(opener->span));
    close_innermost(nesting);
}

void nesting_add(Nesting *nesting, Statement *statement)
{
    if (innermost(nesting) && innermost(nesting)->kind == STATEMENT_BLOCK &&
        !statement_is_specification(statement))
        close_innermost(nesting);

    const Statement *open = innermost(nesting);
    const Bracket *bracket = bracket_of(open);
    StatementKind kind = statement->kind;

    if (statement->refusal && !(statement->broken && kind == STATEMENT_UNSUPPORTED))
        note_refusal(nesting, statement, statement->refusal);
    nesting->malformed |= bracket && statement->broken;
    if (bracket && kind == STATEMENT_END) {
        if (open->kind != STATEMENT_CONTAINS && !open->broken)
            nesting_report_open(nesting, statement->span, "this END");
        close_innermost(nesting);
        nesting_add(nesting, statement);
    } else if (bracket && kind == bracket->closer) {
        close_bracket(nesting, statement);
    } else if (bracket && open->kind == STATEMENT_TYPE &&
               (kind == STATEMENT_CONTAINS || kind == STATEMENT_PROCEDURE)) {
        note_refusal(nesting, statement,
                     kind == STATEMENT_CONTAINS ? "type-bound procedures" : "procedure pointers");
    } else if (bracket && !is_member(bracket, kind)) {
        misplace(nesting, statement,
                 arena_printf(nesting->arena, "cannot stand after the %s on line %d",
                              bracket->keyword, span_line(open->span)));
    } else if (!bracket && kind >= STATEMENT_SEQUENCE && kind <= STATEMENT_END_FORALL) {
        misplace(nesting, statement, "has no opening statement before it");
        add_member(nesting, statement);
    } else {
        add_member(nesting, statement);
    }
}
