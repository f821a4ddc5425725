/* Documents as lists of pieces, and their three spellings. */
#include "backend/report/document.h"

#include "backend/page/page.h"
#include "backend/page/quote.h"
#include "backend/report/terminal.h"

#include <string.h>

enum { TEXT_WIDTH = 100 };

typedef enum { PIECE_HEADING, PIECE_PARAGRAPH, PIECE_ITEM, PIECE_CODE, PIECE_TABLE } PieceKind;

struct Table {
    Arena *arena;
    GPtrArray *rows; /* of lists of strings */
    guint columns;
};

typedef struct {
    PieceKind kind;
    const char *text;
    const Table *table;
} Piece;

struct Document {
    Arena *arena;
    GArray *pieces;
};

/* ---- Writing ---- */

Document *document_new(Arena *arena)
{
    Document *document = NEW(arena, Document);

    *document = (Document){arena, arena_array(arena, sizeof(Piece))};
    return document;
}

static void add_piece(Document *document, Piece piece)
{
    g_array_append_val(document->pieces, piece);
}

void document_heading(Document *document, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_piece(document,
              (Piece){PIECE_HEADING, .text = arena_vprintf(document->arena, format, arguments)});
    va_end(arguments);
}

void document_paragraph(Document *document, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_piece(document,
              (Piece){PIECE_PARAGRAPH, .text = arena_vprintf(document->arena, format, arguments)});
    va_end(arguments);
}

void document_item(Document *document, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_piece(document,
              (Piece){PIECE_ITEM, .text = arena_vprintf(document->arena, format, arguments)});
    va_end(arguments);
}

void document_code(Document *document, const char *lines)
{
    add_piece(document,
              (Piece){PIECE_CODE, .text = g_strchomp(arena_printf(document->arena, "%s", lines))});
}

void document_append(Document *document, const Document *more)
{
    g_array_append_vals(document->pieces, more->pieces->data, more->pieces->len);
}

Table *document_table(Document *document)
{
    Table *table = NEW(document->arena, Table);

    *table = (Table){document->arena, arena_list(document->arena), 0};
    add_piece(document, (Piece){PIECE_TABLE, .table = table});
    return table;
}

void table_cell(Table *table, const char *format, ...)
{
    GPtrArray *row = table->rows->pdata[table->rows->len - 1];
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(row, arena_vprintf(table->arena, format, arguments));
    va_end(arguments);
    table->columns = MAX(table->columns, row->len);
}

void table_row(Table *table, const char *first, ...)
{
    va_list arguments;

    g_ptr_array_add(table->rows, arena_list(table->arena));
    va_start(arguments, first);
    for (const char *cell = first; cell; cell = va_arg(arguments, const char *))
        table_cell(table, "%s", cell);
    va_end(arguments);
}

/* ---- Prose ---- */

static const char *spelled(Arena *arena, const char *prose, DocumentFormat format)
{
    /* Most of a long table is numbers, which every format spells alike. */
    if (prose[strspn(prose, G_CSET_DIGITS "+-.")] == '\0')
        return prose;
    if (format == DOCUMENT_MARKDOWN)
        return printable_text(arena, prose);

    bool html = format == DOCUMENT_HTML;
    g_auto(GStrv) runs =
        g_strsplit(html ? markup_escaped(arena, prose) : printable_text(arena, prose), "`", -1);
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = 0; runs[i]; i++)
        g_string_append_printf(text, html && i % 2 ? "<code>%s</code>" : "%s", runs[i]);
    return arena_strndup(arena, text->str, text->len);
}

/* ---- Tables ---- */

static const char *cell_at(const Table *table, guint row, guint column, DocumentFormat format)
{
    const GPtrArray *cells = table->rows->pdata[row];

    return column < cells->len ? spelled(table->arena, cells->pdata[column], format) : "";
}

static bool holds_numbers(const Table *table, guint column)
{
    for (guint row = 1; row < table->rows->len; row++) {
        char *end;

        g_ascii_strtod(cell_at(table, row, column, DOCUMENT_TEXT), &end);
        if (*end)
            return false;
    }
    return true;
}

static int column_width(const Table *table, guint column, DocumentFormat format)
{
    int width = 0;

    for (guint row = 0; row < table->rows->len; row++)
        width = MAX(width, (int)g_utf8_strlen(cell_at(table, row, column, format), -1));
    return width;
}

typedef struct {
    int width; /* negative for text that stands to the left, as printf has it */
    bool numbers;
} Column;

static Column *columns_of(const Table *table, DocumentFormat format)
{
    Column *columns = NEW_ARRAY(table->arena, Column, table->columns);

    for (guint i = 0; i < table->columns; i++) {
        bool numbers = holds_numbers(table, i);

        columns[i] = (Column){column_width(table, i, format) * (numbers ? 1 : -1), numbers};
    }
    return columns;
}

/* Numbers that do not fit the line go on below, with the first column again. */
static void print_text_table(GString *out, const Table *table)
{
    const Column *columns = columns_of(table, DOCUMENT_TEXT);
    guint start = 1, end = 1;

    do {
        for (int width = 2 + abs(columns[0].width); end < table->columns; end++) {
            width += 2 + abs(columns[end].width);
            if (width > TEXT_WIDTH && end > start && columns[end].numbers && columns[start].numbers)
                break;
        }
        g_string_append(out, start > 1 ? "\n" : "");
        for (guint row = 0; row < table->rows->len; row++) {
            g_autoptr(GString) line = g_string_new(NULL);

            for (guint i = 0; i < end; i = i == 0 ? start : i + 1)
                g_string_append_printf(line, "  %*s", columns[i].width,
                                       cell_at(table, row, i, DOCUMENT_TEXT));
            g_string_append_printf(out, "%s\n", g_strchomp(line->str));
        }
        start = end;
    } while (start < table->columns);
}

