#include "harness/outcome.h"

#include "mlir/syntax/module.h"
#include "verify/tiles.h"

#include <math.h>
#include <string.h>

outcome tp_outcome_of(tp_verdict verdict, const char *message) {
  return (outcome){.verdict = verdict, .message = message, .details = ""};
}

outcome tp_outcome_of_process(const process_result *result) {
  if (result->ending == PROCESS_CRASHED) return tp_outcome_of(TP_COMPILER_CRASH, result->summary);
  if (result->ending == PROCESS_HUNG) return tp_outcome_of(TP_COMPILER_HANG, result->summary);
  return tp_outcome_of(TP_REJECTED, result->summary);
}

bool tp_is_worse(tp_verdict a, tp_verdict than) {
  return tp_verdict_worse(than, a) != than;
}

bool tp_is_finding(tp_verdict verdict) {
  return tp_verdict_status(verdict) == TP_REFUTED;
}

bool tp_is_open(tp_verdict verdict) {
  return verdict == TP_TESTED || verdict == TP_NOT_MODELLED || verdict == TP_UNDECIDED;
}

tp_verdict tp_verdict_named(const char *name) {
  tp_verdict verdict;
  return tp_verdict_from_name(name, &verdict) ? verdict : TP_BAD_INPUT;
}

const char *tp_file_text_of(const tp_func *func) {
  return func->text.source->text;
}

/* A type without its parameters, or the first word of the form dialect.op, or NULL. */
static const char *op_named_in(tp_arena *arena, const char *message) {
  if (tp_starts_with(message, "the type ") && strchr(message, '<'))
    return tp_format(arena, "%.*s<...>", (int)strcspn(message, "<"), message);
  for (const char *at = message; *at; at++) {
    const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    const char *dot = memchr(at, '.', length);
    if (dot && dot > at && dot < at + length - 1 && *at >= 'a')
      return tp_strndup(arena, at, length);
    at += length ? length - 1 : 0;
  }
  return NULL;
}

/* The compiler has accepted its input and verified its output. So what tileproof takes for
 * malformed is its own limit, unless the complaint is about a whole @function of the input,
 * as when that is never defined. */
static outcome outcome_of_failure(tp_arena *arena, tp_status status, bool is_in_input) {
  tp_check_cancelled(arena->ctx);
  const tp_diagnostic *failure = tp_context_diagnostic(arena->ctx);
  outcome result = tp_outcome_of(TP_NOT_MODELLED, tp_strdup(arena, tp_diagnostic_message(failure)));
  result.is_in_input = is_in_input;
  if (status == TP_UNSUPPORTED) result.op = op_named_in(arena, result.message);
  if (status == TP_NO_MEMORY || status == TP_TIMED_OUT) result.verdict = TP_UNDECIDED;
  if (status == TP_INVALID_INPUT && is_in_input && *result.message == '@')
    result.verdict = TP_BAD_INPUT;
  else
    result.is_unreadable = status == TP_INVALID_INPUT;
  if (tp_diagnostic_line(failure))
    result.details = tp_format(arena, "  in the compiler's %s:\n%s",
                               is_in_input ? "input" : "output", tp_diagnostic_excerpt(failure));
  return result;
}

const tp_module *tp_read_side(tp_module_set *set, tp_side side, const char *text,
                              outcome *out_failure) {
  const tp_module *module;
  const char *name = side == TP_BEFORE ? "input" : "output";
  const tp_status status = tp_module_set_add(set, name, text, &module);
  if (status != TP_OK) *out_failure = outcome_of_failure(set->arena, status, side == TP_BEFORE);
  return module;
}

static json_t *nested_list(const tp_array *array, size_t dim, size_t *position) {
  const tp_dtype type = tp_array_dtype(array);
  if (dim == tp_array_rank(array)) {
    const tp_number number = tp_load(type, tp_array_data(array), (*position)++);
    if (type == TP_I1) return json_boolean(number.integer);
    if (!tp_is_float(type)) return json_integer(number.integer);
    return isfinite(number.real) ? json_real(number.real) : json_null();
  }
  json_t *list = json_array();
  for (int64_t i = 0; i < tp_array_shape(array)[dim]; i++)
    json_array_append_new(list, nested_list(array, dim + 1, position));
  return list;
}

