#include "commands/common/parents.h"

#include "commands/common/child.h"
#include "commands/common/command.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Lines of "ID INDEX" for the parents that Slurm knows; INDEX is N/A unless it is an array. It asks
 * squeue, because loading libslurm would slow down every qsub. */
static FILE *list_parents(const struct depend *depend)
{
    static const char *const fixed[] = {"--noheader", "--all", "--states=all", "--format=%F %K"};
    struct words argv = {0}, environment = child_environment();
    struct builder ids = {0};
    int output = child_file("", 0), status;
    FILE *stream = command_need(fdopen(output, "r"));
    char line[256];

    command_add(&argv, SLURM_BINDIR "squeue");
    for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
        command_add(&argv, fixed[i]);
    for (size_t i = 0; i < depend->count; i++)
        builder_printf(&ids, "%s%u", i ? "," : "--jobs=", depend->parents[i].id.number);
    command_add(&argv, builder_finish(&ids, &command_pool));
    if (depend->needs_elements)
        command_add(&argv, "--array");
    status = child_wait(child_spawn(&argv, &environment, STDIN_FILENO, output, output));
    rewind(stream);
    if (status && fgets(line, sizeof line, stream) && !strstr(line, "Invalid job id"))
        command_die(STATUS_FAILED, "depend: cannot look up the jobs: %.*s; submit again later",
                    (int)strcspn(line, "\n"), line);
    return stream;
}

const char *parents_check(const struct depend *depend)
{
    struct builder text = {0};
    enum {
        UNKNOWN,
        PLAIN,
        ARRAY
    } *kinds = command_need(pool_array(&command_pool, depend->count, sizeof *kinds));
    FILE *stream = list_parents(depend);
    char *line = NULL;
    size_t size = 0;

    builder_printf(&text, "%s", depend->slurm);
    while (getline(&line, &size, stream) > 0) {
        char *index;
        unsigned long number = strtoul(line, &index, 10);

        for (size_t i = 0; i < depend->count; i++) {
            if (depend->parents[i].id.number != number)
                continue;
            kinds[i] = strstr(index, "N/A") ? PLAIN : ARRAY;
            if (depend->parents[i].all_must_fail)
                builder_printf(&text, ",afternotok:%lu_%lu", number, strtoul(index, NULL, 10));
        }
    }
    free(line);
    fclose(stream);
    for (size_t i = 0; i < depend->count; i++) {
        uint32_t number = depend->parents[i].id.number;

        if (kinds[i] == UNKNOWN)
            command_die(STATUS_BAD_DEPENDENCY,
                        "depend: job %u does not exist, or ended too long ago to tell how; remove "
                        "it from the list",
                        number);
        if (kinds[i] == PLAIN && depend->parents[i].must_be_array)
            command_die(STATUS_BAD_DEPENDENCY,
                        "depend: job %u is not an array; write it like afterok:%u", number, number);
    }
    return command_need(builder_finish(&text, &command_pool));
}
