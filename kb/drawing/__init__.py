"""Pictures, and the files that they are written to. Nothing here knows a game.

A subject's `figures` returns a `picture` made of `shapes`. `svg`, `tikz` and `dot` write it, and
`figure` is the public class that saves it. `chart` draws two columns of a query's result.
"""
