"""Static matplotlib twins of the live plots."""

from corpuscope.figures.category import plot_f1_surface, plot_plane
from corpuscope.figures.search import plot_bundle, plot_traces

__all__ = ["plot_bundle", "plot_f1_surface", "plot_plane", "plot_traces"]
