#include "harness/compilation.h"

#include "base/path.h"
#include "harness/questions.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/ir.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

static const command_line *last_command(const compilation *c) {
  return &c->commands.items[c->commands.count - 1];
}

bool tp_compilation_has_text(const compilation *c) {
  const char *output = c->last.output;
  return c->last.ending == PROCESS_SUCCEEDED && strlen(output) == c->last.output_size &&
         output[strspn(output, " \r\n")];
}

void tp_compilation_open(compilation *c, const char *text) {
  c->text = text;
  c->written.failure = tp_outcome_of(TP_NOT_MODELLED, "the compiler's output is not MLIR text");
  c->generic.failure = c->written.failure;
  c->written.before = tp_read_side(c->modules, TP_BEFORE, text, &c->written.failure);
}

void tp_compilation_run(compilation *c, const command_lines *stages, const char *path) {
  tp_arena *arena = c->arena;
  const char *input = c->text;
  for (size_t i = 0; i < stages->count; i++, input = c->last.output) {
    if (i)
      path =
          tp_write_text(arena, tp_format(arena, "%s/stage-%zu.mlir", c->limits.scratch, i), input);
    TP_PUSH(arena, c->commands, tp_command_on_file(arena, &stages->items[i], path));
    TP_PUSH(arena, c->inputs, input);
    c->last = tp_process_run(arena, last_command(c), c->limits);
    if (c->last.ending != PROCESS_SUCCEEDED) return;
  }
  outcome unread = c->written.failure;
  if (tp_compilation_has_text(c))
    c->written.after = tp_read_side(c->modules, TP_AFTER, c->last.output, &unread);
  if (c->written.before) c->written.failure = unread;
}

/* A side that the compiler does not give in generic form is taken as it was written. */
static const reading *generic_reading(compilation *c) {
  if (c->has_asked_generic || !c->commands.count) return &c->generic;
  c->has_asked_generic = true;
  const char *input = NULL, *output = NULL;
  c->runs_no_pass = true;
  for (size_t i = 0; i < c->commands.count; i++) {
    const bool is_last = i + 1 == c->commands.count;
    if (!is_last && !c->runs_no_pass) continue;
    const generic_forms forms =
        tp_ask_generic_forms(c->arena, &c->commands.items[i], strlen(c->inputs.items[i]),
                             is_last && tp_compilation_has_text(c), c->limits);
    if (c->runs_no_pass) input = forms.input;
    c->runs_no_pass &= forms.runs_no_pass;
    output = forms.output;
  }
  if (c->runs_no_pass) input = output;
  reading *generic = &c->generic;
  generic->failure = c->written.failure;
  if (output) generic->after = tp_read_side(c->modules, TP_AFTER, output, &generic->failure);
  if (input) generic->before = tp_read_side(c->modules, TP_BEFORE, input, &generic->failure);
  if (!generic->before) generic->before = c->written.before;
  if (!generic->after) generic->after = c->written.after;
  return generic;
}

const tp_module *tp_compilation_input(compilation *c) {
  return c->written.before ? c->written.before : generic_reading(c)->before;
}

outcome tp_compilation_failure(compilation *c, const char **out_pass) {
  outcome found = tp_outcome_of_process(&c->last);
  *out_pass = tp_pass_that_fails(c->arena, last_command(c), c->limits);
  if (found.verdict == TP_REJECTED && *out_pass &&
      tp_fails_in_verifier(c->arena, last_command(c), &c->last, c->limits))
    found.verdict = TP_INVALID_OUTPUT;
  return found;
}

static outcome outcome_if_missing(tp_arena *arena, const tp_func *before, const char *output) {
  if (before->is_private)
    return tp_outcome_of(TP_SKIPPED, "the compiler removed this private function");
  if (strstr(output, tp_format(arena, "@%s", before->name)) ||
      strstr(output, tp_format(arena, "\"%s\"", before->name)))
    return tp_outcome_of(TP_NOT_MODELLED, "it is no longer a function with a body");
  return tp_outcome_of(TP_INVALID_OUTPUT, "the compiler's output lacks the function");
}

static judgement pair_in(const reading *sides, const tp_func *function) {
  judgement found = {.outcome = sides->failure};
  if (sides->before) found.before = tp_module_counterpart(sides->before, function);
  if (found.before && sides->after) found.after = tp_module_counterpart(sides->after, found.before);
  return found;
}

static outcome unchanged(void) {
  return tp_outcome_of(TP_UNCHANGED, "the compiler left it as it was");
}

static judgement judge_in(const compilation *c, const reading *sides, const tp_func *function,
                          const judging *terms) {
  judgement found = pair_in(sides, function);
  if (found.after && tp_is_echo(c->arena->ctx, found.before, found.after))
    found.outcome = unchanged();
  else if (found.after)
    found.outcome = tp_outcome_compare(c->arena, found.before, found.after, terms);
  else if (found.before && sides->after)
    found.outcome = outcome_if_missing(c->arena, found.before, c->last.output);
  return found;
}

