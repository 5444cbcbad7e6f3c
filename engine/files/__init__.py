"""Reading and writing: world files, maps in other formats, presets and exported tables."""
