#include "commands/nodespec/idioms.h"

#include "lib/util/text.h"

#include <string.h>

#define OUTSIDE_JOB                                                                                \
    " to the job's nodes runs outside the job, unless the site has pam_slurm_adopt: with none of " \
    "its limits, and past its end; "

/* A line is reported if it has the word, and all else in the row holds. */
static const struct idiom {
    const char *word;
    const char *with;        /* another word of that line */
    const char *unless[3];   /* text of that line */
    const char *in_script;   /* text anywhere in the script */
    bool needs_unlike_parts; /* the script asks for nodes with a '+' */
    const char *text;
} idioms[] = {
    {.word = "PBS_JOBCOOKIE",
     .text = "$PBS_JOBCOOKIE is not set here; use $PBS_JOBID to tell jobs apart"},
    {.word = "PBS_MICFILE",
     .text = "$PBS_MICFILE is not set here; ask for such nodes by a property"},
    {.word = "PBS_MOMPORT",
     .text = "$PBS_MOMPORT is not set here, as there is no pbs_mom; start tasks with pbsdsh"},
    {.word = "/var/spool/torque",
     .text = "Torque's spool folder does not exist here; use $PBS_NODEFILE, and find output where "
             "-o says"},
    {.word = "/var/spool/pbs",
     .text = "PBS's spool folder does not exist here; use $PBS_NODEFILE, and find output where -o "
             "says"},
    {.word = "aprun", .text = "aprun does not exist under Slurm; use srun or mpirun"},
    {.word = "momctl", .text = "momctl does not exist here; use pbsnodes or scontrol show node"},
    /* Hydra's "-launcher ssh" still goes through our agent. */
    {.word = "ssh",
     .unless = {"nodespec-rsh", "launcher", "bootstrap"},
     .in_script = "PBS_NODEFILE",
     .text = "ssh" OUTSIDE_JOB "write nodespec-rsh in its place"},
    {.word = "rsh",
     .unless = {"launcher", "bootstrap", "plm rsh"},
     .in_script = "PBS_NODEFILE",
     .text = "rsh" OUTSIDE_JOB "write nodespec-rsh in its place"},
    {.word = "--sshloginfile",
     .unless = {"nodespec-rsh"},
     .text = "GNU parallel's ssh" OUTSIDE_JOB "add --ssh nodespec-rsh"},
    {.word = "--slf",
     .unless = {"nodespec-rsh"},
     .text = "GNU parallel's ssh" OUTSIDE_JOB "add --ssh nodespec-rsh"},
    {.word = "pdsh",
     .unless = {"nodespec-rsh"},
     .text = "pdsh" OUTSIDE_JOB "use pbsdsh -u, or pdsh -R exec nodespec-rsh %h"},
    {.word = "pbs_tmrsh", .text = "pbs_tmrsh does not exist here; write nodespec-rsh in its place"},
    {.word = "pbs_track",
     .text = "pbs_track does not exist here; start the program with nodespec-rsh"},
    {.word = "pbs_attach",
     .text = "pbs_attach does not exist here; start the program with nodespec-rsh"},
    {.word = "tm",
     .with = "ras",
     .text = "Open MPI's ras tm reads Torque's spool folder; remove it, as mpirun finds the job's "
             "nodes"},
    {.word = "pbsdsh",
     .with = "nohup",
     .text = "what a task leaves in the background ends with pbsdsh; keep the task in the "
             "foreground, and put pbsdsh itself in the background"},
    {.word = "uniq",
     .with = "PBS_NODEFILE",
     .unless = {"wc", "uniq -c"},
     .in_script = "mpi",
     .needs_unlike_parts = true,
     .text = "in a host file, Open MPI gives a host that is named once only the slots of the job's "
             "smallest node; give it $PBS_NODEFILE itself, or write HOST slots=N"},
};

struct line {
    const char *start;
    size_t length;
};

static struct line line_at(const char *start)
{
    return (struct line){start, strcspn(start, "\n")};
}

/* Its start is NULL after the last. */
static struct line next_line(struct line line)
{
    return line.start[line.length] ? line_at(line.start + line.length + 1) : (struct line){0};
}

static const char *find_from(struct line line, const char *from, const char *text)
{
    return memmem(from, line.length - (size_t)(from - line.start), text, strlen(text));
}

static bool has_text(struct line line, const char *text)
{
    return find_from(line, line.start, text) != NULL;
}

static bool is_in(char c, const char *set)
{
    return c && strchr(set, c);
}

/* "~/.ssh" does not have the word ssh, nor "nodespec-rsh" the word rsh. */
static bool has_word(struct line line, const char *word)
{
    for (const char *at = find_from(line, line.start, word); at;
         at = find_from(line, at + 1, word)) {
        bool starts = at == line.start || !is_in(at[-1], TEXT_LETTERS TEXT_DIGITS "_.-");

        if (starts && !is_in(at[strlen(word)], TEXT_LETTERS TEXT_DIGITS "_"))
            return true;
    }
    return false;
}

static bool asks_for_unlike_parts(const char *script)
{
    for (struct line line = line_at(script); line.start; line = next_line(line)) {
        bool names_parts = has_text(line, "nodes=") || has_text(line, "select=");

        if (text_after(line.start, "#PBS") && names_parts && has_text(line, "+"))
            return true;
    }
    return false;
}

static bool applies_to_script(const struct idiom *idiom, const char *script)
{
    if (!strstr(script, idiom->word))
        return false;
    if (idiom->in_script && !strstr(script, idiom->in_script))
        return false;
    return !idiom->needs_unlike_parts || asks_for_unlike_parts(script);
}

static bool applies_to_line(const struct idiom *idiom, struct line line)
{
    if (line.start[strspn(line.start, TEXT_BLANKS)] == '#')
        return false;
    for (size_t i = 0; i < ARRAY_SIZE(idiom->unless) && idiom->unless[i]; i++) {
        if (has_text(line, idiom->unless[i]))
            return false;
    }
    if (idiom->with && !has_word(line, idiom->with))
        return false;
    return has_word(line, idiom->word);
}

void idioms_find(const char *script, void (*found)(void *context, unsigned line, const char *text),
                 void *context)
{
    for (const struct idiom *idiom = idioms; idiom < idioms + ARRAY_SIZE(idioms); idiom++) {
        unsigned number = 1;

        if (!applies_to_script(idiom, script))
            continue;
        for (struct line line = line_at(script); line.start; line = next_line(line), number++) {
            if (applies_to_line(idiom, line))
                found(context, number, idiom->text);
        }
    }
}
