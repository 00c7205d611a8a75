/* reservations.c: the nodes and the time that Slurm's reservations leave to a job. One that ends is
 * only waited out. One that has no end, or always comes back too soon, closes its nodes. */
#include "lib/plan/planner.h"

#include "lib/plan/plan.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <string.h>
#include <strings.h>

static const struct partition *reservation_at(const struct planner *planner, size_t index)
{
    return &planner->inventory->partitions[planner->inventory->partition_count + index];
}

static bool closes_nodes(const struct planner *planner, const struct partition *reservation)
{
    return reservation != planner->reservation && reservation->terms.is_lasting &&
           planner->seconds > reservation->terms.longest_gap;
}

static int find_closed(struct planner *planner)
{
    const struct inventory *inventory = planner->inventory;

    for (size_t r = 0; r < inventory->reservation_count; r++) {
        if (!closes_nodes(planner, reservation_at(planner, r)))
            continue;
        if (!planner->closed)
            planner->closed = pool_array(planner->pool, inventory->class_count, sizeof(bool));
        if (!planner->closed)
            return errmsg_nomem(planner->err);
        for (size_t c = 0; c < inventory->class_count; c++)
            if (class_is_in(inventory, &inventory->classes[c], reservation_at(planner, r)))
                planner->closed[c] = true;
    }
    return 0;
}

/* Slurm would start such a job, and end it together with the reservation. */
static int check_length(struct planner *planner)
{
    const struct resource *walltime = &planner->request->resources.item[RES_WALLTIME];
    uint64_t longest = planner->reservation->terms.longest_job;
    char text[UNITS_TEXT_SIZE];

    if (!longest || walltime->amount <= longest)
        return 0;
    planner->may_be_stale = true;
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "walltime: %s is over the %s that reservation %s has left, and the job would "
                      "end with it; ask for less",
                      walltime->text, duration_format(longest, text), planner->reservation->name);
}

int reservations_enter(struct planner *planner, const struct partition *reservation)
{
    planner->reservation = reservation;
    planner->place = planner->partition->name;
    if (reservation_confines(reservation))
        planner->place = pool_printf(planner->pool, "%s and reservation %s",
                                     planner->partition->name, reservation->name);
    if (!planner->place)
        return errmsg_nomem(planner->err);
    if (planner->rules->checks != CHECK_ALL)
        return 0;
    if (reservation && check_length(planner) < 0)
        return -1;
    return find_closed(planner);
}

bool reservations_allow(const struct planner *planner, const struct node_class *class)
{
    const struct partition *own = planner->reservation;

    if (own && class_is_in(planner->inventory, class, own))
        return true;
    if (reservation_confines(own))
        return false;
    return !planner->closed || !planner->closed[class - planner->inventory->classes];
}

/* Whether a list such as "a,b" or "-a,-b" holds the name. */
static bool lists(const char *list, const char *name)
{
    while (name && *list) {
        size_t length;

        if (*list == '-')
            list++;
        length = strcspn(list, ",");
        if (length == strlen(name) && strncasecmp(list, name, length) == 0)
            return true;
        list += length;
        list += strspn(list, ",");
    }
    return false;
}

/* A list either names all who are let in, or all who are kept out. */
static bool lets_in(const char *list, bool is_listed)
{
    return *list == '-' ? !is_listed : is_listed;
}

bool reservation_admits(const struct reservation_terms *terms, const struct job_owner *owner,
                        const struct association *association)
{
    bool has_group = false, has_account;

    if (terms->users && (!owner->user || !lets_in(terms->users, lists(terms->users, owner->user))))
        return false;
    for (size_t i = 0; terms->groups && i < owner->groups.count; i++)
        has_group |= lists(terms->groups, owner->groups.item[i]);
    if (terms->groups && !has_group)
        return false;
    if (!terms->accounts)
        return terms->users || terms->groups;
    has_account = lists(terms->accounts, owner->account);
    for (const struct association *at = association; at; at = at->parent)
        has_account |= lists(terms->accounts, at->account);
    return lets_in(terms->accounts, has_account);
}

bool reservation_attracts(const struct planner *planner, const struct partition *reservation)
{
    const struct reservation_terms *terms = &reservation->terms;

    if (!terms->is_magnetic || (terms->longest_job && planner->seconds > terms->longest_job))
        return false;
    return reservation_admits(terms, &planner->rules->owner, planner->association);
}

/* Whether the reservation holds a node that the job could use. */
static bool is_in_the_way(const struct planner *planner, const struct partition *reservation)
{
    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];

        if (!class_is_in(planner->inventory, class, reservation))
            continue;
        for (size_t n = 0; n < planner->need_count; n++) {
            const struct need *need = &planner->needs[n];

            if ((!need->host || need->host->class_index == c) &&
                fit_pieces(planner, need, class, 1))
                return true;
        }
    }
    return false;
}

int reservations_explain(const struct planner *planner)
{
    const struct partition *found = NULL;
    char gap[UNITS_TEXT_SIZE];

    for (size_t r = 0; !found && r < planner->inventory->reservation_count; r++) {
        const struct partition *reservation = reservation_at(planner, r);

        if (closes_nodes(planner, reservation) && is_in_the_way(planner, reservation))
            found = reservation;
    }
    if (!found)
        return -1;
    if (found->terms.longest_gap)
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "%s: the job needs nodes that reservation %s never leaves free for more "
                          "than %s; ask for a walltime within that or for other nodes, or if the "
                          "reservation is yours add -l advres=%s",
                          planner->subject, found->name,
                          duration_format(found->terms.longest_gap, gap), found->name);
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "%s: the job needs nodes that are reserved, with no end, for reservation %s; "
                      "ask for other nodes, or if the reservation is yours keep to its nodes and "
                      "add -l advres=%s",
                      planner->subject, found->name, found->name);
}
