#include "lib/request/request.h"

#include "lib/request/array.h"
#include "lib/util/text.h"

#include <string.h>

static const char *const attribute_names[ATTR_COUNT] = {
    [ATTR_JOIN_PATH] = "Join_Path",
    [ATTR_KEEP_FILES] = "Keep_Files",
    [ATTR_MAIL_POINTS] = "Mail_Points",
    [ATTR_PRIORITY] = "Priority",
    [ATTR_CHECKPOINT] = "Checkpoint",
    [ATTR_ARRAY_REQUEST] = "job_array_request",
    [ATTR_PRO_ARRAY] = "array_indices_submitted",
    [ATTR_PROJECT] = "project",
    [ATTR_GROUP_LIST] = "group_list",
    [ATTR_UMASK] = "umask",
    [ATTR_FAULT_TOLERANT] = "fault_tolerant",
    [ATTR_INTERACTIVE] = "interactive",
    [ATTR_STAGEIN] = "stagein",
    [ATTR_STAGEOUT] = "stageout",
    [ATTR_DEPEND] = "depend",
};

const char *attribute_name(enum attribute_id id)
{
    return attribute_names[id];
}

void attributes_to_json(const struct attributes *set, struct json_work *work, json_object *parent)
{
    json_object *object = NULL;

    for (int id = 0; id < ATTR_COUNT; id++) {
        if (set->text[id] && !object)
            object = json_put(work, parent, "attributes", json_object_new_object());
        json_put_string(work, object, attribute_names[id], set->text[id]);
    }
}

void attributes_from_json(struct attributes *set, struct json_work *work, json_object *parent)
{
    json_object *object = json_get(work, parent, "attributes", json_type_object);

    for (int id = 0; object && id < ATTR_COUNT; id++) {
        set->text[id] = json_get_string(work, object, attribute_names[id]);
        work->failed |= set->text[id] && strlen(set->text[id]) > ATTRIBUTE_MAX_TEXT;
    }
}

int request_check_name(const char *name, struct errmsg *err)
{
    if (strlen(name) > REQUEST_MAX_NAME)
        return errmsg_set(err, STATUS_USAGE, "the name is over the limit of %d bytes; shorten it",
                          REQUEST_MAX_NAME);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (*c <= ' ' || *c == 0x7f)
            return errmsg_set(
                err, STATUS_USAGE,
                "the name '%.80s' holds a blank or a control character; use '_' for it", name);
    return 0;
}

int request_parse_priority(const char *text, uint32_t *nice, struct errmsg *err)
{
    bool lower = *text == '-';
    const char *digits = lower || *text == '+' ? text + 1 : text;
    uint64_t size, largest = lower ? 1024 : 1023;

    if (!text_number(digits, &size) || size > largest)
        return errmsg_set(err, STATUS_USAGE, "'%.80s' is not a priority; give -1024 to 1023", text);
    *nice = lower ? (uint32_t)size : 0;
    return 0;
}

void request_to_json(const struct request *request, struct json_work *work, json_object *object)
{
    json_put_number(work, object, "door", request->submitted_by);
    json_put_string(work, object, "queue", request->queue);
    json_put_string(work, object, "server", request->server);
    json_put_string(work, object, "name", request->name);
    json_put_string(work, object, "account", request->account);
    json_put_number(work, object, "array_size", request->array_size);
    json_put_number(work, object, "node_memory_mb", request->node_memory_mb);
    json_put_number(work, object, "one_job", request->one_job);
    resources_to_json(&request->resources, work,
                      json_put(work, object, "resources", json_object_new_object()));
    attributes_to_json(&request->attributes, work, object);
}

int request_from_json(struct request *request, struct pool *pool, json_object *object,
                      struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    json_object *resources = json_get(&work, object, "resources", json_type_object);

    *request = (struct request){
        .submitted_by = (enum submit_command)json_get_number(&work, object, "door", BY_WRAPPER),
        .queue = json_get_string(&work, object, "queue"),
        .server = json_get_string(&work, object, "server"),
        .name = json_get_string(&work, object, "name"),
        .account = json_get_string(&work, object, "account"),
        .array_size = (uint32_t)json_get_number(&work, object, "array_size", ARRAY_MAX_INDEX + 1),
        .node_memory_mb = json_get_number(&work, object, "node_memory_mb", UINT32_MAX),
        .one_job = json_get_number(&work, object, "one_job", 1),
    };
    attributes_from_json(&request->attributes, &work, object);
    if (work.failed || (request->queue && !text_is_name(request->queue)))
        return errmsg_set(
            err, STATUS_FAILED,
            "the request is malformed; submit with the qsub that came with this plugin");
    if (resources_from_json(&request->resources, pool, resources, err) < 0)
        return -1;
    for (int id = 0; id < RES_COUNT; id++)
        if (request->resources.item[id].text && resource_find_for_job(resource_name(id), err) < 0)
            return -1;
    return 0;
}
