/* Most differences show in f64 as well, where order and precision play no part. One that shows only
 * in the functions' own types counts if `after` uses a narrower format, or gives no number. */
#include "refute/replay.h"

#include "base/text.h"
#include "eval/requirements.h"
#include "eval/whole/yardstick.h"
#include "refute/search.h"

/* With fewer elements than this, the noise may be small by chance. */
enum { FEW_ELEMENTS = 64, ROUNDS = 3 };

/* The hostile rounds. Rows are masked whole with the lowest number. */
enum { LEFT_PADDING, WHOLE_ROWS, LARGE_DATA, NAN_COLUMN, HOSTILE_ROUNDS };

typedef struct replay replay;

typedef struct {
  replay *owner;
  tp_side side;
} observer;

struct replay {
  const tp_sizes *sizes;
  tp_tester *tester;
  int64_t steps;
  uint64_t round;
  bool is_hostile;
  tp_input *inputs;
  tp_yardstick sides[2];
  observer observers[2];
  tp_pass pass, traced_pass; /* The first is in progress. */
  unsigned passes_done;
  tp_trace *traces;
  tp_outcome outcome;
  tp_counterexample found;
};

static void observe(void *user, const tp_tensor *tensor, const tp_stored *stored, size_t done,
                    size_t total) {
  enum { MOST_PASSES = 5 };
  const observer *own = user;
  replay *r = own->owner;
  const tp_tester *tester = r->tester;
  if (r->pass == r->traced_pass &&
      !tp_trace_repeat(&r->traces[own->side], tester->core->arena, &r->traces[!own->side], tensor))
    tp_trace_add(&r->traces[own->side], tester->core->arena, tensor, stored);
  if (tester->on_progress)
    tester->on_progress(tester->user, (r->passes_done + (double)done / (double)total) / MOST_PASSES,
                        own->side == TP_BEFORE ? "evaluating before" : "evaluating after");
}

static tp_whole_outcome execute(replay *r, tp_side side, tp_pass pass) {
  const bool is_new = !r->sides[side].passes[pass].function;
  r->pass = pass;
  const tp_whole_outcome outcome = tp_yardstick_pass(&r->sides[side], pass);
  r->passes_done += is_new;
  return outcome;
}

/* Data is the first argument, and what is neither a weight nor a number for each channel. */
static void make_hostile(const replay *r, const tp_argument_role *role, tp_input *input) {
  const tp_float_format *format = tp_float_format_of(input->type);
  const bool is_first = input == r->inputs;
  const bool is_data = format && input->rank > 1 && (is_first || role->fan_in == 0);
  const bool is_mask =
      format ? is_data && role->is_score : input->rank && input->pattern == TP_PATTERN_ONES;
  const bool is_finite = r->tester->has_finite_inputs;
  if (r->round == LARGE_DATA && is_data) input->scale *= 0x1p10;
  if (r->round == NAN_COLUMN && is_data && !is_finite && (is_first || !is_mask))
    input->overlay =
        (tp_overlay){.count = 1, .values = {{.real = NAN}}, .dim = input->rank - 1, .end = 1};
  if (r->round > WHOLE_ROWS || !is_mask) return;
  const int64_t length = input->shape[input->rank - 1];
  input->overlay =
      (tp_overlay){.count = 1, .dim = input->rank - 1, .end = length - (r->round == LEFT_PADDING)};
  if (format)
    input->overlay.values[0].real = tp_float_round(
        input->type, r->round == WHOLE_ROWS || is_finite ? -format->largest : -INFINITY);
}

static void fill(replay *r, tp_input *inputs) {
  const tp_tester *tester = r->tester;
  r->inputs = inputs;
  tp_apply_style(tester, inputs, (tp_input_style){.natural_gain = r->round == 1 ? 1.5 : 1},
                 r->round);
  if (r->round < ROUNDS - 1 && !r->is_hostile) tp_use_samples(tester, inputs);
  for (size_t i = 0; r->is_hostile && i < tester->sides[TP_BEFORE]->arguments.count; i++)
    make_hostile(r, &tester->survey.roles[i], &inputs[i]);
}

