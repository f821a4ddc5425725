/* Array privatization, after Tu and Padua: a read is covered if, whatever the values of its
 * unknowns, some execution of a write to its element is sure to come before it in the same trip. */
#include "analysis/private.h"

#include "analysis/integer/solver.h"
#include "analysis/model/model.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"

enum { MOST_WRITES = 48 }; /* that are tried as the cover of one read */

typedef struct {
    const Model *model;
    Arena *arena;
    GPtrArray *references; /* to the array */
    GPtrArray *writes;     /* of Reference: the writes so far whose elements are known */
} Coverage;

static bool same_subscripts(Arena *arena, const Reference *a, const Reference *b)
{
    for (int i = 0; i < a->access.variable->rank; i++)
        if (formula_equal(arena, a->subscripts[i], b->subscripts[i]))
            return false;
    return true;
}

/* Where both arms of an IF store into one element, the IF does. */
static void add_write(Coverage *coverage, const Reference *write)
{
    const Scope *arm = write->scope;

    for (guint i = 0; arm->stmt->kind == STMT_IF && i < coverage->writes->len; i++) {
        const Reference *other = coverage->writes->pdata[i];

        if (other->scope != arm && other->scope->stmt == arm->stmt &&
            same_subscripts(coverage->arena, other, write)) {
            Reference *either = arena_copy(coverage->arena, write, sizeof *write);

            either->scope = arm->outer;
            g_ptr_array_remove_index(coverage->writes, i);
            add_write(coverage, either);
            return;
        }
    }
    g_ptr_array_add(coverage->writes, (void *)write);
}

/* Whether the statements of `scope` run for every point of its context, given that `base` runs. */
static bool is_sure(const Scope *scope, const Scope *base)
{
    for (; scope != base; scope = scope->outer)
        if (!scope->complete || scope->cut_short)
            return false;
    return true;
}

/* Holds for the primed executions of `write` that share the read's trip of `base`, if any of those
 * is sure to happen. What the constraints do not fix must be the same as for the read. */
static const Formula *executions(const Coverage *coverage, const Reference *write,
                                 const Scope *base)
{
    Arena *arena = coverage->arena;
    Support support = support_of(coverage->model, write);
    const Formula *formula = formula_primed(arena, domain_of(coverage->model, write));

    if (!is_sure(write->scope, base) || base->level == LEVEL_ERRATIC)
        return formula_false();
    for (guint i = 0; i < support.unknowns->len; i++) {
        Unknown unknown = GPOINTER_TO_INT(support.unknowns->pdata[i]);
        Meaning meaning = symbolic_meaning(coverage->model->symbolic, unknown);
        Linear value = linear_unknown(arena, unknown);

        if (meaning.level > base->depth && meaning.vague)
            return formula_false();
        if (meaning.level <= base->depth && !meaning.definition)
            formula = formula_and(arena, formula,
                                  formula_equal(arena, value, linear_primed(arena, value)));
    }
    return formula;
}

/* Holds where an execution of `write`, primed, stores the read's element earlier in the trip. */
static const Formula *stores_first(const Coverage *coverage, const Reference *write,
                                   const Reference *read, bool earlier_in_text)
{
    Arena *arena = coverage->arena;
    const Scope *common = scope_common(write->scope, read->scope);
    const Formula *first = earlier_in_text ? executions(coverage, write, common) : formula_false();

    for (const Scope *loop = common; loop->outer; loop = loop->outer)
        if (loop->stmt->kind == STMT_DO)
            first = formula_or(arena, first,
                               formula_and(arena, executions(coverage, write, loop->outer),
                                           formula_less(arena, linear_primed(arena, loop->position),
                                                        loop->position)));
    for (int i = 0; i < read->access.variable->rank; i++)
        first = formula_and(
            arena, first,
            formula_equal(arena, read->subscripts[i], linear_primed(arena, write->subscripts[i])));
    return first;
}

static bool is_store(const Reference *reference)
{
    const Access *access = &reference->access;

    return access->write && reference->subscripts && (access->certain || access_fills(access));
}

/* `later` is the index of the first reference after the read. */
static bool is_covered(const Coverage *coverage, const Reference *read, guint later)
{
    Solver *solver = coverage->model->region->facts->solver;
    const Formula *points = domain_of(coverage->model, read), *covers[MOST_WRITES];
    guint earlier = coverage->writes->len;
    int count = 0;

    if (!read->subscripts)
        return false;
    for (guint i = 0; i < earlier + coverage->references->len - later && count < MOST_WRITES; i++) {
        const Reference *write = i < earlier ? coverage->writes->pdata[earlier - 1 - i]
                                             : coverage->references->pdata[later + i - earlier];

        if (!is_store(write))
            continue;
        if (i < earlier && write->scope == scope_common(write->scope, read->scope) &&
            same_subscripts(coverage->arena, write, read))
            return true;
        covers[count] = stores_first(coverage, write, read, i < earlier);
        count += !solver_refutes(solver, formula_and(coverage->arena, points, covers[count]));
    }
    return count > 0 ? solver_covers(solver, points, covers, count)
                     : solver_refutes(solver, points);
}

