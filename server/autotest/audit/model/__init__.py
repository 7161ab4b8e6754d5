"""The model's round."""
