/* Which processor a program is for. */
#pragma once

#include "driver/options.h"

/* Sets the planner's target from --simd, or from what the C compiler makes of -march, or from this
 * processor; and aims the compiler at this processor where nothing says otherwise.
 * False, having said why, on failure. */
bool machine_choose(Options *options);
