/* A shrunk case shows what its fault needs. A later failure that has all of that is probably the
 * same fault, which one more run can test: with those needs taken away it should pass. Any other
 * failure is shrunk in turn, and its cause compared with those known. */
#include "sweep/triage.h"

#include "sweep/diagnose.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Once the kernel has failed, further faults get this much work, in shrinks and multiply-adds. */
enum { MAX_SHRINKS = 24 };
static const double shrinking_budget = 3e9, comparing_budget = 1.5e9, cheap_cost = 2e6;
/* Each crash costs a new process, so after this many the cases that would crash are left out. */
enum { MAX_CRASHES = 64 };

static const char *const stretch_fields[] = {TP_REPLAY_VERSION ",cases=", "-",
                                             ",seed=", ",effort="};

bool tp_read_stretch(const char *line, tp_request *request, uint64_t *out_seed,
                     double *out_effort) {
  uint64_t numbers[TP_COUNT(stretch_fields)];
  for (size_t i = 0; i < TP_COUNT(stretch_fields); i++) {
    const size_t length = strlen(stretch_fields[i]);
    if (strncmp(line, stretch_fields[i], length) != 0 || !isdigit((unsigned char)line[length]))
      return false;
    char *end;
    numbers[i] = strtoull(line + length, &end, 10);
    line = end;
  }
  if (line[strspn(line, " \t\r\n")] || numbers[0] > numbers[1] || numbers[1] > UINT32_MAX ||
      !numbers[3] || (double)numbers[3] > TP_EFFORT_PARTS)
    return false;
  request->runs_schedule = true;
  request->first = numbers[0], request->end = numbers[1] + 1;
  *out_seed = numbers[2], *out_effort = (double)numbers[3] / TP_EFFORT_PARTS;
  return true;
}

static const char *stretch_text(tp_arena *arena, const tp_case_list *schedule,
                                const tp_request *request) {
  const uint64_t numbers[] = {request->first, request->end - 1, schedule->seed,
                              (uint64_t)round(schedule->effort * TP_EFFORT_PARTS)};
  tp_text text = {.arena = arena};
  for (size_t i = 0; i < TP_COUNT(stretch_fields); i++)
    tp_append(&text, "%s%" PRIu64, stretch_fields[i], numbers[i]);
  return text.chars;
}

/* The finding and the clues, with a # for each number, since those vary from case to case. */
static const char *key_of(tp_arena *arena, tp_finding finding, const char *clues, size_t length) {
  tp_text text = {.arena = arena};
  tp_append(&text, "%s: ", tp_finding_name(finding));
  for (size_t i = 0; i < length; i++) {
    const bool starts_number = isdigit((unsigned char)clues[i]) && i && strchr(" =-", clues[i - 1]);
    tp_append(&text, "%c", starts_number ? '#' : clues[i]);
    if (starts_number) i += strspn(clues + i, "0123456789.") - 1;
  }
  return text.chars;
}

static bool is_waived(const tp_sweep_options *options, const char *key) {
  for (size_t i = 0; i < options->waiver_count; i++)
    if (strcmp(options->waivers[i].key, key) == 0) return true;
  return false;
}

/* Whether the same stretch of cases, in a new process, ends in the same failure. */
static bool history_repeats(tp_runner *runner, const tp_request *history, tp_finding finding) {
  tp_request again = *history;
  again.is_counted = false;
  tp_runner_stop_child(runner);
  const tp_progress *progress = tp_runner_ask(runner, &again);
  return progress->seen.finding == finding && progress->number + 1 == history->end;
}

static void count_case(tp_triage *triage, size_t position) {
  tp_kernel_fault *fault = &triage->report->faults.items[position].fault;
  tp_progress *progress = triage->runner->progress;
  fault->case_count++;
  const bool is_costly = (fault->finding == TP_FINDING_HANG && fault->case_count == 1) ||
                         (fault->finding == TP_FINDING_CRASH && fault->case_count == MAX_CRASHES);
  if (is_costly && progress->avoided_count == TP_MAX_AVOIDED)
    triage->is_over |= triage->new_count > 0;
  else if (is_costly)
    progress->avoided[progress->avoided_count++] = triage->forms[position];
}

