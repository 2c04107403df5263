"""NumPy's side of each op, for the fixtures, the differential run and the accuracy sweep."""
