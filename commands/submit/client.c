#include "commands/submit/client.h"

#include "commands/common/command.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MAX_SHAPES = 8, /* a hook that gives another shape each time would never let us finish */
    MAX_WAIT_MS = 60000,
    MAX_PAUSE_MS = 250,
};

/* What Slurm says, and what that means here. */
static const struct {
    const char *said;
    int status;
    const char *meaning;
} failures[] = {
    {"--" OPTION_REQUEST, STATUS_FAILED,
     "the SPANK plugin is not loaded on this host; ask an admin to add spank_nodespec.so to "
     "plugstack.conf"},
    {"Job dependency problem", STATUS_BAD_DEPENDENCY,
     "depend: Slurm does not know a job or element that it names; check the ids with qstat -t"},
    {"Invalid job array", STATUS_BAD_ARRAY,
     "the array is larger than Slurm allows; keep its indexes below MaxArraySize, which scontrol "
     "show config gives"},
    {"Invalid license", STATUS_EXCEEDS,
     "gres or software: Slurm has no such licence, or not that many; scontrol show licenses lists "
     "them"},
    {"Access denied to requested reservation", STATUS_DENIED,
     "advres: the reservation is not open to you; scontrol show reservations says to whom it is"},
    {"Requested reservation is invalid", STATUS_DENIED,
     "advres: there is no such reservation; scontrol show reservations lists them"},
    {"Invalid qos", STATUS_DENIED,
     "qos: there is no such QOS, or it is not yours to use; sacctmgr show qos lists them"},
    {"Invalid account", STATUS_DENIED,
     "-A: the account is not yours, or not open to this queue; sshare -U lists yours"},
    {"group not permitted", STATUS_DENIED,
     "-q: the queue's partition is not open to your groups; choose another queue"},
    {"Required partition not available", STATUS_QUEUE_DISABLED,
     "-q: the queue's partition takes no jobs now; choose another queue, or submit again later"},
    {"MaxSubmit", STATUS_USER_QUEUE_FULL,
     "you have as many jobs as the site allows, counting each kind of part as one; submit again "
     "when some have ended"},
    {"violates accounting/QOS policy", STATUS_EXCEEDS,
     "the job is past a limit of its QOS or account; ask for less, as sacctmgr show qos or "
     "sacctmgr show assoc allows"},
    {"temporarily unable to accept job", STATUS_USER_QUEUE_FULL,
     "Slurm holds as many jobs as it can; submit again later"},
    {"Unable to contact slurm controller", STATUS_FAILED,
     "the Slurm controller does not answer; submit again later"},
};

static void add_count(struct words *argv, const char *option, uint32_t count)
{
    if (count)
        command_add(argv, command_printf("--%s=%u", option, count));
}

/* Only root may give sbatch another group, so sg gives it to the process. */
static struct words as_group(const struct words *argv, const char *group)
{
    struct builder line = {0};
    struct words wrapped = {0};

    builder_printf(&line, "exec");
    for (size_t i = 0; i < argv->count; i++) {
        builder_add(&line, " ", 1);
        builder_quote(&line, argv->item[i]);
    }
    command_add(&wrapped, "sg");
    command_add(&wrapped, group);
    command_add(&wrapped, builder_finish(&line, &command_pool));
    return wrapped;
}

static struct words arguments(const struct client *client, const struct question *question,
                              const struct geometry *shape)
{
    struct words argv = {0};
    struct errmsg err;
    const char *text = question_encode(question, &command_pool, &err);

    if (!text)
        command_fail(&err);
    command_add(&argv, command_printf(SLURM_BINDIR "%s", client->program));
    for (size_t i = 0; i < client->options.count; i++)
        command_add(&argv, client->options.item[i]);
    command_add(&argv, command_printf("--" OPTION_REQUEST "=%s", text));
    command_add(&argv, "--constraint=" UNREAD_FEATURE);
    for (size_t i = 0; shape && i < question->components; i++) {
        if (i)
            command_add(&argv, ":");
        add_count(&argv, "nodes", shape[i].nodes);
        add_count(&argv, "ntasks", shape[i].tasks);
        add_count(&argv, "ntasks-per-node", shape[i].tasks_per_node);
        add_count(&argv, "cpus-per-task", shape[i].cpus_per_task);
    }
    for (size_t i = 0; i < client->operands.count; i++)
        command_add(&argv, client->operands.item[i]);
    return client->group ? as_group(&argv, client->group) : argv;
}

