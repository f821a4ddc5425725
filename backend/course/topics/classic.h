/* The GCD test and Banerjee's inequalities, worked beside the exact answer. */
#pragma once

#include "backend/course/topics/subject.h"

/* Of the pairs of references that may depend, how many each test is the first to clear. */
typedef struct {
    int by_gcd, by_banerjee, by_exact;
} Cleared;

/* Adds the table and what explains it. */
Cleared document_classic_tests(Document *document, const Subject *subject);
