"""Cases for IREE's own ops."""

import numpy as np
from function import DTYPES, Function, Suite, Value, affine_map, join, tensor, typed

SIZES = {"b": (1, 2), "g": (2, 3), "m": (2, 5), "d": (2, 6), "j": (3, 8), "n": (2, 4)}


def normal(f: Function, shape: list[int], element: str) -> Value:
    return f.argument(tensor(shape, element), f.rng.normal(size=shape))


def add_attention(
    f: Function, layout: str, element: str = "f32", mask: str = "", cap: bool = False
) -> None:
    """`layout` has the dimensions of Q, K, V and the output, then for online_attention those of
    the maximum and the sum."""
    sizes = {d: f.size(*limits) for d, limits in SIZES.items() if d in layout}
    q, k, v, *outputs = layout.split()
    uses = [q, k, v, ""]
    inputs = [normal(f, [sizes[d] for d in use], element) for use in (q, k, v)]
    inputs.append(f.constant(f"{f.rng.uniform(0.2, 0.9):.3f}", element))
    if mask:
        shape = [sizes["m"], sizes["j"]]
        keeps = f.data(shape, "i1") | (np.arange(shape[1]) == 1)
        data = {"i1": keeps, "i8": keeps + 2}.get(mask, f.rng.normal(size=shape))
        inputs.append(f.argument(tensor(shape, mask), data))
        uses.append("mj")
    is_online = len(outputs) == 3
    inits = [normal(f, [sizes[d] for d in use], "f32" if is_online else element) for use in outputs]
    maps = join([affine_map("".join(sizes), join(use)) for use in uses + outputs])
    types = [init.type for init in inits]
    text = f"""iree_linalg_ext.{"online_" * is_online}attention <indexing_maps = [{maps}]>
      ins({typed(*inputs)}) outs({typed(*inits)}) {{
  ^bb0(%score: f32):
    %capped = math.tanh %score : f32
    iree_linalg_ext.yield {"%capped" if cap else "%score"} : f32
  }} -> {join(types)}"""
    f.absolute_tolerance = 128 if element == "f32" else 4
    f.returns(*f.ops(text, types))


def add_flow(f: Function) -> None:
    rows = f.size(3, 6)
    x = f.argument("tensor<?x4xf32>", f.data([rows, 4], "f32"))
    zero, one, two, four = (f.constant(n) for n in (0, 1, 2, 4))
    n = f.op(f"tensor.dim {x}, {zero} : {x.type}", "index")
    whole, part = f"{x.type}{{{n}}}", f"{x.type}{{{two}}}"
    tied = f.op(f"flow.tensor.tie_shape {x} : {whole}", x.type)
    copy = f.op(f"flow.tensor.clone {tied} : {whole}", x.type)
    f.give(f"flow.tensor.reshape {copy} : {whole} -> tensor<2x?x2xf32>{{{n}}}", "tensor<2x?x2xf32>")
    f.give(f"flow.tensor.slice {x}[{one}, {zero} for {two}, {four}] : {whole} -> {part}", x.type)
    fill = f.op(f"flow.tensor.splat {f.constant('2.5', 'f32')} : {part}", x.type)
    f.give(f"flow.tensor.update {fill}, {x}[{one}, {zero}] : {part} -> {x} as {whole}", x.type)
    empty = f.op(f"flow.tensor.empty : {whole}", x.type)
    f.give(f"util.optimization_barrier {typed(f.tensor([3]))}", tensor([3]))
    region = f"""flow.dispatch.region -> ({whole}) {{
    %copy = linalg.copy ins({typed(x)}) outs({typed(empty)}) -> {x.type}
    flow.return %copy : {x.type}
  }}"""
    f.give(region, x.type)


