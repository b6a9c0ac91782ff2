"""The version of the package, and the treebanks that it downloads unless told otherwise."""

__version__ = "0.1.0"

UD_RELEASE = "r2.18"
UD_MIRROR = "https://github.com/UniversalDependencies"
