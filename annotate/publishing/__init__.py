"""Releases of a project's gold as a data set, and the timesheet."""
