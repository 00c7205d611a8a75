#include "lib/qmgr/counterpart.h"

#include "lib/qmgr/qos_limits.h"
#include "lib/util/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { NAME_SIZE = 256 };

/* names are patterns, between blanks. The first row that matches counts. */
static const struct counterpart {
    const char *names;
    const char *slurm; /* NULL where Slurm needs nothing */
} counterparts[] = {
    {"Priority", "the partition's PriorityJobFactor or PriorityTier"},
    {"max_run", "GrpJobs in a QOS"},
    {"max_queued queued_jobs_threshold*", "GrpSubmitJobs in a QOS"},
    {"max_run_* max_queued_res* max_user_res* max_group_res* max_user_run_soft max_group_run_soft",
     "MaxTRESPerUser or GrpTRES in a QOS"},
    {"resources_available.*", "the nodes' lines in slurm.conf, or GrpTRES in a QOS"},
    {"default_chunk.* req_information_* resources_cost*", "resources_default on the queue"},
    {"resources_*.ngpus", "gpus in place of ngpus"},
    {"acl_hosts acl_host_enable",
     "the partition's AllocNodes (who submits) or Nodes (where jobs run)"},
    {"submit_hosts allow_node_submit node_submit_exceptions", "the partition's AllocNodes"},
    {"managers operators acl_roots", "AdminLevel in sacctmgr"},
    {"acl_resv_* resv_*", "reservations in scontrol"},
    {"scheduler_iteration", "sched_interval and bf_interval in SchedulerParameters"},
    {"backfill* job_sort_formula* eligible_time_enable", "SchedulerParameters and PriorityType"},
    {"log_* record_job_* job_log_* pbs_log*", "SlurmctldDebug, DebugFlags and JobCompType"},
    {"mail_* no_mail_force email_batch_seconds sendmail_path mailer", "MailProg and MailDomain"},
    {"query_other_jobs", "PrivateData=jobs"},
    {"keep_completed job_history_*", "MinJobAge"},
    {"accounting_keep_days", "PurgeJobAfter in slurmdbd.conf"},
    {"kill_delay exit_code_canceled_job", "KillWait"},
    {"next_job_number", "FirstJobId"},
    {"max_job_sequence_id", "MaxJobId"},
    {"max_slot_limit", "MaxJobsPerUser in a QOS"},
    {"node_check_rate node_ping_rate", "SlurmdTimeout"},
    {"tcp_* timeout_for_* job_start_timeout", "MessageTimeout and BatchStartTimeout"},
    {"node_fail_requeue automatic_requeue_exit_code", "JobRequeue and RequeueExit"},
    {"down_on_error note_append_on_error", "HealthCheckProgram"},
    {"auto_node_np np_default nppcu", "CPUs in the nodes' lines, as slurmd -C prints them"},
    {"node_pack", "SelectTypeParameters, such as CR_LLN"},
    {"default_node", "resources_default.nodes"},
    {"features_required required_login_property", "resources_default.neednodes"},
    {"node_group_*", "TopologyPlugin"},
    {"checkpoint_*", "a checkpoint tool in the job's script"},
    {"default_qsub_arguments default_qdel_arguments", "resources_default, or a hook"},
    {"max_concurrent_provision power_provisioning", "ResumeRate"},
    {"cgroup_per_task", "TaskPlugin=task/cgroup"},
    {"default_gpu_mode", "GresTypes and a Prolog"},
    {"acl_group_sloppy route_*_jobs route_retry_time route_lifetime alt_router "
     "comment description pbs_version pbs_license_* license_* net_counter server_state total_jobs "
     "state_count mtime hasnodes is_transit ghost_* resources_assigned.* flatuid rpp_* python_* "
     "job_stat_rate poll_jobs mom_job_sync moab_array_compatible job_nanny job_force_cancel_time "
     "job_sync_timeout job_full_report_time job_exclusive_on_use job_requeue_timeout "
     "*_threads thread_idle_seconds idle_slot_limit clone_batch_* lock_file* display_job_* "
     "job_suffix_alias use_jobs_subdirs allow_proxy_user disable_* dont_write_nodes_file "
     "interactive_jobs_can_roam legacy_vmem copy_on_rerun pass_cpu_clock cray_enabled owner_purge "
     "node_suffix extra_resc credential_lifetime user_kill_delay reserve_retry_* "
     "jobscript_max_size",
     NULL},
};

/* Copies the next pattern of a row, and moves past it. */
static bool next_pattern(const char **names, char pattern[NAME_SIZE])
{
    size_t length = strcspn(*names, " ");

    memcpy(pattern, *names, length);
    pattern[length] = '\0';
    *names += length + strspn(*names + length, " ");
    return length;
}

