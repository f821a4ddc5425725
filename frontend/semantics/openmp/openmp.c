/* A directive notes where in its block it stands. When its construct ends, the statements that
 * have been added since are taken out of the block and put back within a STMT_OPENMP. */
#include "frontend/semantics/openmp/openmp.h"

#include "frontend/branch.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/openmp/atomic.h"
#include "frontend/semantics/openmp/data.h"
#include "frontend/semantics/openmp/sharing.h"
#include "frontend/walk.h"

typedef struct {
    Clauses clauses;
    const Construct *construct; /* the innermost around the directive */
    Block *block;
    int start;        /* of its statements in the block */
    guint first_name; /* of those made within it */
    const Expr *condition, *threads;
    DataCode code;
    GArray *sections; /* of Block: those that have ended */
    bool begun;       /* it has the statement to which alone it applies */
} Open;

struct OpenMpReader {
    Body *body;
    Scope *scope;
    GPtrArray *open;            /* of Open, outermost first */
    const Directive *directive; /* the next to be read */
    const Statement *next;
    bool any, failed; /* after an error, ends and beginnings can no longer be matched */
};

OpenMpReader *openmp_reader_new(Body *body)
{
    OpenMpReader *reader = NEW(body->scope->scratch, OpenMpReader);

    *reader = (OpenMpReader){body, body->scope, .open = arena_list(body->scope->scratch)};
    return reader;
}

static Open *innermost(const OpenMpReader *reader)
{
    return reader->open->len > 0 ? reader->open->pdata[reader->open->len - 1] : NULL;
}

static bool takes_loop(const Clauses *clauses)
{
    return clauses->words & (WORD_DO | WORD_SIMD);
}

static bool needs_no_end(const Clauses *clauses)
{
    return takes_loop(clauses) || (clauses->words == WORD_ATOMIC && !clauses->captures);
}

/* ---- Building ---- */

static Stmt *construct_of(Arena *arena, OpenMpKind kind, Span span, Block body)
{
    Stmt *stmt = stmt_openmp(arena, kind, body);

    stmt->span = span;
    return stmt;
}

static void add_construct(Arena *arena, Block *block, OpenMpKind kind, Span span,
                          const char *clauses, Block body)
{
    Stmt *stmt = construct_of(arena, kind, span, body);

    stmt->openmp->clauses = clauses;
    block_add(arena, block, stmt);
}

static Block take_statements(Arena *arena, const Open *open)
{
    Block taken = NO_STATEMENTS;

    block_append(arena, &taken, block_slice(*open->block, open->start, open->block->count));
    open->block->count = open->start;
    return taken;
}

/* The loop comes after whatever its bounds have hoisted. */
static int place_of_loop(Scope *scope, Block statements)
{
    int place = statements.count - 1;

    while (place >= 0 && statements.items[place]->kind != STMT_DO)
        place--;
    if (place < 0)
        abandon(scope);
    return place;
}

/* The directive vouches for a loop's order only where each lane would need nothing of its own. */
static void vouch_for_vectors(Scope *scope, const Clauses *clauses, Block statements)
{
    const GPtrArray *loops =
        collapsed_loops(scope, clauses, statements.items[place_of_loop(scope, statements)]);
    bool plain = !clauses->short_vectors;

    for (guint i = 0; i < clauses->variables->len; i++) {
        const Listed *listed = clauses->variables->pdata[i];

        plain &= listed->role == ROLE_SHARED || listed->name->symbol.rank == 0;
    }
    ((Stmt *)loops->pdata[loops->len - 1])->loop.independent |= plain;
}

/* DO, SECTIONS, SINGLE or WORKSHARE, which one thread carries out. */
static Block shared_work(Scope *scope, Open *open, Block statements, bool waits)
{
    Arena *arena = scope->arena;
    const Clauses *clauses = &open->clauses;
    bool single = !(clauses->words & (WORD_DO | WORD_SECTIONS));
    Stmt *stmt = construct_of(arena, single ? OPENMP_SINGLE : OPENMP_DO, clauses->span,
                              single ? statements : NO_STATEMENTS);
    Block block = NO_STATEMENTS, after = NO_STATEMENTS;

    if (!(clauses->words & WORD_PARALLEL))
        stmt->openmp->privates = data_privates(scope, clauses);
    if (clauses->words & WORD_DO) {
        int place = place_of_loop(scope, statements);

        block_append(arena, &block, block_slice(statements, 0, place));
        block_append(
            arena, &block,
            share_loop(scope, clauses, statements.items[place], open->code.last, stmt->openmp));
        after = block_slice(statements, place + 1, statements.count);
    } else if (clauses->words & WORD_SECTIONS) {
        g_array_append_val(open->sections, statements);
        share_sections(scope, open->sections, open->code.last, stmt->openmp);
    }
    if (!waits)
        stmt->openmp->clauses =
            arena_printf(arena, "%s%snowait", stmt->openmp->clauses, single ? "" : " ");
    block_add(arena, &block, stmt);
    block_append(arena, &block, after);
    return block;
}

