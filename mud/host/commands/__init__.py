"""Line commands that are matters for the host, a module for each topic. They are never stepped or recorded."""
