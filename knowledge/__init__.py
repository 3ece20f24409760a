"""The knowledge graph: what words have to do with each other, from ConceptNet, WordNet and PPDB."""
