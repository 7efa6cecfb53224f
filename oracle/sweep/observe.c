#include "sweep/observe.h"

#include "base/dtype.h"
#include "sweep/family.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void tp_record_finding(tp_observation *out_seen, tp_finding finding, const char *format, ...) {
  *out_seen = (tp_observation){.finding = finding};
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(out_seen->evidence, sizeof out_seen->evidence, format, arguments);
  va_end(arguments);
}

double tp_round_as_kernel(tp_dtype type, double value, bool truncates) {
  if (!tp_is_float(type)) return value;
  if (!truncates || !isfinite(value) || value == 0) return tp_float_round(type, value);
  const int place = ilogb(value) - tp_float_format_of(type)->precision + 1;
  return ldexp(trunc(ldexp(value, -place)), place);
}

bool tp_is_wrong(const tp_rig *rig, tp_part output, size_t position) {
  const double actual = rig->actual[output][position], expected = rig->expected[output][position];
  if (actual == expected) return false;
  const double radius = rig->radii[output] ? rig->radii[output][position] : 0;
  if (radius == INFINITY || fabs(actual - expected) <= radius) return false;
  /* Compensated summation turns an infinity into NaN. */
  const bool may_be_nan =
      isnan(expected) ||
      (isinf(expected) && rig->problem.terms->family->nan_may_stand_for_infinity);
  return !(may_be_nan && isnan(actual));
}

bool tp_is_untouched(const tp_rig *rig, tp_part output, size_t position) {
  const double actual = rig->actual[output][position],
               before = rig->problem.values[output][position];
  return actual == before || (isnan(actual) && isnan(before));
}

static int significant_bits(double value) {
  if (!isfinite(value) || value == 0) return 0;
  const uint64_t significand = (uint64_t)ldexp(fabs(value), DBL_MANT_DIG - 1 - ilogb(value));
  return DBL_MANT_DIG - __builtin_ctzll(significand);
}

static void draw_map(tp_rig *rig, tp_part output, size_t batch, tp_observation *seen) {
  enum { MAX_HEIGHT = 16, MAX_WIDTH = 64 };
  const size_t *size = rig->problem.grids[output].size;
  const size_t rows = size[TP_ROWS], columns = size[TP_COLUMNS];
  const size_t tall = (rows + MAX_HEIGHT - 1) / MAX_HEIGHT;
  const size_t wide = (columns + MAX_WIDTH - 1) / MAX_WIDTH;
  tp_text text = {.arena = &rig->arena};
  tp_append(&text, "%zu x %zu outputs", rows, columns);
  if (size[TP_BATCHES] > 1) tp_append(&text, " of batch %zu", batch);
  if (tall * wide > 1) tp_append(&text, ", %zu x %zu to a mark", tall, wide);
  tp_append(&text, "; # wrong, %s. right\n", tall * wide > 1 ? "+ partly wrong, " : "");
  for (size_t top = 0; top < rows; top += tall) {
    for (size_t left = 0; left < columns; left += wide) {
      size_t all = 0, wrong = 0;
      for (size_t i = top; i < top + tall && i < rows; i++)
        for (size_t j = left; j < left + wide && j < columns; j++, all++)
          wrong += tp_is_wrong(rig, output, (batch * rows + i) * columns + j);
      tp_append(&text, "%c", wrong == all ? '#' : wrong ? '+' : '.');
    }
    tp_append(&text, "\n");
  }
  (void)snprintf(seen->map, sizeof seen->map, "%s", text.chars);
}

static const char *number_text(tp_rig *rig, tp_part output, double value) {
  const tp_dtype type = rig->problem.grids[output].type;
  char text[TP_NUMBER_TEXT_SIZE];
  if (!tp_is_float(type)) return tp_format(&rig->arena, "%.10g", value);
  tp_number_text(type == TP_F64 ? TP_F64 : TP_F32,
                 (tp_number){.real = type == TP_F64 ? value : (float)value}, text);
  return tp_strdup(&rig->arena, text);
}

