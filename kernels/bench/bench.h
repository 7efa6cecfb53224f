/* tileproof-bench: races the kernels against other libraries. docs/kernels.md gives the method. */
#ifndef TP_KERNELS_BENCH_BENCH_H
#define TP_KERNELS_BENCH_BENCH_H

#include <jansson.h>
#include <tileproof/kernels.h>

typedef struct peers peers;

typedef struct bench {
  tp_isa isa;
  bool quick, json;
  const char *only;  /* A kind, or NULL for all. */
  const char *shape; /* A pattern for fnmatch(), or NULL for all. */
  double seconds;    /* For each race. */
  peers *peers;
  double peak_f32, peak_i8; /* Of one core in Gop/s, or 0 if unknown. */
  json_t *rows;
} bench;

enum { MOST_CONTENDERS = 8 };

typedef struct contender {
  const char *name;
  void (*run)(const struct contender *self);
  const void *job;
  void *state;
  double best; /* Seconds. */
} contender;

/* One result. contenders[0] is ours, and is compared with the fastest of the rest. */
typedef struct race {
  const char *kind;
  char shape[64];
  double work; /* In billions of `unit`. */
  const char *unit;
  tp_launch *launch;
  bool by_wall_clock; /* Otherwise long runs are timed by the thread's CPU time. */
  /* If set, every contender must leave the same f32 or i32 results there. */
  tp_strided results;
  /* If set, the row is also given as a share of the slower of two limits: doing its work at this
   * speed, and reading this many bytes. */
  double peak;
  size_t bytes;
  int count;
  contender contenders[MOST_CONTENDERS];
} race;

bool wants(const bench *b, const char *kind);
void run_race(const bench *b, race *r);
/* The best time of `run` alone, in seconds. */
double time_alone(void (*run)(const contender *self), const void *job, double seconds);
/* Sets the peaks (limits.c). */
void measure_peaks(bench *b);
/* A contender that only reads `bytes` of memory. Its state is for free(). */
contender enter_reader(const size_t *bytes);
/* Whether the run may use `isa` natively. */
bool uses(const bench *b, tp_isa isa);

/* These exit on failure. */
_Noreturn void die(const char *what, const char *why);
void expect_ok(tp_status status, const tp_launch *launch);
/* Seeded elements, for free(): floats in (-1, 1), and integers over their whole range. */
void *random_elements(tp_dtype type, int64_t count);

void bench_matmuls(const bench *b);
void bench_threads(const bench *b);
void bench_microkernels(const bench *b);
void bench_attention(const bench *b);
void bench_pack(const bench *b);

#endif
