/* Runs `classify` and `layout`. */
#include "maps/fixtures.h"

#include <jansson.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct outcome {
  int status;
  const char *output;
} outcome;

/* Arguments are separated by `|`, or by spaces if there is no `|`. `input` may be NULL. */
static outcome run(const char *arguments, const char *input) {
  char *words = strdup(arguments), *argv[64] = {TP_COMMAND}, *rest, output[1 << 16];
  FILE *in = tmpfile(), *out = tmpfile();
  if (!words || !in || !out) abort();
  const char *separator = strchr(arguments, '|') ? "|" : " ";
  for (size_t i = 1; (argv[i] = strtok_r(i == 1 ? words : NULL, separator, &rest));) i++;
  assert_true(fputs(input ? input : "", in) >= 0);
  rewind(in);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out), STDERR_FILENO);
  pid_t child;
  int status;
  assert_int_equal(posix_spawn(&child, argv[0], &actions, NULL, argv, environ), 0);
  assert_int_equal(waitpid(child, &status, 0), child);
  posix_spawn_file_actions_destroy(&actions);
  rewind(out);
  output[fread(output, 1, sizeof output - 1, out)] = '\0';
  assert_int_equal(fclose(in) | fclose(out), 0);
  free(words);
  assert_true(WIFEXITED(status));
  return (outcome){WEXITSTATUS(status), formatted("%s", output)};
}

static json_t *json_from(const char *arguments, const char *input) {
  const outcome result = run(arguments, input);
  json_t *json = json_loads(result.output, 0, NULL);
  if (result.status != 0 || !json) fail_msg("%d: %s", result.status, result.output);
  return json;
}

/* Without blanks and quotes. */
static const char *compact(const json_t *json, const char *key) {
  char *text = json_dumps(json_object_get(json, key), JSON_COMPACT | JSON_ENCODE_ANY), *to = text;
  if (!text) return "absent";
  for (const char *from = text; *from; from++)
    if (*from != '"') *to++ = *from;
  const char *copy = formatted("%.*s", (int)(to - text), text);
  free(text);
  return copy;
}

typedef struct worked_layout {
  const char *name;
  const char *operands[3]; /* inner_dims_pos, inner_tiles and outer_dims_perm; NULL if unknown. */
} worked_layout;

#define X86 "--target x86_64 "
#define AVX512 X86 "--features +avx512f "
#define VNNI X86 "--features +avx512vnni "
#define I8 "--types i8,i8,i32 "
#define MAPS "user_indexing_maps=[(m,n,k)->(m,k),(m,n,k)->(k,n),(m,n,k)->(m,n)]"
#define ROUNDED(types, maps, sizes)                                                                \
  "#iree_encoding.encoding<operand_index=0,element_types=[" types "]," maps                        \
  ",round_dims_to=array<i64:" sizes ">>"
#define DROPPED                                                                                    \
  { "[][][]", "[][][]", "[][][]" }

