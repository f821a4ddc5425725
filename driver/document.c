/* Writing a document in the format that --format names. */
#include "driver/document.h"

#include "driver/output.h"

bool write_document(const Options *options, const Document *document, OutputFormat format)
{
    GString *text = arena_string(options->arena);

    document_print(text, document,
                   format == FORMAT_HTML       ? DOCUMENT_HTML
                   : format == FORMAT_MARKDOWN ? DOCUMENT_MARKDOWN
                                               : DOCUMENT_TEXT);
    return write_output(options->output, text);
}