static void start(replay *r) {
  const tp_tester *tester = r->tester;
  r->passes_done = 0;
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    tp_yardstick_release(&r->sides[side]);
    r->observers[side] = (observer){r, side};
    r->traces[side] = (tp_trace){0};
    r->sides[side] = (tp_yardstick){.model = {.function = tester->sides[side],
                                              .inputs = r->inputs,
                                              .steps = r->steps,
                                              .on_tensor = observe,
                                              .user = &r->observers[side]}};
  }
}

static tp_whole_evidence *differ(replay *r, tp_fault fault, tp_site site) {
  tp_whole_evidence *evidence = TP_NEW(r->tester->core->arena, tp_whole_evidence);
  r->found = (tp_counterexample){fault, r->inputs, site, evidence};
  r->outcome = TP_DIFFERED;
  return evidence;
}

static const tp_stored *result_of(const replay *r, tp_side side, size_t result) {
  return r->sides[side].passes[TP_PASS_OWN].results[result];
}

static tp_dtype type_of(const replay *r, size_t result) {
  return r->tester->sides[TP_BEFORE]->results.items[result]->type;
}

static bool have_same_shape(const tp_stored *a, const tp_stored *b) {
  return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

static void report_shapes(replay *r, size_t result) {
  tp_whole_evidence *evidence = differ(r, TP_FAULT_SHAPE, (tp_site){.result = result});
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    tp_text text = {.arena = r->tester->core->arena};
    tp_append_list(&text, result_of(r, side, result)->shape, result_of(r, side, result)->rank);
    evidence->values[side] = tp_text_string(&text);
  }
}

static tp_whole_evidence *report_element(replay *r, size_t result, size_t position) {
  const tp_stored *stored = result_of(r, TP_AFTER, result);
  tp_site site = {.result = result};
  for (size_t d = stored->rank, rest = position; d-- > 0; rest /= (size_t)stored->shape[d])
    site.index[d] = (int64_t)(rest % (size_t)stored->shape[d]);
  const bool is_undefined = tp_stored_value(stored, position).state;
  tp_whole_evidence *evidence =
      differ(r, is_undefined ? TP_FAULT_UNDEFINED_VALUE : TP_FAULT_VALUE, site);
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    const tp_value value = tp_stored_value(result_of(r, side, result), position);
    char digits[TP_NUMBER_TEXT_SIZE];
    tp_number_text(type_of(r, result), value.number, digits);
    evidence->values[side] = value.state ? "undefined" : tp_strdup(r->tester->core->arena, digits);
  }
  evidence->element_count = stored->count;
  return evidence;
}

static bool is_unjudged(const replay *r, size_t result, size_t position) {
  return tp_stored_value(result_of(r, TP_AFTER, result), position).state == TP_VALUE_UNKNOWN;
}

/* 0 where `before` is undefined or a value is unknown, and infinite where `after` alone is
 * undefined. */
static double gap_at(const replay *r, tp_pass pass, size_t result, size_t position) {
  const tp_value old = tp_pass_value(&r->sides[TP_BEFORE], pass, result, position);
  const tp_value new = tp_pass_value(&r->sides[TP_AFTER], pass, result, position);
  if (old.state || new.state) return old.state || new.state == TP_VALUE_UNKNOWN ? 0 : INFINITY;
  /* A NaN may stand for an infinity that a mask caused. */
  const bool are_floats = r->is_hostile && tp_is_float(type_of(r, result));
  if (are_floats && !isfinite(old.number.real) && !isfinite(new.number.real)) return 0;
  return tp_gap(type_of(r, result), old.number, new.number);
}