/* Two failures that both start at about the same large size are rarely two faults. */
static bool share_a_large_need(const tp_terms *terms, const int64_t *a, const int64_t *b) {
  enum { LARGE = 32 };
  double sizes[TP_SIZE_PARAM_COUNT + 1][2] = {[TP_SIZE_PARAM_COUNT] = {1, 1}};
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) {
    const double least = (double)terms->simplest.of[param];
    sizes[param][0] = (double)a[param] / least, sizes[param][1] = (double)b[param] / least;
    for (size_t i = 0; i < 2 && terms->family->params[param].kind == TP_OUTER_SIZE; i++)
      sizes[TP_SIZE_PARAM_COUNT][i] *= sizes[param][i];
  }
  for (size_t i = 0; i < TP_COUNT(sizes); i++) {
    const double low = fmin(sizes[i][0], sizes[i][1]);
    if (low > LARGE && fmax(sizes[i][0], sizes[i][1]) < 2 * low) return true;
  }
  return false;
}

static void add_fault(tp_triage *triage, const tp_failure *first, const tp_failure *shrunk,
                      const tp_diagnosis *diagnosis, const tp_request *history) {
  tp_arena *arena = triage->arena;
  tp_runner *runner = triage->runner;
  tp_sweep_report *report = triage->report;
  const tp_finding finding = shrunk->seen.finding;
  const char *clues = diagnosis->text.chars, *first_clue_end = strstr(clues, "; ");
  /* Where sizes are all that is known, they are what tells one fault from another. */
  const char *key = diagnosis->main_length
                        ? key_of(arena, finding, clues, diagnosis->text.length)
                        : tp_format(arena, "%s: %s", tp_finding_name(finding), clues);
  const bool is_generic = finding != TP_FINDING_WRONG_VALUE || !first_clue_end;
  const char *cause =
      key_of(arena, finding, clues,
             is_generic || !diagnosis->main_length ? diagnosis->main_length
                                                   : (size_t)(first_clue_end - clues));
  const bool waived = is_waived(&runner->options, key);
  bool is_variant = false;
  const size_t position = report->faults.count;
  for (size_t i = 0; i < position; i++) {
    const tp_kernel_fault *earlier = &report->faults.items[i].fault;
    is_variant |=
        earlier->is_waived == waived && earlier->finding == finding &&
        (strcmp(triage->causes[i], cause) == 0 ||
         share_a_large_need(diagnosis->terms, triage->forms[i].recipe.of, shrunk->recipe.of));
  }

  /* The shapes and strides are set even if the operands find no room. */
  const bool is_mapped = tp_rig_build(&runner->rig, &shrunk->recipe, TP_CONTENTS_FILL);
  (void)is_mapped;
  tp_reported_fault *added = tp_sweep_report_add(report, arena, &runner->rig, &shrunk->seen, clues);
  added->fault.key = key;
  added->fault.is_waived = waived;
  added->fault.is_variant = is_variant;
  const char *first_replay = tp_recipe_text(arena, diagnosis->terms, &first->recipe);
  if (strcmp(first_replay, added->fault.replay) != 0) added->fault.found_as = first_replay;
  if (added->fault.found_as && strcmp(first->seen.map, added->fault.map) != 0)
    added->first_map = tp_strdup(arena, first->seen.map);
  if (shrunk->is_intermittent && history && history_repeats(runner, history, finding))
    added->fault.replay = stretch_text(arena, &runner->schedule, history);

  triage->forms[position] = (tp_form){shrunk->recipe, diagnosis->tails};
  triage->causes[position] = cause;
  triage->new_count += !waived && !is_variant;
  count_case(triage, position);
  /* After a failure that comes and goes, no later one could be told from it. */
  const bool is_unsteady = shrunk->is_intermittent || shrunk->recipe.of[TP_P_REPEAT] > 4;
  triage->is_over |= triage->new_count >= runner->options.max_findings ||
                     report->faults.count == TP_MAX_FAULTS || (is_unsteady && !waived);
}

