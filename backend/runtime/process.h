/* A program's dealings with its surroundings: starting, stopping, memory, threads and clocks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Any procedure that is passed as an argument. */
typedef void Procedure(void);

/* For a call that does not agree with the procedure's heading: the compiler must not see which. */
#define CALL_AS(type, procedure) ((type)(Procedure *volatile){(Procedure *)(procedure)})

#define IO_INTEGER 1
#define IO_LOGICAL 2
#define IO_REAL 3
#define IO_COMPLEX 4
#define IO_CHARACTER 6

#define IO_STRUCTURE 5

/* How libgfortran describes a type, and an array of rank one. */
typedef struct {
    size_t size;
    int version;
    signed char rank, type;
    short attribute;
} TypeDescriptor;
typedef struct {
    void *base;
    ptrdiff_t offset;
    TypeDescriptor element;
    ptrdiff_t span, stride, lower, upper;
} ArrayDescriptor;
#define DESCRIBE(base, type, size, count) \
    (&(ArrayDescriptor){base, -1, {size, 0, 1, type, 0}, size, 1, 1, count})

void _gfortran_set_args(int argc, char **argv);
void _gfortran_set_options(int count, const int *options);
static void fortran_start(int argc, char **argv)
{
    /* As with gfortran -std=legacy: allow every extension, and warn of none. */
    static const int options[] = {0, 4095, 0, 1, 1, 0, 31};
    const char *lacking = NULL;
#ifdef __AVX512F__
    lacking = __builtin_cpu_supports("avx512f") ? NULL : "AVX-512";
#elif defined __AVX2__
    lacking = __builtin_cpu_supports("avx2") ? NULL : "AVX2";
#endif

    if (lacking) {
        fprintf(stderr, "This program was built for %s, which the processor lacks\n", lacking);
        exit(2);
    }
    _gfortran_set_args(argc, argv);
    _gfortran_set_options(7, options);
}

_Noreturn void _gfortran_stop_string(const char *text, size_t length, bool quiet);
#define STOP() _gfortran_stop_string(NULL, 0, false)
#define STOP_TEXT(text, length) _gfortran_stop_string(text, length, false)

_Noreturn void _gfortran_stop_numeric(int code, bool quiet);
#define STOP_CODE(code) _gfortran_stop_numeric(code, false)

_Noreturn void _gfortran_error_stop_string(const char *text, size_t length, bool quiet);
#define ERROR_STOP() _gfortran_error_stop_string(NULL, 0, false)
#define ERROR_STOP_TEXT(text, length) _gfortran_error_stop_string(text, length, false)

_Noreturn void _gfortran_error_stop_numeric(int code, bool quiet);
#define ERROR_STOP_CODE(code) _gfortran_error_stop_numeric(code, false)

void _gfortran_pause_string(const char *text, size_t length);
#define PAUSE() _gfortran_pause_string(NULL, 0)
#define PAUSE_TEXT(text, length) _gfortran_pause_string(text, length)

void _gfortran_pause_numeric(long code);
#define PAUSE_CODE(code) _gfortran_pause_numeric(code)

_Noreturn void _gfortran_runtime_error(const char *format, ...);
#define BAD_LABEL() _gfortran_runtime_error("Assigned label is not a target label")

/* Keeps the compiler from vectorizing a loop that is too short to gain. */
#define FEW_TRIPS() __asm__("")

/* The same address, from which the compiler can no longer tell where the array ends. */
static inline void *unbounded(void *array)
{
    __asm__("" : "+r"(array));
    return array;
}

/* With `spare` bytes more. It does not return without the memory. */
static inline void *allocate_array(long count, size_t size, size_t spare)
{
    size_t bytes = 0;
    void *array = NULL;

    if (!__builtin_mul_overflow(count > 0 ? count : 1, size, &bytes) && bytes < (size_t)1 << 62)
        array = malloc(bytes + spare);
    if (!array) {
        fputs("There is not enough memory for a local array\n", stderr);
        exit(2);
    }
    return array;
}

/* Aligned for any vector, in a third of the time that aligned_alloc takes. */
static inline void *allocate_local(long count, size_t size)
{
    char *block = allocate_array(count, size, 64);
    char *array = block + 64 - (uintptr_t)block % 64;

    array[-1] = (char)(array - block);
    return array;
}

static inline void free_local(void *array)
{
    free((char *)array - ((char *)array)[-1]);
}

#ifdef _OPENMP
#include <omp.h>
#define available_threads() (omp_in_parallel() ? 1 : omp_get_max_threads())
#else
#define available_threads() 1
#endif

