# MATLAB Parallel Server's two ways in. Octave stands in for its workers, and MPICH's mpiexec for
# mw_mpiexec, which is built from it.

load helper
load workers

setup_file() {
    # The nodes have room for more, so an even spread is not an accident.
    sandbox_up --nodes 'n[1-8] CPUs=48 RealMemory=65536'
    cp "$NODESPEC_PREFIX"/share/*/matlab/*.m "$SANDBOX/home/alice"
    # Each worker integrates its slice of 4 / (1 + x^2) over [0, 1] with a matrix product.
    cat > "$SANDBOX/home/alice/worker.m" <<'END'
points = 1000; width = 1 / (32 * points);
x = (str2double(getenv('PMI_RANK')) * points + (1:points) - 0.5) * width;
report = nodespecWorkerReport();
area = (4 ./ (1 + x .^ 2)) * ones(points, 1) * width;
puts(sprintf('%s %d %.15f\n', report.host, report.threads, area)); % in one piece
END
}

octave_worker='octave-cli --norc --no-history worker.m'

assert_four_workers_a_node_found_pi() {
    assert_equal "$(cut -d ' ' -f 1,2 <<< "$output" | sort | uniq -c | xargs)" \
        "$(printf '4 n%d 8\n' {1..8} | xargs)"
    assert_equal "$(awk '{ sum += $3 } END { printf "%.8f", sum }' <<< "$output")" 3.14159265
}

# Runs nodespecProfile under Octave, with plain structs for MATLAB's clusters, and prints a field.
profile_field() { # ARGUMENTS FIELD
    mkdir -p +parallel/+cluster
    for class in Slurm Generic; do
        echo "function c = $class(); c = struct(); end" > "+parallel/+cluster/$class.m"
    done
    echo 'function saveAsProfile(c, name); end' > saveAsProfile.m
    alice octave-cli --norc --no-history --path "$SANDBOX/home/alice" --eval \
        "c = nodespecProfile('p', 'Workers', 32, 'Threads', 8, 'Nodes', 8$1); disp(c.$2)"
}

@test "the Slurm profile gives 4 workers a node with 8 threads each" {
    read -ra arguments < <(profile_field '' SubmitArguments)
    worker_script <<< "cd; mpiexec.mpich -genvlist HOME,USER -n 32 $octave_worker"
    run_job alice sbatch --export=NONE --ntasks=32 --cpus-per-task=8 "${arguments[@]}" job.sh
    assert_four_workers_a_node_found_pi
}

@test "the PBS plugin's way gives the same" {
    ppn=$(profile_field ", 'PbsPlugin', '.'" AdditionalProperties.ProcsPerNode)
    read -ra arguments < <(profile_field ", 'PbsPlugin', '.'" AdditionalProperties.AdditionalSubmitArgs)
    worker_script <<END
cd; [[ \$PBS_VERSION = *TORQUE* ]] && sed -n 0~8p \$PBS_NODEFILE > thinned
mpiexec.mpich -genvlist HOME,USER -n 32 -f thinned $octave_worker
END
    run_job alice qsub -l "nodes=8:ppn=$ppn" "${arguments[@]}" job.sh
    assert_four_workers_a_node_found_pi
}

@test "srun starts the same workers, each with its index" {
    worker_script <<'END'
uniq -c $NODESPEC_WORKER_FILE | xargs
srun hostname | sort | diff - $NODESPEC_WORKER_FILE
show srun sh -c 'echo $NODESPEC_WORKER_INDEX/$NODESPEC_WORKER_COUNT:$OMP_NUM_THREADS'
END
    run_job alice sbatch --export=NONE --ntasks=32 --cpus-per-task=8 --nodes=8 --workers=matlab job.sh
    assert_lines "$(printf '4 n%d\n' {1..8} | xargs)" "$(printf '%d/32:8\n' {0..31} | xargs)"
}

@test "a shape that cannot fit is refused with the arithmetic" {
    worker_script <<< :
    assert_refused '32 workers on 4 nodes is 8 a node, and 8 x 8 threads = 64 CPUs.*largest has 48' \
        alice sbatch --ntasks=32 --cpus-per-task=8 --nodes=4 --workers=matlab job.sh
    assert_refused '50 workers x 8 threads = 400 CPUs.*at most 48 such workers' \
        alice sbatch --ntasks=50 --cpus-per-task=8 --workers=matlab job.sh
}
