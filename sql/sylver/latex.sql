-- The LaTeX of a position's label, or NULL for any other text.
CASE WHEN regexp_full_match($text, '\{([1-9][0-9]*(,[1-9][0-9]*)*)?\}')
THEN '\' || replace($text, '}', '\}') END
