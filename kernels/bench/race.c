#include "bench.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void die(const char *what, const char *why) {
  fprintf(stderr, "tileproof-bench: %s: %s\n", what, why);
  exit(2);
}

void expect_ok(tp_status status, const tp_launch *launch) {
  if (status != TP_OK) die("a kernel failed", launch->problem);
}

void *random_elements(tp_dtype type, int64_t count) {
  const size_t bytes = type == TP_F64                     ? 8
                       : type == TP_F32 || type == TP_I32 ? 4
                       : type == TP_I8 || type == TP_U8   ? 1
                                                          : 2;
  void *data;
  if (posix_memalign(&data, 64, (size_t)count * bytes)) die("operands", "out of memory");
  unsigned short seed[3] = {1, (unsigned short)type, (unsigned short)lrand48()};
  for (size_t i = 0; i < (size_t)count; i++) {
    union {
      double f64;
      float f32;
      uint64_t bits;
    } element = {.bits = (uint64_t)jrand48(seed)};
    const double real = (double)(int32_t)element.bits / 0x1p31;
    if (type == TP_F64) element.f64 = real;
    if (type == TP_F32 || type == TP_BF16) element.f32 = (float)real;
    if (type == TP_BF16) element.bits >>= 16;
    if (type == TP_F16) element.bits = (element.bits & 0x8BFF) | 0x3000;
    memcpy((char *)data + i * bytes, &element, bytes);
  }
  return data;
}

bool wants(const bench *b, const char *kind) {
  return !b->only || !strcmp(b->only, kind);
}

bool uses(const bench *b, tp_isa isa) {
  return (b->isa == TP_ISA_BEST || b->isa == isa) && tp_isa_query(isa) == TP_ISA_NATIVE;
}

static double now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool agree(const tp_strided *results, const void *ours) {
  const size_t count = (size_t)results->shape[0];
  if (results->type != TP_F32) return !memcmp(results->data, ours, 4 * count);
  const float *a = ours, *b = results->data;
  double difference = 0, size = 0;
  for (size_t i = 0; i < count; i++) difference += fabsf(a[i] - b[i]), size += fabsf(a[i]);
  return difference <= 1e-4 * size;
}

/* A ratio means nothing unless both sides do the same work. */
static void warm_up_and_compare(const race *r) {
  const size_t bytes = r->results.data ? 4 * (size_t)r->results.shape[0] : 0;
  void *ours = malloc(bytes + 1);
  if (!ours) die("results", "out of memory");
  for (const contender *c = r->contenders; c < r->contenders + r->count; c++) {
    if (bytes) memset(r->results.data, 0xFF, bytes);
    c->run(c);
    if (bytes && c == r->contenders) memcpy(ours, r->results.data, bytes);
    if (bytes && !agree(&r->results, ours)) die(c->name, "its results differ from ours");
  }
  free(ours);
}

/* A short run is repeated, so that reading the clock does not count. It is timed by the wall clock,
 * which can only overstate: in a virtual machine a thread's clock now and then loses some 20 us. */
static double take_turn(contender *c, clockid_t clock) {
  const int repeats = c->best < 1e-4 ? (int)(1e-4 / fmax(c->best, 1e-8)) : 1;
  const double start = now(clock), wall_start = now(CLOCK_MONOTONIC);
  for (int i = 0; i < repeats; i++) c->run(c);
  const double by_wall = now(CLOCK_MONOTONIC) - wall_start, by_clock = now(clock) - start;
  const double taken = by_clock < 1e-3 ? by_wall : by_clock;
  c->best = fmin(c->best, taken / repeats);
  return taken;
}

/* Contenders take turns of at least 5 ms, so that all meet the same load and clock speed. */
static void time_contenders(contender *all, int count, clockid_t clock, double seconds) {
  for (int i = 0; i < count; i++) all[i].best = INFINITY;
  const double end = now(CLOCK_PROCESS_CPUTIME_ID) + seconds;
  for (int round = 0; round < 3 || now(CLOCK_PROCESS_CPUTIME_ID) < end; round++)
    for (contender *c = all; c < all + count; c++)
      for (double spent = 0; spent < 5e-3;) spent += take_turn(c, clock);
}

double time_alone(void (*run)(const contender *self), const void *job, double seconds) {
  contender alone = {.run = run, .job = job};
  time_contenders(&alone, 1, CLOCK_THREAD_CPUTIME_ID, seconds);
  return alone.best;
}

void run_race(const bench *b, race *r) {
  if (b->shape && fnmatch(b->shape, r->shape, 0) != 0) return;
  warm_up_and_compare(r);
  const bool has_limit = r->peak > 0;
  contender *reader = &r->contenders[r->count];
  if (has_limit) *reader = enter_reader(&r->bytes);
  time_contenders(r->contenders, r->count + has_limit,
                  r->by_wall_clock ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, b->seconds);
  const contender *ours = r->contenders, *peer = NULL;
  json_t *speeds = json_object();
  for (const contender *c = ours; c < ours + r->count; c++) {
    json_object_set_new(speeds, c->name, json_real(r->work / c->best));
    if (c != ours && (!peer || c->best < peer->best)) peer = c;
  }
  json_t *row = json_pack("{ss ss ss so ss? ss so}", "kind", r->kind, "shape", r->shape, "peer",
                          peer ? peer->name : "skipped: none is installed", "ratio",
                          peer ? json_real(peer->best / ours->best) : json_null(), "kernel",
                          r->launch->ran, "unit", r->unit, "speeds", speeds);
  json_array_append_new(b->rows, row);
  if (!b->json) printf("%-14s %-22s %7.1f %-6s", r->kind, r->shape, r->work / ours->best, r->unit);
  if (has_limit) {
    const char *limit = reader->best > r->work / r->peak ? "memory" : "peak";
    const double share = fmax(reader->best, r->work / r->peak) / ours->best;
    json_object_set_new(row, "limit", json_string(limit));
    json_object_set_new(row, "share", json_real(share));
    json_object_set_new(row, "bandwidth", json_real(1e-9 * (double)r->bytes / reader->best));
    if (!b->json) printf("%3.0f%% of %-7s", 100 * share, limit);
    free(reader->state);
  }
  if (b->json) return;
  if (peer)
    printf("%5.2f x %s (%.1f)\n", peer->best / ours->best, peer->name, r->work / peer->best);
  else
    puts(" skipped: no peer is installed");
  fflush(stdout);
}