static const worked_layout layouts[] = {
    /* What IREE's tests of its materialization expect, at b48a595557. */
    {X86, {"[0,1][8,1][0,1]", "[1,0][4,1][1,0]", "[0,1][8,4][0,1]"}},
    {X86 "--features +avx512f,+avx512bf16 --types bf16,bf16,f32",
     {"[0,1][16,2][0,1]", "[1,0][16,2][1,0]", "[0,1][16,16][0,1]"}},
    {X86 "--features +avx2 " I8, {"[0,1][8,2][0,1]", "[1,0][8,2][1,0]", "[0,1][8,8][0,1]"}},
    {AVX512 "--types bf16 --sizes m=1,n=1000,k=?", {"[0,1][1,1][0,1]"}},
    {X86 "--features +avx,+avx2,+fma --einsum bmk,bkn->bmn --sizes b=128,m=32,n=320",
     {NULL, "[2,1][8,1][0,2,1]"}},
    {VNNI "--einsum km,kn->mn --sizes m=128,n=512,k=256",
     {"[1,0][8,1][1,0]", "[1,0][4,1][1,0]", "[0,1][8,4][0,1]"}},
    {VNNI "--einsum mk,nk->mn --sizes m=128,n=512,k=256",
     {"[0,1][8,1][0,1]", "[0,1][4,1][0,1]", "[0,1][8,4][0,1]"}},
    {VNNI "--einsum bkm,bkn->bmn --sizes b=2,m=128,n=512,k=256",
     {"[2,1][8,1][0,2,1]", "[2,1][4,1][0,2,1]", "[1,2][8,4][0,1,2]"}},
    {VNNI I8 "--einsum k,kn->n --sizes n=11008,k=128",
     {"[0][2][0]", "[1,0][16,2][1,0]", "[0][16][0]"}},
    {VNNI I8 "--einsum mk,k->m --sizes m=15,k=128",
     {"[0,1][16,2][0,1]", "[0][2][0]", "[0][16][0]"}},
    {VNNI I8 "--einsum bk,bkn->bn --sizes b=1,n=11008,k=128",
     {"[1][2][0,1]", "[2,1][16,2][0,2,1]", "[1][16][0,1]"}},
    {VNNI I8 "--einsum bmk,bkn->bmn --sizes b=32,m=1,n=11008,k=128",
     {"[1,2][1,2][0,1,2]", "[2,1][16,2][0,2,1]", "[1,2][1,16][0,1,2]"}},
    {VNNI "--types i16,ui4,i32 --einsum bk,nbk->nb --sizes n=1,b=4096,k=128",
     {"[1][8][0,1]", "[0,2][32,8][1,0,2]", "[0][32][1,0]"}},
    {AVX512 "--einsum bkm>km,bnk->bnm --sizes b=2,n=128,m=64", {"[1,0][16,1][1,0]"}},
    {AVX512 "--einsum bkm>bk,bnk->bnm --sizes b=2,n=128,m=64", {"[1][1][0,1]"}},
    {"--target arm64 --features +sve --sizes m=16,n=1,k=16",
     {"[0,1][8,1][0,1]", "[1,0][1,1][1,0]", "[1,0][1,8][1,0]"}},
    {"--target arm64 --features +dotprod,+i8mm --types i8,i4,i32",
     {"[0,1][4,16][0,1]", "[1,0][8,16][1,0]", "[0,1][4,8][0,1]"}},
    {"--target riscv64 --features +v", {"[0,1][7,1][0,1]", "[1,0][16,1][1,0]", "[0,1][7,16][0,1]"}},
    {"--target riscv64 --features +v --sizes m=100,n=4,k=500",
     {"[0,1][16,1][0,1]", "[1,0][4,1][1,0]", "[1,0][4,16][1,0]"}},
    {"--target vmvx --sizes m=1,n=3,k=2",
     {"[0,1][1,4][0,1]", "[1,0][8,4][1,0]", "[0,1][1,8][0,1]"}},

    /* The 2024 rule. */
    {AVX512 ROUNDED("bf16,bf16,bf16", MAPS, "1,16,16"), {"[0,1][1,1][0,1]"}},
    {VNNI ROUNDED("i8,i8,i32", "user_indexing_maps=[(m,k)->(m,k),(m,k)->(k),(m,k)->(m)]",
                  "16,1,16"),
     {"[0,1][16,2][0,1]", "[0][2][0]", "[0][16][0]"}},
    {"--target aarch64-linux-gnu --encoding " ROUNDED("f32,f32,f32", MAPS, "16,1,16"),
     {"[0,1][8,1][0,1]", "[1,0][1,1][1,0]", "[1,0][1,8][1,0]"}},
    {X86 "--sizes m=900,n=800", {NULL, NULL, "[1,0][8,4][1,0]"}},
    {X86 "--sizes m=900,n=800 --rule 2024", {NULL, NULL, "[0,1][8,4][0,1]"}},
    {X86 "--sizes m=1,n=1", {"[0,1][8,1][0,1]"}},
    {X86 "--sizes m=1,n=1 --rule 2024", {"[0,1][1,1][0,1]"}},
    {"--target arm64 --features +sve2 --rule 2024", DROPPED},
    {"--target riscv64 --features +v --rule 2024", DROPPED},

    /* The 2023 rule. */
    {X86 "--features +avx2 "
         "#iree_linalg_ext.encoding<user=MATMUL_I8I8I32,role=RHS,original_type=tensor<1x3xi8>>",
     {"[0,1][8,1][]", "[1,0][4,1][1,0]", "[0,1][8,4][]"}},
    {"--target arm64 #iree_linalg_ext.encoding<user=BATCH_MATMUL_I8I8I32,role=LHS>",
     {"[1,2][8,1][]", "[2,1][8,1][0,2,1]", "[1,2][8,8][]"}},
    {"--target other --rule 2023 --sizes m=100,n=2", {"[0,1][8,4][]", NULL, "[0,1][8,2][]"}},

    {"--target vmvx --ukernels", {"[0,1][null,null][0,1]"}},
    {AVX512 "--upper-bounds 7,16,1", {"[0,1][4,1][0,1]"}},
    {"--tiles 3,5,7 --sizes m=9,n=1", {"[0,1][3,7][0,1]", "[1,0][5,7][1,0]", "[0,1][3,5][0,1]"}},
    {"--candidate 8,2,1 --candidate 2,3,2 --candidate 1,6,2 --sizes m=2",
     {NULL, NULL, "[0,1][2,3][0,1]"}},
    {X86 "--types ui8,i8,i32", DROPPED},
    {X86 "--einsum amk,kn->amn", DROPPED},
    {X86 "--einsum mk,kn->mm", DROPPED},
    {X86 "#iree_encoding.encoding<operand_index=0,element_types=[f32,f32,f32]>", DROPPED},
};