/* SIZE_MAX if no fault with this finding covers the recipe. */
static size_t find_cover(const tp_triage *triage, const tp_failure *failure) {
  for (size_t i = 0; i < triage->report->faults.count; i++)
    if (triage->report->faults.items[i].fault.finding == failure->seen.finding &&
        tp_form_covers(triage->runner->rig.problem.terms, &triage->forms[i], &failure->recipe))
      return i;
  return SIZE_MAX;
}

void tp_triage_study(tp_triage *triage, const tp_failure *failure, const tp_request *history) {
  tp_prober prober = {.runner = triage->runner, .finding = failure->seen.finding};
  tp_form *known = TP_NEW_ARRAY(triage->arena, tp_form, triage->report->faults.count);
  size_t known_count = 0;
  for (size_t i = 0; i < triage->report->faults.count; i++)
    if (triage->report->faults.items[i].fault.finding == prober.finding)
      known[known_count++] = triage->forms[i];
  const tp_failure shrunk = tp_shrink(&prober, failure, known, known_count);
  triage->shrink_count++;
  triage->spent_shrinking += prober.spent;
  /* The call before a case's own may have met a known fault. */
  const size_t cover = find_cover(triage, &shrunk);
  if (cover != SIZE_MAX) {
    count_case(triage, cover);
    return;
  }
  const tp_diagnosis diagnosis = tp_diagnose(triage->arena, triage->runner, &shrunk);
  triage->spent_shrinking += diagnosis.prober.spent;
  add_fault(triage, failure, &shrunk, &diagnosis, history);
}

/* Takes away what the form needs, other than sizes that are large enough. */
static void remove_needs(const tp_terms *terms, const tp_form *form, tp_sweep_recipe *recipe) {
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++)
    if (form->tails >> param & 1)
      recipe->of[param] += (TP_WHOLE_TILES - recipe->of[param] % TP_WHOLE_TILES) % TP_WHOLE_TILES;
  for (int param = TP_P_FILL; param < TP_P_SEED; param++)
    if (form->recipe.of[param] != terms->simplest.of[param])
      recipe->of[param] = terms->simplest.of[param];
  tp_recipe_conform(terms, recipe);
}

/* Whether the case, without what the fault at `cover` needs, still fails where no fault explains.
 */
static bool hides_another(tp_triage *triage, size_t cover, tp_failure *failure) {
  const tp_terms *terms = triage->runner->rig.problem.terms;
  tp_prober prober = {.runner = triage->runner, .finding = failure->seen.finding};
  if (triage->spent_comparing > comparing_budget) return false;
  remove_needs(terms, &triage->forms[cover], &failure->recipe);
  const bool fails = find_cover(triage, failure) == SIZE_MAX &&
                     terms->family->cost(&failure->recipe) <= cheap_cost &&
                     tp_probe(&prober, &failure->recipe, false, &failure->seen);
  triage->spent_comparing += prober.spent;
  return fails;
}

void tp_triage_sort(tp_triage *triage, const tp_failure *failure, const tp_request *history) {
  /* While every fault is waived, the verdict still depends on what this failure is. */
  const bool can_study = !triage->new_count || (triage->shrink_count < MAX_SHRINKS &&
                                                triage->spent_shrinking < shrinking_budget);
  const size_t cover = find_cover(triage, failure);
  tp_failure other = *failure;
  if (cover != SIZE_MAX) {
    count_case(triage, cover);
    if (can_study && hides_another(triage, cover, &other)) tp_triage_study(triage, &other, NULL);
  } else if (can_study) {
    tp_triage_study(triage, failure, history);
  } else {
    triage->report->unsorted++;
    triage->is_over |=
        failure->seen.finding == TP_FINDING_HANG ||
        (failure->seen.finding == TP_FINDING_CRASH && triage->report->unsorted >= MAX_CRASHES);
  }
}
