/* linalg's named ops, one row each.
 *
 * A row names its loops by letters, and then lists the letters that index each operand. D, H and W
 * are windowed: d, h or w times a stride, plus z, y or x times a dilation. */
#include "mlir/dialects/linalg/linalg.h"

#include <string.h>

/* (kind = attribute)? (indexing_maps = [...])? attr-dict ins outs attr-dict (-> types)? */
static void parse_named(tp_parser *p, tp_operation *op) {
  static const char *const keywords[] = {"kind", "indexing_maps"};
  if (tp_lists_word(op->def->properties, "kind") && tp_peek(p, "<")) tp_parse_enum(p, op, "kind");
  for (size_t i = 0; i < TP_COUNT(keywords); i++) {
    if (!tp_lists_word(op->def->properties, keywords[i]) || !tp_accept(p, keywords[i])) continue;
    tp_expect(p, "=");
    tp_set_attr(p, op, keywords[i], tp_parse_attr(p));
  }
  tp_parse_ins_and_outs(p, op);
  tp_parse_attr_dict(p, op);
  tp_parse_optional_results(p, op);
}

static const tp_affine_expr *new_expr(tp_arena *arena, tp_affine_expr expr) {
  return TP_COPY_ARRAY(arena, tp_affine_expr, &expr, 1);
}

static const tp_affine_expr *scaled_loop(tp_arena *arena, const char *loops, char letter,
                                         int64_t factor) {
  const tp_affine_expr *loop =
      new_expr(arena, (tp_affine_expr){TP_AFFINE_DIM, .value = strchr(loops, letter) - loops});
  if (factor == 1) return loop;
  const tp_affine_expr *scale =
      new_expr(arena, (tp_affine_expr){TP_AFFINE_CONSTANT, .value = factor});
  return new_expr(arena, (tp_affine_expr){TP_AFFINE_MUL, .left = loop, .right = scale});
}

/* The entry of `strides` or `dilations` for windowed dimension number `window`. */
static int64_t window_factor(tp_arena *arena, const tp_operation *op, const char *name,
                             size_t window) {
  const tp_structured_rule *rule = op->def->data;
  if (!(rule->flags & TP_TAKES_STRIDES) || !tp_has_attr(op, name)) return 1;
  size_t count = 0;
  for (const char *loop = rule->loops; *loop; loop++) count += *loop >= 'x';
  const tp_integers factors = tp_get_integers(arena, op, name);
  if (factors.count != count) tp_op_invalid(arena->ctx, op, "it needs %zu %s", count, name);
  return factors.items[window];
}

static const tp_affine_expr *index_expr(tp_arena *arena, const tp_operation *op, char letter,
                                        size_t *window) {
  static const char windowed[] = "DHW";
  const char *loops = ((const tp_structured_rule *)op->def->data)->loops;
  const char *axis = strchr(windowed, letter);
  if (!axis) return scaled_loop(arena, loops, letter, 1);
  const int64_t stride = window_factor(arena, op, "strides", *window);
  const int64_t dilation = window_factor(arena, op, "dilations", (*window)++);
  return new_expr(arena, (tp_affine_expr){
                             TP_AFFINE_ADD,
                             .left = scaled_loop(arena, loops, "dhw"[axis - windowed], stride),
                             .right = scaled_loop(arena, loops, "zyx"[axis - windowed], dilation)});
}

static void lettered_maps(tp_arena *arena, const tp_structured *s, const tp_affine_map **out_maps) {
  const tp_structured_rule *rule = s->op->def->data;
  const char *letters = rule->operands;
  for (size_t i = 0, window = 0; i < s->op->operands.count; i++) {
    const size_t rank = strcspn(letters, ",");
    const tp_affine_expr **results = TP_NEW_ARRAY(arena, const tp_affine_expr *, rank);
    for (size_t d = 0; d < rank; d++) results[d] = index_expr(arena, s->op, letters[d], &window);
    const tp_affine_map map = {strlen(rule->loops), 0, rank, results};
    out_maps[i] = TP_COPY_ARRAY(arena, tp_affine_map, &map, 1);
    letters += rank + 1;
  }
}

