/* doall's own directives, `!DOALL$ SERIAL` and `!DOALL$ STRICT`. They stay comments of the
 * statement that they stand before or beside, so whatever keeps comments keeps them. */
#pragma once

#include <stddef.h>

typedef enum { RESTRAIN_SERIAL = 1, RESTRAIN_STRICT = 2, RESTRAIN_MISSPELT = 4 } Restraints;

/* What a comment asks for, which starts after its marker; 0 if it is no such directive. */
Restraints comment_restraints(const char *comment, size_t length);

/* The same for a statement's comments, which may be NULL. */
Restraints comments_restraints(const char *comments);
