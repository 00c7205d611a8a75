/* folder.h: reading the files of an old site. */
#ifndef NODESPEC_IMPORT_FOLDER_H
#define NODESPEC_IMPORT_FOLDER_H

#include "commands/nodespec/import/site.h"

/* Reads all that site->folder has. */
void folder_read(struct site *site);
/* Reads only a dump and, unless it is NULL, a nodes file. Either may be "-". */
void folder_read_two(struct site *site, const char *dump, const char *nodes);

/* The names of the folder's plain files that match a pattern, in order. */
struct words folder_files(const struct site *site, const char *pattern);
/* A whole file as one setting. The report shows it if it gets a fate. */
struct old_setting *folder_entry(struct site *site, const char *name);

/* Copies a program of the folder to the new files. False if the folder has none of that name. */
bool folder_copy_program(struct site *site, const char *name, const char *new_name);
/* Where the program that a setting names will be: among the new files as new_name if the folder has
 * it, else at its old path if this host has it. Otherwise leaves the setting and returns NULL. */
const char *folder_program(struct site *site, struct old_setting *setting, const char *new_name);
/* The text of a file that is installed for the import to hand on. */
const char *folder_shipped_text(const char *name);

/* Adds the files that nothing has read to the settings, as left. */
void folder_list_unread(struct site *site);

#endif
