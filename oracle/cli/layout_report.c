/* A layout as JSON, as a table, and as a picture. */
#include "cli/layout.h"
#include "cli/shapes.h"

#include <inttypes.h>

enum { OPERAND_COUNT = 3, MAX_TILED_RANK = 4, MAX_SAMPLES = 8 };

static const char *const operand_names[] = {"LHS", "RHS", "result"};
static const char *const list_names[] = {"inner_dims_pos", "inner_tiles", "outer_dims_perm"};

static json_t *list_json(const tp_pack_geometry *pack, tp_pack_list list) {
  size_t count;
  const int64_t *values = tp_pack_get(pack, list, &count);
  return cli_json_sizes(values, count);
}

/* The share of the packed tensor that is padding. A dynamic size is taken to fill its tiles. */
static double padding_share(const tp_pack_geometry *pack) {
  size_t rank, count;
  const int64_t *shape = tp_pack_get(pack, TP_PACK_SHAPE, &rank);
  const int64_t *axes = tp_pack_get(pack, TP_PACK_INNER_DIMS_POS, &count);
  const int64_t *tiles = tp_pack_get(pack, TP_PACK_INNER_TILES, &count);
  double filled = 1;
  for (size_t i = 0; i < count; i++) {
    const int64_t size = shape[axes[i]];
    if (size > 0 && tiles[i] > 0 && size % tiles[i])
      filled *= (double)size / (double)(size - size % tiles[i] + tiles[i]);
  }
  return 1 - filled;
}

json_t *cli_layout_json(const tp_encoding *encoding, const tp_layout *layout) {
  json_t *operands = json_array(), *shapes = json_array(), *packed_shapes = json_array();
  json_t *padding = json_array();
  for (size_t i = 0; i < OPERAND_COUNT; i++) {
    const tp_pack_geometry *pack = tp_layout_pack(layout, i);
    json_t *operand = json_object();
    for (tp_pack_list list = 0; list <= TP_PACK_OUTER_DIMS_PERM; list++)
      json_object_set_new(operand, list_names[list], list_json(pack, list));
    json_array_append_new(operands, operand);
    json_array_append_new(shapes, list_json(pack, TP_PACK_SHAPE));
    json_array_append_new(packed_shapes, list_json(pack, TP_PACK_PACKED_SHAPE));
    json_array_append_new(padding, json_real(padding_share(pack)));
  }
  const int64_t *tile = tp_layout_tile(layout);
  return json_pack("{s:s, s:o, s:b, s:s, s:o, s:o, s:o, s:o}", "encoding",
                   tp_encoding_text(encoding), "tile", tile ? cli_json_sizes(tile, 3) : json_null(),
                   "transposed", tp_layout_is_transposed(layout), "reason",
                   tp_layout_reason(layout), "operands", operands, "shapes", shapes,
                   "packed_shapes", packed_shapes, "padding", padding);
}

static void print_cell(const json_t *sizes, const char *separator, int width) {
  const int used = cli_print_sizes(sizes, separator);
  printf("%*s", used + 2 < width ? width - used : 2, "");
}

static void print_table(const json_t *report) {
  printf("\n%-8s%-14s%-16s%-13s%-17s%-20s%s\n", "", "shape", list_names[0], list_names[1],
         list_names[2], "packed shape", "padding");
  for (size_t i = 0; i < OPERAND_COUNT; i++) {
    const json_t *operand = json_array_get(json_object_get(report, "operands"), i);
    printf("%-8s", operand_names[i]);
    print_cell(json_array_get(json_object_get(report, "shapes"), i), "x", 14);
    print_cell(json_object_get(operand, list_names[0]), ", ", 16);
    print_cell(json_object_get(operand, list_names[1]), ", ", 13);
    print_cell(json_object_get(operand, list_names[2]), ", ", 17);
    print_cell(json_array_get(json_object_get(report, "packed_shapes"), i), "x", 20);
    printf("%.1f%%\n",
           100 * json_real_value(json_array_get(json_object_get(report, "padding"), i)));
  }
}

/* The indices that the picture shows along one axis. */
typedef struct samples {
  size_t axis, count;
  int64_t indices[MAX_SAMPLES];
} samples;

/* The start, the first edge of a tile, and the end with its first padding. */
static samples samples_along(size_t axis, int64_t size, int64_t tile) {
  const int64_t wanted[MAX_SAMPLES] = {0, 1, 2, tile - 1, tile, tile + 1, size - 1, size};
  const int64_t last = size % tile ? size : size - 1;
  samples chosen = {.axis = axis};
  for (size_t i = 0; i < MAX_SAMPLES; i++)
    if (wanted[i] <= last && wanted[i] > (chosen.count ? chosen.indices[chosen.count - 1] : -1))
      chosen.indices[chosen.count++] = wanted[i];
  return chosen;
}

