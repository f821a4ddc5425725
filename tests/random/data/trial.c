/* The data of a trial, which depend on nothing but its seed, and the digests of its results. */
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order of the grammar's arguments. */
const Variable variables[VARIABLES] = {
    {"A", F64, VECTOR, 0},  {"B", F64, VECTOR, 1},  {"C", F64, VECTOR, 2},   {"D", F64, VECTOR, 1},
    {"X", F32, VECTOR, 0},  {"Y", F32, VECTOR, 1},  {"Z", F32, VECTOR, 1},   {"IA", I32, VECTOR, 0},
    {"IB", I32, VECTOR, 1}, {"LA", I64, VECTOR, 0}, {"LB", I64, VECTOR, 1},  {"HA", I16, VECTOR, 0},
    {"HB", I16, VECTOR, 1}, {"BA", I8, VECTOR, 0},  {"BB", I8, VECTOR, 1},   {"CA", F64, PARTS, 0},
    {"CB", F64, PARTS, 0},  {"ZA", F32, PARTS, 0},  {"ZB", F32, PARTS, 0},   {"F", F64, FACTOR, 0},
    {"G", F32, FACTOR, 0},  {"IX", I32, INDEX, 0},  {"OK", I32, TRUTH, 0},   {"OB", I8, TRUTH, 0},
    {"OL", I64, TRUTH, 0},  {"P", F64, MATRIX, 0},  {"Q", F64, MATRIX, 1},   {"R", F64, MATRIX, 2},
    {"V", F32, MATRIX, 0},  {"W", F32, MATRIX, 1},  {"IP", I32, MATRIX, 0},  {"IQ", I32, MATRIX, 1},
    {"CP", F64, PARTS, 0},  {"CQ", F64, PARTS, 0},  {"E", F64, MATRIX, 0},   {"O", F64, MATRIX, 1},
    {"S", F64, VECTOR, 36}, {"U", F32, VECTOR, 33}, {"KS", I32, VECTOR, 31},
};

/* About one element in N is the 7 that searches look for, and as many are special. */
static inline double datum(const Trial *trial, int variable, long index)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY, -0.0};
    Element element = variables[variable].element;
    Role role = variables[variable].role;
    uint64_t stream = trial->seed + ((uint64_t)variable << 32);
    uint64_t own = scramble(stream + (uint64_t)index);
    uint64_t shared = trial->runs ? scramble(~stream + (uint64_t)index / 37) : own;
    uint64_t rare = (own >> 20) % (uint64_t)(trial->n + 2);
    bool real = element == F64 || element == F32;

    if (role == INDEX)
        return (double)(1 + (trial->runs ? (uint64_t)index * 7 : own) % (uint64_t)(trial->n + 1));
    if (role == TRUTH)
        return (double)(shared & 1);
    if (real && trial->special && rare == 1)
        return specials[own % 4];
    if (rare == 0 && role != FACTOR)
        return 7;
    if (role == MATRIX && trial->faint && (trial->whole || !real))
        return rare > 4 ? 0 : shared % 2 ? 1 : -1;
    if (role == FACTOR && trial->whole)
        return shared % 16 == 0 && !trial->runs ? 0 : shared % 3 ? 1 : -1;
    if (trial->whole || !real)
        return (double)(shared % 7) - 3;

    double fraction = (double)(own >> 11) * 0x1p-53 * (shared & 1 ? 1 : -1);

    if (trial->wide)
        return ldexp(fraction, ((int)(shared >> 8 & 63) - 32) * (element == F64 ? 8 : 1));
    return role == FACTOR                   ? fraction
           : role == MATRIX && trial->faint ? fraction / 16
                                            : 2 * fraction;
}

void fill(const Trial *trial, char *const *bases, int variable, long first, long end)
{
    Element element = variables[variable].element;

    for (long i = first; i < end; i++) {
        void *at = bases[variable] + i * element_size(variable);
        double value = datum(trial, variable, i);

        if (element == F64)
            *(double *)at = value;
        else if (element == F32)
            *(float *)at = (float)value;
        else if (element == I64)
            *(int64_t *)at = (int64_t)value;
        else if (element == I32)
            *(int32_t *)at = (int32_t)value;
        else if (element == I16)
            *(int16_t *)at = (int16_t)value;
        else
            *(int8_t *)at = (int8_t)value;
    }
}

char *argument(const Trial *trial, char *const *bases, int variable)
{
    if (variable != trial->overlapping)
        return bases[variable];
    return bases[variable - variables[variable].relative] + trial->shift * element_size(variable);
}

#define FIVE(item, i) item(i), item((i) + 1), item((i) + 2), item((i) + 3), item((i) + 4)
#define FIFTEEN(item, i) FIVE(item, i), FIVE(item, (i) + 5), FIVE(item, (i) + 10)
#define ALL(item) FIFTEEN(item, 0), FIFTEEN(item, 15), FIFTEEN(item, 30)
#define POINTER(i) void *
#define ARGUMENT(i) arguments[i]

void call(const Routine *routine, const Trial *trial, char *const *bases)
{
    int sizes[SIZES] = {trial->n, trial->m, trial->k, trial->inc, trial->ld};
    void *arguments[45] = {0}; /* any that are left over do no harm */

    for (int i = 0; i < SIZES; i++)
        arguments[i] = &sizes[i];
    for (int i = 0; i < VARIABLES; i++)
        arguments[SIZES + i] = argument(trial, bases, i);
    ((void (*)(ALL(POINTER)))routine->call)(ALL(ARGUMENT));
}

static inline double value_at(char *const *bases, int variable, long index)
{
    Element element = variables[variable].element;
    const void *at = bases[variable] + index * element_size(variable);

    return element == F64   ? *(const double *)at
           : element == F32 ? *(const float *)at
           : element == I64 ? (double)*(const int64_t *)at
           : element == I32 ? *(const int32_t *)at
           : element == I16 ? *(const int16_t *)at
                            : *(const int8_t *)at;
}

void summarize(Trial *trial, char *const *bases)
{
    for (int variable = 0; variable < VARIABLES; variable++) {
        Extent *extent = &trial->extents[variable];

        *extent = (Extent){.first = extent->first, .end = extent->end};
        for (long i = extent->first; i < extent->end; i++) {
            double value = value_at(bases, variable, i), size = fabs(value);
            uint64_t bits = 0;

            memcpy(&bits,
                   variables[variable].element == I64 ? bases[variable] + 8 * i : (void *)&value,
                   sizeof bits);

            uint64_t place = 0x9e3779b97f4a7c15 * (uint64_t)i;
            uint64_t digest = scramble(place + (isnan(value) ? 1 : bits));

            extent->bits += digest;
            extent->value += value == 0 ? place : digest;
            extent->sum += (isfinite(size) ? size : isnan(size) ? 100 : 200) * (double)(1 + i % 5);
            if (isfinite(size) && size > extent->largest)
                extent->largest = size;
        }
    }
}

void show(const Trial *trial, int number, char *const *bases)
{
    const char *wanted = getenv("SHOW_TRIAL");

    if (!wanted || strtol(wanted, NULL, 10) != number)
        return;
    for (int variable = 0; variable < VARIABLES; variable++)
        for (long i = trial->extents[variable].first; i < trial->extents[variable].end; i++)
            fprintf(stderr, "%s[%ld] = %.17g\n", variables[variable].name, i,
                    value_at(bases, variable, i));
}

bool nearly_equal(const Extent *a, const Extent *b, double tolerance)
{
    return a->value == b->value || fabs(a->sum - b->sum) <= tolerance * (fmin(a->sum, b->sum) + 1);
}