static bool is_wrong(const replay *r, size_t result, size_t position, double noise) {
  const tp_survey *survey = &r->tester->survey;
  const double gap = gap_at(r, TP_PASS_OWN, result, position);
  const double limit = TP_NOISE_MARGIN * noise;
  if (survey->carries_bits_in_floats && !tp_is_float(type_of(r, result))) return false;
  /* On hostile inputs a few roundings may grow into any finite gap. */
  if (r->is_hostile) return isinf(gap) && isfinite(noise) && !survey->latitude.regroups;
  if (gap_at(r, TP_PASS_WIDE, result, position) > limit) return gap > limit / 2;
  if (!tp_is_float(type_of(r, result)) || survey->latitude.regroups) return false;
  return gap > 4 * limit && (survey->is_after_narrower || (isinf(gap) && noise > 0));
}

/* An approximation that `afn` allows is noise that no pass shows. */
static double noise_at(const replay *r, size_t result, size_t position) {
  const double noise = tp_noise_at(&r->sides[TP_BEFORE], result, position);
  return r->tester->survey.latitude.approximates ? noise * 0x1p12 : noise;
}

static void compare_result(replay *r, size_t result, tp_reach *reach) {
  const tp_stored *old = result_of(r, TP_BEFORE, result);
  const bool is_float = tp_is_float(type_of(r, result));
  size_t wrong = 0, worst = 0, reached = 0;
  double worst_gap = -1, largest = 0;
  for (size_t at = 0; is_float && at < old->count; at++) {
    const double magnitude = fabs(tp_stored_value(old, at).number.real);
    if (isfinite(magnitude) && magnitude > largest) largest = magnitude;
  }
  for (size_t at = 0; at < old->count; at++) {
    const double noise = noise_at(r, result, at), gap = gap_at(r, TP_PASS_OWN, result, at);
    const tp_value value = tp_stored_value(old, at);
    const bool is_nan = is_float && isnan(value.number.real);
    if (is_unjudged(r, result, at)) continue;
    reached += value.state || (!is_nan && TP_NOISE_MARGIN * noise <= largest / 4);
    if (gap == 0 || !is_wrong(r, result, at, noise)) continue;
    wrong++;
    if (gap > worst_gap) worst_gap = gap, worst = at;
  }
  tp_extend_reach(reach, reached, old->count);
  if (!wrong || r->outcome == TP_DIFFERED) return;
  tp_whole_evidence *evidence = report_element(r, result, worst);
  evidence->wrong_count = wrong;
  if (isfinite(worst_gap)) evidence->gap = worst_gap, evidence->noise = noise_at(r, result, worst);
}

/* Executions that agree to the bit need no measure. A NaN shows nothing. */
static bool are_identical(const replay *r, tp_reach *reach) {
  for (size_t result = 0; result < r->tester->sides[TP_BEFORE]->results.count; result++) {
    const tp_stored *old = result_of(r, TP_BEFORE, result);
    size_t reached = 0;
    for (size_t at = 0; at < old->count; at++) {
      if (gap_at(r, TP_PASS_OWN, result, at) > 0) return false;
      const tp_value value = tp_stored_value(old, at);
      r->tester->has_met_defined |= !value.state;
      if (is_unjudged(r, result, at)) continue;
      reached += value.state || !tp_is_float(type_of(r, result)) || !isnan(value.number.real);
    }
    tp_extend_reach(reach, reached, old->count);
  }
  return true;
}

static bool loses_a_number(const replay *r) {
  for (size_t result = 0; result < r->tester->sides[TP_BEFORE]->results.count; result++)
    for (size_t at = 0;
         tp_is_float(type_of(r, result)) && at < result_of(r, TP_BEFORE, result)->count; at++)
      if (isinf(gap_at(r, TP_PASS_OWN, result, at))) return true;
  return false;
}

