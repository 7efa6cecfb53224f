foreach(name cases limits maps module pipeline_rejections rejections)
  tileproof_test(mlir_${name} SOURCES ${name}_test.c reading.c LIBRARIES tileproof::oracle)
  target_compile_definitions(mlir_${name}_test PRIVATE TP_ROOT="${PROJECT_SOURCE_DIR}")
endforeach()

add_test(NAME mlir_ops_page
  COMMAND ${CMAKE_COMMAND} -DTILEPROOF=$<TARGET_FILE:tileproof>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/ops_page.cmake)
