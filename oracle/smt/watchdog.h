/* A thread that interrupts Z3 when a call takes too long. Z3 has a timer of its own, but that of
 * 4.8.12 can deadlock on a busy machine. */
#ifndef TP_SMT_WATCHDOG_H
#define TP_SMT_WATCHDOG_H

#include <pthread.h>
#include <stdbool.h>
#include <z3.h>

/* Start from {0}. It must not move while it runs. */
typedef struct tp_watchdog {
  bool is_running, must_stop;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t wake;
  Z3_context z3;
  Z3_solver solver; /* NULL while a tactic runs. */
  double limit;
} tp_watchdog;

/* False if there is no room for a thread. */
bool tp_watchdog_start(tp_watchdog *watchdog, Z3_context z3);
void tp_watchdog_stop(tp_watchdog *watchdog);

/* Interrupts `solver`, or the whole context if that is NULL, once tp_now() passes `limit`. */
void tp_watchdog_set(tp_watchdog *watchdog, Z3_solver solver, double limit);

#endif
