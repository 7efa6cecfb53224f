option(TILEPROOF_OPENMP "Run the kernels on several threads, if the compiler has OpenMP" ON)
set(TILEPROOF_EMULATE "" CACHE STRING
  "x86 instruction sets to compile against SIMDe, for testing: a list such as avx512_bf16;avx_vnni")

add_library(tileproof_kernels STATIC
  attention/attention.c
  attention/careful.c
  attention/narrow.c
  attention/tiled.c
  dispatch/call.c
  dispatch/isa.c
  matmul/bytes.c
  matmul/forms.c
  matmul/narrow.c
  matmul/packed.c
  matmul/plain.c
  matmul/product.c
  matmul/tiled.c
  matmul/unpacked.c
  matmul/weights.c
  tensor/copy.c
  tensor/pack.c
  tensor/tensor.c
)
add_library(tileproof::kernels ALIAS tileproof_kernels)
tileproof_configure(tileproof_kernels)
target_include_directories(tileproof_kernels
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/oracle/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
if(TILEPROOF_OPENMP)
  find_package(OpenMP COMPONENTS C)
  if(OpenMP_C_FOUND)
    target_link_libraries(tileproof_kernels PRIVATE
      $<BUILD_INTERFACE:OpenMP::OpenMP_C> $<INSTALL_INTERFACE:${OpenMP_C_FLAGS}>)
  endif()
endif()
target_link_libraries(tileproof_kernels PRIVATE m)
if(CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
  target_compile_definitions(tileproof_kernels PRIVATE TPK_INSTRUMENTED)
endif()

# Only the files of an instruction set's folder get its flags, so one binary runs on any CPU.
set(emulated_isas 0)
function(tileproof_isa isa)
  cmake_parse_arguments(PARSE_ARGV 1 isa "" "" "SOURCES;FLAGS")
  list(TRANSFORM isa_SOURCES PREPEND ${isa}/)
  target_sources(tileproof_kernels PRIVATE ${isa_SOURCES})
  if(isa IN_LIST TILEPROOF_EMULATE)
    string(TOUPPER ${isa} constant)
    set(emulated_isas "${emulated_isas}|1U<<TP_ISA_${constant}" PARENT_SCOPE)
    set(isa_FLAGS -DTPK_EMULATED -Wno-psabi -O2) # -O3 is slow over SIMDe.
    if(NOT avx2 IN_LIST TILEPROOF_EMULATE)
      list(APPEND isa_FLAGS ${avx2})
    endif()
  endif()
  set_source_files_properties(${isa_SOURCES} PROPERTIES COMPILE_OPTIONS "${isa_FLAGS}")
endfunction()

tileproof_isa(portable SOURCES float.c integer.c routines.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2 -mavx2 -mfma -mf16c)
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq)
  tileproof_isa(avx2 SOURCES float.c integer.c routines.c FLAGS ${avx2})
  tileproof_isa(avx_vnni SOURCES integer.c FLAGS ${avx2} -mavxvnni)
  tileproof_isa(avx512 SOURCES float.c integer.c routines.c FLAGS ${avx512})
  tileproof_isa(avx512_vnni SOURCES integer.c FLAGS ${avx512} -mavx512vnni)
  tileproof_isa(avx512_bf16 SOURCES float.c FLAGS ${avx512} -mavx512bf16)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  tileproof_isa(neon SOURCES float.c integer.c routines.c)
  tileproof_isa(neon_dotprod SOURCES integer.c FLAGS -march=armv8.2-a+dotprod)
  tileproof_isa(neon_i8mm SOURCES integer.c FLAGS -march=armv8.2-a+i8mm)
endif()
set_source_files_properties(dispatch/isa.c PROPERTIES
  COMPILE_DEFINITIONS "TPK_EMULATED_ISAS=${emulated_isas}")

if(PROJECT_IS_TOP_LEVEL AND TILEPROOF_PROVER)
  add_subdirectory(bench)
endif()
