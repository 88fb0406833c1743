"""Reading groups and their elements from text.

`groups` reads a group in any notation. It calls `presentations`, or `composite`, which joins the
`named` groups of one of the `expressions`. `cayley_csv` reads a Cayley table, and `elements` reads
`words` in a group's notation. `plain_text` first turns typeset input into plain text.
"""
