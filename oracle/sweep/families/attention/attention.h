/* The parts of tp_attention_family. */
#ifndef TP_SWEEP_FAMILIES_ATTENTION_ATTENTION_H
#define TP_SWEEP_FAMILIES_ATTENTION_ATTENTION_H

#include "sweep/family.h"

/* Reads and classifies the contract's indexing maps, which it copies. Without maps, the loops are
 * batch, kv head, head within its group, m, k, keys and n. */
tp_attention_loops tp_attention_loops_of(tp_arena *arena, tp_contract *contract);

void tp_attention_fill(tp_rig *rig);
const double *tp_attention_bound(tp_rig *rig);

#endif