static void gives_the_packs(void **state) {
  const worked_layout *row = *state;
  json_t *json = json_from(formatted("layout --json %s", row->name), NULL);
  for (size_t i = 0; i < 3; i++) {
    const json_t *operand = json_array_get(json_object_get(json, "operands"), i);
    const char *lists =
        formatted("%s%s%s", compact(operand, "inner_dims_pos"), compact(operand, "inner_tiles"),
                  compact(operand, "outer_dims_perm"));
    if (row->operands[i]) assert_string_equal(lists, row->operands[i]);
  }
  json_decref(json);
}

typedef struct field {
  const char *name, *key, *value;
} field;

#define THREE(dims, a, b, c)                                                                       \
  "classify --map (" dims ")->(" a ") --map (" dims ")->(" b ") --map (" dims ")->(" c ") "
#define MATMUL THREE("m,n,k", "m,k", "k,n", "m,n")
#define DEGENERATE THREE("a,b,c", "a,a", "a,a", "a,a")
#define ATTENTION THREE("g,i,d,j,e", "g,i,d", "j,d", "g,j,e") "--map (g,i,d,j,e)->(g,i,e) "
#define BRMM3D "--operand 3x6x10xbf16 --operand tensor<3x5x7x2xbf16> --operand 6x7xf32 "

static const field fields[] = {
    {MATMUL, "predicates", "[row_major_matmul]"},
    {MATMUL, "proved", "[row_major_matmul]"},
    {MATMUL, "contraction", "{batch:[],m:[0],n:[1],k:[2]}"},
    {MATMUL "--iterators p,parallel,window", "iterator_counts",
     "{parallel:2,reduction:0,window:1}"},
    {DEGENERATE, "predicates", "[row_major_matmul,column_major_matmul]"},
    {DEGENERATE, "proved", "[]"},
    {DEGENERATE, "contraction", "null"},
    {THREE("n,k", "(k)floordiv(2)+(k)ceildiv(2)", "k,n", "n"), "missed", "[vecmat]"},
    {THREE("w,x", "2*w+3*x", "x", "w"), "convolution",
     "{batch:[],output_image:[0],output_channel:[],filter_loop:[1],input_channel:[],depth:[],"
     "strides:[2],dilations:[3]}"},
    {ATTENTION, "attention", "{batch:[0],m:[1],k1:[2],k2:[3],n:[4]}"},
    {ATTENTION "--batch-rule 2024-11", "attention", "{batch:[],m:[0,1],k1:[2],k2:[3],n:[0,4]}"},
    {ATTENTION, "s_map", "(d0, d1, d2, d3, d4) -> (d0, d1, d3)"},
    {"layout --target riscv64 --features +v --sizes m=100,n=4,k=500", "packed_shapes",
     "[[7,500,16,1],[1,500,4,1],[1,7,4,16]]"},
    {"layout --tiles 4,4,1 --sizes m=3,n=2", "padding", "[0.25,0.5,0.625]"},
    {"layout " X86 "--sizes m=3 --prove", "verdict", "proved"},
    {"layout --packing vnni_brmm3d " BRMM3D, "iterators",
     "[reduction,parallel,parallel,reduction,reduction]"},
};

static void gives_a_field(void **state) {
  const field *row = *state;
  json_t *json = json_from(formatted("%s --json", row->name), NULL);
  assert_string_equal(compact(json, row->key), row->value);
  json_decref(json);
}

typedef struct message {
  const char *name;
  int status;
  const char *text;
} message;

