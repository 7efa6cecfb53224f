"""Cases for memref and bufferization, and for the other dialects' ops on memrefs."""

from collections.abc import Sequence

from function import Function, Suite, Value, affine_map, join, shaped, tensor, typed, vector

ANY_LAYOUT = {1: "strided<[?], offset: ?>", 2: "strided<[?, ?], offset: ?>"}


def memref(shape: Sequence[int | str], element: str = "i32", layout: str = "") -> str:
    return shaped("memref", shape, f"{element}, {layout}" if layout else element)


def buffer(f: Function, shape: Sequence[int], element: str = "i32") -> Value:
    """A new buffer that holds an argument."""
    source, type_ = f.tensor(shape, element), memref(shape, element)
    made = f.op(f"memref.alloc() : {type_}", type_)
    into = f"{source} in writable {made} : ({source.type}, {type_}) -> ()"
    f.lines.append(f"bufferization.materialize_in_destination {into}")
    return made


def give(f: Function, view: Value, element: str = "i32") -> None:
    """Returns what the view holds now."""
    sizes = [size for size in view.type.split("<")[1].split("x")[:-1] if size[-1] in "?0123456789"]
    dims = [f.constant(d) for d, size in enumerate(sizes) if size == "?"]
    dynamic = [f.op(f"memref.dim {view}, {d} : {view.type}", "index") for d in dims]
    type_ = memref(sizes, element)
    copy = f.op(f"memref.alloc({join(dynamic)}) : {type_}", type_)
    f.lines.append(f"memref.copy {view}, {copy} : {view.type} to {type_}")
    result = tensor(sizes, element)
    f.give(f"bufferization.to_tensor {copy} restrict : {type_} to {result}", result)


def view(f: Function, op: str, source: Value, rest: str, type_: str, word: str = "to") -> Value:
    return f.op(f"memref.{op} {source}{rest} : {source.type} {word} {type_}", type_)


def overwrite(f: Function, target: Value, shape: Sequence[int]) -> None:
    source = buffer(f, shape)
    f.lines.append(f"memref.copy {source}, {target} : {source.type} to {target.type}")


def exercise(f: Function, whole: Value, part: Value, shape: Sequence[int]) -> None:
    """Reads the view, writes all of it and then one element, and shows where those went."""
    give(f, part)
    overwrite(f, part, shape)
    give(f, whole)
    at = join([f.index(f.size(0, size - 1)) for size in shape])
    f.give(f"memref.load {part}[{at}] : {part.type}", "i32")
    f.lines.append(f"memref.store {f.scalar('i32')}, {part}[{at}] : {part.type}")
    give(f, whole)


