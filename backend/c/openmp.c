/* Each construct becomes its pragma. A thread's own variables are declared in the construct's
 * block, so no pragma needs a data clause, whether they are arguments, in COMMON or on the heap. */
#include "backend/c/openmp.h"

#include "analysis/access.h"
#include "backend/c/declare.h"
#include "backend/c/expr.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/stmt.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

static void write_pragma(CWriter *writer, const char *name, const OpenMp *construct,
                         const char *more)
{
    c_line(writer, "#pragma omp %s%s%s%s", name, construct->clauses[0] ? " " : "",
           construct->clauses, more);
}

static void open_block(CWriter *writer, const GPtrArray *privates)
{
    c_open(writer, "%s", "");
    c_open_scope(writer, privates);
}

static void close_block(CWriter *writer)
{
    c_close_scope(writer);
    c_close(writer);
}

static void write_block(CWriter *writer, const char *name, const OpenMp *construct)
{
    write_pragma(writer, name, construct, "");
    open_block(writer, construct->privates);
    c_block(writer, construct->body);
    close_block(writer);
}

/* ---- PARALLEL and DO ---- */

/* An array in COMMON goes by a pointer, which each thread must take to its own block. */
static void rebind_threadprivate(const Access *access, void *writer)
{
    const Symbol *variable = symbol_root(access->variable);

    if (variable->threadprivate && variable->storage)
        c_bind_here(writer, variable, HOME_STORAGE);
}

static const char *clause(CWriter *writer, const char *name, const Expr *value)
{
    return value ? c_concat(writer, " ", name, " (", c_expr(writer, value), ")") : "";
}

/* What a transform has made within the region serves one loop of one thread. */
static void write_parallel(CWriter *writer, const OpenMp *region)
{
    GPtrArray *privates = arena_list(writer->arena);
    const GPtrArray *written = variables_written(writer->arena, region->body);
    const char *condition = clause(writer, "if", region->condition);

    list_include_all(privates, region->privates);
    for (guint i = 0; i < written->len; i++)
        if (!region->planned && ((const Symbol *)written->pdata[i])->temporary)
            list_include(privates, written->pdata[i]);
    write_pragma(writer, "parallel", region,
                 c_concat(writer, condition, clause(writer, "num_threads", region->count)));
    open_block(writer, privates);
    block_walk_accesses(region->body, rebind_threadprivate, writer);
    c_block(writer, region->body);
    close_block(writer);
}

static bool needs_declarations(const CWriter *writer, const GPtrArray *privates)
{
    for (guint i = 0; i < privates->len; i++)
        if (!c_is_loop_local(writer, privates->pdata[i]))
            return true;
    return false;
}

static void write_parts(CWriter *writer, const OpenMp *share)
{
    bool declares = needs_declarations(writer, share->privates);

    if (declares)
        open_block(writer, share->privates);

    const char *count = c_within(writer, c_code(writer, share->count), BINDS_SUM);
    const char *part = c_bind_here(writer, share->part, HOME_DECLARED)->name;

    write_pragma(writer, "for", share, "");
    c_open(writer, "for (%s %s = 0; %s < %s; %s++)", c_type(share->part->type), part, part, count,
           part);
    c_block(writer, share->body);
    c_close(writer);
    if (declares)
        close_block(writer);
}

/* ---- ATOMIC ---- */

/* X = X + Y and its kin, which C writes X += Y. */
static bool is_plain_update(CWriter *writer, const OpenMp *atomic)
{
    const Stmt *stmt = atomic->body.items[0];
    const Expr *value = expr_bare(stmt->assign.value);

    return atomic->body.count == 1 && atomic->location->type.base != TYPE_COMPLEX &&
           expr_equal(stmt->assign.target, atomic->location) &&
           c_updates_target(writer, atomic->location, value);
}

typedef struct {
    const Expr *location, *copy;
} Replacement;

static const Expr *replace_location(const Expr *expr, void *data)
{
    const Replacement *replacement = data;

    return expr_equal(expr, replacement->location) ? replacement->copy : NULL;
}

/* The statements work on a copy, until no other thread has come between. */
static void write_exchange(CWriter *writer, const OpenMp *atomic)
{
    const Expr *seen = c_hoist(writer, atomic->location, "seen");
    const Expr *copy = c_hoist(writer, seen, "updated");

    c_open(writer, "do");
    c_line(writer, "%s = %s;", c_target(writer, copy), c_expr(writer, seen));
    c_block(writer, block_copy(writer->arena, atomic->body, replace_location,
                               &(Replacement){atomic->location, copy}));
    c_close_with(writer, c_format(writer, " while (!REPLACED(%s, %s, %s));",
                                  c_target(writer, atomic->location), c_expr(writer, seen),
                                  c_expr(writer, copy)));
}

/* No instruction exchanges a double COMPLEX, so all atomic uses of those take one lock. */
static void write_atomic(CWriter *writer, const OpenMp *atomic)
{
    if (type_size(atomic->location->type) > (int64_t)sizeof(int64_t)) {
        write_block(writer, "critical (doall_atomic)", atomic);
    } else if (is_plain_update(writer, atomic)) {
        write_pragma(writer, "atomic seq_cst", atomic, "");
        c_block(writer, atomic->body);
    } else {
        write_exchange(writer, atomic);
    }
}

void c_openmp_statement(CWriter *writer, const OpenMp *construct)
{
    writer->threads = true;
    switch (construct->kind) {
    case OPENMP_PARALLEL:
        write_parallel(writer, construct);
        break;
    case OPENMP_DO:
        write_parts(writer, construct);
        break;
    case OPENMP_SINGLE:
        write_block(writer, "single", construct);
        break;
    case OPENMP_MASTER:
        write_block(writer, "master", construct);
        break;
    case OPENMP_CRITICAL:
        write_block(writer, "critical", construct);
        break;
    case OPENMP_ORDERED:
        write_block(writer, "ordered", construct);
        break;
    case OPENMP_ATOMIC:
        write_atomic(writer, construct);
        break;
    case OPENMP_BARRIER:
        write_pragma(writer, "barrier", construct, "");
        break;
    case OPENMP_FLUSH:
        write_pragma(writer, "flush", construct, "");
        break;
    }
}
