#include "base/path.h"

#include "base/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *tp_path_join(tp_arena *arena, const char *folder, const char *name) {
  const bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
  return tp_format(arena, has_slash ? "%s%s" : "%s/%s", folder, name);
}

const char *tp_path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool tp_path_exists(const char *path) {
  struct stat about;
  return stat(path, &about) == 0;
}

bool tp_path_is_folder(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

const char *tp_safe_name(tp_arena *arena, const char *text, size_t limit) {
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

void tp_make_folder(tp_arena *arena, const char *path) {
  for (size_t length = 1; length <= strlen(path); length++) {
    if (path[length] && path[length] != '/') continue;
    const char *part = tp_strndup(arena, path, length);
    const int error = mkdir(part, 0777) == 0 ? 0 : errno;
    if (error && !tp_path_is_folder(part))
      tp_raise_io(arena->ctx, "make the folder", part, error == EEXIST ? ENOTDIR : error);
  }
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
  (void)about, (void)kind, (void)walk;
  (void)remove(path);
  return 0;
}

void tp_remove_folder(const char *path) {
  (void)nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

tp_strings tp_list_folder(tp_arena *arena, const char *path) {
  struct dirent **entries;
  const int count = scandir(path, &entries, NULL, alphasort);
  if (count < 0) tp_raise_io(arena->ctx, "read", path, errno);
  tp_strings paths = {0};
  for (int i = 0; i < count; i++) {
    if (entries[i]->d_name[0] != '.')
      TP_PUSH(arena, paths, tp_path_join(arena, path, entries[i]->d_name));
    free(entries[i]);
  }
  free(entries);
  return paths;
}

const char *tp_read_text(tp_arena *arena, const char *path) {
  size_t size;
  const char *text = tp_read_file(arena, path, TP_MAX_TEXT, &size);
  if (strlen(text) != size)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s is not text: it holds a NUL byte", path);
  return tp_starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

const char *tp_write_text(tp_arena *arena, const char *path, const char *text) {
  const int error = tp_write_file(path, &(tp_bytes){text, strlen(text)}, 1);
  if (error) tp_raise_io(arena->ctx, "write", path, error);
  return path;
}