#define ROW(name, count, attrs, ...)                                                               \
  {                                                                                                \
    "linalg." name, parse_named, tp_lower_structured,                                              \
        .memory = TP_WRITES_INITS, .operands = count, .regions = 1, .is_variadic = count == 0,     \
        .properties = attrs, .data = &(const tp_structured_rule) {                                 \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }
#define LETTERED(name, count, attrs, body, flags, loops, operands)                                 \
  ROW(name, count, attrs, lettered_maps, body, flags, loops, operands)
#define POINTWISE(name, count, attrs, body, flags)                                                 \
  ROW(name, count, attrs, tp_pointwise_maps, body, flags, NULL, NULL)

#define MULTIPLY_ADD "$2 ^0 ^1 mul add"
#define QUANTIZED_MULTIPLY_ADD "$4 ^0 ^2 sub ^1 ^3 sub mul add"
#define WINDOW "strides dilations"

#define PRODUCT(name, ...) LETTERED(name, 3, "", MULTIPLY_ADD, 0, __VA_ARGS__)
#define CAST_PRODUCT(name, ...) LETTERED(name, 3, "cast", MULTIPLY_ADD, TP_TAKES_CAST, __VA_ARGS__)
#define MAPPED_PRODUCT(name, ...)                                                                  \
  LETTERED(name, 3, "cast indexing_maps", MULTIPLY_ADD, TP_TAKES_CAST | TP_TAKES_MAPS, __VA_ARGS__)
#define CONV(name, ...) LETTERED(name, 3, WINDOW, MULTIPLY_ADD, TP_TAKES_STRIDES, __VA_ARGS__)
#define QUANTIZED_CONV(name, ...)                                                                  \
  LETTERED(name, 5, WINDOW, QUANTIZED_MULTIPLY_ADD, TP_TAKES_STRIDES, __VA_ARGS__)
#define POOL(name, function, ...)                                                                  \
  LETTERED("pooling_" name, 3, WINDOW, "$2 ^0 " function, TP_TAKES_STRIDES, __VA_ARGS__)
#define UNSIGNED_POOL(name, function, ...)                                                         \
  LETTERED("pooling_" name "_unsigned", 3, WINDOW, "$2 ^0 " function "_unsigned",                  \
           TP_TAKES_STRIDES | TP_ALWAYS_UNSIGNED, __VA_ARGS__)
#define UNARY(name) POINTWISE(name, 2, "", "$0 " name, 0)
#define BINARY(name, function) POINTWISE(name, 3, "", "$0 $1 " function, 0)

const tp_op_def tp_linalg_named_ops[] = {
    ROW("contract", 3, "cast indexing_maps", .body = MULTIPLY_ADD, .flags = TP_TAKES_CAST),
    MAPPED_PRODUCT("matmul", "mnk", "mk,kn,mn"),
    MAPPED_PRODUCT("batch_matmul", "bmnk", "bmk,bkn,bmn"),
    MAPPED_PRODUCT("batch_reduce_matmul", "bmnk", "bmk,bkn,mn"),
    CAST_PRODUCT("matmul_transpose_a", "mnk", "km,kn,mn"),
    CAST_PRODUCT("matmul_transpose_b", "mnk", "mk,nk,mn"),
    PRODUCT("batch_matmul_transpose_a", "bmnk", "bkm,bkn,bmn"),
    PRODUCT("batch_matmul_transpose_b", "bmnk", "bmk,bnk,bmn"),
    LETTERED("matmul_unsigned", 3, "", MULTIPLY_ADD, TP_ALWAYS_UNSIGNED, "mnk", "mk,kn,mn"),
    PRODUCT("mmt4d", "MNKmnk", "MKmk,NKnk,MNmn"),
    PRODUCT("batch_mmt4d", "bMNKmnk", "bMKmk,bNKnk,bMNmn"),
    PRODUCT("matvec", "mk", "mk,k,m"),
    PRODUCT("vecmat", "nk", "k,kn,n"),
    PRODUCT("batch_matvec", "bmk", "bmk,bk,bm"),
    PRODUCT("batch_vecmat", "bnk", "bk,bkn,bn"),
    PRODUCT("dot", "k", "k,k,"),
    LETTERED("quantized_matmul", 5, "", QUANTIZED_MULTIPLY_ADD, 0, "mnk", "mk,kn,,,mn"),
    LETTERED("quantized_batch_matmul", 5, "", QUANTIZED_MULTIPLY_ADD, 0, "bmnk", "bmk,bkn,,,bmn"),

    PRODUCT("conv_1d", "wx", "W,x,w"),
    PRODUCT("conv_2d", "hwyx", "HW,yx,hw"),
    PRODUCT("conv_3d", "dhwzyx", "DHW,zyx,dhw"),
    CONV("conv_1d_nwc_wcf", "nwfxc", "nWc,xcf,nwf"),
    CONV("conv_1d_ncw_fcw", "nfwcx", "ncW,fcx,nfw"),
    CONV("conv_2d_nhwc_hwcf", "nhwfyxc", "nHWc,yxcf,nhwf"),
    CONV("conv_2d_nhwc_fhwc", "nhwfyxc", "nHWc,fyxc,nhwf"),
    CONV("conv_2d_nchw_fchw", "nfhwcyx", "ncHW,fcyx,nfhw"),
    CONV("conv_2d_ngchw_fgchw", "ngfhwcyx", "ngcHW,fgcyx,ngfhw"),
    CONV("conv_2d_ngchw_gfchw", "ngfhwcyx", "ngcHW,gfcyx,ngfhw"),
    CONV("conv_2d_nhwgc_gfhwc", "nhwgfyxc", "nHWgc,gfyxc,nhwgf"),
    CONV("conv_3d_ndhwc_dhwcf", "ndhwfzyxc", "nDHWc,zyxcf,ndhwf"),
    CONV("conv_3d_ncdhw_fcdhw", "nfdhwczyx", "ncDHW,fczyx,nfdhw"),
    QUANTIZED_CONV("conv_2d_nhwc_hwcf_q", "nhwfyxc", "nHWc,yxcf,,,nhwf"),
    QUANTIZED_CONV("conv_2d_nhwc_fhwc_q", "nhwfyxc", "nHWc,fyxc,,,nhwf"),
    QUANTIZED_CONV("conv_2d_nchw_fchw_q", "nfhwcyx", "ncHW,fcyx,,,nfhw"),
    QUANTIZED_CONV("conv_2d_ngchw_gfchw_q", "ngfhwcyx", "ngcHW,gfcyx,,,ngfhw"),
    QUANTIZED_CONV("conv_2d_nhwgc_gfhwc_q", "nhwgfyxc", "nHWgc,gfyxc,,,nhwgf"),
    QUANTIZED_CONV("conv_3d_ndhwc_dhwcf_q", "ndhwfzyxc", "nDHWc,zyxcf,,,ndhwf"),
    CONV("depthwise_conv_1d_nwc_wc", "nwcx", "nWc,xc,nwc"),
    CONV("depthwise_conv_1d_ncw_cw", "nwcx", "ncW,cx,ncw"),
    CONV("depthwise_conv_1d_nwc_wcm", "nwcmx", "nWc,xcm,nwcm"),
    CONV("depthwise_conv_2d_nhwc_hwc", "nhwcyx", "nHWc,yxc,nhwc"),
    CONV("depthwise_conv_2d_nchw_chw", "nhwcyx", "ncHW,cyx,nchw"),
    CONV("depthwise_conv_2d_nhwc_hwcm", "nhwcmyx", "nHWc,yxcm,nhwcm"),
    CONV("depthwise_conv_3d_ndhwc_dhwc", "ndhwzyxc", "nDHWc,zyxc,ndhwc"),
    CONV("depthwise_conv_3d_ncdhw_cdhw", "ndhwzyxc", "ncDHW,czyx,ncdhw"),
    CONV("depthwise_conv_3d_ndhwc_dhwcm", "ndhwmzyxc", "nDHWc,zyxcm,ndhwcm"),
    QUANTIZED_CONV("depthwise_conv_2d_nhwc_hwc_q", "nhwcyx", "nHWc,yxc,,,nhwc"),
    QUANTIZED_CONV("depthwise_conv_2d_nhwc_hwcm_q", "nhwcmyx", "nHWc,yxcm,,,nhwcm"),

    POOL("nwc_sum", "add", "nwcx", "nWc,x,nwc"),
    POOL("nwc_max", "max_signed", "nwcx", "nWc,x,nwc"),
    POOL("nwc_min", "min_signed", "nwcx", "nWc,x,nwc"),
    UNSIGNED_POOL("nwc_max", "max", "nwcx", "nWc,x,nwc"),
    UNSIGNED_POOL("nwc_min", "min", "nwcx", "nWc,x,nwc"),
    POOL("ncw_sum", "add", "ncwx", "ncW,x,ncw"),
    POOL("ncw_max", "max_signed", "ncwx", "ncW,x,ncw"),
    POOL("nhwc_sum", "add", "nhwcyx", "nHWc,yx,nhwc"),
    POOL("nhwc_max", "max_signed", "nhwcyx", "nHWc,yx,nhwc"),
    POOL("nhwc_min", "min_signed", "nhwcyx", "nHWc,yx,nhwc"),
    UNSIGNED_POOL("nhwc_max", "max", "nhwcyx", "nHWc,yx,nhwc"),
    UNSIGNED_POOL("nhwc_min", "min", "nhwcyx", "nHWc,yx,nhwc"),
    POOL("nchw_sum", "add", "nchwyx", "ncHW,yx,nchw"),
    POOL("nchw_max", "max_signed", "nchwyx", "ncHW,yx,nchw"),
    POOL("ndhwc_sum", "add", "ndhwczyx", "nDHWc,zyx,ndhwc"),
    POOL("ndhwc_max", "max_signed", "ndhwczyx", "nDHWc,zyx,ndhwc"),
    POOL("ndhwc_min", "min_signed", "ndhwczyx", "nDHWc,zyx,ndhwc"),

    POINTWISE("fill", 2, "", "^0", 0),
    POINTWISE("copy", 2, "cast", "^0", TP_TAKES_CAST),
    POINTWISE("elementwise", 0, "kind indexing_maps", "apply", TP_TAKES_MAPS),
    POINTWISE("elemwise_unary", 2, "fun cast", "apply", TP_TAKES_CAST),
    POINTWISE("elemwise_binary", 3, "fun cast", "apply", TP_TAKES_CAST),
    POINTWISE("select", 4, "", "$0 $1 $2 select", 0),
    BINARY("add", "add"),
    BINARY("sub", "sub"),
    BINARY("mul", "mul"),
    BINARY("div", "div"),
    BINARY("div_unsigned", "div_unsigned"),
    BINARY("max", "max_signed"),
    BINARY("min", "min_signed"),
    BINARY("powf", "powf"),
    UNARY("abs"),
    UNARY("ceil"),
    UNARY("erf"),
    UNARY("exp"),
    UNARY("floor"),
    UNARY("log"),
    UNARY("negf"),
    UNARY("reciprocal"),
    UNARY("round"),
    UNARY("rsqrt"),
    UNARY("sqrt"),
    UNARY("square"),
    UNARY("tanh"),
    {0},
};
