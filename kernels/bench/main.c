#include "peers.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static const char usage[] =
    "Usage: tileproof-bench [--quick] [--json] [--isa NAME] [--only KIND] [--shape PATTERN]\n"
    "                       [--seconds S]\n"
    "Races the kernels against OpenBLAS, oneDNN, MKL and memcpy. A ratio is our speed over the\n"
    "fastest peer's; a row whose peers are not installed is reported as skipped.\n"
    "\n"
    "  --quick      A few shapes of matmul-f32, matmul-i8, matmul-i8-255, the three weights-*\n"
    "               kinds to match, matmul-bf16, attention-f32 and pack. The full run adds more\n"
    "               shapes, attention-jit, two-threads and microkernel.\n"
    "  --json       Print one JSON object.\n"
    "  --isa NAME   Hold all sides to one instruction set, such as avx2.\n"
    "  --only KIND  Run the rows of one kind.\n"
    "  --shape PATTERN\n"
    "               Run the rows whose shape matches, such as '1x*' or '* T'.\n"
    "  --seconds S  Time each row for this long (default: 1.5).\n"
    "\n"
    "Example: tileproof-bench --quick --json\n";

static tp_isa parse_isa(const char *name) {
  for (tp_isa isa = TP_ISA_BEST; tp_isa_name(isa); isa++) {
    if (strcmp(tp_isa_name(isa), name) != 0) continue;
    if (tp_isa_query(isa) != TP_ISA_NATIVE) die(name, "this CPU lacks the instruction set");
    return isa;
  }
  die(name, "no such instruction set");
}

static double parse_seconds(const char *text) {
  char *end;
  const double seconds = strtod(text, &end);
  if (end == text || *end || !(seconds >= 0 && seconds <= 3600))
    die(text, "--seconds takes a number from 0 to 3600");
  return seconds;
}

static bench parse_options(int argc, char **argv) {
  static const struct option options[] = {
      {"quick", no_argument, NULL, 'q'},       {"json", no_argument, NULL, 'j'},
      {"isa", required_argument, NULL, 'i'},   {"only", required_argument, NULL, 'o'},
      {"shape", required_argument, NULL, 'p'}, {"seconds", required_argument, NULL, 's'},
      {"help", no_argument, NULL, 'h'},        {0}};
  bench b = {.seconds = 1.5};
  for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
    switch (option) {
    case 'q': b.quick = true; break;
    case 'j': b.json = true; break;
    case 'i': b.isa = parse_isa(optarg); break;
    case 'o': b.only = optarg; break;
    case 'p': b.shape = optarg; break;
    case 's': b.seconds = parse_seconds(optarg); break;
    case 'h': fputs(usage, stdout), exit(0);
    default: die("bad usage", "see --help");
    }
  }
  if (optind < argc) die(argv[optind], "unexpected argument; see --help");
  return b;
}

static json_t *cpu_name(void) {
  char line[256], name[128] = "unknown";
  int family = 0, model = 0;
  FILE *info = fopen("/proc/cpuinfo", "r");
  while (info && fgets(line, sizeof line, info) && line[0] != '\n') {
    sscanf(line, "model name : %127[^\n]", name);
    sscanf(line, "cpu family : %d", &family);
    sscanf(line, "model : %d", &model);
  }
  if (info) fclose(info);
  return json_sprintf("%s (family %d, model %d)", name, family, model);
}

/* The geometric mean and the lowest of the ratios of one kind. */
static void summarize(const bench *b, const char *kind) {
  double logs = 0, lowest = INFINITY;
  int count = 0;
  size_t at;
  json_t *row;
  json_array_foreach(b->rows, at, row) {
    const double ratio = json_real_value(json_object_get(row, "ratio"));
    if (ratio <= 0 || strcmp(json_string_value(json_object_get(row, "kind")), kind) != 0) continue;
    logs += log(ratio), lowest = fmin(lowest, ratio), count++;
  }
  if (count)
    printf("%-14s geometric mean %.2f, lowest %.2f, of %d rows\n", kind, exp(logs / count), lowest,
           count);
}

int main(int argc, char **argv) {
  bench b = parse_options(argc, argv);
  json_t *versions = json_object(), *cpu = cpu_name(), *version;
  double load = 0;
  getloadavg(&load, 1);
  b.peers = load_peers(b.isa, versions);
  b.rows = json_array();
  measure_peaks(&b);
  if (!b.json) {
    printf("%s, instruction set: %s, load: %.1f\n", json_string_value(cpu), tp_isa_name(b.isa),
           load);
    puts("compiler: " COMPILER);
    const char *name;
    json_object_foreach(versions, name, version) puts(json_string_value(version));
    if (b.peak_f32 > 0) printf("peak: %.1f Gop/s in f32, %.1f in bytes\n", b.peak_f32, b.peak_i8);
  }

  bench_matmuls(&b);
  bench_attention(&b);
  bench_pack(&b);
  if (!b.quick) {
    bench_threads(&b);
    bench_microkernels(&b);
  }
  if (json_array_size(b.rows) == 0) die(b.shape ? b.shape : b.only, "this run has no such row");
  static const char *const kinds[] = {"matmul-f32", "weights-f32",   "matmul-i8",
                                      "weights-i8", "matmul-i8-255", "weights-i8-255"};
  for (size_t i = 0; !b.json && i < sizeof kinds / sizeof kinds[0]; i++) summarize(&b, kinds[i]);

  json_t *report = json_pack("{si so ss sf ss so s{sf sf} so}", "schema", 1, "cpu", cpu, "isa",
                             tp_isa_name(b.isa), "load", load, "compiler", __VERSION__, "peers",
                             versions, "peak", "f32", b.peak_f32, "i8", b.peak_i8, "rows", b.rows);
  if (b.json) {
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    putchar('\n');
  }
  json_decref(report);
  return fflush(stdout) == 0 ? 0 : 2;
}
