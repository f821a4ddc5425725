/* An answer file, read and marked. Its first line, a comment, names the topic and the difficulty.
 */
#include "backend/course/exercise/marking.h"
#include "backend/course/topics/topics.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* Posing takes far longer than marking, so each exercise is kept. */
static const Exercise *exercise_named(const char *heading)
{
    static GHashTable *posed;
    const Topic *topic = topic_at(0);
    Difficulty difficulty = DIFFICULTIES - 1;

    for (int i = 0; topic_at(i); i++)
        if (strstr(heading, topic_at(i)->name))
            topic = topic_at(i);
    while (difficulty > 0 && !strstr(heading, difficulty_name(difficulty)))
        difficulty--;
    posed = posed ? posed : g_hash_table_new(NULL, NULL);

    void *key = (char *)topic + difficulty;

    if (!g_hash_table_contains(posed, key))
        g_hash_table_insert(posed, key, exercise_new(arena_new(), topic, difficulty, 1));
    return g_hash_table_lookup(posed, key);
}

bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, size_t length)
{
    Exercise exercise = *exercise_named(arena_strndup(arena, text, strcspn(text, "\n")));
    bool all_right;

    exercise.arena = arena;
    return exercise_mark(&exercise, source_file_new(arena, "input", text, length), diagnostics,
                         &all_right);
}
