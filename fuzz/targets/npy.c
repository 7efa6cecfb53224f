/* Any bytes are an array or an error, and never a crash. The last byte picks the expected type. */
#include <stdint.h>
#include <stdlib.h>
#include <tileproof/npy.h>
#include <tileproof/number.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const tp_dtype types[] = {TP_DTYPE_NONE, TP_BF16, TP_I4, TP_I1, TP_F32, TP_INDEX};
  const tp_dtype expected = types[size ? data[size - 1] % (sizeof types / sizeof *types) : 0];
  tp_context *ctx;
  tp_array *array;
  if (tp_context_create(&ctx) != TP_OK) return 0;
  const tp_status status = tp_npy_parse(ctx, "fuzzed.npy", data, size, expected, &array);
  if (status != TP_OK && status != TP_INVALID_INPUT) abort();
  if (array && (tp_array_count(array) * tp_dtype_size(tp_array_dtype(array)) > size ||
                (expected && tp_array_dtype(array) != expected)))
    abort();
  tp_array_destroy(array);
  tp_context_destroy(ctx);
  return 0;
}
