#!/bin/bash -l
# Starts MATLAB on the job's first node. No value from the form is pasted in here: the job's nodes
# are in PBS_NODEFILE, and its workers and their threads in the variables of the matlab profile.
cd "$HOME" || exit
# The Slurm adapter submits with --export=NONE, which would leave the job's steps without a PATH.
export SLURM_EXPORT_ENV=ALL

# Your site's way to find MATLAB, and its window manager.
command -v matlab > /dev/null || module load matlab
xfwm4 --compositor=off --sm-client-disable &

exec matlab -desktop
