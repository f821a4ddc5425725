/* Files of the project that are built into doall. */
#pragma once

/* Defines `name` as the text of a file, whose path starts at the project's top. The Makefile must
 * make the object depend on the file. */
#define EMBED_TEXT(name, path)                                                               \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char(name)[] __attribute__((visibility("hidden")))
