"""What the tree is told about a link. An attribute never changes meaning under its name."""
