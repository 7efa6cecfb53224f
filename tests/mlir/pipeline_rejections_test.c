/* Loops, vector code and IREE's ops that must be refused, at the position that a backquote marks.
 */
#include "mlir/reading.h"

#define FUNC(ops)                                                                                  \
  "func.func @f(%x: f32, %n: i64, %i: index, %b: i1, %t: " T ", %w: tensor<?xf32>,\n"              \
  "    %v: " V ", %m: " M ", %on: vector<4xi1>, %z: vector<4xi32>) -> f32 {\n"                     \
  "  " ops "\n  return %x : f32\n}\n"
#define T "tensor<4xf32>"
#define V "vector<4xf32>"
#define M "vector<2x3xf32>"
#define FOR "scf.for %j = %i to %i step %i "
#define FORALL(ops)                                                                                \
  "scf.forall (%j) in (2) shared_outs(%o = %t) -> " T " { scf.forall.in_parallel {" ops "} }"
#define READ(attrs, type) "`vector.transfer_read %t[%i], %x " attrs " : " T ", " type
#define MAP(text) "{permutation_map = affine_map<" text ">}"
#define K "affine_map<(k) -> (k)>"
#define NONE "affine_map<(k) -> ()>"
#define DOT(maps, iterators, operands)                                                             \
  "`vector.contract {indexing_maps = [" maps "], iterator_types = [" iterators "]} " operands
#define DOT_MAPS K ", " K ", " NONE
#define DOT_OPERANDS "%v, %v, %x : " V ", " V " into f32"
#define ATTENTION(maps, score)                                                                     \
  "`iree_linalg_ext.attention {indexing_maps = [" maps "]} ins(%t, %t, %t, %x : " T ", " T ", " T  \
  ", f32) outs(%t : " T ") { ^bb0(%s: " score "): %u = arith.negf %s : " score                     \
  " iree_linalg_ext.yield %u : " score " } -> " T

static const rejection invalid[] = {
    {"2 types are given for 1 values", FUNC(FOR "iter_args(%a = %x) -> `(f32, f32) {}")},
    {"must end in scf.yield", FUNC("`" FOR "iter_args(%a = %x) -> f32 {}")},
    {"i64 and f32 must be the same", FUNC(FOR "iter_args(%a = %x) -> f32 { `scf.yield %n : i64 }")},
    {"integer bounds", FUNC("`scf.for %j = %x to %x step %x : f32 {}")},
    {"its region must end in scf.yield", FUNC("`scf.if %b -> f32 { scf.yield %x : f32 }")},
    {"expected 2 values", FUNC("scf.forall (%j, %k) in `(2) {}")},
    {"one of the shared_outs",
     FUNC(FORALL("`tensor.parallel_insert_slice %t into %t[0] [4] [1] : " T " into " T))},
    {"a basis of 3 for 1", FUNC("`affine.linearize_index [%i] by (2, 3, 4) : index")},
    {"needs a permutation_map", FUNC(READ("", M))},
    {"from 1 dimensions to 1", FUNC(READ(MAP("(a, b) -> (a)"), V))},
    {"distinct dimensions and zeros", FUNC(READ(MAP("(a) -> (a, a)"), M))},
    {"one in_bounds entry", FUNC(READ("{in_bounds = [true, true]}", V))},
    {"lanes of shape [3]", FUNC(READ(", %on", "vector<3xf32>"))},
    {"a mask of i1", FUNC(READ(", %z", V))},
    {"cannot broadcast",
     FUNC("`vector.transfer_write %v, %t[%i] " MAP("(a) -> (0)") ": " V ", " T)},
    {"one size for each dimension", FUNC("`vector.create_mask %i, %i : vector<4xi1>")},
    {"only one op", FUNC("`vector.mask %on { ub.poison : f32 ub.poison : f32 } : vector<4xi1>")},
    {"yields 0 values for 1", FUNC("`vector.mask %on {} : vector<4xi1> -> f32")},
    {"cannot combine f32 with `xor`", FUNC("`vector.reduction <xor>, %v : " V " into f32")},
    {"cannot change the element type", FUNC("`vector.reduction <add>, %v : " V " into f64")},
    {"rank 0 or 1", FUNC("`vector.reduction <add>, %m : " M " into f32")},
    {"that its operand lacks", FUNC("`vector.multi_reduction <add>, %v, %x [1] : " V " to f32")},
    {"three indexing maps", FUNC(DOT(K, "\"reduction\"", DOT_OPERANDS))},
    {"does not fit operand 2", FUNC(DOT(K ", " K ", " K, "\"reduction\"", DOT_OPERANDS))},
    {"the iterator type \"reduction\"", FUNC(DOT(DOT_MAPS, "\"parallel\"", DOT_OPERANDS))},
    {"vectors of rank 1", FUNC("`vector.outerproduct %m, %v : " M ", " V)},
    {"needs floats", FUNC("`vector.fma %z, %z, %z : vector<4xi32>")},
    {"cannot stretch", FUNC("`vector.broadcast %v : " V " to " M)},
    {"cannot make a tensor", FUNC("`vector.broadcast %x : f32 to " T)},
    {"number of lanes", FUNC("`vector.shape_cast %v : " V " to " M)},
    {"needs a permutation", FUNC("`vector.transpose %m, [1, 0] : " M " to " M)},
    {"out of range", FUNC("`vector.shuffle %v, %v [8] : " V ", " V)},
    {"must double", FUNC("`vector.interleave %v, %v : " V " -> " V)},
    {"must halve", FUNC("`vector.deinterleave %v : " V " -> " V)},
    {"too many indices", FUNC("`vector.extract %v[0, 0] : f32 from " V)},
    {"strides of 1",
     FUNC("`vector.insert_strided_slice %v, %v {offsets = [0], strides = [2]} : " V " into " V)},
    {"out of bounds in dimension 0",
     FUNC("`vector.insert_strided_slice %v, %v {offsets = [1], strides = [1]} : " V " into " V)},
    {"one of their dimensions",
     FUNC("`linalg.softmax dimension(1) ins(%t : " T ") outs(%t : " T ") -> " T)},
    {"one map for each operand", FUNC(ATTENTION(K, "f32"))},
    {"does not fit operand 3", FUNC(ATTENTION(K ", " K ", " K ", " K ", " K, "f32"))},
    {"that the view lacks", FUNC("`hal.buffer_view.dim<%t : " T ">[1] : index")},
};