/* No thread may store a last value while another has yet to copy the original. */
static bool races_with_copying(const Clauses *clauses)
{
    for (guint i = 0; i < clauses->variables->len; i++)
        if (((const Listed *)clauses->variables->pdata[i])->role == (ROLE_FIRST | ROLE_LAST))
            return true;
    return false;
}

static Block with_data(Scope *scope, Open *open, Block statements)
{
    Arena *arena = scope->arena;
    const Clauses *clauses = &open->clauses;
    bool waits = !clauses->nowait && !(clauses->words & WORD_PARALLEL);
    bool combines = open->code.combine.count > 0;
    Block block = open->code.start;

    if (races_with_copying(clauses))
        add_construct(arena, &block, OPENMP_BARRIER, clauses->span, "", NO_STATEMENTS);
    block_append(arena, &block,
                 clauses->words == WORD_PARALLEL
                     ? statements
                     : shared_work(scope, open, statements, waits && !combines));
    if (combines)
        add_construct(arena, &block, OPENMP_CRITICAL, clauses->span, "(doall_reduction)",
                      open->code.combine);
    block_append(arena, &block, open->code.finish);
    if (combines && waits)
        add_construct(arena, &block, OPENMP_BARRIER, clauses->span, "", NO_STATEMENTS);
    return block;
}

static Stmt *parallel_region(Scope *scope, const Open *open, Block body)
{
    const Clauses *clauses = &open->clauses;
    Stmt *stmt = construct_of(scope->arena, OPENMP_PARALLEL, clauses->span, body);
    OpenMp *region = stmt->openmp;

    if (clauses->affinity)
        region->clauses = arena_printf(scope->arena, "proc_bind(%s)", clauses->affinity);
    region->condition = open->condition;
    region->count = open->threads;
    region->privates = data_privates(scope, clauses);
    data_add_implied(scope, clauses, open->first_name, region);
    return stmt;
}

/* Array statements on threads are what the planner makes anyway, if it is left to choose how many.
 */
static bool is_left_to_planner(const Clauses *clauses)
{
    bool all_shared = !clauses->default_private;

    for (guint i = 0; i < clauses->variables->len; i++)
        all_shared &= ((const Listed *)clauses->variables->pdata[i])->role == ROLE_SHARED;
    return clauses->words == WORD_SIMD || (clauses->words == (WORD_PARALLEL | WORD_WORKSHARE) &&
                                           all_shared && !clauses->threads && !clauses->condition);
}

static void close_construct(OpenMpReader *reader)
{
    Scope *scope = reader->scope;
    Arena *arena = scope->arena;
    Open *open = g_ptr_array_steal_index(reader->open, reader->open->len - 1);
    const Clauses *clauses = &open->clauses;
    Block statements = take_statements(arena, open), *block = open->block;

    data_close(scope, clauses);
    if (clauses->words & WORD_SIMD)
        vouch_for_vectors(scope, clauses, statements);
    if (is_left_to_planner(clauses)) {
        block_append(arena, block, statements);
    } else if (clauses->words == WORD_ATOMIC) {
        Stmt *stmt = construct_of(arena, OPENMP_ATOMIC, clauses->span, NO_STATEMENTS);

        block_append(arena, block, atomic_gather(scope, clauses, statements, stmt->openmp));
        block_add(arena, block, stmt);
    } else if (clauses->words == WORD_CRITICAL) {
        add_construct(arena, block, OPENMP_CRITICAL, clauses->span,
                      clauses->lock ? arena_printf(arena, "(%s)", clauses->lock) : "", statements);
    } else if (clauses->words & (WORD_MASTER | WORD_ORDERED)) {
        add_construct(arena, block, clauses->words == WORD_MASTER ? OPENMP_MASTER : OPENMP_ORDERED,
                      clauses->span, "", statements);
    } else if (clauses->words & WORD_PARALLEL) {
        block_add(arena, block, parallel_region(scope, open, with_data(scope, open, statements)));
    } else {
        block_append(arena, block, with_data(scope, open, statements));
    }
}

/* ---- Directives ---- */