static void record_wrong_values(tp_rig *rig, tp_part output, size_t first, tp_observation *seen) {
  const tp_grid *grid = &rig->problem.grids[output];
  const size_t count = tp_grid_count(grid), columns = grid->size[TP_COLUMNS];
  const size_t area = grid->size[TP_ROWS] * columns;
  size_t wrong = 0;
  for (size_t i = first; i < count; i++) wrong += tp_is_wrong(rig, output, i);
  const bool has_radius = rig->radii[output] && rig->radii[output][first] > 0;
  tp_record_finding(
      seen, TP_FINDING_WRONG_VALUE, "[%s%zu, %zu] of %s is %s, not %s%s; %zu of %zu outputs wrong",
      grid->size[TP_BATCHES] > 1 ? tp_format(&rig->arena, "%zu, ", first / area) : "",
      first % area / columns, first % columns, rig->problem.terms->family->operands[output].name,
      number_text(rig, output, rig->actual[output][first]),
      number_text(rig, output, rig->expected[output][first]),
      has_radius ? tp_format(&rig->arena, " within %.2g", rig->radii[output][first]) : "", wrong,
      count);
  draw_map(rig, output, first / area, seen);

  seen->output = output;
  seen->are_stale = seen->add_old_output = rig->problem.call.beta == 0;
  seen->are_not_finite = true;
  seen->are_marginal = rig->radii[output] && tp_is_float(grid->type);
  for (size_t i = 0; i < count; i++) {
    const double actual = rig->actual[output][i], expected = rig->expected[output][i];
    if (significant_bits(actual) > seen->most_bits) seen->most_bits = significant_bits(actual);
    if (!tp_is_wrong(rig, output, i)) continue;
    seen->are_stale &= tp_is_untouched(rig, output, i);
    seen->add_old_output &= actual == expected + rig->problem.values[output][i];
    seen->are_not_finite &= !isfinite(actual) && isfinite(expected);
    seen->are_marginal = seen->are_marginal && fabs(actual - expected) <= 3 * rig->radii[output][i];
    const double error = fabs((actual - expected) / expected);
    if (!(error <= seen->worst_error)) seen->worst_error = isnan(error) ? INFINITY : error;
  }
  seen->add_old_output &= !seen->are_stale;
}

static void record_change(tp_rig *rig, tp_part role, const char *changed, tp_observation *seen) {
  const tp_buffer *buffer = tp_operand_of(&rig->problem, role);
  const char *name = rig->problem.terms->family->operands[role].name;
  const bool is_output = rig->expected[role];
  const int64_t bits = (int64_t)tp_stored_bits(buffer->type);
  const int64_t at = (changed - (const char *)buffer->data) * 8;
  int64_t last = 0;
  for (size_t d = 0; d < buffer->rank; d++) last += (buffer->shape[d] - 1) * buffer->strides[d];
  const char *where = at < 0                                      ? "before the start"
                      : !tp_grid_count(&rig->problem.grids[role]) ? "in place"
                      : at / bits > last                          ? "after the end"
                      : is_output                                 ? "between the rows"
                                                                  : "in the memory";
  tp_record_finding(seen, is_output ? TP_FINDING_STRAY_WRITE : TP_FINDING_INPUT_CHANGED,
                    "a write lands %s of %s, at element offset %lld", where, name,
                    (long long)((at - (at < 0 ? bits - 1 : 0)) / bits));
}

void tp_observe(tp_rig *rig, tp_observation *out_seen) {
  const tp_problem *problem = &rig->problem;
  out_seen->finding = TP_FINDING_NONE;
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    if (!rig->actual[role]) continue;
    tp_grid_load(&problem->grids[role], rig->actual[role]);
    tp_grid_store(&problem->grids[role], problem->values[role]);
  }
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const char *changed =
        problem->values[role] ? tp_guarded_first_change(&rig->memory[role]) : NULL;
    if (!changed) continue;
    record_change(rig, role, changed, out_seen);
    return;
  }
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const size_t count = rig->actual[role] ? tp_grid_count(&problem->grids[role]) : 0;
    for (size_t i = 0; i < count; i++) {
      if (!tp_is_wrong(rig, role, i)) continue;
      record_wrong_values(rig, role, i, out_seen);
      return;
    }
  }
}
