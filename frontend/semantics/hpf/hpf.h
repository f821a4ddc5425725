/* The HPF directives of a unit. */
#pragma once

#include "frontend/semantics/body.h"

/* Once the specifications are resolved: gives arrays their mappings. */
void hpf_specify(Scope *scope);

/* Has a hidden dummy of an internal procedure lie as the host's array does. */
void hpf_lift(Scope *scope, Symbol *dummy, const Symbol *original);

/* Before the statement in hand is read: acts on REDISTRIBUTE, REALIGN and INDEPENDENT. */
void hpf_precede(Body *body);
