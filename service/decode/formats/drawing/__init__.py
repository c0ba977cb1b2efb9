"""Draws what a document lays out: coloured cells, block characters and adjacent pictures."""