static void compare_results(replay *r) {
  tp_tester *tester = r->tester;
  const size_t count = tester->sides[TP_BEFORE]->results.count;
  for (size_t result = 0; result < count; result++) {
    if (have_same_shape(result_of(r, TP_BEFORE, result), result_of(r, TP_AFTER, result))) continue;
    report_shapes(r, result);
    return;
  }
  if (r->is_hostile && !loses_a_number(r)) return;
  tp_reach reach = {0};
  if (!are_identical(r, &reach)) {
    tester->has_met_defined = true;
    if (execute(r, TP_BEFORE, TP_PASS_WIDE) || execute(r, TP_AFTER, TP_PASS_WIDE) ||
        execute(r, TP_BEFORE, TP_PASS_REORDERED) || !tp_measure_noise(&r->sides[TP_BEFORE]))
      return;
    for (size_t result = 0; result < count; result++)
      if (!have_same_shape(result_of(r, TP_AFTER, result),
                           r->sides[TP_AFTER].passes[TP_PASS_WIDE].results[result]))
        return;
    reach = (tp_reach){0};
    for (size_t result = 0; result < count; result++) compare_result(r, result, &reach);
  }
  tester->trial_count++;
  tester->element_count += reach.total;
  if (r->outcome == TP_DIFFERED) return;
  r->outcome = TP_AGREED;
  tp_keep_best_reach(tester, reach);
}

/* A leading dimension is often a batch, which adds cost and shows little. */
static int64_t *sizes_for(const replay *r) {
  static const int64_t leading[ROUNDS] = {2, 17, 3}, others[ROUNDS] = {9, 19, 5};
  const tp_sizes *sizes = r->sizes;
  const uint64_t round = r->is_hostile ? 0 : r->round;
  int64_t *values = TP_NEW_ARRAY(r->tester->core->arena, int64_t, sizes->group_count);
  for (size_t i = 0; i < sizes->members.count; i++) {
    const tp_expr *member = sizes->members.items[i];
    const bool is_leading = member->number.integer == 0 && member->tensor->rank != 1;
    int64_t *value = &values[sizes->groups[i]];
    const int64_t size =
        is_leading ? leading[round] : others[round] + 2 * (member->number.integer % 3);
    if (size > *value) *value = size;
  }
  return values;
}

static bool execute_before(replay *r) {
  tp_tester *tester = r->tester;
  int64_t *values = sizes_for(r);
  tp_input *inputs = tp_inputs_of_sizes(r->sizes, values);
  for (int attempt = 0; inputs && attempt < 2; attempt++) {
    fill(r, inputs);
    start(r);
    const tp_whole_outcome outcome = execute(r, TP_BEFORE, TP_PASS_OWN);
    if (outcome != TP_WHOLE_VIOLATED) return outcome == TP_WHOLE_DONE;
    /* The scalar evaluator finds the point again, for the message. */
    tester->violated_before = r->sides[TP_BEFORE].passes[TP_PASS_OWN].violated;
    const tp_effort glance = {.usual = 1 << 12, .most = 1 << 16};
    const bool is_cheap = tp_replay(tester, inputs, &(tp_site){0}, glance) == TP_EXCLUDED;
    inputs = is_cheap && !attempt ? tp_adjusted_inputs(r->sizes, values) : NULL;
  }
  r->outcome = TP_EXCLUDED;
  return false;
}

static void run_round(void *argument) {
  replay *r = argument;
  r->outcome = TP_UNFINISHED;
  if (!execute_before(r)) return;
  const tp_whole_outcome outcome = execute(r, TP_AFTER, TP_PASS_OWN);
  if (outcome == TP_WHOLE_DONE) compare_results(r);
  if (outcome != TP_WHOLE_VIOLATED) return;
  tp_whole *after = &r->sides[TP_AFTER].passes[TP_PASS_OWN];
  const tp_site site = tp_site_of_violation(&after->evaluator, after->violated);
  differ(r, TP_FAULT_UNDEFINED_BEHAVIOUR, site)->violation =
      tp_describe_violation(&after->evaluator, after->violated);
}

