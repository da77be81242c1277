"""The screens, by the part of the evening that they serve. `home` is where to start reading."""