/* OpenMP forbids these, since some threads would wait for ever. */
static void check_nesting(const OpenMpReader *reader, const Clauses *clauses)
{
    const Open *around = innermost(reader);
    Words team = WORD_DO | WORD_SECTIONS | WORD_WORKSHARE | WORD_SINGLE;

    if (around && !around->begun && needs_no_end(&around->clauses))
        fail(reader->scope, around->clauses.span,
             "no directive can come between this one and its statement");
    if (!around || (clauses->words & WORD_PARALLEL))
        return;

    Words outer = around->clauses.words;

    if ((outer & WORD_ATOMIC) ||
        ((clauses->words & (team | WORD_BARRIER)) && outer != WORD_PARALLEL) ||
        (clauses->words == WORD_MASTER && (outer & team)) ||
        (clauses->words == WORD_ORDERED && !around->clauses.ordered))
        fail(reader->scope, clauses->span, "%s cannot stand within the %s of line %d%s",
             clauses->name, around->clauses.name, span_line(around->clauses.span),
             clauses->words == WORD_ORDERED ? ", which has no ORDERED clause" : "");
}

static void open_construct(OpenMpReader *reader, Clauses clauses)
{
    Scope *scope = reader->scope;
    const Construct *construct = reader->body->construct;
    Open *open = NEW(scope->scratch, Open);

    *open = (Open){clauses, construct, construct->block,
                   .sections = arena_array(scope->scratch, sizeof(Block))};
    if (clauses.condition)
        open->condition = resolve_typed(scope, clauses.condition, TYPE_LOGICAL, "IF");
    if (clauses.threads)
        open->threads = resolve_index(scope, clauses.threads, "NUM_THREADS");
    block_append(scope->arena, open->block, data_stage(scope, &clauses));
    open->start = open->block->count;
    open->first_name = scope->names->len;
    if (clauses.words != WORD_SIMD)
        open->code = data_open(scope, &clauses);
    g_ptr_array_add(reader->open, open);
}

/* The construct that the directive divides or ends. */
static Open *matching(const OpenMpReader *reader, const Clauses *clauses, Words words)
{
    Open *open = innermost(reader);
    const char *end = clauses->is_end ? "END " : "";

    if (!open)
        fail(reader->scope, clauses->span, "this %s%s belongs to no open directive", end,
             clauses->name);
    if (clauses->is_end ? open->clauses.words != words : !(open->clauses.words & words))
        fail(reader->scope, clauses->span, "this %s%s does not belong to the %s of line %d", end,
             clauses->name, open->clauses.name, span_line(open->clauses.span));
    if (open->block != reader->body->construct->block)
        fail(reader->scope, clauses->span,
             "this %s%s is not in the same block as its directive, on line %d", end, clauses->name,
             span_line(open->clauses.span));
    return open;
}

static void read_directive(OpenMpReader *reader, Clauses clauses)
{
    Scope *scope = reader->scope;
    Block *block = reader->body->construct->block;

    if (clauses.words == WORD_THREADPRIVATE) {
        mark_threadprivate(scope, &clauses);
    } else if (clauses.words == WORD_HINT) {
        return;
    } else if (!block || reader->next->kind < STATEMENT_END ||
               (reader->next->kind > STATEMENT_END && reader->next->kind < STATEMENT_ENTRY)) {
        fail(scope, clauses.span, "%s must stand among the executable statements", clauses.name);
    } else if (clauses.is_end) {
        matching(reader, &clauses, clauses.words)->clauses.nowait |= clauses.nowait;
        close_construct(reader);
    } else if (clauses.words == WORD_SECTION) {
        Open *open = matching(reader, &clauses, WORD_SECTIONS);
        Block section = take_statements(scope->arena, open);

        if (section.count > 0)
            g_array_append_val(open->sections, section);
    } else {
        check_nesting(reader, &clauses);
        if (clauses.words & (WORD_BARRIER | WORD_FLUSH))
            add_construct(scope->arena, block,
                          clauses.words == WORD_FLUSH ? OPENMP_FLUSH : OPENMP_BARRIER, clauses.span,
                          "", NO_STATEMENTS);
        else
            open_construct(reader, clauses);
    }
}

/* Whether the construct needs no END, and its statement has been read. */
static bool has_ended(const OpenMpReader *reader, const Open *open)
{
    if (!open || !open->begun)
        return false;
    for (const Construct *at = reader->body->construct; at; at = at->parent)
        if (at->parent == open->construct)
            return false;
    return true;
}

