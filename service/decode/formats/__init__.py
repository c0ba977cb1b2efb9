"""From a file of any kind to the pictures and the other files that it holds."""