def add_matmul(f: Function, element: str, accumulator: str, dynamic: bool) -> None:
    """Brings out the wrappers, encodings and hoisted constants in the compiler's output."""
    m, n, k = f.sizes(3, 3, 20)
    a, c = f.tensor([m, k], element, dynamic), f.tensor([m, n], accumulator, dynamic)
    f.tensor([2], "i32")
    if dynamic:
        b = f.tensor([k, n], element, dynamic)
    else:
        weights = f.data([k, n], element).astype(DTYPES[element]).tolist()
        b = f.constant(f"dense<{weights}>", tensor([k, n], element))
    f.callees = f"""util.func private @{f.name}_same(%x: {c.type}) -> {c.type} {{
  util.return %x : {c.type}
}}
"""
    init = f.op(f"util.call @{f.name}_same({c}) : ({c.type}) -> {c.type}", c.type)
    f.give(f"linalg.matmul ins({typed(a, b)}) outs({typed(init)}) -> {c.type}", c.type)


def region(element: str, body: str, result: str) -> str:
    """Of %a and %b."""
    return f"""{{
  ^bb0(%a: {element}, %b: {element}):
    %r = {body}
    iree_linalg_ext.yield %r : {result}
  }}"""


def distinct(f: Function, shape: list[int]) -> Value:
    return f.argument(tensor(shape), f.rng.permutation(int(np.prod(shape))).reshape(shape))


def add_gather_and_scatter(f: Function) -> None:
    rows, width, count = f.size(5, 9), f.size(2, 4), f.size(2, 4)
    table, updates = f.tensor([rows, width]), f.tensor([count, width])
    at = f.argument(tensor([count, 1], "i32"), f.rng.integers(0, rows, [count, 1]))
    out = f.empty([count, width])
    operands = f"ins({typed(table, at)}) outs({typed(out)})"
    f.give(f"iree_linalg_ext.gather dimension_map = [0] {operands} -> {out.type}", out.type)
    operands = f"ins({typed(updates, at)}) outs({typed(table)})"
    add = region("f32", "arith.addf %a, %b : f32", "f32")
    scatter = "iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)"
    f.give(f"{scatter} {operands} {add} -> {table.type}", table.type)


def add_scan(f: Function) -> None:
    rows, width = f.sizes(2, 2, 6)
    x, out = f.tensor([rows, width]), f.empty([rows, width])
    total = f.constant("dense<0.0>", tensor([rows]))
    add = region("f32", "arith.addf %a, %b : f32", "f32")
    for inclusive in ("true", "false"):
        scan = f"iree_linalg_ext.scan dimension(1) inclusive({inclusive})"
        types = [out.type, total.type]
        text = f"{scan} ins({typed(x)}) outs({typed(out, total)}) {add} -> {join(types)}"
        f.returns(f.ops(text, types)[0])


def add_ordering(f: Function) -> None:
    rows, width = f.size(2, 3), f.size(4, 7)
    x = distinct(f, [rows, width])
    greater = region("f32", "arith.cmpf ogt, %a, %b : f32", "i1")
    for op, shape in (("arg_compare", [rows]), ("topk", [rows, 2])):
        best = f.constant("dense<-1.0>", tensor(shape))
        at = f.constant("dense<0>", tensor(shape, "i32"))
        types = [best.type, at.type]
        operands = f"dimension(1) ins({typed(x)}) outs({typed(best, at)})"
        f.returns(*f.ops(f"iree_linalg_ext.{op} {operands} {greater} -> {join(types)}", types))
    y = distinct(f, [rows, width])
    operands = f"dimension(1) ins({typed(y)}) outs({typed(f.empty([rows, width]))})"
    f.give(f"iree_linalg_ext.sort {operands} {greater} -> {y.type}", y.type)


