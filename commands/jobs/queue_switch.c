/* queue_switch.c: qstart, qstop, qenable and qdisable. Each is a qmgr command in short. */
#include "commands/jobs/status.h"
#include "lib/util/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const struct queue_switch {
    const char *command, *setting, *purpose;
} switches[] = {
    {"qstart", "started = True", "Lets the jobs of queues start."},
    {"qstop", "started = False", "Keeps the waiting jobs of queues from starting."},
    {"qenable", "enabled = True", "Lets queues take new jobs."},
    {"qdisable", "enabled = False", "Has queues refuse new jobs."},
};

static const struct queue_switch *own_switch(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(switches); i++)
        if (text_equal(program_invocation_short_name, switches[i].command))
            return &switches[i];
    command_die(STATUS_USAGE, "must be run as qstart, qstop, qenable or qdisable");
}

static void add_queues(const char *destination, struct words *queues, struct words *servers)
{
    const char *name = status_queue_name(destination), *server = strchr(destination, '@');
    const struct policy *policy;
    struct errmsg err;

    if (server && server[1])
        command_add(servers, server + 1);
    /* The name goes into qmgr's language, where other characters have a meaning. */
    if (name ? !text_is_name(name) : !server)
        command_die(STATUS_UNKNOWN_QUEUE, "Unknown queue '%.80s'; qstat -Q lists the queues",
                    destination);
    if (name) {
        command_add(queues, name);
        return;
    }
    status_connect();
    policy = status_policy(&err);
    if (!policy)
        command_fail(&err);
    if (policy_queue_names(policy, status_inventory(), &command_pool, queues) < 0)
        command_need(NULL);
}

int main(int argc, char **argv)
{
    const struct queue_switch *own = own_switch();
    const char *usage =
        command_printf("usage: %s QUEUE...\n\n%s For admins. @SERVER names all queues.\n",
                       own->command, own->purpose);
    struct words queues = {0}, servers = {0}, arguments = {0};

    command_begin(argc, argv, usage);
    if (argc < 2 || *argv[1] == '-')
        status_usage(usage, "give the queues");
    for (int i = 1; i < argc; i++)
        add_queues(argv[i], &queues, &servers);
    command_add(&arguments, own->command);
    for (size_t i = 0; i < queues.count; i++) {
        command_add(&arguments, "-c");
        command_add(&arguments, command_printf("set queue %s %s", queues.item[i], own->setting));
    }
    command_add(&arguments, "--");
    for (size_t i = 0; i < servers.count; i++)
        command_add(&arguments, servers.item[i]);
    execv(NODESPEC_BINDIR "/qmgr", (char *const *)arguments.item);
    command_die(STATUS_FAILED, "cannot run qmgr: %s", strerror(errno));
}
