#include "cli/layout.h"

#include "cli/commands.h"
#include "cli/shapes.h"

#include <stdlib.h>
#include <string.h>
#include <tileproof/packing.h>
#include <tileproof/verify.h>

enum { MNK = 3, MAX_CANDIDATES = 64 };

typedef struct arguments {
  const char *einsum, *types, *sizes, *encoding, *rule, *tile, *upper_bounds, *packing;
  cli_strings candidates, operands;
  bool emits_packed, emits_plain, proves, for_all_sizes;
  tp_layout_options layout;
  tp_verify_options verify;
} arguments;

/* What the command has made so far. */
typedef struct results {
  tp_encoding *encoding;
  tp_layout *layout;
  tp_program *program;
  tp_report *proof;
  json_t *report;
} results;

static bool needs_program(const arguments *given) {
  return given->emits_packed || given->emits_plain || given->proves;
}

static bool read_triple(const cli *run, const char *text, int64_t out_sizes[MNK]) {
  const char *at = text;
  for (size_t i = 0; i < MNK; i++) {
    at += strspn(at, " ");
    if (!cli_read_size(&at, &out_sizes[i]) || (i < MNK - 1 ? *at != ',' && *at != 'x' : *at))
      return cli_error(run, "expected three sizes M,N,K, not '%s'", text), false;
    at++;
  }
  return true;
}

static cli_exit read_encoding(const cli *run, const arguments *given, tp_encoding **out_encoding) {
  const char *text = run->operand_count ? run->operands[0] : given->encoding;
  if (!text)
    return cli_einsum_encoding(run, given->einsum, given->types, given->sizes, out_encoding);
  if (given->einsum || given->types || given->sizes || (run->operand_count && given->encoding))
    return cli_error(run, "give one encoding, or else --einsum, --types and --sizes");
  const tp_status status = tp_encoding_parse(run->ctx, "<encoding>", text, out_encoding);
  return status == TP_OK ? CLI_PASSED : cli_library_error(run, status);
}

static cli_exit lay_out_encoding(const cli *run, const arguments *given, results *made) {
  static const char *const rules[] = {"", "2023", "2024", "current"};
  tp_layout_options options = given->layout;
  while (strcmp(given->rule, rules[options.rule]) != 0)
    if (options.rule++ == TP_ERA_CURRENT)
      return cli_error(run, "--rule wants 2023, 2024 or current");
  if (given->operands.count) return cli_error(run, "--operand goes with --packing");
  if (!options.target && !given->tile && given->candidates.count == 0)
    return cli_error(run, "give --target, or tiles of your own; see tileproof layout --help");
  if (given->candidates.count > MAX_CANDIDATES)
    return cli_error(run, "there may be at most %d candidates", MAX_CANDIDATES);
  int64_t tile[MNK], bounds[MNK], candidates[MAX_CANDIDATES * MNK];
  if ((given->tile && !read_triple(run, given->tile, tile)) ||
      (given->upper_bounds && !read_triple(run, given->upper_bounds, bounds)))
    return CLI_BAD_INPUT;
  for (size_t i = 0; i < given->candidates.count; i++)
    if (!read_triple(run, given->candidates.items[i], &candidates[i * MNK])) return CLI_BAD_INPUT;
  options.tile = given->tile ? tile : NULL;
  options.upper_bounds = given->upper_bounds ? bounds : NULL;
  options.candidates = candidates;
  options.candidate_count = given->candidates.count;

  const cli_exit result = read_encoding(run, given, &made->encoding);
  if (result != CLI_PASSED) return result;
  tp_status status = tp_layout_choose(run->ctx, made->encoding, &options, &made->layout);
  if (status == TP_OK && needs_program(given))
    status = tp_layout_emit(run->ctx, made->layout, given->for_all_sizes, &made->program);
  if (status != TP_OK) return cli_library_error(run, status);
  made->report = cli_layout_json(made->encoding, made->layout);
  return CLI_PASSED;
}

static cli_exit lay_out_packing(const cli *run, const arguments *given, results *made) {
  tp_claim form = TP_MM4D;
  while (strcmp(given->packing, tp_claim_name(form)) != 0)
    if (form++ == TP_VNNI_BRMM3D)
      return cli_error(run, "--packing wants mm4d, vnni_mm2d, vnni_mm4d or vnni_brmm3d");
  if (run->operand_count || given->encoding || given->einsum || given->types || given->sizes ||
      given->layout.target || given->tile || given->for_all_sizes)
    return cli_error(run, "a packing takes its types, sizes and tiles from --operand alone");
  cli_operand_types operands;
  if (!cli_read_operand_types(run, &given->operands, 3, &operands)) return CLI_BAD_INPUT;
  tp_packing *packing;
  tp_nest *nest = NULL;
  tp_status status = tp_packing_create_standard(run->ctx, form, &packing);
  if (status == TP_OK)
    status = needs_program(given)
                 ? tp_packing_emit(run->ctx, packing, operands.types, &made->program)
                 : tp_packing_derive(run->ctx, packing, operands.types, &nest, NULL);
  made->report = nest ? cli_json_nest(nest) : json_object();
  tp_nest_destroy(nest);
  tp_packing_destroy(packing);
  return status == TP_OK ? CLI_PASSED : cli_library_error(run, status);
}

static cli_exit prove(const cli *run, const arguments *given, results *made) {
  static const char *const names[] = {"<plain>", "<packed>"};
  tp_module *modules[2] = {0};
  tp_status status = TP_OK;
  for (tp_program_part part = 0; part <= TP_PROGRAM_PACKED && status == TP_OK; part++) {
    const char *text = tp_program_text(made->program, part);
    status = tp_module_parse(run->ctx, names[part], text, strlen(text), &modules[part]);
  }
  tp_verify_options options = given->verify;
  options.seed = run->seed;
  if (status == TP_OK)
    status = tp_verify(run->ctx, tp_module_func(modules[TP_PROGRAM_PLAIN], 0),
                       tp_module_func(modules[TP_PROGRAM_PACKED], 0), &options, &made->proof);
  for (size_t i = 0; i < 2; i++) tp_module_destroy(modules[i]);
  return status == TP_OK ? CLI_PASSED : cli_library_error(run, status);
}

