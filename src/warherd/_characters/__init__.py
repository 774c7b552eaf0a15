"""Characters: glTF files and built-in figures, fitted to the field and baked into sprites."""
