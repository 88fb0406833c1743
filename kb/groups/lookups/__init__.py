"""The answer to a question about a group.

`stored` reads the question and its row, `compute` fills in the rest, and `facts` adds what only the
group's page shows.
"""
