#include "commands/jobs/json.h"

#include "commands/common/command.h"
#include "lib/util/json.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

#define STYLE (JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE)

/* By name and not by look, so that a job named 007 keeps its name. */
static bool is_number(const struct field *field)
{
    static const char *const names[] = {
        "Exit_status", "Priority",   "run_count",    "array_index",    "total_jobs",
        "pcpus",       "Total Jobs", "Running Jobs", "Suspended Jobs", "ncpus",
        "ngpus",       "nodect",     "procs",        "gpus",           "mpiprocs",
    };
    const char *digits = *field->value == '-' ? field->value + 1 : field->value;

    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        if (text_equal(field->resource ? field->resource : field->name, names[i]))
            return text_only(digits, TEXT_DIGITS);
    }
    return false;
}

static json_object *list_of(struct json_work *work, const char *words)
{
    json_object *list = json_object_new_array();

    while (*words) {
        size_t length = strcspn(words, " ");

        json_put(work, list, NULL, json_object_new_string_len(words, (int)length));
        words += length + strspn(words + length, " ");
    }
    return list;
}

static json_object *value_of(struct json_work *work, const struct field *field)
{
    char date[REPORT_DATE_SIZE];

    if (is_number(field))
        return json_object_new_int64(strtoll(field->value, NULL, 10));
    if (text_equal(field->name, "jobs"))
        return list_of(work, field->value);
    return json_object_new_string(report_field_text(field, date));
}

/* Resource_List.a and Resource_List.b share one object. */
static void put_field(struct json_work *work, json_object *object, const struct field *field)
{
    json_object *group;

    if (!field->resource) {
        json_put(work, object, field->name, value_of(work, field));
        return;
    }
    if (!json_object_object_get_ex(object, field->name, &group))
        group = json_put(work, object, field->name, json_object_new_object());
    json_put(work, group, field->resource, value_of(work, field));
}

/* Takes over the value. */
static void print_value(json_object *value)
{
    fputs(command_need((char *)json_object_to_json_string_ext(command_need(value), STYLE)), stdout);
    json_object_put(value);
}

void json_reports_begin(const char *key, const char *version, const char *server)
{
    printf("{\n\"timestamp\":%lld,\n\"pbs_version\":\"%s\",\n\"pbs_server\":",
           (long long)time(NULL), version);
    print_value(json_object_new_string(server));
    printf(",\n\"%s\":{", key);
}

void json_reports_add(const struct report *report, bool is_first)
{
    struct json_work work = {.pool = report->pool};
    json_object *object = command_need(json_object_new_object());

    for (size_t i = 0; i < report->count; i++)
        put_field(&work, object, &report->fields[i]);
    if (work.failed)
        command_need(NULL);
    fputs(is_first ? "\n" : ",\n", stdout);
    print_value(json_object_new_string(report->name));
    putchar(':');
    print_value(object);
}

void json_reports_end(void)
{
    puts("\n}\n}");
}
