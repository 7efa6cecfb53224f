/* A packing is a list of parts. Applied to operand types, it becomes a list of loops. */
#ifndef TP_MAPS_CLASSIFY_PACKING_H
#define TP_MAPS_CLASSIFY_PACKING_H

#include "maps/classify/classification.h"

#include <tileproof/packing.h>

struct tp_packing {
  tp_arena storage;
  bool is_vnni;
  TP_LIST(tp_packing_part) parts;
};

tp_packing *tp_standard_packing(tp_arena *arena, tp_claim form);

typedef struct tp_packed_loop {
  tp_loop_class loop_class;
  int64_t size;
  size_t axis[TP_ABC]; /* That the loop indexes, alone or as a digit; or TP_NO_AXIS. */
} tp_packed_loop;

typedef struct tp_packed_loops {
  tp_packing_rule broken; /* Unless this is TP_PACKING_VALID, only `message` is set. */
  const char *message;
  TP_LIST(tp_packed_loop) loops;
} tp_packed_loops;

typedef enum tp_packing_checks {
  TP_CHECK_STRICTLY,
  TP_CHECK_AS_UPSTREAM,   /* Dynamic batch sizes pass, and only B's element type is examined. */
  TP_CHECK_OUTER_DYNAMIC, /* As tp_packing_emit() says. */
} tp_packing_checks;

tp_packed_loops tp_packing_loops(tp_arena *arena, const tp_packing *packing,
                                 const tp_operand_type types[TP_ABC], tp_packing_checks checks);
/* The generic, without its body. */
tp_nest *tp_packed_nest(tp_arena *arena, const tp_packed_loops *packed,
                        const tp_operand_type types[TP_ABC]);

/* Leaves the body aside, in both views. */
tp_claim_result tp_find_packing(tp_arena *arena, const tp_subject *subject,
                                const tp_packing *packing);

#endif
