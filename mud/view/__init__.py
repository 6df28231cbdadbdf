"""What one hero can know, and the prose, menus and screens made from it. It only reads."""
