"""Misère quotients of games that are given as plain move graphs.

Two sums are equal when adding any third sum to both gives the same outcome. The classes form a
commutative monoid, the misère quotient (T. E. Plambeck, Taming the wild in impartial combinatorial
games, 2005). `search` finds and proves one, `plain` checks one, and `trial` guesses at one.
"""
