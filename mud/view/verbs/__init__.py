"""Line commands, a module for each topic."""
