"""The Knowledge page: changes to the graph, by own edges or by an import, each of which asks for new suggestions."""
