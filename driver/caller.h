/* A main program for a fragment, so that it can be run and timed. */
#pragma once

#include "driver/options.h"

typedef struct {
    int size;   /* the value of every INTEGER scalar; 0 for one that suits the purpose */
    bool timed; /* call it many times and print checksums, not once and print every value */
} CallerWish;

GOptionEntry caller_size_option(CallerWish *wish);

/* If the only operand is a fragment, writes it as a subroutine and a main program that calls it
 * into `folder`, and makes those the operands. False, having said why, on failure. */
bool caller_provide(Options *options, CallerWish wish, const char *folder);

/* Prints the program, read from the fragment `operand`, as a source in `folder` that takes its
 * place on the link line. The fragment's entry becomes FRAGMENT_, a name that none of its variables
 * has. Returns the path; NULL, having said why, on failure. */
char *fragment_write(Options *options, const Program *program, const char *operand,
                     const char *folder);
