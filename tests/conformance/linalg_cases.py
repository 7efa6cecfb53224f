"""Cases for linalg's structured ops and softmax."""

import re
from collections.abc import Sequence

from comparison import supported_ops
from function import Function, Suite, Value, affine_map, is_float, join, tensor, typed

# The dimensions of each operand; then the MLIR that has the op, where 22 does not.
CONTRACTIONS = {
    "dot": "k k ",
    "matvec": "mk k m",
    "vecmat": "k kn n",
    "matmul": "mk kn mn",
    "mmt4d": "MKmk NKnk MNmn",
    "batch_matvec": "bmk bk bm",
    "batch_vecmat": "bk bkn bn",
    "batch_matmul": "bmk bkn bmn",
    "batch_reduce_matmul": "bmk bkn mn",
    "batch_mmt4d": "bMKmk bNKnk bMNmn",
}
CONTRACTIONS_19 = {
    "matmul_transpose_a": "km kn mn",
    "matmul_transpose_b": "mk nk mn",
    "batch_matmul_transpose_a": "bkm bkn bmn",
    "batch_matmul_transpose_b": "bmk bnk bmn",
}
UNSIGNED = "{cast = #linalg.type_fn<cast_unsigned>}"
UNARY = "abs ceil erf exp floor log negf reciprocal round rsqrt sqrt square tanh".split()
BINARY = "add sub mul div max min powf".split()


def named(f: Function, head: str, inputs: Sequence[Value], init: Value) -> None:
    f.give(f"linalg.{head} ins({typed(*inputs)}) outs({typed(init)}) -> {init.type}", init.type)


def operands(f: Function, layout: str, elements: Sequence[str]) -> list[Value]:
    sizes = {d: f.size(1, 3 if len(layout) > 12 else 5) for d in layout}
    dynamic = bool(f.size(0, 1))
    uses = zip(layout.split(" "), elements, strict=True)
    return [f.tensor([sizes[d] for d in use], element, dynamic) for use, element in uses]


def contraction(f: Function, head: str, layout: str, elements: str) -> None:
    *inputs, init = operands(f, layout, elements.split())
    named(f, head, inputs, init)


def maps_of(dims: str, layout: str) -> str:
    return f"indexing_maps = [{join([affine_map(dims, join(use)) for use in layout.split(' ')])}]"


def add_contractions(suite: Suite) -> None:
    for release, table in ((22, CONTRACTIONS), (19, CONTRACTIONS_19)):
        for op, layout in table.items():
            f = suite.case(op, release)
            for elements in ("f16 f32 f32", "i8 i16 i32", f.pick("i1 i1 i1", "i32 i32 i8")):
                contraction(f, op, layout, elements)
    f = suite.case("matmul_casts")
    contraction(f, "matmul", "mk kn mn", "i1 i1 i1")
    contraction(f, "matmul", "mk kn mn", "f32 f32 i32")
    for elements in ("i8 i8 i32", "i8 i8 f32"):
        contraction(f, f"matmul {UNSIGNED}", "mk kn mn", elements)
        contraction(f, "matmul", "mk kn mn", elements)
    contraction(f, f"vecmat {UNSIGNED}", "k kn n", "i8 i8 i32")
    f = suite.case("matmul_unsigned")
    f.stand_ins = {"matmul_unsigned ins": f"matmul {UNSIGNED} ins"}
    contraction(f, "matmul_unsigned", "mk kn mn", "i8 i8 i32")

    f = suite.case("indexing_maps")
    for op, dims, layout in [
        ("matmul", "mnk", "km nk mn"),
        ("matmul", "mnk", "k kn mn"),
        ("batch_matmul", "bmnk", "mk bnk bmn"),
        ("batch_reduce_matmul", "bmnk", "bkm bkn mn"),
        ("contract", "mnkv", "mkv knv nm"),
    ]:
        contraction(f, f"{op} {maps_of(dims, layout)}", layout, "bf16 bf16 f32")
    for op, layout in (("matmul", "mk kn mn"), ("batch_matmul", "bmk bkn bmn")):
        f = suite.case(f"quantized_{op}")
        a, b, c = operands(f, layout, ["i8", "i8", "i32"])
        named(f, f"quantized_{op}", [a, b, f.scalar("i32"), f.scalar("i32")], c)


