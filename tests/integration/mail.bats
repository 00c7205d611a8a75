# Mail, as the controller hands it to the site's mail program.

load helper
setup_file() {
    sandbox_up --conf MailProg=/etc/slurm/mail
    printf '%s\n' '#!/bin/sh' 'echo "$SLURM_JOB_MAIL_TYPE $3" >> /tmp/mail' > "$SANDBOX/etc/mail"
    chmod 755 "$SANDBOX/etc/mail"
}

sent() { root sort /tmp/mail | xargs; }

@test "a job of unlike parts sends one mail for each point that it names" {
    submit alice qsub <<< 'exit 1'
    await_job
    submit alice qsub -m be -M ann@example.org -l nodes=1:master+2:compute:ppn=2 <<< :
    await_job
    submit alice qsub -m f <<< 'exit 1'
    await_job
    eventually prints 'Began ann@example.org Ended ann@example.org Failed alice' sent
}

@test "a is for a job that is aborted, and not for a script that fails" {
    root rm -f /tmp/mail
    submit alice qsub -m a -M failed <<< 'exit 1'
    await_job
    submit alice qsub -m a -M aborted -l prologue=/bin/false <<< :
    await_job
    eventually prints 'Failed aborted' sent
}
