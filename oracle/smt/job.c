/* Running Z3 so that the clock always holds. Z3 does not notice an interrupt everywhere, so the
 * caller waits for it instead of running it, and can walk away. */
#include "smt/session.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum { TICK_NANOSECONDS = 10000000, SECOND = 1000000000, GRACE_TICKS = 10, STACK_SIZE = 64 << 20 };

static bool has_failed(tp_smt_job *job) {
  if (job->error == Z3_OK) job->error = Z3_get_error_code(job->z3);
  return job->error != Z3_OK;
}

static void run_solver(tp_smt_job *job) {
  Z3_solver_push(job->z3, job->solver);
  if (has_failed(job)) return;
  Z3_solver_assert(job->z3, job->solver, job->formula);
  if (has_failed(job)) return;
  const Z3_lbool answer = Z3_solver_check(job->z3, job->solver);
  if (has_failed(job)) return;
  if (answer == Z3_L_TRUE) {
    Z3_model model = Z3_solver_get_model(job->z3, job->solver);
    if (has_failed(job)) return;
    Z3_model_inc_ref(job->z3, job->model = model);
  }
  Z3_solver_pop(job->z3, job->solver, 1);
  if (!has_failed(job)) job->answer = answer;
}

void tp_smt_job_run(tp_smt_job *job) {
  job->answer = Z3_L_UNDEF;
  if (job->solver) {
    run_solver(job);
    return;
  }
  Z3_apply_result applied = Z3_tactic_apply(job->z3, job->tactic, job->goal);
  if (!has_failed(job)) Z3_apply_result_inc_ref(job->z3, job->applied = applied);
}

/* From malloc(), since it may outlive the tp_context. */
typedef struct {
  tp_smt_job job;
  Z3_solver solvers[2];
  pthread_mutex_t lock;
  pthread_cond_t finished;
  bool is_done, is_abandoned;
} watched_job;

static void free_watched(watched_job *watched) {
  pthread_cond_destroy(&watched->finished);
  pthread_mutex_destroy(&watched->lock);
  free(watched);
}

/* An interrupted context stays so, and is of no more use. */
static void delete_context(watched_job *watched) {
  const tp_smt_job *job = &watched->job;
  if (job->model) Z3_model_dec_ref(job->z3, job->model);
  if (job->applied) Z3_apply_result_dec_ref(job->z3, job->applied);
  if (job->tactic) Z3_tactic_dec_ref(job->z3, job->tactic);
  if (job->goal) Z3_goal_dec_ref(job->z3, job->goal);
  for (size_t i = 0; i < TP_COUNT(watched->solvers); i++)
    if (watched->solvers[i]) Z3_solver_dec_ref(job->z3, watched->solvers[i]);
  Z3_del_context(job->z3);
  free_watched(watched);
}

static void *work(void *argument) {
  watched_job *watched = argument;
  tp_smt_job_run(&watched->job);
  pthread_mutex_lock(&watched->lock);
  watched->is_done = true;
  const bool is_abandoned = watched->is_abandoned;
  pthread_cond_signal(&watched->finished);
  pthread_mutex_unlock(&watched->lock);
  if (is_abandoned) delete_context(watched);
  return NULL;
}

static bool start(watched_job *watched, pthread_t *out_thread) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes)) return false;
  const bool has_started = !pthread_attr_setstacksize(&attributes, STACK_SIZE) &&
                           !pthread_create(out_thread, &attributes, work, watched);
  pthread_attr_destroy(&attributes);
  return has_started;
}

static void wait_a_tick(watched_job *watched) {
  struct timespec tick;
  clock_gettime(CLOCK_REALTIME, &tick);
  tick.tv_sec += (tick.tv_nsec + TICK_NANOSECONDS) / SECOND;
  tick.tv_nsec = (tick.tv_nsec + TICK_NANOSECONDS) % SECOND;
  pthread_cond_timedwait(&watched->finished, &watched->lock, &tick);
}

void tp_smt_job_run_watched(tp_session *s, tp_smt_job *job) {
  pthread_t thread;
  watched_job *watched = malloc(sizeof *watched);
  if (watched)
    *watched = (watched_job){.job = *job,
                             .solvers = {s->solvers[0], s->solvers[1]},
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .finished = PTHREAD_COND_INITIALIZER};
  if (!watched || !start(watched, &thread)) {
    free(watched);
    job->error = Z3_MEMOUT_FAIL;
    return;
  }

  pthread_mutex_lock(&watched->lock);
  while (!watched->is_done && !tp_must_stop(s->core)) wait_a_tick(watched);
  const bool is_late = !watched->is_done;
  /* An interrupt that comes before Z3 listens is lost, so it is repeated. */
  for (int tick = 0; tick < GRACE_TICKS && !watched->is_done; tick++) {
    Z3_interrupt(job->z3);
    wait_a_tick(watched);
  }
  const bool is_abandoned = watched->is_abandoned = !watched->is_done;
  pthread_mutex_unlock(&watched->lock);

  if (is_abandoned)
    pthread_detach(thread);
  else
    pthread_join(thread, NULL);
  if (!is_late) {
    *job = watched->job;
    free_watched(watched);
    return;
  }
  if (!is_abandoned) delete_context(watched);
  s->z3 = NULL;
  tp_check_deadline(s->core);
  tp_raise(s->core->ctx, TP_TIMED_OUT, s->core->loc, "time ran out");
}
