/* For `bench` and `check`: the original, as another compiler builds it. */
#pragma once

#include "driver/options.h"

/* Runs `command` on the options' operands and then on the words of `more`, which may be NULL. Its
 * module files go to `folder`. False, having said why, on failure. */
bool original_build(const Options *options, const char *command, const char *folder,
                    const GPtrArray *more, const char *output);
