"""Reading a bundle that someone else made, and comparing it with what its query gives here."""
