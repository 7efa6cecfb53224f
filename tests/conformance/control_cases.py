"""Cases for func, cf, scf and affine."""

from function import Function, Suite, Value, affine_map, join, tensor, typed


def add_calls(suite: Suite) -> None:
    f = suite.case("call")
    f.callees = """func.func private @swap(%a: f32, %b: i32) -> (i32, f32) {
  %c = arith.negf %a : f32
  return %b, %c : i32, f32
}
"""
    call = f"func.call @swap({f.scalar()}, {f.scalar('i32')}) : (f32, i32) -> (i32, f32)"
    f.lines.append(f'cf.assert {f.argument("i1", True)}, "holds"')
    f.returns(*f.ops(call, ["i32", "f32"]))


def add_affine(suite: Suite) -> None:
    for _ in range(3):
        f = suite.case("affine_maps")
        operands = f"({f.index(f.size(-20, 20))}, {f.index(f.size(-9, 9))})[{f.index(f.size())}]"
        results = ["i * 3 - j + s", "i floordiv 4", "i ceildiv 3", "i mod 5", "i floordiv s"]
        results += ["j ceildiv s", "-i mod s", "j * s"]
        for op, result in [("min", join(results)), ("max", join(results))] + [
            ("apply", result) for result in results
        ]:
            f.give(f"affine.{op} affine_map<(i, j)[s] -> ({result})>{operands}", "index")

        f = suite.case("linearize")
        inner, outer = f.index(f.size(2, 5)), f.size(2, 5)
        for position, basis in ((f.size(-50, 50), ""), (f.size(0, 50), "50, ")):
            into = f"{f.index(position)} into ({basis}{outer}, {inner}) : index, index, index"
            digits = f.ops(f"affine.delinearize_index {into}", ["index"] * 3)
            f.returns(*digits)
            by = f"by ({basis}{outer}, {inner}) : index"
            f.give(f"affine.linearize_index disjoint [{join(digits)}] {by}", "index")
            f.give(f"affine.linearize_index [{join(digits[::-1])}] {by}", "index")

    f = suite.case("delinearize", release=19)
    basis = join([f.index(size) for size in (9, *f.sizes(2, 2, 5))])
    into = f"{f.index(f.size(0, 35))} into ({basis}) : index, index, index"
    f.returns(*f.ops(f"affine.delinearize_index {into}", ["index"] * 3))


def ordered_steps(f: Function, head: str, induction: str, yield_op: str, suffix: str = "") -> None:
    """A loop whose two results tell which induction values it met, and in what order."""
    carried = f"iter_args(%hash = {f.scalar('i64')}, %other = {f.scalar('i64')}) -> (i64, i64)"
    loop = f"""{head} {carried} {suffix} {{
    %wide = arith.{induction} to i64
    %k = arith.constant 31 : i64
    %scaled = arith.muli %other, %k : i64
    %sum = arith.addi %scaled, %wide : i64
    {yield_op} %sum, %hash : i64, i64
  }}"""
    f.returns(*f.ops(loop, ["i64", "i64"]))


def add_loops(suite: Suite) -> None:
    from_index = "index_cast %i : index"
    for _ in range(3):
        f = suite.case("for")
        for upper in (f.size(4, 20), -9):
            bounds = f"{f.index(f.size(-5, 3))} to {f.index(upper)} step {f.index(f.size())}"
            ordered_steps(f, f"scf.for %i = {bounds}", from_index, "scf.yield")
    for sign, lower in (("", -20), ("unsigned", 110)):
        f = suite.case("for_on_integers")
        low, high, step = (f.argument("i8", x) for x in (lower, lower + f.size(30, 50), f.size()))
        head = f"scf.for {sign} %i = {low} to {high} step {step}"
        ordered_steps(f, head, "extsi %i : i8", "scf.yield", ": i8")

    f = suite.case("affine_for")
    n = f.index(f.size(6, 20))
    start = f"max affine_map<()[s] -> (s - 9, 1)>()[{n}]"
    stop = f"min affine_map<(d)[s] -> (d * 2, s + 3)>({n})[{n}]"
    for bounds in ("-2 to 7", f"1 to {n} step 3", f"{start} to {stop} step 2"):
        ordered_steps(f, f"affine.for %i = {bounds}", from_index, "affine.yield")

    f = suite.case("for_on_tensors")
    length = f.size(5, 12)
    x, y = (f.tensor([length], dynamic=True) for _ in range(2))
    bounds = f"{f.constant(0)} to {f.index(length - 2)} step {f.index(f.size(1, 3))}"
    loop = f"""scf.for %i = {bounds} iter_args(%y = {y}) -> ({y.type}) {{
    %a = tensor.extract_slice {x}[%i] [3] [1] : {x.type} to tensor<3xf32>
    %b = tensor.extract_slice %y[%i] [3] [1] : {y.type} to tensor<3xf32>
    %c = arith.subf %a, %b : tensor<3xf32>
    %d = tensor.insert_slice %c into %y[%i] [3] [1] : tensor<3xf32> into {y.type}
    scf.yield %d : {y.type}
  }}"""
    f.give(loop, y.type)


def tile_copy(source: Value, box: str, part: str) -> str:
    return f"""%a = tensor.extract_slice {source}{box} : {source.type} to {part}
    %b = tensor.extract_slice %y{box} : {source.type} to {part}
    %c = arith.subf %a, %b : {part}
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %c into %y{box} : {part} into {source.type}
    }}"""


