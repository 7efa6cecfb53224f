"""Cases for the ops that IREE has only inside a dispatch, or between two of its passes."""

from dataclasses import dataclass, field

from function import Function, Suite, Value, affine_map, is_float, join, tensor, typed

# What IREE's CPU pipeline does not lower by itself.
LOWERING = (
    "--pass-pipeline=builtin.module(func.func(iree-linalg-ext-decompose-im2col{unroll=false},"
    "iree-linalg-ext-decompose-aggregated-ops{filter-ops=iree_linalg_ext.custom_op}),"
    "reconcile-unrealized-casts,hal.executable.source(builtin.module(func.func("
    "iree-codegen-remove-index-hints,iree-codegen-resolve-swizzle-hints,"
    "iree-vector-ext-lower-arg-compare-to-vector,"
    "iree-vector-ext-lower-transfer-gather-scatter-to-vector))))"
)


def bound(type_: str, access: str = "readwrite") -> str:
    return f"!iree_tensor_ext.dispatch.tensor<{access}:{type_}>"


def part(offsets: list[object], sizes: list[object], strides: list[object]) -> str:
    return f"offsets = [{join(offsets)}], sizes = [{join(sizes)}], strides = [{join(strides)}]"


def elementwise(op: str, a: object, b: object, out: object, type_: str) -> str:
    operands = f"ins({a}, {b} : {type_}, {type_}) outs({out} : {type_})"
    return f"linalg.map {{ arith.{op}f }} {operands}"


@dataclass
class Dispatch(Function):
    """tileproof runs the function of one workgroup, which takes what it reads from outside in the
    order of first use. IREE runs a host function that takes the bindings and launches the grid.

    There are two bindings. The second is the result.
    """

    constants: list[int] = field(default_factory=list)
    constant_count: int = 0
    bindings: list[Value] = field(default_factory=list)
    grid: tuple[int, int, int] = (1, 1, 1)
    grid_is_in: str = ""  # "export" or "config" tells tileproof too, which then runs all of it.
    declarations: str = ""  # Of the functions that it calls.
    is_stream: bool = False  # Then its bindings are arguments, as before the HAL's interface.

    def layout(self) -> str:
        bindings = join(["#hal.pipeline.binding<storage_buffer>"] * 2)
        fields = f"constants = {self.constant_count}, bindings = [{bindings}]"
        return f"layout(#hal.pipeline.layout<{fields}>)"

    def push_constant(self, value: int) -> Value:
        ordinal = len(self.constants)
        self.argument("i32", value)
        self.constants.append(value)
        load = f"hal.interface.constant.load {self.layout()} ordinal({ordinal}) : i32"
        return self.convert("index_castui", self.op(load, "i32"), "index")

    def subspan(self, contents: Value, type_: str, sizes: str = "") -> Value:
        number, zero = len(self.bindings), self.constant(0)
        self.bindings.append(contents)
        self.results = self.bindings[1:]
        if self.is_stream:
            op = f"stream.binding.subspan %binding{number}[{zero}] : !stream.binding ->"
        else:
            op = f"hal.interface.binding.subspan {self.layout()} binding({number}) offset({zero}) :"
        return self.op(f"{op} {type_}{sizes}", type_)

    def entry_point(self) -> str:
        bindings = "%binding0: !stream.binding, %binding1: !stream.binding" * self.is_stream
        body = "\n  ".join([*self.lines, "return"])
        return f"{self.declarations}func.func @{self.name}({bindings}) {{\n  {body}\n}}\n"

    def counts(self, terminator: str) -> str:
        lines = [f"%n{d} = arith.constant {n} : index" for d, n in enumerate(self.grid)]
        return "\n".join(["{", *lines, f"{terminator} %n0, %n1, %n2 : index, index, index", "}"])

    def executable(self) -> str:
        if self.is_stream:
            head = f"stream.executable private @{self.name}_code {{\n"
            head += f"stream.executable.export public @{self.name} workgroups()"
        else:
            head = f"hal.executable.source private @{self.name}_code {{\n"
            head += f"hal.executable.export public @{self.name} ordinal(0) {self.layout()}"
            head += " count(%device: !hal.device)"
        counts = self.counts("stream.return" if self.is_stream else "hal.return")
        module = f"builtin.module {{\n{self.entry_point()}}}"
        return f"{head} -> (index, index, index) {counts}\n{module}\n}}\n"

    def text(self) -> str:
        if self.grid_is_in == "export":
            return self.executable()
        config = f"iree_codegen.dispatch_config @{self.name} {self.counts('iree_codegen.yield')}\n"
        return self.entry_point() + config * (self.grid_is_in == "config")

    def reference_text(self) -> str:
        pushed = {Value(f"%pushed{i}", "i32"): n for i, n in enumerate(self.constants)}
        constants = "".join(f"{value} = arith.constant {n} : i32\n" for value, n in pushed.items())
        operands, (result,) = [*pushed, *self.bindings], self.results
        parameters = join([f"{value}: {value.type}" for value in self.bindings])
        return f"""{self.with_stand_ins(self.executable())}
func.func @{self.name}({parameters}) -> {result.type} {{
  {constants}%r = flow.dispatch @{self.name}_code::@{self.name}({join(operands)})
      : ({join([value.type for value in operands])}) -> {result}
  return %r : {result.type}
}}
"""


