/* policy_text.h: the queues of an old server as a policy that an administrator can read and edit.
 */
#ifndef NODESPEC_IMPORT_POLICY_TEXT_H
#define NODESPEC_IMPORT_POLICY_TEXT_H

#include "commands/nodespec/import/site.h"

/* Without a folder there is no report, so comments then name the settings that are left out. */
void policy_text_write(const struct site *site, struct builder *lua);

#endif
