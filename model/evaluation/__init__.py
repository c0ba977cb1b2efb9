"""Measuring a model on labelled lists."""
