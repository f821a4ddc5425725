/* JSON output, through Jansson. */
#include "backend/page/json.h"

json_t *json_text(const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes ? bytes : "", -1);

    return json_string(text);
}

json_t *json_texts(const GPtrArray *texts)
{
    json_t *array = json_array();

    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, json_text(texts->pdata[i]));
    return array;
}

static int append_text(const char *text, size_t length, void *out)
{
    g_string_append_len(out, text, (gssize)length);
    return 0;
}

void json_append(GString *out, json_t *value, size_t flags)
{
    json_dump_callback(value, append_text, out, flags | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void json_print(GString *out, json_t *document)
{
    json_append(out, document, JSON_INDENT(2));
    g_string_append_c(out, '\n');
}