def add_grid(f: Dispatch) -> None:
    """One workgroup, which the constants name, writes where it is."""
    f.constant_count, f.grid = 2, (3, 4, 2)
    counts = f.grid
    chosen = [f.size(0, count - 1) for count in counts[:2]] + [1]
    wanted = [f.push_constant(chosen[0]), f.push_constant(chosen[1]), f.constant(1)]
    seen, is_chosen = [], f.constant(1, "i1")
    for d in range(3):
        for query, value in (("id", chosen[d]), ("count", counts[d]), ("size", 1)):
            f.argument("i32", value)
            seen.append(f.op(f"hal.interface.workgroup.{query}[{d}] : index", "index"))
        matches = f.op(f"arith.cmpi eq, {seen[-3]}, {wanted[d]} : index", "i1")
        is_chosen = f.op(f"arith.andi {is_chosen}, {matches} : i1", "i1")
    given, out = (f.subspan(f.tensor([9], "i32"), "memref<9xi32>") for _ in range(2))
    f.lines.append(f"scf.if {is_chosen} {{")
    for position, index in enumerate(seen):
        at = f.constant(position)
        old = f.op(f"memref.load {given}[{at}] : {given.type}", "i32")
        total = f.op(f"arith.addi {old}, {f.convert('index_cast', index, 'i32')} : i32", "i32")
        f.lines.append(f"memref.store {total}, {out}[{at}] : {out.type}")
    f.lines.append("}")


def add_whole_grid(f: Dispatch, grid_is_in: str, is_stream: bool) -> None:
    """Each workgroup moves one element. The grid does not cover the whole result."""
    f.grid, f.grid_is_in, f.is_stream = (3, 2, 1), grid_is_in, is_stream
    source, target = (f.subspan(f.tensor([4, 4]), "memref<4x4xf32>") for _ in range(2))
    x, y = (f.op(f"hal.interface.workgroup.id[{d}] : index", "index") for d in range(2))
    element = f.op(f"memref.load {source}[{x}, {y}] : {source.type}", "f32")
    f.lines.append(f"memref.store {element}, {target}[{y}, {x}] : {target.type}")


def add_slices(f: Dispatch, dialect: str) -> None:
    """Copies a strided part of one binding to another place in the other."""
    f.is_stream = True
    type_, piece = tensor([6, 8]), tensor([2, 3])
    source = f.subspan(f.tensor([6, 8]), bound(type_, "readonly"))
    target = f.subspan(f.tensor([6, 8]), bound(type_))
    here = part([f.size(0, 2), f.size(0, 2)], [2, 3], [2, 1])
    there = part([f.size(0, 4), f.size(0, 3)], [2, 3], [1, 2])
    x = f.op(f"{dialect}.dispatch.tensor.load {source}, {here} : {source.type} -> {piece}", piece)
    store = f"{dialect}.dispatch.tensor.store {x}, {target}, {there} : {piece} -> {target.type}"
    f.lines.append(store)
    f.stand_ins = {"flow.dispatch.tensor.": "iree_tensor_ext.dispatch.tensor."}


def add_buffers(f: Dispatch) -> None:
    """It only copies: IREE would spread a linalg op over more workgroups than the grid has."""
    f.is_stream = True
    type_ = tensor([3, 4])
    source, target = (f.subspan(f.tensor([3, 4]), "memref<3x4xf32>") for _ in range(2))
    x = f.op(f"iree_codegen.load_from_buffer {source} : {source.type} -> {type_}", type_)
    y = f.op(f"iree_codegen.fusion_barrier {typed(x)}", type_)
    f.lines.append(f"iree_codegen.store_to_buffer {y}, {target} : {type_} into {target.type}")


