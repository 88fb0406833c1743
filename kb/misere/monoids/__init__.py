"""The monoids and groups that sets of forms generate.

- `closure`: the short sums in the hereditary monoid that some forms generate.
- `properties`: outcome-stability, integer-invertibility and Property X, tested on those sums.
- `groups`: upper and lower bounds on a group of invertible values.
"""
