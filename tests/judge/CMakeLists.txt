pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)

tileproof_test(formats SOURCES formats_test.c LIBRARIES tileproof::oracle PkgConfig::MPFR)
