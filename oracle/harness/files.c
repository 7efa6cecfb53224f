#include "harness/files.h"

#include "base/file.h"
#include "harness/process.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *path_join(tp_arena *arena, const char *folder, const char *name) {
  const bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
  return tp_format(arena, has_slash ? "%s%s" : "%s/%s", folder, name);
}

bool path_exists(const char *path) {
  struct stat about;
  return stat(path, &about) == 0;
}

bool path_is_folder(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

const char *path_safe_name(tp_arena *arena, const char *text, size_t limit) {
  char *name = tp_alloc(arena, limit + 1, 1);
  size_t length = 0;
  for (; *text && length < limit; text++) {
    if (isalnum((unsigned char)*text) || (*text == '.' && length))
      name[length++] = *text;
    else if (length && name[length - 1] != '-')
      name[length++] = '-';
  }
  if (length && name[length - 1] == '-') name[length - 1] = '\0';
  return name;
}

void folder_make(tp_arena *arena, const char *path) {
  for (size_t length = 1; length <= strlen(path); length++) {
    if (path[length] && path[length] != '/') continue;
    const char *part = tp_strndup(arena, path, length);
    const int error = mkdir(part, 0777) == 0 ? 0 : errno;
    if (error && !path_is_folder(part))
      tp_raise_io(arena->ctx, "make the folder", part, error == EEXIST ? ENOTDIR : error);
  }
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
  (void)about, (void)kind, (void)walk;
  (void)remove(path);
  return 0;
}

void folder_remove(const char *path) {
  (void)nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

path_list folder_list(tp_arena *arena, const char *path) {
  struct dirent **entries;
  const int count = scandir(path, &entries, NULL, alphasort);
  if (count < 0) tp_raise_io(arena->ctx, "read", path, errno);
  path_list paths = {0};
  for (int i = 0; i < count; i++) {
    if (entries[i]->d_name[0] != '.')
      TP_PUSH(arena, paths, path_join(arena, path, entries[i]->d_name));
    free(entries[i]);
  }
  free(entries);
  return paths;
}

const char *file_read(tp_arena *arena, const char *path) {
  size_t size;
  const char *text = tp_read_file(arena, path, PROCESS_MAX_TEXT, &size);
  if (strlen(text) != size)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s is not text: it holds a NUL byte", path);
  return text_starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

const char *file_write(tp_arena *arena, const char *path, const char *text) {
  const int error = tp_write_file(path, &(tp_bytes){text, strlen(text)}, 1);
  if (error) tp_raise_io(arena->ctx, "write", path, error);
  return path;
}

const char *text_of_json(tp_arena *arena, const json_t *value, size_t flags) {
  const size_t size = json_dumpb(value, NULL, 0, flags);
  char *text = tp_alloc(arena, size + 2, 1);
  text[json_dumpb(value, text, size, flags)] = '\n';
  return text;
}

void file_write_json(tp_arena *arena, const char *path, const json_t *value) {
  file_write(arena, path, text_of_json(arena, value, JSON_INDENT(2)));
}

json_t *file_read_json(tp_arena *arena, const char *path, const char *what, int format) {
  json_error_t error;
  json_t *object = json_loads(file_read(arena, path), 0, &error);
  if (!object)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s:%d:%d: not a %s: %s", path, error.line,
             error.column, what, error.text);
  const json_int_t found = json_integer_value(json_object_get(object, "format"));
  if (found >= 1 && found <= format) return object;
  json_decref(object);
  if (found < 1)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s is not a %s: it has no format number",
             path, what);
  tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
           "%s is a %s of format %lld, which needs a later tileproof", path, what, found);
}

const char *text_replace(tp_arena *arena, const char *text, const char *from, const char *to) {
  tp_text result = {.arena = arena};
  for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
    tp_append(&result, "%.*s%s", (int)(found - text), text, to);
  tp_append(&result, "%s", text);
  return result.chars;
}

bool text_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *text_next_line(const char *line) {
  line += strcspn(line, "\n");
  return *line ? line + 1 : line;
}

const char *text_find_in_line(const char *line, const char *needle) {
  for (; *line && *line != '\n'; line++)
    if (*line == *needle && text_starts_with(line, needle)) return line;
  return NULL;
}

size_t text_count_lines(const char *text) {
  size_t count = 0;
  for (; *text; text = text_next_line(text)) count++;
  return count;
}
