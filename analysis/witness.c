/* Two iterations that show a dependence: a point of the integer problem that found it. */
#include "analysis/witness.h"

#include "analysis/model/collision.h"
#include "analysis/model/direction.h"
#include "analysis/model/sample.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <inttypes.h>

/* The source or the sink. */
typedef struct {
    const Reference *reference;
    GPtrArray *loops; /* of Scope, outermost first */
    bool primed;
} End;

static End end_of(const Model *model, const Access *access, bool primed)
{
    End end = {NULL, arena_list(model->arena), primed};

    for (guint i = 0; !end.reference; i++) {
        const Reference *reference = &g_array_index(model->references, Reference, i);

        g_assert(i < model->references->len);
        if (reference->access.stmt == access->stmt && reference->access.expr == access->expr &&
            reference->access.variable == access->variable &&
            reference->access.write == access->write)
            end.reference = reference;
    }
    for (const Scope *scope = end.reference->scope; scope; scope = scope->outer)
        if (scope->stmt->kind == STMT_DO)
            g_ptr_array_insert(end.loops, 0, (void *)scope);
    return end;
}

static Linear seen_from(const Model *model, End end, Linear value)
{
    return end.primed ? linear_primed(model->arena, value) : value;
}

/* ---- The problem ---- */

static const Formula *directions_hold(const Model *model, End source, const Dependence *dep)
{
    Arena *arena = model->arena;
    const Formula *all = NULL;

    for (int i = 0; i < dep->depth; i++) {
        Linear position = ((const Scope *)source.loops->pdata[i])->position;
        Linear distance = linear_add(arena, linear_primed(arena, position), -1, position);
        const Formula *any = formula_false();

        for (Direction direction = DIR_LESS; direction <= DIR_GREATER; direction *= 2)
            if (dep->levels[i].direction & direction)
                any = formula_or(arena, any, direction_formula(arena, distance, direction));
        all = formula_and(arena, all, any);
    }
    return all;
}

/* What the outer loops fix is the same for both while those loops stand still. */
static const Formula *ties_hold(const Model *model, End source, const Dependence *dep)
{
    Arena *arena = model->arena;
    const GPtrArray *unknowns = support_of(model, source.reference).unknowns;
    const Formula *all = NULL;
    int equal = 0;

    while (equal < dep->depth && dep->levels[equal].direction == DIR_EQUAL)
        equal++;
    for (guint i = 0; i < unknowns->len; i++) {
        Unknown unknown = GPOINTER_TO_INT(unknowns->pdata[i]);
        Linear value = linear_unknown(arena, unknown);

        if (symbolic_meaning(model->symbolic, unknown).level <= equal)
            all = formula_and(arena, all, formula_equal(arena, value, linear_primed(arena, value)));
    }
    return all;
}

/* The collision's own formula only bounds the products in subscripts. */
static const Formula *subscripts_agree(const Model *model, const Reference *a, const Reference *b)
{
    const Symbol *variable = a->access.variable;
    const Formula *all = NULL;

    if (!a->subscripts || !b->subscripts || variable != b->access.variable)
        return NULL;
    for (int i = 0; i < variable->rank; i++)
        all = formula_and(model->arena, all,
                          formula_equal(model->arena, a->subscripts[i],
                                        linear_primed(model->arena, b->subscripts[i])));
    return all;
}

static const Sample *find_pair(const Model *model, End source, End sink, const Dependence *dep)
{
    Arena *arena = model->arena;
    const Reference *a = source.reference, *b = sink.reference;
    const Formula *both = formula_and(
        arena, formula_and(arena, domain_of(model, a), formula_primed(arena, domain_of(model, b))),
        formula_and(arena, ties_hold(model, source, dep), directions_hold(model, source, dep)));
    GPtrArray *indices = arena_list(arena);

    for (guint i = 0; i < source.loops->len + sink.loops->len; i++) {
        End end = i < source.loops->len ? source : sink;
        const Scope *loop = end.loops->pdata[end.primed ? i - source.loops->len : i];
        Linear position = seen_from(model, end, loop->position);

        g_ptr_array_add(indices, GINT_TO_POINTER(position.terms[0].unknown));
    }

    const Formula *meet = formula_and(arena, collision_of(model, a, b, false).possible,
                                      subscripts_agree(model, a, b));
    const Sample *sample = sample_of(model, formula_and(arena, both, meet), indices);

    if (sample)
        return sample;

    /* Different subscripts name one element where a reference runs past its column. */
    Collision overrun = collision_of(model, a, b, true);

    meet = formula_and(arena, overrun.possible, overrun.sure);
    return a->access.variable->rank > 1 ? sample_of(model, formula_and(arena, both, meet), indices)
                                        : NULL;
}

/* ---- The answer ---- */

/* Whether the inputs and the DO variables settle the value. */
static bool is_known(const Model *model, Linear value)
{
    for (int i = 0; i < value.count; i++) {
        Meaning meaning = symbolic_meaning(model->symbolic, value.terms[i].unknown);

        for (int j = 0; j < meaning.degree; j++) {
            Meaning factor = symbolic_meaning(model->symbolic, meaning.factors[j]);

            if (factor.vague && (factor.level > 0 || !factor.spelling))
                return false;
        }
    }
    return true;
}

