#include "lib/slurm/job_descriptor.h"

#include "lib/options/mail.h"

void descriptor_borrow(char **field, const char *text)
{
    *field = (char *)text;
}

static uint16_t mail_type(int events)
{
    uint16_t type = 0;

    if (events & MAIL_ON_BEGIN)
        type |= MAIL_JOB_BEGIN;
    if (events & MAIL_ON_END)
        type |= MAIL_JOB_END;
    if (events & MAIL_ON_FAILURE)
        type |= MAIL_JOB_FAIL;
    return type;
}

void job_fields_to_descriptor(const struct job_fields *fields, descriptor_text_fn *set_text,
                              job_desc_msg_t *job)
{
    if (fields->name)
        set_text(&job->name, fields->name);
    if (fields->account)
        set_text(&job->account, fields->account);
    if (fields->array)
        set_text(&job->array_inx, fields->array);
    if (fields->dependency)
        set_text(&job->dependency, fields->dependency);
    if (fields->mail_users)
        set_text(&job->mail_user, fields->mail_users);
    if (fields->has_mail_events)
        job->mail_type = mail_type(fields->mail_events);
    if (fields->has_nice)
        job->nice = NICE_OFFSET + fields->nice;
    if (fields->begin)
        job->begin_time = fields->begin;
    if (fields->requeue != CHOICE_UNSET)
        job->requeue = fields->requeue == CHOICE_YES;
    if (fields->hold)
        job->priority = 0;
    if (fields->outlives_nodes)
        job->kill_on_node_fail = 0;
}
