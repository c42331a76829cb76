"""The designer: a compensator for one loop, shaped in the browser (web/designer)."""
