"""Cases for the vector dialect."""

from collections.abc import Sequence
from math import prod
from pathlib import Path

from function import Function, Suite, Value, affine_map, join, typed, vector

FLOAT_KINDS = ["add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"]
INTEGER_KINDS = ["add", "mul", "minsi", "maxsi", "minui", "maxui", "and", "or", "xor"]
KINDS = [(kind, "f32") for kind in FLOAT_KINDS] + [(kind, "i32") for kind in INTEGER_KINDS]


def masked(mask: Value, text: str, type_: str) -> str:
    return f"vector.mask {mask} {{ {text} }} : {mask.type} -> {type_}"


def box_mask(f: Function, shape: Sequence[int], limits: Sequence[int]) -> Value:
    type_ = vector(shape, "i1")
    return f.op(f"vector.create_mask {join([f.index(n) for n in limits])} : {type_}", type_)


def add_transfer(f: Function, is_write: bool, masking: str) -> None:
    """Any permutation; each dimension either stays inside the tensor or is clipped or masked."""
    rank = f.size(1, 3)
    shape = f.sizes(rank, 2, 5)
    source = f.tensor(shape, f.pick("f32", "i16"), dynamic=True)
    offsets = [f.size(0, size - 1) for size in shape]
    dims = f.order(rank)[: f.size(1, rank)]
    lengths = {d: f.size(1, 4) for d in sorted(dims)}
    room = {d: shape[d] - offsets[d] for d in lengths}
    lanes = [(f"d{d}", lengths[d], masking == "region" or lengths[d] <= room[d]) for d in dims]
    if not is_write and f.size(0, 1):
        lanes.insert(f.size(0, len(lanes)), ("0", 2, True))
    results, vector_shape, in_bounds = zip(*lanes, strict=True)
    type_ = vector(vector_shape, source.element)
    permutation = f"affine_map<({join([f'd{d}' for d in range(rank)])}) -> ({join(results)})>"
    attributes = f"{{in_bounds = [{join(in_bounds).lower()}], permutation_map = {permutation}}}"
    if masking == "operand":
        attributes = f", {f.vector(list(lengths.values()), 'i1')} {attributes}"
    access = f"{source}[{join([f.index(offset) for offset in offsets])}]"
    if is_write:
        value = f.vector(vector_shape, source.element)
        text = f"vector.transfer_write {value}, {access} {attributes} : {type_}, {source.type}"
        type_ = source.type
    else:
        padding = f.scalar(source.element)
        text = f"vector.transfer_read {access}, {padding} {attributes} : {source.type}, {type_}"
    if masking == "region":
        limits = [f.size(1, room[d]) for d in lengths]
        text = masked(box_mask(f, list(lengths.values()), limits), text, type_)
    f.give(text, type_)


def add_transfers(suite: Suite) -> None:
    for masking in ("none", "operand", "region") * 4:
        add_transfer(suite.case(f"transfer_read_mask_{masking}"), False, masking)
        add_transfer(suite.case(f"transfer_write_mask_{masking}"), True, masking)
    f = suite.case("transfer_of_rank_0")
    f.returns(f.vector([]))

    for shape in ([9], [3, 4]):
        f = suite.case("gather")
        base, lanes = f.tensor(shape), f.size(2, 6)
        steps = f.load(f.argument(f"tensor<{lanes}xi32>", f.sizes(lanes, 0, 7)))
        mask, rest = f.vector([lanes], "i1"), f.vector([lanes])
        offsets = join([f.index(0)] * (len(shape) - 1) + [f.index(1)])
        types = join([value.type for value in (base, steps, mask, rest)])
        operands = f"{base}[{offsets}] [{steps}], {mask}, {rest}"
        f.give(f"vector.gather {operands} : {types} into {rest.type}", rest.type)


def add_reductions(suite: Suite) -> None:
    for kind, element in KINDS:
        f = suite.case(f"reductions_{kind}")
        lanes = f.size(2, 6)
        x, acc, mask = f.vector([lanes], element), f.scalar(element), f.vector([lanes], "i1")
        f.give(f"vector.reduction <{kind}>, {typed(x)} into {element}", element)
        text = f"vector.reduction <{kind}>, {x}, {acc} : {x.type} into {element}"
        f.give(masked(mask, text, element), element)
        # MLIR fills the masked lanes of maximumf and minimumf with a value that is not neutral.
        f.stand_ins = {text: text.replace("imumf", "numf")}

        shape, dims = f.sizes(3, 2, 3), sorted(f.order(3)[: f.size(1, 2)])
        x = f.vector(shape, element)
        acc = f.vector([n for d, n in enumerate(shape) if d not in dims], element)
        text = f"vector.multi_reduction <{kind}>, {x}, {acc} {dims} : {x.type} to {acc.type}"
        f.give(text, acc.type)
        f.give(masked(f.vector(shape, "i1"), text, acc.type), acc.type)

        rows, columns = f.sizes(2, 2, 3)
        a, b, c = (f.vector(shape, element) for shape in ([rows], [columns], [rows, columns]))
        attribute = f"{{kind = #vector.kind<{kind}>}}"
        text = f"vector.outerproduct {a}, {b}, {c} {attribute} : {a.type}, {b.type}"
        f.give(masked(f.vector([rows, columns], "i1"), text, c.type), c.type)

    f = suite.case("products")
    a, b, c = (f.vector([3]) for _ in range(3))
    x = f.scalar()
    f.give(f"vector.outerproduct {typed(a, b)}", vector([3, 3]))
    f.give(f"vector.outerproduct {a}, {x}, {c} : {a.type}, f32", a.type)
    a, b, c = (f.load(f.argument("tensor<2x8xf32>", f.rng.normal(size=(2, 8)))) for _ in range(3))
    f.give(f"vector.fma {a}, {b}, {c} : {a.type}", a.type)


