-- Julia runs one thread unless it is told otherwise. The threads of its BLAS would come on top of
-- those, so BLAS gets one unless the user gives a count.
workers "julia" {
  description = "Julia: a thread for each slot, and one for BLAS",
  threads = "share",
  variables = { JULIA_NUM_THREADS = "{threads}", OPENBLAS_NUM_THREADS = 1 },
}
