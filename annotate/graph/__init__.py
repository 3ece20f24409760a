"""The knowledge graph as a project sees it: the installation's store, with the project's own edges and mutes."""
