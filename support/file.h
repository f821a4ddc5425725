/* Reading files whose size is not to be trusted. */
#pragma once

#include "support/arena.h"

/* Appends all that is left to read. False, with errno set, on failure: to EFBIG if `text` would
 * grow past `most` bytes. */
bool read_descriptor(int descriptor, GString *text, size_t most);

/* The same for a file by its name. */
bool read_path(const char *path, GString *text, size_t most);

/* "cannot read ...", where `cause` is an errno. */
const char *read_failure(Arena *arena, const char *path, int cause, size_t most);
