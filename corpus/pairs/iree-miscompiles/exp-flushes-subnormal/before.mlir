func.func @f(%x: f32) -> f32 attributes {hal.executable.target = #hal.executable.target<"llvm-cpu", "embedded-elf-x86_64", {target_triple = "x86_64-unknown-linux-gnu"}>} {
  %r = math.exp %x : f32
  return %r : f32
}
