#include "base/npy_header.h"

#include <string.h>

typedef struct {
  tp_context *ctx;
  const char *name, *start, *at, *end;
} scanner;

static _Noreturn void refuse(const scanner *text, const char *cause) {
  tp_raise(text->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s: %s", text->name, cause);
}

static _Noreturn void expected(const scanner *text, const char *what) {
  tp_raise(text->ctx, TP_INVALID_INPUT, TP_NOWHERE,
           "%s: malformed .npy header: expected %s at byte %td", text->name, what,
           text->at - text->start);
}

static bool next_is(const scanner *text, const char *choices) {
  return text->at < text->end && *text->at && strchr(choices, *text->at);
}

static void skip_space(scanner *text) {
  while (next_is(text, " \t\r\n")) text->at++;
}

static bool accept(scanner *text, const char *word) {
  skip_space(text);
  const size_t length = strlen(word);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, word, length) != 0) return false;
  text->at += length;
  return true;
}

static void expect(scanner *text, const char *word) {
  if (!accept(text, word)) expected(text, word);
}

static int64_t parse_count(scanner *text) {
  skip_space(text);
  if (!next_is(text, "0123456789")) expected(text, "a size");
  int64_t count = 0;
  for (; next_is(text, "0123456789"); text->at++)
    if (__builtin_mul_overflow(count, 10, &count) ||
        __builtin_add_overflow(count, *text->at - '0', &count))
      refuse(text, "a size is too large");
  return count;
}

/* A scanner over the contents of a quoted string. */
static scanner parse_string(scanner *text) {
  skip_space(text);
  if (!next_is(text, "'\"")) expected(text, "a quoted string");
  scanner contents = *text;
  contents.at++;
  contents.end = memchr(contents.at, *text->at, (size_t)(text->end - contents.at));
  if (!contents.end) expected(text, "a closed string");
  text->at = contents.end + 1;
  return contents;
}

static bool spells(scanner contents, const char *word) {
  return accept(&contents, word) && contents.at == contents.end;
}

/* descr ::= quoted([<>|=]? letter size) */
static void parse_descriptor(scanner *text, tp_npy_header *header) {
  if (accept(text, "[")) refuse(text, "it holds records, not numbers");
  scanner contents = parse_string(text);
  header->byte_order = '=';
  if (next_is(&contents, "<>|=")) header->byte_order = *contents.at++;
  if (!next_is(&contents, "biufV"))
    refuse(text, "it holds something other than booleans, integers or real numbers");
  header->kind = *contents.at++;
  header->item_size = (size_t)parse_count(&contents);
  if (contents.at != contents.end) expected(&contents, "the end of the type");
}

/* shape ::= `(` (size `L`? `,`?)* `)`, where Python 2 wrote the L. */
static void parse_shape(scanner *text, tp_npy_header *header) {
  expect(text, "(");
  for (header->rank = 0; !accept(text, ")");) {
    if (header->rank == TP_MAX_RANK) refuse(text, "its rank is above the limit of 32");
    header->shape[header->rank++] = parse_count(text);
    (void)accept(text, "L");
    if (accept(text, ",")) continue;
    expect(text, ")");
    break;
  }
}

static void parse_dictionary(scanner *text, tp_npy_header *header) {
  bool has_order = false, has_shape = false;
  expect(text, "{");
  while (!accept(text, "}")) {
    const scanner key = parse_string(text);
    expect(text, ":");
    if (spells(key, "descr")) {
      parse_descriptor(text, header);
    } else if (spells(key, "shape")) {
      parse_shape(text, header);
      has_shape = true;
    } else if (spells(key, "fortran_order")) {
      header->is_fortran_order = accept(text, "True");
      if (!header->is_fortran_order && !accept(text, "False")) expected(text, "True or False");
      has_order = true;
    } else {
      expected(&key, "descr, fortran_order or shape");
    }
    if (accept(text, ",")) continue;
    expect(text, "}");
    break;
  }
  if (!header->kind || !has_order || !has_shape)
    refuse(text, "the .npy header lacks descr, fortran_order or shape");
}

tp_npy_header tp_npy_parse_header(tp_context *ctx, const char *name, const char *bytes,
                                  size_t size) {
  scanner text = {ctx, name, bytes, bytes, bytes + size};
  const size_t version_at = strlen(TP_NPY_MAGIC), length_at = version_at + 2;
  if (size >= 2 && memcmp(bytes, "PK", 2) == 0)
    refuse(&text, "it is a zip archive, such as .npz; save each array with numpy.save");
  if (size < length_at || memcmp(bytes, TP_NPY_MAGIC, version_at) != 0)
    refuse(&text, "it is not a .npy file");
  if (bytes[version_at] < 1 || bytes[version_at] > 3 || bytes[version_at + 1] != 0)
    refuse(&text, "its .npy format version is not 1.0, 2.0 or 3.0");

  const size_t text_at = length_at + (bytes[version_at] == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t at = text_at; size >= text_at && at-- > length_at;)
    length = length << 8 | (unsigned char)bytes[at];
  if (size < text_at || length > size - text_at) refuse(&text, "it ends inside its header");

  tp_npy_header header = {.data_offset = text_at + length};
  text.at = bytes + text_at;
  text.end = text.at + length;
  parse_dictionary(&text, &header);
  return header;
}
