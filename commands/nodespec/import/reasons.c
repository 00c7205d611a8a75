#include "commands/nodespec/import/reasons.h"

#include "commands/nodespec/import/values.h"
#include "lib/qmgr/counterpart.h"
#include "lib/request/list.h"
#include "lib/util/text.h"

#include <fnmatch.h>
#include <string.h>

#define NOT_NEEDED "Slurm needs no counterpart"

/* names are patterns between blanks, for KEY or KIND/KEY. The first row that matches counts. */
struct reason {
    const char *names, *why;
};

static const struct reason maui_reasons[] = {
    {"SERVER* SCHEDCFG/* RMCFG/* RM* ADMINHOST* CLIENT* MCSOCKETPROTOCOL LOCKFILE TOOLSDIR STATDIR "
     "SPOOLDIR CHECKPOINT* MAXSLEEPITERATION JOBAGGREGATIONTIME NODEPOLLFREQUENCY NODESYNCTIME "
     "JOBSYNCTIME JOBPURGETIME NODEPURGETIME USEDATABASE *THREAD* MONGO* DISPLAYFLAGS PLOT* "
     "STAT*MAX STAT*MIN STAT*STEP* SIM* RESDEPTH DEFAULTDOMAIN USEMOABCTIME USEMOABJOBID "
     "ENABLEHIGHTHROUGHPUT INSTANTSTAGE DISABLEREGEXCACHING USEJOBREGEX *ENABLEPROFILING "
     "ALLOWROOTJOBS CREDDISCOVERY SRCFG/DEPTH UIMANAGEMENTPOLICY FILTERCMDFILE "
     "JOBMIGRATEPOLICY DONTCANCELINTERACTIVEHJOBS",
     "it is about the old scheduler's own running; " NOT_NEEDED},
    {"LOG* USESYSLOG RECORDEVENTLIST EVENT*", "in Slurm, use SlurmctldLogFile and SlurmctldDebug"},
    {"ADMIN3 ADMIN4 ADMINCFG/*", "who may see others' jobs is PrivateData in Slurm"},
    {"DEFER* JOBRETRYTIME JOBMAXSTARTTIME JOBFAILRETRYCOUNT RESERVATIONRETRYTIME",
     "Slurm tries a job again by itself; see JobRequeue"},
    {"ENABLENEGJOBPRIORITY REJECTNEGPRIOJOBS", "priorities are shifted, so that none is below 0"},
    {"XFACTOR* XF* TARG* *TARGETWEIGHT QOSCFG/XF* QOSCFG/QT*",
     "Slurm has no expansion factor or service target; PriorityFlags=SMALL_RELATIVE_TO_TIME with "
     "PriorityWeightJobSize favours short jobs"},
    {"MEMWEIGHT DISKWEIGHT SWAPWEIGHT PEWEIGHT PSWEIGHT", "in Slurm, use PriorityWeightTRES"},
    {"FSQOSWEIGHT FSCLASSWEIGHT", "Slurm shares among accounts and users only"},
    {"FSTREE*", "in Slurm, make the tree of accounts, with sacctmgr"},
    {"*WEIGHT", "Slurm's priority has no such factor"},
    {"*CAP", "each of Slurm's factors ends at its weight"},
    {"JOBPRIOACCRUALPOLICY JOBPRIOEXCEPTIONS USESYSTEMQUEUETIME",
     "in Slurm, see PriorityFlags=ACCRUE_ALWAYS"},
    {"BACKFILL* BF* RESERVATION*", "in Slurm, see the bf_ options of SchedulerParameters"},
    {"*RESOURCELIMIT* RESLIMITPOLICY WCVIOLATIONACTION",
     "Slurm ends a job at its walltime, and holds it to its memory and slots with cgroup.conf"},
    {"NODEAVAILABILITYPOLICY NODELOADPOLICY NODEMAXLOAD NODECFG/MAXLOAD NODEUNTRACKED* "
     "NODE*OVERCOMMITFACTOR",
     "Slurm places jobs by what they ask for, and not by a node's load"},
    {"NODEALLOCATIONPOLICY NODECFG/PRIORITY* NODECFG/*SPEED USEMACHINESPEED*",
     "in Slurm, give the nodes a Weight: the lowest is used first"},
    {"NODESET* NODECFG/FRAME NODECFG/SLOT NODECFG/RACK", "in Slurm, use TopologyPlugin"},
    {"NODECFG/PARTITION */PLIST */PDEF PARCFG/* FEATUREPARTITIONHEADER SRCFG/PARTITION",
     "only a class is kept to Maui's partitions; give the nodes a feature, and the queue a "
     "neednodes"},
    {"NODECFG/GRES GRESCFG/*", "in Slurm, use Gres on the node's line, and gres.conf"},
    {"NODECFG/MAX* */MAXPROCPERNODE*", "Slurm has no such limit on a node; see MaxCPUsPerNode"},
    {"NODEACCESSPOLICY */NODEACCESSPOLICY NODECFG/ACCESS",
     "in Slurm, see OverSubscribe and ExclusiveUser on a partition"},
    {"JOBNODEMATCHPOLICY", "see place_nodes in nodespec.lua(5)"},
    {"NODEDOWNSTATEDELAYTIME NODE*STATEDELAYTIME JOBACTIONONNODEFAILURE",
     "in Slurm, see SlurmdTimeout and JobRequeue"},
    {"*POWER* */*POWER* MAXGREEN*", "in Slurm, use SuspendTime and SuspendProgram"},
    {"*/DEFAULT.*", "give the queue a default in nodespec.lua"},
    {"QOSFLAGS QOSPRIORITY QOSNAME", "write it as QOSCFG, and import again"},
    {"AMCFG/* BANK*", "Slurm has no bank; GrpTRESMins on an account is a budget"},
    {"*/OMAX* */*FLAGS",
     "Slurm has no such exemption or flag; see the Flags of a QOS in sacctmgr(1)"},
    {"*/MAXI* *QUEUED*", "Slurm limits waiting jobs only by their count: see MaxSubmitJobs"},
    {"*/MAX* MAX*PER* SMAX*PER* SYSTEMMAX*", "see the limits of a QOS or a user in sacctmgr(1)"},
    {"NOTIFICATION* MAILPROGRAM FEEDBACKPROGRAM */TRIGGER", "in Slurm, use MailProg or strigger"},
    {"REMAPCLASS*", "make that queue a routing queue"},
    {"SUBMITFILTER", "name it as SUBMITFILTER in torque.cfg, if it reads a script as Torque's do"},
    {"JOBCFG/*", "write it as a hook in nodespec.lua"},
    {"SRCFG/*", "Slurm's reservations have no such setting"},
    {NULL, "the import does not know this setting"},
};

