library(batchtools)

folder <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
registry <- makeRegistry("registry", conf.file = NA)
registry$cluster.functions <- makeClusterFunctionsTORQUE(file.path(folder, "batchtools.tmpl"),
                                                         scheduler.latency = 0, fs.latency = 5)
batchMap(function(n) { if (n > 6) Sys.sleep(600); cat("squaring\n"); n^2 }, n = 1:7)
submitJobs(1:3)
submitJobs(data.frame(job.id = 4:6, chunk = 1), resources = list(chunks.as.arrayjobs = TRUE))
stopifnot(waitForJobs(1:6, sleep = 1))

submitJobs(7)
seen <- nrow(findOnSystem(7))
killJobs(7)
cat("\n", paste(reduceResults(`+`, ids = 1:6), "squaring" %in% getLog(5), seen, nrow(findOnSystem(7))),
    "\n", sep = "")
