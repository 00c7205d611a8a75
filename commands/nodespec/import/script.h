/* script.h: what the scripts for sacctmgr and scontrol share. They call the functions of
 * contrib/import/functions.bash. Only plain names and numbers go into them, so nothing is quoted.
 */
#ifndef NODESPEC_IMPORT_SCRIPT_H
#define NODESPEC_IMPORT_SCRIPT_H

#include "commands/nodespec/import/credentials.h"

void script_begin(struct builder *script, const char *purpose);
/* A credential's limits, with 0 for those that are lifted. */
struct qos_limits script_limits(const struct credential *credential);
/* Its limits on time, as sacctmgr takes them, each after a blank. */
const char *script_other_limits(const struct credential *credential);

#endif
