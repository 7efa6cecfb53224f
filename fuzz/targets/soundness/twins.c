/* Holds the prover to plain evaluation. The input is a plan for a pair of functions that are equal
 * or nearly so. A proof must survive every small size, and a refutation must replay. */
#include "generator/twins.h"
#include "base/array.h"
#include "base/random.h"
#include "targets/soundness/soundness.h"
#include "verify/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/run.h>
#include <tileproof/verify.h>

enum {
  MAX_ARGUMENTS = 64,
  SIZE_CLASSES = 3, /* Dynamic dimensions of one nominal size vary together. */
  LARGEST_SIZE = 4,
  MAX_EXHAUSTIVE_INPUTS = 81,
  SAMPLED_INPUTS = 3,
};

typedef struct {
  soundness_pair files;
  gen_twins twins;
  int nominal[SIZE_CLASSES], class_count;
} subject;

/* Reordering a reduction may change the rounding, by more the narrower its type is. */
static double tolerance(const subject *pair) {
  return strstr(pair->twins.before, "bf16")  ? 0.25
         : strstr(pair->twins.before, "f16") ? 0.03
                                             : 1e-4;
}

static bool differ(const tp_array *a, const tp_array *b, double slack) {
  double scale = 1;
  for (size_t i = 0; tp_is_float(a->type) && i < a->count; i++)
    scale = fmax(scale, fabs(tp_load(a->type, a->data, i).real));
  for (size_t i = 0; i < a->count; i++) {
    const tp_number x = tp_load(a->type, a->data, i), y = tp_load(b->type, b->data, i);
    if (!tp_is_float(a->type) ? x.integer != y.integer
        : slack > 0 ? isfinite(x.real + scale) && !(fabs(x.real - y.real) <= slack * scale)
                    : x.integer != y.integer && !(isnan(x.real) && isnan(y.real)))
      return true;
  }
  return false;
}

typedef struct {
  const tp_array *array;
  size_t undefined_count;
} final_value;

static final_value result_at(const tp_execution *execution, size_t position) {
  return (final_value){tp_execution_result(execution, position),
                       tp_execution_undefined_count(execution, position)};
}

/* A buffer that is no result has not been written. The generator names each %argN. */
static final_value buffer_named(const tp_execution *execution, tp_array *const *inputs,
                                const char *name) {
  for (size_t i = 0; i < tp_execution_result_count(execution); i++) {
    const char *own = tp_execution_result_name(execution, i);
    if (own && strcmp(own, name) == 0) return result_at(execution, i);
  }
  return (final_value){inputs[strtoul(name + strlen("%arg"), NULL, 10)], 0};
}

static const char *compare_values(final_value old, final_value new, double slack) {
  const tp_array *a = old.array, *b = new.array;
  if (a->rank != b->rank || memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) != 0)
    return "the shapes differ";
  if (new.undefined_count > old.undefined_count) return "after leaves an element undefined";
  return (!old.undefined_count || slack == 0) && differ(a, b, slack) ? "an element differs" : NULL;
}

static const char *compare_executions(const tp_execution *before, const tp_execution *after,
                                      tp_array *const *inputs, double slack) {
  if (tp_execution_undefined_behaviour(before)) return NULL;
  if (tp_execution_undefined_behaviour(after)) return "after has undefined behaviour";
  const tp_execution *const sides[] = {before, after};
  const char *difference = NULL;
  for (size_t side = 0; side < TP_COUNT(sides); side++) {
    for (size_t i = 0; !difference && i < tp_execution_result_count(sides[side]); i++) {
      const char *name = tp_execution_result_name(sides[side], i);
      difference = name ? compare_values(buffer_named(before, inputs, name),
                                         buffer_named(after, inputs, name), slack)
                        : compare_values(result_at(before, i), result_at(after, i), slack);
    }
  }
  return difference;
}

/* How `after` fails to refine `before` on these inputs, or NULL. */
static const char *disagreement(const subject *pair, tp_array *const *inputs, double slack) {
  tp_execution *before, *after;
  const tp_array *const *given = (const tp_array *const *)inputs;
  if (tp_run(pair->files.ctx, pair->files.funcs[TP_BEFORE], given, pair->twins.argument_count,
             &before) != TP_OK ||
      tp_run(pair->files.ctx, pair->files.funcs[TP_AFTER], given, pair->twins.argument_count,
             &after) != TP_OK)
    soundness_fail(&pair->files, "the evaluator failed",
                   tp_diagnostic_message(tp_context_diagnostic(pair->files.ctx)));
  const char *difference = compare_executions(before, after, inputs, slack);
  tp_execution_destroy(before);
  tp_execution_destroy(after);
  return difference;
}

static void replay(const subject *pair, const tp_report *report) {
  tp_array *inputs[MAX_ARGUMENTS];
  size_t count = 0;
  tp_status status = TP_OK;
  while (status == TP_OK && count < pair->twins.argument_count) {
    status = tp_report_input(pair->files.ctx, report, count, &inputs[count]);
    count += status == TP_OK;
  }
  /* One that needs a size past 32 bits cannot be built. */
  if (status != TP_OK && status != TP_UNSUPPORTED)
    soundness_fail(&pair->files, "a refutation lacks an input", "");
  if (status == TP_OK && !disagreement(pair, inputs, 0))
    soundness_fail(&pair->files, "a refutation does not replay", tp_report_details(report));
  for (size_t i = 0; i < count; i++) tp_array_destroy(inputs[i]);
}

