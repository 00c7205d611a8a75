/* errmsg.h: how the library reports a failure: one line for the user, and an exit status. */
#ifndef NODESPEC_ERRMSG_H
#define NODESPEC_ERRMSG_H

/* The exit statuses of Torque's commands. Those past 4 are its error numbers modulo 256. */
enum status {
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_BAD_ARGUMENT = 3,
    STATUS_MIXED_SHAPE = 4,
    STATUS_SYNTAX = 27,
    STATUS_FINISHED = 35, /* PBS Pro's */
    STATUS_NOT_HELD = 70,
    STATUS_UNKNOWN_JOB = 153,
    STATUS_READ_ONLY = 155,
    STATUS_DENIED = 159,
    STATUS_UNKNOWN_SIGNAL = 167,
    STATUS_BAD_VALUE = 168,
    STATUS_RUNNING = 169,
    STATUS_BAD_STATE = 170,
    STATUS_UNKNOWN_QUEUE = 172,
    STATUS_QUEUE_DISABLED = 175,
    STATUS_ROUTE_ONLY = 176,
    STATUS_UNKNOWN_RESOURCE = 189,
    STATUS_EXCEEDS = 190,
    STATUS_NO_DEFAULT_QUEUE = 191,
    STATUS_NOT_RERUNNABLE = 192,
    STATUS_NO_ROUTE = 193,
    STATUS_QUEUE_FULL = 200,
    STATUS_BAD_DEPENDENCY = 208,
    STATUS_UNKNOWN_NODE = 216,
    STATUS_USER_QUEUE_FULL = 228,
    STATUS_BAD_ARRAY = 235,
    STATUS_ARRAY_DENIED = 241,
};

/* The text reads "subject: cause; fix". It is cut to fit and holds no control character, so it is
 * safe in a log and on a terminal. Quote users' text with a precision, such as %.80s, so that the
 * fix is never what gets cut. */
struct errmsg {
    int status;
    char text[1024];
};

void errmsg_format(struct errmsg *err, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void errmsg_format_before(struct errmsg *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline int errmsg_failure(void)
{
    return -1;
}

/* Each of these yields -1, for "return errmsg_set(...)". errmsg_prefix() puts its text and ": "
 * before the message that err holds. */
#define errmsg_set(err, status, ...) (errmsg_format(err, status, __VA_ARGS__), errmsg_failure())
#define errmsg_prefix(err, ...) (errmsg_format_before(err, __VA_ARGS__), errmsg_failure())
#define errmsg_nomem(err) errmsg_set(err, STATUS_FAILED, "out of memory; try again")

#endif
