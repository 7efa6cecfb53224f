/* Edits of MLIR text. Each leaves fewer ops, fewer arguments or a smaller number. */
#include "reducer/outline.h"
#include "reducer/search.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  tp_arena *arena;
  const char *text;
  const outline *ops;
  const outline_op *op;
  int variant;
} edit_site;

static const outline_op *function_of(const outline *ops, const outline_op *op) {
  while (op && !tp_outline_op_is(op, "func.func"))
    op = op->parent == OUTLINE_TOP ? NULL : &ops->items[op->parent];
  return op;
}

static span arguments_of(const outline_op *function) {
  const char *end = function->text.end, *open = tp_skip_brackets_to(function->name, end, "(");
  return open < end ? (span){open + 1, tp_skip_brackets_to(open + 1, end, ")")} : (span){end, end};
}

static bool is_used(const char *text, const outline_op *op) {
  if (*op->result.start == '%')
    return tp_span_find_name((span){op->text.end, op->scope_end}, op->result);
  return tp_span_find_name((span){text, op->text.start}, op->result) ||
         tp_span_find_name((span){op->text.end, op->scope_end}, op->result);
}

static bool is_terminator(const outline_op *op) {
  const span name = tp_span_of_name(op->name);
  return tp_outline_op_is(op, "return") || tp_outline_op_is(op, "func.return") ||
         (tp_span_length(name) > 6 && strncmp(name.end - 6, ".yield", 6) == 0);
}

/* Removes the op, and with each higher variant twice as many of those that follow it. */
static const char *remove_ops(const edit_site *site) {
  const size_t count = (size_t)1 << site->variant;
  const outline_op *last = site->op, *end = site->ops->items + site->ops->count;
  size_t taken = 0;
  if (count > 1 && !tp_outline_op_is(last, "func.func") && !tp_outline_op_is(last, "module"))
    return NULL;
  for (const outline_op *op = last; op < end && taken < count; op++) {
    if (op->parent != site->op->parent || (taken && tp_span_length(op->result))) continue;
    last = op;
    taken++;
  }
  if (taken <= count / 2 || is_terminator(last) ||
      (tp_span_length(site->op->result) && is_used(site->text, site->op)))
    return NULL;
  tp_text aliases = {.arena = site->arena};
  for (const outline_op *op = site->op + 1; op < last; op++)
    if (op->parent == last->parent && tp_span_length(op->result))
      tp_append(&aliases, "%.*s", tp_span_length(op->text), op->text.start);
  return tp_splice(site->arena, site->text, (span){site->op->text.start, last->text.end},
                   tp_text_string(&aliases));
}

/* Without it the last element would win, which depends on an order that a compiler may change. */
static bool combines_reduction(const edit_site *site) {
  const outline_op *op = site->op, *end = site->ops->items + site->ops->count;
  if (op->parent == OUTLINE_TOP || op + 1 == end || !is_terminator(op + 1)) return false;
  const outline_op *parent = &site->ops->items[op->parent];
  const char *mark = strstr(parent->name, "\"reduction\"");
  return tp_outline_op_is(parent, "linalg.reduce") ||
         (tp_outline_op_is(parent, "linalg.generic") && mark && mark < op->text.start);
}

/* Uses the op's operand number `variant` in place of its result. */
static const char *bypass(const edit_site *site) {
  const outline_op *op = site->op;
  const char *operand = op->name;
  for (int i = 0; operand && i <= site->variant; i++)
    operand = memchr(operand + 1, '%', (size_t)(op->text.end - operand - 1));
  if (!operand || !tp_span_length(tp_outline_result_type(op)) || combines_reduction(site))
    return NULL;
  const span name = tp_span_of_name(operand);
  tp_text text = {.arena = site->arena};
  tp_append(&text, "%.*s", (int)(op->text.start - site->text), site->text);
  const char *rest = op->text.end;
  for (const char *use; (use = tp_span_find_name((span){rest, op->scope_end}, op->result));
       rest = use + tp_span_length(op->result))
    tp_append(&text, "%.*s%.*s", (int)(use - rest), rest, tp_span_length(name), name.start);
  tp_append(&text, "%s", rest);
  return text.chars;
}

