"""Training, qualifying, assigning and monitoring the raters."""