def add_window_op(f: Function, op: str) -> None:
    """The op's name spells the dimensions of its input and, for a convolution, of its filter."""
    layouts = re.findall(r"_([ncgfmdhw]{2,})(?=_|$)", op)
    image = layouts[0] if layouts else "dhw"[-int(op[-2]) :]
    spatial = [d for d in image if d in "dhw"]
    window = layouts[1] if len(layouts) > 1 else "".join(spatial)
    output = image.replace("c", "f") if "f" in window else image + "m" * ("m" in window)
    out = {d: f.size(1, 3) for d in "ncgfmdhw"}
    kernel, stride, dilation = (
        {d: f.size(1, 2) if layouts or varies else 1 for d in spatial} for varies in (1, 0, 0)
    )
    reach = {d: (out[d] - 1) * stride[d] + (kernel[d] - 1) * dilation[d] + 1 for d in spatial}
    is_integer = op.endswith(("_q", "unsigned")) or f.size(0, 1)
    narrow, wide = ("i8", "i32") if is_integer else ("f16", "f32")
    inputs = [
        f.tensor([(out | sizes)[d] for d in dims], narrow)
        for dims, sizes in ((image, reach), (window, kernel))
    ]
    inputs += [f.scalar("i32") for _ in range(2 * op.endswith("_q"))]
    steps = [
        f"{name} = dense<{list(values.values())}> : tensor<{len(spatial)}xi64>"
        for name, values in (("strides", stride), ("dilations", dilation))
    ]
    init = f.tensor([out[d] for d in output], wide)
    if op.startswith("pooling") and is_integer:  # So that the init does not always win.
        f.arguments[-1][1][...] //= 2**24
    named(f, f"{op} {{{join(steps)}}}" if layouts else op, inputs, init)


def elementwise(f: Function, head: str, arity: int, element: str) -> None:
    shape = f.sizes(2, 2, 3)
    low = -4 if f.name.count("abs") + f.name.count("round") else 0.1
    data = [
        f.rng.uniform(low, 4, shape) if is_float(element) else f.data(shape, element) | 2
        for _ in range(arity)
    ]
    f.relative_tolerance = 4
    named(f, head, [f.argument(tensor(shape, element), x) for x in data], f.empty(shape, element))


def add_elementwise(suite: Suite) -> None:
    f = suite.case("linalg_select")
    shape = f.sizes(2)
    named(f, "select", [f.tensor(shape, e) for e in ("i1", "f32", "f32")], f.empty(shape))
    for op in (*UNARY, *BINARY, "div_unsigned"):
        kind = op + "_signed" * (op in ("max", "min"))
        arity = 1 if op in UNARY else 2
        elements = ["f32"] * (op != "div_unsigned") + ["i32"] * (arity == 2 and op != "powf")
        f = suite.case(f"linalg_{op}")
        for element in elements:
            elementwise(f, op, arity, element)
            elementwise(f, f"elementwise kind=#linalg.elementwise_kind<{kind}>", arity, element)
    f = suite.case("linalg_elementwise_maps")
    for kind in ("max_unsigned", "min_unsigned", "sub"):
        head = f"elementwise kind=#linalg.elementwise_kind<{kind}> {maps_of('ij', 'ji j ij')}"
        contraction(f, head, "ji j ij", "i32 i32 i32")
    f = suite.case("elemwise", release=19)
    elementwise(f, "elemwise_unary {fun = #linalg.unary_fn<floor>}", 1, "f32")
    elementwise(f, "elemwise_unary", 1, "f32")
    head = "elemwise_binary {fun = #linalg.binary_fn<mul>, cast = #linalg.type_fn<cast_unsigned>}"
    contraction(f, head, "ij ij ij", "i8 i8 i32")


