/* Names a character that is not Fortran's, and what to write for it. */
#include "frontend/source/stray.h"

const char *character_complaint(Arena *arena, const char *text)
{
    /* What typesetting makes of Fortran's characters. */
    static const char *const stand_ins[][2] = {
        {"\u2212", "-"},  {"\u2013", "-"},   {"\u2014", "-"},
        {"\u00D7", "*"},  {"\u00B7", "*"},   {"\u2217", "*"},
        {"\u22C5", "*"},  {"\u00F7", "/"},   {"\u2264", "<="},
        {"\u2265", ">="}, {"\u2260", "/="},  {"\u2190", "="},
        {"\u2018", "'"},  {"\u2019", "'"},   {"\u201C", "\""},
        {"\u201D", "\""}, {"\u00B2", "**2"}, {"\u00A0", "an ordinary blank"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        if (g_str_has_prefix(text, stand_ins[i][0]))
            return arena_printf(arena, "'%s' is not one of Fortran's characters; write %s",
                                stand_ins[i][0], stand_ins[i][1]);
    return arena_printf(arena,
                        "byte 0x%02X may stand only in a comment or a string; retype this "
                        "character in plain ASCII",
                        (unsigned char)*text);
}
