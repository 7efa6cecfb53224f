/* Input that must be refused, at the position that a backquote marks. */
#include "mlir/reading.h"

#define FUNC(ops)                                                                                  \
  "func.func @f(%x: f32, %n: i32, %i: index, %b: i1, %v: tensor<4xf32>, %w: tensor<?xf32>,\n"      \
  "    %m: tensor<2x3xf32>, %p: tensor<2x2xf32>, %z: tensor<4xi32>, %s: tensor<f32>) -> f32 {\n"   \
  "  " ops "\n  return %x : f32\n}\n"
#define V "tensor<4xf32>"
#define M "tensor<2x3xf32>"
#define P "tensor<2x2xf32>"
#define ID "affine_map<(i) -> (i)>"
#define GENERIC(maps, iterators, body)                                                             \
  "linalg.generic {indexing_maps = [" maps "], iterator_types = [" iterators "]} "                 \
  "outs(%v : " V ") {" body "} -> " V
#define PARALLEL "\"parallel\""
#define KEEP "^bb0(%o: f32): linalg.yield %o : f32"
#define PACK(attrs, dest, type) "linalg.pack %v " attrs " into " dest " : " V " -> " type

static const rejection malformed[] = {
    {"a function or a module, found `hello`", "`hello world"},
    {"a function or a module, found `func.fun`", "`func.fun @f() {}"},
    {"a function or a module, found `}`", "module {}\n`}"},
    {"found the end of the file", "module {`\n"},
    {"found the byte 0xC2", "module {`\xC2\xA0}"},
    {"bytecode", "`ML\xEFR"},
    {"UTF-16", "`\xFF\xFEm"},
    {"never closed", "#a = `\"open\n\""},
    {"unknown escape", "#a = \"a`\\q\""},
    {"the alias #b is not defined", "#a = [`#b]"},
    {"the alias !b is not defined", "!a = tensor<2x`!b>"},
    {"`a` is given twice", "#a = {a = 1, `a = 2}"},
    {"expected `,` or `]`", "#a = [1 `2]"},
    {"expected an attribute", "#a = `what"},
    {"expected `)`", "#a = #d.b<(`]>"},
    {"expected a type, found `>`", "!a = tensor<4x`>"},
    {"expected a type, found `u8`", "!a = `u8"},
    {"expected `x`", "!a = tensor<4`f32>"},
    {"size does not fit", "!a = tensor<`9223372036854775808xf32>"},
    {"number of elements does not fit", "!a = tensor<4294967296x`4294967296xf32>"},
    {"not a value of type i8", "#a = `256 : i8"},
    {"value of type i8", "#a = `-129 : i8"},
    {"not a value of type i64", "#a = `18446744073709551616"},
    {"not a value of type i32", "#a = `1.5 : i32"},
    {"add a decimal point", "#a = `1 : f32"},
    {"not a value of type f16", "#a = `0x10000 : f16"},
    {"is written `dense<...>`", "#a = `1.0 : " V},
    {"needs 3 elements", "#a = dense<[[1.0, 2.0, 3.0], `[1.0, 2.0]]> : " M},
    {"needs 2 elements", "#a = dense<`[1, 2, 3]> : tensor<2xi8>"},
    {"needs 4000000000000 elements", "#a = dense<`[1]> : tensor<4000000000000xi8>"},
    {"needs a static shape", "#a = dense<1> : `tensor<?xi8>"},
    {"6 hexadecimal digits do not fill", "#a = dense<\"0x`010203\"> : tensor<2xi8>"},
    {"two hexadecimal digits", "#a = dense<\"0x01`0G\"> : tensor<2xi8>"},
    {"@f is already defined, on line 1", "func.func private @f()\n`func.func private @f()"},
    {"%y is not defined", FUNC("%0 = arith.addf %x, `%y : f32")},
    {"%x is already defined", FUNC("`%x = arith.negf %x : f32")},
    {"%o is not defined", FUNC(GENERIC(ID, PARALLEL, KEEP) " arith.negf `%o : f32")},
    {"%0 has only 1 results", FUNC("%0 = arith.negf %x : f32 arith.negf `%0#1 : f32")},
    {"1 results, but 2 are named", FUNC("%0:2 = `arith.negf %x : f32")},
    {"possible number of results", FUNC("`%0:0 = arith.negf %x : f32")},
    {"expected an operation", FUNC("%0 = `addf %x, %x : f32")},
    {"expected a predicate, such as `slt`", FUNC("arith.cmpi `olt, %n, %n : i32")},
    {"expected a predicate, such as `olt`", FUNC("arith.cmpf `slt, %x, %x : f32")},
    {"function type with 1 inputs", FUNC("\"arith.negf\"(%x) : `() -> f32")},
    {"expected `}`, found the end", "func.func @f() {\n  unknown.op`\n"},
    {"does not end in a return", "`func.func @f() -> f32 {}"},
    {"must be the last op", FUNC("`return %x : f32")},
};

