"""Cases for arith, math and ub. Each op runs on a tensor, a vector or scalars, by turns."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from function import DTYPES, Array, Function, Suite, Value, affine_map, join, tensor, typed, vector

MAX_LANES = 48  # Wider vectors are slow to compile.
INTEGERS = ("i8", "i32", "i64")
FLOATS = ("f16", "bf16", "f32", "f64")
SPECIALS = [0.0, -0.0, 1.0, -2.5, np.inf, -np.inf, np.nan]
LIBM = """acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p
    log2 rsqrt sin sinh tan tanh""".split()
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()


def numbers(f: Function, element: str, arity: int) -> list[Array]:
    """Every combination of the edge values, then random ones."""
    edges: Sequence[float]
    if element in FLOATS:
        edges, shape = SPECIALS, (24, arity)
        random = f.rng.normal(size=shape) * 4.0 ** f.rng.integers(-2, 3, shape)
        random[:6] = np.round(random[:6]) + 0.5
    else:
        limits = np.iinfo(DTYPES[element])
        edges = [0, 1, -1, -7, 3] + ([] if element == "index" else [limits.min, limits.max])
        random = f.data((16, arity), element)
    combinations = np.array(list(product(edges, repeat=arity)))[:: 5 if arity > 2 else 1]
    return list(np.concatenate([combinations, random]).astype(DTYPES[element]).T)


def apply(
    f: Function, text: str, inputs: Sequence[tuple[str, Array]], outputs: Sequence[str]
) -> None:
    """`text` has {0}, {1} for the operands, {t[0]} for their types and {r[0]} for the results'."""
    count = len(inputs[0][1])
    tensors = [f.argument(tensor([count], element), data) for element, data in inputs]
    form = f.pick("tensor", "scalar", *["vector"] * (count <= MAX_LANES))
    if form != "scalar":
        operands = tensors if form == "tensor" else [f.load(value) for value in tensors]
        types = [(tensor if form == "tensor" else vector)([count], e) for e in outputs]
        f.returns(*f.ops(text.format(*operands, t=[v.type for v in operands], r=types), types))
        return
    scalars = [Value(f"%x{i}", element) for i, (element, _) in enumerate(inputs)]
    inits = [f.empty([count], element) for element in outputs]
    block = [f"{x}: {x.type}" for x in scalars] + [f"%o{i}: {e}" for i, e in enumerate(outputs)]
    results, types = join([f"%y{i}" for i in range(len(outputs))]), [v.type for v in inits]
    maps = join([affine_map("i", "i")] * len(block))
    generic = f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}
      ins({typed(*tensors)}) outs({typed(*inits)}) {{
  ^bb0({join(block)}):
    {results} = {text.format(*scalars, t=[x.type for x in scalars], r=outputs)}
    linalg.yield {results} : {join(outputs)}
  }} -> ({join(types)})"""
    f.returns(*f.ops(generic, types))


def uniform(f: Function, op: str, element: str, data: Sequence[Array], result: str = "") -> None:
    operands = join([f"{{{i}}}" for i in range(len(data))])
    apply(f, f"{op} {operands} : {{t[0]}}", [(element, x) for x in data], [result or element])


def add_integer_ops(suite: Suite) -> None:
    for op in "addi subi muli andi ori xori maxsi maxui minsi minui".split():
        f = suite.case(op)
        for element in (*INTEGERS, "index"):
            uniform(f, f"arith.{op}", element, numbers(f, element, 2))
        uniform(f, f"arith.{op}", "i1", [np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])])
    for op in "divsi divui remsi remui ceildivsi ceildivui floordivsi".split():
        f = suite.case(op)
        for element in (*INTEGERS, "index"):
            a, b = numbers(f, element, 2)
            is_defined = (b != 0) & ((a != np.iinfo(a.dtype).min) | (b != -1))
            uniform(f, f"arith.{op}", element, [a[is_defined], b[is_defined]])
    for op in ("shli", "shrsi", "shrui"):
        f = suite.case(op)
        for element in (*INTEGERS, "index"):
            a, b = numbers(f, element, 2)
            uniform(
                f, f"arith.{op}", element, [a, b % (8 if element == "index" else a.itemsize * 8)]
            )
    for op in ("absi", "ctlz", "cttz", "ctpop"):
        f = suite.case(op)
        for element in INTEGERS:
            uniform(f, f"math.{op}", element, numbers(f, element, 1))
    for predicate in INTEGER_PREDICATES:
        f = suite.case(f"cmpi_{predicate}")
        for element in (f.pick(*INTEGERS), "index"):
            uniform(f, f"arith.cmpi {predicate},", element, numbers(f, element, 2), "i1")
    for op, extra in (("addui", ", {r[1]}"), ("mulsi", ""), ("mului", "")):
        f = suite.case(f"{op}_extended")
        for element in INTEGERS:
            inputs = [(element, x) for x in numbers(f, element, 2)]
            text = f"arith.{op}_extended {{0}}, {{1}} : {{t[0]}}{extra}"
            apply(f, text, inputs, [element, "i1" if extra else element])


def add_exact_float_ops(suite: Suite) -> None:
    arities = {
        1: """arith.negf math.absf math.ceil math.floor math.round math.roundeven math.trunc
            math.sqrt""",
        2: """arith.addf arith.subf arith.mulf arith.divf arith.remf arith.maximumf arith.minimumf
            arith.maxnumf arith.minnumf math.copysign""",
    }
    for arity, op in ((arity, op) for arity, ops in arities.items() for op in ops.split()):
        f = suite.case(op)
        f.signed_zeros = not op.endswith("numf")
        for element in FLOATS:
            uniform(f, op, element, numbers(f, element, arity))
    f = suite.case("fma")
    for element in ("f32", "f64"):
        uniform(f, "math.fma", element, numbers(f, element, 3))
    for op in ("max", "min"):
        f = suite.case(f"{op}f")
        f.stand_ins = {f"arith.{op}f": f"arith.{op}imumf"}
        uniform(f, f"arith.{op}f", "f32", numbers(f, "f32", 2))
    for predicate in FLOAT_PREDICATES:
        f = suite.case(f"cmpf_{predicate}")
        element = f.pick(*FLOATS)
        uniform(f, f"arith.cmpf {predicate},", element, numbers(f, element, 2), "i1")
    for op in ("isnan", "isfinite"):
        f = suite.case(op)
        uniform(f, f"math.{op}", "f32", numbers(f, "f32", 1), "i1")
    f = suite.case("isinf")  # MLIR has no lowering for a CPU.
    for x in (f.argument("f32", value) for value in SPECIALS):
        f.give(f"math.isinf {x} : f32", "i1")
        test = f'"llvm.intr.is.fpclass"({x}) <{{bit = 516 : i32}}> : (f32) -> i1'
        f.stand_ins[f"math.isinf {x} : f32"] = test
    f = suite.case("fpowi")
    f.relative_tolerance = 8
    for power in range(-3, 5):
        base = f.argument("f32", f.rng.normal())
        f.give(f"math.fpowi {base}, {f.constant(power, 'i32')} : f32, i32", "f32")


def add_libm_ops(suite: Suite) -> None:
    for op in (*LIBM, "atan2", "powf"):
        f = suite.case(op)
        f.relative_tolerance = 4
        if op in ("expm1", "log1p"):  # MLIR lowers them to exp(x) - 1 and log(1 + x).
            f.absolute_tolerance = 2
        for element in ("f32", "f64"):
            uniform(f, f"math.{op}", element, numbers(f, element, 1 if op in LIBM else 2))


def convert(f: Function, op: str, element: str, data: Array, result: str) -> None:
    apply(f, f"arith.{op} {{0}} : {{t[0]}} to {{r[0]}}", [(element, data)], [result])


def add_conversions(suite: Suite) -> None:
    conversions = {
        "extsi": "i8>i32 i32>i64",
        "extui": "i8>i32 i32>i64",
        "trunci": "i64>i16 i32>i1",
        "extf": "f16>f32 bf16>f32 f32>f64",
        "truncf": "f32>f16 f32>bf16 f64>f32",
        "sitofp": "i32>f32 i64>f32 i64>f64 i16>f16 i8>bf16",
        "uitofp": "i32>f32 i64>f32 i64>f64 i8>f16",
        "index_cast": "i8>index index>i32",
        "index_castui": "i8>index index>i32",
        "bitcast": "i32>f32 f64>i64 f16>bf16",
    }
    for op, pairs in conversions.items():
        f = suite.case(op)
        for source, result in (pair.split(">") for pair in pairs.split()):
            convert(f, op, source, numbers(f, source, 1)[0], result)
    for op, low, high in (("fptosi", -128.9, 127.9), ("fptoui", -0.9, 255.9)):
        f = suite.case(op)
        convert(f, op, "f32", np.append(f.rng.uniform(low, high, 20), [low, high]), "i8")
    f = suite.case("narrow_integers")
    for narrow, op in product(("i1", "i4", "i13"), ("extsi", "extui")):
        f.returns(f.convert(op, f.convert("trunci", f.vector([16], "i32"), narrow), "i32"))
    for narrow in "f8E5M2 f8E4M3 f8E4M3FN f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4".split():
        f = suite.case(narrow)
        data = np.append(numbers(f, "f32", 1), [1e-3, 15.7, 30.5, 250, 460, 470, 6e4, 7e4])
        for value in data:
            f.returns(
                f.convert("extf", f.convert("truncf", f.argument("f32", value), narrow), "f32")
            )
    for narrow in ("f4E2M1FN", "f6E2M3FN", "f6E3M2FN"):
        f = suite.case(narrow)
        for value in [*f.rng.uniform(-8, 8, 12), 0.03125, 0.25, 0.75, 2.5, 7.75, 26, 30, -1e9]:
            f.returns(
                f.convert("extf", f.convert("truncf", f.argument("f32", value), narrow), "f32")
            )


def add_constants_and_selects(suite: Suite) -> None:
    f = suite.case("select")
    a, b = numbers(f, "f32", 2)
    inputs = [("i1", f.data(a.shape, "i1")), ("f32", a), ("f32", b)]
    apply(f, "arith.select {0}, {1}, {2} : {t[0]}, {t[1]}", inputs, ["f32"])
    x, y = f.tensor([2, 3]), f.tensor([2, 3])
    f.give(f"arith.select {f.scalar('i1')}, {x}, {y} : {x.type}", x.type)
    poison = f.op("ub.poison : f32", "f32")
    f.give(f"arith.select {f.argument('i1', True)}, {f.scalar()}, {poison} : f32", "f32")

    f = suite.case("constants")
    f.signed_zeros = True
    raw = f.rng.normal(size=6).astype(np.float16).tobytes().hex()
    for text, type_ in [
        ("0.1", "bf16"),
        ("-0.0", "f32"),
        ("0xFF800000", "f32"),
        ("1.0e-42", "f32"),
        ("200", "i8"),
        ("dense<-7>", "tensor<2x3xi16>"),
        ("dense<[[1.5, 2.0], [-3.0e10, 0.3]]>", "tensor<2x2xf64>"),
        ("dense<[true, false, true]>", "tensor<3xi1>"),
        (f'dense<"0x{raw}">', "tensor<3x2xf16>"),
        ("dense<[3, -4]>", "vector<2xi32>"),
    ]:
        f.returns(f.constant(text, type_))


def add_index_ops(suite: Suite) -> None:
    for op in (
        "add sub mul maxs maxu mins minu and or xor shl shrs shru".split()
        + [f"{name}{sign}" for name in ("div", "rem", "ceildiv") for sign in "su"]
        + ["floordivs"]
    ):
        f = suite.case(f"index_{op}")
        for left, right in product((-1, 1), (1,) if op.startswith("sh") else (-1, 1)):
            operands = f"{f.index(left * f.size(0, 40))}, {f.index(right * f.size(1, 7))}"
            f.give(f"index.{op} {operands}", "index")
    f = suite.case("index_others")
    a, b = f.index(-f.size()), f.op(f"index.constant {f.size()}", "index")
    for predicate in INTEGER_PREDICATES:
        f.give(f"index.cmp {predicate}({a}, {b})", "i1")
    f.give("index.bool.constant true", "i1")
    for sign in "su":
        f.give(f"index.cast{sign} {f.argument('i8', -f.size())} : i8 to index", "index")
        f.give(f"index.cast{sign} {a} : index to i16", "i16")


def add_all(suite: Suite) -> None:
    add_integer_ops(suite)
    add_exact_float_ops(suite)
    add_libm_ops(suite)
    add_conversions(suite)
    add_index_ops(suite)
    add_constants_and_selects(suite)
