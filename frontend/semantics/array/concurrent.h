/* DO CONCURRENT. */
#pragma once

#include "frontend/semantics/scope.h"

typedef struct Concurrent Concurrent;

/* Makes `outermost`, a DO, the nest of the statement. `*body` becomes the block within it all. */
const Concurrent *concurrent_open(Scope *scope, const Statement *statement, Stmt *outermost,
                                  Block **body);

/* Once the body has been read. */
void concurrent_close(Scope *scope, const Concurrent *concurrent);