def add_views(suite: Suite) -> None:
    for _ in range(3):
        f = suite.case("subview")
        whole, sizes = buffer(f, [8, 9]), f.sizes(2, 1, 3)
        lists = [f.sizes(2, 0, 2), sizes, f.sizes(2, 1, 2)]
        box = " ".join(f"[{join([f.index(x) for x in values])}]" for values in lists)
        part = view(f, "subview", whole, box, memref("??", layout=ANY_LAYOUT[2]))
        exercise(f, whole, part, sizes)
        turned = view(f, "transpose", part, " (i, j) -> (j, i)", part.type)
        exercise(f, whole, turned, sizes[::-1])
        row = f"[{f.index(sizes[0] - 1)}, 0] [1, {f.index(sizes[1])}] [1, 1]"
        exercise(
            f, whole, view(f, "subview", part, row, memref("?", layout=ANY_LAYOUT[1])), sizes[1:]
        )

        f = suite.case("reinterpret_cast")
        whole, sizes = buffer(f, [6, 7]), f.sizes(2, 2, 3)
        # Within the rows, across their ends, and by columns.
        for offset, strides in ((8, (7, 1)), (5, (7, 1)), (f.size(0, 9), (1, 5))):
            lists = [[offset], sizes, list(strides)]
            a, b, c = (join([f.index(x) for x in values]) for values in lists)
            layout = f" to offset: [{a}], sizes: [{b}], strides: [{c}]"
            type_ = memref("??", layout=ANY_LAYOUT[2])
            exercise(f, whole, view(f, "reinterpret_cast", whole, layout, type_), sizes)

    f = suite.case("metadata")
    whole = buffer(f, [6, 8])
    box = f"[{f.index(1)}, 2] [2, 3] [{f.index(2)}, 2]"
    part = view(f, "subview", whole, box, memref([2, 3], layout="strided<[?, 2], offset: ?>"))
    types = ["memref<i32>"] + ["index"] * 5
    base, *numbers = f.ops(f"memref.extract_strided_metadata {typed(part)} -> {join(types)}", types)
    f.returns(*numbers, f.op(f"memref.rank {typed(part)}", "index"))
    layout = f" to offset: [{numbers[0]}], sizes: [2], strides: [{numbers[3]}]"
    exercise(
        f, whole, view(f, "reinterpret_cast", base, layout, memref([2], layout=ANY_LAYOUT[1])), [2]
    )

    f = suite.case("reshapes")
    whole = buffer(f, [4, 6])
    dynamic = view(f, "cast", whole, "", memref("??"))
    exercise(f, whole, view(f, "collapse_shape", dynamic, " [[0, 1]]", memref("?"), "into"), [24])
    groups = " [[0], [1, 2]] output_shape [4, 3, 2]"
    exercise(f, whole, view(f, "expand_shape", whole, groups, memref([4, 3, 2]), "into"), [4, 3, 2])
    shape = f.op("memref.alloca() : memref<2xindex>", "memref<2xindex>")
    for d, size in enumerate((3, 8)):
        f.lines.append(f"memref.store {f.index(size)}, {shape}[{f.constant(d)}] : {shape.type}")
    reshape = f"memref.reshape {whole}({shape}) : ({whole.type}, {shape.type}) -> {memref([3, 8])}"
    exercise(f, whole, f.op(reshape, memref([3, 8])), [3, 8])

    f = suite.case("view_of_bytes")
    raw = f.op("memref.alloc() {alignment = 64} : memref<96xi8>", "memref<96xi8>")
    whole = view(f, "view", raw, f"[{f.constant(0)}][]", memref([24]))
    overwrite(f, whole, [24])
    exercise(
        f, whole, view(f, "view", raw, f"[{f.index(8)}][{f.index(3)}]", memref(["?", 5])), [3, 5]
    )

    f = suite.case("spaces_and_hints")
    whole = buffer(f, [5])
    other = view(f, "memory_space_cast", whole, "", memref([5], layout="1"))
    f.give(f"memref.load {other}[{f.index(2)}] : {other.type}", "i32")
    aligned = f.op(f"memref.assume_alignment {whole}, 4 : {whole.type}", whole.type)
    f.lines.append(f"memref.prefetch {whole}[{f.index(1)}], read, locality<3>, data : {whole.type}")
    f.lines.append(f"affine.prefetch {whole}[1], write, locality<0>, data : {whole.type}")
    exercise(f, whole, aligned, [5])


