"""Toolbars: menus, fields and buttons over one state each."""
