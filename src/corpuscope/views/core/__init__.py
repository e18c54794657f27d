"""What the screens share: views, toolbars, plots, lists and their scripts."""
