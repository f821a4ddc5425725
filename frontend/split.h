/* From text to the statements of its program units. */
#pragma once

#include "frontend/semantics/scope.h"

/* Gets a scope that has its `statements`, and takes over its scratch arena. */
typedef void UnitHandler(Scope *scope, void *data);

void split_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                  const char *text, size_t length, UnitHandler *handle, void *data);
