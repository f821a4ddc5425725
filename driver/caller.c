/* Writes the main program that calls a fragment. Every argument is held in an array of rank one,
 * which Fortran lets stand for an array of any rank, and whose first element stands for a scalar.
 * REAL values are eighths between 0 and 1: exact, legible, and stable in a recurrence. */
#include "driver/caller.h"

#include <math.h>

#include "analysis/access.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/output.h"
#include "driver/words.h"
#include "frontend/print.h"
#include "frontend/walk.h"

enum { SHOWN_SIZE = 8, TIMED_SIZE = 1000, DEEP_TIMED_SIZE = 100, TIMED_TRIPS = 100000000 };

typedef struct {
    Arena *arena;
    const Unit *unit;
    const GPtrArray *read, *written;
    CallerWish wish;
    GString *declarations, *start, *each_call, *arguments, *results;
} Caller;

GOptionEntry caller_size_option(CallerWish *wish)
{
    return (GOptionEntry){"size",      0,
                          0,           G_OPTION_ARG_INT,
                          &wish->size, "For a fragment, the value of its INTEGER scalars",
                          "N"};
}

/* A bound that names a variable of which the statements know nothing is no more than a promise
 * that the array is large enough. */
static bool has_known_bounds(const Caller *caller, const Symbol *array)
{
    for (int d = 0; d < array->rank; d++) {
        const Expr *upper = array->dimensions[d].upper;

        if (!upper || (upper->kind == EXPR_NAME && upper->symbol->dummy &&
                       !list_has(caller->read, upper->symbol)))
            return false;
    }
    return true;
}

static const char *element_count(Arena *arena, const Symbol *variable)
{
    const char *count = "1";

    for (int d = 0; d < variable->rank; d++)
        count = arena_printf(arena, "%s*max(0, %s - (%s) + 1)", count,
                             fortran_expr(arena, variable->dimensions[d].upper),
                             fortran_expr(arena, variable->dimensions[d].lower));
    return count;
}

/* How the variable's type is spelt, its first values, and a number to sum for each element. */
typedef struct {
    const char *type, *value, *measure;
} Spelling;

static Spelling spelling_for(const Caller *caller, const Symbol *variable, guint position)
{
    Arena *arena = caller->arena;
    const char *digit =
        arena_printf(arena, "(1 + mod(%u*mod(i_, 7) + %u, 7))", position % 6 + 1, position);
    const char *name = arena_printf(arena, "v_%u(i_)", position);

    switch (variable->type.base) {
    case TYPE_INTEGER:
        return (Spelling){"integer", variable->rank ? digit : variable->name, name};
    case TYPE_REAL:
        return (Spelling){"real", arena_printf(arena, "%s/8.0", digit), name};
    case TYPE_COMPLEX:
        return (Spelling){"complex", arena_printf(arena, "cmplx(%s, 1)/8", digit),
                          arena_printf(arena, "abs(%s)", name)};
    case TYPE_LOGICAL:
        return (Spelling){"logical", arena_printf(arena, "%s > 3", digit),
                          arena_printf(arena, "merge(1, 0, %s)", name)};
    case TYPE_CHARACTER:
    case TYPE_DERIVED:
    case TYPE_NONE:
        break;
    }
    return (Spelling){0};
}

static bool add_argument(Caller *caller, const Symbol *variable, guint position)
{
    Spelling spelling = spelling_for(caller, variable, position);
    const char *name = variable->name;

    if (!spelling.type || !has_known_bounds(caller, variable))
        return complain("cannot make up a value or a size for %s; call the fragment from a main "
                        "program of your own",
                        name);

    const char *count = element_count(caller->arena, variable);
    g_string_append_printf(caller->declarations, "%s(%d) v_%u(%s), first_%u(%s)\n", spelling.type,
                           variable->type.kind, position, count, position, count);
    g_string_append_printf(caller->start, "do i_ = 1, %s\nv_%u(i_) = %s\nend do\nfirst_%u = v_%u\n",
                           count, position, spelling.value, position, position);
    g_string_append_printf(caller->arguments, "%sv_%u%s", position ? ", " : "", position,
                           variable->rank ? "" : "(1)");
    if (!caller->wish.timed)
        g_string_append_printf(caller->start, "print *, '%s =', v_%u\n", name, position);
    if (!list_has(caller->written, variable))
        return true;

    g_string_append_printf(caller->each_call, "v_%u = first_%u\n", position, position);
    if (caller->wish.timed)
        g_string_append_printf(caller->results,
                               "sum_ = 0\ndo i_ = 1, %s\nsum_ = sum_ + %s\nend do\n"
                               "print '(ES10.2)', sum_\n",
                               count, spelling.measure);
    else
        g_string_append_printf(caller->results, "print *, '%s becomes', v_%u\n", name, position);
    return true;
}

