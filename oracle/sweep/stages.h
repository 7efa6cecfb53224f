/* The cases of the sweep. Each depends only on the contract, the seed and its own position. */
#ifndef TP_SWEEP_STAGES_H
#define TP_SWEEP_STAGES_H

#include "sweep/terms.h"

/* The last stage has no end. It runs only when the caller asks for more time. */
enum { TP_STAGE_COUNT = 10, TP_OPEN_STAGE = TP_STAGE_COUNT - 1 };

const char *tp_stage_name(size_t stage);
size_t tp_stage_size(const tp_terms *terms, size_t stage, double effort);
tp_recipe tp_stage_recipe(const tp_terms *terms, size_t stage, double effort, uint64_t seed,
                          size_t position);

#endif
