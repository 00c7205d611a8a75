#include "lib/formats/exchange.h"

#include <string.h>
#include <time.h>

enum { EXCHANGE_VERSION = 1, ANSWER_MAX_TEXT = 1 << 20 };

uint64_t exchange_now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

bool question_has_expired(const struct question *question, struct answer *answer)
{
    uint64_t now = exchange_now_ms();

    if (!question->expires_ms || now <= question->expires_ms)
        return false;
    answer->verdict = VERDICT_AGAIN;
    answer->since = question->since;
    answer->expired_at_ms = now;
    return true;
}

char *question_encode(const struct question *question, struct pool *pool, struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    json_object *root = json_object_new_object();
    char *text;

    json_put_number(&work, root, "v", EXCHANGE_VERSION);
    json_put_number(&work, root, "components", question->components);
    json_put_number(&work, root, "since", question->since);
    json_put_number(&work, root, "expires", question->expires_ms);
    json_put_number(&work, root, "wants_paths", question->wants_paths);
    request_to_json(&question->request, &work, root);
    text = json_finish(&work, root);
    if (!text)
        errmsg_nomem(err);
    else if (strlen(text) > QUESTION_MAX_TEXT)
        errmsg_set(err, STATUS_EXCEEDS,
                   "the request is over the limit of %d bytes; name fewer hosts",
                   QUESTION_MAX_TEXT);
    else
        return text;
    return NULL;
}

int question_parse(struct pool *pool, const char *text, struct question *question,
                   struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    json_object *root = json_parse(text, QUESTION_MAX_TEXT, err);
    int result;

    if (!root)
        return errmsg_prefix(err, "--" OPTION_REQUEST
                                  " is for qsub's own use, and this one cannot be read");
    question->components =
        (uint32_t)json_get_number(&work, root, "components", PLAN_MAX_COMPONENTS);
    question->since = json_get_number(&work, root, "since", INT64_MAX);
    question->expires_ms = json_get_number(&work, root, "expires", INT64_MAX);
    question->wants_paths = json_get_number(&work, root, "wants_paths", 1);
    if (json_get_number(&work, root, "v", INT32_MAX) != EXCHANGE_VERSION || work.failed)
        result = errmsg_set(
            err, STATUS_FAILED,
            "the request is not of version %d; submit with the qsub that came with this plugin",
            EXCHANGE_VERSION);
    else
        result = request_from_json(&question->request, pool, root, err);
    json_object_put(root);
    return result;
}

char *answer_encode(const struct answer *answer, struct pool *pool, struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    json_object *root = json_object_new_object();
    json_object *shape =
        answer->geometry_count ? json_put(&work, root, "shape", json_object_new_array()) : NULL;
    char *text;

    json_put_number(&work, root, "verdict", answer->verdict);
    if (answer->verdict == VERDICT_REFUSED) {
        json_put_number(&work, root, "status", (uint64_t)answer->refusal.status);
        json_put_string(&work, root, "refusal", answer->refusal.text);
    }
    for (size_t i = 0; i < answer->geometry_count; i++) {
        json_object *object = json_put(&work, shape, NULL, json_object_new_object());

        json_put_number(&work, object, "nodes", answer->geometries[i].nodes);
        json_put_number(&work, object, "tasks", answer->geometries[i].tasks);
        json_put_number(&work, object, "tasks_per_node", answer->geometries[i].tasks_per_node);
        json_put_number(&work, object, "cpus_per_task", answer->geometries[i].cpus_per_task);
    }
    json_put_number(&work, root, "since", answer->since);
    json_put_number(&work, root, "expired_at", answer->expired_at_ms);
    if (answer->verdict == VERDICT_PATHS)
        pathmap_to_json(&answer->paths, &work,
                        json_put(&work, root, "paths", json_object_new_object()));
    json_put_string(&work, root, "server", answer->server);
    json_put_words(&work, root, "notices", &answer->notices);
    json_put_words(&work, root, "variables", &answer->variables);
    text = json_finish(&work, root);
    text = text ? pool_printf(pool, ANSWER_TAG "%s", text) : NULL;
    if (!text)
        errmsg_nomem(err);
    return text;
}

static void get_shape(struct answer *answer, struct json_work *work, json_object *shape)
{
    answer->geometry_count = json_length(shape);
    answer->geometries = pool_array(work->pool, answer->geometry_count, sizeof *answer->geometries);
    work->failed |= !answer->geometries;
    for (size_t i = 0; !work->failed && i < answer->geometry_count; i++) {
        json_object *object = json_object_array_get_idx(shape, i);

        answer->geometries[i] = (struct geometry){
            .nodes = (uint32_t)json_get_number(work, object, "nodes", UINT32_MAX),
            .tasks = (uint32_t)json_get_number(work, object, "tasks", UINT32_MAX),
            .tasks_per_node = (uint32_t)json_get_number(work, object, "tasks_per_node", UINT32_MAX),
            .cpus_per_task = (uint32_t)json_get_number(work, object, "cpus_per_task", UINT32_MAX),
        };
    }
}

int answer_parse(struct pool *pool, const char *text, struct answer *answer, struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    json_object *root = json_parse(text, ANSWER_MAX_TEXT, err);
    const char *refusal = json_get_string(&work, root, "refusal");
    int status = (int)json_get_number(&work, root, "status", UINT8_MAX);

    *answer = (struct answer){
        .verdict = (enum verdict)json_get_number(&work, root, "verdict", VERDICT_PATHS),
        .since = json_get_number(&work, root, "since", INT64_MAX),
        .expired_at_ms = json_get_number(&work, root, "expired_at", INT64_MAX),
        .server = json_get_string(&work, root, "server"),
        .notices = json_get_words(&work, root, "notices"),
        .variables = json_get_words(&work, root, "variables"),
    };
    errmsg_set(&answer->refusal, status ? status : STATUS_FAILED, "%s", refusal ? refusal : "");
    get_shape(answer, &work, json_get(&work, root, "shape", json_type_array));
    pathmap_from_json(&answer->paths, &work, json_get(&work, root, "paths", json_type_object));
    work.failed |= !root || (answer->verdict == VERDICT_ACCEPTED && !answer->server);
    json_object_put(root);
    return work.failed ? errmsg_set(err, STATUS_FAILED,
                                    "the controller's answer cannot be read; install the same "
                                    "release of slurm-nodespec on every host")
                       : 0;
}
