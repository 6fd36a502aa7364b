"""Proposes the fields of a form from its picture, as a start for its template."""
