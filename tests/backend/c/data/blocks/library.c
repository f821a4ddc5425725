/* Stands in for libgfortran, and prints each parameter block as our own types see it. */
#include "backend/runtime/files.h"

void every_(char *strings, int *integers, int *logicals, int64_t *longs, size_t length);

#define COMMON(name) printf("\n" name " %#x %d", io->flags, io->flags & 1 << 23 ? 0 : io->unit)
#define STRING_AT(bit, member) \
    (flags >> (bit)&1 && printf(" " #member "=%.*s", (int)io->member.length, io->member.text))
#define NUMBER_AT(bit, value) (flags >> (bit)&1 && printf(" %s=%ld", #value, (long)(value)))

void _gfortran_st_open(OpenBlock *io)
{
    unsigned flags = io->flags;

    COMMON("open");
    NUMBER_AT(5, *io->iostat), STRING_AT(6, iomsg), NUMBER_AT(7, io->recl), STRING_AT(8, file);
    STRING_AT(9, status), STRING_AT(10, access), STRING_AT(11, form), STRING_AT(12, blank);
    STRING_AT(13, position), STRING_AT(14, action), STRING_AT(15, delim), STRING_AT(16, pad);
    STRING_AT(17, convert), STRING_AT(18, decimal), STRING_AT(19, encoding), STRING_AT(20, round);
    STRING_AT(21, sign), STRING_AT(22, asynchronous), NUMBER_AT(23, *io->newunit);
}

void _gfortran_st_close(CloseBlock *io)
{
    unsigned flags = io->flags;

    COMMON("close");
    STRING_AT(7, status);
}

void _gfortran_st_inquire(InquireBlock *io)
{
    unsigned flags = io->flags;

    printf("\ninquire %#x %#x", flags, io->more_flags);
    NUMBER_AT(7, *io->exist), NUMBER_AT(8, *io->opened), NUMBER_AT(9, *io->number);
    NUMBER_AT(10, *io->named), NUMBER_AT(11, *io->nextrec), NUMBER_AT(12, *io->recl);
    NUMBER_AT(13, *io->pos), STRING_AT(14, file), STRING_AT(15, access), STRING_AT(16, form);
    STRING_AT(17, blank), STRING_AT(18, position), STRING_AT(19, action), STRING_AT(20, delim);
    STRING_AT(21, pad), STRING_AT(22, name), STRING_AT(23, sequential), STRING_AT(24, direct);
    STRING_AT(25, formatted), STRING_AT(26, unformatted), STRING_AT(27, read);
    STRING_AT(28, write), STRING_AT(29, readwrite), STRING_AT(30, convert);
    flags = io->more_flags;
    STRING_AT(0, asynchronous), STRING_AT(1, decimal), STRING_AT(2, encoding), STRING_AT(3, round);
    STRING_AT(4, sign), NUMBER_AT(6, *io->size), STRING_AT(8, stream);
}

void _gfortran_st_read(Transfer *io)
{
    unsigned flags = io->flags;

    printf("\ntransfer %#x %d", flags, io->unit);
    NUMBER_AT(9, io->rec), NUMBER_AT(10, *io->size), STRING_AT(12, format), STRING_AT(13, advance);
    STRING_AT(14, internal), NUMBER_AT(17, io->pos), STRING_AT(19, blank), STRING_AT(20, decimal);
    STRING_AT(21, delim), STRING_AT(22, pad), STRING_AT(23, round), STRING_AT(24, sign);
}

void _gfortran_st_write(Transfer *io)
{
    _gfortran_st_read(io);
}

void _gfortran_st_read_done(Transfer *io)
{
    (void)io;
}

void _gfortran_st_write_done(Transfer *io)
{
    (void)io;
}

void _gfortran_st_rewind(PositionBlock *io)
{
    COMMON("rewind");
}

int main(void)
{
    char strings[40 * 3 + 1];
    int integers[9], logicals[9];
    int64_t longs[9];

    for (int i = 0; i < 40; i++)
        snprintf(strings + 3 * i, 4, "s%02d", i + 1);
    for (int i = 0; i < 9; i++) {
        integers[i] = 101 + i;
        logicals[i] = 201 + i;
        longs[i] = 301 + i;
    }
    every_(strings, integers, logicals, longs, 3);
    return 0;
}
