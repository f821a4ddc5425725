/* The steps of a run: a line for each scalar statement, and a table for each vector statement. */
#pragma once

#include "backend/course/trace/recording.h"
#include "backend/report/document.h"

/* Shows at most `most` steps, and as many elements of a vector. */
void document_steps(Document *document, const Recording *recording, int most);
