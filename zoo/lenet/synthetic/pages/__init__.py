"""Sheets with writing and rules on them: notes, tables, forms, cheques and envelopes."""
