#include "campaign/finding.h"

#include "campaign/cause.h"

pair_record tp_finding_record(tp_arena *arena, const target *compiler,
                              const failing_case *failing) {
  const char *schedule = failing->subject.schedule;
  return (pair_record){
      .outcome = failing->result.outcome,
      .command = tp_target_command(arena, compiler, schedule ? "schedule.mlir" : NULL),
      .before = failing->subject.program,
      .after = failing->result.output,
      .errors = failing->result.errors,
      .schedule = schedule ? tp_target_schedule_file(arena, schedule) : NULL,
      .pass = failing->result.pass,
      .cause = tp_cause_of(arena, failing->subject, failing->result.outcome.verdict)};
}

pair_record tp_blamed_record(tp_arena *arena, const target *compiler, const failing_case *failing) {
  pair_record record = tp_finding_record(arena, compiler, failing);
  if (tp_is_finding(record.outcome.verdict) && record.outcome.verdict != TP_COMPILER_HANG)
    record.pass = tp_target_blame(arena, compiler, failing->subject).pass;
  return record;
}
