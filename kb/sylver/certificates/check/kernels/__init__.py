"""The checker's compiled code. It shares nothing with the solvers but `kb.core.jit`.

`automaton` finds which shapes of a half are P, and `masks` searches a position with g = 1.
"""
