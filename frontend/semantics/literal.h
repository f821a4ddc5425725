/* Constants as the source writes them. */
#pragma once

#include "frontend/semantics/scope.h"

/* A BOZ constant is an INTEGER here, and a Hollerith constant a string. */
const Expr *resolve_literal(Scope *scope, const Syntax *syntax);

/* Whether it takes its type from its surroundings: a BOZ or Hollerith constant. */
bool is_typeless(const Syntax *syntax);

/* The constant of `type` that has the bits of a BOZ, Hollerith or character constant. */
const Expr *literal_bits_as(Scope *scope, const Syntax *syntax, Type type);

/* A label's number. */
int label_number(Scope *scope, const Syntax *syntax);
