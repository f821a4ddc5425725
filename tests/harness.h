/* What a test is written with. Checks are CUnit's CU_ASSERT macros and the expect_ functions.
 *
 *     TEST(swapping_reverses_a_dependence)
 *     {
 *         const Program *program = parse_text(test, "nest.loop", "DO I = 1, N\n...");
 *         CU_ASSERT_EQUAL(program->units->len, 1);
 *     }
 *
 * In tests/transforms/interchange.c, that test is named
 * transforms/interchange/swapping_reverses_a_dependence. Each test runs in a process of its own,
 * in an empty folder that is removed afterwards, with the doall under test first on its PATH. */
#pragma once

#include <CUnit/CUnit.h>

#include "frontend/parse.h"

typedef struct {
    Arena *arena;        /* owns whatever these functions return */
    const char *project; /* the top folder of the source tree */
    const char *skipped; /* why, if the test or a part of it was */
} Test;

typedef struct {
    const char *file, *name;
    void (*run)(Test *test);
} TestCase;

/* The linker gathers the section into the list of all tests. */
#define TEST(name)                                                                     \
    static void test_##name(Test *test);                                               \
    static const TestCase case_##name = {__FILE__, #name, test_##name};                \
    __attribute__((used, section("test_cases"))) static const TestCase *entry_##name = \
        &case_##name;                                                                  \
    static void test_##name(G_GNUC_UNUSED Test *test)

/* ---- Checks. They return whether they hold; the test goes on either way. ---- */

/* Fails with the message unless `holds`. */
bool expect(bool holds, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `what` names the case in a failure. */
bool expect_text(const char *what, const char *actual, const char *expected);
bool expect_contains(const char *what, const char *text, const char *part);
bool expect_lacks(const char *what, const char *text, const char *part);

/* Reports the test as skipped, unless it also fails. The caller returns by itself. */
void skip(Test *test, const char *cause);

/* ---- Files ---- */

const char *project_path(const Test *test, const char *path);

/* The whole paths of the files in a folder of the project that end in `suffix`, sorted. */
GPtrArray *project_files(const Test *test, const char *folder, const char *suffix);

/* A failure of either ends the test. */
void write_file(const char *path, const char *text);
const char *read_file(const Test *test, const char *path);

/* ---- Commands ---- */

typedef struct {
    int status; /* 128 + its number for a signal */
    const char *out, *err;
} Outcome;

/* Runs a line of sh, such as `doall deps - < shifts.loop`. */
Outcome run(const Test *test, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a line that must succeed, or the test ends. Returns its standard output. */
const char *run_ok(const Test *test, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* As one word of sh. */
const char *quoted(const Test *test, const char *text);

/* What the program in `sources` prints when gfortran builds it, unoptimized and with no fusing. */
const char *gfortran_output(const Test *test, const char *sources);

/* What it prints when `doall fc` builds it with `arguments`, sources included. It is run on 1 to
 * `threads` threads, and must print the same on each. */
const char *doall_output(const Test *test, const char *arguments, int threads);

/* The same for a command line that runs a program already built. */
const char *threaded_output(const Test *test, const char *command, int threads);

/* ---- Fortran ---- */

/* The extension of `path` gives the form; no file is read. An error in the text ends the test. */
Program *parse_text(const Test *test, const char *path, const char *text);

const Symbol *symbol_named(const Unit *unit, const char *name);
