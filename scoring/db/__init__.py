"""What the ORM lacks for large items: bulk writes, snapshots, searches and cached counts."""
