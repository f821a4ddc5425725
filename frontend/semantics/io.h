/* Input and output statements. */
#pragma once

#include "frontend/semantics/body.h"

void read_io_statement(Body *body, const Statement *statement);
