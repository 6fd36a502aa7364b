"""The composer: glyphs make lines, lines lie on pages, one camera sees them, and networks get cuts."""
