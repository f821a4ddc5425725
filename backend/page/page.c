/* The frame of an HTML page that stands alone. */
#include "backend/page/page.h"

#include "backend/page/quote.h"
#include "support/embed.h"

EMBED_TEXT(page_style, "backend/page/page.css");

void page_begin(GString *out, const char *title, const char *style)
{
    g_string_append(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
                    "'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    markup_printf(out, "<title>%s</title>\n", title);
    g_string_append_printf(out, "<style>\n%s%s</style>\n</head>\n<body>\n", page_style,
                           style ? style : "");
}

void page_end(GString *out, const char *script)
{
    if (script)
        g_string_append_printf(out, "<script>\n%s</script>\n", script);
    g_string_append(out, "</body>\n</html>\n");
}
