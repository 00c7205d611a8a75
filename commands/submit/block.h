/* block.h: PBS Pro's -W block=true, with which qsub waits for its job. */
#ifndef NODESPEC_BLOCK_H
#define NODESPEC_BLOCK_H

/* Returns the script's exit status, or 128 and the signal that ended it. A job that did not get so
 * far gives 3, as in PBS Pro. For an array it is that of the first element that failed. */
int block_until_ended(const char *id);

#endif
