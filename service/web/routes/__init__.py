"""The views, a module to a group of routes."""
