/* Sweeps many paths for little more than the price of one.
 *
 * Nearly all of a sweep's time goes into making cases and their answers. So every path of a group
 * runs on each case, between the same guard pages, and the oracle judges the first one's output.
 * That verdict holds for each path whose output has the same bits. The others are judged by
 * replaying the case for them. */
#ifndef TP_TESTS_KERNELS_PATHS_GROUP_H
#define TP_TESTS_KERNELS_PATHS_GROUP_H

#include "module.h"

enum { MOST_PATHS = 64 };

typedef struct path {
  const kernel_module *module;
  adapter adapter;
  uint64_t cases, whole_sweeps, sampled_sweeps;
  bool failed;
} path;

/* Sweeps the paths whose bits are set in `members`. Prints what fails, and marks those paths. */
void sweep_group(path *paths, uint64_t members, const tp_contract *contract, double effort);

#endif
