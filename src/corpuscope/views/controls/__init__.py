"""Toolbars of ipywidgets' own controls, over one state each."""
