/* site_script.h: prologues and epilogues, called as Torque calls them. */
#ifndef NODESPEC_SITE_SCRIPT_H
#define NODESPEC_SITE_SCRIPT_H

#include "lib/start/brief.h"

/* Each runs as whoever calls: root for the first and last, and the job's user for the others. On a
 * node but the first, the site's have names that end in ".parallel". */
enum site_script {
    SITE_PROLOGUE,
    SITE_USER_PROLOGUE,
    OWN_PROLOGUE,
    SITE_PRECANCEL,
    OWN_EPILOGUE,
    SITE_USER_EPILOGUE,
    SITE_EPILOGUE,
};

/* What a prologue's end means for the job. The numbers are those that scripts exit with. */
enum script_result { SCRIPT_PASSED, SCRIPT_ABORTS, SCRIPT_RETRIES };

/* Whether the job or the site has that script. */
bool site_script_exists(const struct brief *brief, enum site_script script);
/* Runs it with this process's output and errors. One that does not exist has passed. Fills err
 * unless it passed. */
enum script_result site_script_run(const struct brief *brief, enum site_script script,
                                   struct errmsg *err);

#endif
