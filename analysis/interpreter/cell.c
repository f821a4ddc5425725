/* Comparing and spelling cells and their values. */
#include "analysis/interpreter/cell.h"

#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* ---- Cells ---- */

int cell_compare(const Cell *a, const Cell *b)
{
    int order = a->symbol == b->symbol ? 0 : strcmp(a->symbol->name, b->symbol->name);

    if (order == 0)
        order = a->symbol->rank - b->symbol->rank;
    for (int i = CELL_RANK - 1; order == 0 && i >= 0; i--)
        order = (a->subscripts[i] > b->subscripts[i]) - (a->subscripts[i] < b->subscripts[i]);
    return order;
}

guint cell_hash(const Cell *cell)
{
    guint hash = g_str_hash(cell->symbol->name);

    for (int i = 0; i < cell->symbol->rank; i++)
        hash = hash * 8191 + (guint)cell->subscripts[i];
    return hash;
}

static guint hash_key(const void *cell)
{
    return cell_hash(cell);
}

static gboolean same_key(const void *a, const void *b)
{
    return cell_compare(a, b) == 0;
}

GHashTable *cell_map(Arena *arena)
{
    return arena_own(arena, g_hash_table_new(hash_key, same_key),
                     (GDestroyNotify)g_hash_table_unref);
}

const char *cell_text(Arena *arena, const Cell *cell)
{
    const char *text = cell->symbol->name;
    int rank = cell->symbol->rank;

    for (int i = 0; i < rank; i++)
        text = arena_printf(arena, "%s%c%d%s", text, i == 0 ? '(' : ',', cell->subscripts[i],
                            i == rank - 1 ? ")" : "");
    return text;
}

/* ---- Values ---- */

static bool is_whole(Type type)
{
    return type.base == TYPE_INTEGER || type.base == TYPE_LOGICAL;
}

Constant value_of_number(Type type, double number)
{
    if (is_whole(type))
        return (Constant){type,
                          .integer = type.base == TYPE_LOGICAL ? number != 0 : (int64_t)number};
    return (Constant){type, .number = type.kind == 4 ? (float)number : number};
}

double value_number(Constant value)
{
    return is_whole(value.type) ? (double)value.integer : creal(value.number);
}

static bool same_part(double a, double b, double slack)
{
    return a == b || (isnan(a) && isnan(b)) || (isfinite(slack) && fabs(a - b) <= slack);
}

bool value_same(Constant a, Constant b, Leeway leeway)
{
    if (is_whole(a.type) && is_whole(b.type))
        return a.integer == b.integer;

    double slack = fmax(leeway.relative * fmax(cabs(a.number), cabs(b.number)), leeway.absolute);

    return same_part(value_number(a), value_number(b), slack) &&
           same_part(cimag(a.number), cimag(b.number), slack);
}

static const char *real_text(Arena *arena, double real, int kind)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isfinite(real))
        return isnan(real) ? "NaN" : real > 0 ? "Inf" : "-Inf";
    if (real == trunc(real) && fabs(real) < 1e10)
        return arena_printf(arena, "%.0f", real);
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(text, sizeof text, "%.*G", digits, real);

        double back = g_ascii_strtod(text, NULL);

        if ((kind == 4 ? (float)back : back) == real)
            break;
    }
    return arena_printf(arena, "%s", text);
}

const char *value_text(Arena *arena, Constant value)
{
    if (value.type.base == TYPE_LOGICAL)
        return value.integer ? "T" : "F";
    if (value.type.base == TYPE_INTEGER)
        return arena_printf(arena, "%" PRId64, value.integer);

    const char *real = real_text(arena, creal(value.number), value.type.kind);

    if (value.type.base != TYPE_COMPLEX)
        return real;
    return arena_printf(arena, "(%s, %s)", real,
                        real_text(arena, cimag(value.number), value.type.kind));
}
