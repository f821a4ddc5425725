/* BLOCK and ASSOCIATE: constructs that have names of their own. */
#pragma once

#include "frontend/semantics/scope.h"

/* Each declares names in the layer that the caller has opened, and returns what runs on entry. */
Block resolve_block(Scope *scope, const Statement *statement);
Block resolve_associate(Scope *scope, const Statement *statement);

/* What releases the memory of the open layer's variables. */
Block layer_release(Scope *scope);

/* Puts their selectors in the places of the associate names that merely stand for them. */
void substitute_selectors(Scope *scope, Statement *statement);
