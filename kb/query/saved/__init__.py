"""SQL that is kept in files, ours or the user's own: saved queries, and claims."""
