// Asks tileproof and libMLIR the same questions about maps and bodies, and counts disagreements.
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/Dialect/Linalg/IR/LinalgInterfaces.h>
#include <mlir/InitAllDialects.h>
#include <mlir/Parser/Parser.h>
#include <tileproof/tileproof.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

namespace {

using std::string;
using std::to_string;

tp_context *ctx;
mlir::MLIRContext *mlir_ctx;
std::mt19937 random_bits(1);

struct Tally {
  const char *subject;
  long cases = 0, accepted = 0, disagreements = 0;

  template <typename Describe> void count(bool agrees, bool upstream_accepts, Describe describe) {
    cases++;
    accepted += upstream_accepts;
    if (!agrees && ++disagreements <= 5) std::printf("DISAGREE %s\n", describe().c_str());
  }
  // A comparison in which MLIR never says yes has shown nothing.
  bool report() const {
    std::printf("%-42s %7ld cases, %7ld positive, %ld disagreements\n", subject, cases, accepted,
                disagreements);
    return disagreements == 0 && accepted > 0;
  }
};

void require(tp_status status) {
  if (status == TP_OK) return;
  std::printf("tileproof failed: %s\n", tp_diagnostic_message(tp_context_diagnostic(ctx)));
  std::exit(1);
}

int below(int limit) {
  return int(random_bits() % unsigned(limit));
}

string pick(const std::vector<string> &choices) {
  return choices[size_t(below(int(choices.size())))];
}

string joined(const std::vector<string> &items) {
  string text;
  for (const string &item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

string dim(int position) {
  return "d" + to_string(position);
}

string map_text(int dim_count, const std::vector<string> &results, bool has_symbols = false) {
  std::vector<string> dims;
  for (int i = 0; i < dim_count; i++) dims.push_back(dim(i));
  return "affine_map<(" + joined(dims) + (has_symbols ? ")[s0, s1]" : ")") + " -> (" +
         joined(results) + ")>";
}

// One map, as each side has parsed it.
struct Map {
  string text;
  mlir::AffineMapAttr theirs;
  std::shared_ptr<tp_map> ours;

  explicit Map(const string &text)
      : text(text), theirs(llvm::cast<mlir::AffineMapAttr>(mlir::parseAttribute(text, mlir_ctx))) {
    tp_map *parsed;
    require(tp_map_parse(ctx, text.c_str(), &parsed));
    ours.reset(parsed, tp_map_destroy);
  }
};

string random_expr(int dim_count, int depth, bool has_symbols) {
  if (depth == 0 || below(5) == 0) {
    if (below(5) == 0) return to_string(below(9) - 2);
    return has_symbols && below(5) == 0 ? pick({"s0", "s1"}) : dim(below(dim_count));
  }
  const string left = random_expr(dim_count, depth - 1, has_symbols);
  const string factor =
      has_symbols && below(4) == 0 ? pick({"s0", "s1"}) : pick({"1", "2", "2", "3", "4", "4", "8"});
  switch (below(8)) {
  case 0: return "(" + left + " * " + pick({factor, factor, "0", "-2"}) + ")";
  case 1: return "(" + factor + " * " + left + ")";
  case 2:
  case 3: return "(" + left + pick({" floordiv ", " mod ", " ceildiv "}) + factor + ")";
  case 4: return "(" + left + " - (" + left + " floordiv " + factor + ") * " + factor + ")";
  default:
    return "(" + left + pick({" + ", " + ", " - "}) +
           random_expr(dim_count, depth - 1, has_symbols) + ")";
  }
}

bool compare_folding() {
  Tally tally{"folding and printing of random maps"};
  for (int i = 0; i < 30000; i++) {
    const bool has_symbols = below(3) == 0;
    const Map map(map_text(3, {random_expr(3, 1 + below(4), has_symbols)}, has_symbols));
    string theirs;
    llvm::raw_string_ostream(theirs) << map.theirs.getValue();
    tp_map *folded;
    require(tp_map_fold(ctx, map.ours.get(), &folded));
    const string ours = tp_map_text(folded);
    tally.count(ours == theirs, theirs != tp_map_text(map.ours.get()),
                [&] { return map.text + "\n  MLIR " + theirs + "\n  ours " + ours; });
    tp_map_destroy(folded);
  }
  return tally.report();
}

uint64_t bits_of(llvm::ArrayRef<unsigned> loops) {
  uint64_t bits = 0;
  for (unsigned loop : loops) bits |= uint64_t(1) << loop;
  return bits;
}

bool holds(const tp_classification *ours, tp_claim claim) {
  return tp_classification_holds(ours, claim, TP_UPSTREAM);
}

bool same_loops(const tp_classification *ours, tp_loop_class first,
                std::initializer_list<llvm::ArrayRef<unsigned>> theirs) {
  int loop_class = first;
  return std::all_of(theirs.begin(), theirs.end(), [&](llvm::ArrayRef<unsigned> loops) {
    return tp_classification_loops(ours, tp_loop_class(loop_class++), TP_UPSTREAM) ==
           bits_of(loops);
  });
}

bool same_contraction(const tp_classification *ours,
                      const mlir::FailureOr<mlir::linalg::ContractionDimensions> &theirs) {
  if (mlir::failed(theirs)) return !holds(ours, TP_CONTRACTION_DIMS);
  return holds(ours, TP_CONTRACTION_DIMS) &&
         same_loops(ours, TP_CONTRACTION_BATCH, {theirs->batch, theirs->m, theirs->n, theirs->k});
}

void compare_triple(const Map &a, const Map &b, const Map &c, Tally &tally) {
  static bool (*const predicates[TP_PREDICATE_COUNT])(mlir::ArrayAttr) = {
      mlir::isRowMajorMatmul,
      mlir::isColumnMajorMatmul,
      mlir::isRowMajorBatchMatmul,
      mlir::isVecmat,
      mlir::isMatvec,
      mlir::isBatchVecmat,
      mlir::isBatchMatvec};
  const tp_map *maps[] = {a.ours.get(), b.ours.get(), c.ours.get()};
  tp_nest *nest;
  tp_classification *ours;
  require(tp_nest_create(ctx, maps, 3, nullptr, &nest));
  require(tp_classify(ctx, nest, TP_BATCH_RULE_CURRENT, &ours));
  const auto attribute = mlir::ArrayAttr::get(mlir_ctx, {a.theirs, b.theirs, c.theirs});
  bool accepts = false;
  bool agrees =
      same_contraction(ours, mlir::linalg::inferContractionDims(
                                 {a.theirs.getValue(), b.theirs.getValue(), c.theirs.getValue()}));
  for (int i = 0; i < TP_PREDICATE_COUNT; i++) {
    const bool theirs = predicates[i](attribute);
    agrees &= theirs == holds(ours, tp_claim(i));
    accepts |= theirs;
  }
  tally.count(agrees, accepts, [&] { return joined({a.text, b.text, c.text}); });
  tp_classification_destroy(ours);
  tp_nest_destroy(nest);
}

void add_projections(int dim_count, const std::vector<string> &prefix, std::vector<Map> &maps) {
  maps.emplace_back(map_text(dim_count, prefix));
  for (int i = 0; i < dim_count; i++) {
    if (std::count(prefix.begin(), prefix.end(), dim(i))) continue;
    std::vector<string> longer = prefix;
    longer.push_back(dim(i));
    add_projections(dim_count, longer, maps);
  }
}

bool compare_projected_permutations() {
  Tally tally{"all triples of projected permutations"};
  for (int dim_count = 0; dim_count <= 4; dim_count++) {
    std::vector<Map> maps;
    add_projections(dim_count, {}, maps);
    for (const Map &a : maps)
      for (const Map &b : maps)
        for (const Map &c : maps) compare_triple(a, b, c, tally);
  }
  return tally.report();
}

// Fills the letters of a matmul's pattern with random expressions, and sometimes slips.
bool compare_degenerate_maps() {
  const std::vector<std::vector<string>> patterns = {
      {"02", "21", "01"}, {"20", "12", "10"},  {"013", "032", "012"}, {"1", "10", "0"},
      {"01", "1", "0"},   {"02", "021", "01"}, {"012", "02", "01"}};
  Tally tally{"random degenerate triples"};
  for (int i = 0; i < 20000; i++) {
    const std::vector<string> &pattern = patterns[size_t(below(TP_PREDICATE_COUNT))];
    int dim_count = 0;
    for (char letter : pattern[0] + pattern[1]) dim_count = std::max(dim_count, letter - '0' + 1);
    dim_count += below(20) == 0;
    std::vector<string> letters;
    for (int j = 0; j < dim_count; j++)
      letters.push_back(below(2) ? dim(j) : random_expr(dim_count, below(3), false));
    std::vector<Map> maps;
    for (const string &operand : pattern) {
      std::vector<string> results;
      for (char letter : operand)
        results.push_back(below(15) ? letters[size_t(letter - '0')] + pick({"", "", "", " + 0"})
                                    : random_expr(dim_count, 1, false));
      maps.emplace_back(map_text(dim_count, results, below(30) == 0));
    }
    compare_triple(maps[0], maps[1], maps[2], tally);
  }
  return tally.report();
}

// Products and sums of the three arguments, with stray unary ops and wrong operands among them.
string random_body() {
  string body;
  int count = 0;
  const auto define = [&](const string &op) {
    body += "%t" + to_string(count) + " = " + op + " : f32\n";
    return "%t" + to_string(count++);
  };
  const auto disturb = [&](string value) {
    if (below(15) == 0) value = pick({"%a", "%b", "%c"});
    while (below(6) == 0) value = define(pick({"arith.negf ", "math.exp "}) + value);
    return value;
  };
  const auto combine = [&](const char *op, string left, string right) {
    if (below(2)) std::swap(left, right);
    const string operands = disturb(left) + ", " + disturb(right);
    return define((below(10) ? op : "arith.maximumf ") + operands);
  };
  const string result = disturb(combine("arith.addf ", "%c", combine("arith.mulf ", "%a", "%b")));
  return body + "linalg.yield " + result + " : f32\n";
}

string random_generic() {
  const int dim_count = 2 + below(5);
  const bool convolves = below(2);
  std::vector<string> maps, types, iterators, dims;
  for (int i = 0; i < dim_count; i++) {
    dims.push_back(dim(i));
    iterators.push_back(below(2) ? "\"parallel\"" : "\"reduction\"");
  }
  for (int operand = 0; operand < 3; operand++) {
    std::shuffle(dims.begin(), dims.end(), random_bits);
    std::vector<string> results;
    string type = "tensor<";
    for (size_t i = size_t(below(2)); i < dims.size(); i++, type += "?x") {
      results.push_back(below(25) ? dims[i] : random_expr(dim_count, 2, false));
      if (convolves && operand == 0 && i + 1 < dims.size() && below(2))
        results.back() += pick({" + ", " * 2 + ", " + 3 * "}) + dims[++i];
    }
    maps.push_back(map_text(dim_count, results));
    types.push_back(type + "f32>");
  }
  return "func.func @f(%x: " + types[0] + ", %y: " + types[1] + ", %z: " + types[2] + ") {\n" +
         "%r = linalg.generic {indexing_maps = [" + joined(maps) + "], iterator_types = [" +
         joined(iterators) + "]} ins(%x, %y : " + types[0] + ", " + types[1] +
         ") outs(%z : " + types[2] + ") {\n^bb0(%a: f32, %b: f32, %c: f32):\n" + random_body() +
         "} -> " + types[2] + "\nreturn\n}\n";
}

bool same_convolution(const tp_classification *ours,
                      const mlir::FailureOr<mlir::linalg::ConvolutionDimensions> &theirs) {
  if (mlir::failed(theirs)) return !holds(ours, TP_CONVOLUTION_DIMS);
  bool agrees = same_loops(ours, TP_CONVOLUTION_BATCH,
                           {theirs->batch, theirs->outputImage, theirs->outputChannel,
                            theirs->filterLoop, theirs->inputChannel, theirs->depth});
  for (size_t i = 0; i < theirs->outputImage.size(); i++)
    agrees &=
        theirs->strides[i] == tp_classification_step(ours, theirs->outputImage[i], TP_UPSTREAM);
  for (size_t i = 0; i < theirs->filterLoop.size(); i++)
    agrees &=
        theirs->dilations[i] == tp_classification_step(ours, theirs->filterLoop[i], TP_UPSTREAM);
  return agrees;
}

bool compare_generics() {
  Tally dims{"contraction dims of random generics"}, bodies{"their bodies"};
  Tally ops{"their contraction interface"}, convolutions{"their convolution dims"};
  for (int i = 0; i < 8000; i++) {
    const string text = random_generic();
    mlir::Block block;
    if (mlir::failed(mlir::parseSourceString(text, &block, mlir::ParserConfig(mlir_ctx, false))))
      std::exit(1);
    mlir::Operation &generic = block.front().getRegion(0).front().front();
    auto op = llvm::cast<mlir::linalg::LinalgOp>(generic);
    tp_module *module;
    tp_structured_ops *found;
    tp_classification *ours;
    require(tp_module_parse(ctx, "generic", text.data(), text.size(), &module));
    require(tp_structured_ops_find(ctx, tp_module_func(module, 0), &found));
    require(tp_classify(ctx, tp_structured_ops_nest(found, 0), TP_BATCH_RULE_CURRENT, &ours));

    const auto describe = [&] { return text; };
    const bool has_body = mlir::linalg::detail::isContractionBody(
        generic.getRegion(0).front(), [](mlir::Operation *product, mlir::Operation *sum) {
          return product->getName().getStringRef() == "arith.mulf" &&
                 sum->getName().getStringRef() == "arith.addf";
        });
    const bool is_op = mlir::linalg::isaContractionOpInterface(op);
    const auto convolution = mlir::linalg::inferConvolutionDims(op);
    dims.count(same_contraction(ours, mlir::linalg::inferContractionDims(op)), true, describe);
    bodies.count(has_body == holds(ours, TP_CONTRACTION_BODY), has_body, describe);
    ops.count(is_op == holds(ours, TP_CONTRACTION_OP), is_op, describe);
    convolutions.count(same_convolution(ours, convolution), mlir::succeeded(convolution), describe);
    tp_classification_destroy(ours);
    tp_structured_ops_destroy(found);
    tp_module_destroy(module);
  }
  const bool results[] = {dims.report(), bodies.report(), ops.report(), convolutions.report()};
  return std::count(std::begin(results), std::end(results), false) == 0;
}

} // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  mlir::registerAllDialects(context);
  mlir_ctx = &context;
  if (tp_context_create(&ctx) != TP_OK) return 1;
  const bool results[] = {compare_folding(), compare_projected_permutations(),
                          compare_degenerate_maps(), compare_generics()};
  tp_context_destroy(ctx);
  return std::count(std::begin(results), std::end(results), false) == 0 ? 0 : 1;
}
