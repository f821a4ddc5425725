/* READ and WRITE through libgfortran. Its parameter blocks are fixed by libgfortran.so.5, which
 * has no header for them. */
#pragma once

#include "backend/runtime/process.h"

#include <stdint.h>
#include <string.h>

/* What every I/O statement tells libgfortran. A string's length may stand after it or before. */
typedef struct {
    char *text;
    size_t length;
} IoString;
typedef struct {
    size_t length;
    char *text;
} IoStringReversed;
#define STRING(start, count)                       \
    {                                              \
        .text = (char *)(start), .length = (count) \
    }
#define LITERAL(text) STRING(text, sizeof(text) - 1)
#define HERE .source = __FILE__, .line = __LINE__
#define IO_COMMON           \
    unsigned flags;         \
    int unit;               \
    const char *source;     \
    int line;               \
    IoStringReversed iomsg; \
    int *iostat
#define IO_GIVEN(pointer, bit) ((pointer) ? 1U << (bit) : 0)
#define IO_BEGIN(io)                                                           \
    ((io)->flags |= IO_GIVEN((io)->iostat, 5) | IO_GIVEN((io)->iomsg.text, 6), \
     (io)->iostat ? *(io)->iostat = 0 : 0)

/* Flags for the failures that a statement catches, and how it ended. */
#define CATCH_ERROR 0x4
#define CATCH_END 0x8
#define CATCH_END_OF_RECORD 0x10
#define IO_OUTCOME(io) ((io)->flags & 3)
#define IO_OK 0
#define IO_ERROR 1
#define IO_END 2
#define IO_END_OF_RECORD 3

#define LIST_DIRECTED 0x80
#define NAMELIST_INPUT 0x100
#define WITH_REC 0x200
#define WITH_POS 0x20000
#define INTERNAL_UNIT (-1)

/* A READ or WRITE statement in progress. */
typedef struct {
    IO_COMMON;
    int64_t rec, *size, *iolength;
    ArrayDescriptor *records;
    IoString format;
    IoStringReversed advance;
    IoString internal;
    IoStringReversed nml;
    int *id;
    int64_t pos;
    IoString asynchronous;
    IoStringReversed blank;
    IoString decimal;
    IoStringReversed delim;
    IoString pad;
    IoStringReversed round;
    IoString sign;
    void *state[40];
} Transfer;
static Transfer *transfer_ready(Transfer *io)
{
    IO_BEGIN(io);
    io->flags |= IO_GIVEN(io->size, 10) | IO_GIVEN(io->iolength, 11) |
                 IO_GIVEN(io->format.text, 12) | IO_GIVEN(io->advance.text, 13) |
                 IO_GIVEN(io->internal.text, 14) | IO_GIVEN(io->nml.text, 15) |
                 IO_GIVEN(io->blank.text, 19) | IO_GIVEN(io->decimal.text, 20) |
                 IO_GIVEN(io->delim.text, 21) | IO_GIVEN(io->pad.text, 22) |
                 IO_GIVEN(io->round.text, 23) | IO_GIVEN(io->sign.text, 24);
    return io;
}

void _gfortran_st_read(Transfer *io);
void _gfortran_st_read_done(Transfer *io);
#define BEGIN_READ(io) _gfortran_st_read(transfer_ready(io))
#define END_READ(io) _gfortran_st_read_done(io)

void _gfortran_st_write(Transfer *io);
void _gfortran_st_write_done(Transfer *io);
#define BEGIN_WRITE(io) _gfortran_st_write(transfer_ready(io))
#define END_WRITE(io) _gfortran_st_write_done(io)

void _gfortran_st_iolength(Transfer *io);
void _gfortran_st_iolength_done(Transfer *io);
#define BEGIN_INQUIRE(io) _gfortran_st_iolength(transfer_ready(io))
#define END_INQUIRE(io) _gfortran_st_iolength_done(io)

/* An item of an I/O list: `count` values of `size` bytes each. */
typedef struct {
    int type;
    const void *address;
    size_t size;
    long count;
} IoItem;
#define IO_ITEM(...) \
    {                \
        __VA_ARGS__  \
    }

#define IO_ITEMS(...) ((const IoItem[]){__VA_ARGS__})
#define IO_LIST(...) IO_ITEMS(__VA_ARGS__), sizeof IO_ITEMS(__VA_ARGS__) / sizeof(IoItem)
void _gfortran_transfer_array(Transfer *io, ArrayDescriptor *array, int kind, size_t length);
static void transfer_items(Transfer *io, const IoItem *items, size_t count)
{
    for (const IoItem *item = items; item < items + count; item++) {
        size_t size = item->size;
        int kind = item->type == IO_CHARACTER ? 1 : (int)size / (item->type == IO_COMPLEX ? 2 : 1);

        _gfortran_transfer_array(io, DESCRIBE((void *)item->address, item->type, size, item->count),
                                 kind, item->type == IO_CHARACTER ? size : 0);
    }
}

