"""Each person's inbox: the questions, flags, skips, replies and returned work of all their projects."""
