/* The statements that open, close, position and ask about files, through libgfortran. Each takes
 * its specifiers as designated initializers, and gives its outcome. */
#pragma once

#include "backend/runtime/transfer.h"

#define WITH_RECL 0x80

#define OPEN(...) open_file(&(OpenBlock){HERE, __VA_ARGS__})
typedef struct {
    IO_COMMON;
    int64_t recl;
    IoStringReversed file;
    IoString status;
    IoStringReversed access;
    IoString form;
    IoStringReversed blank;
    IoString position;
    IoStringReversed action;
    IoString delim;
    IoStringReversed pad;
    IoString convert;
    IoStringReversed decimal;
    IoString encoding;
    IoStringReversed round;
    IoString sign;
    IoStringReversed asynchronous;
    int *newunit;
    int readonly;
} OpenBlock;
void _gfortran_st_open(OpenBlock *io);
static unsigned open_file(OpenBlock *io)
{
    IO_BEGIN(io);
    io->flags |=
        IO_GIVEN(io->file.text, 8) | IO_GIVEN(io->status.text, 9) | IO_GIVEN(io->access.text, 10) |
        IO_GIVEN(io->form.text, 11) | IO_GIVEN(io->blank.text, 12) |
        IO_GIVEN(io->position.text, 13) | IO_GIVEN(io->action.text, 14) |
        IO_GIVEN(io->delim.text, 15) | IO_GIVEN(io->pad.text, 16) | IO_GIVEN(io->convert.text, 17) |
        IO_GIVEN(io->decimal.text, 18) | IO_GIVEN(io->encoding.text, 19) |
        IO_GIVEN(io->round.text, 20) | IO_GIVEN(io->sign.text, 21) |
        IO_GIVEN(io->asynchronous.text, 22) | IO_GIVEN(io->newunit, 23) | IO_GIVEN(true, 24);
    _gfortran_st_open(io);
    return IO_OUTCOME(io);
}

#define CLOSE(...) close_file(&(CloseBlock){HERE, __VA_ARGS__})
typedef struct {
    IO_COMMON;
    IoString status;
} CloseBlock;
void _gfortran_st_close(CloseBlock *io);
static unsigned close_file(CloseBlock *io)
{
    IO_BEGIN(io);
    io->flags |= IO_GIVEN(io->status.text, 7);
    _gfortran_st_close(io);
    return IO_OUTCOME(io);
}

#define INQUIRE(...) inquire_file(&(InquireBlock){HERE, __VA_ARGS__})
typedef struct {
    IO_COMMON;
    int *exist;
    int *opened;
    int *number;
    int *named;
    int64_t *nextrec;
    int64_t *recl;
    int64_t *pos;
    IoString file;
    IoStringReversed access;
    IoString form;
    IoStringReversed blank;
    IoString position;
    IoStringReversed action;
    IoString delim;
    IoStringReversed pad;
    IoString name;
    IoStringReversed sequential;
    IoString direct;
    IoStringReversed formatted;
    IoString unformatted;
    IoStringReversed read;
    IoString write;
    IoStringReversed readwrite;
    IoString convert;
    unsigned more_flags;
    IoString asynchronous;
    IoStringReversed decimal;
    IoString encoding;
    IoStringReversed round;
    IoString sign;
    int *pending;
    int64_t *size;
    int *id;
    IoString stream;
} InquireBlock;
void _gfortran_st_inquire(InquireBlock *io);
static unsigned inquire_file(InquireBlock *io)
{
    IO_BEGIN(io);
    io->more_flags = IO_GIVEN(io->asynchronous.text, 0) | IO_GIVEN(io->decimal.text, 1) |
                     IO_GIVEN(io->encoding.text, 2) | IO_GIVEN(io->round.text, 3) |
                     IO_GIVEN(io->sign.text, 4) | IO_GIVEN(io->size, 6) |
                     IO_GIVEN(io->stream.text, 8);
    io->flags |= IO_GIVEN(io->exist, 7) | IO_GIVEN(io->opened, 8) | IO_GIVEN(io->number, 9) |
                 IO_GIVEN(io->named, 10) | IO_GIVEN(io->nextrec, 11) | IO_GIVEN(io->recl, 12) |
                 IO_GIVEN(io->pos, 13) | IO_GIVEN(io->file.text, 14) |
                 IO_GIVEN(io->access.text, 15) | IO_GIVEN(io->form.text, 16) |
                 IO_GIVEN(io->blank.text, 17) | IO_GIVEN(io->position.text, 18) |
                 IO_GIVEN(io->action.text, 19) | IO_GIVEN(io->delim.text, 20) |
                 IO_GIVEN(io->pad.text, 21) | IO_GIVEN(io->name.text, 22) |
                 IO_GIVEN(io->sequential.text, 23) | IO_GIVEN(io->direct.text, 24) |
                 IO_GIVEN(io->formatted.text, 25) | IO_GIVEN(io->unformatted.text, 26) |
                 IO_GIVEN(io->read.text, 27) | IO_GIVEN(io->write.text, 28) |
                 IO_GIVEN(io->readwrite.text, 29) | IO_GIVEN(io->convert.text, 30) |
                 IO_GIVEN(io->more_flags, 31);
    _gfortran_st_inquire(io);
    return IO_OUTCOME(io);
}

typedef struct {
    IO_COMMON;
} PositionBlock;
static unsigned position_file(void (*statement)(PositionBlock *), PositionBlock *io)
{
    IO_BEGIN(io);
    statement(io);
    return IO_OUTCOME(io);
}

void _gfortran_st_rewind(PositionBlock *io);
#define REWIND(...) position_file(_gfortran_st_rewind, &(PositionBlock){HERE, __VA_ARGS__})

void _gfortran_st_backspace(PositionBlock *io);
#define BACKSPACE(...) position_file(_gfortran_st_backspace, &(PositionBlock){HERE, __VA_ARGS__})

void _gfortran_st_endfile(PositionBlock *io);
#define ENDFILE(...) position_file(_gfortran_st_endfile, &(PositionBlock){HERE, __VA_ARGS__})

void _gfortran_st_flush(PositionBlock *io);
#define FLUSH(...) position_file(_gfortran_st_flush, &(PositionBlock){HERE, __VA_ARGS__})
