"""`lenet review`: a person checks what was rejected."""
