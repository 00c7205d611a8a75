/* client.h: runs sbatch or salloc until the job_submit plugin has what it needs. */
#ifndef NODESPEC_CLIENT_H
#define NODESPEC_CLIENT_H

#include "commands/common/child.h"
#include "lib/formats/exchange.h"
#include "lib/util/words.h"

#include <stdio.h>
#include <sys/types.h>

#define CLIENT_NO_PLUGIN                                                                           \
    "the job_submit plugin is not loaded; ask an admin to put nodespec last in JobSubmitPlugins"

struct client {
    const char *program;
    struct words options;     /* of the first component */
    struct words operands;    /* after the last */
    struct words environment; /* of the program itself */
    const char *group;        /* to run it as; NULL for the user's present one */
    int input;                /* its standard input, rewound before each try */
    bool keeps_output;        /* its standard output is ours, not part of what we read */
    unsigned retry_seconds;   /* for how long to try a controller that cannot be reached */
    /* Sees each line that is not the plugin's answer, and says what becomes of it. */
    enum line_use {
        LINE_KEEP,
        LINE_DROP,
        LINE_LAST
    } (*on_line)(struct client *client, const char *line);

    /* Of the last try: */
    struct answer answer;
    bool answered;
    uint32_t
        found_job;     /* the job's number, if the reply was lost and the job was found after all */
    struct words said; /* the lines that were kept */
    FILE *stream;
    pid_t pid;
    int status;
};

/* Returns once the program has succeeded, or its job was found, or on_line has said LINE_LAST, or
 * with wants_paths once the answer is in. Anything else ends the command, with the reason. */
void client_negotiate(struct client *client, struct question *question);
/* After LINE_LAST: reads on to the end, and waits for the program. */
void client_finish(struct client *client);
bool client_has_said(const struct client *client, const char *text);
/* Prints the policy's notices, and the lines that were kept. */
void client_pass_on(struct client *client);

#endif
