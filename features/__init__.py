"""What a payload is, which links it holds, where each goes, and its attributes. No network, no model."""