static const rejection mistyped[] = {
    {"%x has type f32 but is used as f16", FUNC("arith.addf %x, %x : `f16")},
    {"%w has type tensor<?xf32> but is used as " V, FUNC("tensor.dim %w, %i : `" V)},
    {"f16 and f32 must be the same", "func.func @f(%x: f32) -> f16 { `return %x : f32 }"},
    {"needs 2 operands here, not 1", "func.func @f(%x: f32) -> (f32, f32) { `return %x : f32 }"},
    {"needs 2 operands", FUNC("`\"arith.addf\"(%x) : (f32) -> f32")},
    {"too few results", FUNC("`\"arith.negf\"(%x) : (f32) -> ()")},
    {"too many results", FUNC("`\"arith.negf\"(%x) : (f32) -> (f32, f32)")},
    {"takes 0 regions", FUNC("`\"arith.negf\"(%x) ({}) : (f32) -> f32")},
    {"%0 has type i32, but must have", FUNC("`%0 = \"arith.negf\"(%x) : (f32) -> i32")},
    {"must have one shape", FUNC("`\"arith.negf\"(%v) : (" V ") -> f32")},
    {"does not take operands of type f32", FUNC("`arith.addi %x, %x : f32")},
    {"cannot convert f32 to f16", FUNC("`arith.extf %x : f32 to f16")},
    {"cannot convert i32 to i64", FUNC("`arith.index_cast %n : i32 to i64")},
    {"no such predicate", FUNC("`\"arith.cmpi\"(%n, %n) <{predicate = 10}> : (i32, i32) -> i1")},
    {"`predicate` is missing", FUNC("`\"arith.cmpi\"(%n, %n) : (i32, i32) -> i1")},
    {"condition must be of i1", FUNC("`arith.select %n, %x, %x : i32, f32")},
    {"a value with a type", FUNC("`arith.constant [1]")},
    {"takes 1 dimensions", FUNC("`affine.apply " ID "()[%i]")},
    {"cannot have 2 results", FUNC("`affine.apply affine_map<(i) -> (i, i)>(%i)")},
    {"%n has type i32, but must be index", FUNC("`tensor.empty(%n) : tensor<?xf32>")},
    {"too few operands", FUNC("`tensor.empty() : tensor<?xf32>")},
    {"its result must be a tensor", FUNC("`tensor.empty() : f32")},
    {"must be a tensor", FUNC("`tensor.dim %x, %i : f32")},
    {"has no dimensions", FUNC("`tensor.dim %s, %i : tensor<f32>")},
    {"agree are 4 and 5", FUNC("`tensor.cast %v : " V " to tensor<5xf32>")},
    {"needs 3 operands", FUNC("`tensor.extract %m[%i] : " M)},
    {"agree are 6 and 7",
     FUNC("`tensor.pad %v low[1] high[1] {^bb0(%j: index): tensor.yield %x : f32} : " V
          " to tensor<7xf32>")},
    {"must end in tensor.yield", FUNC("`tensor.generate {^bb0(%j: index):} : " V)},
    {"must have 1 arguments", FUNC("`tensor.generate {tensor.yield %x : f32} : " V)},
    {"dimensions in order", FUNC("`tensor.collapse_shape %m [[1, 0]] : " M " into tensor<6xf32>")},
    {"agree are 4 and 6",
     FUNC("`tensor.expand_shape %v [[0, 1]] output_shape [2, 3] : " V " into " M)},
    {"leave out dimension 1", FUNC("`tensor.collapse_shape %m [[0]] : " M " into tensor<2xf32>")},
    {"needs an output_shape",
     FUNC("`tensor.expand_shape %w [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>")},
    {"a list of 2 integers", FUNC("`tensor.reshape %v(%z) : (" V ", tensor<4xi32>) -> " P)},
    {"needs 2 offsets", FUNC("`tensor.extract_slice %m[0] [4] [1] : " M " to " V)},
    {"sizes of the slice", FUNC("`tensor.extract_slice %v[0] [3] [1] : " V " to " V)},
    {"agree are 8 and 4", FUNC("`tensor.concat dim(0) %v, %v : (" V ", " V ") -> " V)},
    {"distinct dimensions below 1",
     FUNC("`" PACK("inner_dims_pos = [1] inner_tiles = [2]", "%p", P))},
    {"must be positive", FUNC("`" PACK("inner_dims_pos = [0] inner_tiles = [0]", "%p", P))},
    {"do not take " V " to " P, FUNC("`" PACK("inner_dims_pos = [] inner_tiles = []", "%p", P))},
    {"no padding_value", FUNC("`" PACK("inner_dims_pos = [0] inner_tiles = [3]", "%m", M))},
    {"needs 3 tiles, but " P " has 2",
     FUNC("%0 = tensor.empty() : tensor<5xf32> `linalg.unpack %p inner_dims_pos = [0] "
          "inner_tiles = [2] into %0 : " P " -> tensor<5xf32>")},
    {"agree are 3 and 2", FUNC("`linalg.matmul ins(%m, %m : " M ", " M ") outs(%m : " M ") -> " M)},
    {"as if of rank 2", FUNC("`linalg.matmul ins(%v, %v : " V ", " V ") outs(%p : " P ") -> " P)},
    {"needs 3 operands here, not 2", FUNC("`linalg.matmul ins(%p : " P ") outs(%p : " P ") -> " P)},
    {"`exp` does not take i32",
     FUNC("`linalg.exp ins(%z : tensor<4xi32>) outs(%z : tensor<4xi32>) -> tensor<4xi32>")},
    {"`add` takes 2 inputs",
     FUNC("`linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%v : " V ") outs(%v : " V
          ") -> " V)},
    {"permutation must list 2",
     FUNC("`linalg.transpose ins(%p : " P ") outs(%p : " P ") permutation = [0]")},
    {"an indexing map for each", FUNC("`" GENERIC(ID ", " ID, PARALLEL, KEEP))},
    {"1 loops, but 0 iterator types", FUNC("`" GENERIC(ID, "", KEEP))},
    {"`window` is not an iterator", FUNC("`" GENERIC(ID, "\"window\"", KEEP))},
    {"the size of loop 0", FUNC("`" GENERIC("affine_map<(i) -> (i + 1)>", PARALLEL, KEEP))},
    {"but the elements of %v are f32",
     FUNC(GENERIC(ID, PARALLEL, "^bb0(`%o: f16): linalg.yield %x : f32"))},
    {"yields i32 for elements of type f32",
     FUNC(GENERIC(ID, PARALLEL, "^bb0(%o: f32): `linalg.yield %n : i32"))},
    {"must end in linalg.yield", FUNC("`" GENERIC(ID, PARALLEL, "^bb0(%o: f32):"))},
    {"not within a linalg op", FUNC("`linalg.index 0 : index")},
    {"f16 and f32 must be the same",
     FUNC("`call @g(%x) : (f32) -> f32") "func.func @g(%x: f16) -> f16 { return %x : f16 }"},
};

