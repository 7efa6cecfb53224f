// Each @NAME.VERDICT is compared with @NAME. The verdicts follow from docs/verdicts.md.

func.func @double(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}
func.func @double.proved(%x: i32) -> i32 {
  %c = arith.constant 1 : i32
  %r = arith.shli %x, %c : i32
  return %r : i32
}
func.func @double.refuted.overflow_is_poison(%x: i32) -> i32 {
  %r = arith.addi %x, %x overflow<nsw> : i32
  return %r : i32
}

// Only Z3's model finds this input.
func.func @one_value(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}
func.func @one_value.refuted(%x: i32) -> i32 {
  %c = arith.constant 123456789 : i32
  %e = arith.cmpi eq, %x, %c : i32
  %d = arith.addi %x, %x : i32
  %r = arith.select %e, %x, %d : i32
  return %r : i32
}

func.func @halve(%x: i8) -> i8 {
  %c = arith.constant 2 : i8
  %r = arith.divsi %x, %c : i8
  return %r : i8
}
func.func @halve.refuted(%x: i8) -> i8 {
  %c = arith.constant 1 : i8
  %r = arith.shrsi %x, %c : i8
  return %r : i8
}

func.func @floor_halve(%x: i8) -> i8 {
  %c = arith.constant 2 : i8
  %r = arith.floordivsi %x, %c : i8
  return %r : i8
}
func.func @floor_halve.proved(%x: i8) -> i8 {
  %c = arith.constant 1 : i8
  %r = arith.shrsi %x, %c : i8
  return %r : i8
}

func.func @widen(%x: i8) -> i32 {
  %w = arith.extsi %x : i8 to i16
  %r = arith.extui %w : i16 to i32
  return %r : i32
}
func.func @widen.refuted.signed(%x: i8) -> i32 {
  %r = arith.extsi %x : i8 to i32
  return %r : i32
}
func.func @widen.refuted.unsigned(%x: i8) -> i32 {
  %r = arith.extui %x : i8 to i32
  return %r : i32
}

func.func @quotient(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y : i32
  return %r : i32
}
func.func @quotient.refuted.unused_division(%x: i32, %y: i32) -> i32 {
  %q = arith.divui %x, %y : i32
  %r = arith.addi %x, %y : i32
  return %r : i32
}

func.func @dead_division(%x: i32, %y: i32) -> i32 {
  %q = arith.divui %x, %y : i32
  %r = arith.addi %x, %y : i32
  return %r : i32
}
func.func @dead_division.proved(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %y, %x : i32
  return %r : i32
}

func.func @never_defined(%x: i32) -> i32 {
  %z = arith.constant 0 : i32
  %r = arith.divui %x, %z : i32
  return %r : i32
}
func.func @never_defined.invalid(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}

func.func @identity(%x: f32, %y: f32) -> f32 {
  %o = arith.constant 1.0 : f32
  %r = arith.mulf %x, %o : f32
  return %r : f32
}
func.func @identity.refuted.absorbed(%x: f32, %y: f32) -> f32 {
  %s = arith.addf %x, %y : f32
  %r = arith.subf %s, %y : f32
  return %r : f32
}
func.func @identity.refuted.round_trip(%x: f32, %y: f32) -> f32 {
  %h = arith.truncf %x : f32 to bf16
  %r = arith.extf %h : bf16 to f32
  return %r : f32
}
func.func @identity.refuted.divides_by_zero(%x: f32, %y: f32) -> f32 {
  %p = arith.mulf %x, %y : f32
  %r = arith.divf %p, %y : f32
  return %r : f32
}
func.func @identity.refuted.zero_times_infinity(%x: f32, %y: f32) -> f32 {
  %z = arith.constant 0.0 : f32
  %q = arith.divf %x, %y : f32
  %p = arith.mulf %q, %z : f32
  %r = arith.addf %x, %p : f32
  return %r : f32
}
func.func @identity.refuted.zero_times_poison(%x: f32, %y: f32) -> f32 {
  %z = arith.constant 0.0 : f32
  %u = ub.poison : f32
  %p = arith.mulf %u, %z : f32
  %r = arith.addf %x, %p : f32
  return %r : f32
}
func.func @identity.proved.widened(%x: f32, %y: f32) -> f32 {
  %d = arith.extf %x : f32 to f64
  %r = arith.truncf %d : f64 to f32
  return %r : f32
}

