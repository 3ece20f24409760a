"""Running a server: start-up, health, backup and restore."""