static const rejection unsupported[] = {
    {"stablehlo.add is not supported", FUNC("%0 = `stablehlo.add %x, %x : f32")},
    {"a.b is not supported", FUNC("%0 = `\"a.b\"(%x) ({\"c.d\"() : () -> ()}) : (f32) -> f32")},
    {"a.many is not supported", FUNC("%0:2000000000 = `a.many")},
    {"a loop made of branches", FUNC("cf.br ^again\n^again: `cf.br ^again\n^never:")},
    {"math.ipowi is not supported",
     FUNC("linalg.map {`math.ipowi} ins(%v : " V ") outs(%v : " V ")")},
    {"may or may not undo an earlier truncf",
     FUNC("%0 = arith.truncf %x fastmath<fast> : f32 to f16\n"
          "%1 = `arith.extf %0 fastmath<contract> : f16 to f32")},
    {"the type tensor<*xf32> is", "func.func @f(`%x: tensor<*xf32>) { return }"},
    {"with this layout", "func.func @f(`%x: memref<4xf32, #some.swizzle<2>>) { return }"},
    {"the type tensor<2xcomplex<f32>> is", "func.func @f(`%x: tensor<2xcomplex<f32>>) { return }"},
    {"with this encoding",
     "func.func @f(`%x: tensor<4xf32, #sparse_tensor.encoding<{}>>) {return}"},
    {"the type i128 is", FUNC("`arith.constant 340282366920938463463374607431768211455 : i128")},
    {"the type tensor<2xui128> is", FUNC("`arith.constant dense<[1, 2]> : tensor<2xui128>")},
    {"no result to compare", "`func.func @f() { return }"},
    {"the property `saturates`", FUNC("`\"arith.addi\"(%n, %n) <{saturates}> : (i32, i32) -> i32")},
    {"the flag `novel`", FUNC("`arith.extui %n novel : i32 to i64")},
    {"the attribute `denormal_fp_math`",
     "func.func @f(%x: f32) -> f32 attributes {denormal_fp_math = `\"preserve-sign\"} { return %x "
     ": f32 }"},
    {"an index of 32 bits",
     "module attributes {dlti.dl_spec = `#dlti.dl_spec<index = 32>} {" FUNC("") "}"},
    {"the property `invariant`", "func.func @f(%m: memref<f32>) -> f32 { %x = `memref.load %m[] "
                                 "{invariant} : memref<f32>\n return %x : f32 }"},
    {"may put two elements in one place",
     "func.func @f(`%m: memref<4x4xf32, strided<[1, 1]>>) { return }"},
    {"tied results", FUNC("`util.call @f(%v) : (" V ") -> (i1, %v)")},
    {"only rounding to nearest", FUNC("`arith.truncf %x upward : f32 to f16")},
    {"small constant exponent", FUNC("`math.fpowi %x, %n : f32, i32")},
    {"this kind of constant", FUNC("`arith.constant #some.elements<1> : " V)},
    {"`__elided__` is not in this file", FUNC("`arith.constant dense_resource<__elided__> : " V)},
    {"static shape is supported", FUNC("`ub.poison : tensor<?xf32>")},
    {"a cast from index to f32", FUNC("`linalg.fill ins(%i : index) outs(%v : " V ") -> " V)},
    {"the function `sin`", FUNC("`linalg.elementwise kind=#linalg.elementwise_kind<sin> ins(%v : " V
                                ") outs(%v : " V ") -> " V)},
    {"@g, which has no body",
     FUNC("`call @g() : () -> ()") "func.func private @g(i32 {a.b}) -> i32"},
    {"the call of @f is recursive",
     FUNC("call @g() : () -> ()") "func.func @g() { `call @f() : () -> () return }"},
};

int main(void) {
  return RUN_ROWS(malformed, is_invalid) + RUN_ROWS(mistyped, is_invalid) +
         RUN_ROWS(unsupported, is_unsupported);
}
