/* task_message.h: what a launcher and its helper on each node say to each other.
 *
 * They talk through srun's standard input and output. srun merges the helpers' output at line ends,
 * so a message is one line:
 *
 *     MARK KIND TASK BLANK NUMBER BLANK DATA NEWLINE
 *
 * A task's own output travels as the data of a message, and so can never pass for one. The clients
 * of a task server speak the same language. */
#ifndef NODESPEC_TASK_MESSAGE_H
#define NODESPEC_TASK_MESSAGE_H

#include "lib/util/builder.h"
#include "lib/util/words.h"

#include <stdint.h>

enum message_kind {
    /* To a helper or a server. */
    MESSAGE_START = 'S',  /* data: a task_request. task: the number of its first task */
    MESSAGE_INPUT = 'I',  /* data: for the task's standard input, which no data closes */
    MESSAGE_SIGNAL = 'K', /* number: the signal */
    MESSAGE_FINISH = 'F', /* end when the tasks have. If the input ends first, they are killed */
    /* From a helper. */
    MESSAGE_HELLO = 'h', /* from a server, data: the node file */
    MESSAGE_STARTED = 's',
    MESSAGE_OUTPUT = 'o',
    MESSAGE_ERRORS = 'e',
    MESSAGE_ENDED = 'x', /* number: the status */
    /* From a launcher or a server. */
    MESSAGE_LOST = 'l',     /* the task's step has gone, or could not be made */
    MESSAGE_NOTICE = 'n',   /* data: a line for the user that belongs to no task, as from srun */
    MESSAGE_ACCEPTED = 'a', /* answers a client's START. number: the client's own `task` */
    MESSAGE_REFUSED = 'r',  /* likewise. data: the cause */
};

/* A task's status is its exit status, or one of these. */
enum {
    TASK_NOT_STARTED = 254,
    TASK_SIGNALLED = 256, /* plus the signal's number */
};

struct message {
    enum message_kind kind;
    uint64_t task, number;
    const char *data;
    size_t length;
};

/* Some of the job's possible tasks, which are counted from 0 in node file order. */
struct task_range {
    bool per_node; /* a node has one possible task, not one for each of its lines */
    uint64_t first, count;
};

enum task_flag {
    TASK_HAS_INPUT = 1,
    TASK_AWAITS_OUTPUT = 2, /* it counts as ended only once its standard output is closed too */
    TASK_IN_ONE_SLOT = 4,   /* it leaves the threads of its node's other lines to other tasks */
    TASK_DETACHED = 8,      /* it leads a process group, and its step outlasts all that it starts */
};

struct task_request {
    struct task_range range;
    uint64_t flags;
    struct words argv;
    struct words variables; /* NAME=value, beside those of the launcher */
};

/* Adds a message to the lines that are to be sent. */
void message_add(struct builder *lines, const struct message *message);
/* The same for output, which becomes several messages, each short enough for srun to keep whole. */
void message_add_output(struct builder *lines, const struct message *message);
void message_add_request(struct builder *lines, uint64_t task, const struct task_request *request);

/* Reads a line, which ends with its newline, and leaves the data in its place, followed by a NUL.
 * A line that is no message gives a MESSAGE_NOTICE of that line. */
struct message message_parse(char *line, size_t length);
/* The request borrows the message's data. Returns -1 if it is malformed or memory runs out. */
int message_parse_request(struct pool *pool, const struct message *message,
                          struct task_request *request);

/* Bytes that were read from a descriptor, and are taken a message at a time. Starts as {0}. Release
 * bytes with builder_discard(). */
struct inbox {
    struct builder bytes;
    size_t taken;
};

/* Reads once. Returns false at the end of the input, on a failure, and if memory runs out. */
bool inbox_read(struct inbox *inbox, int fd);
/* Returns false if no whole line is there. The data last until the next inbox_read(). */
bool inbox_take(struct inbox *inbox, struct message *message);

/* Sends what a socket takes without waiting, and removes that from lines. Returns false, and
 * empties lines, if the other end has gone or memory ran out. */
bool message_send_some(struct builder *lines, int socket);
/* The same, but waits until all is sent. */
bool message_send_all(struct builder *lines, int socket);

#endif
