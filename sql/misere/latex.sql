-- The LaTeX of a form's label in braces, or NULL for any other text.
CASE WHEN regexp_full_match($text, '\{[-0-9{}|.,#*]*\|[-0-9{}|.,#*]*\}')
    AND strlen(replace($text, '{', '')) = strlen(replace($text, '}', ''))
THEN regexp_replace(
    replace($text, '{', '\{').replace('}', '\}').replace('|', ' \mid ')
        .replace('.', '\cdot').replace('*', '\ast').replace('#', '\rule{0.5em}{0.5em}'),
    '-([0-9]+)', '\\overline{\1}', 'g'
) END