static void add_name(const tp_operation *op, void *user) {
  if (op->results.count) *(uint64_t *)user += tp_hash_bytes(op->name, strlen(op->name));
}

static bool have_same_ops(const tp_func *a, const tp_func *b) {
  uint64_t sums[2] = {0};
  tp_walk_ops(a->body, add_name, &sums[0]);
  tp_walk_ops(b->body, add_name, &sums[1]);
  return sums[0] == sums[1];
}

/* What a person wrote is seldom what the compiler would print, even where no pass touches it. */
static bool is_unchanged_in_print(compilation *c, const judgement *written) {
  if (!have_same_ops(written->before, written->after)) return false;
  const judgement printed = pair_in(generic_reading(c), written->before);
  return printed.after && tp_is_echo(c->arena->ctx, printed.before, printed.after);
}

static bool has_unbalanced_brackets(const char *text) {
  long depth = 0;
  for (tp_token token = tp_token_at(text); *token.start && depth >= 0;
       token = tp_token_at(token.end))
    depth += (strchr("([{", *token.start) != NULL) - (strchr(")]}", *token.start) != NULL);
  return depth != 0;
}

/* Output that tileproof takes for malformed is so only if no MLIR could be spelled that way, or the
 * compiler itself refuses it. */
static bool is_malformed(const compilation *c) {
  const char *output = c->last.output;
  if (!c->generic.after && has_unbalanced_brackets(output)) return true;
  const bool was_generic_printed = c->generic.after && c->generic.after != c->written.after;
  return !was_generic_printed && !tp_compiler_reads(c->arena, last_command(c), output, c->limits) &&
         tp_compiler_reads(c->arena, last_command(c), c->inputs.items[c->inputs.count - 1],
                           c->limits);
}

/* False if the output has an op that its generic form lacks, as a script around the compiler can
 * bring about. The generic form then says nothing about it. */
static bool is_same_output(const compilation *c, const judgement *written) {
  const tp_func *generic = pair_in(&c->generic, written->before).after;
  const char *op = written->outcome.op;
  const bool is_named_op = op && !written->outcome.is_in_input && strstr(c->last.output, op);
  return !generic || !is_named_op || strstr(tp_file_text_of(generic), op);
}

judgement tp_compilation_judge(compilation *c, const tp_func *function, const judging *terms) {
  judgement written = judge_in(c, &c->written, function, terms);
  const tp_verdict verdict = written.outcome.verdict;
  if (verdict != TP_NOT_MODELLED) {
    const bool may_be_unchanged =
        !c->ignores_echoes && written.after && verdict != TP_UNCHANGED && !tp_is_finding(verdict);
    if (may_be_unchanged && is_unchanged_in_print(c, &written)) written.outcome = unchanged();
    return written;
  }
  if (!tp_compilation_has_text(c)) return written;
  const reading *sides = generic_reading(c);
  const bool is_new = sides->before != c->written.before || sides->after != c->written.after;
  const bool is_trusted = is_new && (!written.before || is_same_output(c, &written));
  judgement found = is_trusted ? judge_in(c, sides, function, terms) : written;
  /* The written form points into the user's own text. */
  if (found.outcome.verdict == TP_NOT_MODELLED && written.after &&
      strcmp(found.outcome.message, written.outcome.message) == 0)
    found.outcome = written.outcome;
  if (found.outcome.is_unreadable && !found.outcome.is_in_input && is_malformed(c))
    found.outcome.verdict = TP_INVALID_OUTPUT;
  return found;
}

/* A function's own dump does not say which module it is in. */
static bool repeats_names(const tp_module *module) {
  for (size_t i = 0; module && i < tp_module_func_count(module); i++) {
    const tp_func *func = tp_module_func(module, i);
    if (tp_module_find(module, func->name) != func) return true;
  }
  return false;
}

static const char *text_of(const tp_module *module) {
  const tp_func *first = module ? tp_module_func(module, 0) : NULL;
  return first ? tp_file_text_of(first) : NULL;
}

pass_trails tp_compilation_follow(compilation *c, bool is_generic, pass_followers followers) {
  const reading *sides = is_generic ? generic_reading(c) : &c->written;
  const char *input = text_of(sides->before), *output = text_of(sides->after);
  if (!input) return (pass_trails){0};
  const dump_style style = {is_generic, repeats_names(sides->before)};
  pass_log log = {0};
  TP_PUSH(c->arena, log, tp_dump_of_text(NULL, input));
  for (size_t i = 0; i < c->commands.count; i++)
    tp_record_passes(c->arena, &c->commands.items[i], style, c->limits, &log);
  if (log.count == 1) return (pass_trails){0};
  if (output) TP_PUSH(c->arena, log, tp_dump_of_text("after the last pass", output));
  return tp_pass_log_follow(c->arena, &log, followers);
}
