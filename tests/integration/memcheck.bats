# The controller and slurmstepd under valgrind, with our plugins in them.

load helper
setup_file() {
    local valgrind='valgrind --log-file=/tmp/valgrind.%p --leak-check=full --keep-debuginfo=yes --num-callers=30'
    sandbox_up --compute 1 --gpus f1=1 --conf MinJobAge=2 --conf MessageTimeout=60 --conf BatchStartTimeout=60 \
        --wrap "slurmctld=$valgrind" --wrap "slurmstepd=$valgrind"
}

# Prints the entries of valgrind's logs that are leaks (1), or all the others (0).
entries() {
    root sh -c 'cat /tmp/valgrind.*' | sed -E 's/^==[0-9]+== ?//' |
        awk -v RS= -v ORS='\n\n' -v leaks="$1" '/ lost in loss record/ == leaks'
}

# Slurm frees little at its end, so only what our own code allocated counts. The resolver's state
# and a step's one reply from the controller last until the process ends.
our_leaks() {
    local sources
    sources=$(find "$checkout"/{lib,plugins} -name '*.c' -printf '%f|')
    entries 1 | awk -v RS= -v ours="[(](${sources%|}):" '/definitely lost/ && $0 ~ ours && !/getaddrinfo|controller_ask/'
}

@test "no bad access or leak, from submission until Slurm forgets the jobs" {
    write_policy <<< 'on_submit(function(job) job.resources.pmem = "10mb" end)'
    job_script '#PBS -l nodes=1:master+1:compute' <<< 'slots; srun -N1 -n1 true'
    assert_refused compete alice qsub -l nodes=1:master+1:big_io job.sh
    submit alice qsub -l nodes=1:master+1:gpus=1:ppn=2,workers=octave job.sh
    # Slurm can forget the job as soon as it has ended, and await_job fails on an unknown id.
    PATIENCE=200 eventually prints '' all_job_ids
    assert_equal "$(< job.out)" 'm1:1 f1:2'
    # Slurm copies a job for each element of an array, and frees every copy.
    submit alice qsub -h -t 1-3 job.sh
    alice scancel "${job_number}_1" "${job_number}_2"
    alice sbatch -H job.sh
    alice scancel --user alice
    PATIENCE=200 eventually prints '' all_job_ids
    root scontrol ping
    # Valgrind looks for leaks when a program ends.
    sandbox stop slurmctld
    sandbox start slurmctld
    # Slurm's own code sends bytes that it never set.
    assert_equal "$(entries 0 | grep -E -B2 -A8 'Invalid (read|write|free)|nodespec|plugins/|lib/' || true)" ''
    assert_equal "$(our_leaks)" ''
    (($(entries 0 | grep -c 'HEAP SUMMARY') >= 2))
    (($(root sh -c 'ls /tmp/valgrind.*' | wc -l) >= 3))
}
