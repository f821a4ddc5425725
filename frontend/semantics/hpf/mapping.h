/* The meaning of DISTRIBUTE and ALIGN. */
#pragma once

#include "frontend/mapping.h"
#include "frontend/semantics/hpf/clauses.h"

/* Templates and PROCESSORS are comments to other compilers, so their names hide no others. */
const char *directive_spelling(Scope *scope, const char *name);

/* The template or the array of this name. */
Name *mappable_named(Scope *scope, const Syntax *syntax);

/* Its mapping, which it gets if it has none. */
Mapping *mapping_of(Scope *scope, Name *name, Span span);

/* Fills in what the clauses say of `mapping->subject`. */
void resolve_mapping(Scope *scope, const MappingClauses *clauses, Mapping *mapping);
