"""`lenet template`: a person draws a form's fields."""
