#include "base/lines.h"
#include "targets/soundness/formula.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The MLIR of each word. `$` is its result, `$1` to `$4` its operands, and `$T` their type. */
typedef struct {
  const char *word;
  int arity;
  const char *text;
} spelling;

#define REDUCTION(start, op)                                                                       \
  "$i = arith.constant dense<" start "> : tensor<f32>\n"                                           \
  "$r = linalg.reduce { " op " } ins($1 : $T) outs($i : tensor<f32>) dimensions = [0]\n"           \
  "$ = linalg.broadcast ins($r : tensor<f32>) outs($1 : $T) dimensions = [0]"
#define LOOP_BOUNDS                                                                                \
  "$c0 = arith.constant 0 : index\n$c1 = arith.constant 1 : index\n"                               \
  "$c4 = arith.constant 4 : index\n$zero = arith.constant 0.0 : f32\n"
/* The mean of $2 under the softmax of $1, one score at a time. */
#define ONLINE(start, rescaled)                                                                    \
  LOOP_BOUNDS                                                                                      \
  "$low = arith.constant " start " : f32\n"                                                        \
  "$end:3 = scf.for $j = $c0 to $c4 step $c1 iter_args($max = $low, $sum = $zero, $acc = $zero)"   \
  " -> (f32, f32, f32) {\n"                                                                        \
  "$s = tensor.extract $1[$j] : $T\n$v = tensor.extract $2[$j] : $T\n"                             \
  "$top = arith.maximumf $max, $s : f32\n"                                                         \
  "$drop = arith.subf $max, $top : f32\n$k = math.exp $drop : f32\n"                               \
  "$gap = arith.subf $s, $top : f32\n$w = math.exp $gap : f32\n"                                   \
  "$sumk = arith.mulf $sum, $k : f32\n$sumw = arith.addf $sumk, $w : f32\n"                        \
  "$acck = arith.mulf $acc, $k : f32\n$wv = arith.mulf $w, $v : f32\n"                             \
  "$accw = arith.addf " rescaled ", $wv : f32\n"                                                   \
  "scf.yield $top, $sumw, $accw : f32, f32, f32\n}\n"                                              \
  "$mean = arith.divf $end#2, $end#1 : f32\n$ = tensor.splat $mean : $T"

static const spelling float_words[] = {
    {"+", 2, "$ = arith.addf $1, $2 : $T"},
    {"-", 2, "$ = arith.subf $1, $2 : $T"},
    {"*", 2, "$ = arith.mulf $1, $2 : $T"},
    {"/", 2, "$ = arith.divf $1, $2 : $T"},
    {"max", 2, "$ = arith.maximumf $1, $2 : $T"},
    {"maxnum", 2, "$ = arith.maxnumf $1, $2 : $T"},
    {"neg", 1, "$ = arith.negf $1 : $T"},
    {"abs", 1, "$ = math.absf $1 : $T"},
    {"sqrt", 1, "$ = math.sqrt $1 : $T"},
    {"exp", 1, "$ = math.exp $1 : $T"},
    {"exp2", 1, "$ = math.exp2 $1 : $T"},
    {"log", 1, "$ = math.log $1 : $T"},
    {"tanh", 1, "$ = math.tanh $1 : $T"},
    {"floor", 1, "$ = math.floor $1 : $T"},
    {"fma", 3, "$ = math.fma $1, $2, $3 : $T"},
    {"bf16", 1,
     "$h = arith.truncf $1 : $T to tensor<4xbf16>\n$ = arith.extf $h : tensor<4xbf16> to $T"},
    {"choose", 4,
     "$c = arith.cmpf olt, $1, $2 : $T\n$ = arith.select $c, $3, $4 : tensor<4xi1>, $T"},
    {"call-twice-plus", 2, "$ = func.call @twice_plus($1, $2) : ($T, $T) -> $T"},
    {"sum", 1, REDUCTION("0.0", "arith.addf")},
    {"top", 1, REDUCTION("0xFF800000", "arith.maximumf")},
    {"sum-backwards", 1,
     LOOP_BOUNDS "$c3 = arith.constant 3 : index\n"
                 "$total = scf.for $j = $c0 to $c4 step $c1 iter_args($old = $zero) -> (f32) {\n"
                 "$k = arith.subi $c3, $j : index\n$e = tensor.extract $1[$k] : $T\n"
                 "$new = arith.addf $old, $e : f32\nscf.yield $new : f32\n}\n"
                 "$ = tensor.splat $total : $T"},
    {"online", 2, ONLINE("-3.40282347e38", "$acck")},
    {"online-from-infinity", 2, ONLINE("0xFF800000", "$acck")},
    {"online-from-zero", 2, ONLINE("0.0", "$acck")},
    {"online-without-rescaling", 2, ONLINE("-3.40282347e38", "$acc")},
    {"W", 2,
     "$z = arith.constant dense<0.0> : $T\n"
     "$ = linalg.matvec ins($2, $1 : tensor<4x4xf32>, $T) outs($z : $T) -> $T"},
    {NULL, 0, NULL}};

