/* The statements that do something and hold no block. */
#pragma once

#include "frontend/semantics/body.h"

/* Reads the body's current statement, whose kind is STATEMENT_ASSIGNMENT or later. */
void read_action(Body *body);
