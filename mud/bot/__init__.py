"""The automatic player. It reads the same View as a person and sends the same commands, and knows no content by id."""
