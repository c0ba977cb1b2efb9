"""The command line: a module to a command."""
