#include "commands/submit/user.h"

#include "commands/common/command.h"
#include "lib/request/list.h"

#include <grp.h>
#include <string.h>
#include <unistd.h>

const struct passwd *user_entry(void)
{
    static struct passwd user;
    const struct passwd *found;

    if (user.pw_name)
        return &user;
    if (!(found = getpwuid(getuid())))
        command_die(STATUS_DENIED,
                    "user %u is not known on this host; ask an admin to add the account",
                    (unsigned)getuid());
    user.pw_gid = found->pw_gid;
    user.pw_name = command_printf("%s", found->pw_name);
    user.pw_dir = command_printf("%s", found->pw_dir);
    user.pw_shell = command_printf("%s", *found->pw_shell ? found->pw_shell : "/bin/sh");
    return &user;
}

static void check_self(char letter, const char *name)
{
    if (strcmp(name, user_entry()->pw_name) != 0)
        command_die(
            STATUS_DENIED,
            "-%c: a job runs as the user who submits it, not as %.80s; run qsub as that user",
            letter, name);
}

void user_check(struct options *options)
{
    char *users = options_text(options, OPT_USER)
                      ? command_printf("%s", options_text(options, OPT_USER))
                      : NULL,
         *entry;
    char *project = options_text(options, OPT_PROJECT)
                        ? command_printf("%s", options_text(options, OPT_PROJECT))
                        : NULL;

    while ((entry = list_next(&users, ",")))
        check_self('u', list_next(&entry, "@"));
    /* To Torque -P is a user to submit for, and to PBS Pro a project. */
    if (!project || !getpwnam(entry = list_next(&project, ":")))
        return;
    check_self('P', entry);
    if (!options_text(options, OPT_ACCOUNT))
        options->request.account = NULL;
}

const char *user_group(const struct options *options)
{
    const char *name = options->request.attributes.text[ATTR_GROUP_LIST];
    const struct group *group = name ? getgrnam(name) : NULL;

    if (!name || (group && group->gr_gid == getgid()))
        return NULL;
    if (!group || (getuid() != 0 && !group_member(group->gr_gid)))
        command_die(STATUS_DENIED,
                    "group_list: you are in no group named %.80s; id -Gn lists yours", name);
    return name;
}
