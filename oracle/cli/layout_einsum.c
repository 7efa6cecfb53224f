/* A matmul described by letters: `mk,kn->mn`, where `bmk>mk` is an operand broadcast along b. */
#include "cli/layout.h"
#include "cli/shapes.h"

#include <string.h>
#include <tileproof/number.h>

enum { OPERAND_COUNT = 3, MAX_LETTERS = 52 };

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

typedef struct einsum {
  char loops[MAX_LETTERS + 1]; /* The result's letters, then the rest as they come. */
  char indices[OPERAND_COUNT][MAX_LETTERS + 1], stored[OPERAND_COUNT][MAX_LETTERS + 1];
  bool is_broadcast[OPERAND_COUNT];
} einsum;

static bool accept(const char **at, const char *text) {
  *at += strspn(*at, " ");
  if (strncmp(*at, text, strlen(text)) != 0) return false;
  *at += strlen(text);
  *at += strspn(*at, " ");
  return true;
}

static bool read_letters(const char **at, char *out_letters) {
  *at += strspn(*at, " ");
  const size_t length = strspn(*at, alphabet);
  if (length > MAX_LETTERS) return false;
  memcpy(out_letters, *at, length);
  *at += length;
  return true;
}

static bool read_einsum(const char *at, einsum *e) {
  static const char *const terminators[] = {",", "->", ""};
  for (size_t i = 0; i < OPERAND_COUNT; i++) {
    if (!read_letters(&at, e->indices[i])) return false;
    e->is_broadcast[i] = accept(&at, ">");
    if (e->is_broadcast[i] && !read_letters(&at, e->stored[i])) return false;
    if (e->stored[i][strspn(e->stored[i], e->indices[i])] || !accept(&at, terminators[i]))
      return false;
  }
  for (size_t i = 0, count = 0; i < OPERAND_COUNT; i++)
    for (const char *letter = e->indices[(i + 2) % OPERAND_COUNT]; *letter; letter++)
      if (!strchr(e->loops, *letter)) e->loops[count++] = *letter;
  return !*at;
}

static bool read_types(const char *at, tp_dtype out_types[OPERAND_COUNT]) {
  size_t count = 0;
  do {
    const size_t length = strcspn(at, ", ");
    out_types[count] = tp_dtype_from_name(at, length);
    if (!out_types[count++]) return false;
    at += length;
  } while (count < OPERAND_COUNT && accept(&at, ","));
  if (count == 1) out_types[1] = out_types[2] = out_types[0];
  return count != 2 && !*at;
}

static bool read_sizes(const char *at, const char *loops, int64_t *out_sizes) {
  bool is_given[MAX_LETTERS] = {0};
  for (size_t i = 0; loops[i]; i++) out_sizes[i] = TP_DYNAMIC;
  for (bool is_first = true; *at; is_first = false) {
    const char *loop = accept(&at, is_first ? "" : ",") && *at ? strchr(loops, *at++) : NULL;
    if (!loop || is_given[loop - loops] || !accept(&at, "=") ||
        !cli_read_size(&at, &out_sizes[loop - loops]))
      return false;
    is_given[loop - loops] = true;
    at += strspn(at, " ");
  }
  return true;
}

static tp_status projection(tp_context *ctx, const char *from, const char *to, tp_map **out_map) {
  tp_map_step steps[MAX_LETTERS];
  for (size_t i = 0; to[i]; i++) steps[i] = (tp_map_step){TP_MAP_DIM, strchr(from, to[i]) - from};
  return tp_map_build(ctx, strlen(from), 0, steps, strlen(to), out_map);
}

static tp_status add_broadcast(tp_context *ctx, const einsum *e, size_t operand,
                               tp_encoding **encoding) {
  tp_map *broadcast;
  tp_encoding *of_operand = NULL, *changed = NULL;
  tp_status status = projection(ctx, e->indices[operand], e->stored[operand], &broadcast);
  if (status == TP_OK) status = tp_encoding_for_operand(ctx, *encoding, operand, &of_operand);
  if (status == TP_OK) status = tp_encoding_with_broadcast(ctx, of_operand, broadcast, &changed);
  tp_map_destroy(broadcast);
  tp_encoding_destroy(of_operand);
  tp_encoding_destroy(*encoding);
  *encoding = changed;
  return status;
}

cli_exit cli_einsum_encoding(const cli *run, const char *text, const char *types, const char *sizes,
                             tp_encoding **out_encoding) {
  einsum e = {0};
  tp_dtype element_types[OPERAND_COUNT];
  int64_t iteration_sizes[MAX_LETTERS];
  if (!read_einsum(text ? text : "mk,kn->mn", &e))
    return cli_error(run, "--einsum wants letters like mk,kn->mn or bmk>mk,bkn->bmn");
  if (!read_types(types ? types : "f32", element_types))
    return cli_error(run, "--types wants one element type or three, like i8,i8,i32");
  if (!read_sizes(sizes ? sizes : "", e.loops, iteration_sizes))
    return cli_error(run, "--sizes wants a list like m=3,k=?, naming each of '%s' at most once",
                     e.loops);

  tp_map *maps[OPERAND_COUNT] = {0};
  tp_status status = TP_OK;
  for (size_t i = 0; i < OPERAND_COUNT && status == TP_OK; i++)
    status = projection(run->ctx, e.loops, e.indices[i], &maps[i]);
  tp_encoding_fields fields = TP_ENCODING_FIELDS_INIT;
  fields.element_types = element_types;
  fields.maps = (const tp_map *const *)maps;
  fields.iteration_sizes = iteration_sizes;
  if (status == TP_OK) status = tp_encoding_create(run->ctx, &fields, out_encoding);
  for (size_t i = 0; i < OPERAND_COUNT; i++) {
    if (status == TP_OK && e.is_broadcast[i]) status = add_broadcast(run->ctx, &e, i, out_encoding);
    tp_map_destroy(maps[i]);
  }
  return status == TP_OK ? CLI_PASSED : cli_library_error(run, status);
}
