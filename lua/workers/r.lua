-- The parallel package reads MC_CORES into the option mc.cores, which sizes mclapply(). Each of
-- those processes would start BLAS threads of its own, so they get one each. parallelly takes
-- mc.cores to mean that there is only this host, unless it is told where to look.
workers "r" {
  description = "R: a process of mclapply() for each slot, with one BLAS thread",
  threads = "share",
  variables = {
    MC_CORES = "{processes}",
    OMP_NUM_THREADS = 1,
    R_PARALLELLY_AVAILABLEWORKERS_METHODS = "PBS,Slurm,system",
  },
}