def add_hint(f: Dispatch, kind: str) -> None:
    """Moves four elements, by way of one hint."""
    f.constant_count = 1
    at = f.push_constant(4 * f.size(0, 3))
    source, target = (f.subspan(f.tensor([16]), "memref<16xf32>") for _ in range(2))
    lanes = "vector<4xf32>"
    if kind == "index":
        at = f.op(f"iree_codegen.index_hint {at}(#iree_gpu.lane_constant<16>) : index", "index")
    if kind == "count":
        f.lines.append("iree_codegen.workgroup_count_hint(1, 1, 1)")
    x = f.op(f"vector.load {source}[{at}] : {source.type}, {lanes}", lanes)
    if kind == "swizzle":
        scratch = f.op("memref.alloca() : memref<16xf32>", source.type)
        hint = f"iree_codegen.swizzle_hint {scratch}[#iree_codegen.rotate_rows<8, 4>]"
        swizzled = f.op(f"{hint} : {scratch.type}", scratch.type)
        f.lines.append(f"vector.store {x}, {swizzled}[{at}] : {scratch.type}, {lanes}")
        x = f.op(f"vector.load {swizzled}[{at}] : {scratch.type}, {lanes}", lanes)
    f.lines.append(f"vector.store {x}, {target}[{f.constant(8)}] : {target.type}, {lanes}")


def add_swizzled_bindings(f: Dispatch, swizzle: str) -> None:
    """Two groups from a place that need not be a multiple of their width, to one that is."""
    f.constant_count = 1
    at, lanes = f.push_constant(f.size(8, 40)), "vector<4xi32>"
    hinted = []
    for _ in range(2):
        buffer = f.subspan(f.tensor([64], "i32"), "memref<64xi32>")
        hint = f"iree_codegen.swizzle_hint {buffer}[#iree_codegen.{swizzle}] : {buffer.type}"
        hinted.append(f.op(hint, buffer.type))
    source, target = hinted
    x = f.op(f"vector.load {source}[{at}] : {source.type}, {lanes}", lanes)
    f.lines.append(f"vector.store {x}, {target}[{f.constant(30)}] : {target.type}, {lanes}")


def add_workgroups(f: Function, dialect: str) -> None:
    """A dispatch whose body is written in place, on a dynamic size."""
    x = f.tensor([f.size(2, 6)], dynamic=True)
    n = f.op(f"tensor.dim {x}, {f.constant(0)} : {x.type}", "index")
    source, target = bound(x.type, "readonly"), bound(x.type, "writeonly")
    everything = part([0], ["%n"], [1])
    f.give(
        f"""flow.dispatch.workgroups[{n}]({x}, {n}) : ({x.type}{{{n}}}, index) -> {x.type}{{{n}}} =
      (%in: {source}, %size: index, %out: {target}) {{
    %n = {dialect}.dispatch.workload.ordinal %size, 0 : index
    %source = flow.dispatch.tie_shape %in : {source}{{%n}}
    %target = flow.dispatch.tie_shape %out : {target}{{%n}}
    %x = iree_tensor_ext.dispatch.tensor.load %source, {everything} : {source}{{%n}} -> {x.type}
    %empty = tensor.empty(%n) : {x.type}
    %y = {elementwise("mul", "%x", "%x", "%empty", x.type)}
    iree_tensor_ext.dispatch.tensor.store %y, %target, {everything} : {x.type} -> {target}{{%n}}
    flow.return
  }} count(%work: index) -> (index, index, index) {{
    %grid:3 = iree_tensor_ext.dispatch.workgroup_count_from_slice(%work)
    flow.return %grid#0, %grid#1, %grid#2 : index, index, index
  }}""",
        x.type,
    )
    f.stand_ins = {"flow.dispatch.workload": "iree_tensor_ext.dispatch.workload"}


def in_region(f: Function, text: str, type_: str, results: str = "%r") -> None:
    """IREE makes no dispatch by itself for an op of its code generation."""
    value = "%r#0" if ":" in results else "%r"
    body = f"{results} = {text}\n    flow.return {value} : {type_}"
    f.give(f"flow.dispatch.region -> ({type_}) {{\n    {body}\n  }}", type_)


