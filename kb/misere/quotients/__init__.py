"""The misère quotient of a ruleset or of some forms, as a question and an answer.

`kb.quotients` has the algorithm. Here are the games to give it, the periodicity theorem, the stored
quotients, and what is read from them.
"""
