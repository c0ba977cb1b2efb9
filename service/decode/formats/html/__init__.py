"""HTML, laid out just well enough to show a code that is built of its parts."""
