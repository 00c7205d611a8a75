-- Julia runs one thread unless it is told otherwise. Its BLAS follows OMP_NUM_THREADS.
workers "julia" {
  description = "Julia: its own threads and BLAS threads",
  threads = "share",
  variables = { JULIA_NUM_THREADS = "{threads}" },
}
