/* The modules that come with doall. */
#pragma once

#include "frontend/module/file.h"

/* It has no text if there is none of this name. */
ModuleText intrinsic_module(const char *name);
