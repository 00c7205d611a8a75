/* threads.h: the threads behind site.h. Each is started once and never ends. */
#ifndef NODESPEC_THREADS_H
#define NODESPEC_THREADS_H

/* Answers site_submitter() from the directory. */
void *site_look_up_users(void *unused);

/* Releases jobs that were held for a queue that is now started: at first, and when asked. */
void *site_resume_jobs(void *unused);
void site_ask_to_resume(void);

#endif