#define TRANSFER(io, ...) transfer_items(io, IO_LIST(__VA_ARGS__))

#define INTEGERS(first, count) IO_ITEM(IO_INTEGER, first, sizeof *(first), count)
#define INTEGER(variable) INTEGERS(&(variable), 1)

#define REALS(first, count) IO_ITEM(IO_REAL, first, sizeof *(first), count)
#define REAL(variable) REALS(&(variable), 1)

#define COMPLEXES(first, count) IO_ITEM(IO_COMPLEX, first, sizeof *(first), count)
#define COMPLEX(variable) COMPLEXES(&(variable), 1)

#define LOGICALS(first, count) IO_ITEM(IO_LOGICAL, first, sizeof *(first), count)
#define LOGICAL(variable) LOGICALS(&(variable), 1)

#define CHARACTERS(first, length, count) IO_ITEM(IO_CHARACTER, first, length, count)
#define CHARACTER(start, length) CHARACTERS(start, length, 1)
#define TEXT(literal) CHARACTER(literal, sizeof(literal) - 1)

#define STRUCTURE(variable) IO_ITEM(IO_STRUCTURE, &(variable), sizeof(variable), 1)

/* The format of a whole statement in one call: "*" is list-directed, and NULL unformatted. */
static void transfer_format(Transfer *io, const char *format)
{
    if (format && strcmp(format, "*") == 0)
        io->flags = LIST_DIRECTED;
    else if (format)
        io->format = (IoString)STRING(format, strlen(format));
}

#define READ(unit, format, ...)                                                 \
    do {                                                                        \
        read_list(__FILE__, __LINE__, unit, format, IO_LIST({0}, __VA_ARGS__)); \
    } while (0)
static void read_list(const char *source, int line, int unit, const char *format,
                      const IoItem *list, size_t count)
{
    Transfer io = {.unit = unit, .source = source, .line = line};

    transfer_format(&io, format);
    BEGIN_READ(&io);
    transfer_items(&io, list + 1, count - 1);
    END_READ(&io);
}

#define WRITE(unit, format, ...)                                                 \
    do {                                                                         \
        write_list(__FILE__, __LINE__, unit, format, IO_LIST({0}, __VA_ARGS__)); \
    } while (0)
static void write_list(const char *source, int line, int unit, const char *format,
                       const IoItem *list, size_t count)
{
    Transfer io = {.unit = unit, .source = source, .line = line};

    transfer_format(&io, format);
    BEGIN_WRITE(&io);
    transfer_items(&io, list + 1, count - 1);
    END_WRITE(&io);
}

/* Adds a variable to the NAMELIST group. `bounds` has the lower and upper one of each dimension. */
void _gfortran_st_set_nml_var(Transfer *io, const void *address, const char *name, int kind,
                              size_t length, TypeDescriptor type);
void _gfortran_st_set_nml_var_dim(Transfer *io, int dimension, ptrdiff_t stride, ptrdiff_t lower,
                                  ptrdiff_t upper);
static void namelist_add(Transfer *io, const char *name, IoItem item, int rank, const long *bounds)
{
    bool text = item.type == IO_CHARACTER;
    int kind = text ? 1 : (int)item.size / (item.type == IO_COMPLEX ? 2 : 1);
    TypeDescriptor type = {item.size, 0, (signed char)rank, (signed char)item.type, 0};
    ptrdiff_t stride = 1;

    _gfortran_st_set_nml_var(io, item.address, name, kind, text ? item.size : 0, type);
    for (int i = 0; i < rank; i++, bounds += 2) {
        _gfortran_st_set_nml_var_dim(io, i, stride, bounds[0], bounds[1]);
        stride *= bounds[1] - bounds[0] + 1;
    }
}

/* Up to the parenthesis that closes the format. */
static size_t format_length(const char *format)
{
    const char *c = format;

    for (int depth = 0, count = 0; *c; c++) {
        const char *quote = *c == '\'' || *c == '"' ? strchr(c + 1, *c) : NULL;
        const char *text_end = *c == 'H' || *c == 'h' ? c + count : quote;

        if (*c != ' ')
            count = *c >= '0' && *c <= '9' ? 10 * count + *c - '0' : 0;
        if (text_end)
            c = text_end;
        else if (*c == '(')
            depth++;
        else if (*c == ')' && --depth == 0)
            return c + 1 - format;
    }
    return c - format;
}
