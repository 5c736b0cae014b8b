"""The actions behind /mem0. Each is a few of the ordinary ones, with an app's metadata added."""
