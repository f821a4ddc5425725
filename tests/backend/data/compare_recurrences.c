/* Runs every recurrence as plain_ and as fast_, on mild and on hostile data, and prints each case
 * that differs. Last comes a hash of the fast results. The argument is the largest trip count. */
#include <float.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <tgmath.h>

#ifndef REAL
#define REAL float
#endif
#define LIMIT(name) _Generic((REAL)0, float : FLT_##name, double : DBL_##name)

enum { CASES = 33, MARGIN = 10, MOST = 70001, LENGTH = MOST + 2 * MARGIN, NEARBY = 40 };

typedef enum {
    MILD,
    NAN_MIDWAY,
    INFINITY_MIDWAY,
    UNSTABLE_FIXED_POINT, /* which only the source's own rounding stays on */
    UNDERFLOWING_PRODUCT, /* of coefficients, under a huge value */
    OVERFLOWING_TERMS,    /* if they are added in another order */
    IMPULSE,
    RISING_WITH_TIES,
    NAN_FIRST,
    KINDS
} Kind;

typedef void Routine(int *which, int *n, REAL *a, REAL *b, REAL *c, REAL *x, REAL *y, REAL *s,
                     int *k);
Routine plain_, fast_;

typedef struct {
    REAL a[LENGTH], b[LENGTH], c[LENGTH], x[LENGTH], y[LENGTH], s;
    int k;
} Data;

static REAL uniform(long *seed)
{
    *seed = *seed * 48271 % 2147483647;
    return (REAL)(2 * ((double)*seed / 2147483647) - 1);
}

static void fill(Data *data, Kind kind, int n, long seed)
{
    int middle = MARGIN + 3 * n / 5;
    bool flat = kind == UNDERFLOWING_PRODUCT || kind == OVERFLOWING_TERMS;
    bool fixed = kind == UNSTABLE_FIXED_POINT;

    data->s = fixed ? 1.375F : kind == OVERFLOWING_TERMS ? 1 : kind == IMPULSE ? 0.5F : 0.9F;
    data->k = (int)kind - 1;
    for (int i = 0; i < n + 2 * MARGIN; i++) {
        int step = i / 3;

        data->a[i] = fixed ? data->s : flat ? 1 : uniform(&seed);
        data->b[i] = fixed ? 1 - data->s : flat || kind == IMPULSE ? 0 : uniform(&seed);
        data->b[i] = kind == RISING_WITH_TIES ? (REAL)step / 64 : data->b[i];
        data->c[i] = 4 + uniform(&seed) / 2;
        data->x[i] = fixed ? 1 : uniform(&seed);
        data->y[i] = uniform(&seed);
        if (i < MARGIN && (kind == NAN_FIRST || kind == UNDERFLOWING_PRODUCT))
            data->x[i] = kind == NAN_FIRST ? NAN : sqrt(LIMIT(MAX)) / 4;
        if (i >= middle && i < middle + 4 && kind == UNDERFLOWING_PRODUCT)
            data->a[i] = sqrt(sqrt(LIMIT(MIN))) / 1024;
    }
    if (kind == NAN_MIDWAY || kind == INFINITY_MIDWAY)
        data->b[middle] = kind == NAN_MIDWAY ? NAN : INFINITY;
    if (kind == OVERFLOWING_TERMS) {
        data->b[middle] = data->b[middle + 1] = LIMIT(MAX) * 0.6F;
        data->b[middle - 4] = -data->b[middle];
        data->b[middle + 2] = -data->b[middle] / 2;
    }
}

/* Errors are measured against the nearby results, where terms may cancel. */
static bool differ(const REAL *plain, const REAL *fast, Kind kind, int length)
{
    for (int i = 0; i < length; i++) {
        REAL scale =
            kind == UNDERFLOWING_PRODUCT || kind == IMPULSE ? LIMIT(MIN) / LIMIT(EPSILON) : 1;
        int first = kind == UNDERFLOWING_PRODUCT ? i : i - NEARBY;
        REAL error = fabs(plain[i] - fast[i]), unit = 64 * sqrt((REAL)length) * LIMIT(EPSILON);

        if (plain[i] == fast[i] || (isnan(plain[i]) && isnan(fast[i])))
            continue;
        for (int j = first; j <= i + NEARBY && !(error <= unit * scale); j++)
            if (j >= 0 && j < length && isfinite(plain[j]))
                scale = fmax(scale, fabs(plain[j]));
        if (!(error <= unit * scale))
            return true;
    }
    return false;
}

static unsigned hash_of(unsigned hash, const REAL *values, int length)
{
    for (int i = 0; i < length; i++)
        for (size_t byte = 0; byte < sizeof(REAL) && !isnan(values[i]); byte++)
            hash = 31 * hash + ((const unsigned char *)&values[i])[byte];
    return hash;
}

static unsigned compare(int which, Kind kind, int n, unsigned hash)
{
    static Data plain, fast;
    int length = n + 2 * MARGIN;

    fill(&plain, kind, n, 7L * which + n);
    fill(&fast, kind, n, 7L * which + n);
    plain_(&which, &n, plain.a, plain.b, plain.c, plain.x, plain.y, &plain.s, &plain.k);
    fast_(&which, &n, fast.a, fast.b, fast.c, fast.x, fast.y, &fast.s, &fast.k);
    if (plain.k != fast.k || differ(plain.x, fast.x, kind, length) ||
        differ(plain.y, fast.y, kind, length))
        printf("case %d differs on data %d with N = %d\n", which, kind, n);
    return hash_of(hash_of(hash, fast.x, length), fast.y, length);
}

int main(int argc, char **argv)
{
    static const int sizes[] = {0, 3, 31, 64, 293, 1100, MOST};
    long largest = argc > 1 ? strtol(argv[1], NULL, 10) : MOST;
    unsigned hash = 0;

    for (int which = 1; which <= CASES; which++)
        for (Kind kind = MILD; kind < KINDS; kind++)
            for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
                if (sizes[i] <= largest && (sizes[i] < MOST || kind <= INFINITY_MIDWAY))
                    hash = compare(which, kind, sizes[i], hash);
    printf("bits %u\n", hash);
    return 0;
}