static const struct counterpart *find(const char *name, struct nearest *nearest)
{
    char pattern[NAME_SIZE];

    for (size_t i = 0; i < ARRAY_SIZE(counterparts); i++) {
        for (const char *names = counterparts[i].names; next_pattern(&names, pattern);) {
            if (fnmatch(pattern, name, FNM_CASEFOLD) == 0)
                return &counterparts[i];
            if (nearest && !strchr(pattern, '*'))
                nearest_offer(nearest, pattern);
        }
    }
    return NULL;
}

int counterpart_check_name(enum scope scope, const char *name, struct errmsg *err)
{
    const struct queue_setting *setting = setting_find(scope, name);
    const char *dot = strchr(name, '.');
    char stem[NAME_SIZE];
    struct nearest nearest = {.word = stem};

    if (find(name, NULL) || (setting && !setting_has_resources(setting)))
        return 0;
    if (setting && !dot)
        return errmsg_set(err, STATUS_USAGE, "%s: names no resource; write it like %s.walltime",
                          name, name);
    if (setting)
        return setting_resource(setting, dot + 1, err) < 0 ? -1 : 0;
    if (setting_find(SCOPE_BOTH, name))
        return errmsg_set(err, STATUS_USAGE, "%.80s: is a setting of %s; set it there", name,
                          scope == SCOPE_QUEUE ? "the server" : "a queue");
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
    for (size_t i = 0; (setting = setting_at(i)); i++)
        if (setting->scope & scope)
            nearest_offer(&nearest, setting->name);
    find(stem, &nearest);
    return errmsg_set(err, STATUS_USAGE, "%.80s: unknown setting%s; qmgr(1) lists the settings",
                      name, nearest.hint);
}

bool counterpart_is_needless(const char *name)
{
    const struct counterpart *row = find(name, NULL);

    return row && !row->slurm && !setting_find(SCOPE_BOTH, name);
}

static const char *first_value(const struct section *section, const char *name)
{
    const struct store_entry *entry = section_find(section, name);

    return entry ? entry->values.item[0] : NULL;
}

static bool is_dropped(const struct section *section, enum resource_id id)
{
    struct pool scratch = {0};
    struct queue queue;
    struct errmsg err;
    bool dropped = section_apply(section, &queue, &scratch, &err) == 0 &&
                   queue_complete(&queue, &scratch, &err) == 0 && !queue.defaults.item[id].text;

    pool_release(&scratch);
    return dropped;
}

static bool is_valid(const struct section *section, struct value value)
{
    struct pool scratch = {0};
    struct queue trial = {0};
    struct errmsg err;
    int result = setting_apply(&trial, section_scope(section), &scratch, &value, &err);

    pool_release(&scratch);
    return result == 0 || err.status != STATUS_BAD_VALUE;
}

/* Why a setting of the queue model falls short where it stands, or NULL. */
static const char *shortfall(const struct section *section, const struct value *value)
{
    const char *nodes = first_value(section, "resources_default.nodes");
    bool is_default = value->setting->kind == SETTING_DEFAULTS;

    if (value->setting->stored_unchecked && !is_valid(section, *value))
        return "has no effect, as its value is not valid; set it again";
    for (size_t i = 0; value->setting->caveat && i < value->items.count; i++) {
        const char *caveat = value->setting->caveat(value->items.item[i]);

        if (caveat)
            return caveat;
    }
    if (section_is_routing(section) && (is_default || qos_limits_scope(value->setting->name) >= 0))
        return "has no effect on a routing queue; set it on the destinations";
    if (!is_default)
        return NULL;
    if (value->resource == RES_NODECT || value->resource == RES_PROCCT)
        return "has no effect here: it is counted from the job's nodes or procs";
    if (resource_is(value->resource, RESOURCE_SHAPE) && is_dropped(section, value->resource))
        return "has no effect: it is 0, or another default already says which slots a job gets";
    if (value->resource == RES_NEEDNODES && nodes && neednodes_is_nodespec(value->items.item[0]) &&
        strcmp(nodes, value->items.item[0]) != 0)
        return "has no effect beside resources_default.nodes; give only a property here";
    return NULL;
}

bool counterpart_note(const struct section *section, const struct store_entry *entry,
                      struct errmsg *note)
{
    const struct counterpart *row = find(entry->name, NULL);
    struct value value;
    bool ours = entry_value(entry, section_scope(section), &value);
    const char *why = ours ? shortfall(section, &value) : NULL;

    if (ours && !why)
        return false;
    if (why)
        errmsg_format(note, 0, "%s: %s", entry->name, why);
    else if (row && row->slurm)
        errmsg_format(note, 0, "%.255s: has no effect here; in Slurm, use %s", entry->name,
                      row->slurm);
    else if (row)
        errmsg_format(note, 0, "%.255s: has no effect here; Slurm needs no counterpart",
                      entry->name);
    else if (counterpart_check_name(section_scope(section), entry->name, note) < 0)
        errmsg_prefix(note, "%.200s: has no effect here", entry->name);
    return true;
}
