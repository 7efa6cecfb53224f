"""Cases for recent scalar ops and constants. MLIR 22 is given older ops for those it lacks."""

from function import Suite, tensor


def add_all(suite: Suite) -> None:
    f = suite.case("later_arithmetic")
    x, y = f.scalar(), f.scalar()
    half = f.argument("f16", 1.00390625 + f.size() / 512)
    a, b = f.scalar("i32"), f.scalar("i32")
    f.give(f"arith.maximumnumf {x}, {y} : f32", "f32")
    f.give(f"arith.minimumnumf {x}, {y} : f32", "f32")
    f.stand_ins = {"maximumnumf": "maxnumf", "minimumnumf": "minnumf"}

    converted = f.op(f"arith.convertf {half} : f16 to bf16", "bf16")
    widened = f"%wide = arith.extf {half} : f16 to f32"
    f.stand_ins[f.lines[-1]] = f"{widened}\n{converted} = arith.truncf %wide : f32 to bf16"
    f.returns(converted)

    difference, borrow = f.ops(f"arith.subui_extended {a}, {b} : i32, i1", ["i32", "i1"])
    subtracted = f"{difference} = arith.subi {a}, {b} : i32"
    f.stand_ins[f.lines[-1]] = f"{subtracted}\n{borrow} = arith.cmpi ult, {a}, {b} : i32"
    f.returns(difference, borrow)

    f = suite.case("clampf")
    low, high = f.constant("-1.0", "f32"), f.constant("2.0", "f32")
    for value in (-3, 0.5, 4):
        x = f.argument("f32", value)
        clamped = f.op(f"math.clampf {x} to [{low}, {high}] : f32", "f32")
        capped = f"{clamped}_cap = arith.minimumf {x}, {high} : f32"
        f.stand_ins[f.lines[-1]] = (
            f"{capped}\n{clamped} = arith.maximumf {clamped}_cap, {low} : f32"
        )
        f.returns(clamped)

    f = suite.case("sincos")
    f.relative_tolerance = 4
    f.returns(*f.ops(f"math.sincos {f.scalar()} : f32", ["f32", "f32"]))

    f = suite.case("sparse_constant")
    type_ = tensor([2, 3], "i32")
    sparse = "sparse<[[0, 2], [1, 0]], [5, -7]>"
    f.stand_ins = {sparse: "dense<[[0, 0, 5], [-7, 0, 0]]>"}
    f.returns(f.constant(sparse, type_))