static void protect(replay *r, void (*body)(void *)) {
  tp_context *ctx = r->tester->core->ctx;
  const tp_status status = tp_protect(ctx, body, r);
  tp_yardstick_release(&r->sides[TP_BEFORE]);
  tp_yardstick_release(&r->sides[TP_AFTER]);
  if (status != TP_OK) r->traces[TP_BEFORE] = r->traces[TP_AFTER] = (tp_trace){0};
  tp_propagate(ctx, status);
}

/* If a trial of that one element confirms it, the counterexample can be made small. */
static void adopt(replay *r) {
  const tp_effort effort = {.usual = 1 << 16, .most = 1 << 21};
  if (tp_replay(r->tester, r->inputs, &r->found.site, effort) != TP_DIFFERED)
    r->tester->finding = r->found;
}

void tp_replay_whole(const tp_sizes *sizes, int64_t steps, tp_trace out_traces[2]) {
  replay r = {.sizes = sizes,
              .tester = sizes->tester,
              .steps = steps,
              .traced_pass = TP_PASS_WIDE,
              .traces = out_traces};
  bool has_differed = false;
  for (; r.round < ROUNDS && !r.tester->finding.fault; r.round++) {
    protect(&r, run_round);
    if (r.outcome == TP_UNFINISHED) break;
    /* Costly functions get one round, unless it showed too little. */
    const bool was_costly = r.sides[TP_BEFORE].passes[TP_PASS_OWN].steps < steps - steps / 16;
    if (r.outcome == TP_AGREED && was_costly && r.tester->reach.is_enough) break;
    if (r.outcome != TP_DIFFERED) continue;
    const tp_whole_evidence *evidence = r.found.whole;
    const bool is_sure =
        evidence->element_count >= FEW_ELEMENTS || evidence->gap >= 0x1p12 * evidence->noise;
    if (is_sure || has_differed) adopt(&r);
    has_differed = true;
  }
  if (!r.tester->finding.fault) out_traces[TP_BEFORE] = out_traces[TP_AFTER] = (tp_trace){0};
}

void tp_replay_hostile(const tp_sizes *sizes, int64_t steps) {
  tp_trace traces[2];
  replay r = {.sizes = sizes,
              .tester = sizes->tester,
              .steps = steps,
              .is_hostile = true,
              .traced_pass = TP_PASS_WIDE,
              .traces = traces};
  for (; r.round < HOSTILE_ROUNDS && !r.tester->finding.fault; r.round++) {
    protect(&r, run_round);
    if (r.outcome == TP_DIFFERED) r.tester->finding = r.found;
  }
}

static void trace_both(void *argument) {
  replay *r = argument;
  start(r);
  if (execute(r, TP_BEFORE, r->traced_pass) || execute(r, TP_AFTER, r->traced_pass))
    r->traces[TP_BEFORE] = r->traces[TP_AFTER] = (tp_trace){0};
}

const tp_parting *tp_locate_finding(const tp_sizes *sizes, int64_t steps, tp_trace traces[2]) {
  tp_tester *tester = sizes->tester;
  replay r = {.sizes = sizes,
              .tester = tester,
              .steps = steps,
              .traced_pass = TP_PASS_WIDE,
              .traces = traces};
  if (!traces[TP_AFTER].count) {
    int64_t *values = TP_NEW_ARRAY(tester->core->arena, int64_t, sizes->group_count);
    tp_sizes_of_inputs(sizes, tester->finding.inputs, values);
    fill(&r, tp_inputs_of_sizes(sizes, values));
    protect(&r, trace_both);
  }
  const tp_parting *parting = tp_find_parting(tester->sides, traces);
  if (parting) return parting;
  r.inputs = tester->finding.inputs;
  r.traced_pass = TP_PASS_OWN;
  protect(&r, trace_both);
  return tp_find_parting(tester->sides, traces);
}
