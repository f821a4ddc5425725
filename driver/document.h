/* Writing a document in the format that --format names. */
#pragma once

#include "backend/report/document.h"
#include "driver/options.h"
#include "driver/values.h"

/* False, having said why, on failure. */
bool write_document(const Options *options, const Document *document, OutputFormat format);