static const char *make_argument(const edit_site *site) {
  const outline_op *op = site->op, *function = function_of(site->ops, op);
  const span type = tp_outline_result_type(op);
  /* A size or a constant made free would need a precondition that the op gave for nothing. */
  if (!function || op->parent != (size_t)(function - site->ops->items) || !tp_span_length(type) ||
      strncmp(type.start, "index", 5) == 0 || tp_outline_op_is(op, "tensor.empty"))
    return NULL;
  const span arguments = arguments_of(function);
  if (arguments.end > op->text.start) return NULL;
  return tp_format(site->arena, "%.*s%s%.*s: %.*s%.*s%s", (int)(arguments.end - site->text),
                   site->text, tp_span_length(arguments) ? ", " : "", tp_span_length(op->result),
                   op->result.start, tp_span_length(type), type.start,
                   (int)(op->text.start - arguments.end), arguments.end, op->text.end);
}

static const char *return_early(const edit_site *site) {
  const outline_op *op = site->op, *function = function_of(site->ops, op);
  const span type = tp_outline_result_type(op);
  if (!function || op->parent != (size_t)(function - site->ops->items) || !tp_span_length(type))
    return NULL;
  const outline_op *last = op;
  for (const outline_op *later = op; later < site->ops->items + site->ops->count; later++)
    if (later->parent == op->parent) last = later;
  const char *signature_end = arguments_of(function).end;
  if (signature_end > op->text.start) return NULL;
  const char *body = tp_skip_brackets_to(signature_end + 1, op->text.start, "{");
  const char *edited = tp_format(
      site->arena, "%.*s) -> %.*s %.*s%*sreturn %.*s : %.*s\n%s", (int)(signature_end - site->text),
      site->text, tp_span_length(type), type.start, (int)(op->text.end - body), body,
      (int)(op->result.start - op->text.start), "", tp_span_length(op->result), op->result.start,
      tp_span_length(type), type.start, last->text.end);
  return strlen(edited) < strlen(site->text) ? edited : NULL;
}

/* Item `position` of the list after `opening`, with one comma; empty unless there are others. */
static span list_item(span within, const char *opening, const char *stops, int position) {
  const char *start = strstr(within.start, opening);
  if (!start || start >= within.end) return (span){0};
  start += strlen(opening);
  for (int i = 0;; i++) {
    const char *end = tp_skip_brackets_to(start, within.end, stops);
    if (i == position && *end == ',')
      return (span){start, end + 1 + (i ? 0 : strspn(end + 1, " "))};
    if (i == position && i) return (span){start - 1, end - (end[-1] == ' ')};
    if (*end != ',') return (span){0};
    start = end + 1;
  }
}

/* Drops input number `variant` of a linalg.generic whose body ignores it. */
static const char *drop_input(const edit_site *site) {
  const span text = site->op->text;
  const char *inputs =
      tp_outline_op_is(site->op, "linalg.generic") ? strstr(text.start, "ins(") : NULL;
  if (!inputs) return NULL;
  const span parts[] = {list_item(text, "indexing_maps = [", ",]", site->variant),
                        list_item(text, "ins(", ",:", site->variant),
                        list_item((span){inputs, text.end}, ": ", ",)", site->variant),
                        list_item(text, "^bb0(", ",)", site->variant)};
  const char *rest = site->text;
  tp_text edited = {.arena = site->arena};
  for (size_t i = 0; i < TP_COUNT(parts); rest = parts[i++].end) {
    if (!parts[i].start || parts[i].start < rest) return NULL;
    tp_append(&edited, "%.*s", (int)(parts[i].start - rest), rest);
  }
  const char *name = parts[3].start + strspn(parts[3].start, ", \r\n");
  if (tp_span_find_name((span){rest, text.end}, tp_span_of_name(name))) return NULL;
  tp_append(&edited, "%s", rest);
  return edited.chars;
}

