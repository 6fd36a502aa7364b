"""Tools that write the tables and pictures of the manual, and files that ship."""