/* `end` is the directive that comes next, if that is an END; else NULL. True if it was the END of
 * one that was closed. */
static bool close_ended(OpenMpReader *reader, const Clauses *end)
{
    while (has_ended(reader, innermost(reader))) {
        Open *open = innermost(reader);
        bool own = end && end->words == open->clauses.words;

        open->clauses.nowait |= own && end->nowait;
        close_construct(reader);
        if (own)
            return true;
    }
    return false;
}

static bool ends_construct(Scope *scope, const Directive *directive)
{
    return cursor_accept(&(Cursor){scope, directive, 0}, "END");
}

static void begin_statement(const OpenMpReader *reader)
{
    Open *open = innermost(reader);
    const Statement *next = reader->next;

    if (!open || open->begun || !needs_no_end(&open->clauses))
        return;
    if (takes_loop(&open->clauses) ? next->kind != STATEMENT_DO || !next->name
                                   : next->kind != STATEMENT_ASSIGNMENT)
        fail(reader->scope, open->clauses.span, "%s must be followed by %s", open->clauses.name,
             takes_loop(&open->clauses) ? "a DO loop with a variable" : "an assignment");
    open->begun = true;
}

/* A directive's names are read once those of the construct before it mean what they did. */
static void read_step(Scope *scope, void *data)
{
    OpenMpReader *reader = data;

    for (const Directive *at = reader->next->directives; at; at = at->next) {
        if (at->sentinel != SENTINEL_OPENMP)
            continue;
        if (!ends_construct(scope, at))
            close_ended(reader, NULL);

        Clauses clauses = clauses_of(scope, at);

        reader->any = true;
        if (!clauses.is_end || !close_ended(reader, &clauses))
            read_directive(reader, clauses);
    }
    close_ended(reader, NULL);
    begin_statement(reader);
}

void openmp_read(OpenMpReader *reader, const Statement *next)
{
    int errors = reader->scope->diagnostics->errors;

    reader->next = next;
    if (reader->failed || (!next->directives && reader->open->len == 0))
        return;
    attempt(reader->scope, read_step, reader);
    reader->failed = reader->scope->diagnostics->errors > errors;
}

/* ---- Branches ---- */

typedef struct {
    Diagnostics *diagnostics;
    GHashTable *homes; /* from each label to the innermost construct around it */
    const Stmt *construct, *stmt;
    bool checking;
} Crossing;

static void report_crossing(const Crossing *crossing)
{
    diagnose_error(crossing->diagnostics, crossing->stmt->span,
                   "this branch enters or leaves an OpenMP construct");
}

static void check_label(int label, void *data)
{
    const Crossing *crossing = data;

    if (g_hash_table_lookup(crossing->homes, GINT_TO_POINTER(label)) != crossing->construct)
        report_crossing(crossing);
}

/* `loops` lie within the construct. If it shares out the first, no EXIT may leave that one. */
static void walk_branches(Crossing crossing, Block block, int loops, bool shared)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = crossing.stmt = block.items[i];
        bool leaves = stmt->kind == STMT_RETURN ||
                      (stmt->kind == STMT_EXIT && stmt->depth + shared >= loops) ||
                      (stmt->kind == STMT_CYCLE && stmt->depth >= loops);
        Crossing inner = crossing;

        if (stmt->label)
            g_hash_table_insert(crossing.homes, GINT_TO_POINTER(stmt->label),
                                (void *)crossing.construct);
        if (crossing.checking)
            stmt_walk_branches(stmt, check_label, &crossing);
        if (crossing.checking && crossing.construct && leaves)
            report_crossing(&crossing);
        if (stmt->kind == STMT_OPENMP) {
            inner.construct = stmt;
            walk_branches(inner, stmt->openmp->body, 0, openmp_shares_loop(stmt->openmp));
            continue;
        }
        for (int k = 0; stmt_block(stmt, k); k++)
            walk_branches(inner, *stmt_block(stmt, k), loops + stmt_is_loop(stmt), shared);
    }
}

void openmp_finish(OpenMpReader *reader)
{
    Scope *scope = reader->scope;
    const Open *open = innermost(reader);
    Crossing crossing = {scope->diagnostics, .homes = arena_map(scope->scratch)};

    if (open && !reader->failed)
        diagnose_error(scope->diagnostics, open->clauses.span, "this %s has no END %s",
                       open->clauses.name, open->clauses.name);
    if (!reader->any || scope_has_errors(scope))
        return;
    walk_branches(crossing, scope->unit->body, 0, false);
    crossing.checking = true;
    walk_branches(crossing, scope->unit->body, 0, false);
}
