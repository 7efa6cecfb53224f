/* Reports as one page that needs no other file and no script. */
#ifndef TP_VERIFY_HTML_H
#define TP_VERIFY_HTML_H

#include "verify/job.h"

/* Appends a section for one function. `report` may be NULL. */
void tp_html_add(tp_text *sections, const tp_result *result, const tp_report *report);
const char *tp_html_page(tp_arena *arena, const char *before, const char *after,
                         const tp_text *sections);

#endif
