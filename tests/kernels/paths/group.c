#include "group.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/number.h>
#include <tileproof/sweep.h>

/* A case on which some paths' outputs differed from the one that was judged. */
typedef struct dissent {
  struct dissent *next;
  uint64_t members;
  char replay[];
} dissent;

typedef struct group {
  path *paths;
  uint64_t members;
  dissent *current, *dissents;
  unsigned cases;
} group;

static void *allocate(size_t bytes) {
  void *memory = malloc(bytes + 1);
  if (!memory) perror("kernel-paths"), exit(2);
  return memory;
}

typedef enum direction { GATHER, SCATTER } direction;

/* Copies between a buffer's elements and dense memory, and gives the end of the latter. */
static char *walk(const tp_buffer *buffer, size_t dim, char *strided, char *dense, direction way) {
  const int64_t element = (int64_t)tp_dtype_size(buffer->type);
  size_t end = buffer->rank;
  int64_t run = 1;
  for (; end > dim && (buffer->shape[end - 1] == 1 || buffer->strides[end - 1] == run); end--)
    run *= buffer->shape[end - 1];
  const int64_t count = end > dim ? buffer->shape[dim] : 1, step = buffer->strides[dim] * element;
  const size_t bytes = (size_t)(run * element);
  for (int64_t i = 0; i < count; i++) {
    char *at = strided + i * step;
    if (end > dim + 1) {
      dense = walk(buffer, dim + 1, at, dense, way);
    } else {
      way == GATHER ? memcpy(dense, at, bytes) : memcpy(at, dense, bytes);
      dense += bytes;
    }
  }
  return dense;
}

static tp_status call_group(const tp_kernel_call *call, void *user) {
  group *g = user;
  const tp_buffer *out = call->contract->op == TP_CONTRACT_ATTENTION ? &call->output : &call->c;
  size_t bytes = tp_dtype_size(out->type);
  for (size_t dim = 0; dim < out->rank; dim++) bytes *= (size_t)out->shape[dim];
  char *before = allocate(3 * bytes), *judged = before + bytes, *other = judged + bytes;
  if (bytes) walk(out, 0, out->data, before, GATHER);

  tp_status status = TP_OK;
  for (uint64_t left = g->members; left && status == TP_OK; left &= left - 1) {
    const int index = __builtin_ctzll(left);
    const bool first = left == g->members;
    path *p = &g->paths[index];
    p->adapter.threads = g->cases % 2 ? 1 : 3;
    p->adapter.prepacks = g->cases % 3 == 0;
    status = p->module->call(call, &p->adapter);
    if (!bytes) continue;
    walk(out, 0, out->data, first ? judged : other, GATHER);
    if (!first && memcmp(judged, other, bytes) != 0) g->current->members |= UINT64_C(1) << index;
    walk(out, 0, out->data, left & (left - 1) ? before : judged, SCATTER);
  }
  free(before);
  return status;
}

static void end_case(group *g) {
  if (g->current && g->current->members)
    g->current->next = g->dissents, g->dissents = g->current;
  else
    free(g->current);
  g->current = NULL;
}

static void begin_case(const char *replay, void *user) {
  group *g = user;
  end_case(g);
  g->current = allocate(sizeof(dissent) + strlen(replay));
  g->current->members = 0;
  memcpy(g->current->replay, replay, strlen(replay) + 1);
  g->cases++;
}

static void blame(tp_context *ctx, path *paths, uint64_t members, const tp_contract *contract,
                  const tp_sweep_report *report);

/* Gives the number of cases. */
static uint64_t judge(tp_context *ctx, path *paths, uint64_t members, const tp_contract *contract,
                      double effort, const char *replay) {
  group g = {.paths = paths, .members = members};
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = effort, options.replay = replay, options.on_case = begin_case;
  tp_sweep_report *report;
  if (tp_sweep(ctx, contract, call_group, &g, &options, &report) != TP_OK) {
    fprintf(stderr, "kernel-paths: %s\n", tp_diagnostic_message(tp_context_diagnostic(ctx)));
    exit(2);
  }
  end_case(&g);
  const bool passed = tp_sweep_finding(report) == TP_FINDING_NONE;
  const uint64_t cases = tp_sweep_case_count(report);
  if (!passed) blame(ctx, paths, members, contract, report);
  tp_sweep_report_destroy(report);

  bool go_on = passed;
  for (dissent *d = g.dissents, *next; d; d = next) {
    next = d->next;
    if (go_on) go_on = judge(ctx, paths, d->members, contract, effort, d->replay) > 0;
    free(d);
  }
  return go_on ? cases : 0;
}

/* The sweep has stopped, so none of the group has passed it. Replays show whose fault that is. */
static void blame(tp_context *ctx, path *paths, uint64_t members, const tp_contract *contract,
                  const tp_sweep_report *report) {
  if (members & (members - 1)) {
    printf("A group of paths failed:\n%s", tp_sweep_text(report));
    for (uint64_t left = members; left; left &= left - 1)
      judge(ctx, paths, left & -left, contract, 1, tp_sweep_replay(report));
    return;
  }
  const path *p = &paths[__builtin_ctzll(members)];
  printf("%s under %s failed:\n%s", tp_isa_name(p->adapter.isa), p->module->compiler,
         tp_sweep_text(report));
}

void sweep_group(path *paths, uint64_t members, const tp_contract *contract, double effort) {
  tp_context *ctx;
  if (tp_context_create(&ctx) != TP_OK) perror("kernel-paths"), exit(2);
  const uint64_t cases = judge(ctx, paths, members, contract, effort, NULL);
  tp_context_destroy(ctx);
  for (; members; members &= members - 1) {
    path *p = &paths[__builtin_ctzll(members)];
    p->failed |= cases == 0;
    p->cases += cases;
    ++*(effort < 1 ? &p->sampled_sweeps : &p->whole_sweeps);
  }
}
