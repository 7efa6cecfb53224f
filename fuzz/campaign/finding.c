#include "campaign/finding.h"

#include "campaign/cause.h"
#include "harness/passes.h"

const char *finding_blame(tp_arena *arena, const target *compiler, const failing_case *failing) {
  const lone_result *result = &failing->result;
  if (result->process.ending == PROCESS_CRASHED || result->process.ending == PROCESS_FAILED)
    return pass_that_fails(arena, &result->command, compiler->scratch, compiler->timeout_seconds);
  if (result->outcome.kind != OUTCOME_REFUTED) return NULL;
  const pass_log log =
      pass_log_record(arena, &result->command, compiler->scratch, compiler->timeout_seconds,
                      failing->subject.program, result->process.output);
  const pass_trails trails = pass_log_follow(arena, &log, result->function, &compiler->options);
  for (size_t i = 0; i < trails.count; i++)
    if (trails.items[i].worst.kind == OUTCOME_REFUTED) return trails.items[i].pass;
  return NULL;
}

pair_record finding_record(tp_arena *arena, const target *compiler, const failing_case *failing,
                           const char *pass) {
  const char *schedule = failing->subject.schedule;
  return (pair_record){.outcome = failing->result.outcome,
                       .command =
                           target_command(arena, compiler, schedule ? "schedule.mlir" : NULL),
                       .before = failing->subject.program,
                       .after = failing->result.process.output,
                       .errors = failing->result.process.errors,
                       .schedule = schedule ? target_schedule_file(arena, schedule) : NULL,
                       .pass = pass,
                       .cause = cause_of(arena, failing->subject, failing->result.outcome.kind)};
}
