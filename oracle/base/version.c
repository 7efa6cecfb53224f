#include <tileproof/tileproof.h>

const char *tp_version(void) {
  return TP_VERSION;
}
