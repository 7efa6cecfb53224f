"""Cases for IREE's transforms, its newer reductions, and the microscaled floats."""

import numpy as np
from function import Function, Suite, Value, affine_map, join, tensor, typed
from iree_cases import distinct, normal, region


def winograd(f: Function, part: str, plane: list[int], source: Value, shape: list[int]) -> None:
    out = f.empty(shape)
    name = "kernel_dimensions" if part == "filter" else "image_dimensions"
    sizes = f"output_tile_size(6) kernel_size(3) {name}({plane})"
    operands = f"ins({typed(source)}) outs({typed(out)})"
    f.give(f"iree_linalg_ext.winograd.{part}_transform {sizes} {operands} -> {out.type}", out.type)


def add_winograd(f: Function, channels_first: bool) -> None:
    """The image ends within its second row of tiles."""
    plane = [2, 3] if channels_first else [1, 2]
    image, result = (
        ([1, 2, 11, 8], [1, 2, 12, 6]) if channels_first else ([1, 11, 8, 2], [1, 12, 6, 2])
    )
    tiles = [8, 8, 1, 2, 1, 2]
    winograd(f, "input", plane, f.tensor(image), tiles)
    winograd(f, "output", plane, f.tensor(tiles), result)
    kernel = f.tensor([4, 2, 3, 3] if channels_first else [3, 3, 2, 4])
    winograd(f, "filter", [2, 3] if channels_first else [0, 1], kernel, [8, 8, 2, 4])
    f.absolute_tolerance = 32


def add_fft(f: Function, has_coefficients: bool) -> None:
    """IREE 3.14 crashes on the op without coefficients, so there it is given NumPy's."""
    stage = f.size(2, 3)
    half = 2 ** (stage - 1)
    inputs = [f.constant(stage)]
    if has_coefficients:
        inputs += [f.tensor([half]), f.tensor([half])]
    else:
        roots = np.exp(-1j * np.pi * np.arange(half) / half)
        parts = [join([f"{x:.9e}" for x in part]) for part in (roots.real, roots.imag)]
        tables = [f.constant(f"dense<[{part}]>", tensor([half])) for part in parts]
        f.stand_ins = {f"ins({typed(*inputs)})": f"ins({typed(*inputs, *tables)})"}
    data = [f.tensor([2, 16]) for _ in range(2)]
    types = [part.type for part in data]
    text = f"iree_linalg_ext.fft ins({typed(*inputs)}) outs({typed(*data)}) : {join(types)}"
    f.returns(*f.ops(text, types))
    f.absolute_tolerance = 32


def add_topk(f: Function) -> None:
    rows, width = f.size(2, 3), f.size(5, 7)
    greater = region("f32", "arith.cmpf ogt, %a, %b : f32", "i1")
    for order, keeps_indices in (("", True), ("is_sorted", True), ("is_sorted", False)):
        x = distinct(f, [rows, width])
        best = [f.argument(tensor([rows, 3]), -1 - f.rng.random([rows, 3]))]
        best += [f.constant("dense<0>", tensor([rows, 3], "i32"))] * keeps_indices
        types = [value.type for value in best]
        operands = f"dimension(1) {order} ins({typed(x)}) outs({typed(*best)})"
        f.returns(*f.ops(f"iree_linalg_ext.topk_v2 {operands} {greater} -> {join(types)}", types))


def add_exp_reduction(f: Function) -> None:
    m, n, k = f.sizes(3, 2, 6)
    inputs = [normal(f, [m, k], "f32"), normal(f, [k, n], "f32")]
    inits = [normal(f, shape, "f32") for shape in ([m], [m], [m, n])]
    maps = join([affine_map("mnk", join(use)) for use in ("mk", "kn", "m", "m", "mn")])
    kinds = ["parallel", "parallel", "reduction"]
    iterators = join([f"#iree_linalg_ext.iterator_type<{kind}>" for kind in kinds])
    types = [init.type for init in inits]
    text = f"""iree_linalg_ext.exp_reduction {{indexing_maps = [{maps}],
      iterator_types = [{iterators}], exp_reduced_operands = [1, 2]}}
      ins({typed(*inputs)}) outs({typed(*inits)}) {{
  ^bb0(%weight: f32, %v: f32, %max: f32, %sum: f32, %acc: f32):
    %new_sum = arith.addf %weight, %sum : f32
    %product = arith.mulf %weight, %v : f32
    %new_acc = arith.addf %product, %acc : f32
    iree_linalg_ext.yield %max, %new_sum, %new_acc : f32, f32, f32
  }} -> {join(types)}"""
    f.returns(*f.ops(text, types))
    f.absolute_tolerance = 128