static const char *element_text(const Model *model, const Sample *sample, End end,
                                const GArray *indices)
{
    Arena *arena = model->region->arena;
    const Reference *reference = end.reference;
    const Symbol *variable = reference->access.variable;
    const Expr *expr = reference->access.expr;
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, variable->rank);

    if (variable->rank == 0 || !reference->subscripts)
        return variable->name;
    for (int i = 0; i < variable->rank; i++) {
        Linear value = reference->subscripts[i];

        subscripts[i] =
            expr_integer(arena, INTEGER_TYPE, sample_value(sample, seen_from(model, end, value)));
        if (is_known(model, value) || !expr || expr->kind != EXPR_ELEMENT)
            continue;
        subscripts[i] = expr->operands[i];
        for (guint j = 0; j < indices->len; j++) {
            const Symbol *index = ((const Scope *)end.loops->pdata[j])->stmt->loop.variable;

            subscripts[i] = expr_substitute(
                arena, subscripts[i], index,
                expr_integer(arena, index->type, g_array_index(indices, Setting, j).value));
        }
    }
    return fortran_expr(arena, expr_element(arena, variable, subscripts));
}

/* NULL for indices that the model does not follow. */
static GArray *indices_of(const Model *model, const Sample *sample, End end)
{
    GArray *indices = arena_array(model->region->arena, sizeof(Setting));

    for (guint i = 0; i < end.loops->len; i++) {
        const Scope *loop = end.loops->pdata[i];
        const Symbol *variable = loop->stmt->loop.variable;
        Setting setting = {variable->name,
                           sample_value(sample, seen_from(model, end, loop->index))};

        if (variable->type.base != TYPE_INTEGER)
            return NULL;
        g_array_append_val(indices, setting);
    }
    return indices;
}

/* The source has no name for the index of a loop of array syntax; the element shows its value. */
static Instance instance_of(const Model *model, const Sample *sample, End end, GArray *indices)
{
    Instance instance = {indices, element_text(model, sample, end, indices)};

    for (guint i = indices->len; i-- > 0;)
        if (((const Scope *)end.loops->pdata[i])->stmt->loop.variable->made)
            g_array_remove_index(indices, i);
    return instance;
}

static GArray *inputs_of(const Model *model, const Sample *sample, End source, End sink)
{
    Arena *arena = model->region->arena;
    GArray *inputs = arena_array(arena, sizeof(Setting));
    GPtrArray *unknowns = support_of(model, source.reference).unknowns;

    list_include_all(unknowns, support_of(model, sink.reference).unknowns);
    for (guint i = 0; i < unknowns->len; i++) {
        Unknown unknown = GPOINTER_TO_INT(unknowns->pdata[i]);
        Meaning meaning = symbolic_meaning(model->symbolic, unknown);

        if (meaning.level == 0 && meaning.spelling && expr_is_in_source(meaning.spelling)) {
            Setting setting = {fortran_expr(arena, meaning.spelling),
                               sample_value(sample, linear_unknown(model->arena, unknown))};

            g_array_append_val(inputs, setting);
        }
    }
    return inputs;
}

const Witness *witness_of(const Region *region, const Stmt *loop, const Dependence *dep)
{
    g_autoptr(Arena) scratch = arena_new();
    const Model *model = model_of(scratch, region, loop);
    End source = end_of(model, dep->source, false), sink = end_of(model, dep->sink, true);
    const Sample *sample = find_pair(model, source, sink, dep);
    GArray *earlier = sample ? indices_of(model, sample, source) : NULL;
    GArray *later = sample ? indices_of(model, sample, sink) : NULL;

    if (!earlier || !later)
        return NULL;

    Witness witness = {instance_of(model, sample, source, earlier),
                       instance_of(model, sample, sink, later),
                       inputs_of(model, sample, source, sink)};

    return arena_copy(region->arena, &witness, sizeof witness);
}

/* ---- In words ---- */

const char *settings_text(Arena *arena, const GArray *settings)
{
    GString *text = arena_string(arena);

    for (guint i = 0; i < settings->len; i++) {
        Setting setting = g_array_index(settings, Setting, i);

        g_string_append_printf(text, "%s%s = %" PRId64, i > 0 ? ", " : "", setting.name,
                               setting.value);
    }
    return text->str;
}

static const char *iteration_text(Arena *arena, const GArray *indices)
{
    return arena_printf(arena, indices->len > 1 ? "(%s)" : "%s", settings_text(arena, indices));
}

static const char *deed_of(const Access *access, bool again)
{
    if (!access->certain)
        return access->write ? "may write" : "may read";
    return !access->write ? "reads" : again ? "overwrites" : "writes";
}

const char *witness_describe(Arena *arena, const Dependence *dep, const Witness *witness)
{
    const char *first = witness->source.element, *second = witness->sink.element;
    const char *earlier = iteration_text(arena, witness->source.indices);
    const char *later = iteration_text(arena, witness->sink.indices);
    bool same = g_str_equal(first, second);
    GString *text = arena_string(arena);

    g_string_printf(text, "%s%s %s %s, and ", *earlier ? "iteration " : "the statement", earlier,
                    deed_of(dep->source, false), first);
    if (!g_str_equal(earlier, later))
        g_string_append_printf(text, "%s ", later);
    g_string_append_printf(text, "then %s %s", deed_of(dep->sink, same), same ? "it" : second);
    if (!same)
        g_string_append(text, dep->exact ? ", in the same storage" : ", which may be the same");
    if (witness->inputs->len > 0)
        g_string_append_printf(text, " (with %s)", settings_text(arena, witness->inputs));
    return text->str;
}
