/* Parsed MLIR. Everything lives in the module's arena and does not change after parsing.
 *
 * An op in custom form becomes what its generic form would: the same operands, attribute names and
 * regions. The parser checks syntax and the types written at each use; an op's own rules are
 * checked when it is lowered. */
#ifndef TP_MLIR_SYNTAX_IR_H
#define TP_MLIR_SYNTAX_IR_H

#include "base/dtype.h"
#include "base/table.h"
#include "mlir/syntax/affine_map.h"

#include <tileproof/module.h>

typedef struct tp_type tp_type;
typedef struct tp_attr tp_attr;
typedef struct tp_operation tp_operation;

typedef enum tp_type_kind {
  TP_TYPE_SCALAR,
  TP_TYPE_TENSOR,
  TP_TYPE_VECTOR,
  TP_TYPE_MEMREF,
  TP_TYPE_FUNCTION,
  TP_TYPE_OTHER,   /* Known by its spelling only. Unranked tensors are of this kind. */
  TP_TYPE_UNKNOWN, /* Of a result of an unknown op in custom form, until a use names the type. */
} tp_type_kind;

typedef TP_LIST(const tp_type *) tp_types;

struct tp_type {
  tp_type_kind kind;
  tp_dtype dtype;         /* Of the elements, or TP_DTYPE_NONE. Never unsigned. */
  const tp_type *element; /* The type itself unless it has a shape. */
  size_t rank;
  const int64_t *shape;    /* May hold TP_DYNAMIC. */
  uint64_t scalable_dims;  /* Of a vector, as bits. Their sizes include the module's vscale. */
  const tp_attr *encoding; /* Of a tensor, or NULL. */
  tp_types inputs, results;
  const char *spelling;    /* Without the encoding. */
  bool is_modelled;        /* Whether the core can hold its values. */
  bool is_unsigned;        /* Of a scalar such as `ui8`, whose `dtype` is signless all the same. */
  bool is_buffer;          /* A memref of such scalars or vectors. */
  bool is_in_workgroup;    /* A memref in the memory that the threads of a GPU workgroup share. */
  bool is_raw_buffer;      /* A memref behind one of AMD's buffer descriptors. */
  bool is_dispatch_tensor; /* Of IREE, which is otherwise taken for a memref. */
  /* The layout of a memref, unless it is the identity. Both may hold TP_DYNAMIC. */
  const int64_t *strides;
  int64_t offset;
  bool has_opaque_layout; /* An affine map that strides cannot express. */
};

/* Equal but for encodings, layouts and memory spaces. */
bool tp_same_type(const tp_type *a, const tp_type *b);
bool tp_same_shape(const tp_type *a, const tp_type *b);
bool tp_is_static(const tp_type *type);
const tp_type *tp_scalar_type(tp_arena *arena, tp_dtype dtype);
/* A tensor, vector or memref. Copies `shape`. */
const tp_type *tp_shaped_type(tp_arena *arena, tp_type_kind kind, const tp_type *element,
                              size_t rank, const int64_t *shape);
/* A memref with the attribute that follows its element type: a layout or a memory space. */
const tp_type *tp_with_layout(tp_arena *arena, const tp_type *memref, const tp_attr *attr);

typedef enum tp_attr_kind {
  TP_ATTR_UNIT,
  TP_ATTR_INTEGER,    /* `number`, `type`. `true` is the i1 -1, and `?` is TP_DYNAMIC. */
  TP_ATTR_FLOAT,      /* `number`, `type` */
  TP_ATTR_STRING,     /* `text`, unescaped. A bare word within a dialect attribute is one too. */
  TP_ATTR_SYMBOL,     /* `text`, without the `@` */
  TP_ATTR_TYPE,       /* `type` */
  TP_ATTR_ARRAY,      /* `items`, of `[...]` or `array<i64: ...>` */
  TP_ATTR_DICTIONARY, /* `entries` */
  TP_ATTR_MAP,        /* `map` */
  TP_ATTR_SET,        /* `map`, each of whose results is at least 0 within the set */
  TP_ATTR_STRIDES,    /* `items`; `number` is the offset */
  TP_ATTR_SPARSE,     /* `type`; `items` are the positions and the values, as dense constants */
  TP_ATTR_DENSE,      /* `type`; `elements` as in a tp_array, just one if `is_splat` */
  TP_ATTR_RESOURCE,   /* `type`; `text` names the blob */
  /* `#name<text>`, and builtin attributes that are not modelled. For IREE's encodings and matrix
   * instructions, whose text reads `key = value, ...`, also `entries`. */
  TP_ATTR_OTHER,
} tp_attr_kind;

typedef struct tp_named_attr {
  const char *name;
  const tp_attr *value;
} tp_named_attr;

typedef TP_LIST(tp_named_attr) tp_attrs;

struct tp_attr {
  tp_attr_kind kind;
  bool is_splat;
  tp_loc loc;
  const tp_type *type;
  tp_number number;
  const char *name, *text;
  TP_LIST(const tp_attr *) items;
  tp_attrs entries;
  const tp_affine_map *map;
  const void *elements;
};

/* Whether `attr` is one of the layouts that IREE puts on tensor types. */
bool tp_is_iree_encoding(const tp_attr *attr);

/* Fills `elements` and `is_splat` from `digits`, the bytes of a constant of `attr->type` in hex. */
void tp_decode_elements(tp_arena *arena, tp_attr *attr, tp_loc digits);

