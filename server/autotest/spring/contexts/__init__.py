"""Test contexts."""
