# tileproof_add_gate(NAME name FILES file_or_folder... COMMAND compiler [argument...]
#                    [BASELINE file] [OPTIONS option...])
#
# Adds a test that runs `tileproof gate`. The compiler may be an executable target. Paths are
# relative to the current source folder, and failures are saved in NAME.findings in the current
# build folder. With BASELINE, building the target NAME-update-baseline records today's outcomes.
function(tileproof_add_gate)
  cmake_parse_arguments(PARSE_ARGV 0 gate "" "NAME;BASELINE" "FILES;COMMAND;OPTIONS")
  if(NOT DEFINED gate_NAME OR NOT DEFINED gate_FILES OR NOT DEFINED gate_COMMAND
      OR DEFINED gate_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: tileproof_add_gate(NAME name FILES file_or_folder... "
      "COMMAND compiler [argument...] [BASELINE file] [OPTIONS option...])")
  endif()
  if(NOT TARGET tileproof::tileproof)
    message(FATAL_ERROR "tileproof_add_gate needs the tileproof command, and building that needs "
      "pkg-config, Z3, jansson and libzip (Debian: pkg-config libz3-dev libjansson-dev libzip-dev)")
  endif()
  # As a subproject, the command is built only once something needs it.
  if(TARGET tileproof AND NOT TARGET tileproof_for_gates)
    add_custom_target(tileproof_for_gates ALL)
    add_dependencies(tileproof_for_gates tileproof)
  endif()

  # The compiler's target may be defined after this call.
  list(POP_FRONT gate_COMMAND compiler)
  if(compiler MATCHES "^[A-Za-z0-9_.:+-]+$")
    set(exists "$<TARGET_EXISTS:${compiler}>")
    set(target "$<IF:${exists},${compiler},tileproof::tileproof>")
    set(compiler "$<IF:${exists},$<TARGET_FILE:${target}>,${compiler}>")
  endif()

  set(options --out "${CMAKE_CURRENT_BINARY_DIR}/${gate_NAME}.findings")
  if(DEFINED gate_BASELINE)
    list(APPEND options --baseline "${gate_BASELINE}")
    add_custom_target(${gate_NAME}-update-baseline
      COMMAND tileproof::tileproof gate ${gate_FILES} ${options} ${gate_OPTIONS} --update-baseline
        -- "${compiler}" ${gate_COMMAND}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
  endif()
  add_test(NAME ${gate_NAME}
    COMMAND tileproof::tileproof gate ${gate_FILES} ${options} ${gate_OPTIONS}
      -- "${compiler}" ${gate_COMMAND}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()
