#include "lib/formats/task_message.h"

#include "lib/util/text.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define MARK '\036'
#define ESCAPE '\\'

enum {
    /* slurmstepd cuts a line at 1,024 bytes, and another node's line can then come between. */
    OUTPUT_MAX_ESCAPED = 960,
    READ_SIZE = 65536,
};

/* The numbers that a request starts with. Its arguments follow, and then its variables. */
enum { HEAD_PER_NODE, HEAD_FIRST, HEAD_COUNT, HEAD_FLAGS, HEAD_ARGUMENTS, HEAD_SIZE };

static const char *escape_of(char byte)
{
    switch (byte) {
    case '\0':
        return "\\0";
    case '\n':
        return "\\n";
    case ESCAPE:
        return "\\\\";
    default:
        return NULL;
    }
}

static void add_escaped(struct builder *lines, const char *data, size_t length)
{
    size_t plain = 0;

    for (size_t i = 0; i < length; i++) {
        const char *escape = escape_of(data[i]);

        if (!escape)
            continue;
        builder_add(lines, data + plain, i - plain);
        builder_add(lines, escape, strlen(escape));
        plain = i + 1;
    }
    if (plain < length)
        builder_add(lines, data + plain, length - plain);
}

static void add_head(struct builder *lines, const struct message *message)
{
    builder_printf(lines, "%c%c%" PRIu64 " %" PRIu64 " ", MARK, message->kind, message->task,
                   message->number);
}

void message_add(struct builder *lines, const struct message *message)
{
    add_head(lines, message);
    add_escaped(lines, message->data, message->length);
    builder_add(lines, "\n", 1);
}

void message_add_output(struct builder *lines, const struct message *message)
{
    struct message piece = *message;
    size_t left = message->length;

    while (left) {
        size_t escaped = 0;

        for (piece.length = 0; piece.length < left && escaped < OUTPUT_MAX_ESCAPED; piece.length++)
            escaped += escape_of(piece.data[piece.length]) ? 2 : 1;
        message_add(lines, &piece);
        piece.data += piece.length;
        left -= piece.length;
    }
}

/* Each word of a request ends with a NUL. */
static void add_words(struct builder *lines, const struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        add_escaped(lines, words->item[i], strlen(words->item[i]) + 1);
}

void message_add_request(struct builder *lines, uint64_t task, const struct task_request *request)
{
    const uint64_t head[HEAD_SIZE] = {
        [HEAD_PER_NODE] = request->range.per_node, [HEAD_FIRST] = request->range.first,
        [HEAD_COUNT] = request->range.count,       [HEAD_FLAGS] = request->flags,
        [HEAD_ARGUMENTS] = request->argv.count,
    };

    add_head(lines, &(struct message){.kind = MESSAGE_START, .task = task});
    for (size_t i = 0; i < HEAD_SIZE; i++)
        builder_printf(lines, "%" PRIu64 "%s", head[i], escape_of('\0'));
    add_words(lines, &request->argv);
    add_words(lines, &request->variables);
    builder_add(lines, "\n", 1);
}

/* Reads a number and the blank after it. Returns what follows, or NULL. */
static char *read_number(char *text, uint64_t *number)
{
    char *end;

    if (*text < '0' || *text > '9')
        return NULL;
    *number = strtoull(text, &end, 10);
    return *end == ' ' ? end + 1 : NULL;
}

/* Returns the new length. */
static size_t unescape(char *data, const char *end)
{
    char *to = data;

    for (const char *from = data; from < end; from++) {
        char byte = *from;

        if (byte == ESCAPE && from + 1 < end) {
            byte = *++from;
            if (byte == 'n')
                byte = '\n';
            else if (byte == '0')
                byte = '\0';
        }
        *to++ = byte;
    }
    *to = '\0';
    return (size_t)(to - data);
}

struct message message_parse(char *line, size_t length)
{
    const struct message notice = {.kind = MESSAGE_NOTICE, .data = line, .length = length};
    /* A site can have srun put a label before each line. */
    char *mark = memchr(line, MARK, length);
    struct message message = {0};
    char *rest;

    if (!mark || mark[1] == '\n')
        return notice;
    message.kind = (enum message_kind)mark[1];
    rest = read_number(mark + 2, &message.task);
    if (rest)
        rest = read_number(rest, &message.number);
    if (!rest)
        return notice;
    message.data = rest;
    message.length = unescape(rest, line + length - 1);
    return message;
}

int message_parse_request(struct pool *pool, const struct message *message,
                          struct task_request *request)
{
    const char *word = message->data, *end = word + message->length;
    uint64_t head[HEAD_SIZE];

    if (!message->length || end[-1] != '\0')
        return -1;
    for (size_t i = 0; i < HEAD_SIZE; i++) {
        if (word == end || !text_number(word, &head[i]))
            return -1;
        word += strlen(word) + 1;
    }
    *request = (struct task_request){
        .range = {head[HEAD_PER_NODE] != 0, head[HEAD_FIRST], head[HEAD_COUNT]},
        .flags = head[HEAD_FLAGS],
    };
    for (; word < end; word += strlen(word) + 1) {
        bool is_argument = request->argv.count < head[HEAD_ARGUMENTS];

        if (words_add(is_argument ? &request->argv : &request->variables, pool, word) < 0)
            return -1;
    }
    return request->argv.count && request->argv.count == head[HEAD_ARGUMENTS] ? 0 : -1;
}

static void remove_start(struct builder *bytes, size_t length)
{
    if (!length)
        return;
    bytes->length -= length;
    memmove(bytes->text, bytes->text + length, bytes->length);
}

bool inbox_read(struct inbox *inbox, int fd)
{
    char buffer[READ_SIZE];
    ssize_t length = read(fd, buffer, sizeof buffer);

    if (length < 0)
        return errno == EINTR || errno == EAGAIN;
    remove_start(&inbox->bytes, inbox->taken);
    inbox->taken = 0;
    builder_add(&inbox->bytes, buffer, (size_t)length);
    return length > 0 && !inbox->bytes.failed;
}

bool inbox_take(struct inbox *inbox, struct message *message)
{
    char *line, *newline;
    size_t length;

    if (inbox->taken >= inbox->bytes.length)
        return false;
    line = inbox->bytes.text + inbox->taken;
    newline = memchr(line, '\n', inbox->bytes.length - inbox->taken);
    if (!newline)
        return false;
    length = (size_t)(newline - line) + 1;
    inbox->taken += length;
    *message = message_parse(line, length);
    return true;
}

bool message_send_some(struct builder *lines, int socket)
{
    ssize_t sent = 0;

    if (lines->length && !lines->failed)
        sent = send(socket, lines->text, lines->length, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && (errno == EINTR || errno == EAGAIN))
        return true;
    if (sent < 0 || lines->failed) {
        builder_discard(lines);
        return false;
    }
    remove_start(lines, (size_t)sent);
    return true;
}

bool message_send_all(struct builder *lines, int socket)
{
    while (message_send_some(lines, socket)) {
        if (!lines->length) {
            builder_discard(lines);
            return true;
        }
        poll(&(struct pollfd){.fd = socket, .events = POLLOUT}, 1, -1);
    }
    return false;
}
