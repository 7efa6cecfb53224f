/* JSON in arenas and in files. */
#ifndef TP_VERIFY_JSON_H
#define TP_VERIFY_JSON_H

#include "base/arena.h"

#include <jansson.h>
#include <tileproof/json.h>

/* A field of an object, or "" or 0 if it has none of that type. */
const char *tp_json_field(const json_t *object, const char *name);
json_int_t tp_json_count(const json_t *object, const char *name);
/* Does nothing for NULL or "". */
void tp_json_set_text(json_t *object, const char *name, const char *text);
/* `text` as tp_json_text() repairs it, so that it can be a key. */
const char *tp_json_key(tp_arena *arena, const char *text);

/* `text`, repaired likewise, as the content of an element or an attribute of XML or HTML. */
const char *tp_markup(tp_arena *arena, const char *text);

/* Ends in a newline. `flags` are jansson's. */
const char *tp_json_dump(tp_arena *arena, const json_t *value, size_t flags);
void tp_write_json(tp_arena *arena, const char *path, const json_t *value);
/* Reads an object whose "format" is from 1 to `format`. `what` names it in messages. */
json_t *tp_read_json(tp_arena *arena, const char *path, const char *what, int format);

#endif
