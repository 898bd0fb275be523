"""The server's side of the two editors: trying a draft on responses, previews and suggestions."""
