#include "smt/watchdog.h"

#include "base/clock.h"

#include <math.h>
#include <time.h>

enum { TICK_NANOSECONDS = 20000000, SECOND = 1000000000 };

/* An interrupt that comes before Z3 listens is lost, so it is repeated at every tick. */
static void *watch(void *argument) {
  tp_watchdog *watchdog = argument;
  pthread_mutex_lock(&watchdog->lock);
  while (!watchdog->must_stop) {
    struct timespec tick;
    clock_gettime(CLOCK_REALTIME, &tick);
    tick.tv_sec += (tick.tv_nsec + TICK_NANOSECONDS) / SECOND;
    tick.tv_nsec = (tick.tv_nsec + TICK_NANOSECONDS) % SECOND;
    pthread_cond_timedwait(&watchdog->wake, &watchdog->lock, &tick);
    if (tp_now() <= watchdog->limit) continue;
    if (watchdog->solver)
      Z3_solver_interrupt(watchdog->z3, watchdog->solver);
    else
      Z3_interrupt(watchdog->z3);
  }
  pthread_mutex_unlock(&watchdog->lock);
  return NULL;
}

bool tp_watchdog_start(tp_watchdog *watchdog, Z3_context z3) {
  *watchdog = (tp_watchdog){.lock = PTHREAD_MUTEX_INITIALIZER,
                            .wake = PTHREAD_COND_INITIALIZER,
                            .z3 = z3,
                            .limit = INFINITY};
  const bool has_started = pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0;
  watchdog->is_running = has_started;
  return has_started;
}

void tp_watchdog_stop(tp_watchdog *watchdog) {
  if (!watchdog->is_running) return;
  pthread_mutex_lock(&watchdog->lock);
  watchdog->must_stop = true;
  pthread_cond_signal(&watchdog->wake);
  pthread_mutex_unlock(&watchdog->lock);
  pthread_join(watchdog->thread, NULL);
  pthread_cond_destroy(&watchdog->wake);
  pthread_mutex_destroy(&watchdog->lock);
  watchdog->is_running = false;
}

void tp_watchdog_set(tp_watchdog *watchdog, Z3_solver solver, double limit) {
  pthread_mutex_lock(&watchdog->lock);
  watchdog->solver = solver;
  watchdog->limit = limit;
  pthread_mutex_unlock(&watchdog->lock);
}
