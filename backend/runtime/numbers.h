/* Fortran's arithmetic where C has no word for it, rounded just as gfortran's is. Like the other
 * files here, it is cut into pieces that are copied into translations: see backend/c/library.c. */
#pragma once

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define T double

typedef int logical;

static inline T max_T(T a, T b)
{
    return a > b ? a : b;
}

static inline T min_T(T a, T b)
{
    return a < b ? a : b;
}

static inline T dim_T(T a, T b)
{
    return a - b <= 0 ? 0 : a - b;
}

static inline T sign_T(T magnitude, T sign)
{
    return (magnitude < 0) == (sign < 0) ? magnitude : -magnitude;
}

static inline T square_T(T x)
{
    return x * x;
}

/* A product in Fortran's parentheses, which is not to be fused with a sum. */
static inline T rounded_T(T product)
{
#if __GNUC__ >= 12
    return __builtin_assoc_barrier(product);
#else
    return product;
#endif
}

static inline long modulo_integer(long a, long p)
{
    return a % p != 0 && (a < 0) != (p < 0) ? a % p + p : a % p;
}

static inline T modulo_T(T a, T p)
{
    T rest = (T)fmod(a, p);

    return rest == 0 ? (T)copysign(0, p) : (a < 0) != (p < 0) ? rest + p : rest;
}

/* x to the power n, by squaring. */
static inline T raise_T(T x, unsigned long n)
{
    T product = n % 2 ? x : 1;

    while (n /= 2) {
        x *= x;
        if (n % 2)
            product *= x;
    }
    return product;
}

static inline T power_T(T x, int n)
{
    return n < 0 ? 1 / raise_T(x, -(unsigned long)n) : raise_T(x, n);
}

static inline T long_power_T(T x, long n)
{
    return n < 0 ? raise_T(1 / x, -(unsigned long)n) : raise_T(x, n);
}

static inline long integer_power(long base, long n)
{
    unsigned long x = base, product = 1;

    if (n < 0)
        return base == 1 || base == -1 ? (n % 2 ? base : 1) : 0;
    for (; n > 0; n /= 2, x *= x)
        product *= n % 2 ? x : 1;
    return (long)product;
}

/* The trips of DO I = first, last, step. */
static inline long trips_T(T first, T last, T step)
{
    if (step > 0 ? last < first : last > first)
        return 0;
    return (long)((last - first) / step) + 1;
}

#ifndef CMPLX
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#define CMPLXF(re, im) __builtin_complex((float)(re), (float)(im))
#endif

/* With no attempt to recover infinities, unlike C's product. */
static inline T complex multiply_T(T complex a, T complex b)
{
    T ar = creal(a), ai = cimag(a), br = creal(b), bi = cimag(b);

    return CMPLX(ar * br - ai * bi, ar * bi + ai * br);
}

/* By Smith's method. */
static inline T complex divide_T(T complex a, T complex b)
{
    T ar = creal(a), ai = cimag(a), br = creal(b), bi = cimag(b);

    if (fabs(br) < fabs(bi)) {
        T ratio = br / bi, scale = br * ratio + bi;

        return CMPLX((ar * ratio + ai) / scale, (ai * ratio - ar) / scale);
    }

    T ratio = bi / br, scale = bi * ratio + br;

    return CMPLX((ai * ratio + ar) / scale, (ai - ar * ratio) / scale);
}

static inline T complex complex_square_T(T complex z)
{
    return multiply_T(z, z);
}

static inline T complex complex_power_T(T complex z, long n)
{
    T complex product = 1;

    for (z = n < 0 ? divide_T(1, z) : z; n != 0; n /= 2) {
        if (n % 2)
            product = multiply_T(product, z);
        if (n / 2)
            z = multiply_T(z, z);
    }
    return product;
}

static inline int exponent_of(double x)
{
    int exponent = __INT_MAX__;

    if (isfinite(x))
        frexp(x, &exponent);
    return exponent;
}

static inline T fraction_T(T x)
{
    return isfinite(x) ? (T)frexp(x, &(int){0}) : NAN;
}

static inline T spacing_T(T x)
{
    int digits = sizeof x == 4 ? 24 : 53, least = sizeof x == 4 ? -126 : -1022;

    if (!isfinite(x))
        return NAN;
    return (T)scalbn(1,
                     x == 0 || exponent_of(x) - digits < least ? least : exponent_of(x) - digits);
}

double bessel_j0(double x) __asm__("j0");
float bessel_j0f(float x) __asm__("j0f");

double bessel_j1(double x) __asm__("j1");
float bessel_j1f(float x) __asm__("j1f");

double bessel_jn(int order, double x) __asm__("jn");
float bessel_jnf(int order, float x) __asm__("jnf");

double bessel_y0(double x) __asm__("y0");
float bessel_y0f(float x) __asm__("y0f");

double bessel_y1(double x) __asm__("y1");
float bessel_y1f(float x) __asm__("y1f");

double bessel_yn(int order, double x) __asm__("yn");
float bessel_ynf(int order, float x) __asm__("ynf");

/* The lowest `count` bits. */
static inline uint64_t low_bits(uint64_t value, long count)
{
    return count >= 64 ? value : value & (((uint64_t)1 << count) - 1);
}

