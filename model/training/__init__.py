"""Makes a model from labelled lists."""
