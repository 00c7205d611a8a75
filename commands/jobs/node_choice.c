#include "commands/jobs/node_choice.h"

#include "commands/jobs/output.h"
#include "commands/jobs/status.h"
#include "lib/util/text.h"

/* taken has a place for each of the message's nodes. */
static void take(struct node_choice *choice, const node_info_t *node, bool *taken)
{
    bool *mark = &taken[node - choice->table.message->node_array];

    if (!*mark)
        choice->item[choice->count++] = node;
    *mark = true;
}

static int take_property(struct node_choice *choice, const char *property, bool *taken,
                         struct errmsg *err)
{
    int result =
        errmsg_set(err, STATUS_USAGE, "No nodes found with the property '%.80s'", property);

    for (size_t i = 0; i < choice->table.count; i++) {
        if (text_equal(property, "ALL") ||
            name_list_has(choice->table.item[i]->features, property)) {
            take(choice, choice->table.item[i], taken);
            result = 0;
        }
    }
    return result;
}

static int take_name(struct node_choice *choice, const char *name, bool *taken, struct errmsg *err)
{
    const node_info_t *node = node_find(&choice->table, name);
    struct nearest nearest = {.word = name};

    if (node) {
        take(choice, node, taken);
        return 0;
    }
    for (size_t i = 0; i < choice->table.count; i++)
        nearest_offer(&nearest, choice->table.item[i]->name);
    return errmsg_set(err, STATUS_FAILED, "Unknown node '%.80s'%s; pbsnodes -l all lists them",
                      name, nearest.hint);
}

static int take_operand(struct node_choice *choice, const char *operand, bool *taken,
                        struct errmsg *err)
{
    if (*operand == ':')
        return take_property(choice, operand + 1, taken, err);
    return take_name(choice, operand, taken, err);
}

void node_choice_load(struct node_choice *choice, char *const *operands, size_t count)
{
    struct errmsg err;
    bool *taken;

    if (node_table_load(&choice->table, &err) < 0)
        command_fail(&err);
    if (!count) {
        choice->item = choice->table.item;
        choice->count = choice->table.count;
        return;
    }
    choice->item =
        command_need(pool_array(&command_pool, choice->table.count, sizeof(const node_info_t *)));
    taken =
        command_need(pool_array(&command_pool, choice->table.message->record_count, sizeof *taken));
    for (size_t i = 0; i < count; i++) {
        if (take_operand(choice, operands[i], taken, &err) < 0)
            choice->status = command_report(&err);
    }
}

void node_choice_show(struct node_choice *choice, node_reporter *describe,
                      void (*show)(const struct report *report))
{
    struct pool pool = {0};
    struct report report;
    struct errmsg err;

    if (node_table_add_jobs(&choice->table, choice->item, choice->count, &status_reader, &err) < 0)
        command_fail(&err);
    for (size_t i = 0; i < choice->count; i++) {
        if (describe(&choice->table, choice->item[i], &pool, &report, &err) < 0)
            command_fail(&err);
        show(&report);
        pool_release(&pool);
    }
}

void node_choice_output(struct node_choice *choice)
{
    node_choice_show(choice, node_report, output_report);
}
