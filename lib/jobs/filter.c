#include "lib/jobs/filter.h"

#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_report.h"
#include "lib/util/text.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>

/* Where the job's value lies against the condition's; or that the job has none. Values that have no
 * order, such as users, are ABOVE when they differ. */
enum order { BELOW = 1, SAME = 2, ABOVE = 4, ABSENT = 8 };

enum subject { OF_USER, OF_STATE, OF_QUEUE, OF_RESOURCE, OF_ATTRIBUTE };

enum { MAX_NUMBER_LENGTH = 17 }; /* so that it fits a long long */

struct condition {
    struct condition *next;
    enum subject subject;
    unsigned accepted; /* of enum order */
    const char *name, *value;
    enum resource_id resource;
    uint64_t amount;
};

bool name_list_has(const char *list, const char *name)
{
    size_t length = strlen(name);

    for (; list; list = strchr(list, ',')) {
        list += strspn(list, ", ");
        /* strchr() also finds the end of the list. */
        if (strncmp(list, name, length) == 0 && strchr(",@ ", list[length]))
            return true;
    }
    return false;
}

static enum order same_if(bool same)
{
    return same ? SAME : ABOVE;
}

static enum order order_of(long long difference)
{
    return difference < 0 ? BELOW : same_if(difference == 0);
}

static enum order compare_resource(const struct condition *condition, const struct resource *has)
{
    /* nodes.gt.2 counts nodes, and nodes.eq.2:ppn=4 compares the text. */
    bool is_nodespec =
        condition->resource == RES_NODES && !text_only(condition->value, TEXT_DIGITS);

    if (!has->text)
        return ABSENT;
    if (is_nodespec || !resource_is(condition->resource, RESOURCE_ORDERED))
        return order_of(strcmp(has->text, condition->value));
    return has->amount < condition->amount ? BELOW : same_if(has->amount == condition->amount);
}

static bool is_number(const char *text)
{
    const char *digits = *text == '-' ? text + 1 : text;

    return text_only(digits, TEXT_DIGITS) && strlen(text) <= MAX_NUMBER_LENGTH;
}

static enum order compare_attribute(const struct condition *condition, const char *has)
{
    if (!has)
        return ABSENT;
    /* The same letters, in any order. */
    if (text_equal(condition->name, "Hold_Types"))
        return same_if(text_only(has, condition->value) && text_only(condition->value, has));
    /* A job named 007 is not the one named 7. */
    if (condition->accepted != SAME && is_number(has) && is_number(condition->value))
        return order_of(strtoll(has, NULL, 10) - strtoll(condition->value, NULL, 10));
    return order_of(strcmp(has, condition->value));
}

/* Returns an enum order, or -1. */
static int compare(const struct condition *condition, const struct job *job, struct errmsg *err)
{
    struct job_needs needs;
    struct report report;

    switch (condition->subject) {
    case OF_USER:
        return (int)same_if(name_list_has(condition->value, job->user));
    case OF_STATE:
        return (int)same_if(strchr(condition->value, job->state) != NULL);
    case OF_QUEUE:
        /* A native job may wait in several partitions at once. */
        return (int)same_if(name_list_has(job->queue, condition->value));
    case OF_RESOURCE:
        if (job_needs(job, &needs, err) < 0)
            return -1;
        return (int)compare_resource(condition, &needs.resources.item[condition->resource]);
    default:
        if (job_report(job, &report, err) < 0)
            return -1;
        return (int)compare_attribute(condition, report_find(&report, condition->name, NULL));
    }
}

static int read_resource(struct condition *condition, struct pool *pool, const char *name,
                         struct errmsg *err)
{
    struct resources parsed = {0};
    int id = resource_find(name, err);

    if (id < 0)
        return -1;
    condition->subject = OF_RESOURCE;
    condition->resource = (enum resource_id)id;
    if (resources_set(&parsed, pool, condition->resource, condition->value, (struct origin){0},
                      err) < 0)
        return -1;
    condition->value = parsed.item[id].text;
    condition->amount = parsed.item[id].amount;
    return 0;
}

static enum subject subject_of(const char *name)
{
    if (text_equal(name, "User_List"))
        return OF_USER;
    if (text_equal(name, "job_state"))
        return OF_STATE;
    if (text_equal(name, "queue"))
        return OF_QUEUE;
    return OF_ATTRIBUTE;
}

int filter_add(struct filter *filter, struct pool *pool, const char *name, const char *resource,
               enum relation relation, const char *value, struct errmsg *err)
{
    static const unsigned accepted[] = {
        [IS_EQ] = SAME,  [IS_NE] = BELOW | ABOVE | ABSENT, [IS_GE] = SAME | ABOVE,
        [IS_GT] = ABOVE, [IS_LE] = BELOW | SAME,           [IS_LT] = BELOW,
    };
    struct condition *condition = pool_array(pool, 1, sizeof *condition);
    struct condition **place = &filter->first;

    if (!condition)
        return errmsg_nomem(err);
    *condition = (struct condition){
        .subject = subject_of(name), .accepted = accepted[relation], .name = name, .value = value};
    if (resource && read_resource(condition, pool, resource, err) < 0)
        return -1;
    /* Those that need a whole report go last, so that fewer jobs come to them. */
    while (*place && (*place)->subject != OF_ATTRIBUTE)
        place = &(*place)->next;
    condition->next = *place;
    *place = condition;
    return 0;
}

int filter_test(const struct filter *filter, const struct job *job, bool *taken, struct errmsg *err)
{
    *taken = true;
    for (const struct condition *at = filter->first; at && *taken; at = at->next) {
        int order = compare(at, job, err);

        if (order < 0)
            return -1;
        *taken = ((unsigned)order & at->accepted) != 0;
    }
    return 0;
}

bool filter_only_user(const struct filter *filter, uid_t *uid)
{
    for (const struct condition *at = filter->first; at; at = at->next) {
        const struct passwd *user;

        if (at->subject != OF_USER || at->accepted != SAME)
            continue;
        /* A list of several users is nobody's name. */
        user = getpwnam(at->value);
        if (user) {
            *uid = user->pw_uid;
            return true;
        }
    }
    return false;
}
