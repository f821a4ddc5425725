/* What every reader asks of a file before it looks for lines in it. */
#pragma once

#include "support/diagnostic.h"

/* False, having said why, if the file is binary, is in UTF-16 or has the line ends of old Macs. */
bool text_check(const SourceFile *file, Diagnostics *diagnostics);

/* Where the text starts: after the byte order mark, if it has one. */
uint32_t text_start(const char *text);
