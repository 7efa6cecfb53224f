/* A gate's results for people and for CI services. */
#ifndef TP_HARNESS_GATE_REPORT_H
#define TP_HARNESS_GATE_REPORT_H

#include "harness/gate/file.h"

/* Each prints nothing for a result that passes. */
void gate_print_result(tp_arena *arena, const cli *run, const json_t *result);
void gate_print_annotation(tp_arena *arena, const cli *run, const json_t *result);

/* A test case fails exactly if it makes the command fail. One that passes with no proof and no
 * trials is skipped. */
void gate_write_junit(tp_arena *arena, const cli *run, const char *path, const json_t *results);

#endif
