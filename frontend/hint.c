/* Guesses at what was meant: the wrong source form, another language's habit, or a typing slip. */
#include "frontend/hint.h"

#include <string.h>

/* The first pattern that matches the statement, in upper case and without blanks, gives the hint.
 */
static const char *const habits[][2] = {
    {"^\\w+\\[", "subscripts go in parentheses"},
    {"\\^", "a power is written **"},
    {"^\\w+(\\([^=]*\\))?(:=|<-|==)", "an assignment is written with one ="},
    {"^\\w+(\\([^=]*\\))?[-+*/]=", "spell it out, as in X = X + 1"},
    {"^D0\\d*\\w+=", "DO is spelled with the letter O, not a zero"},
    {"^(DO\\d*[A-Z]\\w*=[^,]*|FOR(?!ALL|MAT)\\(?\\w+(:?=|IN).*)$",
     "a loop starts as in DO I = 1, N, with a comma between its bounds"},
    {"^(END(?!DO)(FOR|D?O?|D0|OD|LOOP)|ENDDO[^A-Z].*|EDNDO|NEDDO|OD|DONE|NEXT\\w*|\\})$",
     "a loop ends with END DO"},
    {"^[OIL]\\d*CONTINUE$", "a label is made of digits only"},
    {"^CON[A-Z]{3,6}$", "did you mean CONTINUE?"},
    {"^(ELSE)?IF[^(=]", "the condition goes in parentheses"},
    {"^(ELSE)?IF.*<>", "inequality is written /="},
    {"^(ELSE)?IF.*(&&|\\|\\|)", "write .AND. and .OR."},
    {"^(ELSE)?IF\\((?:[^()=<>/]|/(?!=)|(\\((?:[^()]|(?2))*\\)))*=[^=]", "equality is written =="},
    {"^\\w+(\\([^=]*\\))?=.*[(,+-]\\d+(?![ED][-+]?\\d)[A-Z]", "a product needs its *, as in 2*I"},
};

const char *statement_hint(Arena *arena, const SourceStatement *source)
{
    if (source->fixed_form && source->text[source->length - 1] == '&')
        return "; a final '&' continues a line only in free form: use --free-form (-ffree-form)";
    if (source->cut_column)
        return arena_printf(arena, "; text after column %d is ignored: see -ffixed-line-length-N",
                            source->cut_column);
    if (!source->fixed_form && span_column(source->span) == 1 &&
        (source->text[0] == '*' ||
         (source->text[0] == 'C' && (source->length == 1 || (source->places[1].after_blank &&
                                                             !strchr("=(", source->text[1]))))))
        return "; if this is a fixed-form comment, use --fixed-form (-ffixed-form)";
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
        if (g_regex_match_simple(habits[i][0], source->text, G_REGEX_RAW, 0))
            return arena_printf(arena, "; %s", habits[i][1]);
    return "";
}

const char *later_feature(const SourceStatement *source)
{
    static const char *const features[][2] = {
        {"\\w\\(\\.\\.\\)", "assumed-rank arrays"},
        {"^(END)?INTERFACE(READ|WRITE)\\((UN)?FORMATTED\\)$", "procedures for derived-type I/O"},
        {"^WAIT\\(", "WAIT statements"},
        {"^IMPLICIT.*CLASS\\(", "polymorphic types"},
        {"STOP.*,QUIET=", "STOP statements with QUIET="},
        {"^UNSIGNED", "UNSIGNED types"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (g_regex_match_simple(features[i][0], source->text, G_REGEX_RAW, 0))
            return features[i][1];
    return NULL;
}
