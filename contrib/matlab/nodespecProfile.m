function cluster = nodespecProfile(name, varargin)
%NODESPECPROFILE Create and save a MATLAB Parallel Server cluster profile.
%   NODESPECPROFILE(NAME, 'Workers', 32, 'Threads', 8, 'Nodes', 8) saves a
%   Slurm profile that puts 4 workers of 8 threads on each of 8 nodes.
%
%   Further options:
%     'Queue'       the queue or partition (default: the cluster's)
%     'Storage'     JobStorageLocation, a folder that the nodes can reach
%     'MatlabRoot'  where MATLAB is installed on the nodes
%     'PbsPlugin'   the folder of MathWorks' PBS plugin scripts; the profile
%                   then submits through them and qsub, not through sbatch

parser = inputParser;
parser.FunctionName = 'nodespecProfile';
isCount = @(n) isnumeric(n) && isscalar(n) && n >= 1 && n == fix(n);
isText = @(t) ischar(t) || isstring(t);
addParameter(parser, 'Workers', 1, isCount);
addParameter(parser, 'Threads', 1, isCount);
addParameter(parser, 'Nodes', 1, isCount);
addParameter(parser, 'Queue', '', isText);
addParameter(parser, 'Storage', '', isText);
addParameter(parser, 'MatlabRoot', '', isText);
addParameter(parser, 'PbsPlugin', '', isText);
parse(parser, varargin{:});
options = parser.Results;

if mod(options.Workers, options.Nodes) ~= 0
    error('nodespec:UnevenWorkers', ...
        '%d workers do not divide among %d nodes; make Workers a multiple of Nodes.', ...
        options.Workers, options.Nodes);
end
% The name becomes part of a shell command.
if ~isempty(regexp(char(options.Queue), '[^\w.-]', 'once'))
    error('nodespec:BadQueue', 'A queue''s name has only letters, digits, _, - and dots.');
end

if isempty(char(options.PbsPlugin))
    cluster = slurmCluster(options);
else
    cluster = pbsCluster(options);
end
cluster.NumWorkers = options.Workers;
cluster.NumThreads = options.Threads;
cluster.OperatingSystem = 'unix';
cluster.HasSharedFilesystem = true;
if ~isempty(char(options.Storage))
    cluster.JobStorageLocation = char(options.Storage);
end
if ~isempty(char(options.MatlabRoot))
    cluster.ClusterMatlabRoot = char(options.MatlabRoot);
end
saveAsProfile(cluster, char(name));
end

function cluster = slurmCluster(options)
cluster = parallel.cluster.Slurm;
cluster.ResourceTemplate = '--ntasks=^N^ --cpus-per-task=^T^';
cluster.SubmitArguments = sprintf('--nodes=%d --workers=matlab', options.Nodes);
if ~isempty(char(options.Queue))
    cluster.SubmitArguments = [cluster.SubmitArguments, ' --partition=', char(options.Queue)];
end
end

function cluster = pbsCluster(options)
cluster = parallel.cluster.Generic;
cluster.PluginScriptsLocation = char(options.PbsPlugin);
cluster.AdditionalProperties.ProcsPerNode = options.Workers / options.Nodes * options.Threads;
cluster.AdditionalProperties.AdditionalSubmitArgs = ...
    sprintf('-l workers=matlab,ompthreads=%d', options.Threads);
if ~isempty(char(options.Queue))
    cluster.AdditionalProperties.QueueName = char(options.Queue);
end
end
