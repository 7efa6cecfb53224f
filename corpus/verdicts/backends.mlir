// What a CPU backend leaves late: scalable vectors, loops made of branches, and assembly.

func.func @lanes(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %zero : tensor<?xi32>, vector<[4]xi32>
  %r = vector.reduction <add>, %v : vector<[4]xi32> into i32
  return %r : i32
}

func.func @lanes.proved_by_a_loop(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %scale = vector.vscale
  %lanes = arith.muli %scale, %c4 : index
  %size = tensor.dim %t, %c0 : tensor<?xi32>
  %end = arith.minsi %lanes, %size : index
  %r = scf.for %i = %c0 to %end step %c1 iter_args(%sum = %zero) -> i32 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @lanes.refuted_right_for_vscale_1(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %scale = vector.vscale
  %lanes = arith.muli %scale, %c4 : index
  %size = tensor.dim %t, %c0 : tensor<?xi32>
  %end = arith.minsi %c4, %size : index
  %r = scf.for %i = %c0 to %end step %c1 iter_args(%sum = %zero) -> i32 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @full_mask(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %m = vector.constant_mask [4] : vector<[4]xi1>
  %r = arith.select %m, %a, %b : vector<[4]xi1>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @full_mask.proved(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %true = arith.constant true
  %r = arith.select %true, %a, %b : vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @full_mask.refuted_four_lanes(%a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %c4 = arith.constant 4 : index
  %m = vector.create_mask %c4 : vector<[4]xi1>
  %r = arith.select %m, %a, %b : vector<[4]xi1>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @upper_half(%a: vector<[4]xi32>, %w: vector<[8]xi32>) -> vector<[4]xi32> {
  %r = vector.shape_cast %a : vector<[4]xi32> to vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @upper_half.proved(%a: vector<[4]xi32>, %w: vector<[8]xi32>) -> vector<[4]xi32> {
  %both = vector.scalable.insert %a, %w[4] : vector<[4]xi32> into vector<[8]xi32>
  %r = vector.scalable.extract %both[4] : vector<[4]xi32> from vector<[8]xi32>
  return %r : vector<[4]xi32>
}

func.func @upper_half.refuted(%a: vector<[4]xi32>, %w: vector<[8]xi32>) -> vector<[4]xi32> {
  %both = vector.scalable.insert %a, %w[4] : vector<[4]xi32> into vector<[8]xi32>
  %r = vector.scalable.extract %both[0] : vector<[4]xi32> from vector<[8]xi32>
  return %r : vector<[4]xi32>
}

func.func @total(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func @total.proved_in_branches(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c0, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @total.refuted_starts_late(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c1, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @total.refuted_long_steps(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c0, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi slt, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c2 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @total.unsupported_other_test(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  cf.br ^head(%c0, %zero : index, i32)
^head(%i: index, %r: i32):
  %goes_on = arith.cmpi sle, %i, %n : index
  cf.cond_br %goes_on, ^body, ^exit
^body:
  %x = tensor.extract %t[%i] : tensor<?xi32>
  %next = arith.addi %r, %x : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %next : index, i32)
^exit:
  return %r : i32
}

func.func @blend(%a: vector<8xf32>, %b: vector<8xf32>) -> vector<8xf32> {
  %r = vector.shuffle %a, %b [0, 1, 10, 11, 4, 5, 14, 15] : vector<8xf32>, vector<8xf32>
  return %r : vector<8xf32>
}

func.func @blend.proved(%a: vector<8xf32>, %b: vector<8xf32>) -> vector<8xf32> {
  %r = llvm.inline_asm asm_dialect = intel "vblendps $0, $1, $2, 0xcc", "=x,x,x" %a, %b : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  return %r : vector<8xf32>
}

func.func @blend.refuted(%a: vector<8xf32>, %b: vector<8xf32>) -> vector<8xf32> {
  %r = llvm.inline_asm asm_dialect = intel "vblendps $0, $1, $2, 0x33", "=x,x,x" %a, %b : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  return %r : vector<8xf32>
}
