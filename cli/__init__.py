"""The `headwright` command."""
