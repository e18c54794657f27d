"""Static figures, the marks that live plots share with them, and the report's look."""

from corpuscope.figures.plane_plots import plot_f1_surface, plot_plane
from corpuscope.figures.search_plots import plot_bundle, plot_traces

__all__ = ["plot_bundle", "plot_f1_surface", "plot_plane", "plot_traces"]
