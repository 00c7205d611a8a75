# nodespec parse and nodespec lint, which need no cluster.

load helper

@test "parse gives the totals, from options or a script" {
    assert_equal "$(nodespec parse -l nodes=1:master:ppn=2+128:compute:ppn=2,walltime=1:00:00 < /dev/null | jq -c '[.nodes, .slots, .walltime]')" '[129,258,3600]'
    assert_equal "$(nodespec parse -N 'a"\b' <<< '#PBS -l select=2:ncpus=4' | jq -c '[.name, .slots]')" '["a\"\\b",8]'
    assert_refused 'STDIN:2: nodes: nothing follows' nodespec parse <<< $'#!/bin/sh\n#PBS -l nodes=1+'
}

@test "parse takes 4,096 hosts, and refuses past its limits" {
    seq -f 'compute-node-%04g:ppn=16' 4096 | paste -sd+ | sed 's/^/#PBS -l nodes=/' > job.sh
    assert_equal "$(nodespec parse job.sh | jq .slots)" 65536
    seq -f 'n%g' 17000 | paste -sd+ | sed 's/^/#PBS -l nodes=/' > job.sh
    assert_refused 'limit of 16384' nodespec parse job.sh
}

@test "lint gives file, line and fix for each fault, and then totals" {
    mkdir -p tree/sub
    printf '#PBS -l nodes=2\r\ntrue\r\n' > tree/fine.pbs
    printf '#!/bin/sh\n#PBS -l mem=lots\n#PBS -l nodez=2\n#PBS -o $PBS_JOBID/x\n' > tree/sub/bad.sh
    printf '#PBS -N a # -l nodes=2\n#PBS -l ncpus=4\necho $PBS_MOMPORT\n#PBS -N late\n' > tree/odd.sh
    cp /bin/true tree/
    run nodespec lint tree
    assert_equal "$status" 1
    assert_equal "$(cut -d: -f1-3 <<< "$output" | sed '$d' | xargs)" \
        "$(echo tree/odd.sh:{1,2,3,4}:\ differs tree/sub/bad.sh:{2,3,4}:\ refused)"
    assert_match "$output" 'did you mean nodes'
    assert_equal "${lines[-1]}" 'scripts: 3, fine: 1, refused: 1, different: 1, other_files: 1, unreadable: 0'
    assert_equal "$(nodespec lint --json tree/odd.sh | jq -c '[.different, .findings[1].line]')" '[1,2]'
}

@test "lint does not pass over a path that it cannot read" {
    run nodespec lint nowhere
    assert_equal "$status" 1
    assert_match "$output" 'nowhere: unreadable: No such file'
}

@test "a script saved as Latin-1 still gives well-formed JSON" {
    printf '#PBS -N caf\xe9\n' > $'\xe9.sh'
    assert_equal "$(nodespec parse ./*.sh | jq -r .name)" 'caf?'
    printf '#PBS -N a caf\xe9\n' > $'\xe9.sh'
    assert_match "$(nodespec lint --json . | jq -r '.findings[0] | .file + .message')" "^./\\?.sh'caf\\?'"
}

@test "lint finds what reaches a job's nodes behind Slurm's back, and leaves the cures alone" {
    cat > job.sh <<'END'
#PBS -l nodes=1:master+2:ppn=4
for host in $(cat $PBS_NODEFILE); do /usr/bin/ssh $host date; done
parallel --sshloginfile $PBS_NODEFILE ./solve ::: a b
uniq $PBS_NODEFILE > hosts
mpirun --mca ras tm ./a.out
pbsdsh -u sh -c 'nohup ./daemon &'
# ssh would do too
nodespec-rsh c1 ls ~/.ssh
parallel --ssh nodespec-rsh --sshloginfile $PBS_NODEFILE ./solve ::: a b
mpiexec -launcher ssh -np $(uniq $PBS_NODEFILE | wc -l) ./a.out
END
    assert_equal "$(nodespec lint --json job.sh | jq -c '[.findings[].line]')" '[2,3,4,5,6]'
    assert_match "$(nodespec lint job.sh)" 'job.sh:2: differs: ssh .*pam_slurm_adopt.*nodespec-rsh'
    printf '%s\n' '#PBS -l nodes=1' 'ssh archive date' > job.sh
    assert_equal "$(nodespec lint --json job.sh | jq .fine)" 1
}