def add_elements(f: Function) -> None:
    x = f.tensor([3, 4], "i32")
    i, j = f.constant(f.size(0, 2)), f.constant(f.size(0, 3))
    f.give(f"flow.tensor.load {x}[{i}, {j}] : {x.type}", "i32")
    known = f.op("flow.tensor.constant dense<[1, 2]> : tensor<2xi32>", tensor([2], "i32"))
    f.give(
        f"flow.tensor.store {f.constant(7, 'i32')}, {known}[{f.constant(1)}] : {known.type}",
        known.type,
    )
    f.give(f"util.unfoldable_constant dense<[3, 4]> : {known.type}", known.type)
    bytes_ = tensor([3, 16], "i8")
    f.give(f"flow.tensor.bitcast {f.tensor([3, 4], 'i32')} : {x.type} -> {bytes_}", bytes_)


def add_globals(f: Function) -> None:
    pair = "tensor<2xi32>"
    f.callees = f"""util.global private @given = dense<[1, 2]> : {pair}
util.global private @derived : {pair}
util.initializer {{
  %given = util.global.load @given : {pair}
  %squares = arith.muli %given, %given : {pair}
  util.global.store %squares, @derived : {pair}
  util.return
}}
"""
    x = f.tensor([2], "i32")
    for source in (
        "util.global.load @derived",
        "flow.tensor.constant dense<[5, -6]>",
        "util.unfoldable_constant dense<[7, 8]>",
    ):
        f.give(f"arith.subi {x}, {f.op(f'{source} : {pair}', pair)} : {pair}", pair)


def add_placement(f: Function) -> None:
    x, device = f.tensor([2, 4], "i32"), "#hal.device.promise<@__device_0>"
    held = f.op(f"flow.tensor.barrier {typed(x)} on {device}", x.type)
    f.give(f"flow.tensor.transfer {typed(held)} to {device}", x.type)
    shorts, pair = tensor([2, 8], "i16"), tensor([2], "i32")
    f.give(f"iree_tensor_ext.bitcast {typed(f.tensor([2, 4], 'i32'))} -> {shorts}", shorts)
    known = f"flow.tensor.dynamic_constant dense<[5, -6]> : {pair} -> tensor<?xi32>"
    f.give(known, "tensor<?xi32>")


def add_sizes(f: Function) -> None:
    x = f.tensor([4 * f.size() + 2], dynamic=True)
    size = f.op(f"tensor.dim {x}, {f.constant(0)} : {x.type}", "index")
    even = f.op(f"util.assume.int {size}<umin = 2, umax = 64, udiv = 2> : index", "index")
    for alignment in (1, 2, 8):
        aligned = f.op(f"util.align {even}, {f.constant(alignment)} : index", "index")
        f.returns(f.convert("index_cast", aligned, "i32"))


def add_encoding(f: Function) -> None:
    x, encoded = f.tensor([3, 5]), "tensor<3x5xf32, #iree_encoding.identity>"
    there = f.op(f"flow.tensor.encode {typed(x)} -> {encoded}", encoded)
    f.give(f"flow.tensor.encode {typed(there)} -> {x.type}", x.type)


def add_all(suite: Suite) -> None:
    add_gather_and_scatter(suite.case("gather_and_scatter"))
    add_scan(suite.case("scan"))
    add_ordering(suite.case("ordering"))
    add_elements(suite.case("elements"))
    add_matmul(suite.case("matmul"), "f32", "f32", True)
    add_matmul(suite.case("matmul"), "i8", "i32", False)
    add_flow(suite.case("flow"))
    add_placement(suite.case("placement"))
    add_sizes(suite.case("sizes"))
    add_encoding(suite.case("encoding"))
    add_globals(suite.case("globals"))
    add_attention(suite.case("attention"), "bmd bjd bjn bmn")
    add_attention(suite.case("attention_grouped"), "bgmd bdj bnj bmgn", "f16")
    add_attention(suite.case("attention_capped"), "md jd jn mn", cap=True)
    for mask in ("i1", "i8", "f32"):
        add_attention(suite.case(f"attention_mask_{mask}"), "bmd bjd bjn bmn", mask=mask)
    add_attention(suite.case("online_attention"), "bmd bjd bjn bmn bm bm", mask="f32")
