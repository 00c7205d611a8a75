function report = nodespecWorkerReport()
%NODESPECWORKERREPORT Where this process runs, and with how many threads.
%   Returns a struct with the fields host, cpus (those it may run on, as in
%   '0-7'), threads (its own count) and omp (OMP_NUM_THREADS). It runs under
%   MATLAB and GNU Octave, on Linux.

report.host = strtrim(fileread('/proc/sys/kernel/hostname'));
cpus = regexp(fileread('/proc/self/status'), 'Cpus_allowed_list:\s*(\S+)', 'tokens', 'once');
report.cpus = cpus{1};
if exist('OCTAVE_VERSION', 'builtin')
    report.threads = nproc('overridable');
else
    report.threads = maxNumCompThreads;
end
report.omp = getenv('OMP_NUM_THREADS');
end