def add_allocation(suite: Suite) -> None:
    f = suite.case("realloc_and_scope")
    longer = view(f, "realloc", buffer(f, [3]), f"({f.index(6)})", memref("?"))
    tail = view(f, "subview", longer, "[3] [3] [1]", memref([3], layout="strided<[1], offset: 3>"))
    overwrite(f, tail, [3])
    give(f, longer)
    f.lines.append(f"memref.dealloc {typed(longer)}")
    scope = f"""memref.alloca_scope -> (i32) {{
    %cell = memref.alloca() : memref<i32>
    memref.store {f.scalar("i32")}, %cell[] : memref<i32>
    %held = memref.load %cell[] : memref<i32>
    memref.alloca_scope.return %held : i32
  }}"""
    f.give(scope, "i32")

    f = suite.case("globals")
    f.written_globals = 1
    f.callees = """
memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global @state : memref<3xi32> = dense<7>
"""
    give(f, f.op("memref.get_global @table : memref<2x2xi32>", memref([2, 2])))
    state = f.op("memref.get_global @state : memref<3xi32>", memref([3]))
    exercise(f, state, state, [3])

    f = suite.case("ml_program")
    f.written_globals = 1
    f.callees = """ml_program.global private @fixed(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @changing(dense<[3, 4]> : tensor<2xi32>) : tensor<2xi32>
"""
    f.stand_ins = {"global_load_const": "global_load"}
    f.give("ml_program.global_load_const @fixed : tensor<2xi32>", "tensor<2xi32>")
    # Where MLIR 22 must copy the stored tensor, it stores new memory instead.
    pair = join([f.scalar("i32"), f.scalar("i32")])
    fresh = f.op(f"tensor.from_elements {pair} : tensor<2xi32>", "tensor<2xi32>")
    f.lines.append(f"ml_program.global_store @changing = {typed(fresh)}")
    f.give("ml_program.global_load @changing : tensor<2xi32>", "tensor<2xi32>")

    f = suite.case("atomics")
    whole = buffer(f, [4])
    for kind in ("addi", "maxs", "xori"):
        update = f"{kind} {f.scalar('i32')}, {whole}[{f.index(f.size(0, 3))}]"
        f.give(f"memref.atomic_rmw {update} : (i32, {whole.type}) -> i32", "i32")
    update = f"""memref.generic_atomic_rmw {whole}[{f.index(2)}] : {whole.type} {{
  ^bb0(%old: i32):
    %new = arith.subi {f.scalar("i32")}, %old : i32
    memref.atomic_yield %new : i32
  }}"""
    f.op(update, "i32")
    give(f, whole)


def add_bufferization(suite: Suite) -> None:
    f = suite.case("tensors_and_buffers")
    source = f.tensor([2, 3], "i32")
    copy = f.op(f"bufferization.alloc_tensor() copy({source}) : {source.type}", source.type)
    held = f.op(
        f"bufferization.to_buffer {copy} read_only : {copy.type} to {memref([2, 3])}",
        memref([2, 3]),
    )
    clone = f.op(f"bufferization.clone {held} : {held.type} to {held.type}", held.type)
    exercise(f, held, clone, [2, 3])
    empty = f.op(f"bufferization.alloc_tensor({f.index(2)}) : tensor<?x3xi32>", "tensor<?x3xi32>")
    other = f.argument(empty.type, f.data([2, 3], "i32"))
    types = f"({empty.type}, {empty.type}) -> {empty.type}"
    f.give(f"bufferization.materialize_in_destination {other} in {empty} : {types}", empty.type)
    unused = f.op("bufferization.alloc_tensor() : tensor<2xi32>", "tensor<2xi32>")
    f.lines.append(f"bufferization.dealloc_tensor {typed(unused)}")
    f.stand_ins[f.lines[-1]] = ""

    f = suite.case("to_memref", release=19)
    held = f.op(f"bufferization.to_memref {f.tensor([3], 'i32')} : memref<3xi32>", memref([3]))
    f.give(f"memref.load {held}[{f.index(1)}] : {held.type}", "i32")

    for chosen in (False, True):
        f = suite.case("ownership")
        a, b, c = (buffer(f, [2]) for _ in range(3))
        either = f.op(f"arith.select {f.argument('i1', chosen)}, {a}, {b} : {a.type}", a.type)
        owns = join([f.argument("i1", x) for x in (True, False, True)])
        freed = f"({typed(a, b, a)}) if ({owns}) retain ({typed(either, c)})"
        f.returns(*f.ops(f"bufferization.dealloc {freed}", ["i1", "i1"]))
        address = "memref.extract_aligned_pointer_as_index {} -> index"
        x, y = (f.op(address.format(typed(value)), "index") for value in (either, b))
        f.give(f"arith.cmpi eq, {x}, {y} : index", "i1")
        exercise(f, b, either, [2])


