#include "sweep/reference.h"

#include "base/dtype.h"
#include "sweep/family.h"

#include <tileproof/case.h>

tp_problem tp_problem_of(tp_arena *arena, const tp_kernel_call *call) {
  tp_problem problem = {0};
  tp_read_options(arena->ctx, &problem.call, sizeof problem.call, call);
  problem.terms = tp_terms_create(arena, problem.call.contract);
  const tp_contract *contract = problem.call.contract = &problem.terms->contract;
  const tp_family *family = problem.terms->family;
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const tp_operand_info *info = &family->operands[role];
    const tp_buffer *buffer = tp_operand_of(&problem, role);
    if (!buffer && !info->type_in_contract) continue;
    const tp_dtype *type = (const tp_dtype *)((const char *)contract + info->type_in_contract);
    if (!buffer || !tp_dtype_size(buffer->type) || buffer->rank > TP_BUFFER_MAX_RANK ||
        (info->type_in_contract && buffer->type != *type))
      tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
               "%s does not have the contract's type, or its rank is above 8", info->name);
  }
  family->view(arena, &problem);
  return problem;
}

typedef struct {
  tp_arena arena;
  const tp_kernel_call *call;
} computation;

static void compute(void *argument) {
  computation *job = argument;
  tp_problem problem = tp_problem_of(&job->arena, job->call);
  const tp_family *family = problem.terms->family;
  double *results[TP_ROLE_COUNT] = {0};
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const tp_grid *grid = &problem.grids[role];
    if (!grid->type) continue;
    problem.values[role] = TP_NEW_ARRAY(&job->arena, double, tp_grid_count(grid));
    if (family->operands[role].is_output)
      results[role] = TP_NEW_ARRAY(&job->arena, double, tp_grid_count(grid));
    if (!results[role] || problem.call.beta != 0) tp_grid_load(grid, problem.values[role]);
  }
  family->compute(&job->arena, &problem, results);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++)
    if (results[role]) tp_grid_store(&problem.grids[role], results[role]);
}

tp_status tp_reference(tp_context *ctx, const tp_kernel_call *call) {
  computation job = {{.ctx = ctx}, call};
  const tp_status status = tp_protect(ctx, compute, &job);
  tp_arena_release(&job.arena);
  return status;
}