/* NULL if there is none. */
const tp_attr *tp_find_attr(const tp_attrs *attrs, const char *name);

typedef struct tp_ssa {
  const char *name; /* With its `%`. */
  const tp_type *type;
  tp_loc loc;
  const tp_operation *producer; /* NULL for the argument of a region. */
  const tp_attr *attrs;         /* The dictionary of a function's argument, or NULL. */
} tp_ssa;

typedef TP_LIST(const tp_ssa *) tp_ssa_list;

/* A block, and with `next` a region. The last op is the terminator, unless the custom form left it
 * implicit. */
typedef struct tp_region {
  tp_ssa_list arguments;
  TP_LIST(const tp_operation *) ops;
  tp_loc label;
  const struct tp_region *next;
} tp_region;

struct tp_operation {
  const char *name;
  const struct tp_op_def *def; /* NULL for an unknown op. In custom form it has only results. */
  tp_loc loc;                  /* Of the name. */
  tp_ssa_list operands, results;
  tp_loc text;     /* All of it, from the names of its results. Nowhere for an implied op. */
  tp_loc location; /* Within its `loc(...)`, if it has one. */
  TP_LIST(tp_loc) successors; /* The labels that it branches to. */
  /* Properties too. MLIR 16's `operand_segment_sizes` is renamed `operandSegmentSizes`. */
  tp_attrs attrs;
  TP_LIST(const tp_region *) regions;
};

struct tp_core;
struct tp_lowered_pair;
struct tp_variant;

/* A `func.func` or a `util.func`. Another dialect's function is one that is unsupported. */
struct tp_func {
  /* First, for tp_lower(). */
  struct tp_lowered_pair (*lower)(struct tp_core *core, const tp_func *before, const tp_func *after,
                                  struct tp_variant variant);
  const tp_module *module;
  const char *name;
  const char *path; /* The chunk and the enclosing modules, as one key. */
  tp_loc loc;
  tp_loc text; /* All of it. */
  size_t chunk;
  bool is_private;
  bool is_nested; /* In an op that is no module, such as an executable. It is private too. */
  const struct tp_symbols *symbols; /* What its calls and constants may name. */
  tp_types result_types;
  /* Preconditions that its user states, as in lower/conditions.h. */
  const char *const *conditions;
  size_t condition_count;
  bool zeroes_empty; /* Its user asks that an empty tensor hold zeros. */
  tp_attrs attrs;
  const tp_region *body;
  tp_ssa_list parameters; /* As written. The body's arguments lack IREE's bindings and fences. */
  /* Why it cannot be lowered, or NULL. `body` may then lack the ops after that place. */
  const char *unsupported;
  tp_loc unsupported_loc;
};

/* The function with a body that `name` means within `func`, or NULL. */
const tp_func *tp_find_callee(const tp_func *func, const char *name);
/* The place in the user's program that the op of `func`, or of a function beside it, at `loc` came
 * from: its `loc(...)` with aliases spelled out. NULL if it has none. */
const char *tp_frontend_location(tp_arena *arena, const tp_func *func, tp_loc loc);

/* A global of the memref, util or ml_program dialect. */
typedef struct tp_global {
  const char *name;
  tp_loc loc;
  const tp_type *type;
  const tp_attr *initial; /* NULL if it has none. */
  bool is_mutable, is_private;
} tp_global;
/* NULL if `func` sees none of that name that could be read. */
const tp_global *tp_find_global(const tp_func *func, const char *name);

/* The hex digits of a `dense_resource` blob, or NULL. */
const tp_loc *tp_find_resource(const tp_func *func, const char *name);

/* Calls `visit` on each op of `region` in the order of the text, those in nested regions too. */
void tp_walk_ops(const tp_region *region, void (*visit)(const tp_operation *op, void *user),
                 void *user);

/* Whether `word` is among the `words`, which spaces or commas separate. */
bool tp_lists_word(const char *words, const char *word);

/* Reading attributes. These raise a located TP_INVALID_INPUT if the attribute has another form, or
 * is absent where they have no way to say so. */

_Noreturn void tp_op_invalid(tp_context *ctx, const tp_operation *op, const char *format, ...)
    TP_PRINTF(3, 4);
_Noreturn void tp_op_unsupported(tp_context *ctx, const tp_operation *op, const char *format, ...)
    TP_PRINTF(3, 4);

typedef TP_LIST(int64_t) tp_integers;

/* The op that makes `value`, if it has this name; or NULL. */
const tp_operation *tp_made_by(const tp_ssa *value, const char *name);

static inline bool tp_has_attr(const tp_operation *op, const char *name) {
  return tp_find_attr(&op->attrs, name) != NULL;
}
const tp_attr *tp_get_attr(tp_context *ctx, const tp_operation *op, const char *name,
                           tp_attr_kind kind);
/* From `[1, 2]`, `array<i64: 1, 2>` or `dense<[1, 2]>`. Empty if the attribute is absent. */
tp_integers tp_get_integers(tp_arena *arena, const tp_operation *op, const char *name);
tp_integers tp_attr_integers(tp_arena *arena, const tp_attr *attr);
/* As tp_get_integers(), for distinct dimensions below `rank`. */
tp_integers tp_get_dims(tp_arena *arena, const tp_operation *op, const char *name, size_t rank);
/* The word in `"parallel"` or `#linalg.iterator_type<parallel>`. */
const char *tp_attr_word(tp_context *ctx, const tp_attr *attr);

#endif
