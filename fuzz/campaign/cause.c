#include "campaign/cause.h"

#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *spelling, *trait;
} marker;

/* In the order in which they are listed. */
static const marker program_markers[] = {
    {"linalg.generic", "generic"},
    {"linalg.reduce", "generic"},
    {"matmul", "contraction"},
    {"matvec", "contraction"},
    {"vecmat", "contraction"},
    {"linalg.dot", "contraction"},
    {"linalg.mmt4d", "contraction"},
    {"linalg.contract", "contraction"},
    {"conv_", "convolution"},
    {"linalg.pooling", "pooling"},
    {"linalg.softmax", "softmax"},

    {"linalg.elementwise", "elementwise"},
    {"linalg.add", "add"},
    {"linalg.copy", "copy"},
    {"linalg.fill", "fill"},
    {"linalg.transpose", "transpose"},
    {"linalg.broadcast", "broadcast"},
    {".pack ", "pack"},
    {".unpack ", "unpack"},
    {"tensor.pad", "pad"},
    {"expand_shape", "expand"},
    {"collapse_shape", "collapse"},
    {"extract_slice", "extract"},
    {"insert_slice", "insert"},
    {"tensor.concat", "concat"},
    {"tensor.cast", "cast"},
    {"memref.subview", "subview"},
    {"memref.cast", "cast"},
    {"memref.transpose", "transpose"},
    {"memref.copy", "copy"},
    {"memref.alloc", "local-buffer"},
    {"affine.parallel", "parallel"},
    {"scf.parallel", "parallel"},
    {"scf.forall", "forall"},
    {"scf.while", "while"},
    {"iter_args", "carried"},
    {".if ", "branch"},
    {"memref.load", "plain-access"},
    {"memref.store", "plain-access"},
    {"vector_load", "vector"},
    {"vector_store", "vector"},
    {"vector.load", "vector"},
    {"vector.store", "vector"},
    {"constant dense", "constant"},
    {"\"reduction\"", "reduction"},
    {"linalg.reduce", "reduction"},
    {"linalg.index", "index"},
    {"padding_value", "padding"},
    {"outer_dims_perm", "outer-permutation"},
    {"arith.extui", "unsigned"},
    {"arith.uitofp", "unsigned"},
    {"cast_unsigned", "unsigned"},

    {"arith.trunc", "narrowing"},
    {"arith.div", "division"},
    {"arith.rem", "division"},
    {"divsi", "division"},
    {"linalg.div", "division"},
    {"math.", "unary"},
    {"negf", "unary"},
    {"arith.sub", "subtraction"},
    {"linalg.sub", "subtraction"},
    {".max", "extremum"},
    {".min", "extremum"},
    {"arith.cmp", "comparison"},
    {"i1>", "i1"},

};

static const marker map_markers[] = {{"floordiv", "floordiv-map"},
                                     {" mod ", "mod-map"},
                                     {" + d", "window-map"},
                                     {" - d", "reversed-map"}};

static bool has_word(const char *words, const char *word, size_t length) {
  for (const char *at = words; *at; at += strspn(at, " ")) {
    const size_t own = strcspn(at, " ");
    if (own == length && strncmp(at, word, length) == 0) return true;
    at += own;
  }
  return false;
}

static void add_word(tp_text *traits, const char *word, size_t length) {
  if (!has_word(tp_text_string(traits), word, length))
    tp_append(traits, "%s%.*s", traits->length ? " " : "", (int)length, word);
}

static void add(tp_text *traits, const char *word) {
  add_word(traits, word, strlen(word));
}

static void add_markers(tp_text *traits, const char *text, const marker *markers, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strstr(text, markers[i].spelling)) add(traits, markers[i].trait);
}

/* The name of the next op that changes the program, or NULL. */
static const char *next_step(const char *at) {
  static const char *const prefixes[] = {"transform.structured.", "transform.loop.",
                                         "transform.apply_patterns."};
  for (; (at = strstr(at, "transform.")); at++)
    for (size_t i = 0; i < TP_COUNT(prefixes); i++)
      if (tp_starts_with(at, prefixes[i]) && !tp_starts_with(at + strlen(prefixes[i]), "match"))
        return at + strlen(prefixes[i]);
  return NULL;
}

static void add_map_traits(tp_text *traits, const char *program) {
  static const char plain_matmul[] = "(d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, "
                                     "affine_map<(d0, d1, d2) -> (d0, d1)>";
  program = tp_replace_all(traits->arena, program, plain_matmul, "()>");
  if (strstr(program, "(d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>"))
    add(traits, "permuted-map");
  for (const char *at = program; (at = strstr(at, ") -> (")); at++) {
    const char *results = tp_strndup(traits->arena, at + 6, strcspn(at + 6, ">\n"));
    if (!strchr(results, ')') || strchr(results, '<')) continue;
    const size_t length = traits->length;
    add_markers(traits, results, map_markers, TP_COUNT(map_markers));
    if (traits->length == length && strchr(results, '+') && !strstr(results, " + d"))
      add(traits, "offset-map");
    if (strchr(results, '*') && !strstr(results, " + d")) add(traits, "strided-map");
    long previous = -1;
    for (const char *result = results; *result; result += strspn(result, ", )")) {
      const long loop = *result == 'd' ? strtol(result + 1, NULL, 10) : previous;
      if (loop < previous) add(traits, "permuted-map");
      if (isdigit((unsigned char)*result) && strchr(",)", result[strspn(result, "0123456789")]))
        add(traits, "constant-map");
      previous = loop;
      result += strcspn(result, ",)");
    }
  }
}

const char *tp_traits_of(tp_arena *arena, gen_case subject, tp_verdict kind) {
  tp_text traits = {.arena = arena};
  add(&traits, tp_verdict_name(kind));
  for (const char *at = subject.schedule; at && (at = next_step(at));)
    add_word(&traits, at, strcspn(at, " \r\n"));
  add_markers(&traits, subject.program, program_markers, TP_COUNT(program_markers));
  add_map_traits(&traits, subject.program);
  return traits.chars;
}

const char *tp_cause_of(tp_arena *arena, gen_case shrunk, tp_verdict kind) {
  /* The earlier steps only prepare for the last, or it would have been dropped. */
  for (const char *at = shrunk.schedule; at && (at = next_step(at));) {
    for (shrunk.schedule = at; !tp_starts_with(shrunk.schedule, "transform.");) shrunk.schedule--;
  }
  return tp_traits_of(arena, shrunk, kind);
}

bool tp_cause_explains(const char *cause, const char *traits) {
  for (const char *at = cause; *at; at += strspn(at, " ")) {
    const size_t length = strcspn(at, " ");
    if (!has_word(traits, at, length)) return false;
    at += length;
  }
  return true;
}