/* Returns whether on_line stopped it before the end. */
static bool read_lines(struct client *client)
{
    enum line_use use = LINE_KEEP;
    char *line = NULL;
    size_t size = 0;
    struct errmsg err;

    while (use != LINE_LAST && getline(&line, &size, client->stream) > 0) {
        const char *answer = strstr(line, ANSWER_TAG);

        line[strcspn(line, "\n")] = '\0';
        if (answer &&
            answer_parse(&command_pool, answer + strlen(ANSWER_TAG), &client->answer, &err) < 0)
            command_fail(&err);
        client->answered |= answer != NULL;
        use = answer ? LINE_DROP : client->on_line ? client->on_line(client, line) : LINE_KEEP;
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

static void try_once(struct client *client, const struct words *argv)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0)
        command_die(STATUS_FAILED, "cannot make a pipe: %s", strerror(errno));
    lseek(client->input, 0, SEEK_SET);
    client->pid = child_spawn(argv, &client->environment, client->input,
                              client->keeps_output ? STDOUT_FILENO : ends[1], ends[1]);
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

/* Slurm names a limit, such as QOSMaxCpuPerJobLimit, on a line of its own. */
static const char *limit_named(const struct client *client)
{
    for (size_t i = 0; i < client->said.count; i++) {
        const char *error = strstr(client->said.item[i], "error: ");
        const char *name = error ? error + strlen("error: ") : "";

        if (text_only(name, TEXT_LETTERS))
            return command_printf(" (Slurm: %.80s)", name);
    }
    return "";
}

static _Noreturn void explain_failure(struct client *client)
{
    if (!client->answered && client_has_said(client, "Invalid feature specification"))
        command_die(STATUS_FAILED, CLIENT_NO_PLUGIN);
    for (size_t i = 0; i < ARRAY_SIZE(failures); i++)
        if (client_has_said(client, failures[i].said))
            command_die(failures[i].status, "%s%s", failures[i].meaning, limit_named(client));
    client->answer.notices.count = 0;
    client_pass_on(client);
    exit(client->status);
}

void client_negotiate(struct client *client, struct question *question)
{
    const struct answer *answer = &client->answer;
    const struct geometry *shape = NULL;
    unsigned shapes = 0, waited = 0;

    for (;;) {
        struct words argv = arguments(client, question, shape);

        try_once(client, &argv);
        if (client->status == 0 || answer->verdict == VERDICT_PATHS)
            return;
        if (answer->verdict == VERDICT_REFUSED)
            command_fail(&answer->refusal);
        if (answer->verdict != VERDICT_AGAIN)
            explain_failure(client);
        question->since = answer->since;
        if (answer->geometry_count &&
            (!shape || answer->geometry_count != question->components ||
             memcmp(shape, answer->geometries, answer->geometry_count * sizeof *shape) != 0)) {
            shape = answer->geometries;
            question->components = (uint32_t)answer->geometry_count;
            if (++shapes > MAX_SHAPES)
                command_die(
                    STATUS_FAILED,
                    "the site's policy gives this job another shape each time; tell an admin");
        } else if (waited < MAX_WAIT_MS) {
            unsigned pause = MIN(1 + waited / 2, MAX_PAUSE_MS);

            usleep(pause * 1000);
            waited += pause;
        } else {
            command_die(STATUS_USER_QUEUE_FULL,
                        "the controller is not ready for jobs; submit again later, and if this "
                        "lasts ask an admin to read its log");
        }
    }
}
