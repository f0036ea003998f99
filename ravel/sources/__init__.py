"""Where entities and templates come from. Every source gives `Tables`."""
