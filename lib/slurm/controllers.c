#include "lib/slurm/controllers.h"

#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static int position;

/* As slurmctld finds itself among the SlurmctldHost lines: by its whole name or its short one. */
static void find_position(void)
{
    char whole[HOST_NAME_MAX + 1] = "", first_label[HOST_NAME_MAX + 1] = "";

    gethostname(whole, HOST_NAME_MAX);
    memcpy(first_label, whole, strcspn(whole, "."));
    for (uint32_t i = 0; i < slurm_conf.control_cnt; i++) {
        const char *name = slurm_conf.control_machine[i];

        if (text_equal(name, whole) || text_equal(name, first_label)) {
            position = (int)i;
            return;
        }
    }
}

/* The configuration is read once: a reconfigure replaces it under locks that we do not hold. */
static int own_position(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_position);
    return position;
}

bool controller_is_backup(void)
{
    return own_position() > 0;
}

bool controller_backup_is_in_charge(void)
{
    for (int i = 0; i < own_position(); i++)
        if (slurm_ping(i) == SLURM_SUCCESS)
            return false;
    return true;
}
