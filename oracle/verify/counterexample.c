/* A finding as the user reads it. */
#include "core/print.h"
#include "eval/requirements.h"
#include "verify/layer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED = 12, MAX_FORMULA = 360, FORMULA_STEPS = 500000 };

static int by_position(const void *a, const void *b) {
  const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
  return (x > y) - (x < y);
}

/* Without the chosen elements that equal the background. */
static tp_input copy_input(tp_arena *storage, const tp_input *input) {
  tp_input copy = *input;
  int64_t count;
  if (input->elements && tp_count_elements(input->shape, input->rank, &count))
    copy.elements = tp_memdup(storage, input->elements, (size_t)count, tp_dtype_size(input->type));
  copy.chosen = (tp_table){0};
  copy.chosen_positions.items = NULL;
  copy.chosen_positions.count = copy.chosen_positions.capacity = 0;
  for (size_t i = 0; i < input->chosen_positions.count; i++) {
    const int64_t position = input->chosen_positions.items[i];
    const tp_number value = tp_input_element(input, position);
    if (value.integer != tp_input_element(&copy, position).integer)
      tp_input_choose(storage, &copy, position, value);
  }
  if (copy.chosen_positions.count)
    qsort(copy.chosen_positions.items, copy.chosen_positions.count, sizeof(int64_t), by_position);
  return copy;
}

static void append_number(tp_text *text, tp_dtype type, tp_number number) {
  char digits[TP_NUMBER_TEXT_SIZE];
  tp_number_text(type, number, digits);
  tp_append(text, "%s", digits);
}

static void append_element(tp_text *text, const char *name, const tp_input *input,
                           int64_t position) {
  int64_t index[TP_MAX_RANK], rest = position;
  for (size_t i = input->rank; i-- > 0; rest /= input->shape[i]) index[i] = rest % input->shape[i];
  tp_append(text, "%s", name);
  if (input->rank) tp_append_list(text, index, input->rank);
  tp_append(text, " = ");
  append_number(text, input->type, tp_input_element(input, position));
  tp_append(text, ", ");
}

static void append_sizes(tp_text *text, const tp_report *report, const tp_function *before) {
  size_t listed = 0;
  for (size_t i = 0; i < report->input_count; i++) {
    const tp_tensor *argument = before->arguments.items[i];
    bool is_dynamic = false;
    for (size_t dim = 0; dim < argument->rank; dim++)
      is_dynamic |= !tp_is_constant(argument->shape[dim]);
    if (!is_dynamic) continue;
    tp_append(text, "%s%s is ", listed++ ? ", " : "  sizes   ", report->input_names[i]);
    tp_append_list(text, report->inputs[i].shape, argument->rank);
  }
  if (listed) tp_append(text, "\n");
}

static void append_inputs(tp_text *text, const tp_report *report) {
  if (report->input_count == 0) return;
  size_t count = 0;
  tp_append(text, "  inputs  ");
  for (size_t i = 0; i < report->input_count; i++)
    for (size_t k = 0; k < report->inputs[i].chosen_positions.count; k++)
      if (count++ < MAX_LISTED)
        append_element(text, report->input_names[i], &report->inputs[i],
                       report->inputs[i].chosen_positions.items[k]);
  if (count > MAX_LISTED) tp_append(text, "%zu more, ", count - MAX_LISTED);
  bool is_uniform = report->inputs[0].pattern <= TP_PATTERN_ONES;
  for (size_t i = 0; i < report->input_count; i++) {
    if (!report->inputs[i].elements) continue;
    tp_append(text, "%s as given, ", report->input_names[i]);
    count++;
  }
  for (size_t i = 0; i < report->input_count; i++)
    is_uniform &= report->inputs[i].pattern == report->inputs[0].pattern &&
                  tp_input_is_plain(&report->inputs[i]);
  tp_append(text, "all %s%s\n", count ? "else " : "",
            !is_uniform                                    ? "generated from the seed"
            : report->inputs[0].pattern == TP_PATTERN_ONES ? "1"
                                                           : "0");
}

typedef struct {
  tp_tester *tester;
  const tp_tensor *result;
  tp_text text;
} formula;

