"""Pull an entity type from Wikidata and Wikipedia. The entry point is `pull.pull`."""
