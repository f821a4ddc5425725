/* The data of a trial, which depend on nothing but its seed, and the digests of its results. */
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order of the grammar's arguments. */
const Variable variables[VARIABLES] = {
    {"A", F64, false, 0},    {"B", F64, false, 1},  {"C", F64, false, 2},  {"D", F64, false, 1},
    {"X", F32, false, 0},    {"Y", F32, false, 1},  {"Z", F32, false, 1},  {"IA", I32, false, 0},
    {"IB", I32, false, 1},   {"LA", I64, false, 0}, {"LB", I64, false, 1}, {"CA", PARTS, false, 0},
    {"CB", PARTS, false, 0}, {"F", F64, true, 0},   {"G", F32, true, 0},   {"IX", INDEX, false, 0},
    {"OK", TRUTH, false, 0}, {"P", F64, false, 0},  {"Q", F64, false, 1},  {"R", F64, false, 2},
    {"V", F32, false, 0},    {"W", F32, false, 1},  {"S", F64, false, 22}, {"U", F32, false, 19},
    {"KS", I32, false, 17},
};

/* The last step of the SplitMix64 generator. */
uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static Element stored_as(int variable)
{
    return variables[variable].element == PARTS ? F64 : variables[variable].element;
}

long element_size(int variable)
{
    return stored_as(variable) == F64 || stored_as(variable) == I64 ? 8 : 4;
}

/* About one element in N is the 7 that searches look for, and as many are special. */
static double datum(const Trial *trial, int variable, long index)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY, -0.0};
    Element element = stored_as(variable);
    uint64_t stream = trial->seed + ((uint64_t)variable << 32);
    uint64_t own = scramble(stream + (uint64_t)index);
    uint64_t shared = trial->runs ? scramble(~stream + (uint64_t)index / 37) : own;
    uint64_t rare = (own >> 20) % (uint64_t)(trial->n + 2);
    bool real = element == F64 || element == F32;

    if (element == INDEX)
        return (double)(1 + (trial->runs ? (uint64_t)index * 7 : own) % (uint64_t)(trial->n + 1));
    if (element == TRUTH)
        return (double)(shared & 1);
    if (real && trial->special && rare == 1)
        return specials[own % 4];
    if (rare == 0 && !variables[variable].factor)
        return 7;
    if (variables[variable].factor && trial->whole)
        return shared % 16 == 0 && !trial->runs ? 0 : shared % 3 ? 1 : -1;
    if (trial->whole || !real)
        return (double)(shared % 7) - 3;

    double fraction = (double)(own >> 11) * 0x1p-53 * (shared & 1 ? 1 : -1);

    if (trial->wide)
        return ldexp(fraction, ((int)(shared >> 8 & 63) - 32) * (element == F64 ? 8 : 1));
    return variables[variable].factor ? fraction : 2 * fraction;
}

void fill(const Trial *trial, char *const *bases, int variable, long first, long end)
{
    Element element = stored_as(variable);

    for (long i = first; i < end; i++) {
        void *at = bases[variable] + i * element_size(variable);
        double value = datum(trial, variable, i);

        if (element == F64)
            *(double *)at = value;
        else if (element == F32)
            *(float *)at = (float)value;
        else if (element == I64)
            *(int64_t *)at = (int64_t)value;
        else
            *(int32_t *)at = (int32_t)value;
    }
}

char *argument(const Trial *trial, char *const *bases, int variable)
{
    if (variable != trial->overlapping)
        return bases[variable];
    return bases[variable - variables[variable].relative] + trial->shift * element_size(variable);
}

#define FIVE(item, i) item(i), item((i) + 1), item((i) + 2), item((i) + 3), item((i) + 4)
#define THIRTY(item) \
    FIVE(item, 0), FIVE(item, 5), FIVE(item, 10), FIVE(item, 15), FIVE(item, 20), FIVE(item, 25)
#define POINTER(i) void *
#define ARGUMENT(i) arguments[i]

void call(const Routine *routine, const Trial *trial, char *const *bases)
{
    int sizes[SIZES] = {trial->n, trial->m, trial->k, trial->inc, trial->ld};
    void *arguments[SIZES + VARIABLES];

    for (int i = 0; i < SIZES; i++)
        arguments[i] = &sizes[i];
    for (int i = 0; i < VARIABLES; i++)
        arguments[SIZES + i] = argument(trial, bases, i);
    ((void (*)(THIRTY(POINTER)))routine->call)(THIRTY(ARGUMENT));
}

static double value_at(char *const *bases, int variable, long index)
{
    Element element = stored_as(variable);
    const void *at = bases[variable] + index * element_size(variable);

    return element == F64   ? *(const double *)at
           : element == F32 ? *(const float *)at
           : element == I64 ? (double)*(const int64_t *)at
                            : *(const int32_t *)at;
}

void summarize(Trial *trial, char *const *bases)
{
    for (int variable = 0; variable < VARIABLES; variable++) {
        Extent *extent = &trial->extents[variable];

        *extent = (Extent){.first = extent->first, .end = extent->end};
        for (long i = extent->first; i < extent->end; i++) {
            double value = value_at(bases, variable, i), size = fabs(value);
            uint64_t bits = 0;

            memcpy(&bits, bases[variable] + i * element_size(variable), element_size(variable));
            bits = isnan(value) ? 1 : bits;
            extent->bits = scramble(extent->bits + bits + 1);
            extent->value = scramble(extent->value + (value == 0 ? 0 : bits) + 1);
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
