#include "commands/submit/client.h"

#include "commands/common/command.h"
#include "commands/submit/failure.h"
#include "commands/submit/guess.h"
#include "commands/submit/lost_job.h"
#include "lib/util/text.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MAX_SHAPES = 8, /* a hook that gives another shape each time would never let us finish */
    MAX_WAIT_MS = 60000,
    MAX_PAUSE_MS = 250,
    FIRST_LIFETIME_MS = 2000, /* of a request */
};

/* What lasts from one try to the next. */
struct negotiation {
    struct question *question;
    const struct geometry *shape; /* of question->components; NULL for one with no counts */
    bool is_guess;
    unsigned shapes, waited_ms;
    uint64_t began_ms, sent_ms; /* by our own clock */
    int64_t lead_ms;            /* by how much the controller's clock is ahead of ours */
    uint64_t lifetime_ms;
};

static bool is_salloc(const struct client *client)
{
    return strcmp(client->program, "salloc") == 0;
}

static void add_count(struct words *argv, const char *option, uint32_t count)
{
    if (count)
        command_add(argv, command_printf("--%s=%u", option, count));
}

static const char *environment_file(const struct words *environment)
{
    struct builder content = {0};
    int fd;

    for (size_t i = 0; i < environment->count; i++)
        builder_add(&content, environment->item[i], strlen(environment->item[i]) + 1);
    fd = child_file(command_need(content.failed ? NULL : content.text), content.length);
    builder_discard(&content);
    return command_printf("/proc/self/fd/%d", fd);
}

/* Only root may give sbatch another group, so sg gives it to the process. */
static struct words as_group(const struct client *client, const struct words *argv)
{
    struct builder line = {0};
    struct words wrapped = {0};

    builder_printf(&line, "exec ");
    builder_quote(&line, NODESPEC_LIBEXECDIR "/exec-with");
    builder_printf(&line, " %s", environment_file(&client->environment));
    for (size_t i = 0; i < argv->count; i++) {
        builder_add(&line, " ", 1);
        builder_quote(&line, argv->item[i]);
    }
    command_add(&wrapped, "sg");
    command_add(&wrapped, client->group);
    command_add(&wrapped, builder_finish(&line, &command_pool));
    return wrapped;
}

static struct words arguments(const struct client *client, const struct negotiation *state)
{
    struct words argv = {0};
    struct errmsg err;
    const char *text = question_encode(state->question, &command_pool, &err);

    if (!text)
        command_fail(&err);
    command_add(&argv, command_printf(SLURM_BINDIR "%s", client->program));
    for (size_t i = 0; i < client->options.count; i++)
        command_add(&argv, client->options.item[i]);
    command_add(&argv, command_printf("--" OPTION_REQUEST "=%s", text));
    command_add(&argv, "--constraint=" UNREAD_FEATURE);
    for (size_t i = 0; state->shape && i < state->question->components; i++) {
        if (i)
            command_add(&argv, ":");
        add_count(&argv, "nodes", state->shape[i].nodes);
        add_count(&argv, "ntasks", state->shape[i].tasks);
        add_count(&argv, "ntasks-per-node", state->shape[i].tasks_per_node);
        add_count(&argv, "cpus-per-task", state->shape[i].cpus_per_task);
    }
    for (size_t i = 0; i < client->operands.count; i++)
        command_add(&argv, client->operands.item[i]);
    return argv;
}

static enum line_use use_line(struct client *client, const char *line)
{
    const char *answer = strstr(line, ANSWER_TAG);
    struct errmsg err;

    if (answer) {
        if (answer_parse(&command_pool, answer + strlen(ANSWER_TAG), &client->answer, &err) < 0)
            command_fail(&err);
        client->answered = true;
        return LINE_DROP;
    }
    /* The program would try for two minutes, where Torque's tools expect a refusal at once. */
    if (failure_is_retried(line))
        kill(is_salloc(client) ? client->pid : -client->pid, SIGKILL);
    return client->on_line ? client->on_line(client, line) : LINE_KEEP;
}

/* Returns whether on_line stopped it before the end. */
static bool read_lines(struct client *client)
{
    enum line_use use = LINE_KEEP;
    char *line = NULL;
    size_t size = 0;

    while (use != LINE_LAST && getline(&line, &size, client->stream) > 0) {
        line[strcspn(line, "\n")] = '\0';
        use = use_line(client, line);
        if (use == LINE_KEEP)
            command_add(&client->said, command_printf("%s", line));
    }
    free(line);
    return use == LINE_LAST;
}

void client_finish(struct client *client)
{
    while (read_lines(client))
        ;
    fclose(client->stream);
    client->status = child_wait(client->pid);
}

static pid_t start(const struct client *client, struct words argv, int errors)
{
    struct words environment = client->environment;
    int output = client->keeps_output ? STDOUT_FILENO : errors;

    if (client->group) {
        argv = as_group(client, &argv);
        environment = child_environment();
    }
    /* salloc must live to give its job back. */
    if (is_salloc(client))
        return child_spawn(&argv, &environment, client->input, output, errors);
    return child_spawn_tied(&argv, &environment, client->input, output, errors);
}

