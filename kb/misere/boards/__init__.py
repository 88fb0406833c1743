"""Compiled searches for board games, which `forms.positions` uses where a board fits in a word."""
