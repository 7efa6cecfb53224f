/* IREE tiles a map_store into parallel iterations that each put back all of its destination, and
 * counts on bufferization to make that an update in place. Those slices overlap. What must not is
 * the elements that are stored, so the destination is taken for memory that the iterations share.
 */
#ifndef TP_MLIR_DIALECTS_SCF_IN_PLACE_H
#define TP_MLIR_DIALECTS_SCF_IN_PLACE_H

#include "mlir/lower/memory/memory.h"

/* Whether the scf.forall `loop` does nothing with its output `position` but such stores. If so they
 * share memory from here on. Ask before the loop begins. */
bool tp_stores_in_place(tp_lowering *l, const tp_operation *loop, size_t position,
                        const tp_tensor *initial);
/* That memory, for one of those stores; or NULL. Only accesses to it count, not its contents. */
const tp_memref *tp_shared_destination(const tp_lowering *l, const tp_operation *store);

#endif