static void print_markdown_table(GString *out, const Table *table)
{
    const Column *columns = columns_of(table, DOCUMENT_MARKDOWN);

    for (guint row = 0; row < table->rows->len; row++) {
        for (guint i = 0; i < table->columns; i++)
            g_string_append_printf(out, "| %*s ", columns[i].width,
                                   cell_at(table, row, i, DOCUMENT_MARKDOWN));
        g_string_append(out, "|\n");
        for (guint i = 0; row == 0 && i < table->columns; i++) {
            g_autofree char *rule = g_strnfill(abs(columns[i].width) + 1, '-');

            g_string_append_printf(out, "|%s%c", rule, columns[i].numbers ? ':' : '-');
        }
        g_string_append(out, row == 0 ? "|\n" : "");
    }
}

static void print_html_table(GString *out, const Table *table)
{
    const Column *columns = columns_of(table, DOCUMENT_TEXT);

    g_string_append(out, "<div class=\"table\" tabindex=\"0\"><table>\n");
    for (guint row = 0; row < table->rows->len; row++) {
        const char *tag = row == 0 ? "th" : "td";

        g_string_append(out, "<tr>");
        for (guint i = 0; i < table->columns; i++)
            g_string_append_printf(out, "<%s%s>%s</%s>", tag,
                                   columns[i].numbers ? " class=\"number\"" : "",
                                   cell_at(table, row, i, DOCUMENT_HTML), tag);
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table></div>\n");
}

/* ---- Pieces ---- */

static void print_text_piece(GString *out, Arena *arena, const Piece *piece)
{
    const char *text = piece->text ? spelled(arena, piece->text, DOCUMENT_TEXT) : "";
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *rule = g_strnfill(g_utf8_strlen(text, -1), '-');
    size_t start = out->len;

    switch (piece->kind) {
    case PIECE_HEADING:
        g_string_append_printf(out, "%s\n%s\n", text, rule);
        break;
    case PIECE_PARAGRAPH:
        print_paragraph((Terminal){out, false}, 0, "", text);
        break;
    case PIECE_ITEM:
        print_paragraph((Terminal){out, false}, 2, "", text);
        out->str[start] = '-';
        break;
    case PIECE_CODE:
        for (char **line = lines; *line; line++)
            g_string_append_printf(out, "%s%s\n", **line ? "  " : "", *line);
        break;
    case PIECE_TABLE:
        print_text_table(out, piece->table);
        break;
    }
}

static void print_markdown_piece(GString *out, Arena *arena, const Piece *piece, bool title)
{
    static const char *const before[] = {[PIECE_HEADING] = "## ",
                                         [PIECE_PARAGRAPH] = "",
                                         [PIECE_ITEM] = "- ",
                                         [PIECE_CODE] = "```\n"};

    if (piece->kind == PIECE_TABLE)
        print_markdown_table(out, piece->table);
    else
        g_string_append_printf(out, "%s%s\n%s", title ? "# " : before[piece->kind],
                               spelled(arena, piece->text, DOCUMENT_MARKDOWN),
                               piece->kind == PIECE_CODE ? "```\n" : "");
}

static void print_html_piece(GString *out, Arena *arena, const Piece *piece, bool title)
{
    static const char *const tags[] = {
        [PIECE_HEADING] = "h2", [PIECE_PARAGRAPH] = "p", [PIECE_ITEM] = "li"};

    if (piece->kind == PIECE_TABLE) {
        print_html_table(out, piece->table);
    } else if (piece->kind == PIECE_CODE) {
        markup_printf(out, "<pre>%s</pre>\n", piece->text);
    } else {
        const char *tag = title ? "h1" : tags[piece->kind];

        g_string_append_printf(out, "<%s>%s</%s>\n", tag,
                               spelled(arena, piece->text, DOCUMENT_HTML), tag);
    }
}

static bool is_item(const Document *document, guint index)
{
    return index < document->pieces->len &&
           g_array_index(document->pieces, Piece, index).kind == PIECE_ITEM;
}

static void print_page(GString *out, const Document *document)
{
    const Piece *pieces = (const Piece *)document->pieces->data;

    page_begin(out, spelled(document->arena, pieces[0].text, DOCUMENT_TEXT),
               ".table { overflow-x: auto; margin: 1em 0; }\n.number { text-align: right; }\n"
               "td code { white-space: nowrap; }\n");
    g_string_append(out, "<article>\n");
    for (guint i = 0; i < document->pieces->len; i++) {
        g_string_append(out, is_item(document, i) && !is_item(document, i - 1) ? "<ul>\n" : "");
        print_html_piece(out, document->arena, &pieces[i], i == 0);
        g_string_append(out, is_item(document, i) && !is_item(document, i + 1) ? "</ul>\n" : "");
    }
    g_string_append(out, "</article>\n");
    page_end(out, NULL);
}

void document_print(GString *out, const Document *document, DocumentFormat format)
{
    if (format == DOCUMENT_HTML) {
        print_page(out, document);
        return;
    }
    for (guint i = 0; i < document->pieces->len; i++) {
        const Piece *piece = &g_array_index(document->pieces, Piece, i);

        if (i > 0 && !(is_item(document, i) && is_item(document, i - 1)))
            g_string_append_c(out, '\n');
        if (format == DOCUMENT_TEXT)
            print_text_piece(out, document->arena, piece);
        else
            print_markdown_piece(out, document->arena, piece, i == 0);
    }
}
