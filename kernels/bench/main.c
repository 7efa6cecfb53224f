#include "peers.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: tileproof-bench [--quick] [--json] [--isa NAME] [--only KIND] [--seconds S]\n"
    "Races the kernels against OpenBLAS, oneDNN and memcpy. A ratio is our speed over the\n"
    "fastest peer's; a row whose peers are not installed is reported as skipped.\n"
    "\n"
    "  --quick      Only matmul-f32, matmul-i8, matmul-bf16, attention-f32 and pack.\n"
    "               The full run adds matmul-large, matmul-narrow, attention-jit, two-threads\n"
    "               and microkernel.\n"
    "  --json       Print one JSON object.\n"
    "  --isa NAME   Hold all sides to one instruction set, such as avx2.\n"
    "  --only KIND  Run the rows of one kind.\n"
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
  static const struct option options[] = {{"quick", no_argument, NULL, 'q'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"isa", required_argument, NULL, 'i'},
                                          {"only", required_argument, NULL, 'o'},
                                          {"seconds", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  bench b = {.seconds = 1.5};
  for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
    switch (option) {
    case 'q': b.quick = true; break;
    case 'j': b.json = true; break;
    case 'i': b.isa = parse_isa(optarg); break;
    case 'o': b.only = optarg; break;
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

int main(int argc, char **argv) {
  bench b = parse_options(argc, argv);
  json_t *versions = json_object(), *cpu = cpu_name(), *version;
  double load = 0;
  getloadavg(&load, 1);
  b.peers = load_peers(b.isa, versions);
  b.rows = json_array();
  if (!b.json) {
    printf("%s, instruction set: %s, load: %.1f\n", json_string_value(cpu), tp_isa_name(b.isa),
           load);
    const char *name;
    json_object_foreach(versions, name, version) puts(json_string_value(version));
  }

  bench_matmuls(&b);
  bench_attention(&b);
  bench_pack(&b);
  if (!b.quick) {
    bench_threads(&b);
    bench_microkernels(&b);
  }
  if (json_array_size(b.rows) == 0) die(b.only, "this run has no such kind of row");

  json_t *report =
      json_pack("{si so ss sf ss so so}", "schema", 1, "cpu", cpu, "isa", tp_isa_name(b.isa),
                "load", load, "compiler", __VERSION__, "peers", versions, "rows", b.rows);
  if (b.json) {
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    putchar('\n');
  }
  json_decref(report);
  return fflush(stdout) == 0 ? 0 : 2;
}