static const rejection unsupported[] = {
    {"may change size",
     FUNC("`" FOR "iter_args(%a = %w) -> tensor<?xf32> {\n"
          "%e = tensor.empty(%j) : tensor<?xf32> scf.yield %e : tensor<?xf32>}")},
    {"may be negative as unsigned", FUNC("`scf.for unsigned %j = %n to %n step %n : i64 {}")},
    {"not supported in `scf.forall.in_parallel`", FUNC(FORALL("`ub.poison : f32"))},
    {"not supported under a mask",
     FUNC("vector.mask %on { `arith.divsi %z, %z : vector<4xi32> } : vector<4xi1> -> "
          "vector<4xi32>")},
    {"between different element types", FUNC(READ("", "vector<4xf16>"))},
    {"from i32 to f32",
     FUNC(DOT(DOT_MAPS, "\"reduction\"", "%z, %z, %x : vector<4xi32>, vector<4xi32> into f32"))},
    {"a region that takes f32", FUNC(ATTENTION(K ", " K ", " K ", " NONE ", " K, "f16"))},
    {"projected permutations",
     FUNC(ATTENTION("affine_map<(k) -> (k + 1)>, " K ", " K ", " NONE ", " K, "f32"))},
    {"the property `is_causal`", FUNC("`iree_linalg_ext.attention <is_causal = true>")},
    {"@g is not a global", "util.global @h = 1.0 : f32\n" FUNC("`util.global.load @g : f32")},
    {"each of one tensor type",
     "util.func @f(%a: !hal.buffer_view) -> " T " {\n"
     "%0 = `hal.tensor.import %a : !hal.buffer_view -> tensor<2x2xf32> as " T "\n"
     "util.return %0 : " T "}"},
    {"!hal.buffer_view is not supported", "util.func @f(`%a: !hal.buffer_view) { util.return }"},
};

int main(void) {
  return RUN_ROWS(invalid, is_invalid) + RUN_ROWS(unsupported, is_unsupported);
}
