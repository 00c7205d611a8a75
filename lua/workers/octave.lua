-- Octave's nproc, FFTW and BLAS all follow OMP_NUM_THREADS, which every job gets.
workers "octave" {
  description = "GNU Octave: BLAS and FFTW threads",
  threads = "share",
}
