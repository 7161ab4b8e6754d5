"""The search's inputs."""