func.func @poison(%x: f32) -> f32 {
  %r = ub.poison : f32
  return %r : f32
}
func.func @poison.invalid(%x: f32) -> f32 {
  %r = arith.negf %x : f32
  return %r : f32
}

func.func @maximum(%x: f32, %y: f32) -> f32 {
  %r = arith.maximumf %x, %y : f32
  return %r : f32
}
func.func @maximum.refuted.drops_nan(%x: f32, %y: f32) -> f32 {
  %r = arith.maxnumf %x, %y : f32
  return %r : f32
}
func.func @maximum.refuted.select(%x: f32, %y: f32) -> f32 {
  %c = arith.cmpf ogt, %x, %y : f32
  %r = arith.select %c, %x, %y : f32
  return %r : f32
}
func.func @maximum.proved(%x: f32, %y: f32) -> f32 {
  %r = arith.maximumf %y, %x : f32
  return %r : f32
}
func.func @maximum.refuted(%x: f32, %y: f32) -> f32 {
  %r = arith.minimumf %x, %y : f32
  return %r : f32
}

func.func @negate(%x: f32) -> f32 {
  %r = arith.negf %x : f32
  return %r : f32
}
func.func @negate.refuted.sign_of_zero(%x: f32) -> f32 {
  %z = arith.constant 0.0 : f32
  %r = arith.subf %z, %x : f32
  return %r : f32
}

func.func @folded() -> f32 {
  %a = arith.constant 0.1 : f32
  %b = arith.constant 3.0 : f32
  %r = arith.mulf %a, %b : f32
  return %r : f32
}
func.func @folded.proved() -> f32 {
  %r = arith.constant 0.3 : f32
  return %r : f32
}
func.func @folded.refuted() -> f32 {
  %r = arith.constant 0.31 : f32
  return %r : f32
}

func.func @tangent(%x: f32) -> f32 {
  %r = math.tanh %x : f32
  return %r : f32
}
func.func @tangent.tested(%x: f32) -> f32 {
  %n = arith.negf %x : f32
  %t = math.tanh %n : f32
  %r = arith.negf %t : f32
  return %r : f32
}
func.func @tangent.refuted(%x: f32) -> f32 {
  %r = math.erf %x : f32
  return %r : f32
}

func.func @index_digits(%i: index) -> index {
  %z = arith.constant 0 : index
  %r = arith.addi %i, %z : index
  return %r : index
}
func.func @index_digits.proved(%i: index) -> index {
  %c = arith.constant 7 : index
  %q = arith.divsi %i, %c : index
  %m = arith.remsi %i, %c : index
  %p = arith.muli %q, %c : index
  %r = arith.addi %p, %m : index
  return %r : index
}
func.func @index_digits.refuted(%i: index) -> index {
  %c = arith.constant 7 : index
  %q = arith.floordivsi %i, %c : index
  %m = arith.remsi %i, %c : index
  %p = arith.muli %q, %c : index
  %r = arith.addi %p, %m : index
  return %r : index
}

func.func @thirds(%x: f16, %y: f32) -> f16 {
  %c = arith.constant 3.0 : f16
  %m = arith.mulf %x, %c : f16
  %r = arith.divf %m, %c : f16
  return %r : f16
}
func.func @thirds.proved(%x: f16, %y: f32) -> f16 {
  %c = arith.constant 1.0 : f16
  %r = arith.mulf %x, %c : f16
  return %r : f16
}

// Poison stays poison through index arithmetic, so a zero does not absorb it on either side.
func.func @poisoned_index(%x: index, %y: index) -> index {
  %zero = arith.constant 0 : index
  %s = arith.addi %x, %y overflow<nsw> : index
  %t = arith.addi %s, %y overflow<nsw> : index
  %r = arith.muli %t, %zero : index
  return %r : index
}
func.func @poisoned_index.proved(%x: index, %y: index) -> index {
  %zero = arith.constant 0 : index
  %s = arith.addi %x, %y overflow<nsw> : index
  %r = arith.muli %s, %zero : index
  return %r : index
}

// A product may be fused with the sum that takes it, however the wider format is reached.
func.func @narrow_step(%a: bf16, %b: bf16, %c: bf16) -> bf16 {
  %p = arith.mulf %a, %b : bf16
  %r = arith.addf %p, %c : bf16
  return %r : bf16
}
func.func @narrow_step.tested.widened(%a: bf16, %b: bf16, %c: bf16) -> bf16 {
  %x = arith.extf %a : bf16 to f32
  %y = arith.extf %b : bf16 to f32
  %z = arith.extf %c : bf16 to f32
  %p = arith.mulf %x, %y : f32
  %s = arith.addf %p, %z : f32
  %r = arith.truncf %s : f32 to bf16
  return %r : bf16
}

