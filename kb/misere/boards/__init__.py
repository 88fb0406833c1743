"""Compiled searches for board games, which `forms.rulesets` uses where a board fits in a word."""
