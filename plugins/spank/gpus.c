#include "plugins/spank/gpus.h"

#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"

#include <stdlib.h>
#include <string.h>

/* list is like "0,2-3)". Returns how many are still wanted. */
static uint32_t add_indexes(const char *list, const char *host, uint32_t wanted,
                            struct builder *lines)
{
    while (strspn(list, TEXT_DIGITS)) {
        char *end;
        unsigned long first = strtoul(list, &end, 10), last = first;

        if (*end == '-')
            last = strtoul(end + 1, &end, 10);
        for (; first <= last && wanted; first++, wanted--)
            builder_printf(lines, "%s-gpu%lu\n", host, first);
        list = end + strspn(end, ",");
    }
    return wanted;
}

/* detail is like "gpu:a100:2(IDX:0,2),gpu:k80:1(IDX:3-3)". Returns how many are still wanted. */
static uint32_t add_lines(const char *detail, const char *host, uint32_t wanted,
                          struct builder *lines)
{
    static const char tag[] = "(IDX:";
    const char *item = detail;

    while (item && *item) {
        bool is_gpu = text_after(item, "gpu:") || text_after(item, "gpu(");
        const char *indexes = strstr(item, tag);

        if (is_gpu && indexes)
            wanted = add_indexes(indexes + strlen(tag), host, wanted, lines);
        item += strcspn(item, ")");
        item += strspn(item, "),");
    }
    return wanted;
}

/* Fills details, which has an entry for each node of the layout. */
static int find_details(struct pool *pool, const struct layout *layout, const char **details,
                        struct errmsg *err)
{
    for (size_t c = 0; controller_component(c); c++) {
        const slurm_job_info_t *job = controller_component(c);
        struct words hosts = {0};

        if (job->gres_detail_cnt && job->nodes &&
            hostlist_expand(pool, job->nodes, &hosts, err) < 0)
            return -1;
        for (size_t i = 0; i < hosts.count && i < job->gres_detail_cnt; i++) {
            long at = layout_find(layout, hosts.item[i]);

            if (at >= 0)
                details[at] = job->gres_detail_str[i];
        }
    }
    return 0;
}

int gpus_list(struct pool *pool, const struct layout *layout, struct builder *lines,
              struct errmsg *err)
{
    const char **details = pool_array(pool, layout->count, sizeof *details);

    if (!details)
        return errmsg_nomem(err);
    if (find_details(pool, layout, details, err) < 0)
        return -1;
    for (size_t i = 0; i < layout->count; i++) {
        const struct layout_node *node = &layout->nodes[i];

        if (node->gpus && !controller_component(0))
            return errmsg_set(
                err, STATUS_FAILED,
                "cannot ask the controller which GPUs the job has: %s; submit it again",
                controller_failure());
        if (add_lines(details[i], node->host, node->gpus, lines))
            return errmsg_set(err, STATUS_FAILED,
                              "Slurm names fewer than the %u GPUs asked for on %s; an admin should "
                              "check that gres.conf gives each a File",
                              node->gpus, node->host);
    }
    return 0;
}