func.func @narrow_ops(%a: bf16, %b: bf16, %c: bf16) -> bf16 {
  %d = arith.subf %a, %b : bf16
  %r = arith.divf %d, %c : bf16
  return %r : bf16
}

func.func @narrow_ops.proved(%a: bf16, %b: bf16, %c: bf16) -> bf16 {
  %wa = arith.extf %a : bf16 to f32
  %wb = arith.extf %b : bf16 to f32
  %wc = arith.extf %c : bf16 to f32
  %x = arith.subf %wa, %wb : f32
  %d = arith.truncf %x : f32 to bf16
  %wd = arith.extf %d : bf16 to f32
  %y = arith.divf %wd, %wc : f32
  %r = arith.truncf %y : f32 to bf16
  return %r : bf16
}

func.func @narrow_ops.refuted_swapped(%a: bf16, %b: bf16, %c: bf16) -> bf16 {
  %wa = arith.extf %a : bf16 to f32
  %wb = arith.extf %b : bf16 to f32
  %wc = arith.extf %c : bf16 to f32
  %x = arith.subf %wb, %wa : f32
  %d = arith.truncf %x : f32 to bf16
  %wd = arith.extf %d : bf16 to f32
  %y = arith.divf %wd, %wc : f32
  %r = arith.truncf %y : f32 to bf16
  return %r : bf16
}

func.func @absorbed(%a: f16, %b: f16) -> f16 {
  %s = arith.addf %a, %b : f16
  %r = arith.subf %s, %b : f16
  return %r : f16
}

func.func @absorbed.refuted_rounded_once(%a: f16, %b: f16) -> f16 {
  %wa = arith.extf %a : f16 to f32
  %wb = arith.extf %b : f16 to f32
  %s = arith.addf %wa, %wb : f32
  %d = arith.subf %s, %wb : f32
  %r = arith.truncf %d : f32 to f16
  return %r : f16
}

// A ceildiv as it is lowered, which is wrong for the least index.
func.func @rounded_up(%x: index) -> index {
  %n = util.assume.int %x<umax = 1000000> : index
  %r = affine.apply affine_map<(n) -> (n ceildiv 8)>(%n)
  return %r : index
}
func.func @rounded_up.proved(%x: index) -> index {
  %n = util.assume.int %x<umax = 1000000> : index
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %edge = arith.constant 0 : index
  %up = arith.constant 1 : index
  %is_below = arith.cmpi sle, %n, %c0 : index
  %mirrored = arith.subi %edge, %n : index
  %less = arith.subi %n, %up : index
  %positive = arith.select %is_below, %mirrored, %less : index
  %q = arith.divsi %positive, %c8 : index
  %back = arith.subi %edge, %q : index
  %more = arith.addi %q, %up : index
  %r = arith.select %is_below, %back, %more : index
  return %r : index
}
func.func @rounded_up.refuted(%x: index) -> index {
  %n = util.assume.int %x<umax = 1000000> : index
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %edge = arith.constant 0 : index
  %up = arith.constant 1 : index
  %is_below = arith.cmpi slt, %n, %c0 : index
  %mirrored = arith.subi %edge, %n : index
  %less = arith.subi %n, %up : index
  %positive = arith.select %is_below, %mirrored, %less : index
  %q = arith.divsi %positive, %c8 : index
  %back = arith.subi %edge, %q : index
  %more = arith.addi %q, %up : index
  %r = arith.select %is_below, %back, %more : index
  return %r : index
}
func.func @any_rounded_up(%x: index) -> index {
  %n = arith.addi %x, %x : index
  %r = affine.apply affine_map<(n) -> (n ceildiv 8)>(%n)
  return %r : index
}
func.func @any_rounded_up.refuted(%x: index) -> index {
  %n = arith.addi %x, %x : index
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %edge = arith.constant 0 : index
  %up = arith.constant 1 : index
  %is_below = arith.cmpi sle, %n, %c0 : index
  %mirrored = arith.subi %edge, %n : index
  %less = arith.subi %n, %up : index
  %positive = arith.select %is_below, %mirrored, %less : index
  %q = arith.divsi %positive, %c8 : index
  %back = arith.subi %edge, %q : index
  %more = arith.addi %q, %up : index
  %r = arith.select %is_below, %back, %more : index
  return %r : index
}
