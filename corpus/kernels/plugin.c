/* The zoo as a plug-in: tileproof test --lib libtileproof_zoo.so --abi plugin */
#include "zoo.h"

const zoo_kernel *zoo_kernel_at(size_t position) {
  const zoo_kernel *const tables[] = {zoo_matmuls, zoo_orders,      zoo_integers,
                                      zoo_packs,   zoo_attentions,  zoo_quantized,
                                      zoo_servers, zoo_convolutions};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
    for (const zoo_kernel *kernel = tables[i]; kernel->name; kernel++)
      if (position-- == 0) return kernel;
  return NULL;
}

TP_API tp_plugin_entry tileproof_plugin;

const tp_plugin_kernel *tileproof_plugin(size_t position) {
  static tp_plugin_kernel current;
  const zoo_kernel *kernel = zoo_kernel_at(position);
  if (!kernel) return NULL;
  current = (tp_plugin_kernel){sizeof current, kernel->name, kernel->contract, kernel->run,
                               (void *)kernel};
  return &current;
}
