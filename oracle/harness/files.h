/* Paths, folders and lines of text. Failures raise TP_IO_ERROR. */
#ifndef TP_HARNESS_FILES_H
#define TP_HARNESS_FILES_H

#include "base/text.h"

#include <jansson.h>

typedef TP_LIST(const char *) path_list;

const char *path_join(tp_arena *arena, const char *folder, const char *name);
bool path_exists(const char *path);
bool path_is_folder(const char *path);
/* Letters, digits, dots and dashes from `text`, at most `limit` of them. */
const char *path_safe_name(tp_arena *arena, const char *text, size_t limit);

/* Makes the parents too. */
void folder_make(tp_arena *arena, const char *path);
void folder_remove(const char *path);
/* The paths of its entries, sorted, without those whose names start with a dot. */
path_list folder_list(tp_arena *arena, const char *path);

/* Without a byte order mark. */
const char *file_read(tp_arena *arena, const char *path);
/* Replaces the file whole or leaves it as it was. Returns `path`. */
const char *file_write(tp_arena *arena, const char *path, const char *text);
void file_write_json(tp_arena *arena, const char *path, const json_t *value);
/* Reads an object whose "format" is from 1 to `format`. `what` names it in messages. */
json_t *file_read_json(tp_arena *arena, const char *path, const char *what, int format);

/* Ends in a newline. `flags` are jansson's. */
const char *text_of_json(tp_arena *arena, const json_t *value, size_t flags);
const char *text_replace(tp_arena *arena, const char *text, const char *from, const char *to);
bool text_starts_with(const char *text, const char *prefix);
/* The start of the next line, or the end of the text. */
const char *text_next_line(const char *line);
/* Where `needle` first is before the end of the line, or NULL. */
const char *text_find_in_line(const char *line, const char *needle);
size_t text_count_lines(const char *text);

#endif
