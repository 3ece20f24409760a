"""Background work. A job is a database row; the broker only wakes workers."""