/* The bounds speak of the INTEGER scalars and of the fragment's PARAMETERs. */
static void declare_sizes(const Caller *caller)
{
    for (guint i = 0; i < caller->unit->symbols->len; i++) {
        const Symbol *symbol = caller->unit->symbols->pdata[i];
        int64_t value = caller->wish.size;

        if (symbol->type.base == TYPE_INTEGER && symbol->rank == 0 &&
            (symbol->dummy ||
             (symbol->kind == SYMBOL_CONSTANT && expr_integer_value(symbol->value, &value))))
            g_string_append_printf(caller->declarations,
                                   "integer(%d), parameter :: %s = %" G_GINT64_FORMAT "_8\n",
                                   symbol->type.kind, symbol->name, value);
    }
}

static GString *main_program(Arena *arena, const Unit *unit, CallerWish wish)
{
    const GPtrArray *dummies = ((const Entry *)unit->entries->pdata[0])->dummies;
    int depth = block_depth(unit->body);
    GString *text = arena_string(arena);

    if (wish.size == 0)
        wish.size = !wish.timed ? SHOWN_SIZE : depth <= 2 ? TIMED_SIZE : DEEP_TIMED_SIZE;
    Caller caller = {arena,
                     unit,
                     variables_read(arena, unit->body),
                     variables_written(arena, unit->body),
                     wish,
                     arena_string(arena),
                     arena_string(arena),
                     arena_string(arena),
                     arena_string(arena),
                     arena_string(arena)};

    declare_sizes(&caller);
    for (guint i = 0; i < dummies->len; i++)
        if (!add_argument(&caller, dummies->pdata[i], i))
            return NULL;
    g_string_printf(text,
                    "external fragment_\ndouble precision sum_\n%s%sdo i_ = 1, %.0f\n%s"
                    "call fragment_(%s)\nend do\n%send\n",
                    caller.declarations->str, caller.start->str,
                    wish.timed ? ceil(TIMED_TRIPS / pow(wish.size, depth)) : 1,
                    caller.each_call->str, caller.arguments->str, caller.results->str);
    return text;
}

static char *write_source(Options *options, const char *folder, const char *name,
                          const GString *text)
{
    char *path = arena_printf(options->arena, "%s/%s", folder, name);

    g_ptr_array_insert(options->link_line, 0, path);
    return text && write_output(path, text) ? path : NULL;
}

char *fragment_write(Options *options, const Program *program, const char *operand,
                     const char *folder)
{
    GString *text = arena_string(options->arena);

    for (guint i = 0; i < program->units->len; i++) {
        Unit printed = *(const Unit *)program->units->pdata[i];

        if (printed.fragment)
            printed.name = ((Entry *)printed.entries->pdata[0])->name = "FRAGMENT_";
        printed.fragment = false;
        fortran_print_unit(text, &printed);
    }
    g_ptr_array_remove(options->link_line, (char *)operand);
    words_add(options->fortran_flags, "-ffree-form", "-ffree-line-length-none", NULL);
    return write_source(options, folder, "fragment.f90", text);
}

static bool add_operand(Options *options, const char *path)
{
    words_add(options->operands, path, NULL);
    return path != NULL;
}

bool caller_provide(Options *options, CallerWish wish, const char *folder)
{
    Arena *arena = options->arena;
    const char *operand = options->operands->pdata[0];

    if (wish.size < 0)
        return complain("--size takes a positive number");
    if (options->operands->len > 1 || !is_fragment_path(operand))
        return true;

    const Program *program = load_program(options, options->operands);
    if (!program)
        return false;

    g_ptr_array_set_size(options->operands, 0);
    options->dialect.form = FORM_FREE;
    for (guint i = 0; i < program->units->len; i++) {
        const Unit *unit = program->units->pdata[i];

        if (unit->fragment && !add_operand(options, write_source(options, folder, "caller.f90",
                                                                 main_program(arena, unit, wish))))
            return false;
    }
    return add_operand(options, fragment_write(options, program, operand, folder));
}
