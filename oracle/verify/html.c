/* A function's graph is drawn as a history is: one row for each tensor, in the order of execution.
 * A tensor keeps a lane until its last reader, and its edges run down that lane. */
#include "verify/html.h"

enum { ROW = 22, LANE = 14, MARGIN = 12, MAX_LANES = 40, OVERVIEW_WIDTH = 1000 };

static const char STYLE[] =
    ":root{color-scheme:light "
    "dark;--proved:#2a9d55;--agrees:#3b82d9;--differs:#e0342b;--open:#d99a00}"
    "body{font:15px/1.45 system-ui,sans-serif;margin:0 auto;padding:1rem 1.5rem;max-width:80rem}"
    "h1{font-size:1.2rem;overflow-wrap:anywhere}h2{font-size:1.1rem;margin-top:2rem}"
    "pre{background:#8881;padding:.8rem;border-radius:6px;white-space:pre-wrap;overflow-wrap:"
    "anywhere;font-size:13px}"
    ".proved{--c:var(--proved)}.agrees,.tested{--c:var(--agrees)}.differs,.refuted{--c:var(--"
    "differs)}"
    ".open,.undecided,.unsupported,.bad-input{--c:var(--open)}"
    "h2 b{background:var(--c);color:#fff;padding:.1rem .5rem;border-radius:4px}"
    ".legend span{margin-right:1.2rem;white-space:nowrap}.legend span:before{content:'\\25CF  "
    "';color:var(--c)}"
    ".overview{position:sticky;top:0;z-index:1;display:block;width:100%;height:28px;background:"
    "Canvas}"
    "rect,circle{fill:var(--c)}path{fill:none;stroke:#888;stroke-width:1.2}"
    ".graph{display:flex;margin-top:.6rem;overflow-x:auto}.graph svg{flex:none}"
    ".rows{flex:1;font:13px/22px ui-monospace,monospace}"
    ".rows div{height:22px;white-space:pre;padding-left:.4rem;scroll-margin:40vh}"
    ".rows b{color:var(--c)}.rows i{opacity:.65;font-style:normal}"
    ".rows .differs,.rows .open{background:color-mix(in srgb,var(--c) 18%,transparent)}"
    ".rows :target{outline:2px solid var(--c);outline-offset:-2px}";

static const struct {
  const char *name, *meaning;
} statuses[] = {
    [TP_STATUS_OPEN] = {"open", "open"},
    [TP_STATUS_PROVED] = {"proved", "proved, given the tensors before it"},
    [TP_STATUS_AGREES] = {"agrees", "not proved, but the same on the inputs tried"},
    [TP_STATUS_DIFFERS] = {"differs", "differs first"},
};

typedef struct {
  tp_text *out;
  const tp_report *report;
  size_t count, section; /* The latter makes the names of anchors unique. */
} drawing;

static const tp_outline_entry *entry_at(const drawing *d, size_t position) {
  return tp_report_outline(d->report, position);
}

static void append_legend(const drawing *d) {
  size_t counts[TP_COUNT(statuses)] = {0}, firsts[TP_COUNT(statuses)] = {0};
  for (size_t i = d->count; i-- > 0;)
    counts[entry_at(d, i)->status]++, firsts[entry_at(d, i)->status] = i;
  tp_append(d->out, "<p class=legend>");
  for (size_t i = 0; i < TP_COUNT(statuses); i++)
    if (counts[i])
      tp_append(d->out, "<span class=%s><a href=#t%zu-%zu>%zu %s</a></span>", statuses[i].name,
                d->section, firsts[i], counts[i], statuses[i].meaning);
  tp_append(d->out, "</p>\n");
}

/* One bar for each run of one status. Those that need attention are drawn last, and wide enough. */
static void append_overview(const drawing *d) {
  const double scale = (double)OVERVIEW_WIDTH / (double)d->count;
  static const tp_tensor_status order[] = {TP_STATUS_PROVED, TP_STATUS_AGREES, TP_STATUS_OPEN,
                                           TP_STATUS_DIFFERS};
  tp_append(d->out,
            "<svg class=overview viewBox='0 0 %d 28' preserveAspectRatio=none role=img "
            "aria-label='All tensors in order'>",
            OVERVIEW_WIDTH);
  for (size_t pass = 0; pass < TP_COUNT(order); pass++) {
    for (size_t first = 0, end; first < d->count; first = end) {
      const tp_outline_entry *entry = entry_at(d, first);
      for (end = first; end < d->count && entry_at(d, end)->status == entry->status;) end++;
      if (entry->status != order[pass]) continue;
      const int width =
          (int)((double)(end - first) * scale) + (entry->status == TP_STATUS_DIFFERS ? 5 : 1);
      const int left = (int)((double)first * scale);
      tp_append(d->out,
                "<a href=#t%zu-%zu><rect class=%s x=%d y=4 width=%d height=20><title>%s from line "
                "%zu</title></rect></a>",
                d->section, first, statuses[entry->status].name,
                left + width > OVERVIEW_WIDTH ? OVERVIEW_WIDTH - width : left, width,
                statuses[entry->status].name, entry->line);
    }
  }
  tp_append(d->out, "</svg>\n");
}

