"""The compiled loops of the search. `kb.quotients.plain` checks what they find."""
