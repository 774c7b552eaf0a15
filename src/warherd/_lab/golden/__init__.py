"""The battles that every device must end alike, and the digests that they must end on."""
