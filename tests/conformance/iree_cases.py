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


def add_all(suite: Suite) -> None:
    add_matmul(suite.case("matmul"), "f32", "f32", True)
    add_matmul(suite.case("matmul"), "i8", "i32", False)
    add_flow(suite.case("flow"))
    add_attention(suite.case("attention"), "bmd bjd bjn bmn")
    add_attention(suite.case("attention_grouped"), "bgmd bdj bnj bmgn", "f16")
    add_attention(suite.case("attention_capped"), "md jd jn mn", cap=True)
    for mask in ("i1", "i8", "f32"):
        add_attention(suite.case(f"attention_mask_{mask}"), "bmd bjd bjn bmn", mask=mask)
    add_attention(suite.case("online_attention"), "bmd bjd bjn bmn bm bm", mask="f32")
