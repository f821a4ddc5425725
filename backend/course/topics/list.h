/* The answer that is a list of dependences. */
#pragma once

#include "backend/course/topics/subject.h"

/* Makes that the exercise's open answer. In a nest, each needs its direction vector too. */
void ask_for_dependences(Exercise *exercise, const Subject *subject);
