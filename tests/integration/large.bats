# Requests for thousands of nodes. These have no slurmd, so the jobs are only queued.

load helper
setup_file() { sandbox_up --phantoms 5000; }

@test "a list of 4,096 hosts is accepted, in any order" {
    seq -f 'p%g:ppn=2' 4096 -1 1 | paste -sd+ | sed 's/^/#PBS -l nodes=/' > job.sh
    submit alice qsub -h job.sh
    assert_equal "$(alice squeue -h -j "$job_number" -o '%D %C %n' | sort -n | xargs)" '1 2 p4096 4095 8190 p[1-4095]'
    assert_match "$(alice qstat -f -1 "$job")" 'Resource_List.nodect = 4096'
}

@test "thousands of nodes are kept apart, or refused with the arithmetic" {
    submit alice qsub -h -l nodes=2005:ppn=2+3000:phantom <<< :
    assert_equal "$(alice scontrol show hostnames "$(alice squeue -h -j "$job_number" -o '%x %D' | awk '$2 == 2005 { print $1 }')" | wc -l)" 3000
    assert_refused 'need 5001, but only 5000 match' alice qsub -l nodes=2001:phantom:ppn=2+3000:phantom <<< :
}
