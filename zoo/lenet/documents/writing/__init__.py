"""What is written on a page, and where its rules run. Tables and forms are fitted to that."""
