/* exchange.h: what our commands and the job_submit plugin tell each other. The question travels in
 * a SPANK option of sbatch or salloc, and the answer in one line of their standard error. */
#ifndef NODESPEC_EXCHANGE_H
#define NODESPEC_EXCHANGE_H

#include "lib/plan/plan.h"
#include "lib/request/pathmap.h"
#include "lib/util/words.h"

/* The SPANK options. The first is for our commands alone. */
#define OPTION_REQUEST "nodespec-request"
#define OPTION_NODESPEC "nodespec"
#define OPTION_WORKERS "workers"

/* No node has this feature, so Slurm refuses a job whose request no plugin has read. */
#define UNREAD_FEATURE "nodespec_plugin_is_missing"

#define ANSWER_TAG "nodespec-answer="

enum { QUESTION_MAX_TEXT = 130000 }; /* Linux takes no argument past 128 KiB */

struct question {
    struct request request;
    uint32_t components; /* how many the command sends, shaped as it was told; 0 at first */
    uint64_t since;      /* as the last answer gave it */
    /* By the controller's clock; 0 for never. A request that has waited longer than this may be
     * from a command that was ended meanwhile, so the plugin has it sent again. */
    uint64_t expires_ms;
    bool wants_paths; /* asks for the path map, and submits nothing */
};

enum verdict {
    VERDICT_ACCEPTED,
    VERDICT_REFUSED,
    VERDICT_AGAIN, /* ask again: in the shape given, or if there is none after a moment */
    VERDICT_PATHS,
};

struct answer {
    enum verdict verdict;
    struct errmsg refusal;
    struct geometry *geometries; /* one for each component to send */
    size_t geometry_count;
    uint64_t since; /* the plugin wants an inventory taken after this moment of its own clock */
    uint64_t expired_at_ms; /* the controller's time, if the question had expired */
    struct pathmap paths;
    const char *server;
    struct words notices;
    struct words variables; /* NAME=value, for qsub -I: salloc carries no environment */
};

/* Milliseconds since 1970. */
uint64_t exchange_now_ms(void);
/* Whether the question has expired. If so, answer asks for it again. */
bool question_has_expired(const struct question *question, struct answer *answer);

/* The encoders return NULL and fill err. All results live in the pool. */
char *question_encode(const struct question *question, struct pool *pool, struct errmsg *err);
int question_parse(struct pool *pool, const char *text, struct question *question,
                   struct errmsg *err);
/* The text starts with ANSWER_TAG; answer_parse() takes what follows it. */
char *answer_encode(const struct answer *answer, struct pool *pool, struct errmsg *err);
int answer_parse(struct pool *pool, const char *text, struct answer *answer, struct errmsg *err);

#endif
