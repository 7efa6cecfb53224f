#include "cli/evidence.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void cli_save_obligation(void *user, const char *purpose, const char *smtlib) {
  cli_evidence *evidence = user;
  char path[4096];
  (void)mkdir(evidence->smt_folder, 0777);
  (void)snprintf(path, sizeof path, "%s/%05zu-%s.smt2", evidence->smt_folder,
                 ++evidence->obligation_count, purpose);
  const int error =
      evidence->has_failed ? 0 : tp_write_file(path, &(tp_bytes){smtlib, strlen(smtlib)}, 1);
  if (error) cli_error(evidence->run, "cannot write %s: %s", path, strerror(error));
  evidence->has_failed |= error != 0;
}

json_t *cli_save_evidence(cli_evidence *evidence, const cli_comparison *comparison) {
  (void)evidence;
  (void)comparison;
  return NULL;
}
