/* Pieces of JSON reports, as values of jansson that the caller releases. In tileproof::harness.
 * Each gives NULL if memory runs out. */
#ifndef TILEPROOF_JSON_H
#define TILEPROOF_JSON_H

#include <tileproof/verify.h>

TP_BEGIN_DECLS

struct json_t;

/* The "schema" of every report. */
#define TP_JSON_SCHEMA 1

/* A string for any bytes: those that are not UTF-8 become U+FFFD. null for NULL. */
TP_API struct json_t *tp_json_text(const char *text);
TP_API struct json_t *tp_json_integers(const int64_t *values, size_t count);
/* {"message"}, with "file", "line" and "column" where there is a position. */
TP_API struct json_t *tp_json_diagnostic(const tp_diagnostic *diagnostic);
/* One function's verdict and all its evidence, as `tileproof verify --json` lists it. */
TP_API struct json_t *tp_json_report(const tp_report *report);

/* Writes a value with its keys in order. A file is replaced whole or left as it was. Fails with
 * TP_IO_ERROR or TP_NO_MEMORY. */
TP_API TP_MUST_USE tp_status tp_json_save(tp_context *ctx, const char *path,
                                          const struct json_t *value);

TP_END_DECLS

#endif
