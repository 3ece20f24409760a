"""The knowledge graph as projects see it: imports, look-ups, own edges and mutes."""
