/* Reads an OpenMP directive by two tables: of directives, and of the clauses that each takes. */
#include "frontend/semantics/openmp/clauses.h"

#include "frontend/semantics/reference.h"

#include <string.h>

/* A name stands before any that it starts with. */
static const struct {
    const char *name;
    Words words;
} directives[] = {
    {"PARALLEL DO SIMD", WORD_PARALLEL | WORD_DO | WORD_SIMD},
    {"PARALLEL DO", WORD_PARALLEL | WORD_DO},
    {"PARALLEL SECTIONS", WORD_PARALLEL | WORD_SECTIONS},
    {"PARALLEL WORKSHARE", WORD_PARALLEL | WORD_WORKSHARE},
    {"PARALLEL", WORD_PARALLEL},
    {"DO SIMD", WORD_DO | WORD_SIMD},
    {"DO", WORD_DO},
    {"SIMD", WORD_SIMD},
    {"SECTIONS", WORD_SECTIONS},
    {"SECTION", WORD_SECTION},
    {"WORKSHARE", WORD_WORKSHARE},
    {"SINGLE", WORD_SINGLE},
    {"MASTER", WORD_MASTER},
    {"CRITICAL", WORD_CRITICAL},
    {"ORDERED", WORD_ORDERED},
    {"ATOMIC", WORD_ATOMIC},
    {"BARRIER", WORD_BARRIER},
    {"FLUSH", WORD_FLUSH},
    {"THREADPRIVATE", WORD_THREADPRIVATE},
    {"DECLARE SIMD", WORD_HINT},
};

enum {
    WHOLE = 1 << TYPE_INTEGER,
    ORDERABLE = WHOLE | 1 << TYPE_REAL,
    NUMERIC = ORDERABLE | 1 << TYPE_COMPLEX,
    TRUTHS = 1 << TYPE_LOGICAL,
};

/* The threads' differences are added, like their sums. */
static const Reducer reducers[] = {
    {"+", NUMERIC, IDENTITY_ZERO, .op = OP_ADD},
    {"-", NUMERIC, IDENTITY_ZERO, .op = OP_ADD},
    {"*", NUMERIC, IDENTITY_ONE, .op = OP_MULTIPLY},
    {".AND.", TRUTHS, IDENTITY_ONE, .op = OP_AND},
    {".OR.", TRUTHS, IDENTITY_ZERO, .op = OP_OR},
    {".EQV.", TRUTHS, IDENTITY_ONE, .op = OP_EQV},
    {".NEQV.", TRUTHS, IDENTITY_ZERO, .op = OP_NEQV},
    {"MAX", ORDERABLE, IDENTITY_LEAST, true, .intrinsic = INTRINSIC_MAX},
    {"MIN", ORDERABLE, IDENTITY_MOST, true, .intrinsic = INTRINSIC_MIN},
    {"IAND", WHOLE, IDENTITY_ALL_BITS, true, .intrinsic = INTRINSIC_IAND},
    {"IOR", WHOLE, IDENTITY_ZERO, true, .intrinsic = INTRINSIC_IOR},
    {"IEOR", WHOLE, IDENTITY_ZERO, true, .intrinsic = INTRINSIC_IEOR},
};

/* ---- Variables ---- */

const Listed *clauses_find(const Clauses *clauses, const Symbol *variable)
{
    for (guint i = 0; i < clauses->variables->len; i++) {
        const Listed *listed = clauses->variables->pdata[i];

        if (&listed->name->symbol == variable)
            return listed;
    }
    return NULL;
}

static void add_variable(Scope *scope, Clauses *clauses, Listed listed)
{
    const Symbol *symbol = &listed.name->symbol;
    Listed *earlier = (Listed *)clauses_find(clauses, symbol);

    if (listed.reducer && !(listed.reducer->types >> symbol->type.base & 1))
        fail(scope, listed.span, "a reduction by %s cannot take the type of %s",
             listed.reducer->spelling, symbol->name);
    if (earlier && (earlier->role | listed.role) != (ROLE_FIRST | ROLE_LAST))
        fail(scope, listed.span, "this directive names %s twice", symbol->name);
    if (earlier)
        earlier->role |= listed.role;
    else
        g_ptr_array_add(clauses->variables, arena_copy(scope->scratch, &listed, sizeof listed));
}