/* Each takes the first lane that is free. Returns how many lanes there are. */
static size_t assign_lanes(const drawing *d, size_t *lanes) {
  size_t *last_uses = TP_NEW_ARRAY(d->out->arena, size_t, d->count);
  size_t taken_until[MAX_LANES] = {0}, lane_count = 1;
  for (size_t i = 0; i < d->count; i++)
    for (size_t k = 0; k < entry_at(d, i)->source_count; k++)
      last_uses[entry_at(d, i)->sources[k]] = i;
  for (size_t i = 0; i < d->count; i++) {
    while (lanes[i] < MAX_LANES - 1 && taken_until[lanes[i]] > i) lanes[i]++;
    taken_until[lanes[i]] = last_uses[i];
    if (lanes[i] >= lane_count) lane_count = lanes[i] + 1;
  }
  return lane_count;
}

static void append_graph(const drawing *d) {
  size_t *lanes = TP_NEW_ARRAY(d->out->arena, size_t, d->count);
  const size_t lane_count = assign_lanes(d, lanes);
  tp_append(d->out, "<svg width=%zu height=%zu aria-hidden=true><path d='",
            MARGIN + lane_count * LANE, d->count * ROW);
  for (size_t i = 0; i < d->count; i++) {
    for (size_t k = 0; k < entry_at(d, i)->source_count; k++) {
      const size_t source = entry_at(d, i)->sources[k], x = MARGIN + lanes[source] * LANE,
                   y = i * ROW + ROW / 2;
      tp_append(d->out, "M%zu %zuV%zuQ%zu %zu %zu %zu", x, source * ROW + ROW / 2, y - ROW / 2, x,
                y, MARGIN + lanes[i] * LANE, y);
    }
  }
  tp_append(d->out, "'/>\n");
  for (size_t i = 0; i < d->count; i++)
    tp_append(d->out, "<circle class=%s cx=%zu cy=%zu r=5 />",
              statuses[entry_at(d, i)->status].name, MARGIN + lanes[i] * LANE, i * ROW + ROW / 2);
  tp_append(d->out, "</svg>\n");
}

static void append_rows(const drawing *d) {
  tp_arena *arena = d->out->arena;
  tp_append(d->out, "<div class=rows>\n");
  for (size_t i = 0; i < d->count; i++) {
    const tp_outline_entry *entry = entry_at(d, i);
    const char *status = statuses[entry->status].name;
    const char *line = entry->line ? tp_format(arena, "line %zu", entry->line) : "";
    tp_append(d->out, "<div id=t%zu-%zu class=%s><b>%-8s</b>%-11s%s %s <i>%s  %s</i></div>\n",
              d->section, i, status, status, line, tp_markup(arena, entry->name),
              tp_markup(arena, entry->op), tp_markup(arena, entry->type),
              tp_markup(arena, entry->frontend_location));
  }
  tp_append(d->out, "</div>");
}

void tp_html_add(tp_text *sections, const tp_result *result, const tp_report *report) {
  const char *verdict = tp_verdict_name(result->verdict);
  drawing d = {sections, report, 0, sections->length};
  tp_append(sections, "<section>\n<h2><b class=%s>%s</b> @%s</h2>\n<pre>%s</pre>\n", verdict,
            verdict, tp_markup(sections->arena, result->name),
            tp_markup(sections->arena, result->text));
  while (report && entry_at(&d, d.count)) d.count++;
  if (d.count) {
    append_legend(&d);
    append_overview(&d);
    tp_append(sections, "<div class=graph>");
    append_graph(&d);
    append_rows(&d);
    tp_append(sections, "</div>\n");
  }
  tp_append(sections, "</section>\n");
}

const char *tp_html_page(tp_arena *arena, const char *before, const char *after,
                         const tp_text *sections) {
  const char *title = tp_markup(arena, tp_format(arena, "%s against %s", after, before));
  return tp_format(arena,
                   "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                   "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
                   "<title>tileproof: %s</title>\n<style>%s</style>\n<h1>%s</h1>\n%s</html>\n",
                   title, STYLE, title, tp_text_string(sections));
}
