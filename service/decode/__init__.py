"""From a file to the codes in it. Only `pool` and `messages` are for the calling process."""
