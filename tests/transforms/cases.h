/* Loops as test cases. Each is the body of a routine, and one main program calls them all with
 * sizes from 0 up, printing a hash of the bits of every variable. */
#pragma once

#include "tests/harness.h"

/* The routine `CASEn`. The statements start on CASE_LINE, and
 * may use N, the INTEGERs I, J, K, M and INC, the REALs S and T, the LOGICAL Q, the COMPLEX W, and
 * the arrays A, B, C, D, Z and IP (-60:260), and G (0:40,0:40). */
enum { CASE_LINE = 6 };
const char *case_routine(const Test *test, size_t number, const char *statements);

#define LOOP(range, body) "DO I = " range "\n" body "\nEND DO"

const char *cases_main_program(const Test *test, size_t count);

/* Compares the two outputs line by line, and names the case of each difference. */
void expect_same_cases(const char *actual, const char *expected, const char *const *statements);
