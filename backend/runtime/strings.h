/* Fortran's strings: a start and a length, with no NUL. A negative length counts as zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

/* Assigns the concatenation of parts such as {"abc", 3}, which may overlap the target. */
#define CONCATENATE(to, length, ...) \
    string_join(to, length, (const StringPart[]){__VA_ARGS__, {NULL, 0}})
typedef struct {
    const char *text;
    long length;
} StringPart;
static void string_join(char *to, long length, const StringPart *parts)
{
    size_t filled = 0, room = 1;

    for (const StringPart *part = parts; part->text; part++)
        room += string_length(part->length);

    char joined[room];

    joined[0] = ' ';
    for (const StringPart *part = parts; part->text; part++) {
        memcpy(joined + filled, part->text, string_length(part->length));
        filled += string_length(part->length);
    }
    string_assign(to, length, joined, (long)filled);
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