/* Whether the write touches the same elements in every trip of the modelled loop. */
static bool is_repeated(const Coverage *coverage, const Reference *write)
{
    const Symbolic *symbolic = coverage->model->symbolic;
    Support support = {arena_list(coverage->arena), NULL};
    const Scope *trip = write->scope;

    for (; trip->outer; trip = trip->outer)
        support_add_formula(symbolic, &support, trip->own);
    for (int i = 0; i < write->access.variable->rank; i++)
        support_add_value(symbolic, &support, write->subscripts[i]);
    for (guint i = 0; i < support.unknowns->len; i++) {
        Meaning meaning = symbolic_meaning(symbolic, GPOINTER_TO_INT(support.unknowns->pdata[i]));

        if (meaning.level == 1 || (meaning.level > 1 && meaning.vague))
            return false;
    }
    return is_sure(write->scope, trip) && !trip->cut_short;
}

static bool writes_are_repeated(Coverage coverage)
{
    coverage.writes = arena_list(coverage.arena);
    for (guint i = 0; i < coverage.references->len; i++) {
        const Reference *reference = coverage.references->pdata[i];

        if (is_store(reference))
            add_write(&coverage, reference);
        else if (reference->access.write)
            return false;
    }
    for (guint i = 0; i < coverage.writes->len; i++)
        if (!is_repeated(&coverage, coverage.writes->pdata[i]))
            return false;
    return true;
}

static bool reads_are_covered(Coverage coverage)
{
    coverage.writes = arena_list(coverage.arena);
    for (guint i = 0; i < coverage.references->len; i++) {
        const Reference *reference = coverage.references->pdata[i];

        if (is_store(reference))
            add_write(&coverage, reference);
        else if (!reference->access.write && !is_covered(&coverage, reference, i + 1))
            return false;
    }
    return true;
}

/* The writes come first, since they need no solver. */
static bool is_private_in(const Model *model, const Symbol *array, bool rewritten)
{
    Coverage coverage = {model, model->arena, arena_list(model->arena), NULL};

    for (guint i = 0; i < model->references->len; i++) {
        Reference *reference = &g_array_index(model->references, Reference, i);

        if (reference->access.variable == array && reference->access.expr)
            g_ptr_array_add(coverage.references, reference);
        else if (variables_overlap(reference->access.variable, array))
            return false;
    }
    return !model->unstructured && array->type.base != TYPE_CHARACTER && !array->is_volatile &&
           (!rewritten || writes_are_repeated(coverage)) && reads_are_covered(coverage);
}

/* ---- A first look, which spares most arrays the model ---- */

typedef struct {
    const Symbol *array;
    bool read, written, read_first;
} Glance;

static void glance_at(const Access *access, void *data)
{
    Glance *glance = data;

    if (access->variable != glance->array)
        return;
    glance->read_first |= !access->write && !glance->written;
    *(access->write ? &glance->written : &glance->read) = true;
}

static Glance glance_over(Block block, const Symbol *array)
{
    Glance glance = {.array = array};

    block_walk_accesses(block, glance_at, &glance);
    return glance;
}

static bool is_private(const Region *region, const Stmt *loop, const Symbol *array, bool rewritten)
{
    g_autoptr(Arena) scratch = arena_new();

    return !glance_over(loop->loop.body, array).read_first &&
           is_private_in(model_of(scratch, region, loop), array, rewritten);
}

bool array_is_private(const Region *region, const Stmt *loop, const Symbol *array)
{
    return is_private(region, loop, array, false);
}

bool array_is_rewritten(const Region *region, const Stmt *loop, const Symbol *array)
{
    return is_private(region, loop, array, true);
}

/* ---- Any block ---- */

static bool covers_itself(Facts *facts, const Unit *unit, Block block, const Symbol *array)
{
    g_autoptr(Arena) scratch = arena_new();
    Region region = {scratch, facts, (Unit *)unit, .body = block, .tests = arena_list(scratch)};

    return !block_has(block, STMT_ENTRY) &&
           is_private_in(model_of_region(scratch, &region), array, false);
}

static bool holds(const Stmt *outer, const Stmt *point)
{
    for (int i = 0; point && stmt_block(outer, i); i++)
        for (int j = 0; j < stmt_block(outer, i)->count; j++)
            if (stmt_block(outer, i)->items[j] == point ||
                holds(stmt_block(outer, i)->items[j], point))
                return true;
    return false;
}

static bool statement_exposes(Facts *facts, const Unit *unit, const Stmt *stmt, const Stmt *point,
                              const Symbol *array)
{
    Glance own = {.array = array};

    stmt_walk_accesses(stmt, glance_at, &own);
    for (int i = 0; stmt_block(stmt, i) && !own.read; i++)
        own.read = array_is_exposed(facts, unit, *stmt_block(stmt, i), point, array);
    return own.read;
}

bool array_is_exposed(Facts *facts, const Unit *unit, Block block, const Stmt *point,
                      const Symbol *array)
{
    for (int i = 0; point && i < block.count; i++) {
        Block before = block_slice(block, 0, i), after = block_slice(block, i + 1, block.count);

        if (block.items[i] == point)
            return array_is_exposed(facts, unit, block_slice(block, 0, i + 1), NULL, array) ||
                   array_is_exposed(facts, unit, after, NULL, array);
        if (holds(block.items[i], point))
            return statement_exposes(facts, unit, block.items[i], point, array) ||
                   array_is_exposed(facts, unit, before, NULL, array) ||
                   array_is_exposed(facts, unit, after, NULL, array);
    }

    Glance glance = glance_over(block, array);

    if (!glance.read || glance.read_first)
        return glance.read;
    if (covers_itself(facts, unit, block, array))
        return false;

    /* A label anywhere in the block defeats the model, but may leave its parts within reach. */
    for (int i = 0; i < block.count; i++)
        if (!block_has_label(block) || statement_exposes(facts, unit, block.items[i], NULL, array))
            return true;
    return false;
}