def add_markers(f: Function) -> None:
    x = f.tensor([2, 3])
    f.lines.append(f'flow.tensor.trace "x" = [{typed(x)}]')
    f.give(f"util.numeric.optional_narrow {typed(x)} as si4", x.type)
    room = f.op(f"flow.tensor.alloca : {x.type}", x.type)
    f.give(f"linalg.copy ins({typed(x)}) outs({typed(room)}) -> {x.type}", x.type)


def bits_as(f: Function, data: list[int], element: str, count: int) -> Value:
    packed = f.argument(tensor([len(data)], "i8"), np.array(data, np.uint8).view(np.int8))
    type_ = tensor([count], element)
    return f.op(f"flow.tensor.bitcast {typed(packed)} -> {type_}", type_)


def add_scaling(f: Function) -> None:
    """Every 4-bit value; and on the way back, values on both sides of each tie and past the end."""
    values = bits_as(f, [17 * i + 16 for i in range(0, 16, 2)], "f4E2M1FN", 16)
    scales = bits_as(f, list(f.rng.integers(120, 135, 16)), "f8E8M0FNU", 16)
    f.give(f"arith.scaling_extf {typed(values, scales)} to tensor<16xf32>", tensor([16]))
    # The tie at 0.75 is left out: IREE 3.14 gives 0 for what rounds up from there to 1.
    ties = np.array([0.25, 0.6, 1.25, 1.75, 2.5, 3.5, 5, 7])
    x = f.argument(tensor([32]), 4 * np.concatenate([ties, -ties, ties * 1.01, ties * 0.99]))
    scale = f.argument(tensor([32]), f.rng.uniform(4, 7.9, 32))
    narrow = tensor([32], "f4E2M1FN")
    rounded = f.op(f"arith.scaling_truncf {typed(x, scale)} to {narrow}", narrow)
    f.returns(f.convert("extf", rounded, "f32"))


def add_causal_attention(f: Function) -> None:
    """The loops come in the order of the scores' dimensions, as IREE's decomposition needs."""
    m, j, d, n = f.sizes(4, 3, 6)
    inputs = [normal(f, shape, "f32") for shape in ([m, d], [j, d], [j, n])] + [
        f.constant("0.5", "f32")
    ]
    inits = [normal(f, shape, "f32") for shape in ([m, n], [m], [m])]
    maps = join([affine_map("mjdn", join(use)) for use in ("md", "jd", "jn", "", "mn", "m", "m")])
    types = [init.type for init in inits]
    text = f"""iree_linalg_ext.online_attention <indexing_maps = [{maps}]>
      ins({typed(*inputs)}) outs({typed(*inits)}) {{
  ^bb0(%score: f32):
    %query = iree_linalg_ext.index 0 : index
    %key = iree_linalg_ext.index 1 : index
    %is_seen = arith.cmpi ule, %key, %query : index
    %hidden = arith.constant -1.0e4 : f32
    %kept = arith.select %is_seen, %score, %hidden : f32
    iree_linalg_ext.yield %kept : f32
  }} -> {join(types)}"""
    f.absolute_tolerance = 128
    f.returns(*f.ops(text, types))


def add_pointers(f: Function) -> None:
    x = f.tensor([2], "i32")
    pointer = f"!util.ptr<{x.type}>"
    f.callees = f"""util.global private @pointed = dense<[3, 4]> : {x.type}
util.global private mutable @copied : {x.type}
util.initializer {{
  %from = util.global.address @pointed : {pointer}
  %to = util.global.address @copied : {pointer}
  %value = util.global.load.indirect %from : {pointer} -> {x.type}
  util.global.store.indirect %value, %to : {x.type} -> {pointer}
  util.return
}}
"""
    address = f.op(f"util.global.address @copied : {pointer}", pointer)
    value = f.op(f"util.global.load.indirect {typed(address)} -> {x.type}", x.type)
    f.give(f"arith.subi {x}, {value} : {x.type}", x.type)


def add_all(suite: Suite) -> None:
    for choice in (False, True):
        add_winograd(suite.case("winograd"), choice)
        add_fft(suite.case("fft"), choice)
    add_topk(suite.case("topk_v2"))
    add_exp_reduction(suite.case("exp_reduction"))
    add_markers(suite.case("markers"))
    add_scaling(suite.case("scaling"))
    add_causal_attention(suite.case("causal_attention"))
    add_pointers(suite.case("pointers"))
