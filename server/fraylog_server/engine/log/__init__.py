"""Records: their bytes, their dice, folding them into a table, and telling them."""
