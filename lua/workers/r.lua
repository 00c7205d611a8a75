-- The parallel package reads MC_CORES into the option mc.cores, which sizes mclapply().
workers "r" {
  description = "R: the processes of mclapply(), and BLAS threads",
  threads = "share",
  variables = { MC_CORES = "{threads}" },
}