static const message messages[] = {
    {DEGENERATE, 0,
     "row_major_matmul        yes       refuted\n      m and n are the same loop, d0"},
    {THREE("n,k", "(k)floordiv(2)*2+(k)mod(2)", "k,n", "n"), 0,
     "in fact      batch []  m []  n [0]  k [1]"},
    {ATTENTION "--batch-rule 2024-11", 0, "d0 is both m and n"},
    {THREE("b,m,n,k,v", "b,m,v+2*k", "b,k,n,v", "m,n") BRMM3D, 0,
     "vnni_brmm3d             no        proved"},
    {MATMUL "--timeout 1e-12", 3, "undecided"},
    {"classify", 2, "either a FILE"},
    {"classify --map (a)->(b)", 2, "<map>:1:7: error"},
    {MATMUL "--map ()->()", 2, "map 3 has 0 dims"},
    {ATTENTION "--map ()->()", 2, "three maps"},
    {MATMUL "--iterators p,p,x", 2, "--iterators"},
    {MATMUL "--batch-rule old", 2, "--batch-rule"},
    {MATMUL "--operand f32", 2, "3 times"},
    {MATMUL "--operand 2x2 --operand f32 --operand f32", 2, "not '2x2'"},
    {"classify /nonexistent/f.mlir", 2, "/nonexistent/f.mlir"},
    {"layout|--tiles|2x2x2|--einsum| mk, kn -> mn |--sizes|m = 3, k = 2", 0,
     "    2 |    4    5\n    3 |  pad  pad\n"},
    {"layout " AVX512 "--einsum bmk,bk->bm --sizes m=40", 0, "..   15   16   17 ..   39   40"},
    {"layout " AVX512 "--sizes m=3,n=500", 0, "25.0%"},
    {"layout " X86 "--types f64", 0, "x86_64 has no tile for f64, f64, f64"},
    {"layout " X86 "--sizes n=2 --emit-mlir --emit-plain --prove --all-sizes", 0, "}\n// proved"},
    {"layout " X86 "--einsum bkm>km,bnk->bnm --prove", 0, "\nproved: "},
    {"layout --packing vnni_brmm3d " BRMM3D, 0, "-> (d0, d1, d3 * 2 + d4)"},
    {"layout --packing vnni_brmm3d --prove " BRMM3D, 0, "proved: "},
    {"layout --packing mm4d " BRMM3D, 2, "A has rank 3"},
    {"layout --packing mm5d", 2, "--packing wants"},
    {"layout --packing mm4d " X86, 2, "--operand alone"},
    {"layout " X86 BRMM3D, 2, "goes with --packing"},
    {"layout", 2, "give --target"},
    {"layout --target mips", 2, "unknown target"},
    {"layout " X86 "--features avx", 2, "must start with +"},
    {"layout " X86 "--einsum mk,kn", 2, "--einsum wants"},
    {"layout " X86 "--einsum mk>z,kn->mn", 2, "--einsum wants"},
    {"layout " X86 "--einsum m,n->mn", 2, "no K loop"},
    {"layout " X86 "--einsum mkj,kn->mn", 2, "too short"},
    {"layout " X86 "--einsum mk>m,kn>n->mn --emit-mlir", 4, "each loop to index an operand"},
    {"layout " X86 "--types f32,f32", 2, "--types wants"},
    {"layout " X86 "--sizes z=1", 2, "--sizes wants"},
    {"layout " X86 "--sizes m=1,m=2", 2, "--sizes wants"},
    {"layout " X86 "--rule 2022", 2, "--rule wants"},
    {"layout " X86 "--upper-bounds 8,2,1", 2, "above the upper bounds"},
    {"layout " X86 "--types f32 #x", 2, "give one encoding"},
    {"layout " X86 "#x", 2, "<encoding>:1:1: error"},
    {"layout --tiles 1,2", 2, "three sizes"},
    {"layout --tiles 1,0,2", 2, "from 1 to"},
};

static void says(void **state) {
  const message *row = *state;
  const outcome result = run(row->name, NULL);
  assert_contains(result.output, row->text);
  assert_int_equal(result.status, row->status);
}

static void classifies_what_layout_emits(void **state) {
  (void)state;
  const char *text =
      run("layout --packing vnni_brmm3d --emit-plain --emit-mlir " BRMM3D, NULL).output;
  json_t *json = json_from("classify - --json", text);
  const json_t *ops = json_object_get(json, "ops");
  assert_int_equal(json_array_size(ops), 3);
  assert_string_equal(compact(json_array_get(ops, 0), "contraction"),
                      "{batch:[],m:[1],n:[2],k:[0,3]}");
  assert_string_equal(compact(json_array_get(ops, 1), "op"), "linalg.transpose");
  assert_contains(compact(json_array_get(ops, 2), "claims"),
                  "name:vnni_brmm3d,upstream:true,answer:proved");
  json_decref(json);
  assert_contains(run("classify -", text).output, ":2:8: linalg.generic\n");
}

static void reports_ops_that_it_cannot_classify(void **state) {
  (void)state;
  const outcome unknown =
      run("classify -", "func.func @f() {\n\"linalg.novel\"() : () -> ()\nreturn\n}");
  assert_contains(unknown.output, ":2:1: unsupported");
  assert_int_equal(unknown.status, 4);
  assert_contains(run("classify -", "func.func @f() { return }").output, "no structured ops");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(classifies_what_layout_emits),
                                     cmocka_unit_test(reports_ops_that_it_cannot_classify)};
  return release_fixtures(RUN_ROWS(layouts, gives_the_packs) + RUN_ROWS(fields, gives_a_field) +
                          RUN_ROWS(messages, says) + cmocka_run_group_tests(tests, NULL, NULL));
}
