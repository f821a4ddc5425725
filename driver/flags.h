/* The shared options, one at a time. */
#pragma once

#include "driver/options.h"

/* Acts on the option at `word`. Returns how many words it took; 0, having said why, to refuse. */
int flag_take(Options *options, char **word);
