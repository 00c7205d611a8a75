/* parse.c: nodespec parse, which prints a request as JSON. */
#include "commands/common/command.h"
#include "commands/common/input.h"
#include "commands/nodespec/nodespec.h"
#include "lib/request/shape.h"
#include "lib/util/text.h"

#include <unistd.h>

static const char usage[] =
    "usage: nodespec parse [QSUB_OPTION...] [SCRIPT]\n"
    "Prints the request as JSON, with its totals in nodes, slots and walltime (seconds). Without\n"
    "SCRIPT, it reads the standard input, unless that is a terminal or empty. It needs no "
    "cluster,\n"
    "and so applies no queue's defaults.\n";

static void put_total(struct json_work *work, json_object *object, const char *key, uint64_t total)
{
    json_put(work, object, key, json_object_new_int64((int64_t)total));
}

static void put_parts(struct json_work *work, json_object *root, const struct shape *shape)
{
    json_object *parts = json_put(work, root, "chunks", json_object_new_array());

    for (size_t i = 0; i < shape->count; i++) {
        const struct part *part = &shape->parts[i];
        json_object *object = json_put(work, parts, NULL, json_object_new_object());

        json_put_number(work, object, "count", part->count);
        json_put_number(work, object, "cpus", part->cpus);
        json_put_number(work, object, "ranks", part->ranks);
        json_put_number(work, object, "threads", part->threads);
        json_put_number(work, object, "gpus", part->gpus);
        json_put_number(work, object, "memory", part->memory);
        json_put_words(work, object, "names", &part->words);
    }
}

bool has_script_on_stdin(int argc, char **argv)
{
    struct written_options command = {0};
    struct errmsg err;

    if (written_from_command(&command_pool, (const char *const *)argv + 1, (size_t)argc - 1,
                             &command, &err) < 0)
        command_fail(&err);
    return !command.operands.count && !isatty(STDIN_FILENO) && ungetc(getchar(), stdin) != EOF;
}

int parse_main(int argc, char **argv)
{
    struct json_work work = {.pool = &command_pool};
    const struct request *request;
    json_object *root;
    struct shape shape;
    struct errmsg err;
    struct input input;

    command_begin(argc, argv, usage);
    input_read(argc, argv, has_script_on_stdin(argc, argv), &input);
    request = &input.options.request;
    if (shape_from_resources(&command_pool, &request->resources, &shape, &err) < 0)
        command_fail(&err);
    root = json_object_new_object();
    request_to_json(request, &work, root);
    put_total(&work, root, "nodes", shape_node_count(&shape));
    put_total(&work, root, "slots", shape.slots);
    json_put_number(&work, root, "walltime", request->resources.item[RES_WALLTIME].amount);
    put_parts(&work, root, &shape);
    puts(text_make_safe(command_need(json_finish(&work, root))));
    return 0;
}
