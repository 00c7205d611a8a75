# The .deb as dpkg installed it, with Debian's own services and no PluginDir.

load helper
setup_file() { slurm_up; }

packaged() { # REGEX
    on m1 dpkg --listfiles slurm-nodespec | grep -E "$1"
}

@test "every program and library finds what it links" {
    local files
    mapfile -t files < <(packaged '^/usr/(bin|libexec/slurm-nodespec)/.|\.so')
    assert_equal "$(on m1 ldd "${files[@]}" 2>&1 | grep 'not found')" ''
}

@test "every command has a man page, and nothing is in /etc" {
    local commands pages
    commands=$(packaged '^/usr/bin/.' | sed 's,.*/,,' | sort)
    pages=$(packaged '/man[18]/' | sed 's,.*/,,; s/\.[18]\.gz$//' | sort)
    assert_equal "$(comm -23 <(echo "$commands") <(echo "$pages") | xargs)" ''
    assert_equal "$(packaged '^/etc')" ''
}

@test "qmgr makes a queue, whose default nodespec a job gets" {
    change_policy root qmgr -c 'set queue batch resources_default.nodes = 1:master:ppn=2+1:compute:ppn=2'
    job_script <<< slots
    run_job alice qsub -q batch job.sh
    assert_equal "$output" 'm1:2 c1:2'
}

@test "the helpers and modules of the commands are found" {
    job_script '#PBS -l nodes=1:compute:ppn=3' <<< slots
    run_job alice sbatch --parsable job.sh
    assert_equal "$output" c1:3
    assert_match "$(alice qstat -x "$job")" '<exit_status>0</exit_status>'
    assert_match "$(alice pbsnodes -x c1)" '<np>4</np>'
}

@test "a program links libtorque and asks it for the nodes" {
    alice gcc -x c - -o nodes -ltorque <<'C'
#include <pbs_ifl.h>
#include <stdio.h>
int main(void)
{
    for (struct batch_status *node = pbs_statnode(pbs_connect(NULL), "", NULL, NULL); node; node = node->next)
        puts(node->name);
}
C
    assert_equal "$(alice ./nodes | sort | xargs)" 'c1 m1'
}

@test "the doctor passes, with a job on each node" {
    root nodespec doctor --nodes
}
