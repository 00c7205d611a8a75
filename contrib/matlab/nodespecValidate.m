function reports = nodespecValidate(name)
%NODESPECVALIDATE Run all the workers of a profile, and show what each got.
%   NODESPECVALIDATE(NAME) submits one communicating job, prints each worker's
%   host, CPUs and threads, and raises an error if the job fails or a worker's
%   threads differ from the profile's NumThreads.

cluster = parcluster(name);
job = createCommunicatingJob(cluster, 'Type', 'spmd');
job.NumWorkersRange = [cluster.NumWorkers, cluster.NumWorkers];
job.AttachedFiles = {which('nodespecWorkerReport')};
createTask(job, @nodespecWorkerReport, 1, {});
submit(job);
wait(job);
% If this raises an error the job stays, so that getDebugLog can read its log.
outputs = fetchOutputs(job);
delete(job);
reports = [outputs{:}];

layout = '%6s  %-20s %-16s %7s  %s\n';
fprintf(layout, 'worker', 'host', 'CPUs', 'threads', 'OMP_NUM_THREADS');
for index = 1:numel(reports)
    report = reports(index);
    fprintf(layout, num2str(index), report.host, report.cpus, num2str(report.threads), report.omp);
end
wrong = sum([reports.threads] ~= cluster.NumThreads);
if wrong > 0
    error('nodespec:WrongThreads', '%d of %d workers do not have the profile''s %d threads.', ...
        wrong, numel(reports), cluster.NumThreads);
end
end
