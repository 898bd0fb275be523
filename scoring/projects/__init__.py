"""Projects, their members and items, access to them, and deleting them."""
