-- MATLAB takes a worker's thread count from NumThreads in the cluster profile, and documents no
-- variable for it. OMP_NUM_THREADS, which every job gets, reaches OpenMP code in MEX files.
workers "matlab" {
  description = "MATLAB Parallel Server: even workers on each node, NumThreads CPUs for each",
  threads = "share",
}
