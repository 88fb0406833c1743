"""The built-in rulesets, each in the format of a user's file.

Four more names are read only here. `read` and `write` give a game its own notation, which checks
what a visitor to a server types. `longest_play` bounds the birthday, so that a huge position is
refused at once. `DEAD_ENDING` records a proof that every position is dead-ending.

A change to a game's moves or sizes changes stored rows, and so needs a new format of `rulesets`.
"""
