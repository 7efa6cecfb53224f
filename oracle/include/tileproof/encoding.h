/* IREE's encoding attribute: which operand of which contraction a tensor is. Never changes. */
#ifndef TILEPROOF_ENCODING_H
#define TILEPROOF_ENCODING_H

#include <tileproof/affine.h>

TP_BEGIN_DECLS

typedef struct tp_encoding tp_encoding;

/* IREE's spellings of the attribute, and the rules for tiles that went with them. */
typedef enum tp_era {
  TP_ERA_AS_SPELLED = 0, /* In options only: the era of the encoding. */
  TP_ERA_2023 = 1,       /* `user` and `role` */
  TP_ERA_2024 = 2,       /* `bcast_map` and `round_dims_to` */
  TP_ERA_CURRENT = 3,    /* Nested maps and `iteration_sizes` */
} tp_era;

typedef enum tp_encoded_op {
  TP_ENCODED_MATMUL = 0,
  TP_ENCODED_SCALED_MATMUL = 1,
  TP_ENCODED_CONV = 2,
} tp_encoded_op;

/* The spellings of a tp_encoded_op, such as "scaled_matmul", and of the 2023 `role` of an operand,
 * such as "RHS". NULL for any other number. */
TP_API const char *tp_encoded_op_name(size_t op);
TP_API const char *tp_encoding_role_name(size_t operand);

/* Reads an attribute in any spelling, alone or within a tensor type. Definitions such as
 * `#a = affine_map<...>` may come first. `name` is the file name that diagnostics show. */
TP_API TP_MUST_USE tp_status tp_encoding_parse(tp_context *ctx, const char *name, const char *text,
                                               tp_encoding **out_encoding);

/* Start from TP_ENCODING_FIELDS_INIT. Later releases add fields at the end only. */
typedef struct tp_encoding_fields {
  size_t size;    /* sizeof(tp_encoding_fields) */
  size_t operand; /* 0 is the LHS, 1 the RHS and 2 the result. */
  tp_encoded_op op;
  size_t operand_count; /* Of the op: the length of the next two. */
  const tp_dtype *element_types;
  const tp_map *const *maps;      /* May be NULL. */
  const int64_t *iteration_sizes; /* One for each loop, TP_DYNAMIC for `?`. May be NULL. */
  const int64_t *round_dims_to;   /* M, N and K, in place of the above. May be NULL. */
} tp_encoding_fields;

#define TP_ENCODING_FIELDS_INIT                                                                    \
  { sizeof(tp_encoding_fields), 0, TP_ENCODED_MATMUL, 3, NULL, NULL, NULL, NULL }

TP_API TP_MUST_USE tp_status tp_encoding_create(tp_context *ctx, const tp_encoding_fields *fields,
                                                tp_encoding **out_encoding);
/* The encoding of another operand of the same op. */
TP_API TP_MUST_USE tp_status tp_encoding_for_operand(tp_context *ctx, const tp_encoding *encoding,
                                                     size_t operand, tp_encoding **out_encoding);
/* A clone whose operand's own map is followed by `broadcast` alone, or by nothing if it is NULL. */
TP_API TP_MUST_USE tp_status tp_encoding_with_broadcast(tp_context *ctx,
                                                        const tp_encoding *encoding,
                                                        const tp_map *broadcast,
                                                        tp_encoding **out_encoding);
TP_API void tp_encoding_destroy(tp_encoding *encoding);

/* What these return lives as long as the encoding. */

TP_API tp_era tp_encoding_era(const tp_encoding *encoding);
/* The attribute, in its era's spelling. */
TP_API const char *tp_encoding_text(const tp_encoding *encoding);
/* The fields, with the first map of each operand. A 2023 encoding has the maps and sizes that its
 * `user` and `original_type` imply. */
TP_API const tp_encoding_fields *tp_encoding_get_fields(const tp_encoding *encoding);
/* From the op's loops to the encoded tensor, broadcasts included. NULL if there are no maps. */
TP_API const tp_map *tp_encoding_map(const tp_encoding *encoding);
/* The `bcast_map`: from the operand's own map's results to the encoded tensor. Several broadcasts
 * are composed. NULL if there is none. */
TP_API const tp_map *tp_encoding_broadcast(const tp_encoding *encoding);
/* The attribute's full name in its era, such as "iree_encoding.encoding". */
TP_API const char *tp_encoding_attribute_name(const tp_encoding *encoding);
/* The 2023 `user` that stands for the op, such as "BATCH_MATMUL_I8I8I32"; NULL if it is neither of
 * the next two. */
TP_API const char *tp_encoding_user_name(const tp_encoding *encoding);
/* Whether the op contracts one loop each of M, N and K: with no batch loop, or with one. */
TP_API bool tp_encoding_user_is_matmul(const tp_encoding *encoding);
TP_API bool tp_encoding_user_is_batch_matmul(const tp_encoding *encoding);
/* The first axis of the encoded tensor that is exactly this loop, or -1. */
TP_API int tp_encoding_axis_of(const tp_encoding *encoding, size_t loop);

TP_END_DECLS

#endif