#ifdef _OPENMP
#include <omp.h>
#define team_size() omp_get_num_threads()
#else
#define team_size() 1
#endif

/* Stores `updated` if the location still holds `seen`, as one act; if not, renews `seen`. */
#define REPLACED(location, seen, updated)                                            \
    __atomic_compare_exchange(&(location), &(seen), &(updated), 1, __ATOMIC_SEQ_CST, \
                              __ATOMIC_SEQ_CST)

float _gfortran_etime(ArrayDescriptor *times);
#define fortran_etime(times) _gfortran_etime(DESCRIBE(times, IO_REAL, 4, 2))

float _gfortran_dtime(ArrayDescriptor *times);
#define fortran_dtime(times) _gfortran_dtime(DESCRIBE(times, IO_REAL, 4, 2))

void _gfortran_idate_i4(ArrayDescriptor *values);
#define fortran_idate(values) _gfortran_idate_i4(DESCRIBE(values, IO_INTEGER, 4, 3))

void _gfortran_itime_i4(ArrayDescriptor *values);
#define fortran_itime(values) _gfortran_itime_i4(DESCRIBE(values, IO_INTEGER, 4, 3))

void _gfortran_date_and_time(char *date, char *time, char *zone, ArrayDescriptor *values,
                             size_t date_length, size_t time_length, size_t zone_length);
static inline void fortran_date_and_time(char *date, char *time, char *zone, int *values,
                                         size_t date_length, size_t time_length, size_t zone_length)
{
    _gfortran_date_and_time(date, time, zone, values ? DESCRIBE(values, IO_INTEGER, 4, 8) : NULL,
                            date_length, time_length, zone_length);
}

void _gfortran_random_seed_i4(int *size, ArrayDescriptor *put, ArrayDescriptor *get);
static inline void fortran_random_seed(int *size, const int *put, int *get)
{
    _gfortran_random_seed_i4(size, put ? DESCRIBE((int *)put, IO_INTEGER, 4, 8) : NULL,
                             get ? DESCRIBE(get, IO_INTEGER, 4, 8) : NULL);
}

void _gfortran_random_init(int repeatable, int distinct, int image);
#define fortran_random_init(repeatable, distinct) _gfortran_random_init(repeatable, distinct, 0)

void _gfortran_random_r4(float *harvest);
void _gfortran_random_r8(double *harvest);
#define fortran_random_number(harvest) \
    _Generic(*(harvest), float : _gfortran_random_r4, double : _gfortran_random_r8)(harvest)

void _gfortran_arandom_r4(ArrayDescriptor *harvest);
void _gfortran_arandom_r8(ArrayDescriptor *harvest);
#define fortran_random_numbers(harvest, count)                              \
    (sizeof *(harvest) == 4 ? _gfortran_arandom_r4 : _gfortran_arandom_r8)( \
        DESCRIBE(harvest, IO_REAL, sizeof *(harvest), count))

/* Some bytes in this file are seen as two types. clang has no pragma to allow that, but cannot
 * tell as long as it keeps the routines apart. */
#ifdef __clang__
#define TYPE_BARRIER __attribute__((noinline))
#else
#define TYPE_BARRIER
#endif

void _gfortran_set_fpe(int exceptions);
#define fortran_trap(exceptions) _gfortran_set_fpe(exceptions)

void _gfortran_set_convert(int order);
#define fortran_byte_order(order) _gfortran_set_convert(order)

void _gfortran_set_record_marker(int bytes);
#define fortran_record_marker(bytes) _gfortran_set_record_marker(bytes)

float _gfortran_erfc_scaled_r4(float x);
#define erfc_scaled_float(x) _gfortran_erfc_scaled_r4(x)

double _gfortran_erfc_scaled_r8(double x);
#define erfc_scaled_double(x) _gfortran_erfc_scaled_r8(x)

float _gfortran_sind_r4(float x);
#define sind_float(x) _gfortran_sind_r4(x)

double _gfortran_sind_r8(double x);
#define sind_double(x) _gfortran_sind_r8(x)

float _gfortran_cosd_r4(float x);
#define cosd_float(x) _gfortran_cosd_r4(x)

double _gfortran_cosd_r8(double x);
#define cosd_double(x) _gfortran_cosd_r8(x)

float _gfortran_tand_r4(float x);
#define tand_float(x) _gfortran_tand_r4(x)

double _gfortran_tand_r8(double x);
#define tand_double(x) _gfortran_tand_r8(x)
