#!/usr/bin/env bash
# The build entry for OSS-Fuzz and ClusterFuzzLite: each target and its seeds, into $OUT.
set -euo pipefail
: "${CC:?}" "${OUT:?}" "${LIB_FUZZING_ENGINE:?}"
source=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$OUT/lib"
out=$(cd "$OUT" && pwd)
build=${WORK:-$source/build-oss-fuzz}/tileproof

# The engines are C++, and OSS-Fuzz wants targets linked by $CXX with $CXXFLAGS.
# shellcheck disable=SC2016 # $ORIGIN is for the loader.
cmake -S "$source" -B "$build" -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER="$CC" \
  -DCMAKE_C_FLAGS="${CFLAGS:-}" -DTILEPROOF_FUZZERS=ON -DTILEPROOF_TESTS=OFF -DTILEPROOF_INSTALL=OFF \
  -DTILEPROOF_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" \
  -DCMAKE_C_LINK_EXECUTABLE="${CXX:-$CC} ${CXXFLAGS:-<FLAGS>} <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>" \
  -DCMAKE_BUILD_RPATH='$ORIGIN/lib'

for file in "$source"/fuzz/targets/*.c; do
  target=$(basename "$file" .c)
  cmake --build "$build" --parallel "$(nproc)" --target "${target}_fuzzer"
  cp "$build/fuzz/$target" "$out/"
  (cd "$source/corpus/seeds/$target" && cmake -E tar cf "$out/${target}_seed_corpus.zip" --format=zip ./*)
  # The image that runs the targets has neither Z3 nor OpenMP.
  ldd "$build/fuzz/$target" | awk '/lib(z3|omp)/ { print $3 }' | xargs -r cp -t "$out/lib"
done