def add_scans(f: Function) -> None:
    for kind, element in (("add", "i32"), ("maxsi", "i32"), ("mul", "f32")):
        for inclusive in ("true", "false"):
            shape, dim = f.sizes(2, 2, 4), f.size(0, 1)
            x, start = f.vector(shape, element), f.vector([shape[1 - dim]], element)
            options = f"{{inclusive = {inclusive}, reduction_dim = {dim} : i64}}"
            text = f"vector.scan <{kind}>, {x}, {start} {options} : {x.type}, {start.type}"
            f.returns(*f.ops(text, [x.type, start.type]))


def add_contractions(suite: Suite) -> None:
    for operands, narrow, wide, kind, is_masked in [
        ("mk kn mn", "f32", "f32", "add", False),
        ("km nk nm", "f16", "f32", "add", False),
        ("mk kn mn", "i8", "i32", "add", False),
        ("bmk bkn bnm", "f32", "f32", "add", False),
        ("mkn kn m", "i32", "i32", "add", False),
        ("k k ", "f32", "f32", "add", False),
        ("mk kn mn", "f32", "f32", "add", True),
        ("km k m", "i32", "i32", "maxsi", True),
    ]:
        f = suite.case("contract")
        uses = operands.split(" ")
        sizes = {d: f.size(2, 3) for d in "bmnk" if d in operands}
        a, b = (f.vector([sizes[d] for d in use], narrow) for use in uses[:2])
        c = f.vector([sizes[d] for d in uses[2]], wide) if uses[2] else f.scalar(wide)
        maps = join([affine_map("".join(sizes), join(use)) for use in uses])
        iterators = join(['"parallel"' if d in uses[2] else '"reduction"' for d in sizes])
        traits = f"indexing_maps = [{maps}], iterator_types = [{iterators}]"
        text = f"vector.contract {{{traits}, kind = #vector.kind<{kind}>}} {a}, {b}, {c}"
        text += f" : {a.type}, {b.type} into {c.type}"
        if is_masked:
            text = masked(f.vector(list(sizes.values()), "i1"), text, c.type)
        f.give(text, c.type)


def add_rearrangements(suite: Suite) -> None:
    f = suite.case("masks")
    shape = f.sizes(2, 2, 4)
    f.returns(*(box_mask(f, shape, f.sizes(2, low, 5)) for low in (-1, 1, 1)))
    type_ = vector(shape, "i1")
    f.give(f"vector.constant_mask {[f.size(1, n) for n in shape]} : {type_}", type_)

    f = suite.case("rearrangements")
    shape, order = f.sizes(3, 2, 3), f.order(3)
    x = f.vector(shape)
    for source in (f.scalar(), f.vector([shape[1], 1]), f.vector(shape[2:])):
        f.give(f"vector.broadcast {typed(source)} to {x.type}", x.type)
    type_ = vector([shape[d] for d in order])
    f.give(f"vector.transpose {x}, {order} : {x.type} to {type_}", type_)
    type_ = vector([shape[0], 1, prod(shape[1:])])
    f.give(f"vector.shape_cast {typed(x)} to {type_}", type_)

    f = suite.case("shuffles")
    a, b = f.vector([2, 4]), f.vector([3, 4])
    f.give(f"vector.shuffle {a}, {b} {f.sizes(6, 0, 4)} : {a.type}, {b.type}", vector([6, 4]))

    f = suite.case("interleave")
    a, b = f.vector([2, 4]), f.vector([2, 4])
    f.give(f"vector.interleave {a}, {b} : {a.type} -> vector<2x8xf32>", vector([2, 8]))
    f.returns(*f.ops(f"vector.deinterleave {typed(a)} -> vector<2x2xf32>", [vector([2, 2])] * 2))

    f = suite.case("elements")
    elements = f.ops(f"vector.to_elements {typed(f.vector([2, 3]))}", ["f32"] * 6)
    shuffled = join([elements[i] for i in f.order(6)])
    f.give(f"vector.from_elements {shuffled} : vector<3x2xf32>", vector([3, 2]))
    type_ = vector([f.size(2, 9)], "index")
    f.give(f"vector.step : {type_}", type_)


