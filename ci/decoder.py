"""Writes a decoder with the shapes of Llama-3-8B in linalg, with its weights as arguments and a
dynamic length: RMS norms, rotary embeddings, grouped causal attention, and a gated MLP."""

WIDTH, HEADS, GROUPS, HEAD, HIDDEN, VOCABULARY = 4096, 32, 8, 128, 14336, 128256
SIZES = {"g": GROUPS, "r": HEADS // GROUPS, "e": HEAD, "h": HEAD // 2}
SIZES |= {"d": WIDTH, "o": WIDTH, "v": GROUPS * HEAD, "f": HIDDEN, "w": VOCABULARY}
Value = tuple[str, str]  # Its name, and a letter for each dimension. `s` and `t` are the length.


def type_of(dims: str) -> str:
    return "tensor<" + "".join(f"{SIZES.get(dim, '?')}x" for dim in dims) + "f32>"


class Writer:
    def __init__(self) -> None:
        self.arguments: list[str] = []
        self.lines: list[str] = []

    def argument(self, dims: str) -> Value:
        self.arguments.append(f"%arg{len(self.arguments)}: {type_of(dims)}")
        return f"%arg{len(self.arguments) - 1}", dims

    def op(self, text: str, dims: str) -> Value:
        self.lines.append(f"  %v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}", dims

    def filled(self, dims: str, value: str | None) -> str:
        lengths = ", ".join("%n" for dim in dims if dim not in SIZES)
        name, result = self.op(f"tensor.empty({lengths}) : {type_of(dims)}", dims)[0], type_of(dims)
        fill = f"linalg.fill ins({value} : f32) outs({name} : {result}) -> {result}"
        return self.op(fill, dims)[0] if value else name

    def generic(self, dims: str, body: str, *inputs: Value, start: str | None = None) -> Value:
        """`body` has ops, separated by `;`, on %a, %b and %c, that end in %y. %z is the output."""
        loops = list(dict.fromkeys(dims + "".join(own for _, own in inputs)))
        maps = [
            f"affine_map<({', '.join(loops)}) -> ({', '.join(own)})>"
            for own in [*(own for _, own in inputs), dims]
        ]
        kinds = ", ".join('"parallel"' if loop in dims else '"reduction"' for loop in loops)
        scalars = ", ".join(f"%{name}: f32" for name in [*"abc"[: len(inputs)], "z"])
        return self.op(
            f"linalg.generic {{indexing_maps = [{', '.join(maps)}], iterator_types = [{kinds}]}} "
            f"ins({', '.join(name for name, _ in inputs)} : "
            f"{', '.join(type_of(own) for _, own in inputs)}) "
            f"outs({self.filled(dims, start)} : {type_of(dims)}) {{\n  ^bb0({scalars}):\n"
            + "".join(f"    {line.strip()}\n" for line in body.split(";"))
            + f"    linalg.yield %y : f32\n  }} -> {type_of(dims)}",
            dims,
        )

    def apply(self, op: str, *inputs: Value) -> Value:
        operands = ", ".join(f"%{name}" for name in "ab"[: len(inputs)])
        return self.generic(inputs[0][1], f"%y = {op} {operands} : f32", *inputs)

    def contract(self, dims: str, left: Value, right: Value) -> Value:
        body = "%p = arith.mulf %a, %b : f32; %y = arith.addf %z, %p : f32"
        return self.generic(dims, body, left, right, start="%zero")

    def linear(self, x: Value, out: str) -> Value:
        weight, result = self.argument(x[1][1] + out), type_of("s" + out)
        operands = f"{x[0]}, {weight[0]} : {type_of(x[1])}, {type_of(weight[1])}"
        start = self.filled("s" + out, "%zero")
        return self.op(
            f"linalg.matmul ins({operands}) outs({start} : {result}) -> {result}", "s" + out
        )

    def norm(self, x: Value) -> Value:
        body = (
            "%m = arith.divf %a, %width : f32; %e = arith.addf %m, %epsilon : f32;"
            "%y = math.rsqrt %e : f32"
        )
        scale = self.generic("s", body, self.contract("s", x, x))
        return self.apply("arith.mulf", self.apply("arith.mulf", x, scale), self.argument("d"))

    def heads(self, x: Value, dims: str) -> Value:
        shape = ", ".join(["%n", *(str(SIZES[dim]) for dim in dims[1:])])
        groups = f"[[0], {list(range(1, len(dims)))}]"
        types = f"{type_of(x[1])} into {type_of(dims)}"
        return self.op(
            f"tensor.expand_shape {x[0]} {groups} output_shape [{shape}] : {types}", dims
        )

    def rotary(self, x: Value, cos: str, sin: str) -> Value:
        dims, half = x[1], x[1][:-1] + "h"
        sizes = ", ".join(str(SIZES.get(dim, "%n")) for dim in half)
        low, high = (
            self.op(
                f"tensor.extract_slice {x[0]}{[0] * (len(dims) - 1) + [offset]} [{sizes}] "
                f"{[1] * len(dims)} : {type_of(dims)} to {type_of(half)}",
                half,
            )
            for offset in (0, HEAD // 2)
        )
        turned = self.op(
            f"tensor.concat dim({len(dims) - 1}) {self.apply('arith.negf', high)[0]}, {low[0]} : "
            f"({type_of(half)}, {type_of(half)}) -> {type_of(dims)}",
            dims,
        )
        along = dims[0] + "e"
        return self.apply(
            "arith.addf",
            self.apply("arith.mulf", x, (cos, along)),
            self.apply("arith.mulf", turned, (sin, along)),
        )

    def attention(self, x: Value, cos: str, sin: str) -> Value:
        query = self.rotary(self.heads(self.linear(x, "o"), "sgre"), cos, sin)
        key = self.rotary(self.heads(self.linear(x, "v"), "tge"), cos, sin)
        value = self.heads(self.linear(x, "v"), "tge")
        causal = (
            "%i = linalg.index 2 : index; %j = linalg.index 3 : index;"
            "%seen = arith.cmpi sle, %j, %i : index; %p = arith.mulf %a, %scale : f32;"
            "%y = arith.select %seen, %p, %masked : f32"
        )
        scores = self.generic("grst", causal, self.contract("grst", query, key))
        peak = self.generic("grs", "%y = arith.maximumf %a, %z : f32", scores, start="%masked")
        weights = self.apply("math.exp", self.apply("arith.subf", scores, peak))
        total = self.generic("grs", "%y = arith.addf %a, %z : f32", weights, start="%zero")
        mixed = self.contract("sgre", self.apply("arith.divf", weights, total), value)
        types = f"{type_of('sgre')} into {type_of('so')}"
        return self.linear(
            self.op(f"tensor.collapse_shape {mixed[0]} [[0], [1, 2, 3]] : {types}", "so"), "d"
        )

    def mlp(self, x: Value) -> Value:
        silu = (
            "%n0 = arith.negf %a : f32; %e = math.exp %n0 : f32; %d = arith.addf %e, %one : f32;"
            "%y = arith.divf %a, %d : f32"
        )
        gate = self.generic("sf", silu, self.linear(x, "f"))
        return self.linear(self.apply("arith.mulf", gate, self.linear(x, "f")), "d")


def decoder(layers: int) -> str:
    w = Writer()
    x, cos, sin = w.argument("sd"), w.argument("se")[0], w.argument("se")[0]
    for _ in range(layers):
        x = w.apply("arith.addf", x, w.attention(w.norm(x), cos, sin))
        x = w.apply("arith.addf", x, w.mlp(w.norm(x)))
    logits = w.linear(w.norm(x), "w")
    constants = {"zero": "0.0", "one": "1.0", "masked": "0xFF800000", "epsilon": "1.0e-5"}
    constants |= {"width": f"{WIDTH}.0", "scale": f"{HEAD**-0.5:.9f}"}
    return "\n".join(
        [
            f"func.func @main({', '.join(w.arguments)}) -> {type_of('sw')} {{",
            *(f"  %{name} = arith.constant {value} : f32" for name, value in constants.items()),
            "  %first = arith.constant 0 : index",
            f"  %n = tensor.dim %arg0, %first : {type_of('sd')}",
            *w.lines,
            f"  return {logits[0]} : {type_of('sw')}\n}}\n",
        ]
    )
