"""One module for each output format, all over the same report."""