def add_parts(suite: Suite) -> None:
    f = suite.case("extract_and_insert")
    shape = f.sizes(3, 2, 4)
    x = f.vector(shape)
    at = [str(f.size(0, n - 1)) for n in shape]
    for position in (at[:1], at[:2], at, [*at[:2], str(f.index(shape[2] - 1))]):
        part = f.vector(shape[len(position) :]) if len(position) < 3 else f.scalar()
        where = f"{x}[{join(position)}] : {part.type}"
        f.give(f"vector.extract {where} from {x.type}", part.type)
        f.give(f"vector.insert {part}, {where} into {x.type}", x.type)

    for _ in range(2):
        f = suite.case("strided_slices")
        shape = f.sizes(3, 2, 4)
        x = f.vector(shape)
        offsets = [f.size(0, n - 1) for n in shape]
        sizes = [f.size(1, n - offset) for n, offset in zip(shape, offsets, strict=True)]
        box = f"{{offsets = {offsets[:2]}, sizes = {sizes[:2]}, strides = [1, 1]}}"
        type_ = vector([*sizes[:2], shape[2]])
        f.give(f"vector.extract_strided_slice {x} {box} : {x.type} to {type_}", type_)
        part, box = f.vector(sizes[1:]), f"{{offsets = {offsets}, strides = [1, 1]}}"
        f.give(f"vector.insert_strided_slice {part}, {x} {box} : {part.type} into {x.type}", x.type)

    f = suite.case("elements", release=19)
    x, point, value = f.vector([5]), f.vector([]), f.scalar()
    lane = typed(f.argument("i32", f.size(0, 4)))
    for where, source in ((f"{x}[{lane}]", x), (f"{point}[]", point)):
        f.give(f"vector.extractelement {where} : {source.type}", "f32")
        f.give(f"vector.insertelement {value}, {where} : {source.type}", source.type)
    f.give(f"vector.splat {value} : vector<2x3xf32>", vector([2, 3]))


def add_blend(f: Function) -> None:
    """A CPU without AVX is given the shuffle that Intel's manual describes."""
    a, b, mask = f.vector([8]), f.vector([8]), f.size(1, 254)
    assembly = f'asm_dialect = intel "vblendps $0, $1, $2, {mask:#x}", "=x,x,x"'
    blend = f"llvm.inline_asm {assembly} {a}, {b} : ({a.type}, {b.type}) -> {a.type}"
    if "avx" not in Path("/proc/cpuinfo").read_text().split():
        picks = [lane + 8 * (mask >> lane & 1) for lane in range(8)]
        f.stand_ins = {blend: f"vector.shuffle {a}, {b} {picks} : {a.type}, {b.type}"}
    f.give(blend, a.type)


def add_bitcasts(f: Function) -> None:
    """Split, joined, and joined only to be moved and split again."""

    def recast(value: Value, shape: list[int], element: str) -> Value:
        type_ = vector(shape, element)
        return f.op(f"vector.bitcast {typed(value)} to {type_}", type_)

    f.returns(recast(f.vector([2, 3], "i32"), [2, 12], "i8"))
    f.returns(recast(f.vector([2, 8], "i8"), [2, 1], "i64"), recast(f.vector([3]), [3], "i32"))
    f.returns(f.convert("extsi", recast(f.vector([2], "i16"), [8], "i4"), "i8"))
    pairs = recast(f.vector([6], "f16"), [3], "i32")
    moved = f"vector.shuffle {pairs}, {pairs} [2, 0, 4] : {pairs.type}, {pairs.type}"
    f.returns(recast(f.op(moved, pairs.type), [6], "f16"))


def add_intrinsics(f: Function) -> None:
    """Those that this CPU runs. compare_swizzles.py holds the others to IREE's use of them."""

    def call(name: str, result: str, *operands: Value) -> None:
        types = join([operand.type for operand in operands])
        f.give(f'llvm.call_intrinsic "{name}"({join(operands)}) : ({types}) -> {result}', result)

    call("llvm.fma.v4f32", vector([4]), *(f.vector([4]) for _ in range(3)))
    if "sse2" in Path("/proc/cpuinfo").read_text().split():
        call("llvm.x86.sse2.pmadd.wd", vector([4], "i32"), *(f.vector([8], "i16") for _ in "ab"))


def add_all(suite: Suite) -> None:
    add_bitcasts(suite.case("bitcasts"))
    add_intrinsics(suite.case("intrinsics"))
    add_scans(suite.case("scans"))
    add_blend(suite.case("blend"))
    for add in (add_transfers, add_reductions, add_contractions, add_rearrangements, add_parts):
        add(suite)