static void add_common(Scope *scope, Clauses *clauses, const Syntax *name, Role role)
{
    for (guint i = 0; i < scope->unit->storages->len; i++) {
        const Storage *storage = scope->unit->storages->pdata[i];

        if (g_strcmp0(storage->common, name->text) != 0)
            continue;
        for (guint k = 0; k < storage->members->len; k++) {
            const Symbol *member = storage->members->pdata[k];

            add_variable(scope, clauses,
                         (Listed){name_of(member), member->name, name->span, .role = role});
        }
        return;
    }
    fail(scope, name->span, "this unit has no COMMON block /%s/", name->text);
}

/* From after the opening parenthesis. Old programs list PARAMETERs as SHARED, to no effect. */
static void read_variables(Cursor *cursor, Clauses *clauses, Role role, const Reducer *reducer)
{
    Scope *scope = cursor->scope;

    do {
        bool is_common = !reducer && cursor_accept(cursor, "/");
        const Syntax *name = cursor_name(cursor);

        if (is_common) {
            cursor_expect(cursor, "/");
            add_common(scope, clauses, name, role);
            continue;
        }
        const Symbol *symbol = resolve_name(scope, name)->symbol;

        if (symbol->kind == SYMBOL_VARIABLE)
            add_variable(scope, clauses,
                         (Listed){name_of(symbol), name->text, name->span, role, reducer, NULL});
        else if (!(role & (ROLE_SHARED | ROLE_FIRST)))
            fail(scope, name->span, "%s is not a variable", name->text);
    } while (cursor_accept(cursor, ","));
    cursor_expect(cursor, ")");
}

/* ---- Clauses. Each reader starts after the clause's name. ---- */

typedef void ClauseReader(Cursor *cursor, Clauses *clauses, size_t detail);

static void read_list(Cursor *cursor, Clauses *clauses, size_t role)
{
    cursor_expect(cursor, "(");
    read_variables(cursor, clauses, (Role)role, NULL);
}

static void read_reduction(Cursor *cursor, Clauses *clauses, G_GNUC_UNUSED size_t detail)
{
    cursor_expect(cursor, "(");
    for (size_t i = 0; i < G_N_ELEMENTS(reducers); i++)
        if (cursor_accept(cursor,
                          arena_printf(cursor->scope->scratch, "%s:", reducers[i].spelling))) {
            read_variables(cursor, clauses, ROLE_REDUCTION, &reducers[i]);
            return;
        }
    refuse(cursor->scope, cursor_span(cursor),
           "reductions other than by an intrinsic operator, MAX, MIN, IAND, IOR or IEOR");
}

static void read_flag(G_GNUC_UNUSED Cursor *cursor, Clauses *clauses, size_t offset)
{
    G_STRUCT_MEMBER(bool, clauses, offset) = true;
}

static void read_value(Cursor *cursor, Clauses *clauses, size_t offset)
{
    const Syntax *value = cursor_arguments(cursor);

    if (value->next)
        fail(cursor->scope, value->next->span, "this clause takes one expression");
    G_STRUCT_MEMBER(const Syntax *, clauses, offset) = value;
}

/* `choices` ends with NULL. */
static const char *chosen(Scope *scope, const Syntax *word, const char *const *choices)
{
    for (const char *const *choice = choices; word->kind == SYNTAX_NAME && *choice; choice++)
        if (g_ascii_strcasecmp(word->text, *choice) == 0)
            return *choice;
    fail(scope, word->span, "only these are supported here: %s",
         (char *)arena_own(scope->scratch, g_strjoinv(", ", (char **)choices), g_free));
}

static void read_default(Cursor *cursor, Clauses *clauses, G_GNUC_UNUSED size_t detail)
{
    static const char *const choices[] = {"private", "shared", "none", NULL};

    clauses->default_private = chosen(cursor->scope, cursor_arguments(cursor), choices) == *choices;
}

static void read_schedule(Cursor *cursor, Clauses *clauses, G_GNUC_UNUSED size_t detail)
{
    static const char *const choices[] = {"static", "dynamic", "guided", "runtime", "auto", NULL};
    const Syntax *kind = cursor_arguments(cursor);

    clauses->schedule = chosen(cursor->scope, kind, choices);
    clauses->chunk = kind->next;
}

static void read_affinity(Cursor *cursor, Clauses *clauses, G_GNUC_UNUSED size_t detail)
{
    static const char *const choices[] = {"master", "close", "spread", NULL};

    clauses->affinity = chosen(cursor->scope, cursor_arguments(cursor), choices);
}

/* For what only advises the compiler, or says what it does anyway. */
static void pass_over(Cursor *cursor, G_GNUC_UNUSED Clauses *clauses, G_GNUC_UNUSED size_t detail)
{
    if (cursor_peek(cursor) == '(')
        cursor_arguments(cursor);
}

