"""Cases for the tensor dialect, and for pack and unpack in both spellings."""

from collections.abc import Sequence
from math import prod

from function import Function, Suite, join, tensor, typed


def mixed(f: Function, values: Sequence[int], dynamic: bool) -> str:
    return f"[{join([f.index(value) if dynamic else value for value in values])}]"


def sized(shape: Sequence[int], dynamic: bool) -> str:
    return tensor(["?"] * len(shape) if dynamic else shape)


def index_sum(rank: int) -> str:
    """A region that yields a number made of its indices."""
    dims = [f"%i{d}" for d in range(rank)]
    weights = " + ".join(f"d{d} * {10**d}" for d in range(rank))
    names = join([f"d{d}" for d in range(rank)])
    return f"""{{
  ^bb0({join([f"{dim}: index" for dim in dims])}):
    %sum = affine.apply affine_map<({names}) -> ({weights})>({join(dims)})
    %integer = arith.index_cast %sum : index to i32
    %real = arith.sitofp %integer : i32 to f32
    tensor.yield %real : f32
  }}"""


def add_elements(f: Function, dynamic: bool) -> None:
    shape = f.sizes(3)
    x = f.tensor(shape, dynamic=dynamic)
    at = mixed(f, [f.size(0, n - 1) for n in shape], True)
    f.give(f"tensor.dim {x}, {f.index(f.size(0, 2))} : {x.type}", "index")
    f.give(f"tensor.rank {typed(x)}", "index")
    f.give(f"tensor.extract {x}{at} : {x.type}", "f32")
    f.give(f"tensor.insert {f.scalar()} into {x}{at} : {x.type}", x.type)
    bits = x.type.replace("f32", "i32")
    f.give(f"tensor.bitcast {typed(x)} to {bits}", bits)
    f.stand_ins = {"tensor.bitcast": "arith.bitcast"}
    other = sized(shape, not dynamic)
    f.give(f"tensor.cast {typed(x)} to {other}", other)
    sizes = mixed(f, shape, True) if dynamic else ""
    f.give(f"tensor.splat {f.scalar()}{sizes} : {x.type}", x.type)
    f.give(f"tensor.generate {sizes[1:-1]} {index_sum(3)} : {x.type}", x.type)
    elements = join([f.scalar() for _ in range(6)])
    f.give(f"tensor.from_elements {elements} : tensor<2x3xf32>", "tensor<2x3xf32>")


def add_slices(f: Function, dynamic: bool) -> None:
    offsets, sizes, strides = f.sizes(3, 0, 2), f.sizes(3, 2, 3), f.sizes(3, 1, 3)
    unit = f.size(0, 2)
    sizes[unit] = 1
    ends = zip(offsets, sizes, strides, strict=True)
    x = f.tensor([o + (n - 1) * s + f.size(1, 2) for o, n, s in ends], dynamic=dynamic)
    lengths = [f.index(n) if dynamic and n > 1 else n for n in sizes]
    box = f"{mixed(f, offsets, dynamic)} [{join(lengths)}] {mixed(f, strides, dynamic)}"
    part = f.tensor([n for n in sizes if n > 1], dynamic=dynamic)
    f.give(f"tensor.extract_slice {x}{box} : {x.type} to {part.type}", part.type)
    f.give(f"tensor.insert_slice {part} into {x}{box} : {part.type} into {x.type}", x.type)

    shape, low, high = f.sizes(2), f.sizes(2, 0, 2), f.sizes(2, 0, 2)
    x = f.tensor(shape, dynamic=dynamic)
    type_ = sized([sum(parts) for parts in zip(shape, low, high, strict=True)], dynamic)
    padding = f"low{mixed(f, low, dynamic)} high{mixed(f, high, dynamic)}"
    f.give(f"tensor.pad {x} {padding} {index_sum(2)} : {x.type} to {type_}", type_)

    widths = f.sizes(3)
    parts = [f.tensor([shape[0], width], dynamic=dynamic) for width in widths]
    type_ = sized([shape[0], sum(widths)], dynamic)
    types = f"({join([part.type for part in parts])}) -> {type_}"
    f.give(f"tensor.concat dim(1) {join(parts)} : {types}", type_)


