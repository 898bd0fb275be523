"""The REST API under /api/v1/, and its tokens. Its views translate, and call the other apps' use cases."""
