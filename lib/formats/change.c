#include "lib/formats/change.h"

#include "lib/util/text.h"

enum { CHANGE_MAX_TEXT = 4096, STATUS_MAX = 255 };

bool change_names_resources(const struct change *change)
{
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (change->resources.item[id].text)
            return true;
    return false;
}

char *change_encode(const struct change *change, struct pool *pool)
{
    struct json_work work = {.pool = pool};
    json_object *root = json_object_new_object();

    json_put_number(&work, root, "id", change->id);
    json_put_string(&work, root, "queue", change->queue);
    resources_to_json(&change->resources, &work,
                      json_put(&work, root, "resources", json_object_new_object()));
    json_put_number(&work, root, "user_hold", change->user_hold);
    json_put_number(&work, root, "replaces_depend", change->replaces_depend);
    json_put_string(&work, root, "depend", change->depend);
    return json_finish(&work, root);
}

static int read_change(struct pool *pool, json_object *root, struct change *change,
                       struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    json_object *resources = json_get(&work, root, "resources", json_type_object);

    change->id = (uint32_t)json_get_number(&work, root, "id", UINT32_MAX);
    change->queue = json_get_string(&work, root, "queue");
    change->user_hold = (enum hold_change)json_get_number(&work, root, "user_hold", HOLD_LIFTED);
    change->replaces_depend = json_get_number(&work, root, "replaces_depend", 1);
    change->depend = json_get_string(&work, root, "depend");
    if (work.failed || !change->id)
        return errmsg_set(err, STATUS_FAILED, "the change is malformed; use qmove or qalter");
    if (change->queue && *change->queue && !text_is_name(change->queue))
        return errmsg_set(err, STATUS_UNKNOWN_QUEUE,
                          "Unknown queue '%.80s'; qstat -Q lists the queues", change->queue);
    if (resources_from_json(&change->resources, pool, resources, err) < 0)
        return -1;
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (change->resources.item[id].text && resource_find_for_job(resource_name(id), err) < 0)
            return -1;
    return 0;
}

int change_parse(struct pool *pool, const char *text, struct change *change, struct errmsg *err)
{
    json_object *root = json_parse(text, CHANGE_MAX_TEXT, err);
    int result;

    *change = (struct change){0};
    if (!root)
        return -1;
    result = read_change(pool, root, change, err);
    json_object_put(root);
    return result;
}

void change_verdict_to_json(const struct change_verdict *verdict, struct json_work *work,
                            json_object *parent)
{
    json_object *object;

    if (!verdict->id)
        return;
    object = json_put(work, parent, "verdict", json_object_new_object());
    json_put_number(work, object, "id", verdict->id);
    json_put_number(work, object, "status", (uint64_t)verdict->status);
    json_put_string(work, object, "text", verdict->text);
}

struct change_verdict change_verdict_from_json(struct json_work *work, json_object *parent)
{
    json_object *object = json_get(work, parent, "verdict", json_type_object);
    struct change_verdict verdict;

    verdict.id = (uint32_t)json_get_number(work, object, "id", UINT32_MAX);
    verdict.status = (int)json_get_number(work, object, "status", STATUS_MAX);
    verdict.text = json_get_string(work, object, "text");
    return verdict;
}