static const char *inputs_text(tp_arena *arena, const tp_report *report) {
  enum { MAX_ELEMENTS = 4096 };
  json_t *inputs = json_array();
  size_t done = 0;
  for (tp_array *array; done < tp_report_input_count(report); done++) {
    size_t rank, position = 0;
    const int64_t *shape = tp_report_input_shape(report, done, &rank);
    double count = 1;
    for (size_t i = 0; i < rank; i++) count *= fmax((double)shape[i], 1);
    if (count > MAX_ELEMENTS || tp_report_input(arena->ctx, report, done, &array) != TP_OK) break;
    json_array_append_new(inputs, nested_list(array, 0, &position));
    tp_array_destroy(array);
  }
  const char *text = done == tp_report_input_count(report) ? tp_json_dump(arena, inputs, 0) : NULL;
  json_decref(inputs);
  return text;
}

static outcome outcome_of_report(tp_arena *arena, const tp_report *report) {
  outcome result =
      tp_outcome_of(tp_report_verdict(report),
                    tp_strdup(arena, tp_diagnostic_message(tp_report_summary(report))));
  if (result.verdict == TP_REFUTED) {
    result.details = tp_strdup(arena, tp_report_details(report));
    result.inputs = inputs_text(arena, report);
  }
  return result;
}

/* The function as the terms have it: itself, or a copy in a module that `set` holds. */
static const tp_func *adapted(tp_module_set *set, const tp_func *func, const judging *terms,
                              tp_dtype precision) {
  if (!precision && !terms->zeroes_empty) return func;
  const tp_source *source = func->text.source;
  const tp_module *copy;
  tp_propagate(set->arena->ctx, tp_module_set_add(set, source->name, source->text, &copy));
  if (precision) tp_narrow_module((tp_module *)copy, precision);
  for (size_t i = 0; i < copy->funcs.count; i++)
    copy->funcs.items[i]->zeroes_empty = terms->zeroes_empty;
  return tp_module_counterpart(copy, func);
}

typedef struct {
  tp_module_set copies;
  const tp_func *before, *after;
  const judging *terms;
  tp_report *report;
  outcome result;
} comparison;

static void compare(void *argument) {
  comparison *c = argument;
  tp_arena *arena = c->copies.arena;
  const tp_dtype precision = tp_choose_precision(&c->terms->precisions, c->after);
  tp_func before = *adapted(&c->copies, c->before, c->terms, precision);
  const tp_func *after = adapted(&c->copies, c->after, c->terms, precision);
  before.conditions = c->terms->assumptions.items;
  before.condition_count = c->terms->assumptions.count;
  const tp_status status = tp_verify(arena->ctx, &before, after, c->terms->options, &c->report);
  const bool is_in_input = strcmp(arena->ctx->file, before.text.source->name) == 0;
  c->result = status == TP_OK ? outcome_of_report(arena, c->report)
                              : outcome_of_failure(arena, status, is_in_input);
  if (status != TP_OK) return;
  const tp_tile_comparison tiles = tp_compare_tiles(arena, c->before, c->after);
  c->result.details = tp_format(arena, "%s%s", c->result.details, tiles.details);
  c->result.tiles = tiles.summary;
  if (precision)
    c->result.message = tp_format(arena, "%s, with both sides taken at %s", c->result.message,
                                  tp_dtype_name(precision));
}

static outcome compare_on(tp_arena *arena, const tp_func *before, const tp_func *after,
                          const judging *terms) {
  comparison c = {{.arena = arena}, before, after, .terms = terms};
  const tp_status status = tp_protect(arena->ctx, compare, &c);
  tp_report_destroy(c.report);
  tp_module_set_release(&c.copies);
  tp_propagate(arena->ctx, status);
  return c.result;
}

/* Zeros are one thing that uninitialised memory may hold, and a pass need not keep it. So they are
 * tried only where there is otherwise nothing to compare, and can prove but not refute. */
outcome tp_outcome_compare(tp_arena *arena, const tp_func *before, const tp_func *after,
                           const judging *terms) {
  judging as_written = *terms;
  as_written.zeroes_empty = false;
  outcome found = compare_on(arena, before, after, &as_written);
  const bool may_be_vacuous = found.verdict == TP_BAD_INPUT || found.verdict == TP_UNDECIDED;
  if (!may_be_vacuous || !terms->zeroes_empty) return found;
  outcome zeroed = compare_on(arena, before, after, terms);
  zeroed.message = tp_format(arena, "%s, with empty tensors taken as zeros", zeroed.message);
  if (zeroed.verdict == TP_PROVED) return zeroed;
  if (zeroed.verdict == TP_REFUTED)
    found.details =
        tp_format(arena, "%s  note    %s\n%s", found.details, zeroed.message, zeroed.details);
  return found;
}