static const tp_expr *visit_sizes(tp_rewriter *rewriter, const tp_expr *expr) {
  const tp_input *inputs = rewriter->user;
  if (expr->kind == TP_EXPR_SIZE)
    return tp_index(rewriter->core, inputs[expr->tensor->position].shape[expr->number.integer]);
  if (expr->kind == TP_EXPR_READ && expr->tensor->kind == TP_TENSOR_ARGUMENT &&
      expr->type == TP_INDEX && expr->arg_count == 0)
    return tp_index(rewriter->core, tp_input_element(&inputs[expr->tensor->position], 0).integer);
  if (expr->kind != TP_EXPR_REDUCE) return NULL;
  /* A new variable has the bounds of the extent as it is now known, which decides guards. */
  const tp_expr *extent = tp_rewrite(rewriter, expr->args[1]),
                *variable = tp_variable(rewriter->core, extent);
  const tp_expr *body = tp_substitute(rewriter->core, expr->args[2], &expr->args[0], &variable, 1);
  return tp_reduce(rewriter->core, expr->op, variable, extent, tp_rewrite(rewriter, body));
}

static void write_formula(void *argument) {
  formula *f = argument;
  tp_core *core = f->tester->core;
  const tp_counterexample *finding = &f->tester->finding;
  const tp_expr *index[TP_MAX_RANK];
  for (size_t i = 0; i < f->result->rank; i++) index[i] = tp_index(core, finding->site.index[i]);
  const tp_expr *expanded = tp_expand(f->tester->prover, tp_read(core, f->result, index));
  expanded = tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_sizes, .user = finding->inputs},
                        expanded);
  if (expanded->kind == TP_EXPR_UNDEFINED || tp_is_constant(expanded)) return;
  tp_append(&f->text, " = ");
  tp_print_expr(&f->text, expanded, MAX_FORMULA);
}

/* What one side computes at the element, or "" if that takes too long to work out. */
static const char *formula_of(tp_tester *tester, const tp_tensor *result, double deadline) {
  tp_core *core = tester->core;
  formula f = {tester, result, {.arena = core->arena}};
  tp_forget_expansions(tester->prover);
  core->deadline = deadline;
  core->step_limit = core->steps + FORMULA_STEPS;
  const tp_status status = tp_protect(core->ctx, write_formula, &f);
  core->deadline = INFINITY;
  core->step_limit = INT64_MAX;
  if (status == TP_NO_MEMORY) tp_propagate(core->ctx, status);
  return status == TP_OK ? tp_text_string(&f.text) : "";
}

/* As `tileproof run` would give it. */
static const char *value_of(tp_arena *storage, tp_tester *tester, tp_side side) {
  const tp_counterexample *finding = &tester->finding;
  const tp_tensor *result = tester->sides[side]->results.items[finding->site.result];
  tp_evaluator *evaluator = &tester->evaluators[side];
  tp_text text = {.arena = storage};
  int64_t shape[TP_MAX_RANK];
  if (finding->whole) return tp_strdup(storage, finding->whole->values[side]);
  if (finding->fault == TP_FAULT_SHAPE && tp_evaluate_shape(evaluator, result, shape)) {
    tp_append_list(&text, shape, result->rank);
    return tp_text_string(&text);
  }
  const tp_value value = tp_evaluate_element(evaluator, result, finding->site.index);
  if (value.state) return "undefined";
  append_number(&text, result->type, value.number);
  return tp_text_string(&text);
}

static void append_measure(tp_text *text, const tp_whole_evidence *whole) {
  if (!whole || !whole->wrong_count) return;
  tp_append(text, "  extent  %" PRIu64 " of %" PRIu64 " elements differ", whole->wrong_count,
            whole->element_count);
  if (whole->gap > 0)
    tp_append(text, "; this one by %.2g, where order and precision explain %.2g", whole->gap,
              whole->noise);
  tp_append(text, "\n");
}

/* A user whose indices stay small may want to know that this is all that is wrong. */
static void append_large_index(tp_text *text, const tp_report *report) {
  for (size_t i = 0; i < report->input_count; i++) {
    const tp_input *input = &report->inputs[i];
    if (input->type != TP_INDEX || input->rank) continue;
    const int64_t value = tp_input_element(input, 0).integer;
    if (value >= -TP_MAX_ELEMENTS && value <= TP_MAX_ELEMENTS) continue;
    tp_append(text, "  note    this needs %s beyond 2^48, the size of no tensor\n",
              report->input_names[i]);
    return;
  }
}

