/* users.h: the thread that answers site_submitter() from the directory. */
#ifndef NODESPEC_USERS_H
#define NODESPEC_USERS_H

/* Is started once, and never ends. */
void *site_look_up_users(void *unused);

#endif