def add_microkernel(f: Function, elements: str, flags: int) -> None:
    """`flags` name the types in their low byte. 0x100 accumulates, and 0x200 allows any tile."""
    (m, n, k), (m0, n0, k0) = f.sizes(3, 1, 3), f.sizes(3, 2, 4)
    left, right, out = elements.split()
    a, b = f.tensor([m, k, m0, k0], left), f.tensor([n, k, n0, k0], right)
    c = f.tensor([m, n, m0, n0], out)
    sizes = [f.constant(size) for size in (m, n, k)]
    sizes += [f.constant(number, "i32") for number in (m0, n0, k0, flags)]
    text = f"""iree_codegen.ukernel.generic "iree_uk_mmt4d" ins({typed(a, b)}) outs({typed(c)})
      ({typed(*sizes)})
      fn_def_attrs {{hal.import.bitcode = true, hal.import.fields = ["processor_data"]}}
      strided_dims([[0], [0], [0]]) -> {c.type}, i32"""
    in_region(f, text, c.type, "%r:2")


def add_inner_tiled(f: Function, elements: str) -> None:
    """The instruction that every CPU has, repeated 3, 2 and 2 times."""
    m, n, k = f.sizes(3, 2, 3)
    left, right, out = elements.split()
    a = f.tensor([m, k, 3, 2, 1, 1], left.lstrip("u"))
    b, c = f.tensor([n, k, 2, 2, 1, 1], right.lstrip("u")), tensor([m, n, 3, 2, 1, 1], out)
    maps = join([affine_map("mnk", join(use)) for use in ("mk", "nk", "mn")])
    iterators = join([f"#linalg.iterator_type<{k}>" for k in ("parallel", "parallel", "reduction")])
    body = f"""%start = arith.constant {"3.0" if is_float(out) else 3} : {out}
    %empty = tensor.empty() : {c}
    %c = linalg.fill ins(%start : {out}) outs(%empty : {c}) -> {c}
    %r = iree_codegen.inner_tiled ins({a}, {b}) outs(%c) <indexing_maps = [{maps}],
      iterator_types = [{iterators}],
      kind = #iree_cpu.data_tiled_mma_layout<intrinsic = MMA_GENERIC_SCALAR_1x1x1_REG16,
        intrinsics_m = 3, intrinsics_n = 2, intrinsics_k = 2,
        lhs_type = {left}, rhs_type = {right}, acc_type = {out}>,
      semantics = #iree_cpu.mma_semantics<>> : {a.type}, {b.type} into {c}"""
    f.give(f"flow.dispatch.region -> ({c}) {{\n    {body}\n    flow.return %r : {c}\n  }}", c)


def add_convolution_microkernel(f: Function) -> None:
    """Strides of 2 and 1, on top of what the result holds."""
    image, kernel = f.tensor([1, 2, 7, 4, 3]), f.tensor([2, 2, 3, 2, 3, 4])
    out = f.tensor([1, 2, 3, 3, 4])
    sizes = [f.constant(size) for size in (1, 2, 3, 3, 2, 3, 2)]
    sizes += [f.constant(number, "i32") for number in (4, 3, 2, 1, 0x301)]
    text = f"""iree_codegen.ukernel.generic "iree_uk_conv_nchwc" ins({typed(image, kernel)})
      outs({typed(out)}) ({typed(*sizes)})
      fn_def_attrs {{hal.import.bitcode = true, hal.import.fields = ["processor_data"]}}
      strided_dims([[0, 1, 2], [0, 1, 2], [0, 1, 2]]) -> {out.type}, i32"""
    in_region(f, text, out.type, "%r:2")


