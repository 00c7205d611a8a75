options(warn = 2) # parallelly warns when the PBS variables disagree
library(parallelly)

cluster <- makeClusterPSOCK(availableCores())
squares <- unlist(parallel::parLapply(cluster, 1:4, function(n) n^2))
parallel::stopCluster(cluster)
cat(availableWorkers(), availableCores(), sum(squares))
