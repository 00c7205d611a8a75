#include "plugins/job_submit/node_options.h"

#include "plugins/job_submit/descriptor.h"

#define PLACEMENT_FLAGS (SPREAD_JOB | USE_MIN_NODES | GRES_ENFORCE_BIND | GRES_DISABLE_BIND)

static void follow_texts(const job_desc_msg_t *leader, job_desc_msg_t *job)
{
    descriptor_set(&job->acctg_freq, leader->acctg_freq);
    descriptor_set(&job->container, leader->container);
    descriptor_set(&job->cpus_per_tres, leader->cpus_per_tres);
    descriptor_set(&job->mcs_label, leader->mcs_label);
    descriptor_set(&job->mem_bind, leader->mem_bind);
    descriptor_set(&job->mem_per_tres, leader->mem_per_tres);
    descriptor_set(&job->network, leader->network);
    descriptor_set(&job->prefer, leader->prefer);
    descriptor_set(&job->tres_bind, leader->tres_bind);
    descriptor_set(&job->tres_freq, leader->tres_freq);
}

static void follow_hardware(const job_desc_msg_t *leader, job_desc_msg_t *job)
{
    job->pn_min_tmp_disk = leader->pn_min_tmp_disk;
    job->sockets_per_node = leader->sockets_per_node;
    job->cores_per_socket = leader->cores_per_socket;
    job->threads_per_core = leader->threads_per_core;
    job->core_spec = leader->core_spec;
    job->contiguous = leader->contiguous;
    job->req_switch = leader->req_switch;
    job->wait4switch = leader->wait4switch;
    job->reboot = leader->reboot;
    job->delay_boot = leader->delay_boot;
    job->cpu_freq_min = leader->cpu_freq_min;
    job->cpu_freq_max = leader->cpu_freq_max;
    job->cpu_freq_gov = leader->cpu_freq_gov;
}

static void follow_tasks(const job_desc_msg_t *leader, job_desc_msg_t *job)
{
    job->shared = leader->shared;
    job->ntasks_per_core = leader->ntasks_per_core;
    job->ntasks_per_socket = leader->ntasks_per_socket;
    job->task_dist = leader->task_dist;
    job->plane_size = leader->plane_size;
    job->cpu_bind_type = leader->cpu_bind_type;
    job->mem_bind_type = leader->mem_bind_type;
    job->profile = leader->profile;
}

void node_options_follow(const job_desc_msg_t *leader, job_desc_msg_t *job)
{
    follow_texts(leader, job);
    follow_hardware(leader, job);
    follow_tasks(leader, job);
    job->bitflags |= leader->bitflags & PLACEMENT_FLAGS;
    job->warn_flags = leader->warn_flags;
    job->warn_signal = leader->warn_signal;
    job->warn_time = leader->warn_time;
}
