/* Parsing text that may have errors, for the tables of the front end's tests. */
#pragma once

#include "tests/harness.h"

typedef struct {
    Program *program;
    const char *messages;
} Parsed;

/* `dialect` may be NULL. */
Parsed parse_case(const Test *test, const Dialect *dialect, const char *path, const char *text);

/* The units printed as Fortran, or the messages if there are any. */
const char *parsed_text(const Test *test, Parsed parsed);

typedef struct {
    const char *text, *message;
} Fault;

/* Each text, with the ending after it, must get just one error, which holds the message. */
void expect_faults(Test *test, const char *path, const char *ending, const Fault *faults,
                   size_t count);

int count_errors(const char *messages);
