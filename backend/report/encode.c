/* Text as JSON, and JSON as text. */
#include "backend/report/encode.h"

json_t *text_json(const char *bytes)
{
    g_autofree char *text = bytes ? g_utf8_make_valid(bytes, -1) : NULL;

    return text ? json_string(text) : json_null();
}

json_t *texts_json(const GPtrArray *texts)
{
    json_t *array = json_array();

    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, text_json(texts->pdata[i]));
    return array;
}

static int append_text(const char *text, size_t length, void *out)
{
    g_string_append_len(out, text, (gssize)length);
    return 0;
}

void append_json(GString *out, json_t *value, size_t flags)
{
    json_dump_callback(value, append_text, out, flags);
    json_decref(value);
}
