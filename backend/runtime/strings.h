/* Fortran's strings: a start and a length, with no NUL. A negative length counts as zero. */
#pragma once

#include "backend/runtime/descriptors.h"

#include <stdint.h>

static inline size_t string_length(long length)
{
    return length > 0 ? length : 0;
}

/* Truncates, or pads with blanks. */
static inline void string_assign(char *to, long to_length, const char *from, long from_length)
{
    size_t count = string_length(from_length < to_length ? from_length : to_length);

    memmove(to, from, count);
    memset(to + count, ' ', string_length(to_length) - count);
}

/* Declares room for a string until the block ends. A long one would overflow the stack. */
static inline void string_release(char *const *string)
{
    free(*string);
}
#define STRING_BUFFER(name, length) \
    __attribute__((cleanup(string_release))) char *const name = allocate_bytes(length)

/* Parts of a concatenation, such as {"abc", 3}. */
typedef struct {
    const char *text;
    long length;
} StringPart;
#define STRING_PARTS(...) ((const StringPart[]){__VA_ARGS__, {NULL, 0}})

static void string_fill(char *to, long length, const StringPart *parts)
{
    for (; parts->text && length > 0; parts++) {
        size_t count = string_length(parts->length < length ? parts->length : length);

        memmove(to, parts->text, count);
        to += count;
        length -= (long)count;
    }
    memset(to, ' ', string_length(length));
}

/* Assigns the parts, which may overlap the target. */
#define CONCATENATE(to, length, ...) string_join(to, length, STRING_PARTS(__VA_ARGS__))
static void string_join(char *to, long length, const StringPart *parts)
{
    bool overlaps = false;

    for (const StringPart *part = parts + 1; part->text; part++)
        overlaps |= (uintptr_t)part->text < (uintptr_t)to + string_length(length) &&
                    (uintptr_t)to < (uintptr_t)part->text + string_length(part->length);
    if (overlaps) {
        STRING_BUFFER(joined, string_length(length));

        string_fill(joined, length, parts);
        memcpy(to, joined, string_length(length));
    } else {
        string_fill(to, length, parts);
    }
}

/* Like strcmp, with the shorter string padded with blanks. */
static inline int string_compare(const char *a, long a_length, const char *b, long b_length)
{
    for (long i = 0; i < a_length || i < b_length; i++) {
        int order =
            (unsigned char)(i < a_length ? a[i] : ' ') - (unsigned char)(i < b_length ? b[i] : ' ');

        if (order != 0)
            return order;
    }
    return 0;
}

static inline int len_trim(const char *text, long length)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return (int)string_length(length);
}

/* INDEX: where `part` starts in `text`, from 1; or 0. */
static inline int string_index(const char *text, long length, const char *part, long part_length,
                               bool back)
{
    long last = (long)string_length(length) - (long)string_length(part_length);

    for (long i = 0; i <= last; i++)
        if (memcmp(text + (back ? last - i : i), part, string_length(part_length)) == 0)
            return (int)(back ? last - i : i) + 1;
    return 0;
}

/* SCAN finds a character that is `in_set`, and VERIFY one that is not. */
static inline int string_scan(const char *text, long length, const char *set, long set_length,
                              bool back, bool in_set)
{
    for (long i = 0; i < length; i++) {
        long at = back ? length - 1 - i : i;

        if ((memchr(set, text[at], string_length(set_length)) != NULL) == in_set)
            return (int)at + 1;
    }
    return 0;
}

static inline void string_adjust_left(char *to, const char *from, long length)
{
    long blanks = 0;

    while (blanks < length && from[blanks] == ' ')
        blanks++;
    string_assign(to, length, from + blanks, length - blanks);
}

static inline void string_adjust_right(char *to, const char *from, long length)
{
    size_t kept = len_trim(from, length), blanks = string_length(length) - kept;

    memset(to, ' ', blanks);
    memcpy(to + blanks, from, kept);
}

static inline void string_repeat(char *to, const char *from, long length, long copies)
{
    for (long i = 0; i < copies && length > 0; i++)
        memcpy(to + i * length, from, length);
}

/* CHARACTER(LEN=:) */
typedef struct {
    char *base;
    ptrdiff_t length;
} DeferredString;

/* Gives it the length of the parts together, which may be its own. */
#define REASSIGN(string, ...) string_reassign(&(string), STRING_PARTS(__VA_ARGS__))
static void string_reassign(DeferredString *string, const StringPart *parts)
{
    long length = 0;

    for (const StringPart *part = parts; part->text; part++)
        length += (long)string_length(part->length);

    char *joined = allocate_bytes(length);

    string_fill(joined, length, parts);
    free(string->base);
    *string = (DeferredString){joined, length};
}

/* A dummy whose length is deferred comes as two addresses, the length's in the place of a length.
 * Until the procedure returns, it is a DeferredString, or an array with that length as its span. */
typedef struct {
    DeferredString string;
    char **base;
    ptrdiff_t *length, *own_length;
} StringLoan;
static inline void end_string_loan(const StringLoan *loan)
{
    if (loan->base && *loan->base != loan->string.base)
        *loan->base = loan->string.base;
    if (loan->length && *loan->length != *loan->own_length)
        *loan->length = *loan->own_length;
}

#define BORROW_STRING(loan, dummy, address)                                  \
    __attribute__((cleanup(end_string_loan), unused))                        \
    StringLoan loan = {{(dummy)->base, address ? *(ptrdiff_t *)address : 0}, \
                       &(dummy)->base,                                       \
                       (ptrdiff_t *)address,                                 \
                       &loan.string.length};                                 \
    dummy = &loan.string

#define BORROW_LENGTH(loan, dummy, address)           \
    __attribute__((cleanup(end_string_loan), unused)) \
    StringLoan loan = {.length = (ptrdiff_t *)address, .own_length = &(dummy)->span}
