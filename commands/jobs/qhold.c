#include "commands/jobs/control.h"
#include "lib/jobs/job_holds.h"

static const char usage[] =
    "usage: qhold [-h HOLDS] [-t INDEXES] ID...\n"
    "\n"
    "Keeps jobs from starting until qrls releases them.\n"
    "  -h HOLDS     u for a user hold (the default); s or o for a system hold, by an operator\n"
    "  -t INDEXES   only these elements of an array, such as 1,4-6\n";

int main(int argc, char **argv)
{
    return control_holds_main(argc, argv, job_action_hold, usage);
}