/* The next whole number that is a size or an entry of a list, or `end`. */
static const char *next_number(const char *at, const char *end) {
  for (; at < end; at++) {
    if (!isdigit((unsigned char)*at)) continue;
    const char *after = at + strspn(at, "0123456789");
    const bool is_size = at[-1] == 'x' && (isdigit((unsigned char)at[-2]) || at[-2] == '?');
    if ((is_size || strchr("<[ ", at[-1])) && *after && strchr("x,] ", *after)) return at;
    at = after - 1;
  }
  return end;
}

enum { SIZES_TRIED = 8, WAYS_TO_SHRINK = 4 };

/* Lowers one of the function's sizes, wherever that number appears. */
static const char *shrink_size(const edit_site *site) {
  if (!tp_outline_op_is(site->op, "func.func")) return NULL;
  const char *start = site->op->name, *end = site->op->text.end;
  long size = INT32_MAX;
  for (int rank = 0; rank <= site->variant / WAYS_TO_SHRINK; rank++) {
    const long above = size;
    size = 0;
    for (char *at = (char *)start; (at = (char *)next_number(at, end)) < end;) {
      const long number = strtol(at, &at, 10);
      if (*at == 'x' && number < above && number > size) size = number;
    }
  }
  const long choices[WAYS_TO_SHRINK] = {2, 3, size / 2, size > 8 ? 0 : size - 1};
  const long smaller = choices[site->variant % WAYS_TO_SHRINK];
  if (smaller < 2 || smaller >= size) return NULL;

  tp_text text = {.arena = site->arena};
  const char *rest = site->text;
  for (char *at = (char *)start; (at = (char *)next_number(at, end)) < end;) {
    const char *number = at;
    if (strtol(at, &at, 10) != size) continue;
    tp_append(&text, "%.*s%ld", (int)(number - rest), rest, smaller);
    rest = at;
  }
  tp_append(&text, "%s", rest);
  return text.chars;
}

static const char *drop_unused_arguments(tp_arena *arena, const char *text,
                                         const outline_op *function) {
  const span arguments = arguments_of(function);
  tp_text kept = {.arena = arena};
  bool has_dropped = false;
  for (const char *at = arguments.start; at < arguments.end; at++) {
    at += strspn(at, " \r\n");
    const char *end = tp_skip_brackets_to(at, arguments.end, ",");
    if (*at != '%' || tp_span_find_name((span){end, function->text.end}, tp_span_of_name(at)))
      tp_append(&kept, "%s%.*s", kept.length ? ", " : "", (int)(end - at), at);
    else
      has_dropped = true;
    at = end;
  }
  return has_dropped ? tp_splice(arena, text, arguments, tp_text_string(&kept)) : NULL;
}

static const char *drop_arguments(const edit_site *site) {
  return tp_outline_op_is(site->op, "func.func")
             ? drop_unused_arguments(site->arena, site->text, site->op)
             : NULL;
}

/* Removes the ops and aliases that nothing uses. A transform op acts whether it is used or not. */
static const char *remove_dead_ops(tp_arena *arena, const char *original) {
  char *text = tp_strdup(arena, original);
  const outline ops = tp_outline_read(arena, text);
  enum { GONE = '\x01' };
  for (size_t i = ops.count; i-- > 0;) {
    const outline_op *op = &ops.items[i];
    if (tp_span_length(op->result) && strncmp(op->name, "transform.", 10) != 0 &&
        !is_used(text, op))
      memset(text + (op->text.start - text), GONE, (size_t)tp_span_length(op->text));
  }
  size_t length = 0;
  for (const char *at = text; *at; at++)
    if (*at != GONE) text[length++] = *at;
  text[length] = '\0';
  return text;
}

/* Keeps one line between the chunks of a split file. */
static const char *remove_comments(tp_arena *arena, const char *line) {
  tp_text text = {.arena = arena};
  bool is_split_due = false;
  for (size_t length; *line; line += length + !!line[length]) {
    length = strcspn(line, "\n");
    const char *first = line + strspn(line, " \t\r");
    is_split_due |= text.length && strncmp(first, "// -----", 8) == 0;
    if (first == line + length || strncmp(first, "//", 2) == 0) continue;
    tp_append(&text, "%s%.*s\n", is_split_due ? "// -----\n" : "", (int)strcspn(line, "\r\n"),
              line);
    is_split_due = false;
  }
  return tp_text_string(&text);
}

