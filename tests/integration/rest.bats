# #PBS lines in jobs from slurmrestd.

load helper
setup_file() { sandbox_up; }

newest_version() { # OPTION
    alice env PATH=/usr/sbin slurmrestd "$1" list 2>&1 | grep -oE '/v0\.0\.[0-9]+' | sort | tail -n 1
}

# rest_submit FIELDS: posts job.sh, and sets $reply and $job_number. slurmrestd serves one request
# on its standard streams, as the user who runs it.
rest_submit() {
    local body plugin version environment='{"PATH": "/usr/bin:/bin"}'
    rm -f job.out
    version=$(newest_version -s)
    plugin=openapi$version
    # Later releases have one plugin for all versions, and take the variables as a list.
    if [[ -z $version ]]; then
        version=$(newest_version -d) plugin=openapi/slurmctld environment='["PATH=/usr/bin:/bin"]'
    fi
    body=$(jq -cn --rawfile script job.sh --arg folder "$PWD" --argjson fields "$1" --argjson environment "$environment" \
        '{$script, job: ({current_working_directory: $folder, $environment} + $fields)}')
    reply=$(printf 'POST /slurm%s/job/submit HTTP/1.1\r\nContent-Type: application/json\r\nAccept: application/json\r\nContent-Length: %d\r\n\r\n%s' \
        "$version" "${#body}" "$body" | alice sh -c "cat | /usr/sbin/slurmrestd -a rest_auth/local -s $plugin | cat" | sed -n '/^{/,$p')
    # After a refusal, 26.05 goes on with a second reply.
    reply=$(jq -n input <<< "$reply")
    job_number=$(jq -r '.job_id // 0' <<< "$reply")
}

@test "the lines are comments unless the site opts in, and the reply says so" {
    job_script '#PBS -l nodes=2' <<< 'echo ${PBS_NP:-native}'
    rest_submit '{}'
    assert_match "$reply" 'lines have no effect.*rest_directives'
    await_job
    assert_equal "$(< job.out)" native
}

@test "with rest_directives they count, and the request's own fields win" {
    write_policy <<< 'server { rest_directives = true }'
    job_script '#PBS -l nodes=1:master:ppn=2+2:compute:ppn=2,walltime=60 -N theirs -q parallel -v A=1' \
        <<< 'slots; echo $PBS_JOBNAME $PBS_QUEUE $PBS_WALLTIME $A'
    rest_submit '{}'
    await_job
    assert_match "$(xargs < job.out)" '^m1:2 c.:2 c.:2 theirs parallel 60 1$'
    rest_submit '{"name": "mine", "partition": "batch", "time_limit": 7}'
    await_job
    assert_match "$(xargs < job.out)" '^m1:2 c.:2 c.:2 mine batch 420 1$'
    job_script '#PBS -l nodes=99' <<< :
    rest_submit '{}'
    assert_equal "$job_number" 0
}