def add_linalg(suite: Suite) -> None:
    f = suite.case("linalg_on_buffers")
    a, b, c = (buffer(f, [4, 4]) for _ in range(3))
    f.lines.append(f"linalg.matmul ins({typed(a, b)}) outs({typed(c)})")
    give(f, c)
    # An output that is also an input sees the loops run in order.
    f.lines.append(f"linalg.transpose ins({typed(a)}) outs({typed(a)}) permutation = [1, 0]")
    give(f, a)
    f.lines.append(f"linalg.add ins({typed(b, c)}) outs({typed(b)})")
    give(f, b)
    row, total = buffer(f, [6]), buffer(f, [])
    early = view(f, "subview", row, "[0] [5] [1]", memref([5], layout="strided<[1]>"))
    late = view(f, "subview", row, "[1] [5] [1]", memref([5], layout="strided<[1], offset: 1>"))
    maps = join([affine_map("i", "i")] * 2)
    f.lines.append(f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}
      ins({typed(early)}) outs({typed(late)}) {{
  ^bb0(%x: i32, %y: i32):
    %sum = arith.addi %x, %y : i32
    memref.store %sum, {total}[] : {total.type}
    linalg.yield %sum : i32
  }}""")
    give(f, row)
    f.give(f"memref.load {total}[] : {total.type}", "i32")


def add_vectors(suite: Suite) -> None:
    for _ in range(2):
        f = suite.case("vector_accesses")
        whole, lanes = buffer(f, [3, 8]), vector([4], "i32")
        at = f"{whole}[{f.index(f.size(0, 1))}, {f.index(f.size(0, 4))}]"
        mask, steps = f.vector([4], "i1"), f.load(f.argument(tensor([4], "i32"), f.sizes(4, 0, 6)))
        values = [f.vector([4], "i32") for _ in range(6)]
        types = f"{whole.type}, {mask.type}, {lanes}"
        indexed = f"{whole.type}, {lanes}, {mask.type}, {lanes}"
        f.give(f"vector.load {at} : {whole.type}, {lanes}", lanes)
        for op in ("maskedload", "expandload"):
            f.give(f"vector.{op} {at}, {mask}, {values[0]} : {types} into {lanes}", lanes)
        f.give(f"vector.gather {at} [{steps}], {mask}, {values[0]} : {indexed} into {lanes}", lanes)
        clipped = f"{whole}[{f.index(1)}, {f.index(6)}]"
        f.give(f"vector.transfer_read {clipped}, {f.scalar('i32')} : {whole.type}, {lanes}", lanes)
        for write in (
            f"store {values[1]}, {at} : {whole.type}, {lanes}",
            f"maskedstore {at}, {mask}, {values[2]} : {types}",
            f"compressstore {at}, {mask}, {values[3]} : {types}",
            f"scatter {at} [{steps}], {mask}, {values[4]} : {indexed}",
            f"transfer_write {values[5]}, {clipped}, {mask} : {lanes}, {whole.type}",
        ):
            f.lines.append(f"vector.{write}")
            give(f, whole)

    f = suite.case("memref_of_vectors")
    type_, rows = memref([], vector([2, 4], "i32")), memref([2], vector([4], "i32"))
    cell = f.op(f"memref.alloca() : {type_}", type_)
    f.lines.append(f"memref.store {f.vector([2, 4], 'i32')}, {cell}[] : {type_}")
    split = f.op(f"vector.type_cast {cell} : {type_} to {rows}", rows)
    f.lines.append(f"memref.store {f.vector([4], 'i32')}, {split}[{f.index(1)}] : {rows}")
    f.give(f"memref.load {cell}[] : {type_}", vector([2, 4], "i32"))


def add_affine(suite: Suite) -> None:
    f = suite.case("affine_stencil")
    grid, n = buffer(f, [6, 9]), f.index(f.size(2, 5))
    f.lines.append(f"""affine.for %i = 1 to {n} {{
    affine.for %j = 0 to 4 {{
      %up = affine.load {grid}[%i - 1, %j * 2 + 1] : {grid.type}
      %far = affine.load {grid}[symbol({n}), (%i + %j) mod 3] : {grid.type}
      %new = arith.subi %up, %far : i32
      affine.if affine_set<(i, j)[n] : (i - j >= 0, n - j - 2 >= 0)>(%i, %j)[{n}] {{
        affine.store %new, {grid}[%i, %j] : {grid.type}
      }} else {{
        %lanes = affine.vector_load {grid}[%i, %j] : {grid.type}, vector<2xi32>
        affine.vector_store %lanes, {grid}[%i - 1, %j + 4] : {grid.type}, vector<2xi32>
      }}
    }}
  }}""")
    give(f, grid)

    f = suite.case("affine_parallel")
    grid, n = buffer(f, [6, 9]), f.index(f.size(2, 5))
    bounds = f"(%i, %j) = (0, max(1, symbol({n}) - 3)) to (symbol({n}), min(9, symbol({n}) * 2))"
    loop = f"""affine.parallel {bounds} step (1, 2) reduce ("addi", "addi") -> (i32, i32) {{
    %x = affine.load {grid}[%i, %j] : {grid.type}
    %y = arith.muli %x, %x : i32
    affine.store %y, {grid}[%i, %j] : {grid.type}
    affine.yield %x, %y : i32, i32
  }}"""
    f.returns(*f.ops(loop, ["i32", "i32"]))
    give(f, grid)


def add_loops(suite: Suite) -> None:
    f = suite.case("parallel")
    grid, zero, one = buffer(f, [4, 6]), f.constant(0), f.constant(1)
    bounds = (
        f"({zero}, {one}) to ({f.index(f.size(1, 4))}, {f.index(6)}) step ({one}, {f.index(2)})"
    )
    loop = f"""scf.parallel (%i, %j) = {bounds} init ({f.scalar("i32")}) -> i32 {{
    %x = memref.load {grid}[%i, %j] : {grid.type}
    %y = arith.muli %x, %x : i32
    memref.store %y, {grid}[%i, %j] : {grid.type}
    scf.reduce(%x : i32) {{
    ^bb0(%a: i32, %b: i32):
      %c = arith.xori %a, %b : i32
      scf.reduce.return %c : i32
    }}
  }}"""
    f.give(loop, "i32")
    f.lines.append(f"""scf.forall (%t) in (4) {{
    memref.store {f.scalar("i32")}, {grid}[%t, %t] : {grid.type}
  }}""")
    give(f, grid)

    for trips in range(4):
        f = suite.case("carried_buffers")
        a, b, c = (buffer(f, [2]) for _ in range(3))
        zero, one, types = f.constant(0), f.constant(1), join([a.type] * 3)
        carried = f"iter_args(%p = {a}, %q = {b}, %r = {c}) -> ({types})"
        loop = f"""scf.for %i = {zero} to {f.index(trips)} step {one} {carried} {{
    %fresh = memref.alloc() : {a.type}
    linalg.sub ins(%p, %q : {a.type}, {a.type}) outs(%fresh : {a.type})
    %x = memref.load %r[{one}] : {a.type}
    memref.store %x, %p[{zero}] : {a.type}
    scf.yield %q, %fresh, %p : {types}
  }}"""
        for value in (*f.ops(loop, [a.type] * 3), a, b):
            give(f, value)


def add_all(suite: Suite) -> None:
    for add in (add_views, add_allocation, add_bufferization, add_linalg, add_vectors):
        add(suite)
    add_affine(suite)
    add_loops(suite)
