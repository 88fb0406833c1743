"""The stored and computed answers about misère forms.

`forms`, `sums`, `compare`, `sets`, `group` and `universe` each answer one lookup.
`stored_witnesses` searches the stored forms for one that refutes an inequality, and `sql_functions`
has `misere_add` and the other SQL functions.
"""