/* ISHFT of an integer that has `width` bits. */
static inline uint64_t shift_bits(uint64_t value, long shift, int width)
{
    if (shift >= width || shift <= -width)
        return 0;
    return shift >= 0 ? value << shift : low_bits(value, width) >> -shift;
}

static inline long shift_signed(long value, long shift)
{
    return value >> (shift < 63 ? shift : 63);
}

/* ISHFTC: turns the lowest `size` bits. */
static inline uint64_t rotate_bits(uint64_t value, long shift, long size)
{
    uint64_t part = low_bits(value, size);

    shift += shift < 0 ? size : 0;
    if (shift == 0 || shift == size)
        return value;
    return (value - part) | low_bits(part << shift | part >> (size - shift), size);
}

static inline int leading_zeros(uint64_t value, int width)
{
    return value ? __builtin_clzl(low_bits(value, width)) - (64 - width) : width;
}

static inline int trailing_zeros(uint64_t value, int width)
{
    return value ? __builtin_ctzl(value) : width;
}

static inline bool same_bits_T(T a, T b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

typedef struct {
    uintptr_t start, end;
} ByteRange;

/* The bytes of the elements from a1 to a2, in either order. */
#define BYTE_RANGE(a1, a2) byte_range((uintptr_t)(&(a1)), (uintptr_t)(&(a2)), sizeof(a1))
static inline ByteRange byte_range(uintptr_t a1, uintptr_t a2, size_t size)
{
    return (ByteRange){a1 < a2 ? a1 : a2, (a1 > a2 ? a1 : a2) + size};
}

static inline bool ranges_apart(ByteRange a, ByteRange b)
{
    return a.end <= b.start || b.end <= a.start;
}

/* Whether the elements from a1 to a2 and those from b1 to b2 share no byte. */
#define APART(a1, a2, b1, b2) ranges_apart(BYTE_RANGE(a1, a2), BYTE_RANGE(b1, b2))

/* Whether each of the first `written` ranges shares no byte with any other. */
#define ALL_APART(written, ...)                          \
    all_apart(written, (const ByteRange[]){__VA_ARGS__}, \
              sizeof((ByteRange[]){__VA_ARGS__}) / sizeof(ByteRange))
static inline bool all_apart(size_t written, const ByteRange *ranges, size_t count)
{
    for (size_t i = 0; i < written; i++)
        for (size_t k = i + 1; k < count; k++)
            if (!ranges_apart(ranges[i], ranges[k]))
                return false;
    return true;
}

/* Whether the rows a1 to a2 and b1 to b2 share no byte in any of the columns, which are `period`
 * elements apart. */
#define ROWS_APART(a1, a2, b1, b2, period)                                     \
    rows_apart((long)&(a1), (long)(&(a2) + 1), (long)&(b1), (long)(&(b2) + 1), \
               (period) * (long)sizeof(a1))
static inline bool rows_apart(long a, long a_end, long b, long b_end, long period)
{
    long offset = period > 0 ? modulo_integer(b - a, period) : 0;

    return period > 0 && offset >= a_end - a && offset + (b_end - b) <= period;
}

/* Between these, only the multiply-adds that are written as such are fused, so that results do not
 * depend on the compiler, nor on how the work is shared out. */
#ifdef __clang__
#define BEGIN_AS_WRITTEN _Pragma("STDC FP_CONTRACT OFF")
#define END_AS_WRITTEN _Pragma("STDC FP_CONTRACT ON")
#else
#define BEGIN_AS_WRITTEN _Pragma("GCC push_options") _Pragma("GCC optimize(\"fp-contract=off\")")
#define END_AS_WRITTEN _Pragma("GCC pop_options")
#endif

/* The same, for COMPLEX products, which the vectorizer of an older gcc fuses regardless. */
#if !defined __clang__ && __GNUC__ < 13
#define BEGIN_COMPLEX \
    BEGIN_AS_WRITTEN _Pragma("GCC optimize(\"no-tree-vectorize,no-tree-loop-vectorize\")")
#else
#define BEGIN_COMPLEX BEGIN_AS_WRITTEN
#endif

/* The same, for loops that are in vectors already: gcc need not reshape or copy them. */
#ifdef __clang__
#define BEGIN_VECTORIZED BEGIN_AS_WRITTEN
#else
#define DOALL_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define BEGIN_VECTORIZED                                                                      \
    BEGIN_AS_WRITTEN                                                                          \
    DOALL_PRAGMA(GCC optimize("no-tree-loop-vectorize,no-unswitch-loops,no-split-loops",      \
                              "no-peel-loops,no-predictive-commoning,no-split-paths",         \
                              "no-tree-loop-distribution,no-tree-loop-distribute-patterns",   \
                              "no-version-loops-for-strides,no-loop-unroll-and-jam",          \
                              "no-loop-interchange,no-tree-partial-pre,no-gcse-after-reload", \
                              "no-inline-functions,no-ipa-cp-clone,no-thread-jumps,no-gcse",  \
                              "no-rerun-cse-after-loop,no-cse-follow-jumps,no-code-hoisting", \
                              "no-tree-tail-merge,no-crossjumping"))
#endif
