"""Excel workbooks. These modules are slow to import, so import them late."""