def add_reshapes(f: Function, dynamic: bool) -> None:
    shape = f.sizes(4, 1, 3)
    split = f.size(1, 3)
    groups = [list(range(split)), list(range(split, 4))]
    x = f.tensor(shape, dynamic=dynamic)
    y = f.tensor([prod(shape[:split]), prod(shape[split:])], dynamic=dynamic)
    f.give(f"tensor.collapse_shape {x} {groups} : {x.type} into {y.type}", y.type)
    # MLIR's own lowering takes one dynamic size in each group.
    output = [f.index(n) if dynamic and d in (0, 3) else n for d, n in enumerate(shape)]
    type_ = tensor([n if isinstance(n, int) else "?" for n in output])
    expand = f"tensor.expand_shape {y} {groups} output_shape [{join(output)}]"
    f.give(f"{expand} : {y.type} into {type_}", type_)
    sizes = f.argument("tensor<4xindex>", shape)
    f.give(
        f"tensor.reshape {y}({sizes}) : ({y.type}, {sizes.type}) -> {tensor(shape)}", tensor(shape)
    )


def add_packs(f: Function, dialect: str, dynamic: bool) -> None:
    rank = f.size(2, 3)
    shape, outer_order = f.sizes(rank, 2, 7), f.order(rank)
    tiled = f.order(rank)[: f.size(1, rank)]
    tiles = {d: f.size(2, 4) for d in tiled}
    outer = [-(-shape[d] // tiles.get(d, 1)) for d in outer_order]
    plain = f.tensor(shape, dynamic=dynamic)
    packed = f.argument(
        tensor([*(["?"] * rank if dynamic else outer), *tiles.values()]),
        f.data([*outer, *tiles.values()], "f32"),
    )
    layout = f"outer_dims_perm = {outer_order} inner_dims_pos = {tiled}"
    layout += f" inner_tiles = {list(tiles.values())}"
    into = f"into {packed} : {plain.type} -> {packed.type}"
    f.give(
        f"{dialect}.pack {plain} padding_value({typed(f.scalar())}) {layout} {into}", packed.type
    )
    into = f"into {plain} : {packed.type} -> {plain.type}"
    f.give(f"{dialect}.unpack {packed} {layout} {into}", plain.type)


def add_run_time_tiles(f: Function) -> None:
    """MLIR lowers only static tiles, so the reference is given the tile as a constant."""
    size, tile = f.size(4, 9), f.size(2, 4)
    plain = f.tensor([size])
    static = f.tensor([-(-size // tile), tile])
    packed = f.op(f"tensor.cast {typed(static)} to tensor<?x?xf32>", "tensor<?x?xf32>")
    run_time = f.index(tile)
    pack = f"linalg.pack {plain} padding_value({typed(f.scalar())}) inner_dims_pos = [0]"
    into = f"inner_tiles = [{run_time}] into {packed} : {plain.type} -> {packed.type}"
    result = f.op(f"{pack} {into}", packed.type)
    f.give(f"tensor.cast {typed(result)} to {static.type}", static.type)
    unpack = "linalg.unpack {} inner_dims_pos = [0] inner_tiles = [{}] into {} : {} -> {}".format
    f.give(unpack(packed, run_time, plain, packed.type, plain.type), plain.type)
    f.stand_ins = {f"[{run_time}]": f"[{tile}]", packed.type: static.type}


def add_all(suite: Suite) -> None:
    for dynamic in (False, True):
        add_elements(suite.case("tensor_elements"), dynamic)
        for _ in range(2):
            add_slices(suite.case("tensor_slices"), dynamic)
            add_reshapes(suite.case("tensor_reshapes"), dynamic)
            add_packs(suite.case("linalg_pack"), "linalg", dynamic)
    for _ in range(2):
        add_packs(suite.case("tensor_pack", release=19), "tensor", False)
    add_run_time_tiles(suite.case("run_time_tiles"))
