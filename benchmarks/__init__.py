"""Speed, quality and interaction, each measured beside a peer."""
