/* The shadows of Pugh's Omega test. Equations are removed by unimodular changes of the unknowns,
 * and the other unknowns by Fourier-Motzkin elimination. The real shadow holds every integer point
 * that it should, and the dark shadow no other; where an unknown's lower bounds, or its upper
 * bounds, all have the factor 1, they are the same. A system on which they disagree is left to isl,
 * which costs some hundred times as much. */
#include "analysis/integer/shadow.h"

#include <string.h>

enum { MOST_COLUMNS = 28, MOST_ROWS = 96, LARGEST_ENTRY = 1 << 30 };

/* Column 0 holds the constant. */
typedef int64_t Row[MOST_COLUMNS];

typedef struct {
    Unknown unknowns[MOST_COLUMNS];
    int columns, count;
    Row rows[MOST_ROWS]; /* the objective, then the constraints */
    bool dark;           /* which shadow to take */
    bool inexact;        /* the two have differed */
    bool empty, failed;
} System;

static int64_t checked(System *system, int64_t entry)
{
    if (entry >= -LARGEST_ENTRY && entry <= LARGEST_ENTRY)
        return entry;
    system->failed = true;
    return 0;
}

static void add_row(System *system, Linear value)
{
    int64_t *row = memset(system->rows[system->count++], 0, sizeof(Row));

    row[0] = checked(system, value.constant);
    for (int i = 0; i < value.count; i++) {
        int column = 1;

        while (column < system->columns && system->unknowns[column] != value.terms[i].unknown)
            column++;
        if (column == MOST_COLUMNS) {
            system->failed = true;
            return;
        }
        system->unknowns[column] = value.terms[i].unknown;
        system->columns = MAX(system->columns, column + 1);
        row[column] = checked(system, value.terms[i].factor);
    }
}

static void remove_row(System *system, int index)
{
    system->count--;
    memmove(system->rows[index], system->rows[system->count], sizeof(int64_t) * system->columns);
}

/* Subtracts `times` column `from` from column `to`. */
static void subtract_column(System *system, int to, int64_t times, int from)
{
    for (int i = 0; i < system->count; i++)
        if (system->rows[i][from] != 0)
            system->rows[i][to] =
                checked(system, system->rows[i][to] - times * system->rows[i][from]);
}

/* Changes the unknowns, by Euclid's algorithm, until the row has just one. Returns its column, or
 * 0 if it has none. */
static int isolate(System *system, const int64_t *row)
{
    int pivot = 0;

    for (bool alone = false; !alone && !system->failed;) {
        pivot = 0;
        for (int column = 1; column < system->columns; column++)
            if (row[column] != 0 && (pivot == 0 || ABS(row[column]) < ABS(row[pivot])))
                pivot = column;
        alone = true;
        for (int column = 1; pivot != 0 && column < system->columns; column++) {
            if (column != pivot && row[column] != 0) {
                subtract_column(system, column, row[column] / row[pivot], pivot);
                alone = alone && row[column] == 0;
            }
        }
    }
    return pivot;
}

static void solve_equation(System *system, int index)
{
    const int64_t *row = system->rows[index];
    int column = isolate(system, row);

    if (system->failed)
        return;
    if (column == 0 || row[column] == 0 ? row[0] != 0 : row[0] % row[column] != 0) {
        system->empty = true;
    } else if (row[column] != 0) {
        subtract_column(system, 0, row[0] / row[column], column);
        for (int i = 0; i < system->count; i++)
            system->rows[i][column] = 0;
    }
    remove_row(system, index);
}

/* Divides an inequality by the common divisor of its factors, and returns that: 0 for none. */
static int64_t tighten(int64_t *row, int columns)
{
    int64_t divisor = 0;

    for (int column = 1; column < columns && divisor != 1; column++) {
        for (int64_t other = ABS(row[column]); other != 0;) {
            int64_t remainder = divisor % other;

            divisor = other;
            other = remainder;
        }
    }
    if (divisor > 1) {
        row[0] = row[0] / divisor - (row[0] % divisor < 0);
        for (int column = 1; column < columns; column++)
            row[column] /= divisor;
    }
    return divisor;
}

