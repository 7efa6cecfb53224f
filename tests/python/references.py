"""Functions in MLIR that the tests judge kernels by."""


def softmax(rows: int, columns: int, element: str = "f32") -> str:
    t = f"tensor<{rows}x{columns}x{element}>"
    return f"""func.func @softmax(%x: {t}) -> {t} {{
  %r = linalg.softmax dimension(1) ins(%x : {t}) outs(%x : {t}) -> {t}
  return %r : {t}
}}"""


def normalization(rows: int, columns: int, element: str = "f32", centres: bool = False) -> str:
    """RMSNorm, or with `centres` LayerNorm, in f32 and with an epsilon of 1e-5."""
    t, wide, row = (
        f"tensor<{rows}x{rest}>" for rest in (f"{columns}x{element}", f"{columns}xf32", "f32")
    )
    is_narrow = element != "f32"
    widen = (
        f"arith.extf %given : {t} to {wide}" if is_narrow else f"tensor.cast %given : {t} to {t}"
    )
    narrow = f"arith.truncf %y : {wide} to {t}" if is_narrow else f"tensor.cast %y : {t} to {t}"
    return f"""func.func @norm(%given: {t}) -> {t} {{
  %x = {widen}
  %zeros = arith.constant dense<0.0> : {row}
  %count = arith.constant dense<{columns}.0> : {row}
  %epsilon = arith.constant dense<1.0e-5> : {row}
  %sum = linalg.reduce {{ arith.addf }} ins(%x : {wide}) outs(%zeros : {row}) dimensions = [1]
  %mean = arith.divf %sum, %count : {row}
  %means = linalg.broadcast ins({"%mean" if centres else "%zeros"} : {row}) outs(%x : {wide})
      dimensions = [1]
  %d = arith.subf %x, %means : {wide}
  %squares = arith.mulf %d, %d : {wide}
  %total = linalg.reduce {{ arith.addf }} ins(%squares : {wide}) outs(%zeros : {row})
      dimensions = [1]
  %variance = arith.divf %total, %count : {row}
  %padded = arith.addf %variance, %epsilon : {row}
  %factor = math.rsqrt %padded : {row}
  %factors = linalg.broadcast ins(%factor : {row}) outs(%x : {wide}) dimensions = [1]
  %y = arith.mulf %d, %factors : {wide}
  %r = {narrow}
  return %r : {t}
}}"""


LONG_LOOP = """func.func @long(%x: f32) -> f32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %end = arith.constant 1000000000 : index
  %r = scf.for %i = %zero to %end step %one iter_args(%y = %x) -> f32 {
    %next = math.cos %y : f32
    scf.yield %next : f32
  }
  return %r : f32
}"""
