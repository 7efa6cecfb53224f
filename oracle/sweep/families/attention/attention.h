/* The parts of tp_attention_family. A is the query, B the key and C the output; EXTRA is the mask.
 */
#ifndef TP_SWEEP_FAMILIES_ATTENTION_ATTENTION_H
#define TP_SWEEP_FAMILIES_ATTENTION_ATTENTION_H

#include "sweep/families/common.h"

enum {
  TP_LOG_SUMS = TP_FIRST_OWN_ROLE,
  TP_KEY_LENGTHS,
  TP_QUERY_LENGTHS,
  TP_PAGE_TABLE,
  TP_SINKS,
  TP_SLOPES,
};

enum { TP_P_PAGE = TP_P_TILE };
enum {
  TP_P_MASK = TP_FIRST_OPTION,
  TP_P_PATTERN,
  TP_P_CAUSAL,
  TP_P_SCALE,
  TP_P_LOWEST,      /* An additive mask hides with the lowest finite value, */
  TP_P_FINE_MASK,   /* and has full mantissas elsewhere. */
  TP_P_MASK_SHARED, /* A bit for each of its axes that has a stride of 0. */
  TP_P_RAGGED_KEYS,
  TP_P_RAGGED_QUERIES,
  TP_P_SHUFFLED,   /* The pages. */
  TP_P_KEYS_BACK,  /* The window, counting the diagonal; */
  TP_P_KEYS_AHEAD, /* 0 for no limit. */
  TP_P_CAP,
  TP_P_SINKS,
  TP_P_ALIBI,
  TP_P_CACHE_SCALES,
  TP_P_VALUE_IS_KEY,
  TP_P_JUDGED, /* Of a long case, only every so many rows are judged. */
};
enum { TP_MASK_NONE, TP_MASK_BOOLEAN, TP_MASK_ADDITIVE };
enum {
  TP_PATTERN_OPEN,
  TP_PATTERN_RANDOM,
  TP_PATTERN_LEADING,
  TP_PATTERN_TRAILING,
  TP_PATTERN_WINDOW,
  TP_PATTERN_BLOCKS,
  TP_PATTERN_EMPTY_ROWS,
  TP_PATTERN_COUNT
};
enum { TP_SCALE_RSQRT = 4, TP_SCALE_ZERO = 7 };

/* docs/testing-kernels.md says what each is for. */
enum {
  TP_ATTEND_SMALL,
  TP_ATTEND_FRACTIONS,
  TP_ATTEND_MEAN,
  TP_ATTEND_SELECTION,
  TP_ATTEND_DIAGONAL,
  TP_ATTEND_WEIGHTS,
  TP_ATTEND_RISING,
  TP_ATTEND_SHIFTED,
  TP_ATTEND_FAR,
  TP_ATTEND_LARGE_VALUES,
  TP_ATTEND_NAN,
};

/* The iteration space of a contract with indexing maps, which is its terms' `own`. */
typedef struct tp_attention_loops {
  size_t count;
  int size_params[TP_BUFFER_MAX_RANK]; /* TP_P_BATCH, TP_P_M, TP_P_K, TP_P_KEYS or TP_P_N. */
  size_t ranks[TP_EXTRA + 1];
  size_t loop_of_axis[TP_EXTRA + 1][TP_BUFFER_MAX_RANK];
} tp_attention_loops;

/* Reads and classifies the contract's indexing maps, which it copies. NULL if it has none. */
const tp_attention_loops *tp_attention_loops_of(tp_arena *arena, tp_contract *contract);

/* One query, with all that decides its output. A model of a fault changes these. */
typedef struct tp_query_row {
  const tp_problem *problem;
  size_t k, n, key_count;
  size_t sequence, head, kv_head;
  bool is_padding; /* Past the length of its sequence. */
  const double *values, *mask, *pages;
  int64_t diagonal, back, ahead; /* It sees the keys from diagonal - back to diagonal + ahead. */
  double scale, value_scale, cap, slope;
  double sink; /* Minus infinity for none. */
  bool caps_last;
} tp_query_row;

/* `row` counts the rows of all the batches of the query's grid. */
tp_query_row tp_query_at(const tp_problem *problem, size_t row);
/* Where key `key` of a query's sequence and head starts in the values of TP_B or TP_V. */
size_t tp_key_offset(const tp_query_row *query, tp_part role, size_t key);
/* Whether the causal mask, the window, or a boolean or infinite mask hides a key. */
bool tp_is_hidden(const tp_query_row *query, size_t key);

/* What a query comes to. The arrays by key have one more entry, for the sink. */
typedef struct tp_attended {
  double *scores;                /* Minus infinity for a hidden key. */
  double *products, *magnitudes; /* The scaled product, and the same of the terms' magnitudes. */
  double *biases;
  double *outputs; /* Before the value's scale. */
  double largest, log_sum;
  bool sees_key;
} tp_attended;

tp_attended tp_attended_new(tp_arena *arena, const tp_problem *problem);
void tp_attend(const tp_query_row *query, tp_attended *out);
/* From base e to the contract's. */
double tp_log_base_factor(const tp_contract *contract);

void tp_attention_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values);
void tp_attention_fill(tp_rig *rig);
void tp_attention_expect(tp_rig *rig);

uint64_t tp_attention_explain(tp_rig *rig, tp_part output);
const char *tp_attention_explanation(unsigned bit);
void tp_attention_last_clues(struct tp_diagnosis *state);

enum { TP_ATTENTION_STAGE_COUNT = 4 };
extern const tp_stage tp_attention_stages[TP_ATTENTION_STAGE_COUNT];

#endif
