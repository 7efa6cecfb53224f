# Programs, schedules, their reduction and campaigns are part of tileproof::harness.
target_sources(tileproof_harness PRIVATE
  campaign/campaign.c
  campaign/cause.c
  campaign/finding.c
  campaign/fuzz.c
  campaign/reduce.c
  campaign/shrink.c
  campaign/target.c
  generator/body.c
  generator/builder.c
  generator/choices.c
  generator/contraction.c
  generator/generic.c
  generator/in_place.c
  generator/loops.c
  generator/named.c
  generator/nest.c
  generator/pack.c
  generator/program.c
  generator/reshape.c
  generator/schedule.c
  generator/slice.c
  generator/statements.c
  generator/twins.c
  generator/vector.c
  generator/views.c
  reducer/outline.c
  reducer/plan.c
  reducer/search.c
  reducer/text.c
)
target_include_directories(tileproof_harness PRIVATE .)

# For tests and fuzz targets that call the generator itself.
add_library(tileproof_generator INTERFACE)
target_include_directories(tileproof_generator INTERFACE . ${PROJECT_SOURCE_DIR}/oracle)
target_link_libraries(tileproof_generator INTERFACE tileproof::harness)

# tileproof_fuzzer(NAME [SOURCES more.c ...] LIBRARIES ...): targets/NAME.c as build/fuzz/NAME.
# Its seeds are in corpus/seeds/NAME.
set(TILEPROOF_FUZZING_ENGINE -fsanitize=fuzzer CACHE STRING "What links the fuzzing engine")
function(tileproof_fuzzer name)
  if(NOT TILEPROOF_FUZZERS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_fuzzer targets/${name}.c ${fuzzer_SOURCES})
  tileproof_configure(${name}_fuzzer)
  set_target_properties(${name}_fuzzer PROPERTIES OUTPUT_NAME ${name})
  target_include_directories(${name}_fuzzer PRIVATE
    ${PROJECT_SOURCE_DIR}/fuzz ${PROJECT_SOURCE_DIR}/oracle)
  target_link_libraries(${name}_fuzzer PRIVATE ${fuzzer_LIBRARIES} ${TILEPROOF_FUZZING_ENGINE} m)
endfunction()

tileproof_fuzzer(reader LIBRARIES tileproof::oracle)
tileproof_fuzzer(kernel_matmul SOURCES ../tests/kernels/adapter.c
  LIBRARIES tileproof::oracle tileproof::kernels)
tileproof_fuzzer(kernel_pack SOURCES ../tests/kernels/adapter.c
  LIBRARIES tileproof::oracle tileproof::kernels)
tileproof_fuzzer(kernel_attention SOURCES ../tests/kernels/adapter.c
  LIBRARIES tileproof::oracle tileproof::kernels)
tileproof_fuzzer(encoding LIBRARIES tileproof::oracle)
tileproof_fuzzer(maps LIBRARIES tileproof::prove)
add_library(tileproof_soundness INTERFACE)
foreach(name formula_choice formula_loops formula_text formulas pair twins)
  target_sources(tileproof_soundness INTERFACE targets/soundness/${name}.c)
endforeach()
target_link_libraries(tileproof_soundness INTERFACE tileproof_generator tileproof::prove)
tileproof_fuzzer(soundness LIBRARIES tileproof_soundness)
tileproof_fuzzer(npy LIBRARIES tileproof::oracle)
tileproof_fuzzer(sweep_case LIBRARIES tileproof::oracle)

# The linker puts this target's own functions between the search for a proof and its guesses.
add_library(tileproof_spoiler INTERFACE)
target_sources(tileproof_spoiler INTERFACE targets/rules/judge.c targets/rules/pairs.c)
target_include_directories(tileproof_spoiler INTERFACE . ${PROJECT_SOURCE_DIR}/oracle)
target_link_libraries(tileproof_spoiler INTERFACE tileproof::prove)
foreach(name guess_witness guess_last find_summary prove_goal rule_lemma)
  target_link_options(tileproof_spoiler INTERFACE LINKER:--wrap=tp_${name})
endforeach()
tileproof_fuzzer(rules LIBRARIES tileproof_spoiler)
