"""The Sylver Coinage results in a knowledge base: reading them, and keeping the user's own.

- `built`, `user_results`: the built tables, and the records in the folder solves/.
- `sources`: both together, as one `Knowledge`.
- `answers`, `replies`, `joined`: the stored answer for a position, its ledger, and a whole list.
- `derived`: the SQL tables that no loader builds.
- `reprove`: proves again the results in someone else's bundle.
"""