/* Input number `code` of all that three values can form, or a sample of more values. */
static void fill(tp_array *const *inputs, size_t count, bool is_exhaustive, uint64_t code) {
  static const int values[] = {1, -2, 0, 3, -1, 2, -3, 1};
  tp_random random = {.seed = code};
  for (size_t i = 0; i < count; i++) {
    for (size_t at = 0; at < inputs[i]->count; at++, code /= 3) {
      int value = values[is_exhaustive ? code % 3 : tp_random_bits(&random) % TP_COUNT(values)];
      if (!is_exhaustive && random.seed && !value) value = 2; /* So that divisions are defined. */
      const tp_dtype type = inputs[i]->type;
      tp_store(type, inputs[i]->data, at,
               tp_is_float(type)
                   ? (tp_number){.real = value}
                   : (tp_number){.integer = tp_sign_extend((uint64_t)value, tp_dtype_bits(type))});
    }
  }
}

static void check_proof_at(const subject *pair, const int *sizes) {
  tp_arena arena = {.ctx = pair->files.ctx};
  tp_array *inputs[MAX_ARGUMENTS];
  double input_count = 1;
  for (size_t i = 0; i < pair->twins.argument_count; i++) {
    const gen_type *type = &pair->twins.arguments[i];
    int64_t shape[GEN_MAX_RANK];
    for (int dim = 0; dim < type->rank; dim++) {
      shape[dim] = type->dims[dim].size;
      for (int at = 0; at < pair->class_count && type->dims[dim].is_dynamic; at++)
        if (type->dims[dim].size == pair->nominal[at]) shape[dim] = sizes[at];
    }
    inputs[i] = tp_array_new(&arena, type->element, type->rank < 0 ? 0 : (size_t)type->rank, shape);
    input_count *= pow(3, (double)inputs[i]->count);
  }
  const bool is_exhaustive = input_count <= MAX_EXHAUSTIVE_INPUTS;
  for (int code = 0; code < (is_exhaustive ? input_count : SAMPLED_INPUTS); code++) {
    fill(inputs, pair->twins.argument_count, is_exhaustive, (uint64_t)code);
    const char *difference = disagreement(pair, inputs, tolerance(pair));
    if (difference)
      soundness_fail(&pair->files, "a proof is wrong",
                     tp_format(&arena, "%s at sizes %d, %d, %d on input %d", difference, sizes[0],
                               sizes[1], sizes[2], code));
  }
  tp_arena_release(&arena);
}

static void check_proof(subject *pair) {
  for (size_t i = 0; i < pair->twins.argument_count; i++) {
    const gen_type *type = &pair->twins.arguments[i];
    for (int dim = 0; dim < type->rank; dim++) {
      int at = 0;
      while (at < pair->class_count && pair->nominal[at] != type->dims[dim].size) at++;
      if (type->dims[dim].is_dynamic && at == pair->class_count && at < SIZE_CLASSES)
        pair->nominal[pair->class_count++] = type->dims[dim].size;
    }
  }
  check_proof_at(pair, pair->nominal);
  int64_t index[SIZE_CLASSES] = {0};
  const int64_t bounds[SIZE_CLASSES] = {LARGEST_SIZE + 1, LARGEST_SIZE + 1, LARGEST_SIZE + 1};
  for (bool has_more = pair->class_count; has_more;
       has_more = tp_next_index(index, bounds, (size_t)pair->class_count))
    check_proof_at(pair, (const int[]){(int)index[0], (int)index[1], (int)index[2]});
}

/* In tp_verify() the trials come first, and would hide a rule that proves too much. */
static void check_prover_alone(subject *pair, const tp_report *refutation) {
  tp_report *report = soundness_verify(&pair->files, TP_VERIFY_PROVER_ONLY);
  if (report && tp_report_verdict(report) == TP_PROVED) {
    check_proof(pair);
    if (!tp_report_assumption(report, 0))
      soundness_fail(&pair->files, "a refuted pair has an exact proof",
                     tp_report_details(refutation));
  }
  tp_report_destroy(report);
}

static tp_verdict check_verdicts(subject *pair) {
  tp_report *report = soundness_verify(&pair->files, 0);
  const tp_verdict verdict = report ? tp_report_verdict(report) : TP_BAD_INPUT;
  if (verdict == TP_PROVED) check_proof(pair);
  if (verdict == TP_REFUTED) replay(pair, report);
  if (verdict == TP_REFUTED) check_prover_alone(pair, report);
  tp_report_destroy(report);
  return verdict;
}

tp_verdict soundness_check_twins(const uint8_t *data, size_t size) {
  /* The input is added to a random plan, so that a short one is not a dull one. */
  gen_plan plan;
  uint64_t seed = 0;
  for (size_t i = 0; i < size && i < sizeof seed; i++) seed = seed << 8 | data[i];
  gen_random_plan(seed, 0, &plan);
  for (size_t i = sizeof seed; i < size && i - sizeof seed < sizeof plan; i++)
    ((uint8_t *)&plan)[i - sizeof seed] ^= data[i];

  subject pair = {0};
  if (tp_context_create(&pair.files.ctx) != TP_OK) abort();
  tp_arena arena = {.ctx = pair.files.ctx};
  pair.twins = gen_write_twins(&arena, &plan);
  pair.files.texts[TP_BEFORE] = pair.twins.before;
  pair.files.texts[TP_AFTER] = pair.twins.after;
  const bool is_usable = soundness_parse(&pair.files) && pair.twins.argument_count <= MAX_ARGUMENTS;
  const tp_verdict verdict = is_usable ? check_verdicts(&pair) : TP_BAD_INPUT;
  tp_arena_release(&arena);
  soundness_release(&pair.files);
  return verdict;
}