static void append_values(tp_text *text, const tp_conclusion *c) {
  tp_report *report = c->report;
  tp_tester *tester = c->tester;
  const bool has_formulas = !c->parting && !tester->finding.whole;
  const tp_function *before = tester->sides[TP_BEFORE];
  const bool is_element = report->fault != TP_FAULT_SHAPE;
  report->result = tester->finding.site.result;
  report->element_rank = is_element ? before->results.items[report->result]->rank : 0;
  memcpy(report->element, tester->finding.site.index, sizeof report->element);
  const char *buffer = before->result_names.items[report->result];
  tp_append(text, "  %s%s", is_element ? "" : "shape of ", buffer ? buffer : "result");
  if (before->results.count > 1 && !buffer) tp_append(text, "#%zu", report->result);
  if (report->element_rank) tp_append_list(text, report->element, report->element_rank);
  tp_append(text, buffer ? " on return\n" : "\n");
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++)
    report->values[side] = value_of(text->arena, tester, side);
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++)
    tp_append(
        text, "    %-8s%s%s\n", side == TP_BEFORE ? "before" : "after", report->values[side],
        is_element && has_formulas
            ? formula_of(tester, tester->sides[side]->results.items[report->result], c->deadline)
            : "");
}

static const char *summary_of(tp_arena *storage, tp_tester *tester) {
  const tp_counterexample *finding = &tester->finding;
  const char *name = tester->sides[TP_AFTER]->name;
  static const char *const faults[] = {[TP_FAULT_VALUE] = "a different value",
                                       [TP_FAULT_SHAPE] = "a different shape",
                                       [TP_FAULT_UNDEFINED_VALUE] = "an undefined value"};
  if (finding->fault != TP_FAULT_UNDEFINED_BEHAVIOUR) {
    const char *buffer = tester->sides[TP_BEFORE]->result_names.items[finding->site.result];
    return buffer ? tp_format(storage, "@%s leaves %s in %s", name, faults[finding->fault], buffer)
                  : tp_format(storage, "@%s returns %s", name, faults[finding->fault]);
  }
  if (finding->whole)
    return tp_format(storage, "@%s has undefined behaviour: %s", name, finding->whole->violation);
  tp_bind_point(&tester->evaluators[TP_AFTER], &finding->site);
  return tp_format(storage, "@%s has undefined behaviour: %s", name,
                   tp_describe_violation(&tester->evaluators[TP_AFTER], finding->site.requirement));
}

static tp_loc place_of_fault(const tp_tester *tester) {
  const tp_site *site = &tester->finding.site;
  return site->requirement ? site->requirement->loc
                           : tester->sides[TP_AFTER]->result_locs.items[site->result];
}

void tp_report_finding(const tp_conclusion *c) {
  tp_report *report = c->report;
  tp_arena *storage = c->storage;
  tp_tester *tester = c->tester;
  const tp_counterexample *finding = &tester->finding;
  const tp_function *before = tester->sides[TP_BEFORE];
  report->verdict = TP_REFUTED;
  report->fault = finding->fault;
  report->input_count = before->arguments.count;
  report->inputs = TP_NEW_ARRAY(storage, tp_input, report->input_count);
  report->input_names = TP_NEW_ARRAY(storage, const char *, report->input_count);
  for (size_t i = 0; i < report->input_count; i++) {
    const char *name = before->arguments.items[i]->name;
    report->inputs[i] = copy_input(storage, &finding->inputs[i]);
    report->input_names[i] =
        tp_format(storage, "%s%s", name[0] == '%' || name[0] == '@' ? "" : "%", name);
  }
  for (size_t side = 0; side < 2; side++) {
    tester->evaluators[side].arithmetic = (tp_arithmetic){.executes = true};
    tester->evaluators[side].latitude = NULL;
    tester->evaluators[side].inputs = finding->inputs;
    tp_evaluator_restart(&tester->evaluators[side], INT64_MAX);
  }
  const tp_loc loc = c->parting ? tp_loc_of_parting(c, TP_AFTER) : place_of_fault(tester);
  report->summary = tp_diagnostic_create(storage, loc, summary_of(storage, tester));
  tp_text details = {.arena = storage};
  if (c->parting) tp_append_parting(&details, c);
  append_sizes(&details, report, before);
  append_inputs(&details, report);
  append_large_index(&details, report);
  if (!finding->site.requirement) append_values(&details, c);
  append_measure(&details, finding->whole);
  report->details = tp_text_string(&details);
}
