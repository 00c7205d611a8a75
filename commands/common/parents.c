#include "commands/common/parents.h"

#include "commands/common/child.h"
#include "commands/common/command.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

const char *parents_check(const struct depend *depend)
{
    struct words argv = {0}, environment = child_environment();
    int input = child_file(depend->text, strlen(depend->text)), output = child_file("", 0);
    FILE *stream = command_need(fdopen(output, "r"));
    struct builder said = {0};
    const char *answer;
    int status;

    command_add(&argv, NODESPEC_LIBEXECDIR "/judge-parents");
    lseek(input, 0, SEEK_SET);
    status = child_wait(child_spawn(&argv, &environment, input, output, STDERR_FILENO));
    close(input);
    rewind(stream);
    builder_read(&said, stream, SIZE_MAX);
    fclose(stream);
    answer = command_need(builder_finish(&said, &command_pool));
    if (status)
        command_die(status, "%s",
                    *answer ? answer : "depend: cannot look up the jobs; try again later");
    return answer;
}