def add_microkernel_call(f: Dispatch) -> None:
    """Both factors lie in the first binding, with gaps between their rows."""
    given, out = (f.subspan(f.tensor([n]), f"memref<{n}xf32>") for n in (40, 20))
    view = "memref.reinterpret_cast {} to offset: [0], sizes: [], strides: [] : {} to memref<f32>"
    a, parts = f.op(view.format(given, given.type), "memref<f32>"), ["memref<f32>", *["index"] * 3]
    c, _, _, unit = f.ops(
        f"iree_codegen.extract_strided_metadata {typed(out)} -> {join(parts)}", parts
    )
    operands = []
    for base, offset, stride in ((a, 1, 7), (a, 20, 9), (c, 2, 9)):
        operands += [base, f.constant(offset), f.constant(stride)]
    operands += [f.op(f"arith.addi {unit}, {f.constant(n)} : index", "index") for n in (1, 1, 2)]
    operands += [f.constant(number, "i32") for number in (2, 2, 1, 0x301)]
    type_ = f"({join([value.type for value in operands])}) -> i32"
    f.op(f"func.call @iree_uk_mmt4d({join(operands)}) : {type_}", "i32")
    imported = (
        'hal.import.bitcode = true, hal.import.fields = ["processor_data"], llvm.bareptr = true'
    )
    f.declarations = f"func.func private @iree_uk_mmt4d{type_} attributes {{{imported}}}\n"


def add_vector_gather(f: Dispatch) -> None:
    """Elements by an index vector. The mask hides the last lane."""
    f.constant_count = 3
    chosen = [f.push_constant(index) for index in f.sizes(3, 0, 3)]
    table = f.subspan(f.tensor([4]), "memref<4xf32>")
    out = f.subspan(f.tensor([3]), "memref<3xf32>")
    zero, padding = f.constant(0), f.constant("7.0", "f32")
    at = f.op(f"vector.from_elements {join(chosen)} : vector<3xindex>", "vector<3xindex>")
    mask = f.constant("dense<[true, true, false]>", "vector<3xi1>")
    maps = join([f"affine_map<(d0)[s0] -> ({to})>" for to in ("s0", "d0", "d0")])
    lanes = f.op(
        f"iree_vector_ext.transfer_gather {table}[{zero}] [{typed(at)}], {padding}, {mask}"
        f" <indexing_maps = [{maps}]> : {table.type}, vector<3xf32>, {mask.type}",
        "vector<3xf32>",
    )
    f.lines.append(f"vector.store {lanes}, {out}[{zero}] : {out.type}, {lanes.type}")


def add_vector_arg_compare(f: Dispatch) -> None:
    """The values are distinct, and larger than the initial one."""
    values = f.argument(tensor([2, 6], "i32"), f.rng.permutation(12).reshape([2, 6]))
    given = f.subspan(values, "memref<2x6xi32>")
    out = f.subspan(f.tensor([2, 2], "i32"), "memref<2x2xi32>")
    zero, one, padding = f.constant(0), f.constant(1), f.constant(0, "i32")
    read = (
        f"vector.transfer_read {given}[{zero}, {zero}], {padding} : {given.type}, vector<2x6xi32>"
    )
    x, start = f.op(read, "vector<2x6xi32>"), f.constant("dense<-1>", "vector<2xi32>")
    text = f"""iree_vector_ext.arg_compare dimension(1) ins({typed(x)}) inits({typed(start, start)})
      index_base({typed(f.constant(10))}) {{
  ^bb0(%a: i32, %b: i32):
    %wins = arith.cmpi sgt, %a, %b : i32
    iree_vector_ext.yield %wins : i1
  }} -> {start.type}, {start.type}"""
    for row, found in zip((zero, one), f.ops(text, [start.type] * 2), strict=True):
        f.lines.append(f"vector.store {found}, {out}[{row}, {zero}] : {out.type}, {found.type}")


def add_mappings(f: Function, load: str, store: str) -> None:
    """Each transposes and shifts, so that some elements are padding or are masked off."""
    rows, columns = f.sizes(2, 3, 5)
    x, out = f.tensor([rows, columns]), f.tensor([columns + 1, rows])
    types = f"{x.type} into {out.type} -> {out.type}"
    one, padding = f.constant(1), f.constant("9.0", "f32")
    loaded = f"""iree_linalg_ext.{load} {x} into {out} {{
    ^bb0(%i: index, %j: index):
      %column = arith.subi %i, {one} : index
      iree_linalg_ext.yield %j, %column, {padding} : index, index, f32
    }} : {types}"""
    stored = f"""iree_linalg_ext.{store} {x} into {out} {{
    ^bb0(%i: index, %j: index):
      %row = arith.addi %j, {one} : index
      %is_kept = arith.cmpi ne, %i, %j : index
      iree_linalg_ext.yield %row, %i, %is_kept : index, index, i1
    }} : {types}"""
    in_region(f, loaded, out.type)
    in_region(f, stored, out.type)
    f.stand_ins = {"map_gather": "map_load", "map_scatter": "map_store"}


