"""Game forms: their notation, sums and outcomes, before any universe is chosen.

- `form`: the class `Form`, the integers and the nimbers.
- `engine`: forms as integers, on which the kernels work.
- `arithmetic`, `memo`: sums, conjugates and adjoints, and their memo tables.
- `tipping`: the outcomes of G + k for every integer k, and the tipping points.
- `sum_matrix`: the compiled kernel that plays all sums of two families of forms.
- `tokens`, `notation`, `expression`: from text to a form.
- `printing`: from a form to text.
- `normal`: canonical forms in normal play, and their names.
- `positions`: from the positions of any ruleset to outcomes, forms and simplest forms.
"""
