"""A project as a whole: the pages and actions that gather several of the other apps."""
