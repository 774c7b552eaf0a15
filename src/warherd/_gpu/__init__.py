"""Adapters, buffers and shader assembly."""
