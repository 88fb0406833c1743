"""The compiled searches of `forms.positions`: for Domineering, and for any sum of parts."""
