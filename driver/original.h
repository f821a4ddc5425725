/* What `bench` and `check` share: the original, as another compiler builds it, and thread counts.
 */
#pragma once

#include "driver/options.h"

/* Runs `command` on the options' operands and then on the words of `more`, which may be NULL. Its
 * module files go to `folder`. False, having said why, on failure. */
bool original_build(const Options *options, const char *command, const char *folder,
                    const GPtrArray *more, const char *output);

/* Of int: what --threads gave, which is nothing for NULL. NULL, having said why, if malformed. */
GArray *threads_parse(Arena *arena, const Command *command, const char *list);

/* This process's environment, with that number of threads. The caller frees it. */
GStrv environment_with_threads(int threads);