static cli_exit print_results(const cli *run, const arguments *given, const results *made) {
  static const char *const verdicts[] = {[TP_PROVED] = "proved",
                                         [TP_REFUTED] = "refuted",
                                         [TP_TESTED] = "tested",
                                         [TP_UNDECIDED] = "undecided"};
  const tp_verdict verdict = made->proof ? tp_report_verdict(made->proof) : TP_PROVED;
  const char *summary = made->proof ? tp_diagnostic_message(tp_report_summary(made->proof)) : NULL;
  const char *plain = given->emits_plain ? tp_program_text(made->program, TP_PROGRAM_PLAIN) : NULL;
  const char *packed =
      given->emits_packed ? tp_program_text(made->program, TP_PROGRAM_PACKED) : NULL;
  if (run->json) {
    json_object_update_new(made->report,
                           json_pack("{s:s*, s:s*}", "plain_mlir", plain, "mlir", packed));
    if (summary)
      json_object_update_new(made->report,
                             json_pack("{s:s, s:s, s:I}", "verdict", verdicts[verdict], "summary",
                                       summary, "seed", (json_int_t)run->seed));
    cli_print_json(run, json_incref(made->report));
  } else if (plain || packed) {
    printf("%s%s%s", plain ? plain : "", plain && packed ? "// -----\n" : "", packed ? packed : "");
    if (summary) printf("// %s: %s\n", verdicts[verdict], summary);
  } else {
    if (made->layout)
      cli_print_layout(run->ctx, made->layout, made->report);
    else
      cli_print_nest(made->report);
    if (summary)
      printf("%s%s: %s (seed %llu)\n%s", made->layout ? "\n" : "", verdicts[verdict], summary,
             (unsigned long long)run->seed, tp_report_details(made->proof));
  }
  return verdict == TP_PROVED ? CLI_PASSED : verdict == TP_REFUTED ? CLI_FAULT : CLI_TESTED;
}

static cli_exit lay_out(const cli *run, const arguments *given) {
  results made = {0};
  cli_exit result = (given->packing ? lay_out_packing : lay_out_encoding)(run, given, &made);
  if (result == CLI_PASSED && given->proves) result = prove(run, given, &made);
  if (result == CLI_PASSED) result = print_results(run, given, &made);
  json_decref(made.report);
  tp_report_destroy(made.proof);
  tp_program_destroy(made.program);
  tp_layout_destroy(made.layout);
  tp_encoding_destroy(made.encoding);
  return result;
}

cli_exit cli_layout(cli *run, int argc, char **argv) {
  arguments given = {
      .rule = "", .layout = TP_LAYOUT_OPTIONS_INIT, .verify = TP_VERIFY_OPTIONS_INIT};
  const cli_option options[] = {
      {"target", "NAME", "x86_64, arm64, riscv32, riscv64, vmvx, other, or a triple",
       .text = &given.layout.target},
      {"features", "LIST", "such as +avx,+avx2; none implies another",
       .text = &given.layout.features},
      {"ukernels", NULL, "the target has ukernels on", .flag = &given.layout.has_ukernels},
      {"einsum", "TEXT", "the op's maps (default mk,kn->mn)", .text = &given.einsum},
      {"types", "LIST", "of the LHS, the RHS and the result (default f32)", .text = &given.types},
      {"sizes", "LIST", "such as m=3,n=500 (default: each is ?)", .text = &given.sizes},
      {"encoding", "TEXT", "an encoding attribute, in place of those three",
       .text = &given.encoding},
      {"rule", "ERA", "2023, 2024 or current (default: the encoding's)", .text = &given.rule},
      {"upper-bounds", "M,N,K", "drop larger tiles", .text = &given.upper_bounds},
      {"candidate", "M,N,K", "choose among these; may be repeated", .texts = &given.candidates},
      {"tiles", "M,N,K", "use exactly this tile", .text = &given.tile},
      {"packing", "FORM", "mm4d, vnni_mm2d, vnni_mm4d or vnni_brmm3d", .text = &given.packing},
      {"operand", "TYPE", "a packing's A, B and C, such as 6x24xbf16", .texts = &given.operands},
      {"emit-mlir", NULL, "print the packed function", .flag = &given.emits_packed},
      {"emit-plain", NULL, "print the plain function", .flag = &given.emits_plain},
      {"prove", NULL, "verify the packed function against the plain one", .flag = &given.proves},
      {"all-sizes", NULL, "emit and prove with every size dynamic", .flag = &given.for_all_sizes},
      {"timeout", "SECONDS", "for the proof (default 20)",
       .seconds = &given.verify.timeout_seconds},
      {0}};
  const cli_syntax syntax = {
      .usage = "[ENCODING]",
      .description =
          "Shows the tile and the packs that a matmul gets on a target, or the maps of a\n"
          "linalgx packing, and proves the packed matmul equal to the plain one.\n",
      .example = "tileproof layout --target x86_64 --features +avx512f --types f32,f32,f32 \\\n"
                 "    --einsum 'mk,kn->mn' --sizes 'm=3,n=500,k=?' --prove",
      .options = options,
      .max_operands = 1};
  cli_exit result;
  if (cli_parse(run, &syntax, argc, argv, &result)) result = lay_out(run, &given);
  free(given.candidates.items);
  free(given.operands.items);
  return result;
}
