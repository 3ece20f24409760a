"""How a project is doing: progress, agreement, and the pair browser."""
