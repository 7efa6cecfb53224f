/* Paths, folders and files of text. Failures raise TP_IO_ERROR. */
#ifndef TP_BASE_PATH_H
#define TP_BASE_PATH_H

#include "base/lines.h"

/* The most that a file of text, or a compiler's output, may hold. */
enum { TP_MAX_TEXT = 1 << 30 };

const char *tp_path_join(tp_arena *arena, const char *folder, const char *name);
/* What follows the last slash. */
const char *tp_path_name(const char *path);
bool tp_path_exists(const char *path);
bool tp_path_is_folder(const char *path);
/* Letters, digits, dots and dashes from `text`, at most `limit` of them. */
const char *tp_safe_name(tp_arena *arena, const char *text, size_t limit);

/* Makes the parents too. */
void tp_make_folder(tp_arena *arena, const char *path);
void tp_remove_folder(const char *path);
/* The paths of its entries, sorted, without those whose names start with a dot. */
tp_strings tp_list_folder(tp_arena *arena, const char *path);

/* Without a byte order mark. Raises TP_INVALID_INPUT if it holds a NUL. */
const char *tp_read_text(tp_arena *arena, const char *path);
/* Replaces the file whole or leaves it as it was. Returns `path`. */
const char *tp_write_text(tp_arena *arena, const char *path, const char *text);

#endif
