/* The steps of a run: a line for each scalar statement, and a table for each vector statement. */
#pragma once

#include "backend/course/document.h"
#include "backend/course/trace/recording.h"

/* Shows at most `most` steps, and as many elements of a vector. */
void document_steps(Document *document, const Recording *recording, int most);
