"""Links clusters that say the same thing in different languages."""
