#include "commands/nodespec/import/history.h"

#include "commands/nodespec/import/credentials.h"
#include "commands/nodespec/import/folder.h"
#include "commands/nodespec/import/values.h"
#include "lib/oldsite/job_log.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#define LOG_FOLDER "server_priv/accounting"

/* There is a log for each day. Some people write a note in -A, and a new one for each job. */
enum { NEWEST_LOGS = 366, MAX_ACCOUNTS_OF_A_USER = 32 };

static bool has_account(const struct credential *user, const char *account)
{
    for (size_t i = 0; i < user->logged_accounts.count; i++)
        if (strcasecmp(user->logged_accounts.item[i], account) == 0)
            return true;
    return false;
}

static void take_job(struct site *site, const struct logged_job *job, struct old_setting *entry)
{
    struct credential *user;

    if (!is_plain_name(job->user) || strcmp(job->user, "root") == 0)
        return;
    user = credential_find(site, USER, job->user);
    if (!user)
        user = credential_get(site, USER, command_printf("%s", job->user));
    if (!user->logged_group && job->group && is_plain_name(job->group))
        user->logged_group = command_printf("%s", job->group);
    if (!job->account || has_account(user, job->account))
        return;
    if (is_plain_name(job->account) && user->logged_accounts.count < MAX_ACCOUNTS_OF_A_USER)
        command_add(&user->logged_accounts, lower_case(job->account));
    else if (entry->fate != FATE_APPROXIMATED)
        approximated(entry,
                     "a user gets at most %d accounts, each a plain name, so not all are made; "
                     "nodespec replay lists the jobs that would be refused",
                     MAX_ACCOUNTS_OF_A_USER);
}

static void read_log(struct site *site, const char *name, struct old_setting *entry)
{
    struct job_log log = {.stream = fopen(command_printf("%s/%s", site->folder, name), "re")};
    enum job_log_line kind;
    struct logged_job job;
    struct errmsg err;

    if (!log.stream) {
        left(folder_entry(site, name), "it cannot be read: %s", strerror(errno));
        return;
    }
    while ((kind = job_log_next(&log, &job, &err)) > JOB_LOG_END)
        if (kind == JOB_LOG_JOB)
            take_job(site, &job, entry);
    if (kind == JOB_LOG_FAILED)
        left(folder_entry(site, name), "%s", err.text);
    job_log_release(&log);
    fclose(log.stream);
}

void history_read(struct site *site)
{
    struct words names = folder_files(site, LOG_FOLDER "/*");
    struct old_setting *entry;

    if (names.count == 0)
        return;
    entry = folder_entry(site, LOG_FOLDER);
    /* Their names are dates. The newest comes first, since a user may have changed groups. */
    for (size_t i = 0; i < names.count && i < NEWEST_LOGS; i++)
        read_log(site, names.item[names.count - 1 - i], entry);
    carried(entry, "accounts.sh: the users of the newest %d logs, and the accounts that they named",
            NEWEST_LOGS);
}
