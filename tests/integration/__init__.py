"""Real servers, used over HTTP alone: two web processes on PostgreSQL and Redis, and one on SQLite."""
