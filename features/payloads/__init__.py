"""What a scanned text is, its fields, and the links in it."""
