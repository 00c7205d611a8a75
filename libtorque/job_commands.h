/* job_commands.h: the verbs of torque-call that a command does, so that a call and that command can
 * never differ. In each, words has the operand, then the arguments, then NULL. They return the
 * command's exit status. */
#ifndef NODESPEC_JOB_COMMANDS_H
#define NODESPEC_JOB_COMMANDS_H

/* The operand is the script. Each attribute is a name, a resource and a value. Prints the id. */
int job_command_submit(char **words);
/* The arguments are attributes too. */
int job_command_alter(char **words);
/* The argument is the signal. */
int job_command_signal(char **words);
/* The argument is the queue. */
int job_command_move(char **words);
int job_command_rerun(char **words);

#endif
