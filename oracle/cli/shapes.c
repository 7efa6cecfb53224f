#include "cli/shapes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/number.h>

bool cli_read_size(const char **at, int64_t *out_size) {
  if (**at == '?') {
    ++*at;
    *out_size = TP_DYNAMIC;
    return true;
  }
  if (**at < '0' || **at > '9') return false;
  char *end;
  errno = 0;
  *out_size = strtoll(*at, &end, 10);
  *at = end;
  return errno == 0;
}

static bool read_operand_type(const char *at, tp_operand_type *type, int64_t *shape) {
  const bool is_wrapped = strncmp(at, "tensor<", strlen("tensor<")) == 0;
  if (is_wrapped) at += strlen("tensor<");
  *type = (tp_operand_type){.shape = shape};
  for (; type->rank < TP_MAP_MAX_DIMS && strchr("?0123456789", *at); type->rank++)
    if (!cli_read_size(&at, &shape[type->rank]) || *at++ != 'x') return false;
  const size_t length = strcspn(at, ">");
  type->element = tp_dtype_from_name(at, length);
  return type->element && strcmp(at + length, is_wrapped ? ">" : "") == 0;
}

bool cli_read_operand_types(const cli *run, const cli_strings *texts, size_t count,
                            cli_operand_types *out_types) {
  if (texts->count != count)
    return cli_error(run, "give --operand %zu times, once for each operand", count), false;
  for (size_t i = 0; i < count; i++)
    if (!read_operand_type(texts->items[i], &out_types->types[i], out_types->shapes[i]))
      return cli_error(run, "--operand wants a type like 6x24xbf16, not '%s'", texts->items[i]),
             false;
  return true;
}

json_t *cli_json_sizes(const int64_t *sizes, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++)
    json_array_append_new(list, sizes[i] == TP_DYNAMIC ? json_null() : json_integer(sizes[i]));
  return list;
}

int cli_print_sizes(const json_t *sizes, const char *separator) {
  int width = 0;
  for (size_t i = 0; i < json_array_size(sizes); i++) {
    const json_t *size = json_array_get(sizes, i);
    width += printf("%s", i ? separator : "");
    width += json_is_null(size) ? printf("?") : printf("%lld", json_integer_value(size));
  }
  return width;
}

json_t *cli_json_nest(const tp_nest *nest) {
  json_t *maps = json_array(), *iterators = json_array();
  for (size_t i = 0; i < tp_nest_operand_count(nest); i++)
    json_array_append_new(maps, json_string(tp_map_text(tp_nest_map(nest, i))));
  size_t loop_count;
  const tp_iterator *types = tp_nest_iterators(nest, &loop_count);
  for (size_t i = 0; i < loop_count; i++)
    json_array_append_new(iterators, json_string(tp_iterator_name(types[i])));
  return json_pack("{s:o, s:o}", "maps", maps, "iterators", iterators);
}

void cli_print_nest(const json_t *nest) {
  const json_t *maps = json_object_get(nest, "maps"), *loops = json_object_get(nest, "iterators");
  for (size_t i = 0; i < json_array_size(maps); i++)
    printf("  %-13s%s\n", i ? "" : "maps", json_string_value(json_array_get(maps, i)));
  for (size_t i = 0; i < json_array_size(loops); i++)
    printf("%s%s", i ? ", " : "  iterators    ", json_string_value(json_array_get(loops, i)));
  if (json_array_size(loops)) putchar('\n');
}