static const struct {
  const char *(*apply)(const edit_site *site);
  int first_variant, variant_count;
} edit_kinds[] = {
    {remove_ops, 9, 1},
    {remove_ops, 6, 1},
    {remove_ops, 4, 1},
    {remove_ops, 2, 1},
    {remove_ops, 0, 1},
    {return_early, 0, 1},
    {make_argument, 0, 1},
    {bypass, 0, 3},
    {drop_input, 0, 3},
    {drop_arguments, 0, 1},
    {shrink_size, 0, SIZES_TRIED *WAYS_TO_SHRINK},
};

typedef struct {
  tp_arena arena; /* Of the current case. */
  gen_case current;
  outline program, schedule;
} text_search;

enum { WHOLE_TEXT_EDITS = 2 };

static size_t count_edits(void *user) {
  const text_search *search = user;
  size_t count = WHOLE_TEXT_EDITS + search->schedule.count;
  for (size_t i = 0; i < TP_COUNT(edit_kinds); i++)
    count += (size_t)edit_kinds[i].variant_count * search->program.count;
  return count;
}

static const char *edit_program(const text_search *search, tp_arena *arena, size_t edit) {
  const char *text = search->current.program;
  if (edit == 0) return remove_comments(arena, text);
  if (edit == 1) return remove_dead_ops(arena, text);
  edit -= WHOLE_TEXT_EDITS;
  for (size_t i = 0; i < TP_COUNT(edit_kinds); i++) {
    const size_t variants = (size_t)edit_kinds[i].variant_count;
    if (edit >= variants * search->program.count) {
      edit -= variants * search->program.count;
      continue;
    }
    const edit_site site = {arena, text, &search->program, &search->program.items[edit / variants],
                            edit_kinds[i].first_variant + (int)(edit % variants)};
    const char *edited = edit_kinds[i].apply(&site);
    const bool leaves_dead_ops =
        edit_kinds[i].apply == return_early || edit_kinds[i].apply == make_argument;
    return edited && leaves_dead_ops ? remove_dead_ops(arena, edited) : edited;
  }
  return NULL;
}

static gen_case make_edit(void *user, tp_arena *arena, size_t edit) {
  const text_search *search = user;
  gen_case edited = search->current;
  const size_t program_edits = count_edits(user) - search->schedule.count;
  if (edit < program_edits) {
    edited.program = edit_program(search, arena, edit);
  } else {
    const outline_op *op = &search->schedule.items[count_edits(user) - 1 - edit];
    edited.schedule = remove_ops(&(edit_site){arena, edited.schedule, &search->schedule, op, 0});
    if (!edited.schedule) return (gen_case){0};
  }
  if (edited.program && tp_reducer_hash(edited) == tp_reducer_hash(search->current))
    edited.program = NULL;
  return edited;
}

static gen_case copy_case(tp_arena *arena, gen_case original) {
  return (gen_case){tp_strdup(arena, original.program),
                    original.schedule ? tp_strdup(arena, original.schedule) : NULL};
}

static void keep_edit(void *user, size_t edit, gen_case edited) {
  (void)edit;
  text_search *search = user;
  tp_arena previous = search->arena;
  search->arena = (tp_arena){.ctx = previous.ctx};
  search->current = copy_case(&search->arena, edited);
  search->program = tp_outline_read(&search->arena, search->current.program);
  search->schedule =
      tp_outline_read(&search->arena, edited.schedule ? search->current.schedule : "");
  tp_arena_release(&previous);
}

gen_case tp_reduce_text(tp_arena *arena, gen_case failing, const reducer_test *test) {
  text_search search = {.arena = {.ctx = arena->ctx}};
  keep_edit(&search, 0, failing);
  tp_reducer_search(arena, &(reducer_edits){&search, count_edits, make_edit, keep_edit}, test);
  const gen_case reduced = copy_case(arena, search.current);
  tp_arena_release(&search.arena);
  return reduced;
}
