/* Runs each case's vector and scalar forms on the same awkward values, with the lowest or highest
 * element that they may touch beside a page that nothing may. Prints the cases that disagree. */
#include "lanes.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TRIALS = 512, REACH = 1024 /* bytes that a case may span */ };

#define PICK(array) (array)[random() % (long)(sizeof(array) / sizeof *(array))]

static const double reals[] = {
    0.0,     -0.0,    1,        -1,      0.5,     -0.5,         1.5,      -2.5,
    NAN,     -NAN,    INFINITY, DBL_MAX, DBL_MIN, -INFINITY,    -DBL_MAX, DBL_TRUE_MIN,
    FLT_MAX, FLT_MIN, 0x1p52,   0x1p62,  0x1p23,  2147483647.5, -0x1p31,  FLT_TRUE_MIN,
};
static const long integers[] = {
    0,  1,  -1,  2,   31,      32,      33,       63,       64,
    65, 96, 256, 257, INT_MAX, INT_MIN, LONG_MAX, LONG_MIN, 0x4000004000000001, /* rounds twice */
};

static size_t size_of(Element element)
{
    return element == F64 || element == I64 ? 8 : 4;
}

static void fill(Lanes *lanes, Element element)
{
    for (int k = 0; k < MOST_LANES; k++) {
        double real = random() % 2 ? PICK(reals) : (double)(random() - RAND_MAX / 2) / 1e8;
        long integer = random() % 2
                           ? PICK(integers)
                           : (long)((unsigned long)random() << 33 ^ random()) >> random() % 64;

        if (element == F64)
            lanes->f64[k] = real;
        else if (element == F32)
            lanes->f32[k] = (float)real;
        else if (element == I64)
            lanes->i64[k] = integer;
        else
            lanes->i32[k] = (int)integer;
    }
}

/* Every mask of up to eight lanes comes up. */
static void choose_masks(State *s, const Case *test, int trial)
{
    unsigned all = (1U << test->lanes) - 1;

    s->bits = (test->lanes <= 8 || trial < 2 ? (unsigned)trial / 2 : (unsigned)random()) & all;
    if (!test->masked || trial >= TRIALS - 2)
        s->bits = all;
    for (int k = 0; k < test->lanes; k++) {
        s->m.i32[k] = (int)(s->bits >> k & 1);
        s->n.i32[k] = (int)(random() % 2);
    }
}

/* Puts the lowest element that is touched at the page's start, or the highest at its end. */
static void place(State *s, const Case *test, char *page, long page_size, int at_end)
{
    int lowest = INT_MAX, highest = INT_MIN, packed = 0;
    long size = (long)size_of(test->operand);

    for (int k = 0; k < test->lanes; k++) {
        int wild = at_end ? 64 : -64, block = 16 / (int)size;

        s->at[k] = test->access == STRIDED   ? k * (int)s->stride
                   : test->access == BLOCKS  ? k / block * (int)s->stride + k % block
                   : test->access == PACKED  ? packed
                   : test->access == INDEXED ? (s->m.i32[k] ? (int)(random() % 21) - 10 : wild)
                                             : k;
        if (s->m.i32[k]) {
            lowest = s->at[k] < lowest ? s->at[k] : lowest;
            highest = s->at[k] > highest ? s->at[k] : highest;
            packed++;
        }
    }
    if (packed == 0)
        s->base = page + page_size;
    else
        s->base = at_end ? page + page_size - (highest + 1) * size : page - lowest * size;
}

static int agree(const Case *test, const Lanes *x, const Lanes *y)
{
    for (int k = 0; k < test->lanes; k++) {
        int wide = size_of(test->result) == 8;
        unsigned long gap = wide ? (unsigned long)x->i64[k] - (unsigned long)y->i64[k]
                                 : (unsigned long)x->i32[k] - (unsigned long)y->i32[k];
        int both_nan = (test->result == F64 && isnan(x->f64[k]) && isnan(y->f64[k])) ||
                       (test->result == F32 && isnan(x->f32[k]) && isnan(y->f32[k]));

        if (!both_nan && gap + (unsigned long)test->ulps > 2UL * (unsigned long)test->ulps)
            return 0;
    }
    return 1;
}

static int passes(const Case *test, int trial, char *page, long page_size)
{
    State s = {.stride = random() % 11 - 5, .truth = (int)(random() % 3) * 256};
    char *reach = trial % 2 ? page + page_size - REACH : page;
    char before[REACH], expected[REACH];

    s.count = (int)(random() % (test->lanes + 1));
    fill(&s.a, test->operand);
    fill(&s.b, test->operand);
    fill(&s.c, test->operand);
    choose_masks(&s, test, trial);
    place(&s, test, page, page_size, trial % 2);
    if (test->prepare)
        test->prepare(&s);

    State t = s;

    memcpy(before, reach, REACH);
    test->scalar(&s);
    memcpy(expected, reach, REACH);
    memcpy(reach, before, REACH);
    test->vector(&t);
    return agree(test, &s.out, &t.out) && memcmp(reach, expected, REACH) == 0;
}

int main(void)
{
    long page_size = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *page = pages + page_size;
    int failures = 0;

    if (pages == MAP_FAILED || mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
        return EXIT_FAILURE;
    for (const Case *test = cases; test->name; test++) {
        int trials = test->access == NO_ACCESS && !test->masked ? TRIALS / 4 : TRIALS;

        for (long i = 0; i < page_size; i++)
            page[i] = (char)(i * 37 % 61);
        for (int trial = 0; trial < trials; trial++) {
            if (!passes(test, trial, page, page_size)) {
                printf("%s differs in trial %d\n", test->name, trial);
                failures++;
                break;
            }
        }
    }
    return failures > 0;
}
