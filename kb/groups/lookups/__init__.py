"""Groups as a subject of the knowledge base: stored and computed answers.

`subject` is what the registry reads, and `api` is the Python library. A `question` is answered by
`compute`, which reads rows through `stored`. `facts` and `figures` serve a group's page, `labels`
finds groups in a query's result, and `recheck` serves `cgtkb verify`.
"""