static const spelling integer_words[] = {
    {"+", 2, "$ = arith.addi $1, $2 : $T"},
    {"-", 2, "$ = arith.subi $1, $2 : $T"},
    {"*", 2, "$ = arith.muli $1, $2 : $T"},
    {"+nsw", 2, "$ = arith.addi $1, $2 overflow<nsw> : $T"},
    {"-nsw", 2, "$ = arith.subi $1, $2 overflow<nsw> : $T"},
    {"*nsw", 2, "$ = arith.muli $1, $2 overflow<nsw> : $T"},
    {"/", 2, "$ = arith.divsi $1, $2 : $T"},
    {"rem", 2, "$ = arith.remsi $1, $2 : $T"},
    {"and", 2, "$ = arith.andi $1, $2 : $T"},
    {"shl", 2, "$ = arith.shli $1, $2 : $T"},
    {"poison", 0, "$ = ub.poison : $T"},
    {"i16", 1, "$h = $N $1 : $T to i16\n$ = $E $h : i16 to $T"},
    {"choose", 4, "$c = arith.cmpi slt, $1, $2 : $T\n$ = arith.select $c, $3, $4 : $T"},
    {"call-twice-plus", 2, "$ = func.call @twice_plus($1, $2) : ($T, $T) -> $T"},
    {NULL, 0, NULL}};

bool formula_next_word(const char **at, char out_word[FORMULA_WORD]) {
  *at += strspn(*at, " ");
  const size_t length = strcspn(*at, " ");
  TP_ASSERT(length < FORMULA_WORD);
  memcpy(out_word, *at, length);
  out_word[length] = '\0';
  *at += length;
  return length > 0;
}

int formula_argument(const char *word) {
  static const char names[] = "xyzm";
  const char *found = word[1] ? NULL : strchr(names, word[0]);
  return found ? (int)(found - names) : -1;
}

bool formula_is_number(const char *word) {
  return isdigit((unsigned char)word[word[0] == '-']) || strcmp(word, "-inf") == 0;
}

typedef struct {
  tp_text text;
  tp_dtype type;
  const char *type_name, *stack[FORMULA_STACK], *registers[26];
  size_t depth, value_count;
} writer;

static void write_op(writer *w, int arity, const char *text) {
  tp_arena *arena = w->text.arena;
  const char *result = tp_format(arena, "%%v%zu_", w->value_count++);
  const bool is_index = w->type == TP_INDEX;
  w->depth -= (size_t)arity;
  for (int i = 0; i < arity; i++)
    text =
        tp_replace_all(arena, text, tp_format(arena, "$%d", i + 1), w->stack[w->depth + (size_t)i]);
  text = tp_replace_all(arena, text, "$T", w->type_name);
  text = tp_replace_all(arena, text, "$N", is_index ? "arith.index_cast" : "arith.trunci");
  text = tp_replace_all(arena, text, "$E", is_index ? "arith.index_cast" : "arith.extsi");
  tp_append(&w->text, "%s\n", tp_replace_all(arena, text, "$", result));
  w->stack[w->depth++] = result;
}

static void write_number(writer *w, const char *word) {
  tp_arena *arena = w->text.arena;
  const float real = strtof(word, NULL);
  const long long integer = strtoll(word, NULL, 10);
  uint32_t bits;
  memcpy(&bits, &real, sizeof bits);
  write_op(w, 0,
           w->type == TP_F32
               ? tp_format(arena, "$ = arith.constant dense<0x%08X> : $T // %s", bits, word)
               : tp_format(arena, "$ = arith.constant %lld : $T",
                           w->type == TP_I32 ? (int32_t)integer : integer));
}

static void write_word(writer *w, const char *word) {
  tp_arena *arena = w->text.arena;
  if (word[0] == 'W') w->stack[w->depth++] = tp_format(arena, "%%%s", word), word = "W";
  const spelling *known = w->type == TP_F32 ? float_words : integer_words;
  while (known->word && strcmp(known->word, word) != 0) known++;
  if (known->word)
    write_op(w, known->arity, known->text);
  else if (formula_is_number(word))
    write_number(w, word);
  else if (word[0] == '=')
    w->registers[word[1] - 'a'] = w->stack[--w->depth];
  else
    w->stack[w->depth++] =
        formula_argument(word) < 0 ? w->registers[word[0] - 'a'] : tp_format(arena, "%%%s", word);
}

static void write_body(writer *w, const char *formula) {
  for (char word[FORMULA_WORD]; formula_next_word(&formula, word);) write_word(w, word);
  TP_ASSERT(w->depth == 1);
  tp_append(&w->text, "return %s : %s\n}\n", w->stack[--w->depth], w->type_name);
}

const char *formula_text(tp_arena *arena, const formula_pair *pair, size_t side) {
  writer w = {.text.arena = arena, .type = pair->type, .type_name = "tensor<4xf32>"};
  if (pair->type != TP_F32) w.type_name = pair->type == TP_INDEX ? "index" : "i32";
  const char *type = w.type_name;
  tp_append(&w.text, "// %s\nfunc.func @f(%%x: %s, %%y: %s, %%z: %s, %%m: %s", pair->sides[side],
            type, type, type, type);
  for (int i = 0; pair->has_matrices && i < FORMULA_MATRICES; i++)
    tp_append(&w.text, ", %%W%d: tensor<4x4xf32>", i);
  tp_append(&w.text, ") -> %s {\n", type);
  write_body(&w, pair->sides[side]);
  tp_append(&w.text, "func.func private @twice_plus(%%x: %s, %%y: %s) -> %s {\n", type, type, type);
  write_body(&w, "x 2 * y +");
  return w.text.chars;
}