static bool follows_gap(const samples *along, size_t position) {
  return position && along->indices[position] > along->indices[position - 1] + 1;
}

static void print_offset(const tp_pack_geometry *pack, const int64_t *index, int width) {
  size_t rank;
  const int64_t *shape = tp_pack_get(pack, TP_PACK_PACKED_SHAPE, &rank);
  int64_t packed[2 * MAX_TILED_RANK], offset = 0;
  if (!tp_pack_index(pack, index, packed)) {
    printf("%*s", width, "pad");
    return;
  }
  for (size_t i = 0; i < rank; i++) offset = offset * shape[i] + packed[i];
  printf("%*" PRId64, width, offset);
}

static void print_grid(const tp_pack_geometry *pack, const samples *rows, const samples *columns) {
  size_t rank;
  const int64_t *shape = tp_pack_get(pack, TP_PACK_PACKED_SHAPE, &rank);
  int64_t total = 1, index[MAX_TILED_RANK] = {0};
  for (size_t i = 0; i < rank; i++)
    if (__builtin_mul_overflow(total, shape[i], &total)) return;
  const int width = 2 + snprintf(NULL, 0, "%3" PRId64, total);
  printf("%*s |", width, "");
  for (size_t j = 0; j < columns->count; j++)
    printf("%s%*" PRId64, follows_gap(columns, j) ? " .." : "", width, columns->indices[j]);
  for (size_t i = 0; i < rows->count; i++) {
    if (follows_gap(rows, i)) printf("\n%*s |", width, "..");
    printf("\n%*" PRId64 " |", width, index[rows->axis] = rows->indices[i]);
    for (size_t j = 0; j < columns->count; j++) {
      printf("%s", follows_gap(columns, j) ? "   " : "");
      index[columns->axis] = columns->indices[j];
      print_offset(pack, index, width);
    }
  }
  putchar('\n');
}

static void print_picture(tp_context *ctx, const tp_pack_geometry *pack, const char *name) {
  size_t rank, count, order_count;
  const int64_t *given = tp_pack_get(pack, TP_PACK_SHAPE, &rank);
  const int64_t *axes = tp_pack_get(pack, TP_PACK_INNER_DIMS_POS, &count);
  const int64_t *tiles = tp_pack_get(pack, TP_PACK_INNER_TILES, &count);
  const int64_t *order = tp_pack_get(pack, TP_PACK_OUTER_DIMS_PERM, &order_count);
  if (count == 0 || count > 2 || tiles[0] == TP_DYNAMIC || tiles[count - 1] == TP_DYNAMIC) return;
  int64_t shape[MAX_TILED_RANK];
  for (size_t i = 0; i < rank; i++) shape[i] = given[i] == TP_DYNAMIC ? 1 : given[i];
  samples along[2] = {{.axis = (size_t)axes[0], .count = 1}};
  for (size_t i = 0; i < count; i++) {
    if (given[axes[i]] == TP_DYNAMIC) shape[axes[i]] = 2 * tiles[i];
    along[count == 1 || axes[i] > axes[1 - i]] =
        samples_along((size_t)axes[i], shape[axes[i]], tiles[i]);
  }
  tp_pack_geometry *shown;
  if (tp_pack_create(ctx, rank, shape, count, axes, tiles, order_count ? order : NULL, &shown) !=
      TP_OK)
    return;
  printf("\n%s: the offset of each element, at shape ", name);
  for (size_t i = 0; i < rank; i++) printf("%s%" PRId64, i ? "x" : "", shape[i]);
  puts(rank > count ? ", in the first batch" : "");
  print_grid(shown, &along[0], &along[1]);
  tp_pack_destroy(shown);
}

void cli_print_layout(tp_context *ctx, const tp_layout *layout, const json_t *report) {
  if (!tp_layout_tile(layout)) {
    printf("no tile, so the encoding is dropped: %s\n", tp_layout_reason(layout));
    return;
  }
  printf("tile M0 x N0 x K0 = ");
  cli_print_sizes(json_object_get(report, "tile"), " x ");
  printf(", from %s\n", tp_layout_reason(layout));
  if (tp_layout_is_transposed(layout)) puts("the result is transposed, and mmt4d takes (RHS, LHS)");
  print_table(report);
  for (size_t i = 0; i < OPERAND_COUNT; i++)
    print_picture(ctx, tp_layout_pack(layout, i), operand_names[i]);
}
