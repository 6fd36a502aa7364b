"""Parts and joins a table's pieces until each is one entry. `settling` has the steps in their order."""