static void try_once(struct client *client, struct negotiation *state)
{
    int ends[2];

    state->sent_ms = exchange_now_ms();
    state->question->expires_ms = state->sent_ms + (uint64_t)state->lead_ms + state->lifetime_ms;
    child_pipe(ends);
    lseek(client->input, 0, SEEK_SET);
    client->pid = start(client, arguments(client, state), ends[1]);
    close(ends[1]);
    client->stream = command_need(fdopen(ends[0], "r"));
    client->answer = (struct answer){0};
    client->answered = false;
    client->said = (struct words){0};
    client->status = 0;
    if (!read_lines(client))
        client_finish(client);
}

void client_pass_on(struct client *client)
{
    for (size_t i = 0; i < client->answer.notices.count; i++)
        command_notice(client->answer.notices.item[i]);
    for (size_t i = 0; i < client->said.count; i++)
        fprintf(stderr, "%s\n", client->said.item[i]);
    client->answer.notices.count = client->said.count = 0;
}

bool client_has_said(const struct client *client, const char *text)
{
    for (size_t i = 0; i < client->said.count; i++)
        if (strstr(client->said.item[i], text))
            return true;
    return false;
}

/* A user who is told of a failure submits again, and would then have the job twice. */
static void find_lost_job(struct client *client, const struct negotiation *state,
                          const struct errmsg *err)
{
    time_t since = (time_t)((state->sent_ms + (uint64_t)state->lead_ms) / 1000) - 1;
    struct lost_job job;

    if (is_salloc(client) || state->question->wants_paths)
        command_die(err->status, "%s; try again later", err->text);
    if (!lost_job_find(client->pid, since, &job))
        command_die(err->status,
                    "%s, so the job may exist; look with qstat before you submit again", err->text);
    if (!job.number)
        command_die(err->status,
                    "%s, and does not list the job; submit again if qstat does not show it either",
                    err->text);
    client->found_job = job.number;
    client->answer = (struct answer){.verdict = VERDICT_ACCEPTED, .server = job.server};
    client->answered = true;
    client->said.count = 0;
    client->status = 0;
}

/* For a failure that is not the plugin's answer. Returns if the job was found, or to try again. */
static void handle_failure(struct client *client, struct negotiation *state)
{
    uint64_t retry_until = state->began_ms + UINT64_C(1000) * client->retry_seconds;
    struct errmsg err;
    enum failure_kind kind = failure_explain(&client->said, &err);

    if (!client->answered && client_has_said(client, "Invalid feature specification"))
        command_die(STATUS_FAILED, CLIENT_NO_PLUGIN);
    if (kind == FAILURE_NO_REPLY) {
        find_lost_job(client, state, &err);
    } else if (kind == FAILURE_UNREACHABLE && exchange_now_ms() < retry_until) {
        sleep(1);
    } else if (kind != FAILURE_UNKNOWN) {
        command_fail(&err);
    } else if (state->is_guess && !client->answered) {
        /* Without backfill, Slurm refuses components before the plugin can correct the guess. */
        state->is_guess = false;
        state->shape = NULL;
        state->question->components = 0;
    } else {
        client->answer.notices.count = 0;
        client_pass_on(client);
        exit(client->status);
    }
}

static bool gives_new_shape(const struct answer *answer, const struct negotiation *state)
{
    if (!answer->geometry_count)
        return false;
    if (!state->shape || answer->geometry_count != state->question->components)
        return true;
    return memcmp(state->shape, answer->geometries,
                  answer->geometry_count * sizeof *state->shape) != 0;
}

static void pause_or_give_up(struct negotiation *state)
{
    unsigned pause = MIN(1 + state->waited_ms / 2, MAX_PAUSE_MS);

    if (state->waited_ms >= MAX_WAIT_MS)
        command_die(STATUS_USER_QUEUE_FULL,
                    "the controller is not ready for jobs; submit again later, and if this lasts "
                    "ask an admin to read its log");
    usleep(pause * 1000);
    state->waited_ms += pause;
}

/* The request came too late: the controller is slow, or its clock is ahead. The next allows for
 * both. */
static void allow_more_time(const struct answer *answer, struct negotiation *state)
{
    uint64_t now = exchange_now_ms(), took = now > state->sent_ms ? now - state->sent_ms : 0;

    state->lead_ms = (int64_t)answer->expired_at_ms - (int64_t)now;
    state->lifetime_ms = 2 * MAX(state->lifetime_ms, took);
}

static void prepare_next_try(const struct answer *answer, struct negotiation *state)
{
    state->question->since = answer->since;
    if (answer->expired_at_ms)
        allow_more_time(answer, state);
    if (!gives_new_shape(answer, state)) {
        pause_or_give_up(state);
        return;
    }
    state->is_guess = false;
    state->shape = answer->geometries;
    state->question->components = (uint32_t)answer->geometry_count;
    if (++state->shapes > MAX_SHAPES)
        command_die(STATUS_FAILED,
                    "the site's policy gives this job another shape each time; tell an admin");
}

void client_negotiate(struct client *client, struct question *question)
{
    const struct answer *answer = &client->answer;
    struct negotiation state = {
        .question = question, .began_ms = exchange_now_ms(), .lifetime_ms = FIRST_LIFETIME_MS};

    state.shape = guess_components(&question->request, &question->components);
    state.is_guess = state.shape != NULL;
    while (!client->found_job) {
        try_once(client, &state);
        if (client->status == 0 || answer->verdict == VERDICT_PATHS)
            return;
        if (answer->verdict == VERDICT_REFUSED)
            command_fail(&answer->refusal);
        if (answer->verdict == VERDICT_AGAIN)
            prepare_next_try(answer, &state);
        else
            handle_failure(client, &state);
    }
}