/* Tightens the rows from `start` on, and removes those that say nothing new. */
static void simplify(System *system, int start)
{
    size_t size = sizeof(int64_t) * (system->columns - 1);

    for (int i = start; i < system->count;) {
        int64_t *row = system->rows[i];
        bool redundant = tighten(row, system->columns) == 0;

        system->empty |= redundant && row[0] < 0;
        for (int j = 1; j < i && !redundant; j++) {
            redundant = memcmp(row + 1, system->rows[j] + 1, size) == 0;
            if (redundant)
                system->rows[j][0] = MIN(system->rows[j][0], row[0]);
        }
        if (redundant)
            remove_row(system, i);
        else
            i++;
    }
}

/* The column, other than `kept`, whose elimination is exact if any is, and adds fewest rows; 0 if
 * none is left. */
static int cheapest_column(System *system, int kept)
{
    int best = 0, best_cost = 0, rows = 0;

    for (int column = 1; column < system->columns && (best == 0 || best_cost > 1); column++) {
        int bounds[2] = {0, 0};
        bool steep[2] = {false, false};

        for (int i = 1; i < system->count && column != kept; i++) {
            int64_t factor = system->rows[i][column];

            bounds[factor > 0] += factor != 0;
            steep[factor > 0] |= ABS(factor) > 1;
        }

        int cost = bounds[0] * bounds[1] + (steep[0] && steep[1] ? MOST_ROWS : 0);

        if (bounds[0] + bounds[1] > 0 && (best == 0 || cost < best_cost)) {
            best = column;
            best_cost = cost;
            rows = bounds[0] * bounds[1];
        }
    }
    system->failed |= system->count + rows > MOST_ROWS;
    return best;
}

static void eliminate(System *system, int column)
{
    int count = system->count;

    for (int i = 1; i < count; i++) {
        for (int j = 1; j < count && system->rows[i][column] > 0; j++) {
            const int64_t *lower = system->rows[i], *upper = system->rows[j];

            if (upper[column] >= 0)
                continue;

            int64_t *row = system->rows[system->count++];
            int64_t margin = (lower[column] - 1) * (-upper[column] - 1);

            for (int k = 0; k < system->columns; k++)
                row[k] = checked(system, lower[column] * upper[k] - upper[column] * lower[k]);
            system->inexact |= margin > 0;
            if (system->dark)
                row[0] = checked(system, row[0] - margin);
        }
    }
    simplify(system, count);
    for (int i = count - 1; i > 0; i--)
        if (system->rows[i][column] != 0)
            remove_row(system, i);
}

/* The objective and the remaining rows mention no column but `kept`, and those with factor 1. */
static Range read_range(const System *system, int kept)
{
    const int64_t *objective = system->rows[0];
    Range range = {false, INT64_MIN, INT64_MAX, false};

    if (kept == 0)
        range.lowest = range.highest = objective[0];
    for (int i = 1; i < system->count; i++) {
        const int64_t *row = system->rows[i];
        int64_t slope = objective[kept] * row[kept], bound = objective[0] - slope * row[0];

        if (slope > 0)
            range.lowest = MAX(range.lowest, bound);
        else
            range.highest = MIN(range.highest, bound);
    }
    return system->empty || range.lowest > range.highest ? EMPTY_RANGE : range;
}

static Range cast_shadow(System *system, const Formula *const *constraints, int count,
                         Linear objective)
{
    system->columns = 1;
    system->count = 0;
    system->empty = system->inexact = false;
    system->failed = count >= MOST_ROWS;
    add_row(system, objective);
    for (int i = 0; i < count && !system->failed; i++)
        add_row(system, constraints[i]->value);
    for (int i = system->count - 1; i > 0 && !system->empty && !system->failed; i--)
        if (constraints[i - 1]->kind == FORMULA_ZERO)
            solve_equation(system, i);

    int kept = isolate(system, system->rows[0]);

    if (!system->empty && !system->failed)
        simplify(system, 1);
    while (!system->empty && !system->failed) {
        int column = cheapest_column(system, kept);

        if (column == 0 || system->failed)
            break;
        eliminate(system, column);
    }
    return system->failed ? ANY_VALUE : read_range(system, kept);
}

Range shadow_range(const Formula *const *constraints, int count, Linear objective)
{
    System system;

    system.dark = false;

    Range real = cast_shadow(&system, constraints, count, objective);

    if (real.empty || real.guessed || !system.inexact)
        return real;
    system.dark = true;

    Range dark = cast_shadow(&system, constraints, count, objective);

    real.guessed = dark.guessed || dark.lowest != real.lowest || dark.highest != real.highest;
    return real;
}
