"""The stored rows that a lookup reads. The registry imports this, so it imports no algebra."""

from kb.store.keyed import KeyedRows

GROUPS = KeyedRows("groups", "groups/row.sql", ("group_order", "group_id"))
CLASSES = KeyedRows("groups", "groups/classes.sql", GROUPS.key)
