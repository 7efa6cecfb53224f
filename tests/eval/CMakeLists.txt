foreach(name bounds bulk)
  tileproof_test(${name} SOURCES ${name}_test.c LIBRARIES tileproof::oracle PkgConfig::MPFR)
endforeach()