static const struct reason mom_reasons[] = {
    {"$pbsserver $pbsclient $clienthost $restricted $alias_server_name $mom_host",
     "slurmd finds its controller in slurm.conf, and trusts whoever has the MUNGE key"},
    {"$log*", "in Slurm, use SlurmdLogFile and SlurmdDebug"},
    {"$ideal_load $max_load $auto_*_load",
     "Slurm places jobs by what they ask for, and not by a node's load"},
    {"$ign* $*mult $use_smt $memory_pressure_* $*oom* $max_*_memory",
     "Slurm holds a job to its memory and slots with cgroup.conf"},
    {"$checkpoint_* $restart_script $remote_checkpoint_dirs",
     "Slurm takes no checkpoints; use a checkpoint tool in the job's script"},
    {"$job_starter* $preexec $presetup_prologue", "in Slurm, use TaskProlog or Prolog"},
    {"$node_check_*", "there is no health check"},
    {"$nospool_dir_list", "see output in nodespec.lua(5), which a queue may set too"},
    {"$job_output_file_umask", "give the mask as a number, in plugstack.conf"},
    {"$varattr arch opsys", "give the nodes a feature in slurm.conf"},
    {"size*", "in Slurm, use TmpFS and the nodes' TmpDisk"},
    {"$status_update_time $check_poll_time $timeout $remote_reconfig $enablemomrestart "
     "$configversion $jobstartblocktime $max_conn_timeout_micro_sec $thread_unlink_calls "
     "$reduce_prolog_checks $ext_pwd_retry $exec_with_exec $max_updates_before_sending "
     "$*_wait_time $mom_hierarchy_retry_time $force_overwrite $jobdirectory_sticky $xauthpath "
     "$cuda_visible_devices $source_login_interactive $attempt_to_make_dir $nodefile_suffix",
     "it is about pbs_mom's own running; " NOT_NEEDED},
    {"$*", "the import does not know this setting"},
    {NULL, "a node's own resource is a feature or a Gres in Slurm"},
};

static bool matches(const char *patterns, const char *name)
{
    char *rest = strdupa(patterns), *pattern;

    while ((pattern = list_next(&rest, " ")))
        if (fnmatch(pattern, name, FNM_CASEFOLD | FNM_PATHNAME) == 0)
            return true;
    return false;
}

static const char *find_reason(const struct reason *reason, const struct old_setting *setting)
{
    const char *name = setting->key;

    if (*setting->kind)
        name = command_printf("%s/%s", setting->kind, setting->key);
    while (reason->names && !matches(reason->names, name))
        reason++;
    return reason->why;
}

static void judge_qmgr(const struct site *site, struct old_setting *setting)
{
    const struct section *section = &site->store.server;
    const struct store_entry *entry;
    struct errmsg note;
    struct value value;

    if (strcmp(setting->kind, "queue") == 0)
        section = store_find(&site->store, setting->name);
    else if (strcmp(setting->kind, "server") != 0) {
        left(setting, "PBS Pro's hooks, resources and scheduler have no counterpart here");
        return;
    }
    if (section && !*setting->key) {
        carried(setting, "nodespec.lua");
        return;
    }
    entry = section ? section_find(section, setting->key) : NULL;
    if (!entry) {
        left(setting, "a later line of the dump takes it away");
    } else if (!counterpart_note(section, entry, &note)) {
        carried(setting, "nodespec.lua");
    } else {
        const char *why = text_after(note.text, command_printf("%s: ", entry->name));
        bool is_partly = entry_value(entry, section_scope(section), &value) &&
                         value.setting->kind == SETTING_LIST;

        old_setting_mark(setting, is_partly ? FATE_APPROXIMATED : FATE_LEFT,
                         command_printf("%s", why ? why : note.text));
    }
}

static void judge(const struct site *site, struct old_setting *setting)
{
    const struct old_setting *later = setting->later;

    if (later)
        left(setting, "%s:%u takes its place", later->file, later->line);
    else if (setting->source == OLD_QMGR)
        judge_qmgr(site, setting);
    else if (setting->source == OLD_MAUI && matches("*WEIGHT", setting->key) &&
             value_is(setting, "0"))
        carried(setting, "it has no weight, as before");
    else if (setting->source == OLD_MOM)
        left(setting, "%s", find_reason(mom_reasons, setting));
    else
        left(setting, "%s", find_reason(maui_reasons, setting));
}

void reasons_give(struct site *site)
{
    for (struct old_setting *each = site->settings.first; each; each = each->next) {
        /* The last of a list speaks for those before it. */
        bool is_continued = each->later && each->later->adds;

        if (each->fate == FATE_OPEN && each->source != OLD_FILE && !is_continued)
            judge(site, each);
    }
}
