"""The steps of a study, each from files to files. Any driver that calls them in order gets the same results."""
