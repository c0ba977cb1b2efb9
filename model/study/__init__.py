"""Comparing tree learners and subsets of attributes."""
