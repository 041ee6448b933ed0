"""Pictures of landmarks and maps."""
