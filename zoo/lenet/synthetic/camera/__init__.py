"""From a sheet to its picture. Pictures are grey, as every front end makes them first."""
