/* The SVG elements that pictures are made of. */
#include "backend/page/svg.h"

#include "backend/page/quote.h"

#include <math.h>

const char *svg_colour(int index)
{
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73",
                                          "#b0508c", "#a07000", "#596273"};

    return colours[index % G_N_ELEMENTS(colours)];
}

void svg_picture(GString *out, Point size, const char *title, const GString *body)
{
    markup_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\" role=\"img\" font-size=\"12\" "
                  "font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n"
                  "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
                  size.x, size.y, size.x, size.y, title);
    g_string_append_len(out, body->str, (gssize)body->len);
    g_string_append(out, "</svg>\n");
}

void svg_text(GString *out, Point at, Anchor anchor, const char *colour, const char *text)
{
    static const char *const anchors[] = {"start", "middle", "end"};

    markup_printf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n",
                  at.x, at.y + 4, anchors[anchor], colour, text);
}

void svg_heading(GString *out, Point at, const char *text)
{
    markup_printf(out, "<text x=\"%.1f\" y=\"%.1f\" font-weight=\"bold\">%s</text>\n", at.x,
                  at.y + 4, text);
}

void svg_box(GString *out, Point corner, Point size, const char *fill, const char *stroke,
             const char *tip)
{
    markup_printf(out,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\" "
                  "stroke=\"%s\">",
                  corner.x, corner.y, size.x, size.y, fill, stroke);
    if (tip)
        markup_printf(out, "<title>%s</title>", tip);
    g_string_append(out, "</rect>\n");
}

void svg_line(GString *out, Point from, Point to, const char *colour, const char *dashes)
{
    markup_printf(out,
                  "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"1.5\" "
                  "stroke-dasharray=\"%s\"/>\n",
                  from.x, from.y, to.x, to.y, colour, dashes);
}

void svg_arrow(GString *out, Point from, Point to, const char *colour, const char *dashes)
{
    svg_line(out, from, to, colour, dashes);
    markup_printf(out,
                  "<path d=\"M1 0L-8 3.5V-3.5z\" fill=\"%s\" "
                  "transform=\"translate(%.1f %.1f) rotate(%.1f)\"/>\n",
                  colour, to.x, to.y, atan2(to.y - from.y, to.x - from.x) * 180 / G_PI);
}
