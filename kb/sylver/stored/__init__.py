"""The Sylver Coinage results in a knowledge base: reading them, and keeping the user's own.

- `built`: the built tables.
- `records`, `user_results`: a record of the user's own and its file, and the folder solves/.
- `sources`: all together, as one `Knowledge`.
- `answers`, `replies`, `joined`: the stored answer for a position, its ledger, and a whole list.
- `derived`: the SQL tables that no loader builds.
- `credit`: who proved and published a result, and its certificate.
- `reprove`: proves again the results in a bundle, or the user's own.
"""
