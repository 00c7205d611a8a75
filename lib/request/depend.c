#include "lib/request/depend.h"

#include "lib/request/list.h"
#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <string.h>

static const struct type {
    const char *torque, *slurm;
    bool of_array;
} types[] = {
    {"after", "after", false},
    {"afterok", "afterok", false},
    {"afternotok", "afternotok", false},
    {"afterany", "afterany", false},
    {"afterstartarray", "after", true},
    {"afterokarray", "afterok", true},
    {"afternotokarray", "afternotok", true},
    {"afteranyarray", "afterany", true},
};

static const struct type *find_type(const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};

    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        if (strcasecmp(name, types[i].torque) == 0)
            return &types[i];
        nearest_offer(&nearest, types[i].torque);
    }
    if (strncasecmp(name, "before", strlen("before")) == 0 || strcasecmp(name, "on") == 0)
        errmsg_set(err, STATUS_USAGE,
                   "%.40s cannot be honoured, as a Slurm job only names the jobs it waits for; "
                   "submit the first job first, and give the second afterok:ID",
                   name);
    else
        errmsg_set(err, STATUS_USAGE,
                   "'%.80s' is not a type of dependency%s; write it like afterok:ID:ID,afterany:ID",
                   name, nearest.hint);
    return NULL;
}

static int add_parent(const struct type *type, const char *text, struct depend *depend,
                      struct builder *slurm, struct errmsg *err)
{
    struct depend_parent *parent = &depend->parents[depend->count++];

    if (strstr(text, "]["))
        return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                          "%.80s waits for a count of elements, which Slurm cannot; name the whole "
                          "array, or single elements",
                          text);
    if (jobid_parse(text, &parent->id, err) < 0) {
        err->status = STATUS_BAD_DEPENDENCY;
        return -1;
    }
    parent->type = type->slurm;
    parent->must_be_array = type->of_array || parent->id.form != JOBID_PLAIN;
    parent->all_must_fail =
        strcmp(type->torque, "afternotokarray") == 0 && parent->id.form != JOBID_ELEMENT;
    depend->needs_elements |= parent->all_must_fail;
    builder_printf(slurm, ":%u", parent->id.number);
    if (parent->id.form == JOBID_ELEMENT)
        builder_printf(slurm, "_%u", parent->id.index);
    return 0;
}

static int read_clause(char *clause, struct depend *depend, struct builder *slurm,
                       struct errmsg *err)
{
    const struct type *type = find_type(list_next(&clause, ":"), err);
    size_t before = depend->count;
    char *id;

    if (!type)
        return -1;
    builder_join(slurm, ",", type->slurm);
    /* Scripts build such lists in a loop, which leaves a ':' at one end. */
    while ((id = list_next(&clause, ":")))
        if (*id && add_parent(type, id, depend, slurm, err) < 0)
            return -1;
    if (depend->count == before)
        return errmsg_set(err, STATUS_BAD_DEPENDENCY, "%s names no job; write it like %s:12",
                          type->torque, type->torque);
    return 0;
}

int depend_parse(struct pool *pool, const char *text, struct depend *depend, struct errmsg *err)
{
    struct builder slurm = {0};
    char *rest, *clause;
    size_t most = 0;
    int result = 0;

    for (const char *c = text; *c; c++)
        most += *c == ':';
    if (most > DEPEND_MAX_JOBS)
        return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                          "depend: over the limit of %d jobs; wait for an array instead",
                          DEPEND_MAX_JOBS);
    *depend =
        (struct depend){.text = text, .parents = pool_array(pool, most, sizeof *depend->parents)};
    rest = pool_strdup(pool, text);
    if (!rest || !depend->parents)
        return errmsg_nomem(err);
    while (result == 0 && (clause = list_next(&rest, ",")))
        result = read_clause(clause, depend, &slurm, err);
    depend->slurm = builder_finish(&slurm, pool);
    if (result < 0)
        return errmsg_prefix(err, "depend");
    return depend->slurm ? 0 : errmsg_nomem(err);
}
