/* What the libFuzzer targets in targets/ share. */
#pragma once

#include "frontend/source/dialect.h"
#include "support/diagnostic.h"

/* A target defines this: it reads `text`, which has a NUL after its `length` bytes. It returns
 * whether the text was accepted; if not, `diagnostics` must say why. */
bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, size_t length);

/* The first line of Fortran, a comment, names the flags to read it with. It is a fragment unless
 * they give a form. */
Dialect dialect_named_in(const char *text);

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer's names */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed);
/* NOLINTEND(readability-identifier-naming) */
