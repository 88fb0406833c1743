"""The catalogue of small groups, which is taken from GAP's SmallGroups Library.

`small_groups` reads it, `names` has names and structure descriptions such as C3 : C4, and
`isomorphism` finds the SmallGroup number of any other group.
"""