static void read_safe_length(Cursor *cursor, Clauses *clauses, G_GNUC_UNUSED size_t detail)
{
    cursor_arguments(cursor);
    clauses->short_vectors = true;
}

enum { SHARING = WORD_DO | WORD_SECTIONS, COPYING = SHARING | WORD_PARALLEL };

static const struct {
    const char *name;
    unsigned words; /* the directives that take it */
    ClauseReader *read;
    size_t detail;
} known_clauses[] = {
    {"SHARED", WORD_PARALLEL, read_list, ROLE_SHARED},
    {"PRIVATE", COPYING | WORD_SINGLE | WORD_SIMD, read_list, ROLE_PRIVATE},
    {"FIRSTPRIVATE", COPYING | WORD_SINGLE, read_list, ROLE_FIRST},
    {"LASTPRIVATE", SHARING | WORD_SIMD, read_list, ROLE_LAST},
    {"COPYIN", WORD_PARALLEL, read_list, ROLE_COPYIN},
    {"REDUCTION", COPYING | WORD_SIMD, read_reduction, 0},
    {"DEFAULT", WORD_PARALLEL, read_default, 0},
    {"IF", WORD_PARALLEL, read_value, offsetof(Clauses, condition)},
    {"NUM_THREADS", WORD_PARALLEL, read_value, offsetof(Clauses, threads)},
    {"PROC_BIND", WORD_PARALLEL, read_affinity, 0},
    {"SCHEDULE", WORD_DO, read_schedule, 0},
    {"COLLAPSE", WORD_DO | WORD_SIMD, read_value, offsetof(Clauses, collapse)},
    {"ORDERED", WORD_DO, read_flag, offsetof(Clauses, ordered)},
    {"NOWAIT", SHARING | WORD_SINGLE | WORD_WORKSHARE, read_flag, offsetof(Clauses, nowait)},
    {"SAFELEN", WORD_SIMD, read_safe_length, 0},
    {"SIMDLEN", WORD_SIMD, pass_over, 0},
    {"ALIGNED", WORD_SIMD, pass_over, 0},
    {"READ", WORD_ATOMIC, read_flag, offsetof(Clauses, reads)},
    {"CAPTURE", WORD_ATOMIC, read_flag, offsetof(Clauses, captures)},
    {"WRITE", WORD_ATOMIC, pass_over, 0},
    {"UPDATE", WORD_ATOMIC, pass_over, 0},
    {"SEQ_CST", WORD_ATOMIC, pass_over, 0},
};

static void read_clause(Cursor *cursor, Clauses *clauses)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_clauses); i++) {
        bool fits = (known_clauses[i].words & clauses->words) &&
                    (!clauses->is_end || strcmp(known_clauses[i].name, "NOWAIT") == 0);

        if (fits && cursor_accept(cursor, known_clauses[i].name)) {
            known_clauses[i].read(cursor, clauses, known_clauses[i].detail);
            return;
        }
    }
    const Syntax *name = cursor_name(cursor);

    fail(cursor->scope, name->span, "the clause %s is not supported on the OpenMP directive %s%s",
         name->text, clauses->is_end ? "END " : "", clauses->name);
}

/* ---- Directives ---- */

static void read_name(Cursor *cursor, Clauses *clauses)
{
    clauses->is_end = cursor_accept(cursor, "END");
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
        if (cursor_accept(cursor, directives[i].name)) {
            clauses->name = directives[i].name;
            clauses->words = directives[i].words;
            return;
        }
    const Syntax *name = cursor_name(cursor);

    fail(cursor->scope, name->span, "the OpenMP directive %s is not supported", name->text);
}

Clauses clauses_of(Scope *scope, const Directive *directive)
{
    Cursor cursor = {scope, directive, 0};
    Clauses clauses = {.span = directive->source.span, .variables = arena_list(scope->scratch)};

    read_name(&cursor, &clauses);
    if (clauses.words == WORD_HINT)
        return clauses;
    if (clauses.words == WORD_THREADPRIVATE)
        read_list(&cursor, &clauses, ROLE_PRIVATE);
    if (clauses.words == WORD_FLUSH)
        pass_over(&cursor, &clauses, 0);
    if (clauses.words == WORD_CRITICAL && cursor_accept(&cursor, "(")) {
        clauses.lock =
            arena_own(scope->scratch, g_ascii_strdown(cursor_name(&cursor)->text, -1), g_free);
        cursor_expect(&cursor, ")");
    }
    while (cursor_accept(&cursor, ",") || !cursor_at_end(&cursor))
        read_clause(&cursor, &clauses);
    return clauses;
}
