/* A dense row-major array that owns its elements, or borrows a caller's. */
#ifndef TILEPROOF_ARRAY_H
#define TILEPROOF_ARRAY_H

#include <tileproof/context.h>
#include <tileproof/strided.h>

TP_BEGIN_DECLS

typedef struct tp_array tp_array;

/* Makes an array of zeros. Rank 0 holds one element. Fails with TP_INVALID_INPUT for a bad type,
 * a negative size, a rank above 32 or a byte count that overflows. */
TP_API TP_MUST_USE tp_status tp_array_create(tp_context *ctx, tp_dtype type, size_t rank,
                                             const int64_t *shape, tp_array **out_array);
/* Makes an array of the view's own elements, which are never copied or freed and must outlive it.
 * Fails as tp_array_create() does, and if the view is not row-major without gaps or its data is
 * not aligned for its type. */
TP_API TP_MUST_USE tp_status tp_array_borrow(tp_context *ctx, const tp_strided *view,
                                             tp_array **out_array);
TP_API void tp_array_destroy(tp_array *array);

TP_API tp_dtype tp_array_dtype(const tp_array *array);
TP_API size_t tp_array_rank(const tp_array *array);
TP_API const int64_t *tp_array_shape(const tp_array *array);
TP_API size_t tp_array_count(const tp_array *array);
/* Each element takes tp_dtype_size() bytes in native byte order. Integers narrower than that are
 * read from the low bits; tileproof writes i1 as 0 or 1 and extends the others by their sign. */
TP_API void *tp_array_data(const tp_array *array);

/* The array as an operand of the tuned kernels, which refuse it if its rank is above 12. */
TP_API tp_strided tp_array_view(const tp_array *array);

TP_END_DECLS

#endif
