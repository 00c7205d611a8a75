canceljob(1)

# NAME

canceljob - delete jobs

# SYNOPSIS

*canceljob* _id_...

# DESCRIPTION

Deletes jobs as *qdel* does, and prints a line for each.

# EXIT STATUS

1 if any job was not deleted.

# SEE ALSO

*qdel*(1), *showq*(1)
