/* pathmap.h: turns the paths of Windows clients into paths on the cluster. */
#ifndef NODESPEC_PATHMAP_H
#define NODESPEC_PATHMAP_H

#include "lib/util/json.h"
#include "lib/util/words.h"

/* Starts as {0}, which maps nothing. */
struct pathmap {
    struct words from, to;  /* pairs, such as H: and /home/$USER */
    struct words variables; /* names of the variables whose values are mapped too */
};

/* Whether text starts like H:\, H:/ or \\server. */
bool path_is_windows(const char *text);

/* Checks a pair and adds copies of it, in the pool. */
int pathmap_add(struct pathmap *map, struct pool *pool, const char *from, const char *to,
                struct errmsg *err);
/* The cluster's path for a Windows path, by the longest prefix that matches in any letter case.
 * $USER in the target becomes user. Returns NULL and fills err if nothing maps it. */
char *pathmap_apply(const struct pathmap *map, struct pool *pool, const char *path,
                    const char *user, struct errmsg *err);

void pathmap_to_json(const struct pathmap *map, struct json_work *work, json_object *object);
void pathmap_from_json(struct pathmap *map, struct json_work *work, json_object *object);

#endif
