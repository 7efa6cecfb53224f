/* A stand-in for mlir-opt whose passes are text substitutions, some of them wrong on purpose.
 * --crash-on=TEXT, --hang-on=TEXT, --reject=TEXT and --break-on=TEXT fail where TEXT occurs.
 * --break-on fails in the verifier. --say=TEXT always fails, with that error. --respell prints a
 * syntax that nothing reads, unless generic form is asked for. */
#include <regex.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME "(%[a-z0-9]+)"

static const struct {
  const char *name, *pattern, *replacement; /* \1 is the first group. */
} passes[] = {
    {"keep", "return", "return"},
    {"transform-interpreter", "return", "return"},
    {"commute", "arith\\.addi " NAME ", " NAME, "arith.addi \2, \1"},
    {"unsign", "arith\\.extsi", "arith.extui"},
    {"subtract", "arith\\.addi", "arith.subi"},
    {"hide", "arith\\.addi " NAME ", " NAME " : (.+)", "\"secret.add\"(\1, \2) : (\3, \3) -> \3"},
    {"reveal", "\"secret\\.add\"\\(" NAME ", " NAME "\\).* -> (.+)", "arith.addi \1, \2 : \3"},
    {"lower", "func\\.func", "llvm.func"},
    {"rename", "func @", "func @renamed_"},
    {"garble", "return", "return ]"},
    {"respell", "arith\\.addi " NAME ", " NAME, "arith.addi \1 plus \2"},
    {"narrow", "tensor<4xi32>", "tensor<2xi32>"},
    {"silence", ".+", ""},
};

static char text[1 << 20], other[sizeof text];
static bool is_generic, verifies = true;

static void read_into(char *buffer, const char *path) {
  FILE *file = path ? fopen(path, "r") : stdin;
  if (!file) exit(2);
  buffer[fread(buffer, 1, sizeof text - 1, file)] = '\0';
  (void)fclose(file);
}

static void substitute(const char *pattern, const char *replacement) {
  regex_t compiled;
  regmatch_t groups[4];
  FILE *out = fmemopen(other, sizeof other, "w");
  if (!out || regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0) exit(2);
  const char *rest = text;
  for (; regexec(&compiled, rest, 4, groups, 0) == 0; rest += groups[0].rm_eo) {
    (void)fprintf(out, "%.*s", (int)groups[0].rm_so, rest);
    for (const char *at = replacement; *at; at++) {
      const regmatch_t *group = *at < 4 ? &groups[(int)*at] : NULL;
      (void)fprintf(out, "%.*s", group ? (int)(group->rm_eo - group->rm_so) : 1,
                    group ? rest + group->rm_so : at);
    }
  }
  (void)fprintf(out, "%s%c", rest, '\0');
  (void)fclose(out);
  regfree(&compiled);
  memcpy(text, other, strlen(other) + 1);
}

static void fail_on(const char *name, const char *trigger, const char *path) {
  const char *found = strstr(text, trigger);
  if (!found || (!verifies && strcmp(name, "break-on") == 0)) return;
  if (strcmp(name, "crash-on") == 0) (void)raise(SIGKILL);
  if (strcmp(name, "hang-on") == 0) (void)sleep(6000);
  int line = 1;
  for (const char *at = text; at < found; at++) line += *at == '\n';
  (void)fprintf(stderr, "%s:%d:1: error: %s\n", path, line,
                strcmp(name, "reject") == 0 ? "cannot compile this"
                                            : "'arith.addi' op has a bad operand");
  exit(1);
}

static void run_pass(const char *name, const char *value, const char *path) {
  for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
    if (strcmp(name, passes[i].name) != 0) continue;
    if (is_generic && strcmp(name, "respell") == 0) return;
    substitute(passes[i].pattern, passes[i].replacement);
    return;
  }
  if (!value) {
    (void)fprintf(stderr, "mock-opt: unknown option --%s\n", name);
    exit(1);
  }
  if (strcmp(name, "say") == 0) {
    (void)fprintf(stderr, "%s:1:1: error: %s\n", path, value);
    exit(1);
  }
  if (strcmp(name, "transform-preload-library") != 0) {
    fail_on(name, value, path);
    return;
  }
  read_into(other, value + strlen("transform-library-paths="));
  if (strstr(other, "tile_using_for ")) substitute("arith\\.addf", "arith.subf");
}

static void dump(const char *when, const char *name) {
  (void)fprintf(stderr, "// -----// IR Dump %s Mock (%s) //----- //\n", when, name);
  for (int is_body = 0; is_body < 2; is_body++) { /* Aliases come before the module. */
    for (const char *line = text; *line; line += *line == '\n') {
      const int length = (int)strcspn(line, "\n");
      if ((*line != '#') == is_body)
        (void)fprintf(stderr, "%*s%.*s\n", 2 * is_body, "", length, line);
      line += length;
    }
    (void)fputs(is_body ? "}\n\n" : "module {\n", stderr);
  }
}

int main(int argc, char **argv) {
  const char *path = NULL;
  bool dumps_before = false, dumps_after = false;
  for (int i = 1; i < argc; i++) {
    if (argv[i][0] != '-') path = argv[i];
    is_generic |= strcmp(argv[i], "--mlir-print-op-generic") == 0;
    verifies &= strcmp(argv[i], "--verify-each=false") != 0;
    dumps_before |= strcmp(argv[i], "--mlir-print-ir-before-all") == 0;
    dumps_after |= strcmp(argv[i], "--mlir-print-ir-after-all") == 0;
  }
  read_into(text, path);
  for (int i = 1; i < argc; i++) {
    char *name = argv[i] + strspn(argv[i], "-"), *value = strchr(name, '=');
    if (name == argv[i] || strncmp(name, "mlir-", 5) == 0 || strncmp(name, "verify-", 7) == 0)
      continue;
    if (value) *value++ = '\0';
    if (dumps_before) dump("Before", name);
    run_pass(name, value, path);
    if (dumps_after) dump("After", name);
  }
  if (!is_generic || *text == '#') return fputs(text, stdout) < 0;
  return printf("\"builtin.module\"() ({\n%s}) : () -> ()\n", text) < 0;
}