def add_im2col(f: Function, k_order: list[int], is_padded: bool) -> None:
    """A part of the matrix of a strided and dilated convolution, from an offset."""
    x, out = f.tensor([2, 7, 6, 2]), f.empty([2, 5, 7])
    window = [[3, 2, 2][d] for d in k_order]
    rows = "[4, 5]" if is_padded else "[3, 4]"
    padding = "input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 1, 0, 0]"
    padding += f" pad_value({typed(f.constant('9.0', 'f32'))})"
    f.give(
        f"""iree_linalg_ext.im2col strides = [2, 1] dilations = [1, 2] kernel_size = [3, 2]
      offsets = [0, {f.size(0, 7)}, {f.size(0, 5)}] output_sizes = [[2], {rows}, {window}]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = {k_order} output_perm = [0, 1, 2]
      {padding * is_padded} ins({typed(x)}) outs({typed(out)}) -> {out.type}""",
        out.type,
    )


def add_custom_op(f: Function) -> None:
    shape = f.sizes(2, 2, 6)
    x, y = f.tensor(shape), f.tensor(shape)
    maps, tile = join([affine_map("ij", "i, j")] * 2), tensor("??")
    loops = join(["#iree_linalg_ext.iterator_type<parallel>"] * 2)
    f.give(
        f"""iree_linalg_ext.custom_op {{indexing_maps = [{maps}], iterator_types = [{loops}]}}
      ins({typed(x)}) outs({typed(y)}) {{
  ^bb0(%x: {tile}, %y: {tile}):
    %d = {elementwise("sub", "%y", "%x", "%y", tile)}
    iree_linalg_ext.yield %d : {tile}
  }} -> {y.type}""",
        y.type,
    )


def add_signedness(f: Function) -> None:
    x, unsigned = f.tensor([5], "i8"), tensor([5], "ui8")
    there = f.op(f"builtin.unrealized_conversion_cast {typed(x)} to {unsigned}", unsigned)
    back = f.op(f"builtin.unrealized_conversion_cast {typed(there)} to {x.type}", x.type)
    f.returns(f.convert("extsi", back, "i32"))


def add_all(suite: Suite) -> None:
    add_signedness(suite.case("signedness"))
    add_grid(suite.case_of(Dispatch, "grid"))
    for grid_is_in, is_stream in (("export", False), ("export", True), ("config", False)):
        add_whole_grid(suite.case_of(Dispatch, "whole_grid"), grid_is_in, is_stream)
    for dialect in ("iree_tensor_ext", "flow"):
        add_slices(suite.case_of(Dispatch, "slices"), dialect)
    add_buffers(suite.case_of(Dispatch, "buffers"))
    for kind in ("index", "count", "swizzle"):
        add_hint(suite.case_of(Dispatch, f"hint_{kind}"), kind)
    for dialect in ("iree_tensor_ext", "flow"):
        add_workgroups(suite.case("workgroups"), dialect)
    add_microkernel(suite.case("microkernel"), "f32 f32 f32", 0x301)
    add_microkernel(suite.case("microkernel"), "i8 i8 i32", 0x202)
    add_microkernel(suite.case("microkernel"), "i16 i8 i32", 0x309)
    for elements in ("f16 f16 f32", "ui8 i8 i32", "i8 ui8 i32"):
        add_inner_tiled(suite.case("inner_tiled"), elements)
    for swizzle in ("rotate_rows<8, 2>", "xor_shuffle<8, 2>", "xor_shuffle<8, 2, 16, 2>"):
        add_swizzled_bindings(suite.case_of(Dispatch, "swizzled_bindings"), swizzle)
    add_convolution_microkernel(suite.case("microkernel"))
    add_microkernel_call(suite.case_of(Dispatch, "microkernel_call"))
    add_vector_gather(suite.case_of(Dispatch, "vector_gather"))
    add_vector_arg_compare(suite.case_of(Dispatch, "vector_arg_compare"))
    add_mappings(suite.case("mappings"), "map_load", "map_store")
    add_mappings(suite.case("mappings"), "map_gather", "map_scatter")
    add_im2col(suite.case("im2col"), [0, 1, 2], False)
    add_im2col(suite.case("im2col"), [2, 0, 1], False)
    add_im2col(suite.case("im2col"), [0, 1, 2], True)
    add_custom_op(suite.case("custom_op"))
