#ifndef TP_BASE_CLOCK_H
#define TP_BASE_CLOCK_H

/* Seconds on a clock that never goes back. */
double tp_now(void);

#endif