def add_data_movement(suite: Suite) -> None:
    f = suite.case("fill_casts", release=19)
    named(f, "fill", [f.scalar("i8")], f.empty([2, 3]))
    for dynamic in (False, True):
        f = suite.case("linalg_movement")
        shape, order = f.sizes(3), f.order(3)
        x = f.tensor(shape, dynamic=dynamic)
        named(f, "fill", [f.scalar()], x)
        for head in ("copy", f"copy {UNSIGNED}"):
            named(f, head, [f.tensor(shape, "i8", dynamic)], x)
        y = f.tensor([shape[d] for d in order], dynamic=dynamic)
        f.give(f"linalg.transpose ins({typed(x)}) outs({typed(y)}) permutation = {order}", y.type)
        dims = sorted(order[:2])
        row = f.tensor([shape[order[2]]], dynamic=dynamic)
        f.give(f"linalg.broadcast ins({typed(row)}) outs({typed(x)}) dimensions = {dims}", x.type)
        reduction = f"ins({typed(x)}) outs({typed(row)}) dimensions = {dims}"
        f.give(f"linalg.reduce {{ arith.maximumf }} {reduction}", row.type)
        other = f.tensor(shape, dynamic=dynamic)
        f.give(f"linalg.map {{ arith.subf }} ins({typed(x, other)}) outs({typed(x)})", x.type)


def generic(
    f: Function, dims: str, maps: str, inputs: Sequence[Value], inits: Sequence[Value], body: str
) -> None:
    """Capitals among `dims` are reductions. The block's arguments are %a, %b, and so on."""
    iterators = join(['"reduction"' if d.isupper() else '"parallel"' for d in dims])
    all_maps = join([affine_map(dims, results) for results in maps.split(";")])
    values = zip("abcd", [*inputs, *inits], strict=False)
    types = [init.type for init in inits]
    text = f"""linalg.generic {{indexing_maps = [{all_maps}], iterator_types = [{iterators}]}}
      ins({typed(*inputs)}) outs({typed(*inits)}) {{
  ^bb0({join([f"%{name}: {value.element}" for name, value in values])}):
    {body}
  }} -> ({join(types)})"""
    f.returns(*f.ops(text, types))


def add_generics(suite: Suite) -> None:
    f = suite.case("generic_with_compound_maps")
    m, k = f.sizes(2, 2, 5)
    inputs = [f.tensor([2 * m + k, 3]), f.tensor([k])]
    body = "%p = arith.mulf %a, %b : f32\n%s = arith.addf %c, %p : f32\nlinalg.yield %s : f32"
    generic(f, "iK", "2 * i + K, K mod 3; K; i", inputs, [f.tensor([m])], body)

    f = suite.case("generic_argmax")
    x, largest, where = operands(f, "ik i i", ["f32", "f32", "index"])
    body = """%k = linalg.index 1 : index
    %wins = arith.cmpf ogt, %a, %b : f32
    %value = arith.select %wins, %a, %b : f32
    %position = arith.select %wins, %k, %c : index
    linalg.yield %value, %position : f32, index"""
    generic(f, "iK", "i, K; i; i", [x], [largest, where], body)

    f = suite.case("generic_in_order")
    x, init = operands(f, "jik i", ["i32", "i32"])
    body = "%s = arith.subi %a, %b : i32\n%p = arith.muli %s, %a : i32\nlinalg.yield %p : i32"
    generic(f, "KiJ", "J, i, K; i", [x], [init], body)


def add_softmax(suite: Suite) -> None:
    for release, scale in ((22, 1), (22, 200), (19, 1)):
        f = suite.case("softmax", release)
        f.relative_tolerance, f.absolute_tolerance = 8, 1e-30
        shape = f.sizes(3, 2, 5)
        x = f.argument(tensor(shape), f.rng.normal(size=shape) * scale)
        named(f, f"softmax dimension({f.size(0, 2)})", [x], f.empty(shape))


def add_all(suite: Suite) -> None:
    for add in (add_contractions, add_elementwise, add_data_movement, add_generics, add_softmax):
        add(suite)
    for name in sorted(supported_ops()):
        if re.match(r"linalg\.(conv|depthwise|pooling)", name):
            add_window_op(suite.case(name), name.removeprefix("linalg."))
