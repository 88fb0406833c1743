"""Pictures, and the files that they are written to. Nothing here knows a game.

- `shapes`: what a picture is made of, and the colours.
- `svg`, `tikz`: the same shapes in each format.
- `dot`: a graph for Graphviz.
- `picture`: shapes with a title and a legend, which a subject's `lookups/figures/` returns.
- `figure`: the public class that saves a picture.
- `notebook`: a picture and its mathematics as Markdown.
- `chart`, `picker`: a picture of two columns of a result, and the choice of those.
"""
