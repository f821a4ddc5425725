/* Reading doall's own directives. */
#include "frontend/restraint.h"

#include <glib.h>
#include <string.h>

Restraints comment_restraints(const char *comment, size_t length)
{
    static const char sentinel[] = "DOALL$";
    const char *end = comment + length, *word = comment;

    while (word < end && g_ascii_isspace(*word))
        word++;
    if (end - word < (long)strlen(sentinel) ||
        g_ascii_strncasecmp(word, sentinel, strlen(sentinel)) != 0)
        return 0;
    for (word += strlen(sentinel); word < end && g_ascii_isspace(*word);)
        word++;
    for (length = 0; word + length < end && g_ascii_isalnum(word[length]);)
        length++;

    g_autofree char *name = g_ascii_strup(word, (gssize)length);

    return g_str_equal(name, "SERIAL")   ? RESTRAIN_SERIAL
           : g_str_equal(name, "STRICT") ? RESTRAIN_STRICT
                                         : RESTRAIN_MISSPELT;
}

Restraints comments_restraints(const char *comments)
{
    Restraints all = 0;

    for (const char *line = comments; line && *line;) {
        size_t length = strcspn(line, "\n");

        all |= comment_restraints(line, length);
        line += length + (line[length] == '\n');
    }
    return all;
}
