"""The census: every position up to a genus, and every ender up to a Frobenius number.

`by_genus` and `enders` each grow a part of the tree of numerical semigroups, and `walk` solves it.
`keys` has the key of a stored row.
"""