def add_forall(suite: Suite) -> None:
    f = suite.case("forall")
    (rows, columns), (height, width) = f.sizes(2, 4, 9), f.sizes(2, 2, 3)
    x, y = (f.tensor([rows, columns], dynamic=True) for _ in range(2))
    m, n = f.index(rows), f.index(columns)
    shared = f"shared_outs(%y = {y}) -> ({y.type})"
    loop = f"""scf.forall (%i, %j) = (1, 0) to ({m}, {n}) step ({height}, {width}) {shared} {{
    %h = affine.min {affine_map("im", f"{height}, m - i")}(%i, {m})
    %w = affine.min {affine_map("jn", f"{width}, n - j")}(%j, {n})
    {tile_copy(x, "[%i, %j] [%h, %w] [1, 1]", y.type)}
  }}"""
    f.give(loop, y.type)

    for spelling in ("forall", "foreach_thread"):
        f = suite.case(spelling)
        threads, length = f.sizes(2, 2, 4)
        x, y = (f.tensor([2, threads * length + 1]) for _ in range(2))
        body = tile_copy(x, f"[1, %t] [1, {length}] [1, {threads}]", tensor([length]))
        if spelling == "foreach_thread":
            f.stand_ins = {"foreach_thread.perform_concurrently": "forall.in_parallel"}
            f.stand_ins["scf.foreach_thread"] = "scf.forall"
            body = body.replace("forall.in_parallel", "foreach_thread.perform_concurrently")
        shared = f"shared_outs(%y = {y}) -> ({y.type})"
        f.give(f"scf.{spelling} (%t) in ({f.index(threads)}) {shared} {{\n{body}\n}}", y.type)


def add_branches(suite: Suite) -> None:
    for taken in (False, True):
        f = suite.case("if")
        x, y = (f.tensor(f.sizes(2), dynamic=True) for _ in range(2))
        dividend, divisor = f.scalar("i32"), f.argument("i32", 7 if taken else 0)
        branch = f"""scf.if {f.argument("i1", taken)} -> ({x.type}, i32) {{
    %q = arith.divsi {dividend}, {divisor} : i32
    scf.yield {x}, %q : {x.type}, i32
  }} else {{
    scf.yield {typed(y, dividend)}
  }}"""
        f.returns(*f.ops(branch, [x.type, "i32"]))
    f = suite.case("execute_region")
    body = f"%n = arith.negf {typed(f.scalar())}\n    scf.yield %n : f32"
    f.give(f"scf.execute_region -> f32 {{\n    {body}\n  }}", "f32")


def add_while(suite: Suite) -> None:
    for bound in (-3, 11):
        f = suite.case("while_counted")
        start = f"(%i = {f.index(f.size(0, 3))}, %sum = {f.scalar('i64')})"
        loop = f"""scf.while {start} : (index, i64) -> (i64, index) {{
    %goes_on = arith.cmpi sle, %i, {f.index(bound)} : index
    %twice = arith.addi %sum, %sum : i64
    scf.condition(%goes_on) %twice, %i : i64, index
  }} do {{
  ^bb0(%total: i64, %k: index):
    %wide = arith.index_cast %k : index to i64
    %more = arith.addi %total, %wide : i64
    %next = arith.addi %k, {f.constant(3)} : index
    scf.yield %next, %more : index, i64
  }}"""
        f.returns(*f.ops(loop, ["i64", "index"]))

    f = suite.case("while_euclid")
    a, b = (f.argument("i32", 6 * f.size(1, 900)) for _ in range(2))
    loop = f"""scf.while (%a = {a}, %b = {b}) : (i32, i32) -> (i32, i32) {{
    %goes_on = arith.cmpi ne, %b, {f.constant(0, "i32")} : i32
    scf.condition(%goes_on) %a, %b : i32, i32
  }} do {{
  ^bb0(%c: i32, %d: i32):
    %rest = arith.remui %c, %d : i32
    scf.yield %d, %rest : i32, i32
  }}"""
    f.returns(*f.ops(loop, ["i32", "i32"]))


def add_switches(suite: Suite) -> None:
    for flag in (2, 5, 9):
        f = suite.case("switches")
        x, y, z = (f.scalar("i32") for _ in range(3))
        switch = f"""scf.index_switch {f.index(flag)} -> i32
  case 2 {{ scf.yield {x} : i32 }}
  case 5 {{ scf.yield {y} : i32 }}
  default {{ scf.yield {z} : i32 }}"""
        f.give(switch, "i32")
        f.callees = f"""func.func private @blocks_{flag}(%flag: i32, %x: i32, %y: i32) -> i32 {{
  cf.switch %flag : i32, [default: ^test, 2: ^end(%x : i32), 7: ^test]
^test:
  %five = arith.constant 5 : i32
  %is_five = arith.cmpi eq, %flag, %five : i32
  cf.cond_br %is_five, ^end(%y : i32), ^other
^other:
  %difference = arith.subi %x, %y : i32
  cf.br ^end(%difference : i32)
^end(%chosen: i32):
  return %chosen : i32
}}
"""
        arguments = join([f.argument("i32", flag), x, y])
        f.give(f"func.call @blocks_{flag}({arguments}) : (i32, i32, i32) -> i32", "i32")


def add_all(suite: Suite) -> None:
    for add in (add_calls, add_affine, add_loops, add_forall, add_branches):
        add(suite)
    add_while(suite)
    add_switches(suite)
