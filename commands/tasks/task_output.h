/* task_output.h: writes the output of tasks that run side by side, a whole line at a time. */
#ifndef NODESPEC_TASK_OUTPUT_H
#define NODESPEC_TASK_OUTPUT_H

#include "lib/formats/task_message.h"

/* Starts with output and errors set, and the rest 0. */
struct task_output {
    int output, errors;
    bool failed;      /* something could not be written, which has been reported */
    void *open_lines; /* a tree of the lines that have not ended yet */
};

/* For the job's own output files, or this process's streams if there are no such files here. */
struct task_output task_output_of_job(void);

/* Takes any message of a launcher. A task's end or loss writes what is left of its output. */
void task_output_take(struct task_output *output, const struct message *message);

/* Returns false, and leaves errno, if not all could be written. */
bool task_output_write(int fd, const char *data, size_t length);

#endif
