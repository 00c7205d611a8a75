#include "commands/jobs/filter.h"

#include "commands/jobs/status.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_report.h"
#include "lib/util/text.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>

/* Where the job's value lies against the condition's; or that the job has none. */
enum order { BELOW = 1, SAME = 2, ABOVE = 4, ABSENT = 8 };

struct condition {
    struct condition *next;
    enum order (*compare)(const struct condition *condition, const struct job_view *view);
    unsigned accepted; /* of enum order */
    const char *name, *value;
    enum resource_id resource;
    uint64_t amount;
};

static enum order same_if(bool same)
{
    return same ? SAME : ABOVE;
}

static enum order order_of(long long difference)
{
    return difference < 0 ? BELOW : same_if(difference == 0);
}

static enum order compare_user(const struct condition *condition, const struct job_view *view)
{
    return same_if(status_list_has(condition->value, view->user));
}

static enum order compare_state(const struct condition *condition, const struct job_view *view)
{
    return same_if(strchr(condition->value, view->state));
}

/* A native job may wait in several partitions at once. */
static enum order compare_queue(const struct condition *condition, const struct job_view *view)
{
    return same_if(status_list_has(view->queue, condition->value));
}

static enum order compare_resource(const struct condition *condition, const struct job_view *view)
{
    const struct resource *has;
    struct job_needs needs;
    struct errmsg err;

    if (job_needs(view, &needs, &err) < 0)
        command_fail(&err);
    has = &needs.resources.item[condition->resource];
    if (!has->text)
        return ABSENT;
    if (!resource_is(condition->resource, RESOURCE_ORDERED) ||
        (condition->resource == RES_NODES && !text_only(condition->value, TEXT_DIGITS)))
        return order_of(strcmp(has->text, condition->value));
    return has->amount < condition->amount ? BELOW : same_if(has->amount == condition->amount);
}

static bool is_number(const char *text)
{
    return text_only(text + (*text == '-'), TEXT_DIGITS) && strlen(text) < 18;
}

static enum order compare_attribute(const struct condition *condition, const struct job_view *view)
{
    struct report report;
    struct errmsg err;
    const char *has;

    if (job_report(view, &report, &err) < 0)
        command_fail(&err);
    has = report_find(&report, condition->name, NULL);
    if (!has)
        return ABSENT;
    if (text_equal(condition->name, "Hold_Types"))
        return same_if(text_only(has, condition->value) && text_only(condition->value, has));
    if (condition->accepted != SAME && is_number(has) && is_number(condition->value))
        return order_of(strtoll(has, NULL, 10) - strtoll(condition->value, NULL, 10));
    return order_of(strcmp(has, condition->value));
}

static void read_resource(struct condition *condition, const char *name)
{
    struct resources parsed = {0};
    struct errmsg err;
    int id = resource_find(name, &err);

    if (id < 0 || resources_set(&parsed, &command_pool, (enum resource_id)id, condition->value,
                                (struct origin){0}, &err) < 0)
        command_fail(&err);
    condition->compare = compare_resource;
    condition->resource = (enum resource_id)id;
    condition->value = parsed.item[id].text;
    condition->amount = parsed.item[id].amount;
}

void filter_add(struct filter *filter, const char *name, const char *resource,
                enum relation relation, const char *value)
{
    static const unsigned accepted[] = {
        [IS_EQ] = SAME,  [IS_NE] = BELOW | ABOVE | ABSENT, [IS_GE] = SAME | ABOVE,
        [IS_GT] = ABOVE, [IS_LE] = BELOW | SAME,           [IS_LT] = BELOW,
    };
    static const struct condition quick[] = {
        {.name = "User_List", .compare = compare_user},
        {.name = "job_state", .compare = compare_state},
        {.name = "queue", .compare = compare_queue},
    };
    struct condition *condition = command_need(pool_array(&command_pool, 1, sizeof *condition));
    struct condition **place = &filter->first;

    *condition = (struct condition){
        .compare = compare_attribute, .accepted = accepted[relation], .name = name, .value = value};
    for (size_t i = 0; i < ARRAY_SIZE(quick); i++) {
        if (text_equal(name, quick[i].name))
            condition->compare = quick[i].compare;
    }
    if (resource)
        read_resource(condition, resource);
    /* Those that need a whole report go last. */
    while (*place && (*place)->compare != compare_attribute)
        place = &(*place)->next;
    condition->next = *place;
    *place = condition;
}

bool filter_takes(const struct filter *filter, const struct job_view *view)
{
    for (const struct condition *condition = filter->first; condition;
         condition = condition->next) {
        if (!(condition->compare(condition, view) & condition->accepted))
            return false;
    }
    return true;
}

struct job_scope filter_scope(const struct filter *filter)
{
    for (const struct condition *condition = filter->first; condition;
         condition = condition->next) {
        const struct passwd *user =
            condition->compare == compare_user && condition->accepted == SAME
                ? getpwnam(condition->value)
                : NULL;

        if (user)
            return (struct job_scope){.kind = SCOPE_USER, .number = user->pw_uid};
    }
    return (struct job_scope){0};
}
