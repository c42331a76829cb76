"""From notebooks to a site."""
